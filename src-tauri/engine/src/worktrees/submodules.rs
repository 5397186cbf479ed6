//! Checks out a new worktree's submodules, and looks into them.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use respool_checkpoints::os::as_path;

use super::records;
use crate::folders::Git;
use crate::model::{ErrorCode, Result};

const FAILED: &str = "git could not check it out";

/// Those of the repository at `inside`, and theirs in turn. One that the user has left empty in the origin stays so.
/// `origin` is at its top.
pub fn check_out(origin: Git, root: &Path, inside: &Path, notes: &mut Vec<String>) -> Result<()> {
    let (theirs, ours) = (origin.folder.join(inside), root.join(inside));
    let git = origin.at(&ours);
    if !ours.join(".gitmodules").is_file() {
        return Ok(());
    }
    let known = if theirs.join(".git").exists() { paths(origin.at(&theirs))? } else { Vec::new() };
    for path in paths(git)? {
        let copy = Some(theirs.join(&path)).filter(|copy| copy.join(".git").exists());
        if copy.is_none() && known.contains(&path) {
            continue;
        }
        // The origin's copy needs no network, and has commits that were never pushed.
        let borrowed = copy.map(|copy| from_copy(git, &path, &copy)).transpose().ok().flatten();
        let update = || git.run(literally(&["submodule", "update", "--init"], &path)).bytes(FAILED).map(drop);
        match borrowed.map_or_else(update, Ok) {
            Ok(()) => check_out(origin, root, &inside.join(&path), notes)?,
            Err(error) if error.data.code == ErrorCode::Stopped => return Err(error),
            Err(error) => notes.push(format!(
                "The submodule {} is not ready. Run `git submodule update --init --recursive` in the worktree. The first attempt failed: {error}",
                inside.join(&path).display()
            )),
        }
    }
    Ok(())
}

/// Leaves it as a clone from its real address would be.
fn from_copy(git: Git, path: &Path, copy: &Path) -> Result<()> {
    git.run(literally(&["submodule", "init"], path)).bytes(FAILED)?;
    let names =
        git.run(["config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$"]).bytes(FAILED)?;
    let mut named = records(&names).filter_map(|record| record.split_once_str("\n"));
    let key =
        named.find(|(_, value)| as_path(value) == path).and_then(|(key, _)| key.to_str().ok()?.strip_suffix("path"));
    let key = format!("{}url", key.unwrap_or("submodule."));
    let (address, module) = (git.run(["config", "--get", &key]).text(FAILED)?, git.folder.join(path));
    let nearby = format!("{key}={}", copy.display());
    let update = ["-c", "protocol.file.allow=always", "-c", &nearby, "submodule", "update"];
    let updated = git.run(literally(&update, path)).bytes(FAILED);
    if module.join(".git").exists() {
        let module = git.at(&module);
        module.run(["remote", "set-url", "origin", "--", &address]).bytes(FAILED)?;
        let branches = "+refs/remotes/origin/*:refs/remotes/origin/*";
        module
            .run(["fetch", "--quiet", "--prune", "--no-recurse-submodules", &copy.to_string_lossy(), branches])
            .bytes(FAILED)?;
    }
    updated.map(drop)
}

fn literally(words: &[&str], path: &Path) -> Vec<PathBuf> {
    let words = ["--literal-pathspecs"].iter().chain(words).chain(&["--"]).map(PathBuf::from);
    words.chain([path.into()]).collect()
}

/// Each changed, untracked or ignored path with its two letters, in the submodules too. A submodule itself is listed if
/// it is at another commit.
pub fn status(git: Git) -> Result<Vec<([u8; 2], PathBuf)>> {
    let status =
        ["status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "-uall", "--ignore-submodules=dirty"];
    let status = git.run(status).bytes("git could not look over the worktree")?;
    let entries = records(&status).filter_map(|record| record.split_at_checked(3));
    let mut all: Vec<_> = entries.map(|(state, path)| ([state[0], state[1]], as_path(path).to_owned())).collect();
    for module in paths(git)?.iter().filter(|module| git.folder.join(module).join(".git").exists()) {
        all.extend(
            self::status(git.at(&git.folder.join(module)))?.into_iter().map(|(state, path)| (state, module.join(path))),
        );
    }
    Ok(all)
}

fn paths(git: Git) -> Result<Vec<PathBuf>> {
    let index = git.run(["ls-files", "-z", "--stage"]).bytes("git could not list the submodules")?;
    let links = records(&index).filter(|record| record.starts_with(b"160000 "));
    Ok(links.filter_map(|record| record.split_once_str("\t")).map(|(_, path)| as_path(path).into()).collect())
}
