//! Every way back, on the wire.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Cause, ChangeKind, ErrorCode, FileChange, NamedThread, PlannedProcess, SkippedPath, Span, StateId, ThreadId, TurnId,
};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RewindParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    /// Absent: the dialog's default, with the files added if `ownChangesOnly` or `paths` is given.
    pub scope: Option<Scope>,
    /// Goes back to just before the turn's prompt, instead of to its reply.
    pub before: Option<bool>,
    /// Reverses only what this thread's later turns did, and the sub-threads that they started.
    pub own_changes_only: Option<bool>,
    /// The files to take back, relative to the folder. A folder stands for all that is in it. Absent: all.
    pub paths: Option<Vec<String>>,
    /// What to do about each of the plan's `conflicts`.
    pub picks: Option<BTreeMap<String, Pick>>,
    /// Also takes back what the later turns wrote to the plan's `memory` files.
    pub take_back_memory: Option<bool>,
    /// Mere processes, such as a server, stand in the way of nothing and go on running.
    pub keep_processes: Option<bool>,
    /// The ids of those that end all the same. It implies `keepProcesses`.
    pub end_processes: Option<Vec<String>>,
    /// If given, the call is refused unless the scope and the affected paths are still those of that preview.
    pub preview_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    Conversation,
    Both,
    Files,
}

/// What to do about a file where the change collides with other edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Pick {
    /// Leave the file as it is now.
    Keep,
    /// Replace the whole file, and with it the other edits.
    Take,
}

/// What will happen to the files, or did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FilePlan {
    pub preview_id: String,
    pub files: Vec<FileChange>,
    /// Folders that are made, removed, or get their mode back.
    pub folders: Vec<String>,
    /// Paths that stay as they are because a checkpoint could not hold them, or a process that goes on writes to them.
    pub skipped: Vec<SkippedPath>,
    /// Files that collide with other edits and have no pick. They are not in `files`.
    pub conflicts: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The thread's background work that is ended first.
    pub ends: Vec<String>,
    /// With `keepProcesses`: the thread's processes, whether they end or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub processes: Option<Vec<PlannedProcess>>,
    /// For `diff/file`: from the folder as it will be to the folder as it is, which shows what is taken back.
    pub span: Option<Span>,
}

/// What a rewind will do, or did.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    #[serde(flatten)]
    pub files: FilePlan,
    /// What really goes back, which a warning may have narrowed.
    pub scope: Scope,
    pub turns_cut: u32,
    pub changes_slate: bool,
    pub choices: Choices,
    /// The plan in words: the turns that leave, and what happens to the files and the slate.
    pub note: String,
    /// With `before`: the user's prompt that the rewind goes to, for the composer.
    pub prompt: Option<String>,
    /// The agent's memory files, outside the folder, that still hold what the later turns wrote. The model reads them
    /// whatever the scope.
    pub memory: Vec<MemoryFile>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct MemoryFile {
    /// Absolute.
    pub path: String,
    /// Whether those same lines were changed since, so that the file stays as it is even with `takeBackMemory`.
    pub collides: bool,
}

/// What the dialog asks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Choices {
    /// Conversation only, or conversation and files. `filesUnavailable` says why the second is disabled.
    WhatGoesBack { files_unavailable: Option<String> },
    /// Nothing: the files go back and the conversation stays whole, for this reason, unless the user asks for a cut.
    /// `retold` says that such a cut would start the agent afresh, with the kept turns as text.
    FilesOnly { reason: String, retold: bool },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Warning {
    pub code: ErrorCode,
    pub message: String,
    pub threads: Vec<NamedThread>,
    /// In a rewind's `sharedFolder`: those threads have left no change in the files.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub changed_nothing: bool,
}

impl Warning {
    pub fn new(code: ErrorCode, message: String) -> Self {
        Self { code, message, threads: Vec::new(), changed_nothing: false }
    }

