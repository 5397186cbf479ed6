//! What the user's git says of a folder. Nothing here writes to the repository, not even to refresh its index.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io;
use std::path::PathBuf;

use bstr::{BString, ByteSlice};
use respool_checkpoints::{Content, LARGE_BYTES, Lines};

use crate::folders::Git;
use crate::history::Version;
use crate::model::{ApiError, ErrorCode, Result};

const FAILED: &str = "could not read the folder's changes";
const LINK_MODE: u32 = 0o120_000;

/// A file that differs from HEAD.
pub struct Entry {
    /// From the thread's folder.
    pub path: BString,
    pub in_head: Option<InHead>,
    /// Whether the index knows of it, if only as deleted.
    pub tracked: bool,
    /// False too for a file that the user has taken out of the index and has git ignore: its change is its removal.
    pub exists: bool,
    absolute: PathBuf,
}

pub struct InHead {
    mode: u32,
    blob: String,
}

/// Those at or under `within`, by path. Submodules and inner repositories are left to their own git.
pub fn entries(git: Git, within: &str) -> Result<Vec<Entry>> {
    let prefix = git.run(["rev-parse", "--show-prefix"]).bytes("git shows no changes here")?;
    let prefix = prefix.strip_suffix(b"\n").unwrap_or(&prefix);
    let status =
        ["--literal-pathspecs", "status", "--porcelain=v2", "-z", "-uall", "--no-renames", "--ignore-submodules=all"];
    let status = git.run(status.into_iter().chain(["--", within])).bytes(FAILED)?;
    let mut entries = BTreeMap::new();
    for record in status.split_str("\0") {
        // For a conflict, HEAD's side is the second of three.
        let (fields, mode, blob) = match record.first() {
            Some(b'1') => (9, 3, 6),
            Some(b'u') => (11, 4, 8),
            Some(b'?') => (2, 0, 0),
            _ => continue,
        };
        let fields: Vec<_> = record.splitn_str(fields, " ").collect();
        let Some(path) = fields.last().and_then(|path| path.strip_prefix(prefix)) else { continue };
        let field = |index: usize| fields.get(index)?.to_str().ok();
        let mode = field(mode).and_then(|mode| u32::from_str_radix(mode, 8).ok()).filter(|&mode| mode != 0);
        let absolute = git.folder.join(path.to_path_lossy());
        let entry = entries.entry(path).or_insert_with(|| Entry {
            path: path.into(),
            in_head: mode.zip(field(blob)).map(|(mode, blob)| InHead { mode, blob: blob.into() }),
            tracked: true,
            exists: false,
            absolute,
        });
        // If it is out of the index and not ignored, it has a second record, as untracked.
        let is_deleted = record.starts_with(b"1 ") && fields.get(1).is_some_and(|states| states.contains(&b'D'));
        entry.tracked &= record[0] != b'?';
        entry.exists |= !is_deleted
            && fs::symlink_metadata(&entry.absolute).is_ok_and(|found| found.is_file() || found.is_symlink());
    }
    Ok(entries.into_values().filter(|entry| entry.exists || entry.in_head.is_some()).collect())
}

/// For the tracked files that differ from HEAD. A binary one has `None`.
pub fn tracked_lines(git: Git) -> Result<HashMap<BString, Option<Lines>>> {
    let counts = git.run(["diff-index", "--numstat", "-z", "--relative", "--no-renames", "HEAD", "--"]);
    let read = |record: &[u8]| {
        let [added, removed, path] = record.splitn_str(3, "\t").collect::<Vec<_>>()[..] else { return None };
        let number = |field: &[u8]| field.to_str().ok()?.parse().ok();
        Some((path.into(), number(added).zip(number(removed)).map(|(added, removed)| Lines { added, removed })))
    };
    Ok(counts.bytes(FAILED)?.split_str("\0").filter_map(read).collect())
}

impl Entry {
    pub fn has_something_at_its_path(&self) -> bool {
        self.absolute.symlink_metadata().is_ok()
    }

    /// As a checkout would write it, so that line ends which git converts are no change.
    pub fn committed(&self, git: Git) -> Result<Option<Version>> {
        let Some(InHead { mode, blob }) = &self.in_head else { return Ok(None) };
        let bytes = git.run(["cat-file", "-s", blob]).text(FAILED)?.parse().map_err(ApiError::bug)?;
        let mode = (*mode != LINK_MODE).then_some(mode & 0o777);
        if bytes > LARGE_BYTES {
            return Ok(Some(Version { content: Content::TooLarge { bytes }, mode }));
        }
        let mut show = git.run(["cat-file", "--filters"]);
        // Git LFS would otherwise fetch the file.
        show.command.arg([b"HEAD:./", &self.path[..]].concat().to_os_str_lossy()).env("GIT_LFS_SKIP_SMUDGE", "1");
        Ok(Some(Version { content: Content::Whole(show.bytes(FAILED)?), mode }))
    }

    pub fn present(&self) -> Result<Option<Version>> {
        let read = || {
            let metadata = fs::symlink_metadata(&self.absolute)?;
            let content = match metadata.len() {
                _ if metadata.is_symlink() => {
                    Content::Whole(fs::read_link(&self.absolute)?.into_os_string().into_encoded_bytes())
                }
                bytes if bytes > LARGE_BYTES => Content::TooLarge { bytes },
                _ => Content::Whole(fs::read(&self.absolute)?),
            };
            io::Result::Ok(Version { content, mode: metadata.is_file().then(|| self.mode_for_git(&metadata)) })
        };
        self.exists.then(read).transpose().map_err(|error| {
            ApiError::new(
                ErrorCode::FolderUnavailable,
                format!("could not read {} ({error}); check its mode", self.path),
            )
        })
    }

    /// Git knows only whether a file is executable, and on Windows not even that.
    fn mode_for_git(&self, metadata: &fs::Metadata) -> u32 {
        let committed = self.in_head.as_ref().is_some_and(|head| head.mode & 0o100 != 0);
        if respool_checkpoints::os::is_executable(metadata).unwrap_or(committed) { 0o755 } else { 0o644 }
    }
}
