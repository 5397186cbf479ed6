//! What bringing a worktree's changes in cannot carry, since checkpoints hold only the thread's folder, less what git
//! ignores.

use std::path::Path;

use respool_checkpoints::os::as_path;

use super::compare::Comparison;
use super::{of, records};
use crate::db::ThreadRow;
use crate::folders::Git;
use crate::model::{Cancel, Result, SkippedPath};

const FAILED: &str = "git could not look over the worktree";
const OUTSIDE: &str = "it is outside the thread's folder; commit it, and merge the branch with git";
const IGNORED: &str = "git ignores it";

/// Paths are from the thread's folder.
pub fn left_out(thread: &ThreadRow, cancel: &Cancel) -> Result<Vec<SkippedPath>> {
    let worktree = of(thread)?;
    let (git, origin) = (Git::new(&worktree.root, cancel), Comparison::new(&worktree, cancel));
    let inside = Path::new(&thread.folder).strip_prefix(&worktree.root).unwrap_or("".as_ref());
    let skipped = |path: &Path, reason: &str| {
        let up = "../".repeat(inside.iter().count());
        let path = path
            .strip_prefix(inside)
            .map_or_else(|_| format!("{up}{}", path.display()), |path| path.display().to_string());
        SkippedPath { path, reason: reason.into() }
    };
    let status = git
        .run(["status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all"])
        .bytes(FAILED)?;
    let in_state =
        |state: &'static [u8]| records(&status).filter_map(move |record| record.strip_prefix(state)).map(as_path);
    let (mut left, untracked) = (Vec::new(), in_state(b"?? ").collect::<Vec<_>>());
    if !inside.as_os_str().is_empty() {
        let start = match &worktree.commit {
            Some(commit) => commit.clone(),
            None => where_it_branched(git, &worktree.origin)?,
        };
        let changed =
            git.run(["diff", "--name-only", "-z", "--no-renames", "--no-relative", &start, "--"]).bytes(FAILED)?;
        let outside = records(&changed).map(as_path).chain(untracked).filter(|path| !path.starts_with(inside));
        left.extend(outside.filter(|path| !origin.has_changes(path, &start)).map(|path| skipped(path, OUTSIDE)));
    }
    left.extend(in_state(b"!! ").filter(|path| !origin.is_copy(path)).map(|path| skipped(path, IGNORED)));
    Ok(left)
}

/// For a worktree that has no record of its first commit.
fn where_it_branched(git: Git, origin: &str) -> Result<String> {
    let theirs = git.at(origin).commit_of("HEAD")?.unwrap_or_else(|| "HEAD".into());
    Ok(git.run(["merge-base", "HEAD", &theirs]).answer()?.unwrap_or_else(|| "HEAD".into()))
}
