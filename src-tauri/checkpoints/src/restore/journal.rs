//! The steps of a restore, saved before the first is taken.
//!
//! New files are staged, and old ones kept aside, under scratch names in the nearest folder that outlasts the
//! restore, so each move is a rename on one file system. No progress is recorded: the scratch names that exist, and
//! what the files hold, say how far each change got.

use std::collections::HashSet;

use bstr::BString;
use parking_lot::Mutex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::disk::{Disk, Step};
use crate::diff::Change;
use crate::error::{Error, InStore, Obstacle, Result};
use crate::id::{CheckpointId, ObjectId};
use crate::objects::{JOURNAL_FILE, Layout, Reader};
use crate::parallel::in_parallel;
use crate::path;
use crate::sys;

/// What the owner needs of a folder to work in it.
pub const OPEN: u32 = 0o700;

#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub token: String,
    /// A folder comes before what is in it.
    pub changes: Vec<Change>,
    /// For each change, the folder that holds its scratch names.
    homes: Vec<BString>,
    /// The checkpoint of the folder from just before. A journal of release 0.1.0 has none.
    #[serde(skip)]
    pub present: Option<ObjectId>,
}

impl Journal {
    pub fn new(token: &str, present: CheckpointId, changes: Vec<Change>) -> Self {
        let passing: HashSet<&[u8]> = changes
            .iter()
            .filter(|change| change.from.folder_mode().is_some() != change.to.folder_mode().is_some())
            .map(|change| change.path.as_slice())
            .collect();
        let home =
            |change: &Change| path::ancestors(&change.path).find(|up| !passing.contains(up)).unwrap_or_default().into();
        Self { token: token.to_owned(), homes: changes.iter().map(home).collect(), changes, present: Some(present.0) }
    }

    /// What release 0.1.0 did not write comes last, where it does not look.
    pub fn save(&self, layout: &Layout) -> Result<()> {
        layout.save(JOURNAL_FILE, &(self, self.present))
    }

    pub fn load(layout: &Layout) -> Result<Option<Self>> {
        match layout.load::<(Self, _)>(JOURNAL_FILE) {
            Ok(loaded) => Ok(loaded.map(|(journal, present)| Self { present, ..journal })),
            Err(_) => layout.load(JOURNAL_FILE),
        }
    }

    pub fn discard(layout: &Layout) -> Result<()> {
        layout.discard(JOURNAL_FILE)?;
        sys::sync_dir(&layout.0).in_store(&layout.0)
    }

    /// Opens the folders that going back makes writable, and writes the new files under their scratch names.
    ///
    /// Notes in `begun` each change that it gets to, and stops early after a cancel.
    pub fn stage(&self, disk: &Disk, reader: &Reader, begun: &Mutex<Vec<usize>>) -> Step {
        let begin = |index: usize| {
            let cancelled = |error: Error| Obstacle { path: self.changes[index].path.clone(), why: error.to_string() };
            reader.cancel.check().map(|()| begun.lock().push(index)).map_err(cancelled)
        };
        for (index, change) in self.changes.iter().enumerate() {
            if let Some(now) = change.from.folder_mode() {
                begin(index)?;
                disk.set_folder_mode(&change.path, change.to.folder_mode().unwrap_or(now) | OPEN)?;
            }
        }
        self.for_each_in_parallel(|index, change| {
            let Some(id) = change.to.content() else { return Ok(()) };
            begin(index)?;
            let damaged = || Obstacle { path: change.path.clone(), why: "is damaged in the checkpoint".into() };
            let blob = reader.blob(id).ok_or_else(damaged)?;
            disk.write(&self.staged(index), &change.path, change.to, blob, reader.cancel)
        })?;
        disk.sync(self.homes.iter().map(|home| home.as_slice()))
    }

