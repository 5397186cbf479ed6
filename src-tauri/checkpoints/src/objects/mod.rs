//! The object store: a bare git repository.
//!
//! git2 makes the repository, and reads whatever git can write. This module writes the objects itself,
//! as whole packs, so that a checkpoint costs a few syncs however many files it adds.

mod batch;
mod blob;
mod donor;
mod index;
mod inventory;
mod loan;
pub mod pack;
mod reader;
mod unstored;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};
use std::time::{Duration, SystemTime};

use git2::{ConfigLevel, Repository, RepositoryInitOptions};
use parking_lot::{RwLock, RwLockWriteGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::{NamedTempFile, TempDir};

pub use batch::Batch;
pub use blob::Blob;
pub use donor::Donor;
pub use index::INDEX_BYTES_AN_OBJECT;
pub use inventory::Inventory;
pub use loan::Loan;
pub use reader::{Indexes, Reader};
pub use unstored::{Origin, Unstored, UnstoredObject};

use crate::error::{Error, InStore, Result};
use crate::id::{CheckpointId, ObjectId};
use crate::limits::Cancel;
use crate::sys::{self, if_present};

/// A larger file is streamed into a loose object of its own, and never held whole.
pub const LARGE_BYTES: u64 = 4 << 20;

/// The time that each object file is given. Any later write moves it, which tells the store to check that file.
const SEAL: Duration = Duration::from_secs(1_000_000_000);

const REFS: &str = "refs/respool";

/// It is there from when a restore begins until it is settled.
pub const JOURNAL_FILE: &str = "journal-1";

/// The objects of one store, on disk and in previews. Its clones share them.
#[derive(Clone)]
pub struct Objects {
    pub layout: Layout,
    pub unstored: Unstored,
    pub indexes: Indexes,
    moving: Arc<RwLock<()>>,
}

impl Objects {
    pub fn new(directory: &Path) -> Self {
        let (unstored, indexes, moving) = Default::default();
        Self { layout: Layout(directory.to_owned()), unstored, indexes, moving }
    }

    /// Reads with no pruning or repair moving the objects about. A capture only adds to them, and may go on.
    pub fn read<T>(&self, cancel: &Cancel, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let _reading = cancel.wait_for(|patience| self.moving.try_read_recursive_for(patience))?;
        Reader::with(self, cancel, work)
    }

    /// As [`Self::lock_to_move`], unless that would mean waiting.
    pub fn try_lock_to_move(&self) -> Option<RwLockWriteGuard<'_, ()>> {
        self.moving.try_write()
    }

    /// Keeps readers out.
    pub fn lock_to_move(&self, cancel: &Cancel) -> Result<RwLockWriteGuard<'_, ()>> {
        cancel.wait_for(|patience| self.moving.try_write_for(patience))
    }
}

/// The repository's directory, and where things are in it.
#[derive(Clone)]
pub struct Layout(pub PathBuf);

impl Layout {
    pub fn packs(&self) -> PathBuf {
        self.0.join("objects/pack")
    }

    pub fn loose(&self, id: ObjectId) -> PathBuf {
        let name = id.to_string();
        self.0.join("objects").join(&name[..2]).join(&name[2..])
    }

    fn scratch(&self) -> PathBuf {
        self.0.join("scratch")
    }

    /// Makes the repository, or whatever is missing of it, and clears what a crash left half written.
    pub fn prepare(&self) -> Result<()> {
        if_present(fs::remove_dir_all(self.scratch())).in_store(&self.scratch())?;
        for directory in [self.scratch(), self.packs()] {
            sys::create_private_dir(&directory).in_store(&directory)?;
        }
        if self.open().is_err() {
            for damaged in ["HEAD", "HEAD.lock", "config", "config.lock"] {
                if_present(fs::remove_file(self.0.join(damaged))).in_store(&self.0)?;
            }
            let mut options = RepositoryInitOptions::new();
            Repository::init_opts(&self.0, options.bare(true).external_template(false)).in_store(&self.0)?;
            self.packs().ancestors().skip(1).take(3).try_for_each(sys::sync_dir).in_store(&self.0)?;
        }
        Ok(())
    }

    pub fn open(&self) -> Result<Repository> {
        configure_git2();
        Repository::open_bare(&self.0).in_store(&self.0)
    }

    /// Fails unless `reserve` bytes would still be free after writing `bytes`.
    pub fn check_room(&self, bytes: u64, reserve: u64) -> Result<()> {
        let existing = self.0.ancestors().find(|path| path.exists()).unwrap_or(&self.0);
        let free = sys::free_bytes(existing).in_store(existing)?;
        if free < bytes.saturating_add(reserve) { Err(Error::LowSpace) } else { Ok(()) }
    }

