//! A thread's files on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ids::ThreadId;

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
