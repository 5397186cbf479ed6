//! Rewinds on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ErrorCode, NamedThread};
use crate::ids::{ThreadId, TurnId};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RewindParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    /// Absent: the dialog's default.
    pub scope: Option<Scope>,
    /// Goes back to just before the turn's prompt, instead of to its reply.
    pub before: Option<bool>,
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

/// What a rewind will do, or did.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub preview_id: String,
    /// What really goes back, which a warning may have narrowed.
    pub scope: Scope,
    pub turns_cut: u32,
    pub files: Vec<FileChange>,
    /// Folders that are made, removed, or get their mode back.
    pub folders: Vec<String>,
    /// Paths that stay as they are because a checkpoint could not hold them.
    pub skipped: Vec<SkippedPath>,
    pub conflicts: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The thread's background work that the rewind ends.
    pub ends: Vec<String>,
    pub choices: Choices,
    /// The plan in words: the turns that leave, and what happens to the files and the slate.
    pub note: String,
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
pub struct FileChange {
    /// Relative to the thread's folder.
    pub path: String,
    pub action: FileAction,
    /// Lines that the changes being taken back added.
    pub added: u32,
    /// Lines that the changes being taken back removed.
    pub removed: u32,
    /// False for a binary or very large file, whose lines are not counted.
    pub counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FileAction {
    Restore,
    Remove,
    BringBack,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SkippedPath {
    pub path: String,
    /// In words.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Warning {
    pub code: ErrorCode,
    pub message: String,
    pub threads: Vec<NamedThread>,
}

/// What Undo rewind will do, or did.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UndoPlan {
    pub files: Vec<FileChange>,
    /// Files edited since the rewind, whose edits the undo takes away. Ask first if there are any.
    pub edited_since: Vec<String>,
    pub skipped: Vec<SkippedPath>,
    /// The thread's background work that the undo ends.
    pub ends: Vec<String>,
}
