//! Linux and macOS.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use parking_lot::Mutex;
use rustix::fs::{self, Access, AtFlags, FileType, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::{Listed, Stamp, Type};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Stat {
    pub stamp: Stamp,
    pub device: u64,
    pub has_other_names: bool,
    owner: u32,
    group: u32,
}

impl Stat {
    pub fn of(file: &File) -> io::Result<Self> {
        Ok(fs::fstat(file)?.into())
    }

    pub(super) fn at(path: &Path) -> io::Result<Self> {
        Ok(fs::stat(path)?.into())
    }

    /// Whether this process may change its mode.
    pub fn is_ours(&self) -> bool {
        let user = rustix::process::geteuid();
        user.is_root() || user.as_raw() == self.owner
    }

    /// Gives `file`, whose stat is `own`, this one's owner and group, as far as the user may.
    pub fn lend_owner(&self, own: &Self, file: &File) {
        if (self.owner, self.group) != (own.owner, own.group)
            && std::os::unix::fs::fchown(file, Some(self.owner), Some(self.group)).is_err()
        {
            let _ = std::os::unix::fs::fchown(file, None, Some(self.group));
        }
    }
}

impl From<fs::Stat> for Stat {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between platforms")]
    fn from(stat: fs::Stat) -> Self {
        let time = |seconds: i64, nanoseconds: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(nanoseconds);
        let stamp = Stamp {
            inode: stat.st_ino as u64,
            size: stat.st_size as u64,
            mode: stat.st_mode as u32,
            modified: time(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: time(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        };
        let (owner, group) = (stat.st_uid, stat.st_gid);
        Self { stamp, device: stat.st_dev as u64, has_other_names: stat.st_nlink > 1, owner, group }
    }
}

/// An open directory. Every `name` is one component.
pub struct Dir(OwnedFd);

const DIRECTORY: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY).union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);

impl Dir {
    pub fn root(folder: &Path) -> Result<Self> {
        let opened = fs::open(folder, DIRECTORY, Mode::empty()).map(Self);
        // Listing takes the right to read, and reaching what is listed takes the right to search.
        let searched = opened.and_then(|dir| fs::statat(&dir.0, ".", AtFlags::empty()).map(|_| dir));
        searched.map_err(|error| match error {
            Errno::NOENT => Error::FolderMissing(folder.to_owned()),
            Errno::NOTDIR | Errno::LOOP => Error::NotAFolder(folder.to_owned()),
            _ => Error::FolderUnreadable { folder: folder.to_owned(), source: error.into() },
        })
    }

    pub fn open_dir(&self, name: &[u8]) -> io::Result<Self> {
        Ok(Self(fs::openat(&self.0, name, DIRECTORY, Mode::empty())?))
    }

    /// As [`Self::open_dir`], but quicker, since no watcher is told of it. The result cannot be synced or have its mode
    /// set, and only [`Self::list`] finds out whether it may be read.
    #[cfg(target_os = "linux")]
    pub fn enter(&self, name: &[u8]) -> io::Result<Self> {
        Ok(Self(fs::openat(&self.0, name, DIRECTORY | OFlags::PATH, Mode::empty())?))
    }

    /// Opens the directory at a path of any depth below this one.
    pub fn descend(&self, path: &[u8]) -> io::Result<Self> {
        let path = if path.is_empty() { b"." } else { path };
        #[cfg(target_os = "linux")]
        if let Ok(dir) = fs::openat2(&self.0, path, DIRECTORY, Mode::empty(), fs::ResolveFlags::NO_SYMLINKS) {
            return Ok(Self(dir));
        }
        // Name by name, which works on any kernel and past the longest path that one call takes.
        path.split(|&byte| byte == b'/').try_fold(self.open_dir(b".")?, |dir, name| dir.open_dir(name))
    }

    /// Sorted.
    pub fn list(&self) -> io::Result<Vec<Listed>> {
        let mut listed = Vec::new();
        for entry in fs::Dir::new(self.open_dir(b".")?.0)? {
            let entry = entry?;
            let kind = match entry.file_type() {
                FileType::RegularFile => Some(Type::File),
                FileType::Directory => Some(Type::Folder),
                _ => None,
            };
            match entry.file_name().to_bytes() {
                b"." | b".." => {}
                name => listed.push(Listed { name: name.into(), kind }),
            }
        }
        listed.sort_unstable();
        Ok(listed)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        Ok(fs::fstat(&self.0)?.into())
    }

    /// The number of its mount in the system's list of them, which only Linux has.
    pub(super) fn mount_id(&self) -> Option<u64> {
        let facts = std::fs::read_to_string(format!("/proc/thread-self/fdinfo/{}", self.0.as_raw_fd())).ok()?;
        facts.lines().find_map(|line| line.strip_prefix("mnt_id:")?.trim().parse().ok())
    }

    pub fn stat(&self, name: &[u8]) -> io::Result<Stat> {
        Ok(fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?.into())
    }

    /// Does not block, should the name have become a pipe.
    pub fn open_file(&self, name: &[u8]) -> io::Result<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        // Noting the access would have the disk write every inode of the project. Only the owner may waive that.
        #[cfg(target_os = "linux")]
        match fs::openat(&self.0, name, flags | OFlags::NOATIME, Mode::empty()) {
            Err(Errno::PERM) => {}
            opened => return Ok(opened?.into()),
        }
        Ok(fs::openat(&self.0, name, flags, Mode::empty())?.into())
    }

    pub fn read_link(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        Ok(fs::readlinkat(&self.0, name, Vec::new())?.into_bytes())
    }

    /// The new file is private until its mode is set.
    pub fn create_file(&self, name: &[u8]) -> io::Result<File> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        Ok(fs::openat(&self.0, name, flags, Mode::RUSR | Mode::WUSR)?.into())
    }

    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        Ok(fs::symlinkat(target, &self.0, name)?)
    }

    pub fn create_dir(&self, name: &[u8]) -> io::Result<()> {
        Ok(fs::mkdirat(&self.0, name, Mode::RWXU)?)
    }

    pub fn remove_file(&self, name: &[u8]) -> io::Result<()> {
        Ok(fs::unlinkat(&self.0, name, AtFlags::empty())?)
    }

    pub fn remove_dir(&self, name: &[u8]) -> io::Result<()> {
        Ok(fs::unlinkat(&self.0, name, AtFlags::REMOVEDIR)?)
    }

    /// Fails rather than replace anything.
    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        match fs::renameat_with(&self.0, name, &to.0, new_name, RenameFlags::NOREPLACE) {
            // Some file systems, NFS among them, cannot promise that themselves.
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => {
                // Where case does not count, two of a restore's own renames can aim at one name.
                static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
                let _turn = ONE_AT_A_TIME.lock();
                match to.stat(new_name) {
                    Ok(_) => Err(Errno::EXIST.into()),
                    Err(_) => Ok(fs::renameat(&self.0, name, &to.0, new_name)?),
                }
            }
            result => Ok(result?),
        }
    }

    pub fn set_permissions(&self, mode: u32) -> io::Result<()> {
        set_permissions(&self.0, mode)
    }

    /// Asks the system whether this process could add a name here.
    pub fn check_writable(&self) -> io::Result<()> {
        Ok(fs::accessat(&self.0, ".", Access::WRITE_OK | Access::EXEC_OK, AtFlags::empty())?)
    }

    pub fn free_bytes(&self) -> io::Result<u64> {
        Ok(available(&fs::fstatvfs(&self.0)?))
    }

    pub fn sync(&self) -> io::Result<()> {
        match sync_file(&self.0) {
            // Not every file system can sync a directory.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::INVAL) => Ok(()),
            result => result,
        }
    }

    /// Only for a file system that [`Self::is_local`].
    pub fn sync_file_system(&self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        return Ok(fs::syncfs(&self.0)?);
        #[cfg(not(target_os = "linux"))]
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether this is a file system known to stamp a directory for every name that comes or goes, and to tell a
    /// watcher of every change. Network and FUSE file systems do neither, and macOS reports late and out of order.
    #[allow(clippy::unnecessary_cast, reason = "the field's type differs between platforms")]
    pub fn is_local(&self) -> bool {
        const EXT: u32 = 0xEF53;
        const XFS: u32 = 0x5846_5342;
        const BTRFS: u32 = 0x9123_683E;
        const F2FS: u32 = 0xF2F5_2010;
        const ZFS: u32 = 0x2FC1_2FC1;
        const TMPFS: u32 = 0x0102_1994;
        const OVERLAY: u32 = 0x794C_7630;
        let known = |system: fs::StatFs| [EXT, XFS, BTRFS, F2FS, ZFS, TMPFS, OVERLAY].contains(&(system.f_type as u32));
        cfg!(target_os = "linux") && fs::fstatfs(&self.0).is_ok_and(known)
    }
}

