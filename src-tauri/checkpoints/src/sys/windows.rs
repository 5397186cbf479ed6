//! Windows, which reaches files by their full paths, has no modes, and lets a program lock the files that it has open.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::{FileExt, FileTypeExt, OpenOptionsExt};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use bstr::ByteSlice;
use winsafe::co::{self, ERROR};

use super::{FILE, FOLDER, LINK, Listed, Stamp, Type};
use crate::error::{Error, Result};

/// Opens a folder as well as a file, and a link rather than its target.
const AS_IT_IS: u32 = co::FILE_FLAG::BACKUP_SEMANTICS.raw() | co::FILE_FLAG::OPEN_REPARSE_POINT.raw();
const SHARE_READ: u32 = co::FILE_SHARE::READ.raw();
const SHARE_WRITE: u32 = co::FILE_SHARE::WRITE.raw();
const SHARE_DELETE: u32 = co::FILE_SHARE::DELETE.raw();
/// For a folder, the right to add a file.
const WRITE_DATA: u32 = 0x2;
/// Renaming takes this right too.
const DELETE: u32 = 0x1_0000;

/// 1970, in the tenths of a microsecond since 1601 that Windows counts.
const UNIX_EPOCH: i64 = 116_444_736_000_000_000;
/// Ends the stored target of a link to a folder, which is a kind of its own.
const FOLDER_LINK: &str = "/";
/// How long to wait before each further attempt at a file that is in use.
const PAUSES: [Duration; 3] = [Duration::from_millis(10), Duration::from_millis(100), Duration::from_millis(500)];

#[derive(Clone, Copy, Debug)]
pub struct Stat {
    pub stamp: Stamp,
    pub device: u64,
    pub has_other_names: bool,
}

impl Stat {
    /// Of a mode there is only the read-only attribute, and the time of creation stands in for that of any change.
    pub fn of(file: &File) -> io::Result<Self> {
        let (metadata, facts) = (file.metadata()?, winapi_util::file::information(file)?);
        let mode = match metadata.file_type() {
            kind if kind.is_symlink() => LINK | 0o777,
            kind if kind.is_dir() => FOLDER | 0o755,
            _ if metadata.permissions().readonly() => FILE | 0o444,
            _ => FILE | 0o644,
        };
        let time = |ticks: Option<u64>| (ticks.unwrap_or_default() as i64).wrapping_sub(UNIX_EPOCH).wrapping_mul(100);
        let (modified, changed) = (time(facts.last_write_time()), time(facts.creation_time()));
        let stamp = Stamp { inode: facts.file_index(), size: metadata.len(), mode, modified, changed };
        Ok(Self { stamp, device: facts.volume_serial_number(), has_other_names: facts.number_of_links() > 1 })
    }

    pub(super) fn at(path: &Path) -> io::Result<Self> {
        Self::of(&access(0).custom_flags(co::FILE_FLAG::BACKUP_SEMANTICS.raw()).open(path)?)
    }

    /// The mode that a folder is given never changes.
    pub fn is_ours(&self) -> bool {
        true
    }

    /// A new file takes its access rules from its folder, whoever owns it.
    pub fn lend_owner(&self, _own: &Self, _file: &File) {}
}

pub struct Dir {
    /// Verbatim, so that it may be of any length, and `nul` or `name.` is a name like any other.
    path: PathBuf,
    handle: File,
    /// The folders above it, held so that none can be swapped for a link.
    _above: Vec<File>,
}

impl Dir {
    pub fn root(folder: &Path) -> Result<Self> {
        let opened = Self::open(folder.to_owned(), SHARE_DELETE);
        opened.and_then(|dir| Ok(Self { path: folder.canonicalize()?, ..dir })).map_err(|source| match source.kind() {
            io::ErrorKind::NotFound => Error::FolderMissing(folder.to_owned()),
            io::ErrorKind::NotADirectory => Error::NotAFolder(folder.to_owned()),
            _ => Error::FolderUnreadable { folder: folder.to_owned(), source },
        })
    }

    /// For a walk, which must not keep anybody from renaming or removing the folder.
    pub fn open_dir(&self, name: &[u8]) -> io::Result<Self> {
        Self::open(self.child(name)?, SHARE_DELETE)
    }

    /// For a restore. No folder on the way can be moved while the result lives.
    pub fn descend(&self, path: &[u8]) -> io::Result<Self> {
        let mut names = path.split_str("/").filter(|name| !name.is_empty());
        names.try_fold(Self::open(self.path.clone(), 0)?, |parent, name| {
            let child = Self::open(parent.child(name)?, 0)?;
            Ok(Self { _above: parent._above.into_iter().chain([parent.handle]).collect(), ..child })
        })
    }

