use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::{Access, Item, ItemId};

/// One thread's agent. Making one is free: it starts processes when a turn needs them, and stops them when idle.
#[async_trait]
pub trait Agent: Send + Sync {
    /// Runs one turn to its end. The host runs one at a time.
    ///
    /// A closed `controls` means the same as [`Control::Stop`]. Once this returns, the turn's foreground work has
    /// ended, so that a checkpoint taken next holds all of it.
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        controls: UnboundedReceiver<Control>,
    ) -> Outcome;

    /// Why the agent wants a turn that nobody prompted, if it does. It waits until the host runs any turn.
    fn wanted_turn(&self) -> Option<String>;

    /// What a rewind does by default to the conversation at `position`.
    fn cutting(&self, position: Option<&Position>) -> Cutting;

    /// Prepares a copy of the conversation that ends at `anchor`, or an empty one. The original stays as it is.
    async fn cut(&self, anchor: Option<&Anchor>) -> Result<Option<Position>, AgentError>;

    /// Lets go of the present conversation, because the next turn continues a cut copy.
    async fn leave_conversation(&self);

    /// Describes each piece of work that finished turns left running.
    async fn background_work(&self) -> Vec<String>;

    /// Ends the background work, and returns once none of it can write any more.
    ///
    /// This includes what a turn of this thread left behind when Respool crashed.
    async fn end_background_work(&self) -> Result<(), AgentError>;

    /// Ends the agent's processes, because its thread is deleted or Respool quits.
    async fn close(&self);
}

/// What an agent needs to know of its thread.
#[derive(Clone)]
pub struct Setup {
    /// Unique to the thread, and the same after a restart.
    pub thread_key: String,
    pub folder: PathBuf,
    pub access: Access,
    /// Called when [`Agent::wanted_turn`] begins to return a reason. It does not block.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

pub struct TurnInput {
    /// What the user typed or approved word for word. `None` admits the [`Agent::wanted_turn`].
    pub prompt: Option<String>,
    /// `None` starts a new conversation.
    pub position: Option<Position>,
    /// Where the turn before this one ended.
    pub anchor: Option<Anchor>,
}

/// Which conversation the next turn continues. Only the adapter that made it can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub serde_json::Value);

/// A place at which a conversation can be cut. Only the adapter that made it can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor(pub serde_json::Value);

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Adds an item to the turn, or replaces the one with this id.
    Item(ItemId, Item),
    /// Appends to an [`Item::Reply`], [`Item::Thinking`] or [`Item::Output`].
    Text(ItemId, String),
    /// The conversation got this far. The host stores both at once, so that a crash keeps the turn's progress.
    Reached { position: Position, anchor: Anchor },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    Stop,
    /// The user's answer to a pending [`Item::Approval`].
    Answer {
        approval: ItemId,
        allow: bool,
    },
}

impl Control {
    /// Gives `work` up if a stop comes first. Answers are dropped, so this is for times when no approval is open.
    pub(crate) async fn unless_stopped<T>(
        controls: &mut UnboundedReceiver<Self>,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        tokio::select! {
            biased;
            result = work => Some(result),
            () = async { while let Some(Self::Answer { .. }) = controls.recv().await {} } => None,
        }
    }

    /// Whether a stop came before the turn began.
    pub(crate) fn has_stop(controls: &mut UnboundedReceiver<Self>) -> bool {
        controls.is_closed() || std::iter::from_fn(|| controls.try_recv().ok()).any(|control| control == Self::Stop)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Completed,
    Stopped,
    /// Holds the cause and the way out.
    Failed(String),
}

impl From<AgentError> for Outcome {
    fn from(error: AgentError) -> Self {
        Self::Failed(error.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cutting {
    Cuts { ends_background_work: bool },
    StaysWhole { reason: String },
}

/// A message for the user: the cause, then the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AgentError(pub String);
