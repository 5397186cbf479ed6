//! Making, renaming and switching branches.

use std::path::Path;

use super::{NO_REPOSITORY, Ship, own_branch, refuse_during_an_operation};
use crate::db;
use crate::folders::Git;
use crate::model::*;
use crate::repository::Repository;
use crate::repository::remotes::Remotes;

impl Ship {
    /// No file moves, so it waits for no thread.
    pub fn new_branch(&self, BranchParams { thread_id, name }: BranchParams) -> Result<Empty> {
        let name = name.trim();
        self.steps.run(&thread_id, StepKind::Branch, None, |step| {
            let repository = Repository::of(step.git(), NO_REPOSITORY)?;
            refuse_during_an_operation(&repository)?;
            step.git().check_new_branch(name)?;
            let made =
                step.git().run(["switch", "--quiet", "--no-track", "--create", name]).bytes("git made no branch");
            self.arrived(&repository, name, made)
        })
    }

    /// `name` is a local branch, or one such as `origin/fix`, which then gets a local one.
    pub fn switch(&self, BranchParams { thread_id, name }: BranchParams) -> Result<Empty> {
        self.steps.run(&thread_id, StepKind::Switch, None, |step| {
        let (git, repository) = (step.git(), Repository::of(step.git(), NO_REPOSITORY)?);
        refuse_during_an_operation(&repository)?;
        let exists =
            |reference: &str| git.run(["show-ref", "--verify", reference]).answer().map(|found| found.is_some());
        let remotes = Remotes::of(git)?;
        let far = remotes.named(&name);
        let (local, start) = match far {
            _ if exists(&format!("refs/heads/{name}"))? => (name, None),
            Some(far) if exists(&format!("refs/heads/{}", far.branch))? => match remotes.upstream(&far.branch)? {
                Some(other) if other != far => {
                    return Err(ApiError::invalid(format!(
                        "your own {} follows {other}, and not {far}; switch to that by its name",
                        far.branch
                    )));
                }
                _ => (far.branch, None),
            },
            Some(far) if exists(&far.tracking())? => (far.branch.clone(), Some(far.tracking())),
            _ => {
                return Err(ApiError::new(
                    ErrorCode::NotFound,
                    format!("there is no branch named {name}; fetch, or pick another"),
                ));
            }
        };
        let was_on = git.branch()?;
        if was_on.as_ref() == Some(&local) {
            return Ok(Empty {});
        }
        let loose = git.run(["rev-list", "--max-count=1", "HEAD", "--not", "--branches", "--tags", "--remotes"]);
        if was_on.is_none() && loose.answer()?.is_some_and(|commits| !commits.is_empty()) {
            return Err(ApiError::new(
                ErrorCode::UnsavedWork,
                "HEAD has commits that are on no branch, which a switch would leave behind; make a new branch first",
            ));
        }
        let mut switch = git.run(["switch", "--quiet", "--no-overwrite-ignore"]);
        match &start {
            Some(start) => switch.command.args(["--track", "--create", &local, "--", start]),
            None => switch.command.args(["--no-guess", "--", &local]),
        };
        let switched = self.move_files(
            step,
            &repository,
            &format!("Before switching to {local}"),
            || Ok(Vec::new()),
            || switch.bytes("git did not switch"),
        );
        self.arrived(&repository, &local, switched)
})
    }

    pub fn rename_branch(&self, BranchParams { thread_id, name }: BranchParams, cancel: &Cancel) -> Result<Empty> {
        let (thread, name) = (self.steps.thread_with_folder(&thread_id)?, name.trim());
        let git = Git::new(&thread.folder, cancel);
        let (repository, old) = (Repository::of(git, NO_REPOSITORY)?, own_branch(git)?);
        if old != name {
            git.check_new_branch(name)?;
            git.run(["branch", "--move", "--", &old, name]).bytes("git could not rename the branch")?;
        }
        // A worktree's own branch goes with it when it is removed, if it is merged.
        if let Some(made) = thread.worktree.as_ref()
            && git.commit_of(&format!("refs/heads/{}", made.branch))?.is_none()
        {
            let renamed = Worktree { name: Some(made.git_name().into()), branch: name.into(), ..made.clone() };
            self.db.write(|tx| Ok(db::folders::set_worktree(tx, &thread.folder, Some(&renamed))?))?;
        }
        self.note_branch(&repository).map(|()| Empty {})
    }

    /// A hook that fails or is stopped once git has switched does not undo that.
    fn arrived(&self, repository: &Repository, branch: &str, switched: Result<Vec<u8>>) -> Result<Empty> {
        self.note_branch(repository)?;
        let is_there = Git::new(&repository.top, &Cancel::new()).branch()?.as_deref() == Some(branch);
        switched.map(|_| Empty {}).map_err(|error| {
            let said = error
                .message
                .split_once(": ")
                .filter(|_| error.data.code == ErrorCode::GitFailed)
                .map_or("it was stopped", |(_, said)| said);
            let message = format!("git has switched to {branch}, but the post-checkout hook did not finish: {said}");
            if is_there { ApiError::new(ErrorCode::GitFailed, message) } else { error }
        })
    }

    fn note_branch(&self, repository: &Repository) -> Result<()> {
        let head = respool_checkpoints::head(&repository.top);
        let mut threads = self.db.read(db::threads::all)?;
        let top_of = |folder: &'_ str| {
            Path::new(folder).ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
        };
        threads.retain(|thread| {
            Path::new(&thread.folder).starts_with(&repository.top)
                && top_of(&thread.folder).as_ref() == Some(&repository.top)
        });
        self.db.write(|tx| {
            for thread in &threads {
                db::threads::set_branch(tx, &thread.id, head.as_deref())?;
                tx.changed([&thread.id]);
            }
            Ok(())
        })
    }
}
