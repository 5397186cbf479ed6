//! Undo rewind: the files return to how they stood just before it. The conversation and the slate stay.

use std::collections::HashSet;
use std::sync::Arc;

use respool_checkpoints::{Change, Restore};

use super::restore::survey;
use crate::api::{ThreadParams, UndoPlan};
use crate::db::ThreadRow;
use crate::db::rewinds::Undoable;
use crate::ids::ThreadId;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

impl Engine {
    pub(crate) fn preview_undo(self: &Arc<Self>, params: ThreadParams) -> Result<UndoPlan> {
        let (thread, rewind) = self.find_undoable(&params.thread_id)?;
        let restore = self.prepare_restore(&self.lock_to_capture(&thread.folder), rewind.before)?;
        self.plan_undo(&thread, rewind, &restore, self.runtime.block_on(self.agent(&thread).background_work()))
    }

    pub(crate) fn undo_rewind(self: &Arc<Self>, params: ThreadParams) -> Result<UndoPlan> {
        let lock = self.lock_to_restore(&self.find_undoable(&params.thread_id)?.0.folder);
        // Asked again, because a turn may have started while the lock was awaited.
        let (thread, rewind) = self.find_undoable(&params.thread_id)?;
        let ends = self.runtime.block_on(self.agent(&thread).background_work());
        let mut restore = self.prepare_restore(&lock, rewind.before)?;
        let mut planned = self.plan_undo(&thread, rewind, &restore, ends)?;
        if let Some(fresh) = self.silence(&lock, &thread, !planned.ends.is_empty(), rewind.before)? {
            planned = self.plan_undo(&thread, rewind, &fresh, planned.ends)?;
            restore = fresh;
        }
        self.restore_and_commit(&thread, Some((&lock, &restore)), |db, _| {
            Ok(db::rewinds::mark_undone(db, rewind.id)?)
        })?;
        self.notify_changed([&thread.id]);
        Ok(planned)
    }

    fn find_undoable(self: &Arc<Self>, thread: &ThreadId) -> Result<(ThreadRow, Undoable)> {
        let db = self.db.read();
        let thread = db::threads::get(&db, thread)?;
        if thread.is_working() {
            return Err(Refusal::ThreadWorking(thread.named()).into());
        }
        let rewind = db::rewinds::newest_undoable(&db, &thread.id)?.ok_or(Refusal::NothingToUndo)?;
        drop(db);
        match self.busy_neighbours(&thread)? {
            busy if busy.is_empty() => Ok((thread, rewind)),
            busy => Err(Refusal::FolderBusy(busy).into()),
        }
    }

    fn plan_undo(
        &self,
        thread: &ThreadRow,
        rewind: Undoable,
        restore: &Restore,
        ends: Vec<String>,
    ) -> Result<UndoPlan> {
        let survey = survey(restore);
        if let Some(why) = survey.blocked {
            return Err(Refusal::RestoreBlocked(why).into());
        }
        let store = self.store(&thread.folder)?;
        // Any change but the rewind's own, reversed, takes an edit away. If its own are unknown, any might.
        let reversals = rewind.after.and_then(|after| store.changes(after, rewind.before).ok());
        let reversals: HashSet<Change> = reversals.into_iter().flatten().collect();
        let edited = restore.changes.iter().map(|(change, _)| change).filter(|change| !reversals.contains(change));
        let edited = edited.filter(|change| change.from.is_file() || change.to.is_file());
        let edited_since = edited.map(|change| change.path.to_string()).collect();
        Ok(UndoPlan { files: survey.files, edited_since, skipped: survey.skipped, ends })
    }
}