/// Leaves a mode that is right alone, since a file system without modes refuses to set one.
pub fn set_permissions(file: impl AsFd, mode: u32) -> io::Result<()> {
    if Stat::from(fs::fstat(&file)?).stamp.permissions() != mode {
        fs::fchmod(file, Mode::from_raw_mode(mode as _))?;
    }
    Ok(())
}

/// Fills as much of the buffer as the file has from `offset` on.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    std::os::unix::fs::DirBuilderExt::mode(std::fs::DirBuilder::new().recursive(true), 0o700).create(path)
}

/// Closes a directory of the user's to everybody else.
pub fn make_private(path: &Path) -> io::Result<()> {
    let mode = Stat::at(path)?.stamp.permissions();
    if mode & 0o077 == 0 { Ok(()) } else { set_permissions(File::open(path)?, mode & 0o700) }
}

/// `None` where files have no such mode.
pub fn is_executable(file: &Metadata) -> Option<bool> {
    Some(file.mode() & 0o100 != 0)
}

pub fn sync_file(file: impl AsFd) -> io::Result<()> {
    // There a plain sync stops at the drive's cache, but is all that some file systems have.
    #[cfg(target_os = "macos")]
    if fs::fcntl_fullfsync(&file).is_ok() {
        return Ok(());
    }
    Ok(rustix::io::retry_on_intr(|| fs::fsync(&file))?)
}

