//! One prompt that several agents try side by side, on the wire.

use respool_agents::{Access, AgentKind, Usage};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{FileChange, NewImage, Span, ThreadId, ThreadSummary, Trial, TurnId, TurnStatus};

/// A thread's place in a group of attempts.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttemptMark {
    pub group_id: String,
    /// The group's.
    pub title: String,
    /// From 1. It stays when others are deleted.
    pub number: u32,
    /// The model that it was begun with. Null left that to the agent.
    pub model: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AttemptsStartParams {
    /// New threads, from this folder's files as they are now.
    pub folder: Option<String>,
    /// In place of `folder`: forks of this thread at `turnId`, from that turn's files.
    pub thread_id: Option<ThreadId>,
    pub turn_id: Option<TurnId>,
    /// Two to four.
    pub attempts: Vec<NewAttempt>,
    /// These four are as for `turn/start`.
    pub text: String,
    pub images: Option<Vec<NewImage>>,
    pub attended: Option<bool>,
    pub title: Option<String>,
    /// These two are as for `thread/create`.
    pub setup: Option<bool>,
    pub ask: Option<bool>,
}

/// As for `thread/create`.
#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct NewAttempt {
    pub agent: AgentKind,
    pub access: Option<Access>,
    pub model: Option<String>,
    pub effort: Option<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct Comparison {
    /// The one that they were all sent.
    pub prompt: String,
    /// By their numbers.
    pub attempts: Vec<Attempt>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub thread: ThreadSummary,
    /// How many turns it has had since it began. The next three are of the latest.
    pub turns: u32,
    pub status: Option<TurnStatus>,
    pub reply: String,
    pub error: Option<String>,
    /// What its finished turns took, waiting for approvals included.
    pub milliseconds: i64,
    /// When the turn that runs began, in milliseconds since 1970.
    pub running_since: Option<i64>,
    pub usage: Option<Usage>,
    /// From the files that it began with to those that it has now, as `diff/list` gives them.
    pub span: Option<Span>,
    pub files: Vec<FileChange>,
    /// Why those are not known.
    pub problem: Option<String>,
    /// Whether `worktree/bringIn` has been applied to it.
    pub applied: bool,
    pub check: Option<AttemptCheck>,
}

/// The latest check command, in one attempt.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttemptCheck {
    pub command: String,
    pub phase: CheckPhase,
    /// Set once it has `ended`.
    pub trial: Option<Trial>,
    /// Why it `failed` to run, and the way out.
    pub error: Option<String>,
    /// The files that it ran on.
    pub checkpoint: Option<String>,
    /// Whether the attempt's files are others by now.
    pub is_stale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CheckPhase {
    /// The attempts are checked one after another.
    Waiting,
    Running,
    Ended,
    Stopped,
    Failed,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AttemptsDiffParams {
    /// The attempt that the diff leads to.
    pub thread_id: ThreadId,
    /// The number of the one that it leads from.
    pub from: u32,
}