    pub fn shared_folder(message: String, threads: Vec<NamedThread>) -> Self {
        Self { threads, ..Self::new(ErrorCode::SharedFolder, message) }
    }
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct UndoParams {
    pub thread_id: ThreadId,
    /// These two are as for a rewind.
    pub keep_processes: Option<bool>,
    pub end_processes: Option<Vec<String>>,
    pub preview_id: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct BringBackParams {
    pub thread_id: ThreadId,
    /// These two are as for a rewind.
    pub keep_processes: Option<bool>,
    pub end_processes: Option<Vec<String>>,
    pub preview_id: Option<String>,
    /// Reverses the newest rewind that cut turns, along with the rewinds of files alone that came after it.
    pub until_turns: Option<bool>,
}

/// What Undo rewind will do, or did.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UndoPlan {
    #[serde(flatten)]
    pub files: FilePlan,
    /// Files edited since the rewind, whose edits the undo takes away. Ask first if there are any.
    pub edited_since: Vec<String>,
    /// What is being undone.
    pub cause: Cause,
}

/// What Bring back turns will do, or did.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BringBackPlan {
    #[serde(flatten)]
    pub undo: UndoPlan,
    pub turns: u32,
    pub changes_slate: bool,
    /// True if the thread has moved on, so that the turns open as a fork.
    pub as_fork: bool,
    /// The thread that has the turns. For a fork, that is known once it is made.
    pub thread_id: Option<ThreadId>,
    pub note: String,
}

/// Takes the files alone to another state.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RestoreParams {
    pub thread_id: ThreadId,
    /// These two are as for a rewind.
    pub keep_processes: Option<bool>,
    pub end_processes: Option<Vec<String>>,
    /// A step, a named checkpoint or a saved state. Absent: the latest reply, which discards the changes since.
    pub state_id: Option<StateId>,
    /// With a `stateId`: goes on although another thread has worked in the folder since.
    pub despite_shared_folder: Option<bool>,
    /// Absent: any turn of another thread since then stands in the way.
    pub others: Option<Others>,
    pub paths: Option<Vec<String>>,
    pub picks: Option<BTreeMap<String, Pick>>,
    pub preview_id: Option<String>,
}

/// What a restore does about the other threads that have worked in the folder since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Others {
    /// They stand in the way only if they changed a file.
    IfChanged,
    /// The files that they changed are left as they are, and the rest goes back.
    Keep,
}

/// What bringing a worktree's changes in will do, or did. `skipped` has all that it leaves out.
#[derive(Debug, Serialize, TS)]
pub struct BringInPlan {
    #[serde(flatten)]
    pub files: FilePlan,
    /// The folder that gets them.
    pub destination: String,
}

/// Brings a worktree thread's changes into the folder that the worktree was made from.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct BringInParams {
    pub thread_id: ThreadId,
    /// These two are as for a rewind.
    pub keep_processes: Option<bool>,
    pub end_processes: Option<Vec<String>>,
    /// Also offers what was brought in before, as far as the folder no longer has it.
    pub again: Option<bool>,
    pub paths: Option<Vec<String>>,
    pub picks: Option<BTreeMap<String, Pick>>,
    pub preview_id: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct EditUndoParams {
    pub thread_id: ThreadId,
    /// Other threads' processes do not stand in the way. None is ever ended.
    pub keep_processes: Option<bool>,
    /// For the file that a `conflict` named. `keep` passes over that edit, so that the next undo takes the one before.
    pub picks: Option<BTreeMap<String, Pick>>,
    /// Takes a move back as one edit, and returns a step's deleted files before it removes its new ones.
    pub moves: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UndoneEdit {
    /// Relative to the folder, or absolute if it is outside.
    pub path: String,
    /// Null if the file was kept.
    pub action: Option<ChangeKind>,
    /// With `moves`: the name that the file had been moved to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub moved_from: Option<String>,
    /// With `moves`, if a file moved: what to give `restore/apply` to have the edit again.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub undo: Option<Redo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Redo {
    pub state_id: StateId,
    /// Null for a file that has a saved state of its own.
    pub paths: Option<Vec<String>>,
}
