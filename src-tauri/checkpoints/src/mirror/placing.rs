//! Writes one file or link of a scratch copy.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::listing::Source;
use super::{Look, Mirror, failure};
use crate::copy::{link_like, resolve_links};
use crate::diff::State;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::lines::is_binary;
use crate::objects::{Blob, Reader};
use crate::sys;

/// Python keeps the time of a source file in whole seconds, to tell whether its compiled form is current.
const CLEARLY_LATER: Duration = Duration::from_secs(2);
const MOST_LAUNCHER_BYTES: u64 = 1 << 20;
/// Past this, a file is copied in pieces, so that Stop need not wait for it.
const MOST_BYTES_AT_ONCE: u64 = 256 << 20;

impl Mirror {
    /// `None` if the original has gone, or cannot be read.
    pub(super) fn place(&self, reader: &Reader, path: &Path, source: Source, limits: &Limits) -> Result<Option<Look>> {
        limits.cancel.check()?;
        let (original, copy) = (self.from.join(path), self.to.join(path));
        let found = if source == Source::Followed { original.metadata() } else { original.symlink_metadata() }.ok();
        let (bytes, time) = (found.as_ref().map_or(0, fs::Metadata::len), self.times.get(path).copied());
        if sys::free_bytes(&self.to).is_ok_and(|free| free < bytes.saturating_add(limits.reserve_bytes)) {
            return Err(Error::NoRoomForMirror);
        }
        let blob = |id| reader.blob(id).ok_or_else(|| reader.failure(id, &sys::as_bytes(path)));
        let link = |target: &Path| link_like(&self.retarget(path, target), &copy, &original);
        let placed = match (source, found) {
            (Source::Stored(State::File { id, mode }), _) => {
                // Build tools go by the time, so only what differs from the present must look new to them.
                let differs = self.listing.get(path) != Some(&source);
                let later = time.map_or(SystemTime::now(), |time| SystemTime::now().max(time + CLEARLY_LATER));
                let blob = blob(id)?;
                write(&copy, mode, if differs { Some(later) } else { time }, |file| blob.copy_to(file))
            }
            (Source::Stored(State::Link { id }), _) => match blob(id)? {
                Blob::Small(target) => link(sys::as_path(&target)),
                Blob::Large { .. } => return Ok(None),
            },
            (_, Some(found)) if found.is_symlink() => match fs::read_link(&original) {
                Ok(target) => link(&target),
                Err(_) => return Ok(None),
            },
            (_, Some(found)) if found.is_file() => {
                let (Ok(mut file), Some(mode)) = (File::open(&original), sys::permissions(&resolve_links(&original)))
                else {
                    return Ok(None);
                };
                // What has been built from later files must look out of date.
                let time = time.filter(|time| found.modified().ok() == Some(*time)).or(Some(SystemTime::UNIX_EPOCH));
                write(&copy, mode, time, |copy| match bytes {
                    ..MOST_LAUNCHER_BYTES if is_launcher(&original) => {
                        copy.write_all(&self.repointed(fs::read(&original)?))
                    }
                    // This shares the blocks where the disk can.
                    ..MOST_BYTES_AT_ONCE => io::copy(&mut file, copy).map(drop),
                    _ => io::copy(&mut limits.cancel.interrupting(file), copy).map(drop),
                })
            }
            _ => return Ok(None),
        };
        let look = placed.and_then(|()| copy.symlink_metadata()).map(|found| Look::of(&found));
        look.map(Some).map_err(|error| failure(path, error))
    }

    /// A link that leads into the original leads into the copy instead, and any other to where it did.
    fn retarget(&self, link: &Path, target: &Path) -> PathBuf {
        let depth = |depth: usize, step: Component| match step {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            Component::RootDir | Component::Prefix(_) => None,
        };
        let from_the_top = link.with_file_name("").join(target);
        if from_the_top.components().try_fold(0, depth).is_some() {
            return target.into();
        }
        let real = resolve_links(&self.from.join(from_the_top));
        match self.originals().find_map(|top| real.strip_prefix(top).ok()) {
            Some(inside) => self.to.iter().chain(inside).collect(),
            None if self.originals().any(|top| top.starts_with(&real)) => self.to.with_file_name(""),
            None => real,
        }
    }

    fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.from].into_iter().chain(&self.origin)
    }

    fn repointed(&self, content: Vec<u8>) -> Vec<u8> {
        if is_binary(&content) {
            return content;
        }
        let (tops, to): (Vec<_>, _) =
            (self.originals().map(|top| sys::as_bytes(top)).collect(), sys::as_bytes(&self.to));
        // Not where it is only the start of another folder's name.
        let ends_there = |rest: &&[u8]| rest.first().is_none_or(|next| b"/\\\"':;\r\n".contains(next));
        let (mut repointed, mut rest) = (Vec::new(), &content[..]);
        while let Some((&byte, others)) = rest.split_first() {
            match tops.iter().find_map(|top| rest.strip_prefix(&**top).filter(ends_there)) {
                Some(after) => {
                    repointed.extend(&*to);
                    rest = after;
                }
                None => {
                    repointed.push(byte);
                    rest = others;
                }
            }
        }
        repointed
    }
}

fn write(
    path: &Path,
    mode: u32,
    time: Option<SystemTime>,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    fill(&mut file)?;
    time.map_or(Ok(()), |time| file.set_modified(time))?;
    sys::set_permissions(&file, mode)
}

/// Whether installers spell out the project's path in such a file, so that a command would run the original's code:
/// the scripts and editable installs of a Python environment, and pnpm's shims.
fn is_launcher(file: &Path) -> bool {
    let (name, folder) = (file.file_name().unwrap_or_default().as_encoded_bytes(), file.with_file_name(""));
    folder.ends_with("node_modules/.bin")
        || ((folder.ends_with("bin") || folder.ends_with("Scripts")) && folder.with_file_name("pyvenv.cfg").is_file())
        || (folder.ends_with("site-packages")
            && (name.ends_with(b".pth") || name.ends_with(b".egg-link") || name.starts_with(b"__editable__")))
}
