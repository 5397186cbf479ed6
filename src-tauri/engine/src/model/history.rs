//! A thread's history, its checkpoints and their diffs, on the wire.

use respool_agents::AgentKind;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    ChangeCount, FileChange, ImageContent, NamedThread, Part, Span, Starter, StateId, ThreadId, TurnFiles, TurnId,
    TurnStatus,
};

#[derive(Debug, Serialize, TS)]
pub struct History {
    /// Every turn that the thread has had, cut ones too, in the order that they ran.
    pub turns: Vec<HistoryTurn>,
    /// Those of the thread's folder, oldest first.
    pub states: Vec<KeptState>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HistoryTurn {
    pub id: TurnId,
    pub parent_id: Option<TurnId>,
    pub number: u32,
    /// The start of the prompt.
    pub preview: String,
    pub started_by: Starter,
    pub status: TurnStatus,
    /// Milliseconds since 1970.
    pub started_at: i64,
    /// Whether it is off the thread's present conversation.
    pub cut: bool,
    #[serde(flatten)]
    pub files: TurnFiles,
}

/// A state of the folder that no limit removes.
#[derive(Clone, Debug, Serialize, TS)]
pub struct KeptState {
    pub id: StateId,
    /// False for one that was saved before files moved, which is kept for 30 days.
    pub named: bool,
    pub label: String,
    pub checkpoint: String,
    /// What the checkpoint is of, for `diff/list`: the thread's folder, or one file that its checkpoints do not hold.
    pub folder: String,
    pub thread: Option<NamedThread>,
    /// Milliseconds since 1970.
    pub at: i64,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TurnParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
}

#[derive(Debug, Serialize, TS)]
pub struct Steps {
    /// Oldest first. Only those that changed something.
    pub steps: Vec<Step>,
}

/// What one tool call did to the folder.
#[derive(Debug, Serialize, TS)]
pub struct Step {
    pub id: StateId,
    pub label: String,
    pub span: Span,
    pub changes: ChangeCount,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DiffListParams {
    pub folder: String,
    pub from: String,
    /// Absent: the folder as it is now.
    pub to: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct DiffList {
    pub span: Span,
    /// As a plan to go from `to` back to `from` would list them.
    pub files: Vec<FileChange>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct DiffFileParams {
    pub span: Span,
    pub path: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileDiff {
    pub old: Side,
    pub new: Side,
    /// In octal, for a regular file.
    pub old_mode: Option<String>,
    pub new_mode: Option<String>,
    /// The runs of lines that differ, in order, where each side is text or absent. A line ends after its `\n`.
    pub hunks: Vec<Hunk>,
    /// Stands for both sides.
    pub version: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Side {
    Absent,
    Text {
        text: String,
    },
    Link {
        target: String,
    },
    Image {
        image: ImageContent,
        bytes: u64,
    },
    Binary {
        bytes: u64,
    },
    /// Over 4 MB.
    TooLarge {
        bytes: u64,
    },
}

/// Lines count from 0, and each end is past the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Hunk {
    pub old_start: u32,
    pub old_end: u32,
    pub new_start: u32,
    pub new_end: u32,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckpointCreateParams {
    pub thread_id: ThreadId,
    pub name: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StateParams {
    pub thread_id: ThreadId,
    pub state_id: StateId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CheckpointTagParams {
    pub thread_id: ThreadId,
    pub state_id: StateId,
    pub tag: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ForkParams {
    pub thread_id: ThreadId,
    /// The last turn that the fork gets. It can be a cut one.
    pub turn_id: TurnId,
    /// Runs the fork in a new git worktree that holds that turn's files. Otherwise no file moves.
    pub worktree: Option<bool>,
    /// Another agent is told the turns as text.
    pub agent: Option<AgentKind>,
    /// These two are as for `thread/create`.
    pub setup: Option<bool>,
    pub ask: Option<bool>,
    /// As for `thread/read`.
    pub shorten: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SummarizeParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    pub part: Part,
    pub instructions: Option<String>,
    /// As for a rewind.
    pub keep_processes: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct Summarized {
    /// For `fromHere`: the chosen prompt, for the composer.
    pub prompt: Option<String>,
}

/// A place where turns left the conversation, and can still be had.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Cut {
    pub cause: Cause,
    /// Null: before the first turn.
    pub after_turn_id: Option<TurnId>,
    /// The last turn that left, for `thread/read` and `thread/fork`.
    pub last_turn_id: Option<TurnId>,
    pub turns: u32,
    /// Whether it is the one that `rewind/bringBack` reverses.
    pub is_next: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Rewind,
    Summary,
    Clear,
    /// Only files moved, and Bring back turns passes over it.
    Restore,
}
