//! Commits some files with the user's git, so that their hooks, identity and signing all apply.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::status::Entry;
use crate::folders::{Git, GitCommand};
use crate::model::{ApiError, Cancel, ErrorCode, Result};

const REFUSED: &str = "nothing was committed";

/// Returns the commit's short id. It works on a copy of the index, so that a refused commit leaves what is staged as it
/// was.
pub fn commit(git: Git, files: &[Entry], message: &str, scratch: io::Result<TempDir>) -> Result<String> {
    let scratch = scratch.map_err(unwritten)?;
    let [index, text, list] = ["index", "message", "paths"].map(|name| scratch.path().join(name));
    let real_index = git.folder.join(git.run(["rev-parse", "--git-path", "index"]).text(REFUSED)?);
    copy_index(&real_index, &index).and_then(|()| fs::write(&text, message)).map_err(unwritten)?;
    let (head, (present, removed)) = (git.commit_of("HEAD")?, files.iter().partition::<Vec<_>, _>(|file| file.exists));
    let mut commit = git.run(["commit", "--cleanup=whitespace", "--file"]).with_index(&index);
    commit.command.arg(&text);
    // `--only` goes by the disk, and so would put back a file that is to be untracked.
    if removed.iter().any(|file| file.has_something_at_its_path()) {
        refuse_during_a_merge(git)?;
        git.run(["read-tree", "--reset", "HEAD"]).with_index(&index).bytes(REFUSED)?;
        // Removals go first, so that a name is free for whatever takes its place.
        update_index(git, "--force-remove", &removed, &index, &list)?.bytes(REFUSED)?;
        update_index(git, "--add", &present, &index, &list)?.bytes(REFUSED)?;
        // On top of a newer commit, this index would take that commit back.
        if git.commit_of("HEAD")? != head {
            return Err(ApiError::new(
                ErrorCode::GitFailed,
                format!("{REFUSED}, because another commit came first; commit again"),
            ));
        }
    } else {
        let new: Vec<_> = present.iter().copied().filter(|file| !file.tracked).collect();
        if !new.is_empty() {
            with_paths(git.run(["add", "--intent-to-add"]).with_index(&index), &new, &list)?.bytes(REFUSED)?;
        }
        commit.command.arg("--only");
        commit = with_paths(commit, &Vec::from_iter(files), &list)?;
    }
    let committed = commit.bytes(REFUSED);

    // From here on a stop is too late. One during the last hook finds the commit made.
    let never = Cancel::new();
    let git = Git::new(git.folder, &never);
    if let Err(refusal) = committed
        && (refusal.data.code != ErrorCode::Stopped || git.commit_of("HEAD")? == head)
    {
        return Err(refusal);
    }
    let behind = "the commit is made, but git's index is behind it, which `git reset` on its files puts right";
    // By their exact names, since a pathspec would also match what is staged in a folder that took a file's place.
    update_index(git, "--force-remove", &removed, &real_index, &list)?.bytes(behind)?;
    if !present.is_empty() {
        with_paths(git.run(["reset", "--quiet"]).with_index(&real_index), &present, &list)?.bytes(behind)?;
    }
    git.run(["rev-parse", "--short", "HEAD"]).text("could not read the new commit")
}

/// As `git commit --only` does. A whole commit would conclude the merge without its other files.
fn refuse_during_a_merge(git: Git) -> Result<()> {
    for (name, operation) in [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick")] {
        if git.commit_of(name)?.is_some() {
            let why = format!(
                "{REFUSED}: git cannot do a partial commit during a {operation}; finish or abort that with git"
            );
            return Err(ApiError::new(ErrorCode::GitFailed, why));
        }
    }
    Ok(())
}

/// `list` is a file to write the paths to.
fn update_index<'a>(git: Git<'a>, action: &str, files: &[&Entry], index: &Path, list: &Path) -> Result<GitCommand<'a>> {
    let paths: Vec<u8> = files.iter().flat_map(|file| [&file.path[..], b"\0"].concat()).collect();
    let mut update = git.run(["update-index", action, "--replace", "-z", "--stdin"]).with_index(index);
    update.command.stdin(fs::write(list, paths).and_then(|()| File::open(list)).map_err(unwritten)?);
    Ok(update)
}

/// Literal one by one, and not by git's flag, which hooks would inherit.
fn with_paths<'a>(mut git: GitCommand<'a>, files: &[&Entry], list: &Path) -> Result<GitCommand<'a>> {
    let pathspecs: Vec<u8> = files.iter().flat_map(|file| [b":(literal)", &file.path[..], b"\0"].concat()).collect();
    fs::write(list, pathspecs).map_err(unwritten)?;
    git.command.args(["--pathspec-file-nul", "--pathspec-from-file"]).arg(list);
    Ok(git)
}

fn unwritten(error: io::Error) -> ApiError {
    ApiError::new(
        ErrorCode::GitFailed,
        format!("git could not be given its files ({error}); check that the disk has room"),
    )
}

/// With its time, by which git knows the entries that it cannot trust. A new repository has none.
fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    let modified = from.metadata()?.modified()?;
    fs::copy(from, to)?;
    File::options().write(true).open(to)?.set_modified(modified)
}
