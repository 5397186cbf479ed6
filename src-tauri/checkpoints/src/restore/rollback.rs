//! Takes back however much of a journal was done, and keeps anything that was written since.
//!
//! The old files that were set aside look like litter, and a `git clean` removes them. So each one that is missing
//! is first written again from the store, and then they all return alike.

use std::collections::{BTreeMap, HashSet};

use bstr::BString;
use rayon::prelude::*;

use super::disk::{Disk, Listings, Step};
use super::journal::Journal;
use crate::diff::{Change, State};
use crate::draft::{Draft, Found};
use crate::error::Obstacle;
use crate::format::NEW_FOLDER_MODE;
use crate::id::CheckpointId;
use crate::objects::Reader;
use crate::parallel::in_parallel;
use crate::path;
use crate::sys::Type;

pub struct Rollback<'a> {
    pub journal: &'a Journal,
    pub disk: &'a Disk<'a>,
    pub reader: &'a Reader<'a>,
    /// The changes whose old files were set aside. After a crash that is not known.
    pub moved: Option<&'a HashSet<usize>>,
}

/// Where the old file of each change is kept aside, for those that have left their places.
type Asides = BTreeMap<usize, BString>;

impl Rollback<'_> {
    pub fn run(&self) -> Step {
        let Self { journal, disk, .. } = *self;
        let (mut asides, missing) = self.find_asides()?;
        let lost = self.write_again(&missing)?;
        asides.extend(missing.into_iter().filter(|(index, _)| !lost.contains(index)));
        self.remove_new(&asides)?;
        for (index, Change { path, from, to }) in journal.changes.iter().enumerate() {
            if let Some(aside) = asides.get(&index) {
                if !disk.rename_if_free(aside, path)? {
                    let (spare, _) = self.spare_name(index, path::split(aside).0)?;
                    disk.rename(aside, &spare, path)?;
                }
            } else if from.folder_mode().is_some() && to.folder_mode().is_none() {
                self.make_home(index)?;
                disk.create_folder_if_free(path)?;
            }
        }
        for change in journal.changes.iter().rev() {
            change.from.folder_mode().map_or(Ok(()), |mode| disk.set_folder_mode(&change.path, mode))?;
        }
        journal.sync(disk)?;
        // The journal stays, since the store may only have been unreadable for a moment.
        for Change { path, to, .. } in lost.into_iter().map(|index| &journal.changes[index]) {
            if disk.kind(path)?.is_none() || disk.holds(path, *to) {
                let why = "was removed, and its copy in the store is damaged (write a file of that name to go on)";
                return Err(Obstacle { path: path.clone(), why: why.into() });
            }
        }
        Ok(())
    }

    /// Returns the old files that are aside, and those that should be.
    fn find_asides(&self) -> Step<(Asides, Asides)> {
        let Self { journal, disk, .. } = *self;
        let (mut found, mut missing, mut listings) = (Asides::new(), Asides::new(), Listings::new());
        for (index, change) in journal.changes.iter().enumerate().filter(|(_, change)| change.from.is_file()) {
            if disk.kind(&journal.aside(index))?.is_some() {
                found.insert(index, journal.aside(index));
                continue;
            }
            let has_left = match self.moved {
                Some(moved) => moved.contains(&index),
                None => !self.is_in_place(index, change, &mut listings)?,
            };
            if !has_left {
                continue;
            }
            let home = self.make_home(index)?;
            let aside = journal.scratch_in(home, index, "old");
            let (_, is_beside_already) = self.spare_name(index, home)?;
            if disk.kind(&aside)?.is_some() {
                found.insert(index, aside);
            } else if !is_beside_already || disk.kind(&change.path)?.is_none() || disk.holds(&change.path, change.to) {
                missing.insert(index, aside);
            }
        }
        Ok((found, missing))
    }

    /// Whether an old file that is not aside never left, or has returned.
    fn is_in_place<'p>(&self, index: usize, change: &'p Change, listings: &mut Listings<'p>) -> Step<bool> {
        let (disk, Change { path, from, to }) = (self.disk, change);
        if !disk.has_exactly(path, listings)? {
            return Ok(false);
        }
        // The new file follows at once when the old one leaves, so one that still waits proves it, whatever was edited.
        if to.is_file() && disk.kind(&self.journal.staged(index))?.is_some() {
            return Ok(true);
        }
        let is_new_mode =
            matches!(*to, State::File { mode, .. } if from.same_content(*to) && disk.mode(path) == Some(mode));
        Ok(!is_new_mode && disk.holds(path, *from))
    }

    /// Sets aside fresh copies from the store. Returns the changes for which it has none.
    fn write_again(&self, missing: &Asides) -> Step<Vec<usize>> {
        let Self { journal, disk, reader, .. } = *self;
        if missing.is_empty() {
            return Ok(Vec::new());
        }
        // A file gets the name of an old one only once it is whole and synced.
        let unfinished = |index: usize| journal.scratch_in(path::split(&missing[&index]).0, index, "part");
        let write = |&index: &usize| {
            let Change { path, from, .. } = &journal.changes[index];
            disk.remove_file(&unfinished(index))?;
            let Some(blob) = from.content().and_then(|id| reader.blob(id)) else { return Ok(Some(index)) };
            disk.write(&unfinished(index), path, *from, blob, reader.cancel).map(|()| None)
        };
        let lost: Vec<Option<usize>> =
            in_parallel(|| missing.par_iter().map(|(index, _)| write(index)).collect::<Step<_>>())?;
        disk.sync(missing.values().map(|aside| path::split(aside).0))?;
        for ((&index, aside), _) in missing.iter().zip(&lost).filter(|(_, lost)| lost.is_none()) {
            disk.rename(&unfinished(index), aside, &journal.changes[index].path)?;
        }
        Ok(lost.into_iter().flatten().collect())
    }

    /// Removes the files and folders that the restore made, unless they have been written to.
    fn remove_new(&self, asides: &Asides) -> Step {
        let Self { journal, disk, .. } = *self;
        // An old file that never left may answer to a new one's name, in another case.
        let mut listings = Listings::new();
        for (index, Change { path, from, to }) in journal.changes.iter().enumerate().rev() {
            // An earlier attempt may have been cut short while it wrote a file that is no longer needed.
            if self.moved.is_none() && from.is_file() && disk.kind(&journal.scratch(index, "part"))?.is_some() {
                disk.remove_file(&journal.scratch(index, "part"))?;
            }
            if to.is_file() && disk.kind(&journal.staged(index))?.is_some() {
                disk.remove_file(&journal.staged(index))?;
            } else if to.is_file() {
                let old_one_left = !from.is_file() || asides.contains_key(&index);
                if old_one_left && disk.holds(path, *to) && disk.has_exactly(path, &mut listings)? {
                    disk.remove_file(path)?;
                }
            } else if from.folder_mode().is_none()
                && to.folder_mode().is_some()
                && disk.is_empty_folder(path)?
                && disk.has_exactly(path, &mut listings)?
            {
                disk.remove_folder(path)?;
            }
        }
        Ok(())
    }

    /// Makes the folder for a change's scratch names again, if it has been removed. Returns that folder, or the
    /// nearest one above it if something else is in the way.
    fn make_home(&self, index: usize) -> Step<&[u8]> {
        let home = self.journal.home(index);
        if home.is_empty() || self.disk.kind(home)? == Some(Type::Folder) {
            return Ok(home);
        }
        let mut steps: Vec<&[u8]> = std::iter::once(home).chain(path::ancestors(home)).collect();
        steps.pop();
        for folder in steps.into_iter().rev() {
            if self.disk.kind(folder)?.is_none() {
                // Its mode is set before it has its name, since no later attempt would know that it was new.
                let parent = path::split(folder).0;
                let unfinished = self.journal.scratch_in(parent, index, "folder");
                self.disk.create_folder_if_free(&unfinished)?;
                self.disk.set_folder_mode(&unfinished, self.mode_before(folder) | super::journal::OPEN)?;
                self.disk.rename(&unfinished, folder, folder)?;
                self.disk.sync([parent].into_iter())?;
            } else if self.disk.kind(folder)? != Some(Type::Folder) {
                return Ok(path::split(folder).0);
            }
        }
        Ok(home)
    }

    fn mode_before(&self, folder: &[u8]) -> u32 {
        let find = |present| Draft::of(self.reader, CheckpointId(present)).ok()?.find(folder).ok();
        match self.journal.present.and_then(find) {
            Some(Found::State(State::Folder { mode })) => mode,
            _ => NEW_FOLDER_MODE,
        }
    }

    /// A free name in plain sight for an old file whose own name has been taken since, and whether an earlier
    /// attempt has put it under such a name already.
    fn spare_name(&self, index: usize, home: &[u8]) -> Step<(BString, bool)> {
        let Change { path, from, .. } = &self.journal.changes[index];
        let name = path::split(path).1;
        let stem = &name[..name.len().min(200)];
        let (mut spare, mut is_there) = (path::join(home, &[stem, b".before-rewind"].concat()), false);
        while self.disk.kind(&spare)?.is_some() {
            is_there |= self.disk.holds(&spare, *from);
            spare.push(b'~');
        }
        Ok((spare, is_there))
    }
}