pub fn sync_dir(path: &Path) -> io::Result<()> {
    Dir(File::open(path)?.into()).sync()
}

/// The space that this user may still take on the file system of `path`.
pub fn free_bytes(path: &Path) -> io::Result<u64> {
    Ok(available(&fs::statvfs(path)?))
}

/// Tells the file system at a mount point from most others: by its own id if that lasts, and by its size if not.
pub(super) fn volume_id(point: &Path, has_lasting_id: bool) -> Option<u64> {
    fs::statvfs(point).ok().map(|system| if has_lasting_id { system.f_fsid } else { system.f_blocks })
}

fn available(system: &fs::StatVfs) -> u64 {
    // A file system that does not know its size reports none.
    if system.f_blocks == 0 { u64::MAX } else { system.f_bavail.saturating_mul(system.f_frsize) }
}

/// Whether the path is not there, or is reached only through something that is not a directory.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP))
}

/// Whether the process ran out of something, which says nothing about the file that it was at.
pub fn is_exhaustion(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE | Errno::NOMEM))
}

/// Whether another program keeps the file from being replaced, which none can here.
pub fn is_in_use(_path: &Path) -> bool {
    false
}

/// The way out of an error that is particular to the system.
pub fn remedy(error: &io::Error) -> Option<&'static str> {
    let is_barred = cfg!(target_os = "macos") && Errno::from_io_error(error) == Some(Errno::PERM);
    is_barred.then_some("unlock it in Finder, or let Respool use its folder under Privacy & Security")
}

/// macOS starts an app with room for 256 open files, fewer than a parallel walk can hold.
pub fn allow_many_open_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    if cfg!(target_os = "macos") {
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current.map(|current| current.max(10_240).min(maximum.unwrap_or(u64::MAX)));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
    }
}

/// For a program that works out of the user's sight.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    Command::new(program)
}

/// Takes a path as git prints it, or as a checkpoint holds it.
pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// A relative path as a checkpoint holds it.
pub fn as_bytes(path: &Path) -> Cow<'_, [u8]> {
    path.as_os_str().as_bytes().into()
}
