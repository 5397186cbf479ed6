//! The folders that threads work in: their stores, watchers and locks, and the user's git.

mod announce;
mod capture;
mod count;
pub mod git;
mod lock;
mod process;
mod recovery;
mod variables;

use std::collections::{HashMap, HashSet, VecDeque};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use parking_lot::{Mutex, MutexGuard};
use respool_checkpoints::{Checkpoint, CheckpointId, Error, Pruning, Store};
use tempfile::TempDir;
use tokio::runtime::Handle;

pub use self::capture::{Failure, Purpose, Snapshot};
pub use self::count::unreadable;
pub use self::git::{Git, GitCommand, records};
pub use self::lock::FolderLock;
use crate::db::{self, Db};
use crate::ledger::{self, Clock};
use crate::model::{ApiError, Cancel, ErrorCode, Events, FolderAway, Result, folder_text, from_home};

/// How many folders keep their cache in memory and their watches set.
const MOST_AWAKE: usize = 6;
const MOST_PREVIEWS: usize = 32;
const SCRATCH: &str = "scratch";

pub struct Folders {
    db: Arc<Db>,
    clock: Arc<Clock>,
    events: Events,
    runtime: Handle,
    /// Respool's data directory, with symlinks resolved.
    data: PathBuf,
    quitting: Cancel,
    locks: lock::Locks,
    stores: Mutex<HashMap<String, Arc<Store>>>,
    /// The one used last is at the back.
    awake: Mutex<VecDeque<String>>,
    warming: Mutex<HashSet<String>>,
    /// Folders with a restore that could not be settled, which no capture may see half done.
    unsettled: Mutex<HashSet<String>>,
    /// Captures share a folder's lock, so two of them could otherwise settle one restore at once.
    settling: Mutex<()>,
    pruning: Mutex<()>,
    /// Each with its folder. The newest is at the back.
    previews: Mutex<VecDeque<(String, Checkpoint)>>,
    /// How many captures each folder has had since it was last pruned.
    captures: Mutex<HashMap<String, u32>>,
}

impl Folders {
    pub fn new(
        db: Arc<Db>,
        clock: Arc<Clock>,
        events: Events,
        runtime: Handle,
        data: PathBuf,
        quitting: Cancel,
    ) -> Self {
        let (locks, stores, awake, warming, unsettled, settling, pruning, previews, captures) = Default::default();
        Self {
            db,
            clock,
            events,
            runtime,
            data,
            quitting,
            locks,
            stores,
            awake,
            warming,
            unsettled,
            settling,
            pruning,
            previews,
            captures,
        }
    }

    pub fn data_directory(&self) -> &Path {
        &self.data
    }

    /// A private folder for a call's temporary files. What a crash leaves of them goes at the next start.
    pub fn scratch(&self) -> io::Result<TempDir> {
        let place = self.data.join(SCRATCH);
        fs::create_dir_all(&place).and_then(|()| tempfile::tempdir_in(place))
    }

