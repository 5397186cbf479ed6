//! Git worktrees that give a thread a folder of its own.

mod moved;
mod rescue;
mod unsaved;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use glob::Pattern;
use respool_checkpoints::os::{self, as_path};

pub use self::moved::{is_moved_worktree, repair};
use crate::db::{self, Db, ThreadRow};
use crate::folders::{Folders, Git};
use crate::ledger::Clock;
use crate::model::*;

const NAME_CHARS: usize = 30;

pub struct Worktrees {
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
}

impl Worktrees {
    /// Makes a worktree of the repository around `origin`, at its HEAD and on a new branch. Returns the folder in it
    /// that stands for `origin`.
    pub fn add(&self, origin: &str, title: Option<&str>, cancel: &Cancel) -> Result<(String, Worktree)> {
        let git = Git::new(origin, cancel);
        let top = PathBuf::from(git.run(["rev-parse", "--show-toplevel"]).text("a worktree needs a git repository")?);
        if git.commit_of("HEAD")?.is_none() {
            return Err(ApiError::new(ErrorCode::GitFailed, "a worktree needs a commit to start from; make one first"));
        }
        let place =
            self.folders.place_for_new(Some(&top)).join("worktrees").join(top.file_name().unwrap_or("root".as_ref()));
        let unwritten = |error: io::Error| {
            ApiError::folder_unavailable(format!("could not write in {} ({error}); make it writable", place.display()))
        };
        let place = fs::create_dir_all(&place).and_then(|()| dunce::canonicalize(&place)).map_err(unwritten)?;
        // A name that is taken would have a failure here remove another thread's worktree or branch.
        let (root, branch) = loop {
            let name = format!("{}-{:04x}", slug(title.unwrap_or_default()), fastrand::u16(..));
            let (root, branch) = (place.join(&name), format!("respool/{name}"));
            if root.symlink_metadata().is_err() && git.commit_of(&format!("refs/heads/{branch}"))?.is_none() {
                break (root, branch);
            }
        };
        let worktree = Worktree { root: folder_text(&root)?, branch, origin: origin.into() };
        let inside = root.join(Path::new(origin).strip_prefix(&top).unwrap_or("".as_ref()));
        let filled = git
            .run(["worktree", "add", "--quiet", "-b", &worktree.branch, &worktree.root, "HEAD"])
            .bytes("git could not make the worktree")
            .and_then(|_| fs::create_dir_all(&inside).map_err(unwritten))
            .and_then(|()| self.copy_ignored(git.at(&top), &root))
            .and_then(|()| self.folders.resolve(&inside.to_string_lossy()))
            .and_then(|folder| {
                let linked = || ApiError::folder_unavailable("a hook has made the worktree's folder a link to another place; open the whole repository instead");
                Path::new(&folder).starts_with(&root).then_some(folder).ok_or_else(linked)
            });
        filled.inspect_err(|_| discard_unused(&worktree)).map(|folder| (folder, worktree))
    }

    pub fn inspect(&self, params: ThreadParams, cancel: &Cancel) -> Result<WorktreeState> {
        self.state(&self.db.thread(&params.thread_id)?, cancel)
    }

    /// Refuses if that would lose anything that is not in `discard`, or take another thread's folder.
    pub fn check_removable(&self, thread: &ThreadRow, discard: &[String], cancel: &Cancel) -> Result<WorktreeState> {
        let state = self.state(thread, cancel)?;
        if !state.others.is_empty() {
            let message =
                "other threads work in this worktree, or in one made from it; delete those first, or keep the worktree";
            return Err(ApiError::new(ErrorCode::FolderBusy, message).naming(&state.others));
        }
        let lost: Vec<_> = state.unsaved.iter().filter(|path| !discard.contains(path)).map(String::as_str).collect();
        if !lost.is_empty() {
            let message =
                format!("removing the worktree would lose {}; commit that, or keep the worktree", lost.join(", "));
            return Err(ApiError::new(ErrorCode::UnsavedWork, message));
        }
        Ok(state)
    }

    /// The files that the user gives up are first saved in the Time Machine of the folder that it was made from.
    pub fn remove(&self, thread: &ThreadRow, discard: &[String], cancel: &Cancel) -> Result<()> {
        let state = self.check_removable(thread, discard, cancel)?;
        self.rescue(thread, &state, cancel)?;
        remove(&state.worktree, &[], &["--force"], cancel)
    }

