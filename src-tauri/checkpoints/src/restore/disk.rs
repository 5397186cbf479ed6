//! The project as a restore touches it: by relative paths, through no symlink, one fallible step at a time.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::io;

use bstr::BString;
use rayon::prelude::*;

use crate::diff::State;
use crate::error::{Obstacle, Result};
use crate::id::{Kind, ObjectId};
use crate::limits::Cancel;
use crate::objects::Blob;
use crate::parallel::in_parallel;
use crate::path;
use crate::store::Store;
use crate::sys::{self, Dir, Stat, Type, if_present, was_free};

/// Past this many changes, one sync of the whole file system is cheaper than one for each file and folder.
const BULK_CHANGES: usize = 64;

pub type Step<T = ()> = Result<T, Obstacle>;

/// The names in each folder that has been asked about.
pub type Listings<'p> = HashMap<&'p [u8], Vec<Box<[u8]>>>;

pub struct Disk<'a> {
    root: &'a Dir,
    /// The device that is synced as a whole.
    bulk_device: Option<u64>,
    store: &'a Store,
}

impl<'a> Disk<'a> {
    pub fn new(store: &'a Store, root: &'a Dir, changes: usize) -> Self {
        let bulk_device = root.own_stat().ok().filter(|_| changes > BULK_CHANGES && root.is_local());
        Self { root, bulk_device: bulk_device.map(|stat| stat.device), store }
    }

    /// Writes `state` at the new path `scratch`, to take the place of `path`.
    pub fn write(&self, scratch: &[u8], path: &[u8], state: State, blob: Blob, cancel: &Cancel) -> Step {
        self.step(path, "cannot be written", || {
            let (dir, name) = self.parent(scratch)?;
            let State::File { mode, .. } = state else {
                let mut target = Vec::new();
                blob.copy_to(&mut target)?;
                return dir.create_link(name, &target);
            };
            let mut file = dir.create_file(name)?;
            blob.copy_to(cancel.interrupting(&mut file))?;
            let own = Stat::of(&file)?;
            if let Ok(Some(replaced)) = self.stat(path) {
                replaced.lend_owner(&own, &file);
            }
            sys::set_permissions(&file, mode)?;
            if self.bulk_device == Some(own.device) { Ok(()) } else { sys::sync_file(&file) }
        })
    }

    /// Never replaces anything. A failure is told of `path`.
    pub fn rename(&self, from: &[u8], to: &[u8], path: &[u8]) -> Step {
        self.step(path, "cannot be moved", || self.move_file(from, to))
    }

    pub fn rename_if_free(&self, from: &[u8], to: &[u8]) -> Step<bool> {
        self.step(to, "cannot be moved", || was_free(self.move_file(from, to)))
    }

    /// Succeeds if it is gone already.
    pub fn remove_file(&self, path: &[u8]) -> Step {
        let remove = || self.parent(path).and_then(|(dir, name)| dir.remove_file(name));
        self.step(path, "cannot be removed", || if_present(remove()).map(drop))
    }

    /// Takes many files out of the project, and leaves freeing their space, which is slower, to the background.
    pub fn remove_files(&self, paths: &[BString]) -> Step {
        let bin = self.bulk_device.and_then(|_| self.store.layout().temporary_dir().ok());
        let open_bin = bin.as_ref().and_then(|bin| Dir::root(bin.path()).ok());
        let throw = |(number, path): (usize, &BString)| {
            let into =
                |bin| self.parent(path).and_then(|(dir, name)| dir.rename(name, bin, number.to_string().as_bytes()));
            // Asked before it is removed, because a second attempt may find its folder closed.
            let is_gone = open_bin.as_ref().is_some_and(|bin| into(bin).is_ok()) || self.kind(path)?.is_none();
            if is_gone { Ok(()) } else { self.remove_file(path) }
        };
        in_parallel(|| paths.par_iter().enumerate().try_for_each(throw))?;
        bin.into_iter().for_each(|bin| drop(std::thread::Builder::new().spawn(move || drop(bin))));
        Ok(())
    }

    pub fn create_folder(&self, path: &[u8]) -> Step {
        self.step(path, "cannot be made", || self.parent(path).and_then(|(dir, name)| dir.create_dir(name)))
    }

    pub fn create_folder_if_free(&self, path: &[u8]) -> Step<bool> {
        self.step(path, "cannot be made", || was_free(self.parent(path).and_then(|(dir, name)| dir.create_dir(name))))
    }

    /// Fails unless it is empty.
    pub fn remove_folder(&self, path: &[u8]) -> Step {
        self.step(path, "cannot be removed", || self.parent(path).and_then(|(dir, name)| dir.remove_dir(name)))
    }

