//! What removing a worktree would lose.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use respool_checkpoints::os::as_path;

use super::records;
use crate::folders::Git;
use crate::model::{Cancel, Result, Worktree};

const FAILED: &str = "git could not look over the worktree";

/// What exists only in the worktree: changes, untracked and ignored files, and commits that no branch has.
pub fn list(Worktree { root, origin, .. }: &Worktree, cancel: &Cancel) -> Result<Vec<String>> {
    let (git, root) = (Git::new(root, cancel), Path::new(root));
    let top = git.at(origin).run(["rev-parse", "--show-toplevel"]).text(FAILED).map(PathBuf::from);
    let is_copy = |path: &Path| {
        let read = |folder: &Path| folder.join(path).is_file().then(|| fs::read(folder.join(path)).ok()).flatten();
        top.as_deref().ok().and_then(read).is_some_and(|original| Some(original) == read(root))
    };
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
    let mut unsaved: Vec<_> = entries
        .filter(|(state, path)| !(*state == b"!! " && is_copy(path)))
        .map(|(_, path)| path.display().to_string())
        .collect();
    unsaved.extend(hidden(git, Path::new(""))?);
    let loose = git.run(["rev-list", "--abbrev-commit", "HEAD", "--not", "--branches", "--tags", "--remotes"]);
    unsaved.extend(loose.text(FAILED)?.lines().map(|commit| format!("the commit {commit}, which is on no branch")));
    Ok(unsaved)
}

/// What `git status` passes over in the repository at `inside`: files marked assume-unchanged or skip-worktree, the
/// files in a submodule that is not set up, and a submodule's own commits, which go with the worktree.
fn hidden(git: Git, inside: &Path) -> Result<Vec<String>> {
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
            let own =
                git.at(&absolute).run(["rev-list", "--abbrev-commit", "HEAD", "--branches", "--not", "--remotes"]);
            let describe = |commit| format!("the commit {commit} in {}, which is not pushed", path.display());
            found.extend(own.text(FAILED)?.lines().map(describe));
            found.extend(hidden(git, &path)?);
        } else if fs::read_dir(&absolute).is_ok_and(|mut names| names.next().is_some()) {
            found.push(format!("{}/", path.display()));
        }
    }
    Ok(found)
}
