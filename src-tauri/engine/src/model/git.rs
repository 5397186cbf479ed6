//! Branches, remotes and git's long steps, on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ApiError, Committed, ThreadId};

/// All of it is as last fetched.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GitStatus {
    /// Null on a detached HEAD.
    pub branch: Option<String>,
    /// Such as "origin/main".
    pub upstream: Option<String>,
    /// Commits against the upstream. With none, 0.
    pub ahead: u32,
    pub behind: u32,
    pub operation: Option<GitOperation>,
    /// How many files are unmerged.
    pub conflicts: u32,
    /// The remote that a push goes to.
    pub remote: Option<String>,
    /// How many commits a push would send.
    pub unpushed: u32,
    /// Whether it is the remote's default branch, or with no remote `main` or `master`.
    pub is_default_branch: bool,
    /// What `git/update` merges and a pull request is against, such as "origin/main".
    pub base: Option<String>,
    pub ahead_of_base: u32,
    pub behind_base: u32,
    pub next: Option<NextStep>,
    /// What git is doing for this thread just now.
    pub step: Option<GitStep>,
    /// The last step that has ended in this thread since the host started.
    pub last_step: Option<EndedStep>,
    /// Why there is no remote to fetch from, and the way out.
    pub remote_problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct EndedStep {
    pub kind: StepKind,
    pub outcome: StepOutcome,
}

/// What the step's call answered.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum StepOutcome {
    Committed { result: Committed },
    Pushed { result: Pushed },
    Updated { result: Updated },
    Done,
    Refused { error: ApiError },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum GitOperation {
    Merge,
    Rebase,
    CherryPick,
    Revert,
    /// `git am`, which applies patches.
    Am,
}

impl GitOperation {
    pub(crate) fn command(self) -> &'static str {
        match self {
            Self::Merge => "merge",
            Self::Rebase => "rebase",
            Self::CherryPick => "cherry-pick",
            Self::Revert => "revert",
            Self::Am => "am",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NextStep {
    Commit,
    Push,
    /// The branch is pushed, and has commits that its base lacks. It may have a pull request already.
    PullRequest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct GitStep {
    pub kind: StepKind,
    /// The last line that git or a hook has printed, or what the step waits for.
    pub progress: Option<String>,
    pub question: Option<GitQuestion>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StepKind {
    Commit,
    Branch,
    Switch,
    Fetch,
    Push,
    Update,
    Abort,
    PullRequest,
}

/// What git or ssh asks, in its own words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct GitQuestion {
    pub id: String,
    pub kind: QuestionKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum QuestionKind {
    Secret,
    /// Such as a user's name.
    Text,
    /// The answer is "yes" or "no".
    YesOrNo,
    /// It takes no answer, and goes by itself, as when a key is to be touched.
    Notice,
}

impl QuestionKind {
    /// `hint` is what ssh gives as `SSH_ASKPASS_PROMPT`.
    pub fn of(hint: &str, text: &str) -> Self {
        match hint {
            "none" => Self::Notice,
            "confirm" => Self::YesOrNo,
            // It gives no hint with an unknown host key.
            _ if text.contains("(yes/no") || text.contains("'yes', 'no'") => Self::YesOrNo,
            _ if text.starts_with("Username for ") => Self::Text,
            _ => Self::Secret,
        }
    }
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct GitAnswerParams {
    pub thread_id: ThreadId,
    pub question_id: String,
    pub answer: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct GitParams {
    pub thread_id: ThreadId,
    /// A user is there to give a passphrase. Otherwise whatever needs one fails.
    pub attended: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BranchParams {
    pub thread_id: ThreadId,
    pub name: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct UpdateParams {
    pub thread_id: ThreadId,
    /// Merges the branch's own counterpart on the remote, in place of its base.
    pub from_upstream: Option<bool>,
    pub attended: Option<bool>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Updated {
    /// From the thread's folder. With any, the merge is under way.
    pub conflicts: Vec<String>,
    /// Such as "origin/main".
    pub from: String,
    /// How many commits came in.
    pub commits: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Pushed {
    /// Such as "origin/fix".
    pub to: String,
    pub commits: u32,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DraftParams {
    pub thread_id: ThreadId,
    /// The files of a commit, for its message. Absent: a pull request for the branch.
    pub paths: Option<Vec<String>>,
}

#[derive(Debug, Serialize, TS)]
pub struct Draft {
    /// One line.
    pub title: String,
    pub body: String,
}
