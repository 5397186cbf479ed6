//! Undo last edit: reverses the agent's newest change to one file.

use std::cell::Cell;
use std::fs;
use std::path::Path;

use respool_checkpoints::os::resolve_links;
use respool_checkpoints::{Change, Replay};

use super::authorship::{Authorship, Fate};
use super::background::{Background, Sparing};
use super::moves::{self, is_inside};
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::selection::Selection;
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::db::backups::FileBackup;
use crate::db::{self, ThreadRow};
use crate::ledger::entries::{self, Author};
use crate::model::*;

struct Edit {
    /// Relative to the thread's folder, or absolute if it is outside.
    path: String,
    /// The name that the edit moved the file to, which goes back along with it.
    moved_to: Option<String>,
    /// All the files that go back together, or stay together.
    together: Vec<String>,
    /// What the store that reverses it is of: the thread's folder, or the file itself.
    folder: String,
    target: Target,
}

struct Undoing {
    path: String,
    moved_to: Option<String>,
    /// Whether the user has chosen to pass over it.
    is_kept: bool,
}

/// Which changes go back along with an edit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Along {
    /// The folders that were made or removed for it.
    Folders,
    Nothing,
}

impl Back {
    pub fn undo_edit(&self, params: EditUndoParams, cancel: &Cancel) -> Result<UndoneEdit> {
        self.undo_last_edit(&params, Asker::User, cancel)
    }

    /// Passes over edits that the files no longer hold, as when the user has taken one back by hand.
    pub fn undo_last_edit(&self, params: &EditUndoParams, asker: Asker, cancel: &Cancel) -> Result<UndoneEdit> {
        let selection = Selection::new(None, params.picks.as_ref())?;
        let plan =
            |along| self.plan(Mode::Apply, None, cancel, || self.intend_undo_edit(params, &selection, asker, along));
        loop {
            // Where the file stays, so do the folders that would go along with it.
            let with_folders = Some(plan(Along::Folders)?)
                .filter(|planned| !planned.plan.files.is_empty() || planned.plan.folders.is_empty());
            let mut planned = with_folders.map_or_else(|| plan(Along::Nothing), Ok)?;
            let saved = Cell::new(None);
            self.carry_out(&mut planned, |tx, intent, entry| {
                saved.set(entry);
                match intent.files.as_ref().map(|files| &files.target) {
                    Some(Target::Backup { backup, .. }) => Ok(db::backups::mark_undone(tx, backup.id)?),
                    _ => Ok(()),
                }
            })?;
            let (Intent { details: Undoing { path, moved_to, is_kept }, thread, files: moved, .. }, plan) =
                (planned.intent, planned.plan);
            if plan.files.is_empty() && plan.folders.is_empty() && !is_kept {
                continue;
            }
            // Half of a move may have been taken back by hand.
            let file = plan.files.iter().find(|file| file.path == path).or(plan.files.first());
            // A folder stands for all that is in it, so only those that went are named.
            let removed = plan.folders.iter().filter(|folder| !Path::new(&thread.folder).join(folder).exists());
            let paths = plan.files.iter().map(|file| &file.path).chain(removed).cloned().collect();
            let is_in_folder = moved.is_some_and(|moved| moved.folder == thread.folder);
            let undo = saved.get().filter(|_| params.moves == Some(true) && file.is_some());
            return Ok(UndoneEdit {
                action: file.map(|file| file.action),
                path: file.filter(|_| moved_to.is_some()).map_or(path, |file| file.path.clone()),
                moved_from: moved_to.filter(|_| plan.files.len() > 1),
                undo: undo.map(|entry| Redo { state_id: StateId::of(entry), paths: is_in_folder.then_some(paths) }),
            });
        }
    }

