//! The slate on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ids::ThreadId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Slate {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", deny_unknown_fields)]
pub enum Block {
    Markdown { id: String, text: String },
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SlateWriteParams {
    pub thread_id: ThreadId,
    /// The whole slate.
    pub blocks: Vec<Block>,
}
