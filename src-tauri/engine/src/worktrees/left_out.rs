//! What bringing a worktree's changes in cannot carry, since checkpoints hold only the thread's folder, less what git
//! ignores.

use std::path::Path;

use respool_checkpoints::os::as_path;

use super::compare::Comparison;
use super::{of, records, submodules};
use crate::db::ThreadRow;
use crate::folders::Git;
use crate::model::{Cancel, ErrorCode, Result, SkippedPath, Warning, Worktree};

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
    let (status, mut left) = (submodules::status(git)?, Vec::new());
    let in_state = |wanted: [u8; 2]| status.iter().filter(move |(state, _)| *state == wanted).map(|(_, path)| &**path);
    if !inside.as_os_str().is_empty() {
        let start = match &worktree.commit {
            Some(commit) => commit.clone(),
            None => where_it_branched(git, &worktree.origin)?,
        };
        let changed =
            git.run(["diff", "--name-only", "-z", "--no-renames", "--no-relative", &start, "--"]).bytes(FAILED)?;
        let outside = records(&changed)
            .map(as_path)
            .chain(in_state(*b"??").collect::<Vec<_>>())
            .filter(|path| !path.starts_with(inside));
        left.extend(outside.filter(|path| !origin.has_changes(path, &start)).map(|path| skipped(path, OUTSIDE)));
    }
    left.extend(in_state(*b"!!").filter(|path| !origin.is_copy(path)).map(|path| skipped(path, IGNORED)));
    Ok(left)
}

/// Only what was done in the worktree comes in, and not what its base had.
pub fn left_of_base(Worktree { origin, base, commit, .. }: &Worktree, cancel: &Cancel) -> Result<Option<Warning>> {
    let Some(commit) = commit else { return Ok(None) };
    let count = Git::new(origin, cancel).run(["rev-list", "--count", commit, "--not", "HEAD", "--"]).answer()?;
    Ok(count.filter(|count| count != "0").map(|count| {
        let (start, plural) = (base.as_deref().unwrap_or("another commit"), if count == "1" { "" } else { "s" });
        let message = format!(
            "the worktree started from {start}, with {count} commit{plural} that the destination lacks; only what was changed since comes in, so merge the branch with git to have all"
        );
        Warning::new(ErrorCode::HeadMoved, message)
    }))
}

/// For a worktree that has no record of its first commit.
fn where_it_branched(git: Git, origin: &str) -> Result<String> {
    let theirs = git.at(origin).commit_of("HEAD")?.unwrap_or_else(|| "HEAD".into());
    Ok(git.run(["merge-base", "HEAD", &theirs]).answer()?.unwrap_or_else(|| "HEAD".into()))
}
