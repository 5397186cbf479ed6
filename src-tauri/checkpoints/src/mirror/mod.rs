//! A scratch copy of a folder, which shows one checkpoint after another as a rewind would leave it. The folder itself
//! is only read, and nothing in the copy leads back into it.

mod listing;
mod placing;

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;

use self::listing::{Listing, Source};
use crate::copy::{open_up, remove_tree, resolve_links};
use crate::error::{Error, Result, is_cancellation};
use crate::id::CheckpointId;
use crate::limits::Limits;
use crate::parallel::in_parallel;
use crate::store::Store;
use crate::sys;

pub struct Mirror {
    store: Arc<Store>,
    present: CheckpointId,
    from: PathBuf,
    to: PathBuf,
    /// Where the store's folder lies in both.
    inside: PathBuf,
    /// If `from` is a worktree, the top of the folder that it was made from, which is the user's too.
    origin: Option<PathBuf>,
    listing: Listing,
    /// When each original had last been written, as the copy began. The user's work goes on meanwhile.
    times: HashMap<PathBuf, SystemTime>,
    /// The files and links that were put there, and how they looked then.
    placed: HashMap<PathBuf, (Source, Look)>,
}

#[derive(PartialEq)]
struct Look(u64, Option<SystemTime>, fs::Permissions);

impl Look {
    fn of(found: &Metadata) -> Self {
        Self(found.len(), found.modified().ok(), found.permissions())
    }
}

impl Mirror {
    /// Writes nothing yet. `from` is the store's folder, or one around it whose other files are copied as they are.
    /// `present` is a checkpoint of now, and what it skipped is copied as it is too.
    /// `origin` is the folder that the store's is a worktree of.
    pub fn new(
        store: Arc<Store>,
        present: CheckpointId,
        [from, to]: [&Path; 2],
        origin: Option<&Path>,
        limits: &Limits,
    ) -> Result<Self> {
        let inside = store.folder.strip_prefix(from).unwrap_or("".as_ref()).to_owned();
        let origin = origin.and_then(|origin| origin.ancestors().nth(inside.iter().count())).map(Path::to_owned);
        let (from, to, (listing, times, placed)) = (from.into(), resolve_links(to), Default::default());
        let mut mirror = Self { store, present, from, to, inside, origin, listing, times, placed };
        mirror.listing = mirror.list(&limits.cancel)?;
        let time =
            |(path, _): (&PathBuf, _)| Some((path.clone(), mirror.from.join(path).metadata().ok()?.modified().ok()?));
        mirror.times = in_parallel(|| mirror.listing.par_iter().filter_map(time).collect());
        Ok(mirror)
    }

    /// The copy of the store's folder.
    pub fn folder(&self) -> PathBuf {
        self.to.iter().chain(&self.inside).collect()
    }

    /// Also takes back all that was done to the copy since the last time, except in its own `.git`.
    pub fn show(&mut self, state: CheckpointId, limits: &Limits) -> Result<()> {
        let mut wanted = self.listing.clone();
        for change in self.store.changes(self.present, state)? {
            listing::set(&mut wanted, self.inside.join(sys::as_path(&change.path)), change.to);
        }
        // Nothing is written but into a folder that the sweep has checked, and so never through a link.
        let mut folders = HashSet::from([PathBuf::new()]);
        wanted.retain(|path, source| {
            let has_folder = path.parent().is_some_and(|above| folders.contains(above));
            folders.extend((has_folder && *source == Source::Folder).then(|| path.clone()));
            has_folder
        });
        if resolve_links(&self.to) != self.to {
            return Err(failure(&self.to, io::Error::other("the command has put a link in its place")));
        }
        fs::create_dir_all(&self.to).map_err(|error| failure(&self.to, error))?;
        let earlier = std::mem::take(&mut self.placed);
        self.sweep(Path::new(""), &wanted, &earlier, limits)?;
        for (path, _) in wanted.iter().filter(|(_, source)| **source == Source::Folder) {
            fs::create_dir_all(self.to.join(path)).map_err(|error| failure(path, error))?;
        }
        let missing: Vec<_> = wanted
            .iter()
            .filter(|(path, source)| **source != Source::Folder && !self.placed.contains_key(*path))
            .collect();
        let placed: Vec<_> = self.store.objects.read(&limits.cancel, |reader| {
            let place = |&(path, source): &(&PathBuf, &Source)| {
                let look = self.place(reader, path, *source, limits)?;
                Ok(look.map(|look| (path.clone(), (*source, look))))
            };
            in_parallel(|| missing.par_iter().map(place).collect::<Result<_>>())
        })?;
        self.placed.extend(placed.into_iter().flatten());
        Ok(())
    }

    /// Removes from a folder of the copy all that is not both wanted and untouched.
    fn sweep(
        &mut self,
        folder: &Path,
        wanted: &Listing,
        earlier: &HashMap<PathBuf, (Source, Look)>,
        limits: &Limits,
    ) -> Result<()> {
        limits.cancel.check()?;
        let (place, failed) = (self.to.join(folder), |error| failure(folder, error));
        // A command may have made it read-only.
        place.metadata().and_then(|found| open_up(&place, &found)).map_err(failed)?;
        for entry in fs::read_dir(&place).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(failed)? {
            let (path, found) = (folder.join(entry.file_name()), entry.metadata().map_err(failed)?);
            match wanted.get(&path).map(|source| (*source, Look::of(&found))) {
                _ if path == Path::new(".git") => {}
                Some((Source::Folder, _)) if found.is_dir() => self.sweep(&path, wanted, earlier, limits)?,
                Some(same) if earlier.get(&path) == Some(&same) => drop(self.placed.insert(path, same)),
                _ => remove_tree(&entry.path()).map_err(failed)?,
            }
        }
        Ok(())
    }
}

fn failure(path: &Path, source: io::Error) -> Error {
    match source.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Error::NoRoomForMirror,
        _ if is_cancellation(&source) => Error::Cancelled,
        _ => Error::Mirror { path: path.into(), source },
    }
}
