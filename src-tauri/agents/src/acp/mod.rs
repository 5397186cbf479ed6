//! One client of the Agent Client Protocol. All that is particular to an agent lies behind [`Dialect`].
//!
//! Messages stay untyped, since every agent leaves out or adds something.

mod adapter;
mod calls;
mod connection;
mod cursor;
mod custom;
mod opencode;
mod options;
mod prompt;
mod session;
mod thread;
mod turn;

use async_trait::async_trait;
use serde_json::Value;

use self::adapter::AcpAdapter;
use self::connection::Connection;
use self::prompt::SlashPrompt;
use self::session::SessionPoint;
use self::turn::{Sent, Turn};
use crate::adapter::Probe;
use crate::json::string;
use crate::process::Exit;
use crate::rpc::Refusal;
use crate::{
    Access, AgentError, Answer, Catalog, Facts, Health, Imported, PastSession, Prompt, Todo, TodoState, ToolServer,
    TurnInput,
};

pub static OPENCODE: AcpAdapter<opencode::OpenCode> = AcpAdapter::new();
pub static CURSOR: AcpAdapter<cursor::Cursor> = AcpAdapter::new();
pub static CUSTOM: AcpAdapter<custom::Custom> = AcpAdapter::new();

/// How one agent departs from the protocol, or adds to it. The defaults are the plain protocol.
///
/// A value is what the dialect keeps for one running program.
#[async_trait]
pub trait Dialect: Sized + Send + Sync + 'static {
    const FACTS: Facts;
    /// As it begins a sentence.
    const NAME: &str = Self::FACTS.name;
    /// The way to sign in that is safe to try unasked. An unknown one could change the user's account.
    const SIGN_IN_METHOD: Option<&str> = None;
    /// Whether it takes the host's tools through [`Self::add_tools`], and not with each session.
    const ADDS_TOOLS_ITSELF: bool = false;
    /// Whether [`Self::cut`] can make a copy.
    const CAN_CUT: bool = false;
    /// Whether it calls [`Turn::reach`] itself, with a message to cut at.
    const REPORTS_PROGRESS: bool = false;
    /// Whether it tells what was used through [`Turn::count`] itself, since the protocol's figures fall short.
    const COUNTS_USAGE: bool = false;
    /// Whether it is known to end a command that it was told to give up.
    const ENDS_CANCELLED_COMMANDS: bool = false;
    /// Whether what its commands left running is known to outlive the program.
    const JOBS_OUTLIVE_PROGRAM: bool = false;

    /// What it keeps for a thread, from one program to the next.
    type ThreadState: Default + Send + Sync;
    /// What it keeps during one turn.
    type TurnState: Send + Sync;
    /// Where the answer to one of its own kinds of request goes.
    type ReplyTo: Send + Sync;

    // The program.

    /// If this fails or is given up, the caller ends what is left in the probe's family.
    async fn start(probe: &Probe) -> Result<Connection<Self>, AgentError>;

    async fn health(probe: &Probe) -> Result<Health, AgentError>;

    async fn catalog(probe: &Probe) -> Result<Catalog, AgentError> {
        Self::start(probe).await?.catalog().await
    }

    async fn sessions(_probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        Err(Self::FACTS.cannot_import())
    }

    async fn import(_probe: &Probe, _session: &str) -> Result<Imported, AgentError> {
        Err(Self::FACTS.cannot_import())
    }

    /// The next event on a channel of the program's own, beside the protocol. Must be safe to cancel.
    async fn next_event(&mut self) -> Result<Value, Exit> {
        std::future::pending().await
    }

    /// Deals with an event when there is no turn to show it in.
    fn dismiss_event(&self, _event: &Value) {}

    /// The response to a request of its own that nobody is asked about. `None` declines the request.
    fn unasked_response(_method: &str) -> Option<Value> {
        None
    }

    /// Whether this refusal may mean only that the call was lost inside the program, and so is worth another try.
    fn may_be_lost(_refusal: &Refusal) -> bool {
        false
    }

    // A session.

    /// Returns why the tools did not start, if they did not.
    async fn add_tools(&self, _tools: &ToolServer) -> Result<Option<String>, AgentError> {
        Ok(None)
    }

    /// Has the program load what its first turn would wait for, without a session.
    async fn preload(&self) {}

    /// The user's MCP servers that did not start, with why. Each is returned once.
    async fn newly_failed_servers(&mut self) -> Result<Vec<(String, String)>, AgentError> {
        Ok(Vec::new())
    }

    /// Marks a session that Respool began, so that it is not offered as one of the user's.
    async fn claim(&self, _session: &str) -> Result<(), AgentError> {
        Ok(())
    }

    /// Whether this refusal to reopen a session means that it is gone, and will not pass.
    async fn is_gone(&self, _session: &str, refusal: &Refusal) -> Result<bool, AgentError> {
        Ok(connection::says_gone(refusal))
    }

    /// Whether the session holds other turns than those up to `anchor`, as when a terminal has continued it.
    async fn has_strayed(&self, _session: &str, _anchor: &SessionPoint) -> Result<bool, AgentError> {
        Ok(false)
    }

    /// The value that a setting has if the thread picks none, where that is known without a session. An error says that
    /// the session's own is not to be trusted either.
    fn usual_setting(&self, _category: &str, _access: Access) -> Result<Option<String>, AgentError> {
        Ok(None)
    }

    /// The session's mode that keeps it to `access`.
    fn mode(&self, _access: Access) -> Option<String> {
        None
    }

    /// Copies the conversation up to the anchor, and returns the copy's id. `None` if there is nothing to copy from.
    async fn cut(&self, _anchor: &SessionPoint) -> Result<Option<String>, AgentError> {
        Ok(None)
    }

    /// Whether the session can be reopened with no need for [`Self::bring_here`].
    async fn is_here(&self, _session: &str) -> Result<bool, AgentError> {
        Ok(true)
    }

    /// For a thread whose folder has changed. Returns whether the session can go on in the new one.
    async fn bring_here(&self, _session: &str) -> Result<bool, AgentError> {
        Ok(true)
    }

    /// Decides how to send a prompt that begins with a slash and then `name`.
    async fn slash_prompt(
        _connection: &mut Connection<Self>,
        _name: &str,
        _prompt: &Prompt,
        _briefings: &[String],
    ) -> Result<SlashPrompt, AgentError> {
        Ok(SlashPrompt::Command)
    }

    // A turn.

    fn new_turn(thread: &Self::ThreadState, input: &TurnInput) -> Self::TurnState;

    /// Stores the preface of a [`SlashPrompt::Prefaced`].
    async fn store_preface(_turn: &mut Turn<Self>, _preface: Vec<Value>) -> Result<(), AgentError> {
        Ok(())
    }

    /// For a prompt that [may be lost](Self::may_be_lost). True only if it is sure to have had no effect.
    async fn never_took(_turn: &Turn<Self>, _prompt: &Sent) -> bool {
        false
    }

    async fn take_event(_turn: &mut Turn<Self>, _event: &Value) {}

    /// Takes a notification that is no session update.
    fn take_notification(_turn: &mut Turn<Self>, _method: &str, _params: &Value) {}

    /// Has the first look at each request. Returns whether it sees to the response.
    fn take_request(turn: &mut Turn<Self>, id: &Value, method: &str, params: &Value) -> bool;

    /// `None` cancels the request.
    fn reply(turn: &mut Turn<Self>, to: Self::ReplyTo, answer: Option<&Answer>);

    /// Cancels the requests that it took and did not put to the user.
    fn cancel_held_requests(_turn: &mut Turn<Self>) {}

    /// Says what a permission's "always" `option` covers.
    fn describe_always(option: &Value) -> String {
        format!("The agent decides what this covers. It calls it “{}”", string(&option["name"]))
    }

    /// Sees the first update of a call, before its item is shown.
    fn see_new_call(_turn: &Turn<Self>, _id: &str, _update: &Value) {}

    /// Sees each piece of the reply.
    fn see_reply(_state: &mut Self::TurnState, _piece: &str) {}

    /// The cause of a failure that the agent gave only in its reply.
    fn failure_in_reply(_state: &Self::TurnState) -> Option<&str> {
        None
    }

    /// Comes once every prompt is answered. Returns whether the program is still fit for another turn.
    async fn finish_turn(_turn: &mut Turn<Self>) -> bool {
        true
    }
}

/// `cause` follows the word "it".
fn cannot_start<D: Dialect>(cause: &str) -> AgentError {
    AgentError(format!("{} could not start: it {cause}; check that it runs in a terminal in this folder", D::NAME))
}

/// For a program that is known to answer `--version`.
async fn version<D: Dialect>(probe: &Probe) -> Result<Option<String>, AgentError> {
    let printed = probe.program.run(&probe.family, &probe.folder, &["--version"]).await?;
    let is_one_word = |line: &str| !line.is_empty() && !line.contains(' ');
    printed.version(is_one_word).map_err(|cause| cannot_start::<D>(&cause))
}

/// A step of a plan, which all three write alike. `None` if it was given up.
fn todo(entry: &Value) -> Option<Todo> {
    let state = match string(&entry["status"]) {
        "cancelled" => return None,
        "completed" => TodoState::Done,
        "in_progress" => TodoState::Active,
        _ => TodoState::Pending,
    };
    Some(Todo { text: entry["content"].as_str()?.into(), state })
}
