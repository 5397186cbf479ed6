//! The folders that threads work in, and the way to their checkpoints.

mod announce;
mod capture;
mod lock;
mod search;

use std::collections::{HashMap, HashSet, VecDeque};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use respool_checkpoints::{Checkpoint, Error, Skipped, Store};

pub use capture::{Failure, RESERVE_BYTES, RESTORE_RESERVE_BYTES};
pub use lock::FolderLock;

use crate::api::{ApiError, ErrorCode, SkippedPath};
use crate::{Engine, Result, db};

/// How many folders keep their cache in memory and their watches set.
const MOST_AWAKE: usize = 6;
const MOST_LOOKS: usize = 32;

#[derive(Default)]
pub struct Folders {
    locks: lock::Locks,
    stores: Mutex<HashMap<String, Arc<Store>>>,
    /// The one used last is at the back.
    awake: Mutex<VecDeque<String>>,
    warming: Mutex<HashSet<String>>,
    /// Folders with a restore that could not be settled, which no capture may see half done.
    unsettled: Mutex<HashSet<String>>,
    /// The newest is at the back.
    looks: Mutex<VecDeque<Checkpoint>>,
}

/// Whether two folders, with their symlinks resolved, are the same or one contains the other.
pub fn are_shared(a: &str, b: &str) -> bool {
    Path::new(a).starts_with(b) || Path::new(b).starts_with(a)
}

/// A folder's path as the API carries it.
pub fn folder_text(folder: &Path) -> Result<String> {
    let not_text = || unavailable(format!("the path {} is not valid UTF-8; rename the folder", folder.display()));
    folder.to_str().map(str::to_owned).ok_or_else(not_text)
}

pub fn describe_skipped(skipped: &[Skipped]) -> Vec<SkippedPath> {
    skipped.iter().map(|skip| SkippedPath { path: skip.path.to_string(), reason: skip.reason.to_string() }).collect()
}

fn unavailable(message: impl ToString) -> ApiError {
    ApiError::new(ErrorCode::FolderUnavailable, message.to_string())
}

impl Folders {
    pub fn is_awake(&self, folder: &str) -> bool {
        self.awake.lock().iter().any(|awake| awake == folder)
    }

    /// Keeps checkpoints that no ledger entry names from being pruned while a dialog shows their diffs.
    pub fn keep_for_a_look(&self, checkpoints: impl IntoIterator<Item = Checkpoint>) {
        let mut looks = self.looks.lock();
        looks.extend(checkpoints);
        let excess = looks.len().saturating_sub(MOST_LOOKS);
        looks.drain(..excess);
    }

    /// For when their space is wanted.
    pub fn end_looks(&self) {
        self.looks.lock().clear();
    }

    pub fn rest_all(&self) {
        let awake = std::mem::take(&mut *self.awake.lock());
        awake.iter().for_each(|folder| self.rest(folder));
    }

    pub fn rest(&self, folder: &str) {
        let store = self.stores.lock().get(folder).cloned();
        if let Some(Err(error)) = store.map(|store| store.rest()) {
            tracing::warn!("the next checkpoint of {folder} will be slower: {error}");
        }
    }

    fn wake(&self, folder: &str) {
        let mut awake = self.awake.lock();
        awake.retain(|other| other != folder);
        awake.push_back(folder.to_owned());
        let idlest = if awake.len() > MOST_AWAKE { awake.pop_front() } else { None };
        drop(awake);
        idlest.inspect(|idlest| self.rest(idlest));
    }
}

impl Engine {
    /// Checks that a thread can work in the folder, and returns its one true name.
    pub(crate) fn resolve_folder(&self, given: &str) -> Result<String> {
        let folder = dunce::canonicalize(given).map_err(|source| match source.kind() {
            ErrorKind::NotFound => {
                unavailable(format!("the folder {given} does not exist; create it, or pick another"))
            }
            ErrorKind::NotADirectory => unavailable(Error::NotAFolder(given.into())),
            _ => unavailable(Error::FolderUnreadable { folder: given.into(), source }),
        })?;
        respool_checkpoints::check_folder(&folder).map_err(unavailable)?;
        if folder.starts_with(&self.data.path) {
            return Err(unavailable(format!(
                "{given} is part of Respool's own data directory; pick a folder outside it"
            )));
        }
        if folder.iter().any(|name| name == ".git") {
            return Err(unavailable(format!(
                "{given} is part of a .git, which Respool never changes; pick the project's folder"
            )));
        }
        folder_text(&folder)
    }

    /// Where the folders that Respool makes go: in sight of the user, and outside both its data and any `project`.
    pub(crate) fn place_for_folders(&self, project: Option<&Path>) -> PathBuf {
        let is_outside = |place: &PathBuf| {
            [Some(&*self.data.path), project].into_iter().flatten().all(|other| !place.starts_with(other))
        };
        let places =
            [dirs::home_dir().map(|home| home.join("Respool")), Some(self.data.path.with_file_name("Respool folders"))];
        places.into_iter().flatten().find(is_outside).unwrap_or_else(|| "/var/tmp/Respool".into())
    }

    pub(crate) fn store(&self, folder: &str) -> Result<Arc<Store>> {
        if let Some(store) = self.folders.stores.lock().get(folder) {
            return Ok(store.clone());
        }
        let directory: PathBuf =
            self.data.path.join("checkpoints").join(db::folders::store_name(&self.db.read(), folder)?);
        let store = Store::new(Path::new(folder), &directory, &self.data.path);
        store.listen(self.announcer_of_changes(folder));
        Ok(self.folders.stores.lock().entry(folder.to_owned()).or_insert(store).clone())
    }

    /// Waits for any restore in a shared folder.
    pub(crate) fn lock_to_capture(&self, folder: &str) -> FolderLock<'_> {
        self.folders.locks.lock(folder, false)
    }

    /// Waits for any capture or restore in a shared folder, and keeps starting turns waiting.
    pub(crate) fn lock_to_restore(&self, folder: &str) -> FolderLock<'_> {
        self.folders.locks.lock(folder, true)
    }
}
