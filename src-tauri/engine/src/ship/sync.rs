//! Fetching, pushing, and merging what the remote has.

use std::path::Path;

use respool_checkpoints::os::as_path;

use super::{NO_REPOSITORY, Ship, own_branch, refuse_during_an_operation};
use crate::folders::git::{refusal, unwritten};
use crate::folders::{Git, records};
use crate::model::*;
use crate::repository::Repository;
use crate::repository::remotes::{Far, Remotes, apart, unpushed};

/// What git exits with when it gives up, as against being refused.
const FATAL: i32 = 128;

impl Ship {
    /// From the remote of the base, and from the branch's own.
    pub fn fetch(&self, GitParams { thread_id, attended }: GitParams) -> Result<Empty> {
        let step = self.steps.begin(&thread_id, StepKind::Fetch, attended)?;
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
    }

    pub fn push(&self, GitParams { thread_id, attended }: GitParams) -> Result<Pushed> {
        let step = self.steps.begin(&thread_id, StepKind::Push, attended)?;
        let git = step.git();
        let (_, remotes, branch) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?, own_branch(git)?);
        let to = remotes.destination(&branch)?.ok_or_else(|| remotes.missing())?;
        if git.commit_of("HEAD")?.is_none() {
            return Err(ApiError::new(ErrorCode::GitFailed, format!("{branch} has no commit to push; make one first")));
        }
        // One on another remote stays, as in a fork that follows the original.
        let follows = remotes.upstream(&branch)?.is_none_or(|upstream| upstream.remote == to.remote && upstream != to);
        let (commits, mut push) = (unpushed(git, &to)?, git.run(["push", "--porcelain", "--progress"]));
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
            _ if output.status.success() => return Ok(Pushed { to: to.to_string(), commits }),
            Some(line) if line.contains("[rejected]") => ApiError::new(
                ErrorCode::PushRejected,
                format!(
                    "{to} has commits that this branch lacks, so the push was rejected and nothing was changed; pull them in, then push again"
                ),
            ),
            Some(_) => refusal(
                &format!(
                    "{} refused the push, so nothing was changed; put right what it names, or push another branch",
                    to.remote
                ),
                &output,
            ),
            None if output.status.code() == Some(FATAL) => refusal(&unreachable(&to.remote), &output),
            None => refusal("nothing was pushed; put right what git or its hook names, then push again", &output),
        })
    }

    pub fn update(&self, UpdateParams { thread_id, from_upstream, attended }: UpdateParams) -> Result<Updated> {
        let step = self.steps.begin(&thread_id, StepKind::Update, attended)?;
        let (git, worktree) = (step.git(), step.thread.worktree.as_ref());
        let (repository, remotes) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?);
        refuse_during_an_operation(&repository)?;
        let from = if from_upstream == Some(true) {
            let own = remotes.destination(&own_branch(git)?)?.ok_or_else(|| remotes.missing())?;
            fetch(git, &own.remote)?;
            own
        } else {
            fetched_base(git, &remotes, worktree)?
        };
        if !from.is_known(git)? {
            return Err(ApiError::new(
                ErrorCode::GitFailed,
                format!("there is no {from}, so nothing was changed; push that branch first"),
            ));
        }
        let commits = apart(git, &from.tracking())?.1;
        if commits == 0 && git.commit_of("HEAD")?.is_some() {
            return Ok(Updated { conflicts: Vec::new(), from: from.to_string(), commits });
        }
        let merged = self.move_files(&step, &repository, &format!("Before updating from {from}"), || {
            refuse_during_an_operation(&repository)?;
            self.refuse_over_ignored_files(git.at(&repository.top), &repository, &from)?;
            // Git words the commit's message after the name that it is given.
            let is_plain = git.commit_of(&from.to_string())? == git.commit_of(&from.tracking())?;
            let name = if is_plain { from.to_string() } else { from.tracking() };
            git.run(["merge", "--no-edit", "--no-overwrite-ignore", "--", &name]).output("nothing was merged")
        });
        let never = Cancel::new();
        let (git, is_half_done) = (Git::new(git.folder, &never), repository.operation().is_some());
        let (conflicts, is_merged) = (repository.conflicts(git)?, apart(git, &from.tracking())?.1 == 0);
        Err(match merged {
            Ok(output) if conflicts.is_empty() && !output.status.success() && is_half_done => {
                refusal("the merge is not committed; commit it, or abort it", &output)
            }
            Ok(output) if !is_half_done && !output.status.success() => {
                refusal("nothing was merged; if your own changes are in the way, commit them first", &output)
            }
            Err(error) if error.data.code == ErrorCode::Stopped && is_half_done => ApiError::new(
                ErrorCode::Stopped,
                "the update was stopped before the merge was committed; commit it, or abort it",
            ),
            Err(error) if !is_merged => error,
            _ => return Ok(Updated { conflicts, from: from.to_string(), commits }),
        })
    }

    /// What was done towards resolving it is in the saved state.
    pub fn abort(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        let step = self.steps.begin(&thread_id, StepKind::Abort, None)?;
        let repository = Repository::of(step.git(), NO_REPOSITORY)?;
        let operation = repository
            .operation()
            .ok_or_else(|| ApiError::invalid("no merge or rebase is under way, so there is nothing to abort"))?;
        let name = operation.command();
        self.move_files(&step, &repository, &format!("Before aborting the {name}"), || {
            step.git().run([name, "--abort"]).bytes(&format!("git could not abort the {name}")).map(|_| Empty {})
        })
    }

    /// A merge writes over them without a word, and no checkpoint holds them. `git` is at the top.
    fn refuse_over_ignored_files(&self, git: Git, repository: &Repository, from: &Far) -> Result<()> {
        const FAILED: &str = "git could not tell what the update would write";
        if git.commit_of("HEAD")?.is_none() {
            return Ok(());
        }
        let added = git
            .run(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", "HEAD", &from.tracking()])
            .bytes(FAILED)?;
        // The path itself, or a file that stands where one of its folders would be.
        let in_the_way = |path: &Path| {
            let is_in_the_way = |above: &&Path| {
                git.folder.join(above).symlink_metadata().is_ok_and(|found| *above == path || !found.is_dir())
            };
            path.ancestors()
                .filter(is_in_the_way)
                .last()
                .map(|found| respool_checkpoints::os::as_bytes(found).into_owned())
        };
        let present: Vec<u8> = records(&added)
            .filter_map(|path| in_the_way(as_path(path)))
            .flat_map(|path| [b"./", &path[..], b"\0"].concat())
            .collect();
        let scratch = self.folders.scratch().map_err(unwritten)?;
        let ignored =
            git.run(["check-ignore", "-z", "--stdin"]).with_input(&present, scratch.path())?.output(FAILED)?.stdout;
        let refusal = |path: &[u8]| {
            let path = repository.shown(path.strip_prefix(b"./").unwrap_or(path));
            let message = format!(
                "{from} would write over {path}, which git ignores here, so nothing was merged; move that away first"
            );
            Err(ApiError::new(ErrorCode::UnsavedWork, message))
        };
        records(&ignored).next().map_or(Ok(()), refusal)
    }
}

