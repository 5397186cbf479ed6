//! Git worktrees that give a thread a folder of its own.

mod bring_in;
mod unsaved;

use std::path::{Path, PathBuf};
use std::{fs, io};

use glob::Pattern;
use respool_checkpoints::os::as_path;

use crate::api::*;
use crate::db::ThreadRow;
use crate::git::Git;
use crate::{Engine, Result, db, folder_text};

const NAME_CHARS: usize = 30;

impl Engine {
    /// Makes a worktree of the repository around `origin`, at its HEAD and on a new branch. Returns the folder in it
    /// that stands for `origin`.
    pub(crate) fn add_worktree(&self, origin: &str, title: Option<&str>) -> Result<(String, Worktree)> {
        let git = |arguments: &[&str]| Git::new(origin.as_ref(), arguments);
        let top = PathBuf::from(git(&["rev-parse", "--show-toplevel"]).text("a worktree needs a git repository")?);
        if !git(&["rev-parse", "--verify", "HEAD"]).succeeds() {
            return Err(ApiError::new(ErrorCode::GitFailed, "a worktree needs a commit to start from; make one first"));
        }
        let name = format!("{}-{:04x}", slug(title.unwrap_or_default()), fastrand::u16(..));
        let place =
            self.place_for_folders(Some(&top)).join("worktrees").join(top.file_name().unwrap_or("root".as_ref()));
        let unwritten = |error: io::Error| {
            ApiError::new(
                ErrorCode::FolderUnavailable,
                format!("could not write in {} ({error}); make it writable", place.display()),
            )
        };
        let root =
            fs::create_dir_all(&place).and_then(|()| dunce::canonicalize(&place)).map_err(unwritten)?.join(&name);
        let worktree = Worktree { root: folder_text(&root)?, branch: format!("respool/{name}"), origin: origin.into() };
        let inside = root.join(Path::new(origin).strip_prefix(&top).unwrap_or("".as_ref()));
        let filled = git(&["worktree", "add", "--quiet", "-b", &worktree.branch, &worktree.root, "HEAD"])
            .bytes("git could not make the worktree")
            .and_then(|_| fs::create_dir_all(&inside).map_err(unwritten))
            .and_then(|()| self.copy_ignored(&top, &root))
            .and_then(|()| self.resolve_folder(&inside.to_string_lossy()));
        filled.inspect_err(|_| drop(remove(&worktree))).map(|folder| (folder, worktree))
    }

    pub(crate) fn inspect_worktree(&self, params: ThreadParams) -> Result<WorktreeState> {
        let thread = db::threads::get(&self.db.read(), &params.thread_id)?;
        self.worktree_state(&thread)
    }

    /// Refuses if that would lose anything that is not in `discard`, or take another thread's folder.
    pub(crate) fn check_removable(&self, thread: &ThreadRow, discard: &[String]) -> Result<Worktree> {
        let WorktreeState { worktree, unsaved, others } = self.worktree_state(thread)?;
        if !others.is_empty() {
            let message =
                "other threads work in this worktree, or in one made from it; delete those first, or keep the worktree";
            return Err(ApiError::new(ErrorCode::FolderBusy, message).naming(&others));
        }
        let lost: Vec<_> = unsaved.into_iter().filter(|path| !discard.contains(path)).collect();
        if !lost.is_empty() {
            let message =
                format!("removing the worktree would lose {}; commit that, or keep the worktree", lost.join(", "));
            return Err(ApiError::new(ErrorCode::UnsavedWork, message));
        }
        Ok(worktree)
    }

    fn worktree_state(&self, thread: &ThreadRow) -> Result<WorktreeState> {
        let worktree = of(thread)?;
        let mut others = db::threads::all(&self.db.read())?;
        let is_inside = |folder: &str| Path::new(folder).starts_with(&worktree.root);
        let needs_it =
            |other: &ThreadRow| is_inside(&other.folder) || other.worktree.iter().any(|own| is_inside(&own.origin));
        others.retain(|other| other.id != thread.id && needs_it(other));
        let unsaved = if Path::new(&worktree.root).exists() { unsaved::list(&worktree)? } else { Vec::new() };
        Ok(WorktreeState { worktree, unsaved, others: others.iter().map(ThreadRow::named).collect() })
    }

    fn copy_ignored(&self, from: &Path, to: &Path) -> Result<()> {
        let patterns = db::settings::get(&self.db.read())?.worktree_copies;
        let patterns: Vec<_> = patterns.iter().filter_map(|pattern| Pattern::new(pattern).ok()).collect();
        // With `--directory`, a folder that is ignored as a whole is not entered.
        let ignored = Git::new(from, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
        for path in records(&ignored.bytes("git could not list the ignored files")?).map(as_path) {
            let name = Path::new(path.file_name().unwrap_or_default());
            if patterns.iter().any(|pattern| pattern.matches_path(name) || pattern.matches_path(path))
                && from.join(path).is_file()
            {
                let copy = to.join(path);
                let copied =
                    fs::create_dir_all(copy.parent().unwrap_or(to)).and_then(|()| fs::copy(from.join(path), &copy));
                copied.map_err(|error| {
                    let message = format!(
                        "could not copy {} to the worktree ({error}); fix that, or leave it out in Settings",
                        path.display()
                    );
                    ApiError::new(ErrorCode::FolderUnavailable, message)
                })?;
            }
        }
        Ok(())
    }
}

fn of(thread: &ThreadRow) -> Result<Worktree> {
    thread.worktree.clone().ok_or_else(|| ApiError::invalid("this thread is not in a worktree of Respool's"))
}

/// The branch goes too if all its commits are merged.
pub fn remove(Worktree { root, branch, origin }: &Worktree) -> Result<()> {
    let repository = Path::new(if Path::new(origin).exists() { origin } else { root });
    let removed =
        Git::new(repository, ["worktree", "remove", "--force", root]).bytes("git could not remove the worktree");
    if Path::new(root).exists() {
        removed?;
    }
    Git::new(repository, ["branch", "--delete", branch]).succeeds();
    Ok(())
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

/// Fit for a branch and for a folder.
fn slug(title: &str) -> String {
    let start: String = title.to_lowercase().chars().take(NAME_CHARS).collect();
    let words: Vec<_> =
        start.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "thread".into() } else { words.join("-") }
}
