//! Takes a folder back to a checkpoint, all or nothing.
//!
//! A restore is prepared, applied, and settled. Between the last two its caller commits its own state; after a crash
//! it reads [`Store::open_restore`] and settles the folder to agree with what it committed.

#[cfg(test)]
mod case_tests;
mod check;
mod disk;
mod journal;
mod parted;
mod rollback;
mod target;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod unignored;

use std::collections::HashSet;
use std::sync::Arc;

use bstr::BString;
use disk::Disk;
#[cfg(test)]
pub(crate) use disk::Faults;
use journal::Journal;
use parking_lot::Mutex;
pub use parted::Parted;
use rollback::Rollback;
pub use target::Returning;
use target::{Adjustment, Findings};
use unignored::Unignored;

use crate::capture::Scan;
use crate::diff::Diff;
use crate::error::{Error, Obstacle, Result};
use crate::format::Skipped;
use crate::id::{CheckpointId, IdSet};
use crate::lease::Checkpoint;
use crate::limits::Limits;
use crate::lines::{self, Counted};
use crate::parallel::beside;
use crate::presence::OpenFolder;
use crate::store::Store;

/// What a restore would do, with every stored byte that it or its undoing needs already checked.
pub struct Restore {
    /// The folder as it stands. Restoring this undoes the restore.
    pub present: Checkpoint,
    /// As adjusted, so that what differs from `present` is what moves.
    pub target: Checkpoint,
    /// With the lines that each takes back, if the file is text and not large.
    pub changes: Counted,
    pub skipped: Vec<Skipped>,
    /// Ignored paths that stay, while the rules that ignore them go.
    pub unignored: Vec<BString>,
    pub parted: Parted,
    /// While there are any, the restore cannot be applied.
    pub obstacles: Vec<Obstacle>,
    store: Arc<Store>,
    limits: Limits,
}

impl Store {
    /// Captures the folder, and plans the way from there to `target`. Moves nothing.
    pub fn prepare_restore(self: &Arc<Self>, target: CheckpointId, limits: &Limits) -> Result<Restore> {
        let target = self.hold(target);
        self.prepare_restore_to(limits, &Returning::new(), |_| Ok(target.clone()))
    }

    /// As [`Self::prepare_restore`], with a target that is worked out from the present.
    ///
    /// The paths in `returning` are saved and can move even if they are ignored. Where the target skips one, it goes
    /// to the given state. Nothing else is removed that the restored rules ignore.
    pub fn prepare_restore_to(
        self: &Arc<Self>,
        limits: &Limits,
        returning: &Returning,
        mut target: impl FnMut(CheckpointId) -> Result<Checkpoint>,
    ) -> Result<Restore> {
        let included: Vec<BString> = returning.keys().cloned().collect();
        let mut prepare = || {
            let present = self.capture_including(Scan::Everywhere, limits, &included)?;
            let target = target(present.id())?;
            self.plan(present, &target, returning, limits)
        };
        match prepare() {
            // Capturing again after a repair stores afresh whatever the folder still has of the lost objects.
            Err(Error::Damaged { .. }) if self.repair(&limits.cancel)? => prepare(),
            prepared => prepared,
        }
    }

    fn plan(
        self: &Arc<Self>,
        present: Checkpoint,
        wanted: &Checkpoint,
        returning: &Returning,
        limits: &Limits,
    ) -> Result<Restore> {
        let (folder, findings) = (self.open_folder()?, Mutex::<Findings>::default());
        let mut target = self.write_one(limits, |batch, reader| {
            let (root, findings) = (&folder.root, &findings);
            Adjustment { store: self, root, batch, reader, returning, findings }.write(present.id(), wanted.id())
        })?;
        target.skipped.clone_from(&wanted.skipped);
        let mut findings = findings.into_inner();
        findings.obstacles.sort_by(|a, b| a.path.cmp(&b.path));
        self.objects.read(&limits.cancel, |reader| {
            let Diff { changes, mut skipped, mut obstacles, .. } =
                Diff::on_disk(reader, &self.folder, present.id(), target.id())?;
            skipped.extend(findings.ignored);
            skipped.sort_by(|a, b| a.path.cmp(&b.path));
            obstacles.extend(findings.obstacles);
            obstacles.extend(self.only.iter().flat_map(|_| check::find_folder(&changes)));
            obstacles.extend(check::find_in_use(&self.folder, &changes, &skipped, reader, target.id())?);
            let unignored = Unignored { store: self, root: &folder.root, reader };
            let unignored = unignored.find(present.id(), target.id(), &changes)?;
            let parted = Parted::find(reader, present.id(), target.id(), &changes)?;
            let (changes, bytes) = lines::count_all(reader, changes, true)?;
            obstacles.extend(check::find_obstacles(
                &folder.root,
                changes.iter().map(|(change, _)| change).collect(),
                bytes,
            ));
            folder.check_still_mounted()?;
            let (store, limits) = (self.clone(), limits.clone());
            Ok(Restore { present, target, changes, skipped, unignored, parted, obstacles, store, limits })
        })
    }

    /// The token of a restore that was begun and not settled.
    pub fn open_restore(&self) -> Result<Option<String>> {
        Ok(Journal::load(self.layout())?.map(|journal| journal.token))
    }

