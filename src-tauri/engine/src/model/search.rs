//! Searching all threads, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NamedThread, ThreadId, TurnId};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SearchParams {
    /// Words or parts of words, all of which a turn must have. Case and accents do not matter.
    pub query: String,
    /// The most matches to give of any one thread.
    pub per_thread: Option<u32>,
    /// Only this thread's turns.
    pub thread_id: Option<ThreadId>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchResults {
    /// Whether the search ended at its limit, so that older turns may match too.
    pub has_more: bool,
    /// Newest first, at most 50, and no turn that is cut or still runs.
    pub matches: Vec<SearchMatch>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchMatch {
    pub thread: NamedThread,
    pub turn_id: TurnId,
    pub turn_number: u32,
    /// When the turn began, in milliseconds since 1970.
    pub at: i64,
    /// Whether its thread has a match that `perThread` or the limit of 50 has left out.
    pub more_in_thread: bool,
    /// One line from around the first hit.
    pub snippet: Vec<SnippetPart>,
}

#[derive(Debug, Serialize, TS)]
pub struct SnippetPart {
    pub text: String,
    pub hit: bool,
}
