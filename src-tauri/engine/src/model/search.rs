//! Searching all threads, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::NamedThread;
use super::TurnId;

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SearchParams {
    /// Words or parts of words, all of which a turn must have. Case and accents do not matter.
    pub query: String,
}

#[derive(Debug, Serialize, TS)]
pub struct SearchResults {
    /// Newest first, at most 50, and no turn that is cut or still runs.
    pub matches: Vec<SearchMatch>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchMatch {
    pub thread: NamedThread,
    pub turn_id: TurnId,
    pub turn_number: u32,
    /// One line from around the first hit.
    pub snippet: Vec<SnippetPart>,
}

#[derive(Debug, Serialize, TS)]
pub struct SnippetPart {
    pub text: String,
    pub hit: bool,
}
