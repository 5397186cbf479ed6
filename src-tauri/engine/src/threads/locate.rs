//! Locate the folder: points a project's threads and checkpoints at the place that it has moved to.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use respool_checkpoints::{Checkpoint, Store};

use super::Threads;
use crate::db::{self, ThreadRow};
use crate::folders::{Failure, Git, Purpose};
use crate::ledger::retention;
use crate::model::*;

/// One of the project's folders, on its way to its new place.
struct Relocation {
    old: String,
    new: String,
    /// If threads have worked at the new place already: the store that is emptied into theirs, and its checkpoints.
    merged: Option<(Arc<Store>, Vec<Checkpoint>)>,
}

impl Threads {
    /// Given the folder's own path, takes whatever is there now for the folder.
    pub fn locate(&self, LocateParams { thread_id, folder }: LocateParams, cancel: &Cancel) -> Result<Thread> {
        let (old, new) = (self.db.thread(&thread_id)?.folder, self.folders.resolve(&folder)?);
        let (from, to) = moved_root(Path::new(&old), Path::new(&new));
        let relocated = |path: &str| {
            let inside = Path::new(path).strip_prefix(&from).ok()?;
            folder_text(&to.join(inside).components().collect::<PathBuf>()).ok()
        };
        let moving = |threads: Vec<ThreadRow>| -> Result<Vec<ThreadRow>> {
            let moving: Vec<_> = threads.into_iter().filter(|thread| relocated(&thread.folder).is_some()).collect();
            let works = |thread: &&ThreadRow| thread.is_working() || self.jobs.has_any(&thread.id);
            match moving.iter().filter(works).map(ThreadRow::named).collect::<Vec<_>>() {
                working if working.is_empty() => Ok(moving),
                working => {
                    Err(ApiError::new(ErrorCode::FolderBusy, "a thread of this project is working; stop it first")
                        .naming(&working))
                }
            }
        };
        let threads = {
            let lock = self.folders.lock_to_restore(&folder_text(&from)?, cancel)?;
            let _no_pruning = self.folders.pause_pruning();
            moving(self.db.read(db::threads::all)?)?;
            let folders = self.db.read(db::folders::all)?.into_iter().filter_map(|old| Some((relocated(&old)?, old)));
            let relocations =
                folders.map(|(new, old)| self.prepare_relocation(old, new, cancel)).collect::<Result<Vec<_>>>()?;
            let threads = self.db.write(|tx| {
                let threads = moving(db::threads::all(tx)?)?;
                for Relocation { old, new, .. } in relocations.iter().filter(|moved| moved.old != moved.new) {
                    db::folders::relocate(tx, old, new, self.clock.tick())?;
                }
                for (folder, Worktree { root, branch, origin }) in db::folders::worktrees(tx)? {
                    let [root, origin] = [root, origin].map(|path| relocated(&path).unwrap_or(path));
                    db::folders::set_worktree(tx, &folder, Some(&Worktree { root, branch, origin }))?;
                }
                // Otherwise the time that it was away would count against its checkpoints at once.
                threads.iter().try_for_each(|thread| db::threads::mark_used(tx, &thread.id))?;
                tx.changed(
                    db::threads::all(tx)?.iter().filter(|thread| involves(thread, &to)).map(|thread| &thread.id),
                );
                Ok(threads)
            })?;
            for Relocation { old, new, merged } in relocations {
                self.folders.forget(&lock, &old);
                if let Some(Err(error)) = merged.map(|(emptied, _)| fs::remove_dir_all(emptied.directory())) {
                    tracing::warn!("the old checkpoints of {old} still take space: {error}");
                }
                if let Err(failure) = self.folders.settle(&new) {
                    tracing::error!("{failure}");
                }
            }
            threads
        };
        // An agent is tied to the folder that it was made for.
        threads.iter().for_each(|thread| self.agents.close(&thread.id));
        self.repair_worktrees(&to, cancel)?;
        self.folders.warm_up(&new);
        self.read_whole(thread_id)
    }

    fn prepare_relocation(&self, old: String, new: String, cancel: &Cancel) -> Result<Relocation> {
        let store = self.folders.open_store(&old, &new)?;
        if old == new {
            store.accept_folder().map_err(ApiError::folder_unavailable)?;
        }
        let is_known = old != new && self.db.read(|db| db::folders::get(db, &new))?.is_some();
        let merge = || {
            self.folders.settle_store(&store)?;
            let (kept, limits) = (
                self.db.read(|db| retention::kept_checkpoints(db, &old))?,
                self.folders.limits(Purpose::Restore, cancel)?,
            );
            Ok::<_, Failure>(self.folders.store(&new)?.adopt(&store, &kept, &limits)?)
        };
        let held = is_known.then(merge).transpose().map_err(Failure::unavailable)?;
        Ok(Relocation { old, new, merged: held.map(|held| (store, held)) })
    }

    /// A worktree and its repository know each other by their absolute paths.
    fn repair_worktrees(&self, moved: &Path, cancel: &Cancel) -> Result<()> {
        for thread in self.db.read(db::threads::all)?.into_iter().filter(|thread| involves(thread, moved)) {
            let Some(Worktree { root, origin, .. }) = &thread.worktree else { continue };
            if let Err(error) =
                Git::new(origin, cancel).run(["worktree", "repair", root]).bytes("git could not repair a worktree")
            {
                tracing::warn!("{error}");
            }
        }
        Ok(())
    }
}

/// Whether the thread's folder, or the one that its worktree was made from, is in `place`.
fn involves(thread: &ThreadRow, place: &Path) -> bool {
    let origin = thread.worktree.iter().map(|worktree| &worktree.origin);
    origin.chain([&thread.folder]).any(|folder| Path::new(folder).starts_with(place))
}

/// The highest folder that has moved along with `old`, and its new place. A thread can be in a part of a project.
fn moved_root(mut old: &Path, mut new: &Path) -> (PathBuf, PathBuf) {
    while let (Some(old_above), Some(new_above)) = (old.parent(), new.parent())
        && old.file_name() == new.file_name()
        && !dunce::canonicalize(old_above).is_ok_and(|real| real == old_above)
    {
        (old, new) = (old_above, new_above);
    }
    (old.into(), new.into())
}
