//! Takes a folder back to a checkpoint, all or nothing.
//!
//! A restore is prepared, applied, and settled. Between the last two its caller commits its own state; after a crash
//! it reads [`Store::open_restore`] and settles the folder to agree with what it committed.

#[cfg(test)]
mod case_tests;
mod check;
mod disk;
mod journal;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::Arc;

#[cfg(test)]
pub(crate) use disk::Faults;
use journal::Journal;

use crate::diff::Diff;
use crate::error::{Error, Obstacle, Result};
use crate::format::Skipped;
use crate::id::CheckpointId;
use crate::lines::{self, Counted};
use crate::objects::Reader;
use crate::store::{Checkpoint, Limits, Look, Store};

/// What a restore would do, with every stored byte that it or its undoing needs already checked.
pub struct Restore {
    /// The folder as it stands. Restoring this undoes the restore.
    pub present: Checkpoint,
    pub target: Checkpoint,
    /// With the lines that each takes back, if the file is text and not large.
    pub changes: Counted,
    pub skipped: Vec<Skipped>,
    /// While there are any, the restore cannot be applied.
    pub obstacles: Vec<Obstacle>,
    store: Arc<Store>,
}

impl Store {
    /// Captures the folder, and plans the way from there to `target`. Moves nothing.
    pub fn prepare_restore(self: &Arc<Self>, target: CheckpointId, limits: &Limits) -> Result<Restore> {
        let target = self.hold(target);
        self.prepare_restore_to(limits, |_| Ok(target.clone()))
    }

    /// As [`Self::prepare_restore`], with a target that is worked out from the present.
    pub fn prepare_restore_to(
        self: &Arc<Self>,
        limits: &Limits,
        mut target: impl FnMut(CheckpointId) -> Result<Checkpoint>,
    ) -> Result<Restore> {
        let mut prepare = || {
            let present = self.capture(Look::Everywhere, limits, &|_| {})?;
            let target = target(present.id())?;
            self.read(|reader| {
                let Diff { changes, skipped, mut obstacles, .. } =
                    Diff::on_disk(reader, &self.folder, present.id(), target.id())?;
                obstacles.extend(check::find_in_use(&self.folder, &changes, &skipped, reader, target.id())?);
                let (changes, bytes) = lines::count_all(reader, changes, true)?;
                obstacles.extend(check::find_obstacles(
                    &self.folder,
                    changes.iter().map(|(change, _)| change).collect(),
                    bytes,
                )?);
                Ok(Restore { present, target, changes, skipped, obstacles, store: self.clone() })
            })
        };
        match prepare() {
            // Capturing again after a repair stores afresh whatever the folder still has of the lost objects.
            Err(Error::Damaged { .. }) if self.repair()? => prepare(),
            prepared => prepared,
        }
    }

    /// The token of a restore that was begun and not settled.
    pub fn open_restore(&self) -> Result<Option<String>> {
        Ok(Journal::load(&self.layout)?.map(|journal| journal.token))
    }

    /// Finishes the open restore if it was `committed`, and takes it back if not. Safe to repeat after any failure.
    pub fn settle(&self, committed: bool) -> Result<()> {
        Journal::load(&self.layout)?.map_or(Ok(()), |journal| self.settle_journal(&journal, committed))
    }

    fn settle_journal(&self, journal: &Journal, committed: bool) -> Result<()> {
        let disk = disk::Disk::open(self, journal.changes.len())?;
        if committed { journal.finish(&disk) } else { journal.roll_back(&disk) }.map_err(Error::Unsettled)?;
        Journal::discard(&self.layout)
    }
}

impl Restore {
    /// Moves the files, keeping the old ones aside until [`Store::settle`]. A failure moves them back.
    ///
    /// `token` must be unique, and short enough to be part of a file name.
    pub fn apply(&self, token: &str) -> Result<()> {
        if !self.obstacles.is_empty() {
            return Err(Error::Blocked(self.obstacles.clone()));
        }
        let store = &*self.store;
        let journal = Journal::new(token, self.changes.iter().map(|(change, _)| change.clone()).collect());
        let disk = disk::Disk::open(store, journal.changes.len())?;
        journal.save(&store.layout)?;
        let moved = store.read(|reader: &Reader| journal.stage(&disk, reader).map_err(blocked));
        let moved = moved.and_then(|()| journal.swap(&disk).map_err(blocked)).and_then(|()| {
            let edited = journal.edited_meanwhile(&disk);
            // The edit may have left the stamp as it was, and then no walk would ever see it.
            edited.iter().for_each(|obstacle| store.doubt(&obstacle.path));
            if edited.is_empty() { Ok(()) } else { Err(Error::Blocked(edited)) }
        });
        moved.or_else(|failure| store.settle_journal(&journal, false).and(Err(failure)))
    }
}

fn blocked(obstacle: Obstacle) -> Error {
    Error::Blocked(vec![obstacle])
}
