//! What a folder has that its repository has not, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ChangeKind, FileChange, Hunk, Redo, SkippedPath, Span, ThreadId};

/// What the folder is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Against {
    #[default]
    Head,
    /// The commit at which the branch left its base.
    Base,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChangesParams {
    pub thread_id: ThreadId,
    pub against: Option<Against>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// Null on a detached HEAD.
    pub branch: Option<String>,
    /// As a plan to go back to HEAD would list them, staged or not. A file in conflict is listed even if it is as in HEAD.
    pub files: Vec<ChangedFile>,
    /// Changes that only the index has: the files in the folder are as in HEAD.
    pub staged_only: Vec<StagedChange>,
    /// What git tells of and no commit here can take, such as edits inside a submodule.
    pub left_out: Vec<SkippedPath>,
    /// Set while a commit would conclude a merge, a cherry-pick or a revert.
    pub concludes: Option<Conclusion>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangedFile {
    #[serde(flatten)]
    pub change: FileChange,
    /// Whether the index has a change of it. A commit that concludes something needs all of those.
    pub staged: bool,
    pub submodule: bool,
    pub conflict: Option<Conflict>,
    /// For a conflict in which one side deleted it and the other changed it.
    pub deleted_by: Option<ConflictSide>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ConflictSide {
    Head,
    /// What is being merged or applied.
    Incoming,
}

/// A file that git has as unmerged. Committing it as it is in the folder resolves that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Conflict {
    /// It still has git's markers, and cannot be committed.
    Marked,
    /// Both sides changed it, and it has no markers, as when they have been taken out or it is no text.
    Unmarked,
    /// One side changed it, and the other deleted or moved it.
    Deleted,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StagedChange {
    pub path: String,
    pub action: ChangeKind,
    /// For a staged rename. That path is then not listed by itself, and is to be unstaged along with this one.
    pub renamed_from: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Conclusion {
    /// The one that git has prepared.
    pub message: String,
    /// How many staged files outside the thread's folder go in too.
    pub files_outside: u32,
    /// Whether git then waits to be told to continue, as in a rebase or a series with more commits.
    pub goes_on: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChangedFileParams {
    pub thread_id: ThreadId,
    pub path: String,
    pub against: Option<Against>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CommitParams {
    pub thread_id: ThreadId,
    /// From `changes/read`. Each is committed as it is in the folder, and whatever else is staged stays so.
    pub paths: Vec<String>,
    pub message: String,
    /// A user is there to give a passphrase.
    pub attended: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Committed {
    /// Its short id.
    pub commit: String,
    /// How many it changes, those that a hook added too.
    pub files: u32,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct UnstageParams {
    pub thread_id: ThreadId,
    pub paths: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DiscardParams {
    pub thread_id: ThreadId,
    pub path: String,
    /// The diff that shows it. Absent: that of `changes/file`, with this `against`.
    pub span: Option<Span>,
    pub against: Option<Against>,
    /// Some of that diff's hunks. Absent: the whole file.
    pub hunks: Option<Vec<Hunk>>,
    /// That of the diff. The call is refused if the file is another by now.
    pub version: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Discarded {
    /// What to give `restore/apply` to have the file as it was. Null if the change was gone already.
    pub undo: Option<Redo>,
}

/// What a thread's turns have changed.
#[derive(Debug, Serialize, TS)]
pub struct OwnFiles {
    /// Those whose changes have not been taken back. Null if that is not known, since a turn has no checkpoint.
    pub paths: Option<Vec<String>>,
    /// Those of `changes/read` that hold work of the thread's which no commit has. Null also without git.
    pub uncommitted: Option<Vec<String>>,
    /// For `diff/list`: the checkpoint from before its first turn that has one.
    pub since: Option<String>,
    /// That turn's number.
    pub turn: Option<u32>,
}
