use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::process::Family;
use crate::{
    AgentError, Anchor, Control, Event, ItemId, Leftover, Outcome, Position, Printed, Programs, Survey, ToolServer,
    TurnInput,
};

/// One thread's agent. Making one is free: it starts processes when a turn needs them, and stops them when idle.
#[async_trait]
pub trait Agent: Send + Sync {
    /// Runs one turn to its end. The host runs one at a time.
    ///
    /// A closed `controls` means the same as [`Control::Stop`]. Once this returns, the turn's foreground work has
    /// ended, so that a checkpoint taken next holds all of it. It returns within [`STOP_LIMIT`](crate::STOP_LIMIT) of a
    /// stop, whatever the agent's program does. A killed process that is not gone by then is background work.
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        controls: UnboundedReceiver<Control>,
    ) -> Outcome;

    /// Starts the program in the background, for a turn like `input` that may follow. The model is sent nothing, and a
    /// failure goes untold. Call it within the runtime, and never during a turn.
    fn warm(self: Arc<Self>, _input: TurnInput) {}

    /// Returns once what [`Self::warm`] or [`Self::stop_waiting`] began is done. The host waits for it before a turn.
    async fn warmed(&self) {}

    /// Whether [`Self::warm`] has started a program that has had no turn yet. That is no background work.
    fn is_waiting(&self) -> bool {
        false
    }

    /// Ends such a program in the background, with all that it started. Call it as [`Self::warm`].
    fn stop_waiting(self: Arc<Self>) {}

    /// Why the agent wants a turn that nobody prompted, if it does. It waits until the host runs any turn.
    fn wanted_turn(&self) -> Option<String> {
        None
    }

    /// Takes the arguments of a call to [`ToolServer::HOOK`]. The agent's program waits until this returns.
    async fn hear_hook(&self, _arguments: serde_json::Value) {}

    /// What a rewind to `anchor` does to the conversation at `position`.
    fn cutting(&self, position: Option<&Position>, anchor: Option<&Anchor>) -> Cutting;

    /// Prepares a copy of the conversation that ends at `anchor`. The original stays as it is, and so does everything
    /// else if this fails.
    ///
    /// `None` means that there is nothing to copy from, so the next turn begins afresh, with the kept turns retold.
    ///
    /// Dropping the future ends the processes that it was using.
    async fn cut(&self, anchor: &Anchor) -> Result<Option<Position>, AgentError>;

    /// Lets go of the present conversation, because the next turn continues another.
    async fn leave_conversation(&self);

    /// Describes each piece of work that finished turns left running.
    async fn background_work(&self) -> Vec<String>;

    /// Ends the background work, and returns once none of it can write any more.
    ///
    /// This includes what a turn of this thread left behind when Respool crashed. It takes no longer than
    /// [`END_LIMIT`](crate::END_LIMIT), and fails if something still runs then.
    async fn end_background_work(&self) -> Result<(), AgentError>;

    /// The part of the background work that can think and edit: each of its subagents, in a line.
    fn subagents(&self) -> Vec<String> {
        Vec::new()
    }

    /// The rest of the background work, and what a running turn has started. This blocks.
    fn leftovers(&self, survey: &Survey) -> Vec<Leftover>;

    /// This blocks.
    fn printed_by(&self, leftover: &Leftover) -> Option<Printed>;

    /// Returns once they are gone. The rest of the background work goes on.
    async fn end_leftovers(&self, leftovers: Vec<Leftover>) -> Result<(), AgentError>;

    /// As [`Self::end_background_work`], but for those of `leftovers` that can do without the agent's program.
    async fn end_program(&self, _leftovers: Vec<Leftover>) -> Result<(), AgentError> {
        Ok(())
    }

    /// Ends the agent's processes, because its thread is deleted or Respool quits.
    ///
    /// It takes no longer than [`END_LIMIT`](crate::END_LIMIT), and does not wait for a turn or a cut, which end too.
    async fn close(&self);

    /// That of Shell's latest script, if it exited by itself.
    fn exit_code(&self) -> Option<i32> {
        None
    }
}

/// What an agent needs to know of its thread.
#[derive(Clone)]
pub struct Setup {
    /// Unique to the thread, and the same after a restart.
    pub thread_key: String,
    pub folder: PathBuf,
    pub programs: Programs,
    /// For its program, and so for its commands.
    pub variables: Vec<(String, String)>,
    /// To be given to the agent's program at every start.
    pub tools: Option<ToolServer>,
    /// Called when [`Agent::wanted_turn`] begins to return a reason. It does not block.
    pub wake: Arc<dyn Fn() + Send + Sync>,
    /// As [`Event::Progress`], for a subagent that outlasts its turn, in which it made some. It does not block.
    pub late_progress: Arc<dyn Fn(ItemId, String) + Send + Sync>,
}

impl Setup {
    pub(crate) fn family(&self) -> Family {
        Family::new(&self.thread_key).with_variables(&self.variables)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cutting {
    /// Why a rewind leaves the conversation whole unless asked to cut it. `None` if it cuts by default.
    pub stays_whole: Option<String>,
    /// Whether a cut is only imitated, by a new conversation that is told the kept turns.
    pub retold: bool,
    pub ends_background_work: bool,
}