    fn open(path: PathBuf, share: u32) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        let handle =
            options.read(true).share_mode(SHARE_READ | SHARE_WRITE | share).custom_flags(AS_IT_IS).open(&path)?;
        if !handle.metadata()?.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self { path, handle, _above: Vec::new() })
    }

    /// Refuses a name that Windows would read as a path or a stream, as one from another system's store might be.
    fn child(&self, name: &[u8]) -> io::Result<PathBuf> {
        let name =
            name.to_str().ok().filter(|name| !name.contains(['\\', '/', ':']) && !["", ".", ".."].contains(name));
        Ok(self.path.join(name.ok_or(io::ErrorKind::InvalidFilename)?))
    }

    pub fn list(&self) -> io::Result<Vec<Listed>> {
        let listed = |entry: fs::DirEntry| Listed { name: entry.file_name().into_encoded_bytes().into(), kind: None };
        let mut listed: Vec<Listed> =
            fs::read_dir(&self.path)?.map(|entry| entry.map(listed)).collect::<io::Result<_>>()?;
        listed.sort_unstable();
        Ok(listed)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        Stat::of(&self.handle)
    }

    pub(super) fn mount_id(&self) -> Option<u64> {
        None
    }

    /// Asks the file itself, since what a listing says of one that is being written is out of date.
    pub fn stat(&self, name: &[u8]) -> io::Result<Stat> {
        let path = self.child(name)?;
        let file = access(0).open(&path)?;
        let mut stat = Stat::of(&file)?;
        // A junction reads as a link to a folder's full path, and would come back as a symlink.
        if stat.stamp.kind() == Type::Link && is_folder_link(&path)? && fs::read_link(&path)?.is_absolute() {
            stat.stamp.mode = stat.stamp.permissions();
        }
        Ok(stat)
    }

    pub fn open_file(&self, name: &[u8]) -> io::Result<File> {
        let path = self.child(name)?;
        // Looked at first and then opened plainly, or a compressed or cloud file would read as its placeholder.
        if path.symlink_metadata()?.is_symlink() {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        File::open(path)
    }

    pub fn read_link(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        let path = self.child(name)?;
        let target = fs::read_link(&path)?;
        let target = target.to_str().ok_or(io::ErrorKind::InvalidFilename)?.replace('/', "\\");
        Ok((target + if is_folder_link(&path)? { FOLDER_LINK } else { "" }).into())
    }

    pub fn create_file(&self, name: &[u8]) -> io::Result<File> {
        File::create_new(self.child(name)?)
    }

    pub fn create_link(&self, name: &[u8], target: &[u8]) -> io::Result<()> {
        let target = target.to_str().map_err(|_| io::ErrorKind::InvalidFilename)?;
        match target.strip_suffix(FOLDER_LINK) {
            Some(folder) => std::os::windows::fs::symlink_dir(folder, self.child(name)?),
            None => std::os::windows::fs::symlink_file(target, self.child(name)?),
        }
    }

    pub fn create_dir(&self, name: &[u8]) -> io::Result<()> {
        fs::create_dir(self.child(name)?)
    }

    pub fn remove_file(&self, name: &[u8]) -> io::Result<()> {
        let path = self.child(name)?;
        if is_folder_link(&path)? { self.remove_dir(name) } else { patiently(|| fs::remove_file(&path)) }
    }

    pub fn remove_dir(&self, name: &[u8]) -> io::Result<()> {
        let path = self.child(name)?;
        patiently(|| fs::remove_dir(&path))
    }

    pub fn rename(&self, name: &[u8], to: &Self, new_name: &[u8]) -> io::Result<()> {
        let (from, to) = (self.child(name)?, to.child(new_name)?);
        patiently(|| winsafe::MoveFileEx(text(&from)?, Some(text(&to)?), co::MOVEFILE::WRITE_THROUGH).map_err(os_error))
    }

    /// A folder's read-only attribute protects nothing, and is left as it is.
    pub fn set_permissions(&self, _mode: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn check_writable(&self) -> io::Result<()> {
        access(WRITE_DATA).open(&self.path).map(drop)
    }

    pub fn free_bytes(&self) -> io::Result<u64> {
        free_bytes(&self.path)
    }

    pub fn sync(&self) -> io::Result<()> {
        sync_dir(&self.path)
    }

    pub fn sync_file_system(&self) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Never: Windows tells a watcher of a write only once it reaches the disk.
    pub fn is_local(&self) -> bool {
        false
    }
}

/// Opens with exactly these rights. With none, a file can be asked about however it is locked.
fn access(rights: u32) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.access_mode(rights).custom_flags(AS_IT_IS);
    options
}