    /// Finishes the open restore if it was `committed`, and takes it back if not. Safe to repeat after any failure.
    pub fn settle(&self, committed: bool) -> Result<()> {
        self.settle_and(committed, || ())
    }

    /// As [`Self::settle`], and runs `next` once the folder is as it will stay, while the disk may still be syncing.
    pub fn settle_and<T>(&self, committed: bool, next: impl FnOnce() -> T) -> Result<T> {
        let Some(journal) = Journal::load(self.layout())? else { return Ok(next()) };
        let folder = self.open_folder_for(&journal)?;
        if !committed {
            return self.roll_back(&journal, &folder, None).map(|()| next());
        }
        let disk = Disk::new(self, &folder.root, journal.changes.len());
        journal.finish(&disk).or_else(|obstacle| self.close_journal(&folder, Err(obstacle)))?;
        let (synced, result) = beside(|| journal.sync(&disk), next);
        self.close_journal(&folder, synced).map(|()| result)
    }

    /// Whether a restore is open that has left none of its scratch files in the folder. If the folder was only just
    /// pointed at, nothing says that it is the one that the restore ran in.
    pub fn has_stranded_restore(&self) -> Result<bool> {
        let Some(journal) = Journal::load(self.layout())? else { return Ok(false) };
        let mut scratch = (0..journal.changes.len()).flat_map(|index| [journal.staged(index), journal.aside(index)]);
        Ok(!scratch.any(|path| self.folder.join(crate::sys::as_path(&path)).symlink_metadata().is_ok()))
    }

    /// Forgets the open restore, and touches no file.
    pub fn abandon_restore(&self) -> Result<()> {
        Journal::discard(self.layout())
    }

    /// The checkpoint, if it is known, and the blobs that settling the open restore may read.
    pub(crate) fn needs_of_open_restore(&self) -> Result<(Option<CheckpointId>, IdSet)> {
        let Some(journal) = Journal::load(self.layout())? else { return Ok(Default::default()) };
        let states = journal.changes.iter().flat_map(|change| [change.from, change.to]);
        Ok((journal.present.map(CheckpointId), states.filter_map(|state| state.content()).collect()))
    }

    fn open_folder_for(&self, journal: &Journal) -> Result<OpenFolder> {
        let folder = self.open_folder()?;
        folder.check_reaches(journal.changes.iter().map(|change| &change.path))?;
        Ok(folder)
    }

    fn roll_back(&self, journal: &Journal, folder: &OpenFolder, moved: Option<&HashSet<usize>>) -> Result<()> {
        folder.check_still_mounted()?;
        let disk = &Disk::new(self, &folder.root, journal.changes.len());
        let rolled_back = self.read(|reader| Ok(Rollback { journal, disk, reader, moved }.run()))?;
        self.close_journal(folder, rolled_back)
    }

    fn close_journal(&self, folder: &OpenFolder, settled: Result<(), Obstacle>) -> Result<()> {
        // Under a bare mount point every step would seem to be done.
        folder.check_still_mounted()?;
        settled.map_err(Error::Unsettled)?;
        Journal::discard(self.layout())
    }
}

impl Restore {
    /// Moves the files, keeping the old ones aside until [`Store::settle`]. A failure moves them back, unless the
    /// folder has gone away, which leaves the restore open. A cancel is heeded until the first old file moves.
    ///
    /// `token` must be unique, and short enough to be part of a file name.
    pub fn apply(&self, token: &str) -> Result<()> {
        let (store, cancel) = (&*self.store, &self.limits.cancel);
        if self.limits.preview {
            return Err(Error::OnlyPreviewed);
        }
        if !self.obstacles.is_empty() {
            return Err(Error::Blocked(self.obstacles.clone()));
        }
        cancel.check()?;
        let changes = self.changes.iter().map(|(change, _)| change.clone()).collect();
        let journal = Journal::new(token, self.present.id(), changes);
        let folder = store.open_folder_for(&journal)?;
        let (disk, moved) = (Disk::new(store, &folder.root, journal.changes.len()), Mutex::default());
        journal.save(store.layout())?;
        let begun = Mutex::default();
        let staged = store.objects.read(cancel, |reader| journal.stage(&disk, reader, &begun).map_err(blocked));
        if let Err(failure) = cancel.check().and(staged) {
            let begun = begun.into_inner();
            folder.check_still_mounted()?;
            let unstaged = journal.unstage(&Disk::new(store, &folder.root, begun.len()), &begun);
            return store.close_journal(&folder, unstaged).and(Err(failure));
        }
        let swap = || {
            folder.check_still_mounted()?;
            journal.swap(&disk, &moved).map_err(blocked)?;
            let edited = journal.edited_meanwhile(&disk);
            // The edit may have left the stamp as it was, and then no walk would ever see it.
            edited.iter().for_each(|obstacle| store.invalidate(&obstacle.path));
            if edited.is_empty() { folder.check_still_mounted() } else { Err(Error::Blocked(edited)) }
        };
        swap().or_else(|failure| store.roll_back(&journal, &folder, Some(&moved.lock())).and(Err(failure)))
    }
}

fn blocked(obstacle: Obstacle) -> Error {
    Error::Blocked(vec![obstacle])
}
