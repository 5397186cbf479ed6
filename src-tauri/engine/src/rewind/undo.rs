//! Undo rewind: the files return to how they stood just before it. The conversation and the slate stay.

use std::collections::HashSet;
use std::sync::Arc;

use respool_checkpoints::{Change, Restore};

use super::{Asker, Intent, Mode, Motion, Way, at_rest};
use crate::api::{UndoParams, UndoPlan};
use crate::db::ThreadRow;
use crate::db::rewinds::Undoable;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

impl Engine {
    pub(crate) fn preview_undo(self: &Arc<Self>, params: UndoParams) -> Result<UndoPlan> {
        self.undo(&params, Mode::Preview)
    }

    pub(crate) fn undo_rewind(self: &Arc<Self>, params: UndoParams) -> Result<UndoPlan> {
        self.undo(&params, Mode::Apply)
    }

    fn undo(self: &Arc<Self>, params: &UndoParams, mode: Mode) -> Result<UndoPlan> {
        let mut ready = self.get_ready(mode, params.preview_id.as_deref(), || {
            let thread = at_rest(&self.db.read(), &params.thread_id, Asker::User)?;
            let rewind = db::rewinds::undoable(&self.db.read(), &thread.id, None)?.ok_or(Refusal::NothingToUndo)?;
            let motion = Some(self.undoing(&thread, &rewind, "Before Undo rewind")?);
            Ok(Intent { thread, subject: format!("undo {}", rewind.id), motion, rest: rewind })
        })?;
        if mode == Mode::Apply {
            self.carry_out(&mut ready, |db, intent, _| {
                Ok(db::rewinds::mark_undone(db, &intent.thread.id, &intent.rest)?)
            })?;
        }
        Ok(UndoPlan {
            edited_since: self.edited_since(Some(&ready.intent.rest).zip(ready.restore()))?,
            files: ready.plan,
        })
    }

    pub(super) fn undoing(self: &Arc<Self>, thread: &ThreadRow, rewind: &Undoable, label: &str) -> Result<Motion> {
        self.refuse_if_busy(&thread.id, &rewind.folder)?;
        let way = Way::To { checkpoint: rewind.before, tick: rewind.tick - 1 };
        Ok(Motion {
            folder: rewind.folder.clone(),
            silences: rewind.folder == thread.folder,
            ..Motion::new(thread, way, label)
        })
    }

    pub(super) fn edited_since(&self, undoing: Option<(&Undoable, &Restore)>) -> Result<Vec<String>> {
        let Some((rewind, restore)) = undoing else { return Ok(Vec::new()) };
        let store = self.store(&rewind.folder)?;
        // Any change but the rewind's own, reversed, takes an edit away. If its own are unknown, any might.
        let reversals = rewind.after.and_then(|after| store.changes(after, rewind.before).ok());
        let reversals: HashSet<Change> = reversals.into_iter().flatten().collect();
        let edited = restore
            .changes
            .iter()
            .map(|(change, _)| change)
            .filter(|change| change.is_of_file() && !reversals.contains(change));
        Ok(edited.map(|change| change.path.to_string()).collect())
    }
}
