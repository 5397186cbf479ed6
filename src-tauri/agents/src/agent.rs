use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::{Control, Event, Outcome, Programs, ToolServer, TurnInput};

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
    fn wanted_turn(&self) -> Option<String> {
        None
    }

    /// Takes the arguments of a call to [`ToolServer::HOOK`]. The agent's program waits until this returns.
    async fn hear_hook(&self, _arguments: serde_json::Value) {}

    /// What a rewind does to the conversation at `position`.
    fn cutting(&self, position: Option<&Position>) -> Cutting;

    /// Prepares a copy of the conversation that ends at `anchor`. The original stays as it is, and so does everything
    /// else if this fails.
    ///
    /// `None` means that there is nothing to copy from, so the next turn begins afresh, with the kept turns retold.
    async fn cut(&self, anchor: &Anchor) -> Result<Option<Position>, AgentError>;

    /// Lets go of the present conversation, because the next turn continues another.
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
    pub programs: Programs,
    /// To be given to the agent's program at every start.
    pub tools: Option<ToolServer>,
    /// Called when [`Agent::wanted_turn`] begins to return a reason. It does not block.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

/// Which conversation the next turn continues. Only the adapter that made it can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub serde_json::Value);

/// A place at which a conversation can be cut. Only the adapter that made it can read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor(pub serde_json::Value);

impl Position {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, AgentError> {
        read(&self.0)
    }
}

impl Anchor {
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, AgentError> {
        read(&self.0)
    }
}

fn read<T: DeserializeOwned>(value: &serde_json::Value) -> Result<T, AgentError> {
    T::deserialize(value).map_err(|error| {
        AgentError(format!(
            "this thread's place in its agent's conversation is unreadable ({error}); start a new thread"
        ))
    })
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cutting {
    /// Why a rewind leaves the conversation whole unless asked to cut it. `None` if it cuts by default.
    pub stays_whole: Option<String>,
    /// Whether a cut is only imitated, by a new conversation that is told the kept turns.
    pub retold: bool,
    pub ends_background_work: bool,
}

/// A message for the user: the cause, then the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AgentError(pub String);