    fn state(&self, thread: &ThreadRow, cancel: &Cancel) -> Result<WorktreeState> {
        let worktree = of(thread)?;
        let mut others = self.db.read(db::threads::all)?;
        let is_inside = |folder: &str| Path::new(folder).starts_with(&worktree.root);
        let needs_it =
            |other: &ThreadRow| is_inside(&other.folder) || other.worktree.iter().any(|own| is_inside(&own.origin));
        others.retain(|other| other.id != thread.id && needs_it(other));
        let is_missing = Path::new(&worktree.root).symlink_metadata().is_err();
        // Such a one was not deleted, so it still holds something.
        if Path::new(&worktree.root).is_symlink() || self.folders.is_unmounted(&thread.folder) {
            self.folders.check(&thread.folder)?;
        }
        let unsaved = if is_missing { Vec::new() } else { unsaved::list(&worktree, cancel)? };
        // A worktree's own Time Machine goes with its thread.
        let (mut origins, mut saved_in): (HashMap<_, _>, _) =
            (self.db.read(db::folders::worktrees)?.into_iter().collect(), worktree.origin.clone());
        while let Some(Worktree { origin, .. }) = origins.remove(&saved_in) {
            saved_in = origin;
        }
        Ok(WorktreeState {
            worktree,
            is_missing,
            saved_in,
            unsaved,
            others: others.iter().map(ThreadRow::named).collect(),
        })
    }

    /// What a checkout hook has put there stays, be it a file or a link to the original.
    fn copy_ignored(&self, from: Git, to: &Path) -> Result<()> {
        let patterns = self.db.settings()?.worktree_copies;
        let patterns: Vec<_> = patterns.iter().filter_map(|pattern| Pattern::new(pattern).ok()).collect();
        // With `--directory`, a folder that is ignored as a whole is not entered.
        let ignored = from.run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
        for path in records(&ignored.bytes("git could not list the ignored files")?).map(as_path) {
            let (name, original) = (Path::new(path.file_name().unwrap_or_default()), from.folder.join(path));
            if patterns.iter().any(|pattern| pattern.matches_path(name) || pattern.matches_path(path))
                && original.is_file()
            {
                os::copy_new(&original, to, path).map_err(|error| {
                    ApiError::folder_unavailable(format!(
                        "could not copy {} to the worktree ({error}); fix that, or leave it out in Settings",
                        path.display()
                    ))
                })?;
            }
        }
        Ok(())
    }
}

pub fn of(thread: &ThreadRow) -> Result<Worktree> {
    thread.worktree.clone().ok_or_else(|| ApiError::invalid("this thread is not in a worktree of Respool's"))
}

/// For one whose thread could not be made.
pub fn discard_unused(worktree: &Worktree) {
    // The branch is seconds old, so no hook need approve its going, and one that hangs would hold up Stop. It is forced
    // twice, since git keeps a worktree locked while it checks it out, and may have been killed doing so.
    if let Err(error) = remove(worktree, &["-c", "core.hooksPath=/dev/null"], &["--force", "--force"], &Cancel::new()) {
        tracing::warn!("{} is left behind: {error}", worktree.root);
    }
}

/// The branch goes too if all its commits are merged. Only that can be stopped, since the rest would leave half a
/// worktree.
fn remove(
    Worktree { root, branch, origin }: &Worktree,
    settings: &[&str],
    force: &[&str],
    cancel: &Cancel,
) -> Result<()> {
    let (repository, never) = (if Path::new(origin).exists() { origin } else { root }, Cancel::new());
    let removal = Git::new(repository, &never).run([settings, &["worktree", "remove", root], force].concat());
    let removed = removal.bytes("git could not remove the worktree");
    if Path::new(root).exists() {
        removed?;
    }
    // Whatever keeps the branch, the worktree has gone.
    let _kept = Git::new(repository, cancel).run([settings, &["branch", "--delete", branch]].concat()).answer();
    Ok(())
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

/// Fit for a branch and for a folder.
fn slug(title: &str) -> String {
    let start: String = title.to_lowercase().chars().take(NAME_CHARS).collect();
    let words: Vec<_> =
        start.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "thread".into() } else { words.join("-") }
}
