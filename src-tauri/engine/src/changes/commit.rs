//! Commits some files with the user's git, so that their hooks, identity and signing all apply.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::status::Entry;
use crate::Result;
use crate::api::{ApiError, ErrorCode};
use crate::git::Git;

const REFUSED: &str = "nothing was committed";

/// Works on a copy of the index, made under `scratch`, so that a refused commit leaves what is staged as it was.
pub fn commit(folder: &Path, files: &[Entry], message: &str, scratch: &Path) -> Result<()> {
    let unwritten =
        |error| ApiError::new(ErrorCode::GitFailed, format!("{REFUSED} ({error}); check that the disk has room"));
    let scratch = tempfile::tempdir_in(scratch).map_err(unwritten)?;
    let [index, text, all, new] = ["index", "message", "all", "new"].map(|name| scratch.path().join(name));
    let real_index = folder.join(Git::new(folder, ["rev-parse", "--git-path", "index"]).text(REFUSED)?);
    copy_index(&real_index, &index)
        .and_then(|()| fs::write(&text, message))
        .and_then(|()| fs::write(&all, pathspecs(files.iter())))
        .and_then(|()| fs::write(&new, pathspecs(files.iter().filter(|file| !file.tracked))))
        .map_err(unwritten)?;
    let git = |arguments: &[&str], list: &Path, index: &Path| {
        let mut git = Git::new(folder, arguments);
        git.0.args(["--pathspec-file-nul", "--pathspec-from-file"]).arg(list).env("GIT_INDEX_FILE", index);
        git
    };
    if files.iter().any(|file| !file.tracked) {
        git(&["add", "--intent-to-add"], &new, &index).bytes(REFUSED)?;
    }
    let mut commit = git(&["commit", "--only", "--cleanup=whitespace"], &all, &index);
    commit.0.arg("--file").arg(&text);
    commit.bytes(REFUSED)?;
    let behind = "the commit is made, but git's index is behind it, which `git reset` on its files puts right";
    git(&["reset", "--quiet"], &all, &real_index).bytes(behind).map(drop)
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