    pub fn temporary(&self) -> Result<NamedTempFile> {
        let create = || NamedTempFile::new_in(self.scratch());
        create().or_else(|_| sys::create_private_dir(&self.scratch()).and_then(|()| create())).in_store(&self.0)
    }

    pub fn temporary_dir(&self) -> Result<TempDir> {
        TempDir::new_in(self.scratch()).in_store(&self.0)
    }

    /// Puts a finished file in its place, its content on disk first. The caller syncs the directory.
    pub fn install(&self, file: NamedTempFile, path: &Path) -> Result<()> {
        seal(file.as_file()).and_then(|()| file.as_file().sync_all()).in_store(path)?;
        file.persist(path).map(drop).map_err(|failure| failure.error).in_store(path)
    }

    pub fn install_bytes(&self, bytes: &[u8], path: &Path) -> Result<()> {
        let mut file = self.temporary()?;
        file.write_all(bytes).in_store(path)?;
        self.install(file, path)
    }

    /// Saves a value that is no git object, behind a checksum that also covers the name and so its format version.
    pub fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.0.join(name);
        let mut bytes = postcard::to_stdvec(value).map_err(io::Error::other).in_store(&path)?;
        bytes.extend(ObjectId::digest([name.as_bytes(), &bytes]).0);
        self.install_bytes(&bytes, &path)?;
        sys::sync_dir(&self.0).in_store(&self.0)
    }

    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.0.join(name);
        let Some(bytes) = if_present(fs::read(&path)).in_store(&path)? else { return Ok(None) };
        let checked =
            bytes.split_last_chunk().filter(|(body, sum)| ObjectId::digest([name.as_bytes(), body]).0 == **sum);
        let value = checked.and_then(|(body, _)| postcard::from_bytes(body).ok());
        value.map(Some).ok_or_else(|| io::Error::other("it is damaged; delete it to go on")).in_store(&path)
    }

    pub fn discard(&self, name: &str) -> Result<()> {
        let path = self.0.join(name);
        if_present(fs::remove_file(&path)).map(drop).in_store(&path)
    }

    /// Lets plain git find the checkpoint. Respool itself goes by the ids that its caller keeps.
    pub fn add_ref(&self, id: CheckpointId) -> Result<()> {
        let (refs, text) = (self.0.join(REFS), format!("{id}\n"));
        let path = refs.join(text.trim_end());
        if fs::metadata(&path).is_ok_and(|written| written.len() > 0) {
            return Ok(());
        }
        if !self.0.join("HEAD").is_file() {
            self.prepare()?;
        }
        // git2 would open the repository and every pack's index for this.
        let mut file = self.temporary()?;
        sys::create_private_dir(&refs).and_then(|()| file.write_all(text.as_bytes())).in_store(&path)?;
        file.persist(&path).map(drop).map_err(|failure| failure.error).in_store(&path)
    }

    pub fn retain_refs(&self, keep: impl Fn(CheckpointId) -> bool) -> Result<()> {
        for name in list(&self.0.join(REFS))? {
            if !name.parse().is_ok_and(&keep) {
                self.discard(&format!("{REFS}/{name}"))?;
            }
        }
        Ok(())
    }
}

fn list(directory: &Path) -> Result<Vec<String>> {
    let entries = if_present(fs::read_dir(directory)).in_store(directory)?.into_iter().flatten();
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names.collect::<io::Result<_>>().in_store(directory)
}

fn seal(file: &fs::File) -> io::Result<()> {
    file.set_modified(SystemTime::UNIX_EPOCH + SEAL)
}

/// Returns the file's size, if it is there and has not been written since it was sealed.
fn sealed_size(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    (metadata.modified().ok()? == SystemTime::UNIX_EPOCH + SEAL).then_some(metadata.len())
}

#[allow(unsafe_code, reason = "git2's global options are unsafe to set while it is in use")]
fn configure_git2() {
    static CONFIGURED: Once = Once::new();
    CONFIGURED.call_once(|| {
        // A cached object would hide damage to the stored one.
        git2::opts::enable_caching(false);
        // SAFETY: every repository is opened after this has returned.
        let results = unsafe {
            [
                // The user's git settings, a broken file included, have no say in the store.
                git2::opts::set_search_path(ConfigLevel::System, ""),
                git2::opts::set_search_path(ConfigLevel::XDG, ""),
                git2::opts::set_search_path(ConfigLevel::Global, ""),
                git2::opts::set_verify_owner_validation(false),
            ]
        };
        results.into_iter().filter_map(Result::err).for_each(|error| tracing::warn!("could not set up git2: {error}"));
    });
}
