//! A path that git tells of, and its two versions.

use std::path::{Path, PathBuf};
use std::{fs, io};

use bstr::{BString, ByteSlice};
use respool_checkpoints::{Content, LARGE_BYTES};

use crate::folders::Git;
use crate::history::Version;
use crate::model::{ApiError, Conflict, ConflictSide, ErrorCode, Result};

pub const FAILED: &str = "could not read the folder's changes";
pub const SUBMODULE_MODE: u32 = 0o160_000;
const LINK_MODE: u32 = 0o120_000;

pub struct Entry {
    /// From the top of the repository.
    pub path: BString,
    /// In the commit that the folder is compared with.
    pub old: Option<Stored>,
    /// `Some` if the index differs from HEAD, with what it has.
    pub staged: Option<Option<Stored>>,
    /// `Some` if it is unmerged, with git's two letters for how.
    pub unmerged: Option<[u8; 2]>,
    /// Whether the index knows of it, if only as deleted.
    pub tracked: bool,
    /// False too for a file that the user has taken out of the index and has git ignore: its change is its removal.
    pub exists: bool,
    pub is_submodule: bool,
    pub absolute: PathBuf,
}

/// A file as git has it.
#[derive(Clone, PartialEq, Eq)]
pub struct Stored {
    pub mode: u32,
    pub id: String,
}

impl Stored {
    /// `None` for the zeros that stand for no file.
    pub fn of(mode: &[u8], id: &[u8]) -> Option<Self> {
        let mode = u32::from_str_radix(mode.to_str().ok()?, 8).ok().filter(|&mode| mode != 0)?;
        Some(Self { mode, id: id.to_str().ok()?.into() })
    }

    /// As a checkout would write it at `path`, so that line ends which git converts are no change. `git` is at the top.
    /// Only `for_writing` is it read whatever its size, and fetched if Git LFS has to.
    pub fn version(&self, git: Git, path: &[u8], for_writing: bool) -> Result<Version> {
        if self.mode == SUBMODULE_MODE {
            return Ok(of_submodule(&self.id));
        }
        let bytes = git.run(["cat-file", "-s", &self.id]).text(FAILED)?.parse().map_err(ApiError::bug)?;
        let mode = (self.mode != LINK_MODE).then_some(self.mode & 0o777);
        if bytes > LARGE_BYTES && !for_writing {
            return Ok(Version { content: Content::TooLarge { bytes }, mode });
        }
        let mut show = git.run(["cat-file"]);
        match mode {
            Some(_) => show.command.arg("--filters").arg([b"--path=", path].concat().to_os_str_lossy()),
            None => show.command.arg("blob"),
        };
        show.command.arg(&self.id).envs((!for_writing).then_some(("GIT_LFS_SKIP_SMUDGE", "1")));
        Ok(Version { content: Content::Whole(show.bytes(FAILED)?), mode })
    }
}

impl Entry {
    pub fn has_something_at_its_path(&self) -> bool {
        self.absolute.symlink_metadata().is_ok()
    }

    pub fn before(&self, git: Git, for_writing: bool) -> Result<Option<Version>> {
        self.old.as_ref().map(|old| old.version(git, &self.path, for_writing)).transpose()
    }

    /// The old and the new version. The old one has the new one's line ends, if git takes those for the same.
    pub fn shown(&self, git: Git, scratch: &Path) -> Result<[Option<Version>; 2]> {
        let (mut old, new) = (self.before(git, false)?, self.present(git)?);
        if let (
            Some(Version { content: Content::Whole(before), mode: Some(_) }),
            Some(Version { content: Content::Whole(now), .. }),
        ) = (&mut old, &new)
            && before.contains_str("\r\n") != now.contains_str("\r\n")
        {
            let other =
                if now.contains_str("\r\n") { before.replace("\n", "\r\n") } else { before.replace("\r\n", "\n") };
            let mut hash = git.run(["hash-object", "--stdin", "--path"]);
            hash.command.arg(self.path.to_os_str_lossy());
            if hash.with_input(&other, scratch)?.answer()?.as_ref() == self.old.as_ref().map(|old| &old.id) {
                *before = other;
            }
        }
        Ok([old, new])
    }

    /// Whether the old version is shown as Git LFS's pointer, and not as what a checkout would write.
    pub fn is_shown_as_pointer(&self, git: Git) -> Result<bool> {
        let content = |version: Option<Version>| {
            version.and_then(|version| if let Content::Whole(bytes) = version.content { Some(bytes) } else { None })
        };
        Ok(content(self.before(git, false)?) != content(self.before(git, true)?))
    }

    pub fn present(&self, git: Git) -> Result<Option<Version>> {
        if self.is_submodule && self.exists && self.absolute.is_dir() {
            let own =
                self.absolute.join(".git").exists().then(|| git.at(&self.absolute).commit_of("HEAD")).transpose()?;
            let id = own.flatten().or(self.staged.clone().flatten().or(self.old.clone()).map(|stored| stored.id));
            return Ok(id.as_deref().map(of_submodule));
        }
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

    pub fn conflict(&self, git: Git) -> Option<Conflict> {
        let has_markers = |text: &[u8]| {
            [b"<<<<<<< ", b">>>>>>> "].iter().all(|marker| text.lines().any(|line| line.starts_with(*marker)))
        };
        Some(match (&self.unmerged?, self.present(git)) {
            (_, Ok(Some(Version { content: Content::Whole(text), .. }))) if has_markers(&text) => Conflict::Marked,
            (b"UU" | b"AA", _) => Conflict::Unmarked,
            _ => Conflict::Deleted,
        })
    }

    pub fn deleted_by(&self) -> Option<ConflictSide> {
        match &self.unmerged? {
            b"DU" => Some(ConflictSide::Head),
            b"UD" => Some(ConflictSide::Incoming),
            _ => None,
        }
    }

    /// Git knows only whether a file is executable, and on Windows not even that.
    fn mode_for_git(&self, metadata: &fs::Metadata) -> u32 {
        let committed = self.old.as_ref().is_some_and(|old| old.mode & 0o100 != 0);
        if respool_checkpoints::os::is_executable(metadata).unwrap_or(committed) { 0o755 } else { 0o644 }
    }
}

/// In the words of git's own diff.
fn of_submodule(commit: &str) -> Version {
    Version { content: Content::Whole(format!("Subproject commit {commit}\n").into()), mode: Some(SUBMODULE_MODE) }
}
