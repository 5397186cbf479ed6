//! How a floor tells those above it of something, without knowing who listens.

use std::sync::Arc;

use parking_lot::RwLock;
use respool_agents::ItemId;

use super::{Notification, ThreadId};

#[derive(Clone, Debug)]
pub enum Event {
    /// For the API's clients.
    Notification(Notification),
    /// The thread's agent has a reason for a turn that nobody prompted.
    AgentWantsTurn(ThreadId),
    /// A line on a built-in subagent whose call is in a turn that its agent is done with.
    LateProgress(ThreadId, ItemId, String),
    /// Something happened that may have started or ended a process.
    ProcessesStirred,
    /// Checkpoints were taken or given up in the ordinary course of work.
    CheckpointsChanged,
    /// The user did something that should free space, or changed the limits.
    SpaceWanted,
}

type Listener = Box<dyn Fn(&Event) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Events(Arc<RwLock<Vec<Listener>>>);

impl Events {
    /// `listener` is called from any thread and with any lock held, so it must not block or use the database.
    pub fn listen(&self, listener: impl Fn(&Event) + Send + Sync + 'static) {
        self.0.write().push(Box::new(listener));
    }

    /// For what changes no row. A transaction sends its own events, once it commits.
    pub fn send(&self, event: impl Into<Event>) {
        let event = event.into();
        self.0.read().iter().for_each(|listener| listener(&event));
    }
}

impl From<Notification> for Event {
    fn from(notification: Notification) -> Self {
        Self::Notification(notification)
    }
}
