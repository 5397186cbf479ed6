//! Pull requests on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ThreadId;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PullRequestState {
    /// Whether `gh` answers for this repository. If not, a new one is made on the forge's own page.
    pub has_gh: bool,
    /// Why an installed `gh` does not, in its words.
    pub problem: Option<String>,
    /// Why none can be opened at all, and the way out.
    pub obstacle: Option<String>,
    /// The branch's newest.
    pub pull_request: Option<PullRequest>,
    /// To start a new one from: the subject of the branch's only commit, or else the thread's title.
    pub title: String,
    /// That commit's body, or the subjects of the commits.
    pub body: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PullRequest {
    pub number: u64,
    pub title: String,
    pub url: String,
    pub state: PullRequestPhase,
    pub review: Option<ReviewDecision>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PullRequestPhase {
    Draft,
    Open,
    Merged,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReviewDecision {
    Approved,
    ChangesRequested,
    Required,
}

#[derive(Debug, Serialize, TS)]
pub struct Check {
    pub name: String,
    pub state: CheckState,
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CheckState {
    Pending,
    Passed,
    Failed,
    Skipped,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PullRequestParams {
    pub thread_id: ThreadId,
    pub title: String,
    pub body: Option<String>,
    pub draft: Option<bool>,
    /// Makes none, and gives the forge's page for a new one, as without `gh`.
    pub page: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct OpenedPullRequest {
    /// That of the pull request, or of the forge's page for a new one, filled in.
    pub url: String,
    pub created: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FeedbackParams {
    pub thread_id: ThreadId,
    pub about: FeedbackKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FeedbackKind {
    Checks,
    Comments,
}

#[derive(Debug, Serialize, TS)]
pub struct Feedback {
    /// For the user to read and send. Null if no check has failed, or there is no comment.
    pub prompt: Option<String>,
}
