//! The operating system's part. A project is reached through open directories, and no symlink in it is followed.
//!
//! Each system's file offers the same items. `unix.rs` says what they promise, and `windows.rs` where it differs.

mod mounts;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

pub use self::mounts::{Mount, Mounts};
pub use self::native::*;
use crate::error::Result;

/// The bits of a Unix mode that give the type, and three of their values.
const TYPE: u32 = 0o170_000;
const FILE: u32 = 0o100_000;
const LINK: u32 = 0o120_000;
const FOLDER: u32 = 0o040_000;

/// How old a precise stamp must be to be trusted. Far more than a tick, because a long write stamps the file when it begins.
pub const SETTLING_TIME: Duration = Duration::from_millis(250);

/// What changes whenever a file does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub inode: u64,
    pub size: u64,
    mode: u32,
    /// Nanoseconds since 1970, wrapping.
    modified: i64,
    changed: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    File,
    Link,
    Folder,
    Special,
}

/// A name in a directory.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub name: Box<[u8]>,
    /// Set if the listing itself says that it is a regular file or a folder, which not every system's does.
    pub kind: Option<Type>,
}

impl Dir {
    #[cfg(not(target_os = "linux"))]
    pub fn enter(&self, name: &[u8]) -> io::Result<Self> {
        self.open_dir(name)
    }

    /// Sorted.
    pub fn names(&self) -> io::Result<Vec<Box<[u8]>>> {
        Ok(self.list()?.into_iter().map(|listed| listed.name).collect())
    }
}

impl Stamp {
    /// Stands for a regular file that has only been listed.
    pub const OF_LISTED_FILE: Self = Self { inode: 0, size: 0, mode: FILE, modified: 0, changed: 0 };

    /// Follows symlinks.
    pub fn of(path: &Path) -> Option<Self> {
        Stat::at(path).ok().map(|stat| stat.stamp)
    }

    pub fn kind(&self) -> Type {
        match self.mode & TYPE {
            FILE => Type::File,
            LINK => Type::Link,
            FOLDER => Type::Folder,
            _ => Type::Special,
        }
    }

    pub fn permissions(&self) -> u32 {
        self.mode & 0o7777
    }

    /// Whether a write after `now` is sure to change the stamp. One in the same clock tick would not.
    pub fn is_settled(&self, now: SystemTime, local: bool) -> bool {
        let precise = local && self.changed % 1_000_000_000 != 0;
        let margin = if precise { SETTLING_TIME } else { Duration::from_secs(3) };
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as i64;
        [self.modified, self.changed].iter().all(|time| u128::from(now.abs_diff(*time)) > margin.as_nanos())
    }
}

/// Checks that `folder` is a folder that can be read, and not a link to one.
pub fn check_folder(folder: &Path) -> Result<()> {
    Dir::root(folder).map(drop)
}

/// A file's mode as a checkpoint would record it.
pub fn permissions(path: &Path) -> Option<u32> {
    Stamp::of(path).map(|stamp| stamp.permissions())
}

/// Turns "it is not there" into `None`.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(error),
    }
}

/// False if the name was taken, or its folder is gone. Trying tells that where asking cannot: a system may go on
/// answering for another spelling of a name that has been removed.
pub fn was_free(attempt: io::Result<()>) -> io::Result<bool> {
    match if_present(attempt) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        done => Ok(done?.is_some()),
    }
}
