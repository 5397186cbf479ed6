//! The calls behind the Changes pane: the folder against its repository's HEAD.

mod commit;
mod status;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bstr::ByteSlice;
use respool_checkpoints::{Content, Lines, is_binary};

use self::status::Entry;
use crate::db::{Db, ThreadRow};
use crate::folders::{Failure, Folders, Git};
use crate::model::*;
use crate::turns::{JobKind, Jobs};

const MOST_FILES: usize = 10_000;

pub struct Commits {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub jobs: Arc<Jobs>,
    pub events: Events,
}

impl Commits {
    pub fn read_changes(&self, ThreadParams { thread_id }: ThreadParams, cancel: &Cancel) -> Result<Changes> {
        let thread = self.thread_with_folder(&thread_id)?;
        let git = Git::new(&thread.folder, cancel);
        let entries = status::entries(git, ".")?;
        if entries.len() > MOST_FILES {
            let message = format!("over {MOST_FILES} files have changed; ignore some in .gitignore, or use git itself");
            return Err(ApiError::new(ErrorCode::GitFailed, message));
        }
        let any_in_head = entries.iter().any(|entry| entry.in_head.is_some());
        let tracked = if any_in_head { status::tracked_lines(git)? } else { HashMap::new() };
        let describe = |entry: &Entry| {
            let (action, lines) = match entry.in_head {
                None => (ChangeKind::Added, new_lines(entry)),
                Some(_) => (
                    if entry.exists { ChangeKind::Modified } else { ChangeKind::Deleted },
                    tracked.get(&entry.path).copied().unwrap_or(Some(Lines { added: 0, removed: 0 })),
                ),
            };
            FileChange::new(entry.path.to_string(), action, lines)
        };
        Ok(Changes {
            branch: git.run(["symbolic-ref", "--quiet", "--short", "HEAD"]).answer()?,
            files: entries.iter().map(describe).collect(),
        })
    }

    pub fn read_file(
        &self,
        ChangedFileParams { thread_id, path }: ChangedFileParams,
        cancel: &Cancel,
    ) -> Result<FileDiff> {
        let thread = self.thread_with_folder(&thread_id)?;
        let git = Git::new(&thread.folder, cancel);
        // A name that is not text is listed as another, which git would not find.
        let within = if path.contains(char::REPLACEMENT_CHARACTER) { "." } else { &path };
        let entry = status::entries(git, within)?.into_iter().find(|entry| entry.path.to_str_lossy() == path);
        let entry = entry.ok_or_else(|| unchanged(&path))?;
        Ok(FileDiff::between(entry.committed(git)?, entry.present()?))
    }

    pub fn commit(&self, CommitParams { thread_id, paths, message }: CommitParams) -> Result<Committed> {
        if paths.is_empty() || message.trim().is_empty() {
            return Err(ApiError::invalid("a commit needs files and a message; tick some, and write one"));
        }
        let thread = self.thread_with_folder(&thread_id)?;
        let another = || {
            ApiError::new(ErrorCode::FolderBusy, "another commit from this thread is under way; let it end, or stop it")
        };
        let job = self.jobs.begin(&thread_id, JobKind::Commit).ok_or_else(another)?;
        // This waits out a restore that is under way. The job refuses later ones, so no lock is held while hooks run.
        let no_restore = self.folders.lock_to_capture(&thread.folder, &job.cancel);
        no_restore.and_then(|lock| self.folders.settle_around(&lock)).map_err(Failure::unavailable)?;
        let git = Git::new(&thread.folder, &job.cancel);
        let ticked: HashSet<_> = paths.iter().map(String::as_str).collect();
        let mut entries = status::entries(git, ".")?;
        entries.retain(|entry| ticked.contains(&*entry.path.to_str_lossy()));
        let found: HashSet<_> = entries.iter().map(|entry| entry.path.to_string()).collect();
        if let Some(path) = paths.iter().find(|path| !found.contains(*path)) {
            return Err(unchanged(path));
        }
        let commit = commit::commit(git, &entries, &message, self.folders.scratch())?;
        self.events.send(Notification::FolderChanged { folder: thread.folder });
        Ok(Committed { commit })
    }

    /// In the bare mount point of a disk that is away, git would find another repository or none.
    fn thread_with_folder(&self, thread: &ThreadId) -> Result<ThreadRow> {
        let thread = self.db.thread(thread)?;
        self.folders.check(&thread.folder).map(|()| thread)
    }
}

fn new_lines(entry: &Entry) -> Option<Lines> {
    let Content::Whole(content) = entry.present().ok()??.content else { return None };
    (!is_binary(&content)).then(|| Lines { added: content.lines().count() as u32, removed: 0 })
}

fn unchanged(path: &str) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("{path} does not differ from HEAD; read the changes again"))
}
