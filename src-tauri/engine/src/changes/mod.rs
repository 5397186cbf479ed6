//! The calls behind the Changes pane: the folder against its repository's HEAD.

mod status;

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use bstr::ByteSlice;
use respool_checkpoints::{Content, Lines, is_binary};
use tempfile::NamedTempFile;

use self::status::Entry;
use crate::api::*;
use crate::git::Git;
use crate::{Engine, Result, db};

const MOST_FILES: usize = 10_000;
const NOT_COMMITTED: &str = "nothing was committed";

impl Engine {
    pub(crate) fn read_changes(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Changes> {
        let thread = db::threads::get(&self.db.read(), &thread_id)?;
        let folder = Path::new(&thread.folder);
        let entries = status::entries(folder, ".")?;
        if entries.len() > MOST_FILES {
            let message = format!("over {MOST_FILES} files have changed; ignore some in .gitignore, or use git itself");
            return Err(ApiError::new(ErrorCode::GitFailed, message));
        }
        let any_in_head = entries.iter().any(|entry| entry.in_head.is_some());
        let tracked = if any_in_head { status::tracked_lines(folder)? } else { HashMap::new() };
        let describe = |entry: &Entry| {
            let (action, lines) = match entry.in_head {
                None => (FileAction::Remove, new_lines(entry)),
                Some(_) => (
                    if entry.exists { FileAction::Restore } else { FileAction::BringBack },
                    tracked.get(&entry.path).copied().unwrap_or(Some(Lines { added: 0, removed: 0 })),
                ),
            };
            FileChange::new(entry.path.to_string(), action, lines)
        };
        Ok(Changes {
            branch: Git::new(folder, ["symbolic-ref", "--quiet", "--short", "HEAD"]).text("").ok(),
            files: entries.iter().map(describe).collect(),
        })
    }

    pub(crate) fn read_changed_file(
        &self,
        ChangedFileParams { thread_id, path }: ChangedFileParams,
    ) -> Result<FileDiff> {
        let thread = db::threads::get(&self.db.read(), &thread_id)?;
        let folder = Path::new(&thread.folder);
        // A name that is not text is listed as another, which git would not find.
        let within = if path.contains(char::REPLACEMENT_CHARACTER) { "." } else { &path };
        let entry = status::entries(folder, within)?.into_iter().find(|entry| entry.path.to_str_lossy() == path);
        let entry = entry.ok_or_else(|| unchanged(&path))?;
        Ok(FileDiff::between(entry.committed(folder)?, entry.present()?))
    }

    /// The user's hooks, identity and signing all apply.
    pub(crate) fn commit_changes(&self, CommitParams { thread_id, paths, message }: CommitParams) -> Result<Committed> {
        if paths.is_empty() || message.trim().is_empty() {
            return Err(ApiError::invalid("a commit needs files and a message; tick some, and write one"));
        }
        let thread = db::threads::get(&self.db.read(), &thread_id)?;
        let folder = Path::new(&thread.folder);
        let _no_restore = self.lock_to_capture(&thread.folder);
        let mut unmet: HashSet<_> = paths.into_iter().collect();
        let mut entries = status::entries(folder, ".")?;
        entries.retain(|entry| unmet.remove(&entry.path.to_string()));
        if let Some(path) = unmet.iter().min() {
            return Err(unchanged(path));
        }
        let run = |arguments: &[&str], entries: &[&Entry]| {
            if entries.is_empty() {
                return Ok(());
            }
            // Literal one by one, and not by git's flag, which hooks would inherit.
            let literal = |entry: &&Entry| [b":(literal)", &entry.path[..], b"\0"].concat();
            let list = self.scratch_file(&entries.iter().flat_map(literal).collect::<Vec<_>>())?;
            let mut git = Git::new(folder, arguments);
            git.0.args(["--pathspec-file-nul", "--pathspec-from-file"]).arg(list.path());
            git.bytes(NOT_COMMITTED).map(drop)
        };
        let message = self.scratch_file(message.as_bytes())?;
        let commit = ["commit", "--only", "--cleanup=whitespace", "--file", &message.path().to_string_lossy()];
        let (all, new): (Vec<_>, Vec<_>) =
            (entries.iter().collect(), entries.iter().filter(|entry| !entry.tracked).collect());
        let committed = run(&["add", "--intent-to-add"], &new).and_then(|()| run(&commit, &all));
        if committed.is_err() {
            // So that a refused commit leaves the index as it was. Git's first complaint is the one to show.
            let _ = run(&["rm", "--cached", "--quiet", "--ignore-unmatch"], &new);
        }
        committed?;
        self.notify(Notification::FolderChanged { folder: thread.folder.clone() });
        Ok(Committed {
            commit: Git::new(folder, ["rev-parse", "--short", "HEAD"]).text("could not read the new commit")?,
        })
    }

    fn scratch_file(&self, content: &[u8]) -> Result<NamedTempFile> {
        let written =
            NamedTempFile::new_in(&self.data.path).and_then(|mut file| file.write_all(content).map(|()| file));
        written
            .map_err(|error| ApiError::new(ErrorCode::DiskFull, format!("{NOT_COMMITTED} ({error}); free some space")))
    }
}

fn new_lines(entry: &Entry) -> Option<Lines> {
    let Content::Whole(content) = entry.present().ok()??.content else { return None };
    (!is_binary(&content)).then(|| Lines { added: content.lines().count() as u32, removed: 0 })
}

fn unchanged(path: &str) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("{path} does not differ from HEAD; read the changes again"))
}
