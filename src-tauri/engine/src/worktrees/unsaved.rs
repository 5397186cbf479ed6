//! What removing a worktree would lose.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;
use respool_checkpoints::os::as_path;

use super::branches::top_of;
use super::compare::Comparison;
use super::records;
use crate::folders::Git;
use crate::model::{Cancel, Result, Worktree};

const FAILED: &str = "git could not look over the worktree";

/// What exists only in the worktree: changes, untracked and ignored files, and commits that no branch has.
/// Then the changes that its origin has too.
pub fn list(worktree: &Worktree, cancel: &Cancel) -> Result<(Vec<String>, Vec<String>)> {
    let (git, origin) = (Git::new(&worktree.root, cancel), Comparison::new(worktree, cancel));
    let status = [
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--ignored=matching",
        "--untracked-files=all",
        "--ignore-submodules=none",
    ];
    let status = git.run(status).bytes(FAILED)?;
    let entries =
        records(&status).filter_map(|record| record.split_at_checked(3)).map(|(state, path)| (state, as_path(path)));
    let (mut unsaved, mut brought_in) = (Vec::new(), Vec::new());
    for (state, path) in entries.filter(|(state, path)| !(*state == b"!! " && origin.is_copy(path))) {
        // A file that is staged and then changed again has a version that only the index holds.
        let has_one_version = state == b"?? " || state[..2].contains(&b' ');
        let list = if has_one_version && origin.has_changes(path, "HEAD") { &mut brought_in } else { &mut unsaved };
        list.push(path.display().to_string());
    }
    unsaved.extend(hidden(git, top_of(git.at(&worktree.origin)).ok().as_deref(), Path::new(""))?);
    let loose = git.run(["rev-list", "--abbrev-commit", "HEAD", "--not", "--branches", "--tags", "--remotes"]);
    unsaved.extend(loose.text(FAILED)?.lines().map(|commit| format!("the commit {commit}, which is on no branch")));
    Ok((unsaved, brought_in))
}

/// What `git status` passes over in the repository at `inside`: files marked assume-unchanged or skip-worktree, the
/// files in a submodule that is not set up, and a submodule's own commits, which go with the worktree.
fn hidden(git: Git, origin: Option<&Path>, inside: &Path) -> Result<Vec<String>> {
    let (repository, mut found) = (git.folder.join(inside), Vec::new());
    let index = git.at(&repository).run(["ls-files", "-z", "-v", "--stage"]).bytes(FAILED)?;
    for (staged, name) in records(&index).filter_map(|record| record.split_once_str("\t")) {
        let (path, absolute) = (inside.join(as_path(name)), repository.join(as_path(name)));
        if !staged.contains_str(" 160000 ") {
            let is_as_staged = || {
                let hash = git.at(&repository).run(["hash-object".as_ref(), absolute.as_os_str()]);
                hash.text(FAILED).is_ok_and(|id| staged.contains_str(id))
            };
            if !staged.starts_with(b"H") && absolute.symlink_metadata().is_ok() && !is_as_staged() {
                found.push(path.display().to_string());
            }
        } else if absolute.join(".git").exists() {
            // It was cloned from the origin's, whose commits stay.
            let theirs = origin.map(|origin| origin.join(&path)).filter(|theirs| theirs.join(".git").exists());
            let kept =
                theirs.map(|theirs| git.at(&theirs).run(["rev-parse", "HEAD", "--branches"]).answer()).transpose()?;
            let kept = kept.flatten().unwrap_or_default();
            let own = ["rev-list", "--abbrev-commit", "--ignore-missing", "HEAD", "--branches", "--not", "--remotes"];
            let own = git.at(&absolute).run(own.into_iter().chain(kept.lines()));
            let describe = |commit| format!("the commit {commit} in {}, which is not pushed", path.display());
            found.extend(own.text(FAILED)?.lines().map(describe));
            found.extend(hidden(git, origin, &path)?);
        } else if fs::read_dir(&absolute).is_ok_and(|mut names| names.next().is_some()) {
            found.push(format!("{}/", path.display()));
        }
    }
    Ok(found)
}
