//! A worktree and its repository know each other by their absolute paths, which a move breaks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::folders::Git;
use crate::model::{ApiError, Cancel, Result, Worktree};

/// Whether `root` is the worktree that Respool made under this name, which git keeps.
pub fn is_moved_worktree(root: &str, name: &str) -> bool {
    git_directory(Path::new(root)).is_ok_and(|directory| directory.file_name() == Some(name.as_ref()))
}

pub fn repair(Worktree { root, origin, .. }: &Worktree, cancel: &Cancel) -> Result<()> {
    Git::new(origin, cancel).run(["worktree", "repair", root]).bytes("git could not repair a worktree")?;
    // Git leaves a path that still leads there through a symlink, which the user is about to remove.
    let (root, link) = (Path::new(root), Path::new(root).join(".git"));
    let straighten = || {
        let named = git_directory(root)?;
        let real = dunce::canonicalize(root.join(&named))?;
        if named.is_absolute() && named != real {
            fs::write(&link, format!("gitdir: {}\n", real.display()))?;
        }
        let back = PathBuf::from(fs::read_to_string(real.join("gitdir"))?.trim_end());
        if back.is_absolute() && back != link {
            fs::write(real.join("gitdir"), format!("{}\n", link.display()))?;
        }
        io::Result::Ok(())
    };
    straighten().map_err(|error| ApiError::folder_unavailable(format!("could not repair {} ({error})", link.display())))
}

/// As the worktree's `.git` names it.
fn git_directory(root: &Path) -> io::Result<PathBuf> {
    let link = root.join(".git");
    let text = if link.symlink_metadata()?.is_file() { fs::read_to_string(link)? } else { String::new() };
    text.trim_end().strip_prefix("gitdir: ").map(PathBuf::from).ok_or_else(|| io::Error::other("it is no worktree's"))
}