    fn intend_undo_edit(
        &self,
        params: &EditUndoParams,
        selection: &Selection,
        asker: Asker,
        along: Along,
    ) -> Result<Intent<Undoing>> {
        let thread = self.db.thread(&params.thread_id)?;
        let has_rewind = self.db.read(|db| db::rewinds::undoable(db, &thread.id, None))?.is_some();
        let edit =
            self.newest_edit(&thread, along, params.moves == Some(true))?.ok_or(Refusal::NoEditToUndo { has_rewind });
        let facts = self.facts(&thread, asker, &thread.folder, None, &Sparing::of(params.keep_processes, None))?;
        let (Edit { path, moved_to, together, folder, target }, permit) = decide(Operation::UndoEdit, &facts, edit)?;
        if let Target::Backup { backup, .. } = &target {
            self.make_way_for(&thread, backup, &path)?;
        }
        let mut selection = selection.clone();
        let is_kept = together.iter().chain([&path]).any(|path| selection.picks.get(path) == Some(&Pick::Keep));
        if is_kept {
            selection.picks.extend(together.into_iter().map(|path| (path, Pick::Keep)));
        }
        let files = permit.map(|permit| FileMove {
            selection,
            ends_background_work: false,
            ..FileMove::new(permit, &folder, target, format!("Before undoing an edit to {path}"))
        });
        Ok(Intent {
            thread,
            subject: String::new(),
            files,
            background: Background::default(),
            details: Undoing { path, moved_to, is_kept },
        })
    }

    /// Gives the file a store of its own, and the folder that it was in.
    pub(super) fn make_way_for(&self, thread: &ThreadRow, backup: &FileBackup, name: &str) -> Result<()> {
        let blocked =
            |why: String| ApiError::from(Refusal::RestoreBlocked(format!("{name} cannot be put back, because {why}")));
        self.folders.check(&thread.folder).map_err(|error| blocked(error.message))?;
        let folder = Path::new(&backup.path).parent().unwrap_or(Path::new("/"));
        if resolve_links(folder) != folder {
            return Err(blocked("a folder on its path has become a symlink; put that folder back".into()));
        }
        fs::create_dir_all(folder)
            .map_err(|error| blocked(format!("its folder cannot be made ({error}); fix that")))?;
        self.db.write_unsynced(|tx| Ok(db::folders::add_file(tx, &backup.path)?))
    }

    fn newest_edit(&self, thread: &ThreadRow, along: Along, moves: bool) -> Result<Option<Edit>> {
        let oldest = self.db.read(|db| entries::oldest_step(db, &thread.id))?;
        let (authorship, own) =
            (Authorship::since(self, &thread.folder, oldest.unwrap_or(i64::MAX))?, [thread.id.clone()]);
        let backup_since = |tick| {
            let backup = self.db.read(|db| db::backups::newest(db, &thread.id, tick))?;
            Result::<_>::Ok(backup.map(|backup| {
                let file = Path::new(&backup.path);
                let path = file.strip_prefix(&thread.folder).unwrap_or(file).display().to_string();
                Edit {
                    folder: backup.path.clone(),
                    target: Target::Backup { backup, name: path.clone() },
                    path,
                    moved_to: None,
                    together: Vec::new(),
                }
            }))
        };
        for step in authorship.by(&[Author::Step], Some(&own)) {
            let mut replay = Replay::default();
            replay.add(authorship.reversal(step)?);
            replay.retain(|change| authorship.fate(step, &change.path.to_string()) != Fate::Kept);
            let files: Vec<_> = replay.changes().iter().filter(|change| change.is_of_file()).cloned().collect();
            let chosen = if moves { moves::next_to_go(&files) } else { files.iter().take(1).cloned().collect() };
            let Some(change) = chosen.first() else { continue };
            if let Some(newer) = backup_since(step.ended)? {
                return Ok(Some(newer));
            }
            // The folders that it is in, or in place of, come and go with it. One that is left with files stays.
            let is_last = files.len() == chosen.len();
            let goes_along = |other: &Change| {
                is_last || chosen.iter().any(|change| is_inside(change, other) || is_inside(other, change))
            };
            replay.retain(|other| {
                chosen.contains(other) || (along == Along::Folders && !other.is_of_file() && goes_along(other))
            });
            let doubtful = authorship.doubtful(step, &chosen, &own);
            replay.doubtful.extend(doubtful.iter().map(|change| change.path.clone()));
            let target = Target::Reverse { replay, steps: [step.id].into() };
            return Ok(Some(Edit {
                path: change.path.to_string(),
                moved_to: chosen
                    .iter()
                    .find(|other| moves::supplies(other, change))
                    .map(|other| other.path.to_string()),
                together: chosen.iter().map(|change| change.path.to_string()).collect(),
                folder: thread.folder.clone(),
                target,
            }));
        }
        backup_since(i64::MIN)
    }
}
