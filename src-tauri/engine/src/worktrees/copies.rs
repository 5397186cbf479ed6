//! What a new worktree gets from its origin that git does not have. Nothing is written through a symlink.

use std::path::Path;
use std::{fs, io};

use glob::Pattern;
use respool_checkpoints::os::{as_path, link_like};

use super::records;
use crate::folders::Git;
use crate::model::{ApiError, Result};

/// From the top of the origin, where `git` is, to the top of the worktree.
struct Copier<'a> {
    git: Git<'a>,
    root: &'a Path,
}

/// The ignored files and folders that a pattern names. What a checkout hook has put there stays.
pub fn ignored(git: Git, root: &Path, patterns: &[String], notes: &mut Vec<String>) -> Result<()> {
    let patterns: Vec<_> =
        patterns.iter().filter_map(|pattern| Pattern::new(pattern.trim_end_matches('/')).ok()).collect();
    // With `--directory`, a folder that is ignored as a whole is not entered.
    let listed = git.run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
    for path in records(&listed.bytes("git could not list the ignored files")?) {
        Copier { git, root }.copy_matching(as_path(path.strip_suffix(b"/").unwrap_or(path)), &patterns, true, notes)?;
    }
    Ok(())
}

/// Gives a fresh checkout of HEAD the origin's uncommitted changes, its submodules' too. None of them is staged.
pub fn uncommitted(git: Git, root: &Path, notes: &mut Vec<String>) -> Result<()> {
    let status =
        git.run(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"]);
    let status = status.bytes("git could not list the uncommitted changes")?;
    let changed: Vec<_> = records(&status).filter_map(|record| record.split_at_checked(3)).collect();
    let copier = Copier { git, root };
    // All go first, since a file can have become a folder.
    for (_, path) in changed.iter().filter(|(state, _)| *state != b"?? ") {
        copier.remove(as_path(path)).map_err(|error| failed(as_path(path), &error, "commit it first"))?;
    }
    for path in changed.iter().map(|(_, path)| as_path(path)) {
        let (theirs, ours) = (git.folder.join(path), root.join(path));
        if theirs.join(".git").exists() && ours.join(".git").exists() && !ours.is_symlink() && !theirs.is_symlink() {
            if let Some(commit) = git.at(&theirs).commit_of("HEAD")? {
                git.at(&ours)
                    .run(["checkout", "--quiet", "--detach", &commit])
                    .bytes("git could not follow a submodule")?;
            }
            uncommitted(git.at(&theirs), &ours, notes)?;
        } else if theirs.join(".git").is_file() && !theirs.is_symlink() {
            notes.push(format!(
                "{} was not copied, since it is a worktree, or a submodule that is not committed yet.",
                path.display()
            ));
        } else if ours.is_file() && theirs.is_file() {
            let is_same = fs::read(&ours).is_ok_and(|made| fs::read(&theirs).is_ok_and(|own| own == made));
            notes.extend(
                (!is_same)
                    .then(|| format!("{} is as a checkout hook made it, and not as you have it.", path.display())),
            );
        } else if theirs.symlink_metadata().is_ok_and(|found| !found.is_dir() || theirs.join(".git").exists())
            && is_direct(&theirs)
        {
            copier.copy(path, false, "commit or remove it first")?;
        }
    }
    Ok(())
}

impl Copier<'_> {
    /// `by_name` lets a pattern match the last part of the path alone.
    fn copy_matching(&self, path: &Path, patterns: &[Pattern], by_name: bool, notes: &mut Vec<String>) -> Result<()> {
        let (name, original) = (Path::new(path.file_name().unwrap_or_default()), self.git.folder.join(path));
        if patterns.iter().any(|pattern| (by_name && pattern.matches_path(name)) || pattern.matches_path(path)) {
            if original.join("pyvenv.cfg").is_file() {
                notes.push(format!(
                    "{} was not copied, since a Python environment works only where it was made. Have `setup` in respool.toml make one.",
                    path.display()
                ));
            } else if original.exists() {
                self.copy(path, true, "fix that, or leave it out in Settings")?;
            }
        } else if patterns.iter().any(|pattern| leads_into(pattern, path)) && !original.is_symlink() {
            for entry in fs::read_dir(&original).into_iter().flatten().flatten() {
                self.copy_matching(&path.join(entry.file_name()), patterns, false, notes)?;
            }
        }
        Ok(())
    }

    /// Does nothing if something is there, or in the way. With `follows`, a link at `path` is copied as what it leads to.
    fn copy(&self, path: &Path, follows: bool, way_out: &str) -> Result<()> {
        let (from, to) = (self.git.folder.join(path), self.root.join(path));
        let copy = || {
            if !self.make_parents(path)? || to.symlink_metadata().is_ok() {
                return Ok(());
            }
            self.copy_tree(&from, &to, &if follows { from.metadata() } else { from.symlink_metadata() }?)
        };
        copy()
            .map_err(|error| if self.git.is_cancelled() { ApiError::stopped() } else { failed(path, &error, way_out) })
    }

    /// False if one of them is no folder.
    fn make_parents(&self, path: &Path) -> io::Result<bool> {
        let mut place = self.root.to_owned();
        for name in path.parent().into_iter().flatten() {
            place.push(name);
            match place.symlink_metadata() {
                Ok(found) if found.is_dir() => {}
                Ok(_) => return Ok(false),
                Err(_) => fs::create_dir(&place)?,
            }
        }
        Ok(true)
    }

    /// `fs::copy` shares the blocks where the disk can: on Btrfs, XFS, APFS and ReFS. Pipes and sockets are left out,
    /// and so is a `.git` file, through which git in the copy would change the original's repository.
    fn copy_tree(&self, from: &Path, to: &Path, found: &fs::Metadata) -> io::Result<()> {
        if self.git.is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if found.is_symlink() {
            // One that led into the origin would have work in the worktree change that.
            let target = fs::read_link(from)?;
            link_like(
                &target.strip_prefix(self.git.folder).map_or(target.clone(), |inside| self.root.join(inside)),
                to,
                from,
            )?;
        } else if found.is_file() && !from.ends_with(".git") {
            fs::copy(from, to)?;
            // Build tools go by the time. Without it they only have more to do.
            let _ = found
                .modified()
                .and_then(|time| fs::File::options().read(true).write(cfg!(windows)).open(to)?.set_modified(time));
        } else if found.is_dir() {
            fs::create_dir(to)?;
            for entry in fs::read_dir(from)? {
                let entry = entry?;
                self.copy_tree(&entry.path(), &to.join(entry.file_name()), &entry.metadata()?)?;
            }
            fs::set_permissions(to, found.permissions())?;
        }
        Ok(())
    }

    /// Removes a file of the checkout, and the folders that are empty then.
    fn remove(&self, path: &Path) -> io::Result<()> {
        let file = self.root.join(path);
        if is_direct(&file) && file.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            fs::remove_file(&file)?;
            let above = path.ancestors().skip(1).filter(|above| !above.as_os_str().is_empty());
            above.map(|above| fs::remove_dir(self.root.join(above))).take_while(Result::is_ok).for_each(drop);
        }
        Ok(())
    }
}

/// Whether the pattern spells out this folder, and goes on inside it.
fn leads_into(pattern: &Pattern, folder: &Path) -> bool {
    let (parts, depth): (Vec<_>, _) = (pattern.as_str().split('/').collect(), folder.iter().count());
    parts.len() > depth
        && parts[0] != "**"
        && Pattern::new(&parts[..depth].join("/")).is_ok_and(|start| start.matches_path(folder))
}

/// Whether no folder on the way to it is a symlink.
fn is_direct(file: &Path) -> bool {
    file.parent().is_some_and(|above| dunce::canonicalize(above).is_ok_and(|real| real == above))
}

fn failed(path: &Path, error: &io::Error, way_out: &str) -> ApiError {
    ApiError::folder_unavailable(format!("could not copy {} to the worktree ({error}); {way_out}", path.display()))
}
