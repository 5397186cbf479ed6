//! Undo rewind: the files return to how they stood just before it. The conversation and the slate stay.

use std::collections::HashMap;

use respool_checkpoints::{Change, CheckpointId, Restore, Returning};

use super::background::Sparing;
use super::plan::{Operation, Permit, decide};
use super::restorer::{FileMove, Intent};
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::db::rewinds::Undoable;
use crate::db::{self, ThreadRow};
use crate::folders::Failure;
use crate::ledger;
use crate::model::{Cancel, Refusal, Result, UndoParams, UndoPlan};

impl Back {
    pub fn preview_undo(&self, params: UndoParams, cancel: &Cancel) -> Result<UndoPlan> {
        self.undo(&params, Mode::Preview, cancel)
    }

    pub fn undo_rewind(&self, params: UndoParams, cancel: &Cancel) -> Result<UndoPlan> {
        self.undo(&params, Mode::Apply, cancel)
    }

    fn undo(&self, params: &UndoParams, mode: Mode, cancel: &Cancel) -> Result<UndoPlan> {
        let mut planned = self.plan(mode, params.preview_id.as_deref(), cancel, || {
            let thread = self.db.thread(&params.thread_id)?;
            let rewind = self.db.read(|db| db::rewinds::undoable(db, &thread.id, None))?;
            let folder = rewind.as_ref().map_or(&thread.folder, |rewind| &rewind.folder);
            let sparing = Sparing::of(params.keep_processes, params.end_processes.as_ref());
            let facts = self.facts(&thread, Asker::User, folder, None, &sparing)?;
            let (rewind, permit) = decide(Operation::UndoRewind, &facts, rewind.ok_or(Refusal::NothingToUndo))?;
            let files =
                permit.map(|permit| self.undoing(permit, &thread, &rewind, "Before Undo rewind")).transpose()?;
            Ok(Intent {
                thread,
                subject: format!("undo {}", rewind.id),
                files,
                background: sparing.into(),
                details: rewind,
            })
        })?;
        if mode == Mode::Apply {
            self.carry_out(&mut planned, |tx, intent, _| {
                Ok(db::rewinds::mark_undone(tx, &intent.thread.id, &intent.details)?)
            })?;
        }
        let edited_since = self.edited_since(std::slice::from_ref(&planned.intent.details), planned.restore())?;
        Ok(UndoPlan { edited_since, cause: planned.intent.details.cause, files: planned.plan })
    }

    pub(super) fn undoing(
        &self,
        permit: Permit,
        thread: &ThreadRow,
        rewind: &Undoable,
        label: &str,
    ) -> Result<FileMove> {
        let target = self.saved_state(&rewind.folder, rewind.before, rewind.tick - 1)?;
        Ok(FileMove {
            ends_background_work: rewind.folder == thread.folder,
            ..FileMove::new(permit, &rewind.folder, target, label)
        })
    }

    /// A saved state, with all that restores have moved since: ignore rules come and go, and must not strand any of it.
    pub(super) fn saved_state(&self, folder: &str, checkpoint: CheckpointId, tick: i64) -> Result<Target> {
        let (store, mut returning) = (self.folders.store(folder)?, Returning::new());
        for (before, after) in
            self.db.read(|db| ledger::entries::restores_since(db, folder, tick))?.into_iter().flatten()
        {
            for Change { path, from, .. } in store.changes(before, after).map_err(Failure::from)? {
                returning.entry(path).or_insert(from);
            }
        }
        Ok(Target::Checkpoint { checkpoint, tick, returning })
    }

    /// `rewinds` are those that `restore` reverses, oldest first.
    pub(super) fn edited_since(&self, rewinds: &[Undoable], restore: Option<&Restore>) -> Result<Vec<String>> {
        // Any file that is not as they left it has an edit, which goes. If what they left is unknown, any might.
        let mut left = HashMap::new();
        for rewind in rewinds {
            let store = self.folders.store(&rewind.folder)?;
            let changes = rewind.after.and_then(|after| store.changes(rewind.before, after).ok());
            left.extend(changes.into_iter().flatten().map(|change| (change.path, change.to)));
        }
        let changes = restore.iter().flat_map(|restore| &restore.changes).map(|(change, _)| change);
        let edited = changes.filter(|change| change.is_of_file() && left.get(&change.path) != Some(&change.from));
        Ok(edited.map(|change| change.path.to_string()).collect())
    }
}
