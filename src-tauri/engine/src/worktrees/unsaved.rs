//! What removing a worktree would lose.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use respool_checkpoints::os::as_path;

use super::branches::top_of;
use super::compare::Comparison;
use super::{records, submodules};
use crate::folders::Git;
use crate::model::{Cancel, Result, Worktree};

const FAILED: &str = "git could not look over the worktree";
/// More of a submodule's commits are not looked for in the origin's.
const MOST_LOOKED_UP: usize = 100;

/// What exists only in the worktree: changes, untracked and ignored files, and commits that no branch has.
/// Then the changes that its origin has too.
pub fn list(worktree: &Worktree, cancel: &Cancel) -> Result<(Vec<String>, Vec<String>)> {
    let (git, origin) = (Git::new(&worktree.root, cancel), Comparison::new(worktree, cancel));
    let (mut unsaved, mut brought_in) = (Vec::new(), Vec::new());
    for (state, path) in
        submodules::status(git)?.iter().filter(|(state, path)| !(state == b"!!" && origin.is_copy(path)))
    {
        // A file that is staged and then changed again has a version that only the index holds.
        let has_one_version = state == b"??" || state.contains(&b' ');
        let list = if has_one_version && origin.has_changes(path, "HEAD") { &mut brought_in } else { &mut unsaved };
        list.push(path.display().to_string());
    }
    let mut seen = Vec::new();
    unsaved.extend(hidden(git, top_of(git.at(&worktree.origin)).ok().as_deref(), Path::new(""), &mut seen)?);
    unsaved.extend(of_emptied_submodules(git, &worktree.origin, &seen)?);
    let loose = git.run(["rev-list", "--abbrev-commit", "HEAD", "--not", "--branches", "--tags", "--remotes"]);
    unsaved.extend(loose.text(FAILED)?.lines().map(|commit| format!("the commit {commit}, which is on no branch")));
    Ok((unsaved, brought_in))
}

/// What `git status` passes over in the repository at `inside`: files marked assume-unchanged or skip-worktree, the
/// files in a submodule that is not set up, and a submodule's own commits, which go with the worktree. `seen` gets the
/// git directories of the submodules.
fn hidden(git: Git, origin: Option<&Path>, inside: &Path, seen: &mut Vec<PathBuf>) -> Result<Vec<String>> {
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
            let theirs = origin.map(|origin| origin.join(&path)).filter(|theirs| theirs.join(".git").exists());
            let (own, theirs) =
                (directory_of(git.at(&absolute))?, theirs.and_then(|theirs| directory_of(git.at(&theirs)).ok()));
            found.extend(own_commits(git, &own, theirs.as_deref(), &path)?);
            seen.push(own);
            found.extend(hidden(git, origin, &path, seen)?);
        } else if fs::read_dir(&absolute).is_ok_and(|mut names| names.next().is_some()) {
            found.push(format!("{}/", path.display()));
        }
    }
    Ok(found)
}

/// Git keeps the repository of a submodule that is no longer checked out, in the worktree's own git directory.
fn of_emptied_submodules(git: Git, origin: &str, seen: &[PathBuf]) -> Result<Vec<String>> {
    let (own, theirs) =
        (directory_of(git)?.join("modules"), directory_of(git.at(origin)).ok().map(|theirs| theirs.join("modules")));
    let (mut found, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(name) = pending.pop() {
        let directory = own.join(&name);
        if !directory.join("HEAD").is_file() {
            let inside = fs::read_dir(&directory).into_iter().flatten().flatten();
            pending.extend(
                inside
                    .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
                    .map(|entry| name.join(entry.file_name())),
            );
            continue;
        }
        if !seen.contains(&directory) {
            found.extend(own_commits(
                git,
                &directory,
                theirs.as_ref().map(|theirs| theirs.join(&name)).as_deref(),
                &name,
            )?);
        }
        pending.push(name.join("modules"));
    }
    Ok(found)
}

/// Those of a submodule's git directory, its stashes too, that neither its remotes nor the origin's copy have.
fn own_commits(git: Git, own: &Path, theirs: Option<&Path>, name: &Path) -> Result<Vec<String>> {
    // With a working tree of its own, since the one that its settings name may have gone.
    let inside = |directory: &Path, arguments: &[&str]| {
        let mut command = git.run(arguments);
        command.command.env("GIT_DIR", directory).env("GIT_WORK_TREE", git.folder);
        command
    };
    let kept =
        theirs.map(|theirs| inside(theirs, &["rev-parse", "HEAD", "--branches"]).answer()).transpose()?.flatten();
    let list =
        ["rev-list", "--abbrev-commit", "--ignore-missing", "HEAD", "--branches", "--tags", "--not", "--remotes"];
    let list: Vec<_> = list.into_iter().chain(kept.iter().flat_map(|kept| kept.lines())).collect();
    let mut found = Vec::new();
    for (index, commit) in inside(own, &list).text(FAILED)?.lines().enumerate() {
        let look_up = |theirs| inside(theirs, &["cat-file", "-e", &format!("{commit}^{{commit}}")]).answer();
        if theirs.filter(|_| index < MOST_LOOKED_UP).map(look_up).transpose()?.flatten().is_none() {
            found.push(format!("the commit {commit} in {}, which is not pushed", name.display()));
        }
    }
    let stashes = inside(own, &["rev-list", "--abbrev-commit", "--walk-reflogs", "refs/stash", "--"]).answer()?;
    found.extend(
        stashes
            .iter()
            .flat_map(|stashes| stashes.lines())
            .map(|stash| format!("the stash {stash} in {}", name.display())),
    );
    Ok(found)
}

fn directory_of(git: Git) -> Result<PathBuf> {
    Ok(git.run(["rev-parse", "--absolute-git-dir"]).text(FAILED)?.into())
}
