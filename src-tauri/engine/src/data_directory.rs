//! Where Respool keeps its data, and the lock that makes this process its only writer.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::{env, io};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("there is no home directory to keep data in; set RESPOOL_HOME to a directory")]
    NoHome,
    #[error("could not use the data directory {} ({source}); make it writable, or set RESPOOL_HOME to another", path.display())]
    Directory { path: PathBuf, source: io::Error },
    #[error("another Respool is already using {}; quit that one, or set RESPOOL_HOME to another directory", .0.display())]
    InUse(PathBuf),
    #[error("{} was written by a newer Respool, and has been left untouched; install that version or a later one", .0.display())]
    Newer(PathBuf),
    #[error("{} is damaged ({why}), and has been left untouched; put back a backup, or move the whole directory away to start afresh", path.display())]
    Damaged { path: PathBuf, why: String },
    #[error("could not open {} ({source}); free some space if the disk is full, and check that the file is writable", path.display())]
    Database { path: PathBuf, source: rusqlite::Error },
    #[error("could not start a thread ({0}); close some programs and try again")]
    Thread(io::Error),
}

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
    pub fn lock() -> Result<Self, OpenError> {
        let path = data_directory()?;
        let unusable = |source| OpenError::Directory { path: path.clone(), source };
        let lock = File::options().create(true).append(true).open(path.join("lock")).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(OpenError::InUse(path)),
            Err(TryLockError::Error(source)) => Err(unusable(source)),
        }
    }
}
