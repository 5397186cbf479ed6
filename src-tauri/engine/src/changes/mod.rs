//! Lists a folder's uncommitted changes, as git sees them, and commits them.

mod commit;
mod entry;
mod status;
mod unstage;

use std::collections::HashSet;
use std::sync::Arc;

use respool_checkpoints::{Checkpoint, Lines, Scan};

use self::commit::{Commit, REFUSED};
pub use self::entry::Entry;
use crate::db::{Db, ThreadRow, Tx};
use crate::folders::git::unwritten;
use crate::folders::{Failure, Folders, Git};
use crate::ledger::{self, Clock};
use crate::model::*;
use crate::repository::remotes::Remotes;
use crate::repository::{GitSteps, Repository};

const MOST_FILES: usize = 10_000;
const BEFORE_HOOKS: &str = "Before a commit's hooks";

pub struct Commits {
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
    pub steps: Arc<GitSteps>,
    pub events: Events,
}

/// A thread's folder, and what it is compared with.
pub struct Listing {
    pub repository: Repository,
    /// `None` is HEAD.
    base: Option<String>,
}

impl Listing {
    pub fn place(thread: &ThreadRow, against: Against, cancel: &Cancel) -> Result<Self> {
        let git = Git::new(&thread.folder, cancel);
        let repository = Repository::of(git, "git shows no changes here")?;
        let base = (against == Against::Base).then(|| Remotes::of(git)?.branching_point(thread.worktree.as_ref()));
        Ok(Self { repository, base: base.transpose()? })
    }

    /// All that git tells of in the thread's folder.
    pub fn entries(&self, cancel: &Cancel) -> Result<Vec<Entry>> {
        let Repository { top, prefix, .. } = &self.repository;
        Ok(status::read(Git::new(top, cancel), prefix, self.base.as_deref())?.entries)
    }

    /// `path` is as it is listed.
    pub fn find(&self, path: &str, cancel: &Cancel) -> Result<Entry> {
        let prefix = &self.repository.prefix;
        // A name that is not text is listed as another, which git would not find.
        let within = if path.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            prefix.clone()
        } else {
            [prefix, path.as_bytes()].concat()
        };
        let entries = status::read(Git::new(&self.repository.top, cancel), &within, self.base.as_deref())?.entries;
        let is_it = |entry: &Entry| entry.path.starts_with(prefix) && self.repository.shown(&entry.path) == path;
        entries
            .into_iter()
            .find(is_it)
            .filter(|entry| entry.exists || entry.old.is_some() || entry.unmerged.is_some())
            .ok_or_else(|| unchanged(path))
    }
}

