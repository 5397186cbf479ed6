//! Items that come shortened, and the calls that reach the rest of them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ThreadId, TurnId};

/// Marks an item whose long texts are left out. An output keeps its first lines. A call's `input` and `output`, and an
/// answered approval's `detail`, are empty.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Shortened {
    /// The size of those texts when whole, in UTF-8 and without colour codes.
    pub bytes: usize,
    /// An output's last lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tail: Option<OutputLines>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct OutputLines {
    pub text: String,
    /// The same with the codes for its colours, those that began in earlier lines too.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub styled: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ItemReadParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    pub index: u32,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ItemPlace {
    pub turn_id: TurnId,
    pub index: u32,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ItemFindParams {
    pub thread_id: ThreadId,
    /// Words or parts of words, all of which an item must have, in any case.
    pub query: String,
    /// The items to look in.
    pub among: Vec<ItemPlace>,
}

#[derive(Debug, Serialize, TS)]
pub struct FoundItems {
    /// In the order of `among`.
    pub found: Vec<ItemPlace>,
}
