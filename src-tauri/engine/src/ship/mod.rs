//! From a commit to a pull request, with the user's own git and `gh`. Nothing here forces anything.

mod branches;
mod feedback;
mod forge;
mod merging;
mod moving;
mod pull_requests;
mod sync;

use std::sync::Arc;

use crate::db::Db;
use crate::folders::{Folders, Git, records};
use crate::ledger::Clock;
use crate::model::*;
use crate::repository::remotes::{Remotes, apart, unpushed};
use crate::repository::{GitSteps, Repository};
use crate::turns::{Agents, Jobs};

const NO_REPOSITORY: &str = "git finds no repository here";

pub struct Ship {
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub steps: Arc<GitSteps>,
}

impl Ship {
    pub fn status(&self, ThreadParams { thread_id }: ThreadParams, cancel: &Cancel) -> Result<GitStatus> {
        let thread = self.steps.thread_with_folder(&thread_id)?;
        let git = Git::new(&thread.folder, cancel);
        let (repository, remotes, branch) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?, git.branch()?);
        let upstream = git.run(["rev-parse", "--abbrev-ref", "@{upstream}"]).answer()?;
        // In a clone of one branch, git does not tell the upstream of another.
        let (upstream, reference) =
            match branch.as_deref().map(|branch| remotes.upstream(branch)).transpose()?.flatten() {
                Some(far) if upstream.is_none() && far.is_known(git)? => (Some(far.to_string()), far.tracking()),
                _ => (upstream, "@{upstream}".into()),
            };
        let (ahead, behind) = if upstream.is_some() { apart(git, &reference)? } else { (0, 0) };
        let destination = branch.as_deref().map(|branch| remotes.destination(branch)).transpose()?.flatten();
        let unpushed = destination.as_ref().map_or(Ok(0), |to| unpushed(git, to))?;
        let is_published = destination.as_ref().map_or(Ok(false), |to| to.is_known(git))?;
        let base = remotes.base(thread.worktree.as_ref())?;
        let (ahead_of_base, behind_base) = base.as_ref().map_or(Ok((0, 0)), |base| apart(git, &base.tracking()))?;
        let next = match repository.operation() {
            _ if repository.concluding().is_some() || has_changes(git)? => Some(NextStep::Commit),
            Some(_) => None,
            None if destination.is_none() => None,
            None if unpushed > 0 || (!is_published && ahead_of_base > 0) => Some(NextStep::Push),
            None => (ahead_of_base > 0 && destination != base).then_some(NextStep::PullRequest),
        };
        let (step, last_step) = self.steps.of(&thread.id);
        Ok(GitStatus {
            is_default_branch: branch.as_deref().map_or(Ok(false), |branch| remotes.is_default(branch))?,
            branch,
            upstream,
            ahead,
            behind,
            operation: repository.operation(),
            conflicts: repository.conflicts(git)?.len() as u32,
            remote: destination.map(|to| to.remote),
            unpushed,
            base: base.map(|base| base.to_string()),
            ahead_of_base,
            behind_base,
            next,
            step,
            last_step,
            remote_problem: remotes.problem(),
        })
    }
}

/// `git status` also lists a file whose line ends alone have changed, of which a commit would take nothing.
fn has_changes(git: Git) -> Result<bool> {
    let status =
        git.run(["status", "--porcelain", "-z", "--no-renames", "-unormal", "--ignore-submodules=dirty", "--", "."]);
    let status = status.bytes("git could not look over the folder")?;
    if records(&status).any(|record| !record.starts_with(b" M")) {
        return Ok(true);
    }
    Ok(!status.is_empty()
        && !git
            .run(["diff-files", "--numstat", "--ignore-submodules=dirty", "--", "."])
            .bytes("git could not look over the folder")?
            .is_empty())
}

fn own_branch(git: Git) -> Result<String> {
    git.branch()?.ok_or_else(|| {
        ApiError::new(ErrorCode::GitFailed, "HEAD is on no branch, so nothing was changed; make a new branch first")
    })
}

fn refuse_during_an_operation(repository: &Repository) -> Result<()> {
    let refusal = |operation: GitOperation| {
        let message =
            format!("a {} is under way, so nothing was changed; finish or abort it first", operation.command());
        Err(ApiError::new(ErrorCode::GitFailed, message))
    };
    repository.operation().map_or(Ok(()), refusal)
}
