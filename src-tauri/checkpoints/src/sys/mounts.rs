//! Which file systems are mounted where.
//!
//! Linux lists them, bind mounts included. Elsewhere a mount point is a folder on another device than its parent,
//! which cannot find those inside a project.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};

use super::{Dir, Stat, as_path, volume_id};

pub struct Mount {
    /// Names it for as long as it stays mounted.
    pub id: u64,
    pub point: PathBuf,
    /// The same whenever this file system is mounted, which a device's number is not.
    pub file_system: BString,
}

/// The system's list, if it has one.
pub struct Mounts(Option<Vec<Listed>>);

struct Listed {
    id: u64,
    point: PathBuf,
    /// The folder of the file system that appears at the point.
    top: BString,
    kind: BString,
    source: BString,
}

impl Mounts {
    pub fn now() -> Self {
        // The file tells no size, and a buffer that starts empty takes many reads to grow.
        let mut list = Vec::with_capacity(8 << 10);
        let read = || File::open("/proc/thread-self/mountinfo")?.read_to_end(&mut list);
        let is_read = cfg!(target_os = "linux").then(read).is_some_and(|read| read.is_ok());
        Self(is_read.then(|| list.lines().filter_map(Listed::parse).collect()))
    }

    /// The mount that `opened` is on, or without it the nearest folder at or above `path` that can be opened.
    pub fn of(&self, opened: Option<&Dir>, path: &Path) -> Option<Mount> {
        let Some(dir) = opened else {
            return path.ancestors().find_map(|above| self.of(Some(&Dir::root(above).ok()?), above));
        };
        let Some(list) = &self.0 else {
            let id = dir.own_stat().ok()?.device;
            let point = path.ancestors().take_while(|above| device(above) == Some(id)).last()?;
            return Some(Mount {
                id,
                point: point.to_owned(),
                file_system: volume_id(point, false)?.to_string().into(),
            });
        };
        let id = dir.mount_id()?;
        let listed = list.iter().find(|listed| listed.id == id)?;
        Some(Mount { id, point: listed.point.clone(), file_system: listed.file_system() })
    }

    /// Those below `folder`, without their file systems, since asking one on a network could hang.
    pub fn inside(&self, folder: &Path) -> Vec<Mount> {
        let inside =
            self.0.iter().flatten().filter(|listed| listed.point.starts_with(folder) && listed.point != folder);
        inside.map(|listed| Mount { id: listed.id, point: listed.point.clone(), file_system: "".into() }).collect()
    }

    pub fn has(&self, mount: &Mount) -> bool {
        match &self.0 {
            Some(list) => list.iter().any(|listed| listed.id == mount.id && listed.point == mount.point),
            None => device(&mount.point) == Some(mount.id),
        }
    }

    pub fn has_point(&self, point: &Path) -> bool {
        match &self.0 {
            Some(list) => list.iter().any(|listed| listed.point == point),
            None => device(point).is_some_and(|own| point.parent().and_then(device) != Some(own)),
        }
    }
}

impl Listed {
    fn parse(line: &[u8]) -> Option<Self> {
        let fields: Vec<&[u8]> = line.split(|&byte| byte == b' ').collect();
        let [id, _, _, top, point, rest @ ..] = fields.as_slice() else { return None };
        let [_, kind, source, ..] = &rest[rest.iter().position(|field| *field == b"-")?..] else { return None };
        let point = [("\\040", " "), ("\\011", "\t"), ("\\012", "\n"), ("\\134", "\\")]
            .iter()
            .filter(|_| point.contains(&b'\\'))
            .fold(point.to_vec(), |point, (escape, byte)| point.replace(escape, byte));
        let (id, point) = (id.to_str().ok()?.parse().ok()?, as_path(&point).to_owned());
        Some(Self { id, point, top: (*top).into(), kind: (*kind).into(), source: (*source).into() })
    }

    fn file_system(&self) -> BString {
        // The others make their id from the device's number, or have none.
        let has_lasting_id = ["ext2", "ext3", "ext4", "btrfs", "zfs", "tmpfs"].iter().any(|kind| self.kind == *kind);
        let volume = match has_lasting_id || self.source.starts_with(b"/dev/") {
            true => volume_id(&self.point, has_lasting_id).unwrap_or_default().to_string().into(),
            false => self.source.clone(),
        };
        bstr::join(" ", [&self.kind, &self.top, &volume]).into()
    }
}

fn device(path: &Path) -> Option<u64> {
    Stat::at(path).ok().map(|stat| stat.device)
}
