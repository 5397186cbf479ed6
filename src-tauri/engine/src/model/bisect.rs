//! Commands that are tried on a copy of a folder, and the search for the step that broke one, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Span, StateId, ThreadId, TurnId};

/// One run of a command.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    pub verdict: Verdict,
    /// Null if a signal or the time limit ended it.
    pub exit_code: Option<i32>,
    /// It was ended at the time limit, which counts as failing.
    pub timed_out: bool,
    /// Of a long one, the start and the end.
    pub output: String,
    pub milliseconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Passes,
    Fails,
    /// It exited with 125, which says that these files cannot be judged.
    Skipped,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TrialParams {
    pub thread_id: ThreadId,
    /// A shell script, as for Shell.
    pub command: String,
    /// For each run, from 1 to 86,400. Absent: 600.
    pub timeout_seconds: Option<u32>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Bisected {
    pub outcome: BisectOutcome,
    /// The outcome in words.
    pub message: String,
    /// The turn that holds the first bad step. Null unless it is `found`, and for edits between turns.
    pub turn_id: Option<TurnId>,
    /// The first bad step. Null unless it is `found`, and for edits that no step of this thread made.
    pub state_id: Option<StateId>,
    pub runs: u32,
    /// Places in the bisect's `states`: the first bad one, or for `among` all that it may be.
    pub suspects: Vec<u32>,
    /// The run that shows the outcome.
    pub trial: Option<Trial>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BisectOutcome {
    Found,
    PassesNow,
    /// It fails on the oldest files that could be judged too.
    FailedBefore,
    /// Skipped states keep the first bad one from being told.
    Among,
    /// It skipped every state.
    AllSkipped,
}

#[derive(Debug, Serialize, TS)]
pub struct LatestBisect {
    /// Null if there has been none since the host started, or it was dismissed.
    pub bisect: Option<Bisect>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Bisect {
    pub command: String,
    pub timeout_seconds: u32,
    pub phase: BisectPhase,
    /// Oldest first, as they were when it began. The last holds the files of that moment.
    pub states: Vec<BisectState>,
    /// The place in `states` of the one that is being tried.
    pub trying: Option<u32>,
    /// What that run has printed so far.
    pub output: String,
    /// How many have ended.
    pub runs: u32,
    /// The most that are still to end, if none is skipped.
    pub runs_left: u32,
    /// Set once it has `ended`.
    pub result: Option<Bisected>,
    /// Why it `failed`, and the way out.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BisectPhase {
    /// The scratch copy is being made, or taken to the next state.
    Copying,
    Running,
    Ended,
    Stopped,
    Failed,
}

/// The files after one change.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BisectState {
    pub kind: BisectStateKind,
    /// The turn that it lies in. For `start` and `between`, the turn that began with these files.
    pub turn_id: Option<TurnId>,
    pub turn_number: Option<u32>,
    /// The start of that turn's prompt.
    pub preview: String,
    /// A step's id.
    pub state_id: Option<StateId>,
    /// A step's tool call, in words, and its `index` among the turn's items if that is known.
    pub label: String,
    pub call_index: Option<u32>,
    /// From the state before. Null for `start`.
    pub span: Option<Span>,
    /// Null while nothing is known of it.
    pub verdict: Option<Verdict>,
    /// False if the verdict only follows from those of other states.
    pub tried: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BisectStateKind {
    /// The oldest files that are kept.
    Start,
    Step,
    /// A turn's changes whose steps are not known, as in a fork or a call that still ran.
    Turn,
    /// What changed during a turn, and by no call of its agent.
    During,
    /// What changed between two turns: the user's edits, other threads' work, a rewind.
    Between,
    /// The same since the latest turn.
    Since,
}
