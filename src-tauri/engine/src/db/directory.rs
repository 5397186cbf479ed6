//! Where Respool keeps its data, and the lock that makes this process its only writer.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::model::OpenError;

pub struct DataDirectory {
    /// With symlinks resolved.
    pub path: PathBuf,
    _lock: File,
}

/// Makes the directory if need be, and keeps other users out of it. Returns it with symlinks resolved.
pub fn data_directory() -> Result<PathBuf, OpenError> {
    let chosen = env::var_os("RESPOOL_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let path = chosen.or_else(|| Some(dirs::data_local_dir()?.join("respool"))).ok_or(OpenError::NoHome)?;
    let made = fs::create_dir_all(&path).and_then(|()| respool_checkpoints::os::make_private(&path));
    made.and_then(|()| dunce::canonicalize(&path)).map_err(|source| OpenError::Directory { path, source })
}

impl DataDirectory {
    /// `path` must have its symlinks resolved.
    pub fn lock(path: PathBuf) -> Result<Self, OpenError> {
        match try_lock(&path.join("lock")) {
            Ok(Some(lock)) => Ok(Self { path, _lock: lock }),
            Ok(None) => Err(OpenError::InUse(path)),
            Err(source) => Err(OpenError::Directory { path, source }),
        }
    }
}

/// The lock lasts as long as the file is open. `None` if another has it.
pub fn try_lock(file: &Path) -> io::Result<Option<File>> {
    let lock = File::options().create(true).append(true).open(file)?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
