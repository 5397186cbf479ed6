//! A thread's files on the wire.

use respool_checkpoints::{CheckpointId, Lines, Skipped};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Side, ThreadId};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FileSearchParams {
    pub thread_id: ThreadId,
    /// Letters of a path, in order.
    pub query: String,
    /// Looks at the folder first, instead of going by its latest checkpoint.
    pub refresh: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct FileMatches {
    /// Relative to the thread's folder, best first. At most 50, and none that git ignores.
    pub paths: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FileReadParams {
    pub thread_id: ThreadId,
    /// From the thread's folder, or absolute.
    pub path: String,
    /// The `version` that the caller has.
    pub known: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct FileContent {
    /// Changes when the file does.
    pub version: String,
    /// Null if it is still the `known` version. A symlink is followed, so this is never a link.
    pub content: Option<Side>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FileResolveParams {
    pub thread_id: ThreadId,
    /// As they stand in some text. At most 200.
    pub paths: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct ResolvedFiles {
    /// For each, the file that it names: from the thread's folder, or absolute if it is outside. Null if there is none.
    pub paths: Vec<Option<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    /// Relative to the thread's folder.
    pub path: String,
    pub action: ChangeKind,
    /// Lines that the changes being taken back added.
    pub added: u32,
    /// Lines that the changes being taken back removed.
    pub removed: u32,
    /// False for a binary or very large file, whose lines are not counted.
    pub counted: bool,
    /// Whether an edit that no turn made, such as the user's own, goes back with it.
    pub outside_turns: bool,
}

/// What happened to a file. The wire names each kind for what going back does about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub enum ChangeKind {
    #[serde(rename = "restore")]
    Modified,
    #[serde(rename = "remove")]
    Added,
    #[serde(rename = "bringBack")]
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SkippedPath {
    pub path: String,
    /// In words.
    pub reason: String,
}

/// The folder around a turn.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnFiles {
    /// Checkpoints for `diff/list`, null where none is kept.
    pub before: Option<String>,
    pub after: Option<String>,
    /// What differs between the two. It is counted just after the turn ends.
    pub changes: Option<ChangeCount>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ChangeCount {
    pub files: u32,
    pub added: u32,
    pub removed: u32,
}

/// Two checkpoints of one folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Span {
    pub folder: String,
    pub from: String,
    pub to: String,
}

impl Span {
    pub(crate) fn new(folder: &str, from: CheckpointId, to: CheckpointId) -> Self {
        Self { folder: folder.into(), from: from.to_string(), to: to.to_string() }
    }
}

impl FileChange {
    pub(crate) fn new(path: String, action: ChangeKind, lines: Option<Lines>) -> Self {
        let (added, removed) = lines.map_or((0, 0), |lines| (lines.added, lines.removed));
        Self { path, action, added, removed, counted: lines.is_some(), outside_turns: false }
    }
}

impl ChangeKind {
    /// What going back does to the file.
    pub(crate) fn reversal_in_words(self) -> &'static str {
        match self {
            Self::Modified => "restored",
            Self::Deleted => "brought back",
            Self::Added => "removed",
        }
    }
}

impl From<&Skipped> for SkippedPath {
    fn from(Skipped { path, reason }: &Skipped) -> Self {
        Self { path: path.to_string(), reason: reason.to_string() }
    }
}
