//! Locate the folder: points a project's threads and checkpoints at the place that it has moved to.

mod doubts;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use respool_checkpoints::Store;
use rusqlite::Connection;

use super::Threads;
use crate::db::{self, ThreadRow};
use crate::folders::{Failure, Purpose};
use crate::ledger::retention;
use crate::model::*;
use crate::worktrees;

/// A project on its way to its new place.
struct Relocation {
    from: String,
    to: String,
    folders: Vec<MovingFolder>,
}

struct MovingFolder {
    old: String,
    new: String,
    /// Its checkpoints, as those of the new place.
    store: Arc<Store>,
    /// Whether threads have worked at the new place already, so that its store is emptied into theirs.
    joins: bool,
}

impl Relocation {
    fn new_place(&self, path: &str) -> Option<String> {
        let inside = Path::new(path).strip_prefix(&self.from).ok()?;
        folder_text(&Path::new(&self.to).join(inside).components().collect::<PathBuf>()).ok()
    }

    fn moves(&self, folder: &str) -> bool {
        self.folders.iter().any(|moving| moving.old == folder)
    }

    /// A worktree as it is afterwards. `None` if its thread is pointed at a folder that is not that worktree.
    fn worktree(&self, folder: &str, worktree: Worktree) -> Option<Worktree> {
        let Worktree { root, origin, .. } = worktree.clone();
        let moved_root =
            || self.new_place(&root).filter(|moved| worktrees::is_moved_worktree(moved, worktree.git_name()));
        let root = if self.moves(folder) { moved_root()? } else { root };
        // An origin that no thread has worked in is not among the folders.
        let has_left =
            self.moves(&origin) || !dunce::canonicalize(&origin).is_ok_and(|real| real == Path::new(&origin));
        Some(Worktree { origin: self.new_place(&origin).filter(|_| has_left).unwrap_or(origin), root, ..worktree })
    }
}

