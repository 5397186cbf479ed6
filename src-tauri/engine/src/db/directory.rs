//! Where Respool keeps its data, and the lock that makes this process its only writer.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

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
        let unusable = |source| OpenError::Directory { path: path.clone(), source };
        let lock = File::options().create(true).append(true).open(path.join("lock")).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(path)),
            Err(TryLockError::Error(source)) => Err(unusable(source)),
        }
    }
}
