//! Prompts that wait for their turn, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ImageId, Message, NamedThread, Starter, ThreadId, TurnId};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueuedPrompt {
    /// The id that its turn will have.
    pub turn_id: TurnId,
    pub text: String,
    pub images: Vec<ImageId>,
    pub started_by: Starter,
    pub sender: Option<NamedThread>,
    /// As a turn's.
    pub message: Option<Message>,
    /// Null if it runs by itself once those before it have.
    pub waits_for: Option<WaitsFor>,
    /// Whether the hold keeps it, whatever else it waits for.
    pub held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum WaitsFor {
    /// It is held.
    Resume,
    /// It is open for editing.
    Edit,
    /// The thread's worktree is not set up yet.
    Setup,
}

/// What a new prompt does while the queue is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum IfHeld {
    /// It lifts the hold, and runs after the others.
    #[default]
    Resume,
    /// It runs before the others, which stay held.
    Ahead,
    /// It is held with them.
    Wait,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QueuedParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QueueEditParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    pub text: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QueuePauseParams {
    pub thread_id: ThreadId,
    pub turn_id: TurnId,
    pub paused: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct QueueResumeParams {
    pub thread_id: ThreadId,
    /// Also resumes the threads under it that report to it and are not archived.
    pub tree: Option<bool>,
}
