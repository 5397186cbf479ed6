//! Git worktrees that give a thread a folder of its own.

mod add;
mod branches;
mod compare;
mod copies;
mod left_out;
mod moved;
mod rescue;
mod submodules;
mod unsaved;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

pub use self::add::register;
pub use self::left_out::{left_of_base, left_out};
pub use self::moved::{is_moved_worktree, repair};
use crate::db::{self, Db, ThreadRow};
use crate::folders::{Folders, Git, records};
use crate::ledger::Clock;
use crate::model::*;

pub struct Worktrees {
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
}

impl Worktrees {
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
        self.rescue_named(thread, &state.saved_in, cancel)?;
        remove(&state.worktree, &[], &["--force"], cancel)
    }

    /// A worktree's own Time Machine goes with its thread, so this is the first origin that is no worktree.
    pub fn saved_in(&self, worktree: &Worktree) -> Result<String> {
        let (mut origins, mut saved_in): (HashMap<_, _>, _) =
            (self.db.read(db::folders::worktrees)?.into_iter().collect(), worktree.origin.clone());
        while let Some(Worktree { origin, .. }) = origins.remove(&saved_in) {
            saved_in = origin;
        }
        Ok(saved_in)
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
        let (unsaved, brought_in) = if is_missing { Default::default() } else { unsaved::list(&worktree, cancel)? };
        Ok(WorktreeState {
            saved_in: self.saved_in(&worktree)?,
            worktree,
            is_missing,
            unsaved,
            brought_in,
            others: others.iter().map(ThreadRow::named).collect(),
        })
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
    Worktree { root, branch, origin, .. }: &Worktree,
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
