//! Merging what the remote has, and aborting that.

use std::collections::BTreeSet;
use std::path::Path;

use bstr::{BString, ByteSlice};
use respool_checkpoints::os::{as_bytes, as_path};

use super::sync::fetch;
use super::{NO_REPOSITORY, Ship, own_branch, refuse_during_an_operation};
use crate::folders::git::{refusal, unwritten};
use crate::folders::{Git, records};
use crate::model::*;
use crate::repository::Repository;
use crate::repository::remotes::{Far, Remotes, apart};

impl Ship {
    pub fn update(&self, UpdateParams { thread_id, from_upstream, attended }: UpdateParams) -> Result<Updated> {
        self.steps.run(&thread_id, StepKind::Update, attended, |step| {
            let (git, worktree) = (step.git(), step.thread.worktree.as_ref());
            let (repository, remotes) = (Repository::of(git, NO_REPOSITORY)?, Remotes::of(git)?);
            refuse_during_an_operation(&repository)?;
            let from = if from_upstream == Some(true) {
                fetched_upstream(git, &remotes)?
            } else {
                fetched_base(git, &remotes, worktree)?
            };
            let commits = apart(git, &from.tracking())?.1;
            if commits > 0 || git.commit_of("HEAD")?.is_none() {
                let check = || {
                    refuse_during_an_operation(&repository)?;
                    self.refuse_over_ignored_files(git.at(&repository.top), &repository, &from).map(|()| Vec::new())
                };
                self.move_files(step, &repository, &format!("Before updating from {from}"), check, || {
                    merge(git, &repository, &from)
                })?;
            }
            Ok(Updated {
                conflicts: repository.conflicts(Git::new(git.folder, &Cancel::new()))?,
                from: from.to_string(),
                commits,
            })
        })
    }

    /// What was done towards resolving it is in the saved state.
    pub fn abort(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        self.steps.run(&thread_id, StepKind::Abort, None, |step| {
            let repository = Repository::of(step.git(), NO_REPOSITORY)?;
            let operation = repository
                .operation()
                .ok_or_else(|| ApiError::invalid("no merge or rebase is under way, so there is nothing to abort"))?;
            let (git, name) = (step.git().at(&repository.top), operation.command());
            let at_risk = || {
                let mut paths = BTreeSet::<BString>::new();
                // A series goes back to where it began.
                for commit in
                    ["HEAD", "ORIG_HEAD"].into_iter().take(if operation == GitOperation::Merge { 1 } else { 2 })
                {
                    let Some(commit) = git.commit_of(commit)? else { continue };
                    let differing = git.run(["diff-index", "-z", "--name-only", "--no-renames", &commit, "--"]);
                    paths.extend(records(&differing.bytes("git could not look over the folder")?).map(Into::into));
                }
                paths.retain(|path| {
                    repository.top.join(as_path(path)).symlink_metadata().is_ok_and(|found| !found.is_dir())
                });
                Ok(paths.into_iter().collect())
            };
            self.move_files(step, &repository, &format!("Before aborting the {name}"), at_risk, || {
                git.run([name, "--abort"]).bytes(&format!("git could not abort the {name}")).map(|_| Empty {})
            })
        })
    }

    /// A merge writes over them without a word, and no checkpoint holds them. `git` is at the top.
    fn refuse_over_ignored_files(&self, git: Git, repository: &Repository, from: &Far) -> Result<()> {
        const FAILED: &str = "git could not tell what the update would write";
        if git.commit_of("HEAD")?.is_none() {
            return Ok(());
        }
        // The merge's own result, since it moves new files along with a renamed folder. Git before 2.38 cannot tell it.
        let tried = git.run(["merge-tree", "--write-tree", "HEAD", &from.tracking()]).output(FAILED)?.stdout;
        let result = tried
            .lines()
            .next()
            .filter(|tree| tree.iter().all(u8::is_ascii_hexdigit))
            .map_or(from.tracking(), |tree| tree.to_str_lossy().into());
        let added = git
            .run(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", "HEAD", &result])
            .bytes(FAILED)?;
        // The path itself, or a file that stands where one of its folders would be.
        let in_the_way = |path: &Path| {
            let is_in_the_way = |above: &&Path| {
                git.folder.join(above).symlink_metadata().is_ok_and(|found| *above == path || !found.is_dir())
            };
            path.ancestors().filter(is_in_the_way).last().map(|found| as_bytes(found).into_owned())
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

/// Conflicts are no failure.
fn merge(git: Git, repository: &Repository, from: &Far) -> Result<()> {
    let is_unstaged =
        |git: Git| git.run(["diff-index", "--cached", "--quiet", "HEAD", "--"]).answer().map(|same| same.is_some());
    let (was_unstaged, had_changes) = (is_unstaged(git)?, super::has_changes(git.at(&repository.top))?);
    // Git words the commit's message after the name that it is given.
    let is_plain = git.commit_of(&from.to_string())? == git.commit_of(&from.tracking())?;
    let name = if is_plain { from.to_string() } else { from.tracking() };
    // With a stash of its own or a squash, there would be no merge to abort.
    let merged = git
        .run(["merge", "--no-edit", "--no-autostash", "--no-squash", "--no-overwrite-ignore", "--", &name])
        .output("nothing was merged");
    let never = Cancel::new();
    let (git, is_half_done) = (Git::new(git.folder, &never), repository.operation().is_some());
    Err(match merged {
        Ok(output) if output.status.success() || (is_half_done && !repository.conflicts(git)?.is_empty()) => {
            return Ok(());
        }
        Ok(output) if is_half_done => refusal("the merge is not committed; commit it, or abort it", &output),
        Ok(output) if had_changes => {
            refusal("nothing was merged; if your own changes are in the way, commit them first", &output)
        }
        Ok(output) => refusal("nothing was merged", &output),
        Err(_) if is_half_done => ApiError::new(
            ErrorCode::Stopped,
            "the update was stopped before the merge was committed; commit it, or abort it",
        ),
        Err(_) if apart(git, &from.tracking())?.1 == 0 => return Ok(()),
        Err(stopped) => {
            // Stopped in a hook, git has staged the merge and kept no record of it. This keeps the user's own edits.
            if was_unstaged && !is_unstaged(git)? {
                git.run(["reset", "--quiet", "--merge"])
                    .bytes("the update was stopped, and git could not take it back")?;
            }
            stopped
        }
    })
}

/// By its name, since the remote's settings may fetch only some branches, and keep one that has been deleted.
fn fetched_upstream(git: Git, remotes: &Remotes) -> Result<Far> {
    let branch = own_branch(git)?;
    let own = remotes.destination(&branch)?.ok_or_else(|| remotes.missing())?;
    let from = if own.is_known(git)? { own } else { remotes.upstream(&branch)?.unwrap_or(own) };
    let named = format!("+refs/heads/{}:{}", from.branch, from.tracking());
    if git.run(["fetch", "--progress", "--", &from.remote, &named]).answer()?.is_none() {
        fetch(git, &from.remote)?;
        return Err(ApiError::new(
            ErrorCode::GitFailed,
            format!("the remote {} has no branch {}, so nothing was changed; push it first", from.remote, from.branch),
        ));
    }
    Ok(from)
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
            format!("the remote {remote} has no default branch to update from, so nothing was changed; push one first"),
        )
    })
}
