//! Threads on the wire.

use respool_agents::{Access, AgentKind};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{QueuedPrompt, Turn};
use crate::ids::{ThreadId, TurnId};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    #[serde(flatten)]
    pub summary: ThreadSummary,
    pub access: Access,
    /// Oldest first.
    pub turns: Vec<Turn>,
    pub has_older_turns: bool,
    /// Prompts that wait for their turn. If the thread is not working, they are held until a send or `queue/resume`.
    pub queue: Vec<QueuedPrompt>,
    /// Why no turn can run in the folder just now, and the way out.
    pub folder_problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSummary {
    pub id: ThreadId,
    pub title: String,
    /// Absolute, with symlinks resolved.
    pub folder: String,
    pub agent: AgentKind,
    pub parent_id: Option<ThreadId>,
    pub status: ThreadStatus,
    pub working: bool,
    pub can_undo_rewind: bool,
    /// Milliseconds since 1970.
    pub used_at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ThreadStatus {
    Idle,
    Working,
    /// Its turn waits for an approval.
    Waiting,
    /// Its latest turn failed.
    Failed,
}

/// A thread that a refusal or a warning names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct NamedThread {
    pub id: ThreadId,
    pub title: String,
}

#[derive(Debug, Serialize, TS)]
pub struct ThreadList {
    /// Newest first.
    pub threads: Vec<ThreadSummary>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ThreadParams {
    pub thread_id: ThreadId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadCreateParams {
    pub folder: String,
    pub agent: AgentKind,
    /// Absent: the first prompt names the thread.
    pub title: Option<String>,
    pub parent_id: Option<ThreadId>,
    pub access: Option<Access>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadReadParams {
    pub thread_id: ThreadId,
    /// Absent: the page ends with the latest turn.
    pub before_turn_id: Option<TurnId>,
    /// The most turns to return. Absent: 200.
    pub limit: Option<u32>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ThreadRenameParams {
    pub thread_id: ThreadId,
    pub title: String,
}

#[derive(Debug, Serialize, TS)]
pub struct AgentList {
    pub agents: Vec<AgentInfo>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentInfo {
    pub agent: AgentKind,
    pub name: String,
    pub access_modes: Vec<Access>,
    /// Why the agent cannot be used, and the way out.
    pub problem: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Sample {
    /// The scripts that `sample/create` runs, a turn each. Show them first: Shell runs only what the user approved.
    pub prompts: Vec<String>,
}
