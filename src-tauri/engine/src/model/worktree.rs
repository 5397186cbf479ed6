//! Worktrees on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Doubt, NamedThread};

/// How many ports each worktree has to itself.
pub const PORTS_EACH: u16 = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Worktree {
    /// The top of the worktree. The thread's folder is this, or in it.
    pub root: String,
    pub branch: String,
    /// The folder that it was made from.
    pub origin: String,
    /// Whether that is a worktree too, and not the project's main folder.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>")]
    pub nested: bool,
    /// The local or remote branch that it started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The commit that it started at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Why its setup is asked for each time. A worktree that is made from it has that too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// The first of its ten ports, which its programs get as `RESPOOL_PORT`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// Git's own name for it, which no move or rename changes. Absent: the end of its branch's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What went wrong while it was made, each with the way out. It can be used all the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>")]
    pub notes: Vec<String>,
}

impl Worktree {
    pub(crate) fn git_name(&self) -> &str {
        self.name.as_deref().or(self.branch.rsplit('/').next()).unwrap_or_default()
    }
}

/// The variables of every program that runs in a folder.
pub fn variables_in(worktree: Option<&Worktree>) -> Vec<(String, String)> {
    Vec::from_iter(worktree.and_then(|worktree| worktree.port).map(|port| ("RESPOOL_PORT".into(), port.to_string())))
}

/// How a worktree is to be made.
#[derive(Clone, Debug, Default)]
pub struct NewWorktree {
    pub base: Base,
    /// `None` names it after the thread.
    pub branch: Option<String>,
    pub setup: SetupWish,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Base {
    #[default]
    Head,
    /// HEAD, with the folder's uncommitted changes.
    Uncommitted,
    Branch(String),
    /// Where the repository stood at a turn, as the ledger words it.
    Then(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetupWish {
    #[default]
    Skip,
    /// The caller approves the command.
    Run,
    IfApproved,
    Ask(Doubt),
}

impl SetupWish {
    pub(crate) fn of(setup: Option<bool>, ask: Option<bool>) -> Self {
        match (setup, ask) {
            (Some(true), Some(true)) => Self::IfApproved,
            (Some(true), _) => Self::Run,
            _ => Self::Skip,
        }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeState {
    pub worktree: Worktree,
    /// It was deleted or moved, so what it holds is not known.
    pub is_missing: bool,
    /// The folder whose Time Machine gets the files that are given up: the first origin that is no such worktree.
    pub saved_in: String,
    /// What removing it would lose: changed, untracked and ignored paths, and commits that are on no branch.
    pub unsaved: Vec<String>,
    /// The uncommitted changes that the folder it was made from has too.
    pub brought_in: Vec<String>,
    /// The other threads in it or in a worktree made from it, which keep it from being removed.
    pub others: Vec<NamedThread>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct FolderParams {
    pub folder: String,
}

/// What a new worktree of a folder can start from.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeBases {
    /// Why the folder can have none, and the way out.
    pub problem: Option<String>,
    /// Null with a detached HEAD.
    pub current: Option<String>,
    pub has_uncommitted: bool,
    /// The 500 with the newest commits, in that order. Remote ones are as last fetched.
    pub branches: Vec<BaseBranch>,
}

#[derive(Debug, Serialize, TS)]
pub struct BaseBranch {
    pub name: String,
    pub remote: bool,
}
