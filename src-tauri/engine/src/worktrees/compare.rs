//! Whether the folder that a worktree was made from has what the worktree has.

use std::cell::Cell;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use respool_checkpoints::os::is_executable;

use super::branches::top_of;
use crate::folders::Git;
use crate::model::{Cancel, Worktree};

/// Past these, what is in doubt counts as the worktree's alone.
const MOST_READ_BYTES: u64 = 200_000_000;
const MOST_MERGES: u32 = 200;

/// Paths are from the top of both.
pub struct Comparison<'a> {
    git: Git<'a>,
    /// `None` if it is away.
    origin: Option<PathBuf>,
    unread: Cell<u64>,
    merges: Cell<u32>,
}

impl<'a> Comparison<'a> {
    pub fn new(Worktree { root, origin, .. }: &'a Worktree, cancel: &'a Cancel) -> Self {
        let origin = top_of(Git::new(origin, cancel)).ok();
        Self { git: Git::new(root, cancel), origin, unread: Cell::new(MOST_READ_BYTES), merges: Cell::new(0) }
    }

    /// Of a folder, the origin's may hold more.
    pub fn is_copy(&self, path: &Path) -> bool {
        self.compare(path, false)
    }

    fn compare(&self, path: &Path, is_one_of_many: bool) -> bool {
        let Some(origin) = &self.origin else { return false };
        let (ours, theirs) = (self.git.folder.join(path), origin.join(path));
        match (ours.symlink_metadata(), theirs.symlink_metadata()) {
            (Err(_), Err(_)) => true,
            (Ok(own), Ok(_)) if own.is_symlink() => {
                let target = |link: &Path, top: &Path| {
                    fs::read_link(link)
                        .ok()
                        .map(|target| target.strip_prefix(top).map_or(target.clone(), PathBuf::from))
                };
                target(&ours, self.git.folder) == target(&theirs, origin)
            }
            (Ok(own), Ok(_)) if own.is_dir() => {
                let is_copy = |entry: std::io::Result<fs::DirEntry>| {
                    entry.is_ok_and(|entry| self.compare(&path.join(entry.file_name()), true))
                };
                theirs.is_dir()
                    && !is_link_to(&theirs, self.git.folder)
                    && fs::read_dir(&ours).is_ok_and(|mut all| all.all(is_copy))
            }
            (Ok(own), Ok(_)) => {
                let other = theirs.metadata().ok().filter(|_| !is_link_to(&theirs, self.git.folder));
                other.is_some_and(|other| self.are_alike((&ours, &own), (&theirs, &other), is_one_of_many))
            }
            _ => false,
        }
    }

    /// Whether the origin has the file's changes since the commit `base`, perhaps among changes of its own.
    pub fn has_changes(&self, path: &Path, base: &str) -> bool {
        let is_merged = || {
            let read = |top: &Path| {
                let (file, found) = (top.join(path), top.join(path).symlink_metadata().ok().filter(Metadata::is_file)?);
                self.may_read(found.len()).then(|| fs::read(&file).ok().map(|bytes| (bytes, is_executable(&found))))?
            };
            let ((ours, own_mode), (theirs, their_mode)) = (read(self.git.folder)?, read(self.origin.as_ref()?)?);
            (self.merges.replace(self.merges.get() + 1) < MOST_MERGES && own_mode == their_mode).then_some(())?;
            // From its own folder, since that may be a submodule's.
            let (above, name) = (self.git.folder.join(path.parent()?), path.file_name()?.to_str()?);
            let base =
                self.git.at(&above).run(["cat-file", "--filters", &format!("{base}:./{name}")]).bytes("").ok()?;
            Some(respool_checkpoints::merged([&base, &theirs, &ours])? == theirs)
        };
        let (ours, is_folder) = (self.git.folder.join(path), |path: &Path| path.is_dir() && !path.is_symlink());
        if is_folder(&ours) {
            let Some(theirs) = self.origin.as_ref().map(|origin| origin.join(path)) else { return false };
            // A submodule's files, and those of a folder that a file has given way to, are listed apart.
            let head = |module: &Path| self.git.at(module).commit_of("HEAD").ok().flatten();
            return match ours.join(".git").symlink_metadata() {
                Ok(found) => {
                    found.is_file()
                        && !path.to_string_lossy().ends_with('/')
                        && theirs.join(".git").exists()
                        && head(&ours) == head(&theirs)
                }
                Err(_) => is_folder(&theirs),
            };
        }
        self.is_copy(path) || is_merged() == Some(true)
    }

    fn are_alike(
        &self,
        (ours, own): (&Path, &Metadata),
        (theirs, other): (&Path, &Metadata),
        goes_by_time: bool,
    ) -> bool {
        // A copy keeps its original's time, which is then before its own making. That spares reading all dependencies.
        let is_untouched_copy = matches!(
            (own.created(), own.modified(), other.modified()),
            (Ok(made), Ok(written), Ok(original)) if written == original && written < made
        );
        let has_same_bytes = || {
            self.may_read(own.len())
                && fs::read(ours).is_ok_and(|bytes| fs::read(theirs).is_ok_and(|other| bytes == other))
        };
        (own.is_file() && other.is_file() && own.len() == other.len() && is_executable(own) == is_executable(other))
            && ((goes_by_time && is_untouched_copy) || has_same_bytes())
    }

    fn may_read(&self, bytes: u64) -> bool {
        self.unread.get().checked_sub(bytes).inspect(|&left| self.unread.set(left)).is_some()
    }
}

/// Such a one has nothing of its own.
fn is_link_to(path: &Path, root: &Path) -> bool {
    path.is_symlink() && dunce::canonicalize(path).is_ok_and(|real| real.starts_with(root))
}
