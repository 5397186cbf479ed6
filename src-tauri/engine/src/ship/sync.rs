//! Fetching and pushing.

use super::{NO_REPOSITORY, Ship, own_branch};
use crate::folders::Git;
use crate::folders::git::refusal;
use crate::model::*;
use crate::repository::Repository;
use crate::repository::remotes::{Far, Remotes, unpushed};

/// What git exits with when it gives up, as against being refused.
const FATAL: i32 = 128;

impl Ship {
    /// From the remote of the base, and from the branch's own.
    pub fn fetch(&self, GitParams { thread_id, attended }: GitParams) -> Result<Empty> {
        self.steps.run(&thread_id, StepKind::Fetch, attended, |step| {
            let git = step.git();
            let (_, remotes) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?);
            let own = git.branch()?.map(|branch| remotes.destination(&branch)).transpose()?.flatten();
            let mut names = Vec::from_iter(
                own.into_iter()
                    .chain(remotes.base(step.thread.worktree.as_ref())?)
                    .map(|far| far.remote)
                    .chain(remotes.main()),
            );
            names.dedup();
            if names.is_empty() {
                return Err(remotes.missing());
            }
            names.iter().try_for_each(|remote| fetch(git, remote)).map(|()| Empty {})
        })
    }

    pub fn push(&self, GitParams { thread_id, attended }: GitParams) -> Result<Pushed> {
        self.steps.run(&thread_id, StepKind::Push, attended, |step| {
        let git = step.git();
        let (_, remotes, branch) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?, own_branch(git)?);
        let to = remotes.destination(&branch)?.ok_or_else(|| remotes.missing())?;
        let unborn = || ApiError::new(ErrorCode::GitFailed, format!("the branch {branch} has no commit to push; make one first"));
        let tip = git.commit_of("HEAD")?.ok_or_else(unborn)?;
        refuse_if_sent_elsewhere(git, &branch, &to)?;
        // One on another remote stays, as in a fork that follows the original.
        let follows = remotes.upstream(&branch)?.is_none_or(|upstream| upstream.remote == to.remote && upstream != to);
        let (commits, mut push) = (
            unpushed(git, &to)?,
            git.run(["-c", &format!("remote.{}.mirror=false", to.remote), "push", "--porcelain", "--progress"]),
        );
        // Spelled out and with no plus, so that no setting can force it or send other branches along.
        push.command.args(follows.then_some("--set-upstream")).args([
            "--",
            &to.remote,
            &format!("refs/heads/{branch}:refs/heads/{}", to.branch),
        ]);
        let output = push.output("nothing was pushed").map_err(|error| match error.data.code {
            ErrorCode::Stopped => {
                ApiError::new(ErrorCode::Stopped, "the push was stopped, and may or may not have arrived; push again")
            }
            _ => error,
        })?;
        let listed = String::from_utf8_lossy(&output.stdout).into_owned();
        let refused = listed.lines().find(|line| line.starts_with('!'));
        Err(match refused {
            _ if output.status.success() => {
                // A clone of one branch keeps no record of the others. If this fails, the branch only seems unpushed.
                let never = Cancel::new();
                let git = Git::new(git.folder, &never);
                if unpushed(git, &to)? > 0 && git.commit_of("HEAD")?.as_ref() == Some(&tip) {
                    git.run(["update-ref", &to.tracking(), &tip]).answer()?;
                }
                return Ok(Pushed { to: to.to_string(), commits });
            }
            Some(line) if line.contains("[rejected]") => ApiError::new(
                ErrorCode::PushRejected,
                format!(
                    "{to} has commits that this branch lacks, so the push was rejected and nothing was changed; pull them in, then push again"
                ),
            ),
            Some(_) => refusal(
                &format!(
                    "the remote {} refused the push, so nothing was changed; put right what it names, or push another branch",
                    to.remote
                ),
                &output,
            ),
            None if output.status.code() == Some(FATAL) => refusal(&unreachable(&to.remote), &output),
            None => refusal("nothing was pushed; put right what git or its hook names, then push again", &output),
        })
})
    }
}

/// The user's settings can send a branch elsewhere, such as to review. Respool must not push past that.
fn refuse_if_sent_elsewhere(git: Git, branch: &str, to: &Far) -> Result<()> {
    let settings =
        git.run(["config", "--get-all", &format!("remote.{}.push", to.remote)]).answer()?.unwrap_or_default();
    let in_full = |name: &str| match name.replace('*', branch) {
        name if name == "HEAD" => format!("refs/heads/{branch}"),
        name if name.starts_with("refs/") => name,
        name => format!("refs/heads/{name}"),
    };
    let mut pairs = settings
        .lines()
        .filter_map(|line| line.trim_start_matches('+').split_once(':'))
        .map(|(from, to)| (in_full(from), in_full(to)));
    match pairs.find(|(from, there)| *from == in_full("HEAD") && *there != in_full(&to.branch)) {
        Some((_, there)) => Err(ApiError::new(
            ErrorCode::GitFailed,
            format!("your settings send this branch to {there}, so nothing was pushed; push it from a terminal"),
        )),
        None => Ok(()),
    }
}

pub fn fetch(git: Git, remote: &str) -> Result<()> {
    git.run(["fetch", "--progress", "--", remote]).bytes(&unreachable(remote)).map(drop)
}

fn unreachable(remote: &str) -> String {
    format!(
        "could not reach or sign in to {remote}, so nothing was changed; check the network, its address and your access, then try again. Git said"
    )
}