impl Threads {
    pub fn locate(
        &self,
        LocateParams { thread_id, folder, confirmed, shorten }: LocateParams,
        cancel: &Cancel,
    ) -> Result<Thread> {
        let (thread, new) = (self.db.thread(&thread_id)?, self.folders.resolve(&folder)?);
        let relocation = self.plan_relocation(&thread.folder, &new)?;
        self.db.read(|db| self.resting_threads(db, &relocation))?;
        let doubts =
            if confirmed == Some(true) { Vec::new() } else { doubts::about(self, &relocation, &thread, &new)? };
        if !doubts.is_empty() {
            return Err(ApiError::new(ErrorCode::NeedsConfirming, doubts.join(" ")));
        }
        // One lock at a time, since the two places are in no order.
        self.settle_at_the_new_place(&relocation, cancel)?;
        let threads = self.relocate(&relocation, cancel)?;
        {
            let _lock = self.folders.lock_to_restore(&relocation.to, &Cancel::new())?;
            let settled = relocation.folders.iter().try_for_each(|folder| self.folders.settle(&folder.new));
            settled.unwrap_or_else(|failure| tracing::error!("{failure}"));
        }
        // An agent is tied to the folder that it was made for.
        threads.iter().for_each(|thread| self.agents.close(&thread.id));
        self.terminals.follow_threads();
        let all = self.db.read(db::threads::all)?;
        for worktree in
            all.iter().filter(|thread| involves(thread, &relocation.to)).filter_map(|thread| thread.worktree.as_ref())
        {
            worktrees::repair(worktree, cancel).unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        self.folders.warm_up(&new);
        self.read_latest(thread_id, shorten)
    }

    /// With the folder go those around it that are away too, and those that were last located along with it.
    fn plan_relocation(&self, old: &str, new: &str) -> Result<Relocation> {
        let (from, to) = moved_root(Path::new(old), Path::new(new));
        let mut relocation = Relocation { from: folder_text(from)?, to: folder_text(to)?, folders: Vec::new() };
        let row = |folder: &str| self.db.read(|db| db::folders::get(db, folder));
        let located = row(old)?.map(|row| row.located_tick).filter(|&tick| tick > 0);
        for folder in self.db.read(db::folders::all)? {
            let Some(place) = relocation.new_place(&folder) else { continue };
            let is_its_companion = located.is_some() && row(&folder)?.map(|row| row.located_tick) == located;
            if folder == old || is_its_companion || self.folders.is_away(&folder) {
                let (store, joins) =
                    (self.folders.open_store(&folder, &place)?, place != folder && row(&place)?.is_some());
                relocation.folders.push(MovingFolder { old: folder, new: place, store, joins });
            }
        }
        if relocation.folders.iter().any(|folder| folder.joins && relocation.moves(&folder.new)) {
            return Err(ApiError::folder_unavailable(format!(
                "{new} is the place of another part of this project; locate that part first"
            )));
        }
        Ok(relocation)
    }

    /// The threads that move. Refuses while one of them works, or one at the new place.
    fn resting_threads(&self, db: &Connection, relocation: &Relocation) -> Result<Vec<ThreadRow>> {
        let (moving, others): (Vec<_>, Vec<_>) =
            db::threads::all(db)?.into_iter().partition(|thread| relocation.moves(&thread.folder));
        let there = others.iter().filter(|thread| are_shared(&thread.folder, &relocation.to));
        let works = |thread: &&ThreadRow| thread.is_working() || self.jobs.has_any(&thread.id);
        let working: Vec<_> = moving.iter().chain(there).filter(works).map(ThreadRow::named).collect();
        let message = "a thread of this project, or one at its new place, is working; stop it first";
        if working.is_empty() {
            Ok(moving)
        } else {
            Err(ApiError::new(ErrorCode::FolderBusy, message).naming(&working))
        }
    }

    /// A restore that was cut short is put right only in the folder that shows its traces. In any other it would write
    /// over files that it never moved.
    fn settle_at_the_new_place(&self, relocation: &Relocation, cancel: &Cancel) -> Result<()> {
        let _lock = self.folders.lock_to_restore(&relocation.to, cancel)?;
        self.db.read(|db| self.resting_threads(db, relocation))?;
        let settle = |MovingFolder { old, new, store, .. }: &MovingFolder| {
            if store.has_stranded_restore()? {
                store.abandon_restore()?;
            }
            if old == new || store.open_restore()?.is_some() {
                store.accept_folder()?;
            }
            self.folders.settle_store(store)
        };
        relocation.folders.iter().try_for_each(settle).map_err(Failure::unavailable)
    }

    /// Returns the threads that moved.
    fn relocate(&self, relocation: &Relocation, cancel: &Cancel) -> Result<Vec<ThreadRow>> {
        let (lock, _no_pruning) =
            (self.folders.lock_to_restore(&relocation.from, cancel)?, self.folders.pause_pruning());
        let (limits, joining) =
            (self.folders.limits(Purpose::Restore, cancel)?, relocation.folders.iter().filter(|folder| folder.joins));
        let adopt = |MovingFolder { old, new, store, .. }: &MovingFolder| {
            let kept = self.db.read(|db| retention::kept_checkpoints(db, old))?;
            Ok(self.folders.store(new)?.adopt(store, &kept, &limits)?)
        };
        let _held: Vec<_> = joining.clone().map(adopt).collect::<Result<_, _>>().map_err(Failure::unavailable)?;
        let tick = self.clock.tick();
        let threads = self.db.write(|tx| {
            let threads = self.resting_threads(tx, relocation)?;
            for (folder, worktree) in db::folders::worktrees(tx)? {
                db::folders::set_worktree(tx, &folder, relocation.worktree(&folder, worktree).as_ref())?;
            }
            for MovingFolder { old, new, .. } in relocation.folders.iter().filter(|folder| folder.old != folder.new) {
                db::folders::relocate(tx, old, new, tick)?;
            }
            // Otherwise the time that it was away would count against its checkpoints at once.
            threads.iter().try_for_each(|thread| db::threads::mark_used(tx, &thread.id))?;
            tx.changed(
                db::threads::all(tx)?.iter().filter(|thread| involves(thread, &relocation.to)).map(|thread| &thread.id),
            );
            Ok(threads)
        })?;
        relocation.folders.iter().for_each(|folder| self.folders.forget(&lock, &folder.old));
        for MovingFolder { old, store, .. } in joining {
            let removed = fs::remove_dir_all(store.directory());
            removed.unwrap_or_else(|error| tracing::warn!("the old checkpoints of {old} still take space: {error}"));
        }
        Ok(threads)
    }
}

/// Whether the thread's folder, or the one that its worktree was made from, is in `place`.
fn involves(thread: &ThreadRow, place: &str) -> bool {
    let origin = thread.worktree.iter().map(|worktree| &worktree.origin);
    origin.chain([&thread.folder]).any(|folder| Path::new(folder).starts_with(place))
}

/// The highest folder that has moved along with `old`, and its new place. A thread can be in a part of a project.
fn moved_root<'a>(mut old: &'a Path, mut new: &'a Path) -> (&'a Path, &'a Path) {
    while let (Some(old_above), Some(new_above)) = (old.parent(), new.parent())
        && old.file_name() == new.file_name()
        && !dunce::canonicalize(old_above).is_ok_and(|real| real == old_above)
    {
        (old, new) = (old_above, new_above);
    }
    (old, new)
}
