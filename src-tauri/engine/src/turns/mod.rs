//! The calls that start and stop turns.

mod briefing;
mod finish;
mod progress;
mod queue;
mod report;
mod requests;
mod run;
mod start;
mod steps;
mod transcript;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use respool_agents::{Answer, Image, Item, ItemId};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

pub use self::start::NewPrompt;
use crate::api::*;
use crate::db::ThreadRow;
use crate::ids::{RequestId, ThreadId, TurnId};
use crate::{Engine, Result, db, images};

/// A turn that takes longer than this to stop is closed at the next start instead, as after a crash.
pub const QUIT_PATIENCE: Duration = Duration::from_secs(10);

/// The turns that are running.
#[derive(Default)]
pub struct Turns {
    /// Held across the transaction that starts or ends a turn, so that it always agrees with the database.
    running: Mutex<HashMap<ThreadId, Running>>,
    ended: Condvar,
    /// Once set, no turn begins.
    closing: AtomicBool,
    requests: Mutex<HashMap<RequestId, requests::OpenRequest>>,
}

struct Running {
    commands: UnboundedSender<Command>,
    /// Set by Stop and `queue/hold`, and cleared by a send.
    holds_queue: bool,
}

enum Command {
    Stop,
    Answer {
        request: RequestId,
        answer: Answer,
    },
    Steer {
        queued: QueuedPrompt,
        images: Vec<Image>,
    },
    /// Respool's own question, for one of its tools.
    Ask {
        id: ItemId,
        item: Item,
        answer: oneshot::Sender<Answer>,
    },
    Withdraw(ItemId),
}

/// A turn that the database has as running.
struct Begun {
    /// As it stood before the turn.
    thread: ThreadRow,
    id: TurnId,
    /// `None` if the agent started it, or is not to be given the text.
    prompt: Option<String>,
}

impl Turns {
    pub fn stop_all(&self) {
        let mut running = self.running.lock();
        self.closing.store(true, Ordering::SeqCst);
        running.values_mut().for_each(Running::stop);
        self.ended.wait_while_for(&mut running, |running| !running.is_empty(), QUIT_PATIENCE);
    }
}

impl Running {
    fn stop(&mut self) {
        self.holds_queue = true;
        // A turn that no longer listens is ending anyway.
        let _ = self.commands.send(Command::Stop);
    }
}

impl Engine {
    pub(crate) fn start_turn(self: &Arc<Self>, params: TurnStartParams) -> Result<TurnStarted> {
        let TurnStartParams { thread_id, text, images } = params;
        let agent = db::threads::get(&self.db.read(), &thread_id)?.agent;
        let images = images::decode(agent, &images.unwrap_or_default())?;
        check_not_empty(&text, images.len())?;
        Ok(TurnStarted {
            turn_id: self.send(&thread_id, &NewPrompt { images, ..NewPrompt::new(text, Starter::User) })?,
        })
    }

    /// With no turn to stop, ends what earlier turns left running.
    pub(crate) fn stop_turn(self: &Arc<Self>, TurnStopParams { thread_id, tree }: TurnStopParams) -> Result<Empty> {
        let mut running = self.turns.running.lock();
        let thread = db::threads::get(&self.db.read(), &thread_id)?;
        let below =
            if tree == Some(true) { db::tree::descendants(&self.db.read(), &thread_id, false)? } else { Vec::new() };
        let stopped = || below.iter().chain([&thread]).map(|thread| &thread.id);
        // A running turn's hold is saved as it ends, so that Stop never waits for the disk or fails with it.
        let idle: Vec<_> = stopped().filter(|id| running.get_mut(id).map(Running::stop).is_none()).collect();
        if !idle.is_empty() {
            self.db.write(|db| Ok(idle.iter().try_for_each(|id| db::tree::set_held(db, id, true))?))?;
        }
        drop(running);
        self.notify_changed(idle.iter().copied());
        // Giving a summary up is all that Stop means while one is being written.
        let summarizing = !self.summaries.running_in(&thread_id).is_empty();
        self.summaries.stop(|other, _| *other == thread_id);
        if idle.contains(&&thread_id) && !summarizing {
            self.commands.stop(|other, _| *other == thread_id);
            self.runtime.block_on(self.agent(&thread).end_background_work())?;
        }
        Ok(Empty {})
    }
}

pub fn check_not_empty(text: &str, images: usize) -> Result<()> {
    if text.trim().is_empty() && images == 0 {
        return Err(ApiError::invalid("the prompt is empty; type something to send"));
    }
    Ok(())
}