    /// Succeeds if no folder is there.
    pub fn set_folder_mode(&self, path: &[u8], mode: u32) -> Step {
        self.step(path, "cannot be given its mode", || {
            if_present(self.root.descend(path))?.map_or(Ok(()), |dir| dir.set_permissions(mode))
        })
    }

    /// Puts on disk the names in these folders, and the files that [`Self::write`] left unsynced.
    pub fn sync<'p>(&self, folders: impl Iterator<Item = &'p [u8]>) -> Step {
        let sync = |path: &[u8]| match if_present(self.root.descend(path))? {
            Some(dir) if self.bulk_device != Some(dir.own_stat()?.device) => dir.sync(),
            _ => Ok(()),
        };
        let folders: BTreeSet<&[u8]> = folders.collect();
        in_parallel(|| {
            folders.into_par_iter().try_for_each(|path| self.step(path, "cannot be synced", || sync(path)))
        })?;
        self.step(b"", "cannot be synced", || self.bulk_device.map_or(Ok(()), |_| self.root.sync_file_system()))
    }

    pub fn kind(&self, path: &[u8]) -> Step<Option<Type>> {
        self.step(path, "cannot be reached", || Ok(self.stat(path)?.map(|stat| stat.stamp.kind())))
    }

    pub fn mode(&self, path: &[u8]) -> Option<u32> {
        Some(self.stat(path).ok()??.stamp.permissions())
    }

    pub fn is_empty_folder(&self, path: &[u8]) -> Step<bool> {
        let names = || if_present(self.root.descend(path).and_then(|dir| dir.names()));
        self.step(path, "cannot be listed", || Ok(names()?.is_some_and(|names| names.is_empty())))
    }

    /// Whether something is there under exactly this path. Where case does not count, other spellings reach it too.
    pub fn has_exactly<'p>(&self, path: &'p [u8], listings: &mut Listings<'p>) -> Step<bool> {
        // The parent of a store's one file is never listed, and no other spelling of that name is in play.
        if self.store.only.is_some() {
            return Ok(self.kind(path)?.is_some());
        }
        self.step(path, "cannot be reached", || {
            for step in std::iter::once(path).chain(path::ancestors(path)).filter(|step| !step.is_empty()) {
                let (parent, name) = path::split(step);
                let names = match listings.entry(parent) {
                    Entry::Occupied(listed) => listed.into_mut(),
                    Entry::Vacant(unlisted) => unlisted
                        .insert(if_present(self.root.descend(parent).and_then(|dir| dir.names()))?.unwrap_or_default()),
                };
                if names.binary_search_by(|listed| (**listed).cmp(name)).is_err() {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Whether the file or symlink at `path` can be read, and has exactly the content of `state`.
    pub fn holds(&self, path: &[u8], state: State) -> bool {
        let id = self.parent(path).and_then(|(dir, name)| match state {
            State::Link { .. } => Ok(ObjectId::of(Kind::Blob, &dir.read_link(name)?)),
            _ => {
                dir.open_file(name).and_then(|file| ObjectId::of_stream(Stat::of(&file)?.stamp.size, &file, io::sink()))
            }
        });
        id.is_ok_and(|id| Some(id) == state.content())
    }

    fn move_file(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let ((from_dir, from_name), (to_parent, to_name)) = (self.parent(from)?, path::split(to));
        let other_dir = (to_parent != path::split(from).0).then(|| self.root.descend(to_parent)).transpose()?;
        from_dir.rename(from_name, other_dir.as_ref().unwrap_or(&from_dir), to_name)
    }

    fn stat(&self, path: &[u8]) -> io::Result<Option<Stat>> {
        if_present(self.parent(path).and_then(|(dir, name)| dir.stat(name)))
    }

    fn parent<'p>(&self, path: &'p [u8]) -> io::Result<(Dir, &'p [u8])> {
        let (parent, name) = path::split(path);
        Ok((self.root.descend(parent)?, name))
    }

    fn step<T>(&self, path: &[u8], failure: &str, work: impl FnOnce() -> io::Result<T>) -> Step<T> {
        #[cfg(test)]
        let work = || self.store.faults.next().and_then(|()| work());
        work().map_err(|error| {
            let remedy = match error.kind() {
                io::ErrorKind::AlreadyExists => "its name is taken, perhaps in another case; move that file away",
                _ => sys::remedy(&error).unwrap_or("fix that"),
            };
            Obstacle { path: path.into(), why: format!("{failure} ({error}); {remedy}") }
        })
    }
}

/// Runs before each step, and may fail it.
#[cfg(test)]
#[derive(Default)]
pub struct Faults(pub parking_lot::Mutex<Option<Fault>>);

#[cfg(test)]
type Fault = Box<dyn FnMut() -> io::Result<()> + Send>;

#[cfg(test)]
impl Faults {
    fn next(&self) -> io::Result<()> {
        self.0.lock().as_mut().map_or(Ok(()), |fault| fault())
    }
}
