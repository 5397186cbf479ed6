//! Undo last edit: reverses the agent's newest change to one file.

use std::sync::Arc;

use respool_checkpoints::{Change, Replay};

use super::authorship::{Fate, Ledger};
use super::{Asker, Intent, Mode, Motion, Selection, Way, at_rest};
use crate::api::*;
use crate::db::ThreadRow;
use crate::db::entries::Author;
use crate::db::spared::Spared;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

enum Edit {
    /// The path of a file that checkpoints hold.
    Covered(String),
    Spared(Spared),
}

impl Engine {
    pub(crate) fn undo_edit(self: &Arc<Self>, params: EditUndoParams) -> Result<UndoneEdit> {
        self.undo_last_edit(&params, Asker::User)
    }

    /// Passes over edits that the files no longer hold, as when the user has taken one back by hand.
    pub(crate) fn undo_last_edit(self: &Arc<Self>, params: &EditUndoParams, asker: Asker) -> Result<UndoneEdit> {
        let selection = Selection::new(None, params.picks.as_ref())?;
        let mut with_folders = true;
        loop {
            let mut ready = self.get_ready(Mode::Apply, None, || {
                let thread = at_rest(&self.db.read(), &params.thread_id, asker)?;
                let Some((edit, way)) = self.newest_edit(&thread, with_folders)? else {
                    let has_rewind = db::rewinds::undoable(&self.db.read(), &thread.id, None)?.is_some();
                    return Err(Refusal::NoEditToUndo { has_rewind }.into());
                };
                self.refuse_if_busy(&thread.id, &thread.folder)?;
                let label = if let Edit::Covered(path) = &edit {
                    format!("Before undoing an edit to {path}")
                } else {
                    String::new()
                };
                let motion = way.map(|way| Motion {
                    selection: selection.clone(),
                    silences: false,
                    ..Motion::new(&thread, way, label)
                });
                Ok(Intent { thread, subject: String::new(), motion, rest: edit })
            })?;
            // Where the file stays, so do the folders that would go along with it.
            with_folders = !with_folders || !ready.plan.files.is_empty() || ready.plan.folders.is_empty();
            if !with_folders {
                continue;
            }
            let undone = match &ready.intent.rest {
                Edit::Spared(spared) => self.put_back(&ready.intent.thread, spared, &selection)?,
                Edit::Covered(path) => {
                    let path = path.clone();
                    self.carry_out(&mut ready, |_, _, _| Ok(()))?;
                    UndoneEdit { path, action: ready.plan.files.first().map(|file| file.action) }
                }
            };
            if undone.action.is_some()
                || !ready.plan.folders.is_empty()
                || selection.picks.get(&undone.path) == Some(&Pick::Keep)
            {
                return Ok(undone);
            }
        }
    }

    fn newest_edit(&self, thread: &ThreadRow, with_folders: bool) -> Result<Option<(Edit, Option<Way>)>> {
        let oldest = db::entries::oldest_step(&self.db.read(), &thread.id)?;
        let (ledger, own) = (Ledger::since(self, &thread.folder, oldest.unwrap_or(i64::MAX))?, [thread.id.clone()]);
        let spared = |tick| {
            Result::<_>::Ok(
                db::spared::newest(&self.db.read(), &thread.id, tick)?.map(|file| (Edit::Spared(file), None)),
            )
        };
        for step in ledger.by(&[Author::Step], Some(&own)) {
            let mut replay = Replay::default();
            replay.add(ledger.reversal(step)?);
            replay.retain(|change| ledger.fate(step, &change.path.to_string()) != Fate::Kept);
            let Some(change) = replay.changes().iter().find(|change| change.is_of_file()).cloned() else { continue };
            if let Some(newer) = spared(step.ended)? {
                return Ok(Some(newer));
            }
            // The folders that it is in, or in place of, come and go with it. One that is left with files stays.
            let (path, others) =
                (change.path.to_string(), replay.changes().iter().filter(|other| other.is_of_file()).count() - 1);
            let goes_along = |other: &Change| {
                others == 0
                    || change.path.starts_with(&[&other.path[..], b"/"].concat())
                    || other.path.starts_with(&[&change.path[..], b"/"].concat())
            };
            replay.retain(|other| *other == change || (with_folders && !other.is_of_file() && goes_along(other)));
            replay.doubtful.extend(
                ledger.doubtful(step, std::slice::from_ref(&change), &own).iter().map(|change| change.path.clone()),
            );
            return Ok(Some((Edit::Covered(path), Some(Way::Reverse { replay, steps: [step.id].into() }))));
        }
        spared(i64::MIN)
    }
}