    /// Takes back [`Self::stage`], in a time that depends only on how far that got.
    pub fn unstage(&self, disk: &Disk, begun: &[usize]) -> Step {
        let files = begun.iter().filter(|&&index| self.changes[index].to.is_file());
        disk.remove_files(&files.map(|&index| self.staged(index)).collect::<Vec<_>>())?;
        let mut folders: Vec<&[u8]> = begun.iter().map(|&index| self.home(index)).collect();
        for Change { path, from, .. } in begun.iter().rev().map(|&index| &self.changes[index]) {
            if let Some(mode) = from.folder_mode() {
                disk.set_folder_mode(path, mode)?;
                folders.push(path);
            }
        }
        disk.sync(folders.into_iter())
    }

    /// Moves the old files aside and the new ones in. Notes in `moved` each change whose old file has left.
    pub fn swap(&self, disk: &Disk, moved: &Mutex<HashSet<usize>>) -> Step {
        let set_aside =
            |index, path: &[u8]| disk.rename(path, &self.aside(index), path).map(|()| moved.lock().insert(index));
        // Removals go first, so that a name is free for whatever takes it, in whichever case it is spelled.
        for (index, Change { path, from, to }) in self.changes.iter().enumerate().rev() {
            if from.is_file() && !to.is_file() {
                set_aside(index, path)?;
            } else if from.folder_mode().is_some() && to.folder_mode().is_none() {
                disk.remove_folder(path)?;
            }
        }
        for Change { path, from, to } in &self.changes {
            if let (None, Some(mode)) = (from.folder_mode(), to.folder_mode()) {
                disk.create_folder(path)?;
                disk.set_folder_mode(path, mode | OPEN)?;
            }
        }
        self.for_each_in_parallel(|index, Change { path, from, to }| {
            if from.is_file() && to.is_file() {
                set_aside(index, path)?;
            }
            if to.is_file() { disk.rename(&self.staged(index), path, path) } else { Ok(()) }
        })?;
        self.sync(disk)
    }

    /// The files aside that are not what the present was captured as. Dropping them would lose an edit.
    pub fn edited_meanwhile(&self, disk: &Disk) -> Vec<Obstacle> {
        let why = "changed while it was being restored; stop whatever writes to it";
        let edited =
            |(index, change): &(usize, &Change)| change.from.is_file() && !disk.holds(&self.aside(*index), change.from);
        let obstacle = |(_, change): (usize, &Change)| Obstacle { path: change.path.clone(), why: why.into() };
        in_parallel(|| self.changes.par_iter().enumerate().filter(edited).map(obstacle).collect())
    }

    /// Drops the old files, and closes the folders that the checkpoint has read-only. The caller syncs.
    pub fn finish(&self, disk: &Disk) -> Step {
        let replaced = (0..self.changes.len()).filter(|&index| self.changes[index].from.is_file());
        disk.remove_files(&replaced.map(|index| self.aside(index)).collect::<Vec<_>>())?;
        for change in self.changes.iter().rev() {
            if let Some(closed) = change.to.folder_mode().filter(|mode| mode & OPEN != OPEN) {
                disk.set_folder_mode(&change.path, closed)?;
            }
        }
        Ok(())
    }

    pub fn sync(&self, disk: &Disk) -> Step {
        let parents = self.changes.iter().map(|change| path::split(&change.path).0);
        let folders =
            self.changes.iter().filter(|change| change.from.folder_mode().or(change.to.folder_mode()).is_some());
        disk.sync(parents.chain(folders.map(|change| change.path.as_slice())))
    }

    fn for_each_in_parallel(&self, step: impl Fn(usize, &Change) -> Step + Sync) -> Step {
        in_parallel(|| self.changes.par_iter().enumerate().try_for_each(|(index, change)| step(index, change)))
    }

    pub fn home(&self, index: usize) -> &[u8] {
        &self.homes[index]
    }

    pub fn staged(&self, index: usize) -> BString {
        self.scratch(index, "new")
    }

    pub fn aside(&self, index: usize) -> BString {
        self.scratch(index, "old")
    }

    pub fn scratch(&self, index: usize, role: &str) -> BString {
        self.scratch_in(self.home(index), index, role)
    }

    pub fn scratch_in(&self, folder: &[u8], index: usize, role: &str) -> BString {
        path::join(folder, format!(".respool-{}-{index}.{role}", self.token).as_bytes())
    }
}
