//! What a folder has that its repository's HEAD has not, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::FileChange;
use super::ThreadId;

#[derive(Debug, Serialize, TS)]
pub struct Changes {
    /// Null on a detached HEAD.
    pub branch: Option<String>,
    /// As a plan to go back to HEAD would list them, staged or not.
    pub files: Vec<FileChange>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ChangedFileParams {
    pub thread_id: ThreadId,
    pub path: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CommitParams {
    pub thread_id: ThreadId,
    /// From `changes/read`. Each is committed as it is in the folder, and whatever else is staged stays so.
    pub paths: Vec<String>,
    pub message: String,
}

#[derive(Debug, Serialize, TS)]
pub struct Committed {
    /// Its short id.
    pub commit: String,
}
