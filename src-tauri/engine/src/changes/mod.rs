//! The calls behind the Changes pane: the folder against its repository's HEAD.

mod commit;
mod status;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use bstr::ByteSlice;
use respool_checkpoints::{Content, Lines, is_binary};

use self::status::Entry;
use crate::api::*;
use crate::git::Git;
use crate::{Engine, Result, db};

const MOST_FILES: usize = 10_000;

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

    pub(crate) fn commit_changes(&self, CommitParams { thread_id, paths, message }: CommitParams) -> Result<Committed> {
        if paths.is_empty() || message.trim().is_empty() {
            return Err(ApiError::invalid("a commit needs files and a message; tick some, and write one"));
        }
        let thread = db::threads::get(&self.db.read(), &thread_id)?;
        let folder = Path::new(&thread.folder);
        let _no_restore = self.lock_to_capture(&thread.folder);
        let ticked: HashSet<_> = paths.iter().map(String::as_str).collect();
        let mut entries = status::entries(folder, ".")?;
        entries.retain(|entry| ticked.contains(&*entry.path.to_str_lossy()));
        let found: HashSet<_> = entries.iter().map(|entry| entry.path.to_string()).collect();
        if let Some(path) = paths.iter().find(|path| !found.contains(*path)) {
            return Err(unchanged(path));
        }
        commit::commit(folder, &entries, &message, &self.data.path)?;
        self.notify(Notification::FolderChanged { folder: thread.folder.clone() });
        Ok(Committed {
            commit: Git::new(folder, ["rev-parse", "--short", "HEAD"]).text("could not read the new commit")?,
        })
    }
}

fn new_lines(entry: &Entry) -> Option<Lines> {
    let Content::Whole(content) = entry.present().ok()??.content else { return None };
    (!is_binary(&content)).then(|| Lines { added: content.lines().count() as u32, removed: 0 })
}

fn unchanged(path: &str) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("{path} does not differ from HEAD; read the changes again"))
}
