//! Who wrote each line of a file, and taking one step back, on the wire.

use std::collections::BTreeMap;

use respool_agents::AgentKind;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NamedThread, Pick, Span, StateId, ThreadId, TurnId};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct BlameParams {
    pub thread_id: ThreadId,
    /// From the thread's folder, or absolute.
    pub path: String,
    /// One end of a diff's span. Absent: the file as it is now.
    pub checkpoint: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Blame {
    /// One for each line. A line ends after its `\n`.
    pub lines: Vec<BlamedLine>,
    pub authors: Vec<LineAuthor>,
    /// Why no line's author is known, as for a file that git ignores.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct BlamedLine {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_id: Option<ThreadId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_id: Option<TurnId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_id: Option<StateId>,
    /// Its place in `authors`.
    pub author: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AuthorKind {
    /// One tool call, or one prompt of Shell.
    Step,
    /// A turn that still runs, or whose steps are not known.
    Turn,
    /// A worktree's changes were applied, and its own steps are no longer kept.
    Applied,
    /// No agent's call: the user's editor, a terminal, git, or a button on the slate.
    User,
    /// It was there at Respool's first checkpoint.
    Before,
    /// It comes from a time of which no checkpoint is kept.
    Unknown,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LineAuthor {
    pub kind: AuthorKind,
    pub thread: Option<NamedThread>,
    pub agent: Option<AgentKind>,
    /// Null also if the thread was deleted, so that there is nothing to open.
    pub turn: Option<AuthorsTurn>,
    pub state_id: Option<StateId>,
    /// A step's tool call, in words.
    pub label: String,
    /// The `index` of that call among the turn's items, if it is known.
    pub call_index: Option<u32>,
    /// All that the step changed.
    pub span: Option<Span>,
    /// Milliseconds since 1970.
    pub at: Option<i64>,
    /// Other work changed this file at the same time, or the call has not ended, so this is the likeliest author.
    pub uncertain: bool,
    /// Whether `step/takeBack` on the asking thread takes its `stateId`. One of another folder needs its own thread.
    pub can_take_back: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AuthorsTurn {
    pub id: TurnId,
    pub number: u32,
    /// The start of the prompt.
    pub preview: String,
    /// Whether it is off its thread's present conversation.
    pub cut: bool,
}

/// Reverses one step, three-way. What came after it stays.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TakeBackParams {
    pub thread_id: ThreadId,
    /// A step in the thread's folder, whichever thread made it.
    pub state_id: Option<StateId>,
    /// In place of `stateId`: what changed between two checkpoints, such as the edits that a bisect ends at.
    pub span: Option<Span>,
    /// The rest is as for a rewind.
    pub keep_processes: Option<bool>,
    pub end_processes: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    pub picks: Option<BTreeMap<String, Pick>>,
    pub preview_id: Option<String>,
}
