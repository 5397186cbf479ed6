//! Tells a folder that is away, because its disk is not mounted, from one that is empty.

use std::path::{Path, PathBuf};

use bstr::BString;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::objects::JOURNAL_FILE;
use crate::store::Store;
use crate::sys::{self, Dir, Mount, Mounts};

const RECORD_FILE: &str = "mounts-1";

/// Keeps a capture from writing back a record that has been forgotten since it was read.
static RECORDING: Mutex<()> = Mutex::new(());

/// Where the folder was at its last capture.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Record {
    folder: BString,
    /// The mount point, and the file system that was on it. `None` accepts any.
    mount: Option<(BString, BString)>,
    /// The mount points inside the folder, relative to it, whether their disks are there or away.
    inner: Vec<BString>,
}

/// A folder that was found not to be away. Working through `root` stays on its disk, whatever is unmounted.
pub(crate) struct OpenFolder {
    pub root: Dir,
    /// The mount points inside it whose disks are away.
    pub away: Vec<BString>,
    path: PathBuf,
    mount: Option<Mount>,
    inner: Vec<Mount>,
    recorded: Option<Record>,
}

impl Store {
    /// Fails if the folder is missing, is not a folder, cannot be read, or is away.
    pub fn check_folder(&self) -> Result<()> {
        self.open_folder().map(drop)
    }

    /// Has the folder as it is now count as the right one, whatever was mounted at it or inside it before.
    pub fn accept_folder(&self) -> Result<()> {
        let _recording = RECORDING.lock();
        // Having no record at all would leave an empty folder with an open journal away.
        self.layout().save(RECORD_FILE, &Record { folder: bytes(&self.folder), mount: None, inner: Vec::new() })
    }

    pub(crate) fn open_folder(&self) -> Result<OpenFolder> {
        // Opened before the mounts are listed, so that an unmount in between shows as one.
        let opened = self.open_root();
        let (mounts, recorded) = (Mounts::now(), self.load_record());
        let mount = mounts.of(opened.as_ref().ok(), &self.folder);
        let is_empty = || match (&opened, &self.only) {
            (Ok(root), Some(name)) => root.stat(name).is_err(),
            (Ok(root), None) => root.names().is_ok_and(|names| names.is_empty()),
            (Err(error), _) => matches!(error, Error::FolderMissing(_)),
        };
        let is_away = match &recorded {
            Some(Record { mount: Some((point, file_system)), .. }) => {
                !mounts.has_point(sys::as_path(point))
                    || mount.as_ref().is_none_or(|mount| mount.file_system != *file_system && is_empty())
            }
            Some(_) => false,
            None => self.only.is_none() && opened.is_ok() && self.directory().join(JOURNAL_FILE).exists() && is_empty(),
        };
        if is_away {
            return Err(Error::FolderAway(self.folder.clone()));
        }
        let root = opened?;
        let is_away = |inner: &&BString| {
            let point = self.folder.join(sys::as_path(inner));
            !mounts.has_point(&point) && point.symlink_metadata().is_ok()
        };
        let away = recorded.iter().flat_map(|record| &record.inner).filter(is_away).cloned().collect();
        let inner = if self.only.is_some() { Vec::new() } else { mounts.inside(&self.folder) };
        Ok(OpenFolder { root, away, path: self.folder.clone(), mount, inner, recorded })
    }

    pub(crate) fn record_mounts(&self, folder: &OpenFolder) -> Result<()> {
        let mounted = folder.inner.iter().filter_map(|mount| mount.point.strip_prefix(&self.folder).ok()).map(bytes);
        let mut inner: Vec<BString> = mounted.chain(folder.away.iter().cloned()).collect();
        inner.sort();
        inner.dedup();
        let mount = folder.mount.as_ref().map(|mount| (bytes(&mount.point), mount.file_system.clone()));
        let record = Record { folder: bytes(&self.folder), mount, inner };
        if folder.recorded.as_ref() == Some(&record) {
            return Ok(());
        }
        let _recording = RECORDING.lock();
        if self.load_record() == folder.recorded { self.layout().save(RECORD_FILE, &record) } else { Ok(()) }
    }

    /// A record of another path is from before the project was relocated.
    fn load_record(&self) -> Option<Record> {
        self.layout().load(RECORD_FILE).ok().flatten().filter(|record: &Record| record.folder == bytes(&self.folder))
    }

    fn open_root(&self) -> Result<Dir> {
        let root = Dir::root(&self.folder)?;
        // A link above it was left by a move, and leads to what is another folder until this one is located there.
        match self.folder.ancestors().find(|above| above.is_symlink()) {
            Some(link) => Err(Error::NotAFolder(link.to_owned())),
            None => Ok(root),
        }
    }
}

impl OpenFolder {
    /// Fails if its disk, or one inside it, has been unmounted since it was opened.
    pub fn check_still_mounted(&self) -> Result<()> {
        let mounts = Mounts::now();
        if self.mount.as_ref().is_some_and(|mount| !mounts.has(mount)) {
            return Err(Error::FolderAway(self.path.clone()));
        }
        match self.inner.iter().find(|mount| !mounts.has(mount)) {
            Some(gone) => Err(Error::FolderAway(gone.point.clone())),
            None => Ok(()),
        }
    }

    /// Fails if one of the paths is on a disk inside the folder that is away.
    pub fn check_reaches<'p>(&self, mut paths: impl Iterator<Item = &'p BString>) -> Result<()> {
        let disk_of =
            |path: &BString| self.away.iter().find(|point| sys::as_path(path).starts_with(sys::as_path(point)));
        paths.find_map(disk_of).map_or(Ok(()), |point| Err(Error::FolderAway(self.path.join(sys::as_path(point)))))
    }

    pub fn mount_id(&self) -> Option<u64> {
        self.mount.as_ref().map(|mount| mount.id)
    }

    /// Changes when a disk inside the folder comes or goes, of which a watcher hears nothing. Empty if there is none.
    pub fn fingerprint(&self) -> Vec<u8> {
        let mounted = self.inner.iter().flat_map(|mount| [bytes(&mount.point), mount.id.to_string().into()]);
        bstr::join("\0", mounted.chain(self.away.iter().cloned()))
    }
}

fn bytes(path: &Path) -> BString {
    sys::as_bytes(path).into_owned().into()
}
