//! Turns on the wire.

use respool_agents::Item;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::SkippedPath;
use crate::ids::{RequestId, ThreadId, TurnId};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub id: TurnId,
    /// Its place in the conversation, from 1.
    pub number: u32,
    /// For a turn that the agent started, its reason.
    pub prompt: String,
    pub started_by: Starter,
    /// The text of the last reply.
    pub reply: String,
    pub items: Vec<TurnItem>,
    pub status: TurnStatus,
    /// Why the turn failed or was interrupted, and the way out.
    pub error: Option<String>,
    /// Whether the files can go back to the end of this turn.
    pub has_checkpoint: bool,
    /// Why a checkpoint of this turn could not be taken, or is no longer kept.
    pub checkpoint_problem: Option<String>,
    /// What the closing checkpoint left out, ignored paths apart. At most the first 100.
    pub skipped: Vec<SkippedPath>,
    /// Milliseconds since 1970.
    pub started_at: i64,
    pub ended_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Starter {
    User,
    Agent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum TurnStatus {
    Running,
    Completed,
    Stopped,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnItem {
    /// Its place in the turn, from 0.
    pub index: u32,
    /// Grows with every change, so that of two copies of an item the newer is known.
    pub revision: u32,
    /// Set on an approval, for `request/answer`.
    pub request_id: Option<RequestId>,
    pub content: Item,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueuedPrompt {
    /// The id that its turn will have.
    pub turn_id: TurnId,
    pub text: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TurnStartParams {
    pub thread_id: ThreadId,
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnStarted {
    pub turn_id: TurnId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QueueRemoveParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RequestAnswerParams {
    pub request_id: RequestId,
    pub allow: bool,
}