    /// Checks that a thread can work in the folder, and returns its one true name.
    pub fn resolve(&self, given: &str) -> Result<String> {
        let refuse = |why: String| Err(ApiError::folder_unavailable(why));
        let folder = match dunce::canonicalize(from_home(given)) {
            Ok(folder) if folder.is_dir() => folder,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return refuse(format!("the folder {given} does not exist; create it, or pick another"));
            }
            Err(source) if source.kind() != ErrorKind::NotADirectory => {
                return refuse(Error::FolderUnreadable { folder: given.into(), source }.to_string());
            }
            _ => return refuse(format!("{given} is not a folder; pick a folder")),
        };
        respool_checkpoints::check_folder(&folder).map_err(ApiError::folder_unavailable)?;
        if folder.starts_with(&self.data) {
            return refuse(format!("{given} is part of Respool's own data directory; pick a folder outside it"));
        }
        if folder.iter().any(|name| name == ".git") {
            return refuse(format!(
                "{given} is part of a .git, which Respool never changes; pick the project's folder"
            ));
        }
        folder_text(&folder)
    }

    /// Why nothing can work in a known folder just now, and whether that is because it is away.
    pub fn problem(&self, folder: &str) -> Result<Option<(String, Option<FolderAway>)>> {
        let Err(error) = self.store(folder)?.check_folder() else { return Ok(None) };
        let away = matches!(error, Error::FolderMissing(_) | Error::NotAFolder(_) | Error::FolderAway(_));
        let away = away.then(|| FolderAway { found_at: self.resolve(folder).ok().filter(|found| found != folder) });
        let has_moved = away.as_ref().is_some_and(|away| away.found_at.is_some());
        let moved = || format!("the folder {folder} has moved; locate it, or put it back in its place");
        Ok(Some((if has_moved { moved() } else { error.to_string() }, away)))
    }

    pub fn check(&self, folder: &str) -> Result<()> {
        self.store(folder)?.check_folder().map_err(ApiError::folder_unavailable)
    }

    pub fn is_unmounted(&self, folder: &str) -> bool {
        self.store(folder).is_ok_and(|store| matches!(store.check_folder(), Err(Error::FolderAway(_))))
    }

    pub fn is_away(&self, folder: &str) -> bool {
        matches!(self.problem(folder), Ok(Some((_, Some(_)))))
    }

    /// The folders that are away and still have a thread, whose checkpoints wait for them to be back.
    pub fn all_away(&self) -> Result<Vec<String>> {
        let usage = self.db.read(ledger::retention::usage)?.into_iter().filter(|usage| usage.used_at.is_some());
        Ok(usage.map(|usage| usage.folder).filter(|folder| self.is_away(folder)).collect())
    }

    /// Where the folders that Respool makes go: in sight of the user, and outside both its data and any `project`.
    pub fn place_for_new(&self, project: Option<&Path>) -> PathBuf {
        let is_outside =
            |place: &PathBuf| [Some(&*self.data), project].into_iter().flatten().all(|other| !place.starts_with(other));
        let places =
            [dirs::home_dir().map(|home| home.join("Respool")), Some(self.data.with_file_name("Respool folders"))];
        places.into_iter().flatten().find(is_outside).unwrap_or_else(|| "/var/tmp/Respool".into())
    }

    pub fn store(&self, folder: &str) -> Result<Arc<Store>> {
        if let Some(store) = self.stores.lock().get(folder) {
            return Ok(store.clone());
        }
        let store = self.open_store(folder, folder)?;
        store.listen(announce::changes(&self.runtime, &self.events, folder));
        Ok(self.stores.lock().entry(folder.to_owned()).or_insert(store).clone())
    }

    /// The checkpoints of `folder`, as those of the files at `place`.
    pub fn open_store(&self, folder: &str, place: &str) -> Result<Arc<Store>> {
        let unknown = || format!("no thread has worked in {folder}; give the folder as its thread does");
        let row = self.db.read(|db| db::folders::get(db, folder))?;
        let row = row.ok_or_else(|| ApiError::new(ErrorCode::NotFound, unknown()))?;
        let open = if row.is_file { Store::of_file } else { Store::new };
        Ok(open(Path::new(place), &self.data.join("checkpoints").join(row.store), &self.data))
    }

    /// Lets go of all that is in memory about a folder, because it has moved.
    pub fn forget(&self, lock: &FolderLock, folder: &str) {
        debug_assert!(crate::model::are_shared(lock.folder(), folder));
        self.awake.lock().retain(|awake| awake != folder);
        self.unsettled.lock().remove(folder);
        self.stores.lock().remove(folder);
    }

    /// Waits for any restore in a shared folder.
    pub fn lock_to_capture(&self, folder: &str, cancel: &Cancel) -> Result<FolderLock<'_>, Failure> {
        self.locks.lock(folder, false, cancel).ok_or(Failure::Stopped)
    }

    /// Waits for any capture or restore in a shared folder, and keeps starting turns waiting.
    pub fn lock_to_restore(&self, folder: &str, cancel: &Cancel) -> Result<FolderLock<'_>, Failure> {
        self.locks.lock(folder, true, cancel).ok_or(Failure::Stopped)
    }

    pub fn is_awake(&self, folder: &str) -> bool {
        self.awake.lock().iter().any(|awake| awake == folder)
    }

    /// Keeps checkpoints that no ledger entry names while a dialog shows their diffs.
    pub fn keep_previews(&self, folder: &str, checkpoints: impl IntoIterator<Item = Checkpoint>) {
        let mut previews = self.previews.lock();
        for checkpoint in checkpoints {
            // Or looking at an unchanged folder again and again would push the others out.
            previews.retain(|(of, other)| of != folder || other.id() != checkpoint.id());
            previews.push_back((folder.to_owned(), checkpoint));
        }
        let excess = previews.len().saturating_sub(MOST_PREVIEWS);
        previews.drain(..excess);
    }

    /// For when the space of what they refer to is wanted.
    pub fn drop_previews(&self) {
        self.previews.lock().clear();
    }

    pub fn captures_since_pruning(&self, folder: &str) -> u32 {
        self.captures.lock().get(folder).copied().unwrap_or(0)
    }

    /// As [`Store::prune`].
    pub fn prune(
        &self,
        folder: &str,
        pruning: Pruning,
        keep: impl FnOnce() -> Option<Vec<CheckpointId>>,
    ) -> Result<(), Failure> {
        let _not_relocating = self.pruning.lock();
        self.captures.lock().remove(folder);
        let pruned = self.store(folder)?.prune(pruning, keep);
        if !self.is_awake(folder) {
            self.rest(folder);
        }
        Ok(pruned?)
    }

    /// Finishes what a warm-up left undone. As [`Store::copy_borrowed`].
    pub fn copy_borrowed(&self, folder: &str) -> Result<(), Failure> {
        let _not_relocating = self.pruning.lock();
        let store = self.store(folder)?;
        if !store.is_borrowing() || self.warming.lock().contains(folder) {
            return Ok(());
        }
        let copied = store.copy_borrowed(&self.limits(Purpose::Checkpoint, &self.quitting)?);
        if !self.is_awake(folder) {
            self.rest(folder);
        }
        Ok(copied?)
    }

    /// For while a store changes hands: a pruning under its old name would find that it has nothing to keep.
    pub fn pause_pruning(&self) -> MutexGuard<'_, ()> {
        self.pruning.lock()
    }

    pub fn rest_all(&self) {
        let awake = std::mem::take(&mut *self.awake.lock());
        awake.iter().for_each(|folder| self.rest(folder));
    }

    fn rest(&self, folder: &str) {
        let store = self.stores.lock().get(folder).cloned();
        if let Some(Err(error)) = store.map(|store| store.rest()) {
            tracing::warn!("the next checkpoint of {folder} will be slower: {error}");
        }
    }

    fn wake(&self, folder: &str) {
        let idlest = {
            let mut awake = self.awake.lock();
            awake.retain(|other| other != folder);
            awake.push_back(folder.to_owned());
            if awake.len() > MOST_AWAKE { awake.pop_front() } else { None }
        };
        idlest.inspect(|idlest| self.rest(idlest));
    }
}