fn fetched_base(git: Git, remotes: &Remotes, worktree: Option<&Worktree>) -> Result<Far> {
    let mut fetched = Vec::new();
    for far in remotes.places_of_base(worktree)? {
        if !fetched.contains(&far.remote) {
            fetch(git, &far.remote)?;
            fetched.push(far.remote.clone());
        }
        if far.is_known(git)? {
            return Ok(far);
        }
    }
    let remote = remotes.main().ok_or_else(|| remotes.missing())?;
    if !fetched.contains(&remote) {
        fetch(git, &remote)?;
    }
    let known = git.run(["symbolic-ref", "--quiet", &format!("refs/remotes/{remote}/HEAD")]).answer()?;
    if known.is_none() {
        // Only a clone has learnt it. If this fails, the usual names are tried.
        git.run(["remote", "set-head", "--auto", "--", &remote]).answer()?;
    }
    remotes.default_branch(&remote)?.ok_or_else(|| {
        ApiError::new(
            ErrorCode::GitFailed,
            format!("{remote} has no default branch to update from, so nothing was changed; push one first"),
        )
    })
}

fn fetch(git: Git, remote: &str) -> Result<()> {
    git.run(["fetch", "--progress", "--", remote]).bytes(&unreachable(remote)).map(drop)
}

fn unreachable(remote: &str) -> String {
    format!(
        "could not reach {remote}, so nothing was changed; check the network, its address and your access, then try again. Git said"
    )
}