impl Commits {
    pub fn read_changes(
        &self,
        ChangesParams { thread_id, against }: ChangesParams,
        cancel: &Cancel,
    ) -> Result<Changes> {
        let thread = self.steps.thread_with_folder(&thread_id)?;
        let Listing { repository, base } = Listing::place(&thread, against.unwrap_or_default(), cancel)?;
        let (git, concluding) = (Git::new(&repository.top, cancel), repository.concluding());
        let within = if concluding.is_some() { &[][..] } else { &repository.prefix };
        let status::Status { entries, left_out } = status::read(git, within, base.as_deref())?;
        let (entries, outside): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.path.starts_with(&repository.prefix));
        if entries.len() > MOST_FILES {
            let message = format!("over {MOST_FILES} files have changed; ignore some in .gitignore, or use git itself");
            return Err(ApiError::new(ErrorCode::GitFailed, message));
        }
        let counted = status::count(git, &entries, self.folders.scratch().map_err(unwritten)?.path())?;
        let (differing, same): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| counted.contains_key(&entry.path) || entry.unmerged.is_some());
        let describe = |entry: &Entry| {
            let action = match (&entry.old, entry.exists) {
                (_, false) => ChangeKind::Deleted,
                (None, true) => ChangeKind::Added,
                (Some(_), true) => ChangeKind::Modified,
            };
            let lines = counted.get(&entry.path).copied().unwrap_or(Some(Lines { added: 0, removed: 0 }));
            ChangedFile {
                change: FileChange::new(repository.shown(&entry.path), action, lines),
                staged: entry.staged.is_some(),
                submodule: entry.is_submodule,
                conflict: entry.conflict(git),
                deleted_by: entry.deleted_by(),
            }
        };
        let files_outside =
            outside.iter().filter(|entry| entry.staged.is_some() || entry.unmerged.is_some()).count() as u32;
        let left_out = left_out.iter().filter(|(path, _)| path.starts_with(&repository.prefix));
        Ok(Changes {
            branch: git.branch()?,
            files: differing.into_iter().map(describe).collect(),
            staged_only: if base.is_none() { staged_only(&repository, &same) } else { Vec::new() },
            left_out: left_out
                .map(|(path, reason)| SkippedPath { path: repository.shown(path), reason: (*reason).into() })
                .collect(),
            concludes: concluding
                .map(|_| {
                    repository.prepared_message(git).map(|message| Conclusion {
                        message,
                        files_outside,
                        goes_on: repository.goes_on(),
                    })
                })
                .transpose()?,
        })
    }

    pub fn read_file(
        &self,
        ChangedFileParams { thread_id, path, against }: ChangedFileParams,
        cancel: &Cancel,
    ) -> Result<FileDiff> {
        let listing = Listing::place(&self.steps.thread_with_folder(&thread_id)?, against.unwrap_or_default(), cancel)?;
        let (entry, git) = (listing.find(&path, cancel)?, Git::new(&listing.repository.top, cancel));
        let [old, new] = entry.shown(git, self.folders.scratch().map_err(unwritten)?.path())?;
        Ok(FileDiff::between(old, new))
    }

    pub fn commit(&self, CommitParams { thread_id, paths, message, attended }: CommitParams) -> Result<Committed> {
        let incomplete = || ApiError::invalid("a commit needs files and a message; tick some, and write one");
        if message.trim().is_empty() {
            return Err(incomplete());
        }
        self.steps.run(&thread_id, StepKind::Commit, attended, |step| {
            // This waits out a restore that is under way. The job refuses later ones, so no lock is held while hooks run.
            let no_restore = self.folders.lock_to_capture(&step.thread.folder, &step.cancel);
            no_restore.and_then(|lock| self.folders.settle_around(&lock)).map_err(Failure::unavailable)?;
            let Listing { repository, .. } = Listing::place(&step.thread, Against::Head, &step.cancel)?;
            let (git, concluding) = (step.git().at(&repository.top), repository.concluding());
            // A merge that was resolved as HEAD has it has no file to tick.
            if paths.is_empty() && concluding.is_none() {
                return Err(incomplete());
            }
            let (entries, wanted) = (status::read(git, &[], None)?.entries, paths.iter().collect::<HashSet<_>>());
            let is_inside = |entry: &Entry| entry.path.starts_with(&repository.prefix);
            let (ticked, others): (Vec<_>, Vec<_>) =
                entries.iter().partition(|entry| is_inside(entry) && wanted.contains(&repository.shown(&entry.path)));
            let found: HashSet<_> = ticked.iter().map(|entry| repository.shown(&entry.path)).collect();
            if let Some(path) = paths.iter().find(|path| !found.contains(*path)) {
                return Err(unchanged(path));
            }
            let marked = ticked.iter().filter(|entry| entry.conflict(git) == Some(Conflict::Marked));
            refuse_for(&repository, marked, "git's conflict markers are still in", "resolve that first")?;
            if let Some(operation) = concluding {
                let needed = others
                    .iter()
                    .filter(|entry| entry.unmerged.is_some() || (entry.staged.is_some() && is_inside(entry)));
                let why = format!("a {} is under way, so the commit needs", operation.command());
                refuse_for(&repository, needed, &why, "tick that too, or if it is not listed, unstage or resolve it")?;
            }
            let scratch = self.folders.scratch().map_err(unwritten)?;
            let in_place_of = (concluding == Some(GitOperation::Rebase)).then_some("REBASE_HEAD");
            let commit = Commit { ticked, others, message: &message, is_whole: concluding.is_some(), in_place_of };
            // Many hooks put the other edits aside while they run. Without a checkpoint the commit goes on, as with git.
            let before = self.folders.snapshot(&step.thread.folder, Scan::WhereChanged, &step.cancel).checkpoint.ok();
            commit::commit(git, &commit, scratch.path())
                .map_err(|refusal| self.keep_if_changed(&step.thread, before, refusal))
        })
    }

    /// Saves the folder as it was `before` a commit that has failed, if a hook has left it otherwise.
    fn keep_if_changed(&self, thread: &ThreadRow, before: Option<Checkpoint>, mut refusal: ApiError) -> ApiError {
        let Some(before) = before else { return refusal };
        let now = self.folders.snapshot(&thread.folder, Scan::Everywhere, &Cancel::new()).checkpoint;
        let save = |tx: &Tx| {
            tx.changed([&thread.id]);
            Ok(ledger::add_saved(tx, &thread.folder, BEFORE_HOOKS, before.id(), &[], self.clock.tick())?)
        };
        if now.is_ok_and(|now| now.id() != before.id()) && self.db.write(save).is_ok() {
            let cause = if refusal.data.code == ErrorCode::Stopped {
                "it was stopped, and nothing was committed"
            } else {
                &refusal.message
            };
            refusal.message = format!(
                "{cause}\nFiles have changed meanwhile. The Time Machine has them as they were, under “{BEFORE_HOOKS}”"
            );
        }
        refusal
    }
}

/// Does nothing if there is no such file.
fn refuse_for<'a>(
    repository: &Repository,
    files: impl Iterator<Item = &'a &'a Entry>,
    why: &str,
    way_out: &str,
) -> Result<()> {
    let paths: Vec<_> = files.map(|entry| repository.shown(&entry.path)).collect();
    if paths.is_empty() {
        return Ok(());
    }
    let named = name_a_few(&paths);
    let mut refusal = ApiError::new(ErrorCode::GitFailed, format!("{REFUSED}: {why} {named}; {way_out}"));
    refusal.data.paths = paths;
    Err(refusal)
}

/// `same` are as in HEAD in the folder.
fn staged_only(repository: &Repository, same: &[&Entry]) -> Vec<StagedChange> {
    let mut deleted: Vec<_> = same.iter().filter(|entry| entry.staged == Some(None)).collect();
    let mut changes = Vec::new();
    for entry in same {
        let Some(Some(staged)) = &entry.staged else { continue };
        let is_its_source =
            |gone: &&&Entry| entry.old.is_none() && gone.old.as_ref().is_some_and(|old| old.id == staged.id);
        let renamed_from =
            deleted.iter().position(is_its_source).map(|place| repository.shown(&deleted.remove(place).path));
        let action = if entry.old.is_some() { ChangeKind::Modified } else { ChangeKind::Added };
        changes.push(StagedChange { path: repository.shown(&entry.path), action, renamed_from });
    }
    let deletion = |entry: &&Entry| StagedChange {
        path: repository.shown(&entry.path),
        action: ChangeKind::Deleted,
        renamed_from: None,
    };
    changes.extend(deleted.into_iter().map(deletion));
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes
}

fn unchanged(path: &str) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("the file {path} does not differ from HEAD; read the changes again"))
}
