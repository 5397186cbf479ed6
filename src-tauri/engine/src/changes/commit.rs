//! Commits some files with the user's git, so that their hooks, identity and signing all apply.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use super::status::Entry;
use crate::folders::Git;
use crate::model::{ApiError, Cancel, ErrorCode, Result};

const REFUSED: &str = "nothing was committed";

/// Returns the commit's short id. It is made from an index of its own, which holds HEAD and these files, so that a
/// refused commit leaves what is staged as it was. `git commit --only` would put back a file that is to be untracked.
pub fn commit(git: Git, files: &[Entry], message: &str, scratch: io::Result<TempDir>) -> Result<String> {
    for (name, operation) in [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick")] {
        if git.commit_of(name)?.is_some() {
            let why = format!(
                "{REFUSED}: git cannot do a partial commit during a {operation}; finish or abort that with git"
            );
            return Err(ApiError::new(ErrorCode::GitFailed, why));
        }
    }
    let unwritten =
        |error| ApiError::new(ErrorCode::GitFailed, format!("{REFUSED} ({error}); check that the disk has room"));
    let scratch = scratch.map_err(unwritten)?;
    let [index, text, list] = ["index", "message", "paths"].map(|name| scratch.path().join(name));
    let real_index = git.folder.join(git.run(["rev-parse", "--git-path", "index"]).text(REFUSED)?);
    copy_index(&real_index, &index).and_then(|()| fs::write(&text, message)).map_err(unwritten)?;
    let head = git.commit_of("HEAD")?;
    let start: &[&str] = if head.is_some() { &["read-tree", "--reset", "HEAD"] } else { &["read-tree", "--empty"] };
    git.run(start).with_index(&index).bytes(REFUSED)?;
    // Removals go first, so that a name is free for a folder that takes the place of a file.
    for (exists, action) in [(false, "--force-remove"), (true, "--add")] {
        let paths = files.iter().filter(|file| file.exists == exists).flat_map(|file| [&file.path[..], b"\0"].concat());
        let paths = fs::write(&list, paths.collect::<Vec<u8>>()).and_then(|()| File::open(&list)).map_err(unwritten)?;
        let mut update = git.run(["update-index", action, "--replace", "-z", "--stdin"]).with_index(&index);
        update.command.stdin(paths);
        update.bytes(REFUSED)?;
    }
    fs::write(&list, pathspecs(files.iter())).map_err(unwritten)?;
    let mut commit = git.run(["commit", "--cleanup=whitespace", "--file"]).with_index(&index);
    commit.command.arg(&text);
    let committed = commit.bytes(REFUSED);

    // From here on a stop is too late. One during the last hook finds the commit made.
    let never = Cancel::new();
    let git = Git::new(git.folder, &never);
    if let Err(refusal) = committed
        && (refusal.data.code != ErrorCode::Stopped || git.commit_of("HEAD")? == head)
    {
        return Err(refusal);
    }
    let mut reset =
        git.run(["reset", "--quiet", "--pathspec-file-nul", "--pathspec-from-file"]).with_index(&real_index);
    reset.command.arg(&list);
    reset.bytes("the commit is made, but git's index is behind it, which `git reset` on its files puts right")?;
    git.run(["rev-parse", "--short", "HEAD"]).text("could not read the new commit")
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

/// Literal one by one, and not by git's flag, which hooks would inherit.
fn pathspecs<'a>(files: impl Iterator<Item = &'a Entry>) -> Vec<u8> {
    files.flat_map(|file| [b":(literal)", &file.path[..], b"\0"].concat()).collect()
}