fn is_folder_link(path: &Path) -> io::Result<bool> {
    Ok(path.symlink_metadata()?.file_type().is_symlink_dir())
}

/// Virus scanners and indexers hold a file for a moment after it is written.
fn patiently(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for pause in PAUSES {
        match attempt() {
            Err(error) if is_locked(&error) => std::thread::sleep(pause),
            done => return done,
        }
    }
    attempt()
}

pub fn is_in_use(path: &Path) -> bool {
    // A running program can be renamed though not removed, which only asking to write shows. A read-only file refuses
    // that for its own reason.
    let attempt = |rights| access(rights).share_mode(SHARE_READ | SHARE_DELETE).open(path);
    [DELETE | WRITE_DATA, DELETE].into_iter().any(|rights| attempt(rights).is_err_and(|error| is_locked(&error)))
}

pub fn remedy(error: &io::Error) -> Option<&'static str> {
    if is_one_of(error, &[ERROR::PRIVILEGE_NOT_HELD]) {
        return Some("turn on Developer Mode in Windows' settings, which allows making links");
    }
    is_locked(error).then_some("close the program that is using it")
}

pub fn set_permissions(file: &File, mode: u32) -> io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    file.set_permissions(permissions)
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

/// It is as private as the folder that it is in.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Leaves a new folder to its owner, the system and the administrators. One that is in use keeps its rules.
pub fn make_private(path: &Path) -> io::Result<()> {
    // The user's profile hands down just that.
    if std::env::home_dir().is_some_and(|home| path.starts_with(home)) || fs::read_dir(path)?.next().is_some() {
        return Ok(());
    }
    let grants = ["*S-1-3-4:(OI)(CI)F", "*S-1-5-18:(OI)(CI)F", "*S-1-5-32-544:(OI)(CI)F"];
    let output = command("icacls").arg(path).args(["/inheritance:r", "/grant:r"]).args(grants).output()?;
    if output.status.success() { Ok(()) } else { Err(io::Error::other(output.stderr.trim_ascii().to_str_lossy())) }
}

pub fn is_executable(_file: &Metadata) -> Option<bool> {
    None
}

pub fn sync_file(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn sync_dir(path: &Path) -> io::Result<()> {
    // Not every file system can sync a folder, and not every folder on the way to a file may be written.
    let excuses = [ERROR::INVALID_FUNCTION, ERROR::INVALID_PARAMETER, ERROR::NOT_SUPPORTED, ERROR::ACCESS_DENIED];
    match access(WRITE_DATA).open(path).and_then(|folder| folder.sync_all()) {
        Err(error) if is_one_of(&error, &excuses) => Ok(()),
        synced => synced,
    }
}

pub fn free_bytes(path: &Path) -> io::Result<u64> {
    let mut free = 0;
    // A network share is taken only with a closing backslash.
    winsafe::GetDiskFreeSpaceEx(Some(text(&path.join(""))?), Some(&mut free), None, None).map_err(os_error)?;
    Ok(free)
}

/// A volume's serial number always lasts.
pub(super) fn volume_id(point: &Path, _has_lasting_id: bool) -> Option<u64> {
    Stat::at(point).ok().map(|stat| stat.device)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub fn is_exhaustion(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::OutOfMemory
        || is_one_of(error, &[ERROR::TOO_MANY_OPEN_FILES, ERROR::NO_SYSTEM_RESOURCES])
}

fn is_locked(error: &io::Error) -> bool {
    is_one_of(error, &[ERROR::SHARING_VIOLATION, ERROR::LOCK_VIOLATION, ERROR::USER_MAPPED_FILE])
}

fn is_one_of(error: &io::Error, codes: &[ERROR]) -> bool {
    codes.iter().any(|&code| os_error(code).raw_os_error() == error.raw_os_error())
}

fn os_error(code: ERROR) -> io::Error {
    io::Error::from_raw_os_error(code.raw().cast_signed())
}

/// Windows sets a process no limit that a walk could reach.
pub fn allow_many_open_files() {}

/// Without the flag, each console program that a windowed one starts flashes a window of its own.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.creation_flags(co::CREATE::NO_WINDOW.raw());
    command
}

fn text(path: &Path) -> io::Result<&str> {
    Ok(path.to_str().ok_or(io::ErrorKind::InvalidFilename)?)
}

/// Bytes that are not UTF-8 give a path that no file can have.
pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(bytes.to_str().unwrap_or("<not text>"))
}

pub fn as_bytes(path: &Path) -> Cow<'_, [u8]> {
    path.as_os_str().as_encoded_bytes().replace("\\", "/").into()
}
