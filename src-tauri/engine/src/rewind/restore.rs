//! Moves files and commits the database as one step, for a rewind or its undoing.

use std::cell::LazyCell;
use std::sync::Arc;

use respool_checkpoints::{CheckpointId, Error, Look, Restore};
use rusqlite::Connection;

use super::plan::Survey;
use crate::api::{FileAction, FileChange, NamedThread};
use crate::db::ThreadRow;
use crate::db::ledger::EntryId;
use crate::folders::{Failure, FolderLock, describe_skipped};
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

impl Engine {
    /// The other threads that work in a shared folder, in a turn or in the background.
    pub(super) fn busy_neighbours(self: &Arc<Self>, thread: &ThreadRow) -> Result<Vec<NamedThread>> {
        let neighbours = db::threads::neighbours(&self.db.read(), thread)?;
        // One look at the process table spares asking each of what may be hundreds of idle threads.
        let with_processes = LazyCell::new(|| self.runtime.block_on(respool_agents::threads_with_processes()));
        let has_background_work = |other: &ThreadRow| {
            let has_run = self.agents.lock().contains_key(&other.id);
            !self.commands.running_in(&other.id).is_empty()
                || (has_run || with_processes.contains(&other.id.to_string()))
                    && !self.runtime.block_on(self.agent(other).background_work()).is_empty()
        };
        Ok(neighbours
            .iter()
            .filter(|other| other.is_working() || has_background_work(other))
            .map(ThreadRow::named)
            .collect())
    }

    /// Ends what the thread left running, so that nothing writes over the restore.
    ///
    /// Returns the restore prepared afresh if there `was_any`, since it may have written until just now.
    pub(super) fn silence(
        self: &Arc<Self>,
        lock: &FolderLock,
        thread: &ThreadRow,
        was_any: bool,
        target: CheckpointId,
    ) -> Result<Option<Restore>> {
        self.commands.stop(|other, _| *other == thread.id);
        let ended = self.runtime.block_on(self.agent(thread).end_background_work());
        ended.map_err(|error| Refusal::RestoreBlocked(error.0))?;
        Ok(was_any.then(|| self.prepare_restore(lock, target)).transpose()?)
    }

    /// Does both or neither, across a crash too. `commit` is given the restore's ledger entry if a file moved.
    pub(super) fn restore_and_commit(
        &self,
        thread: &ThreadRow,
        restore: Option<(&FolderLock, &Restore)>,
        commit: impl Fn(&Connection, Option<EntryId>) -> Result<()>,
    ) -> Result<()> {
        let commit = |db: &Connection, entry| {
            // A report or a parent's message can start a turn at any time.
            let now = db::threads::get(db, &thread.id)?;
            if now.tip != thread.tip {
                return Err(Refusal::ThreadWorking(now.named()).into());
            }
            commit(db, entry)?;
            Ok(db::threads::mark_used(db, &thread.id)?)
        };
        let Some((lock, restore)) =
            restore.filter(|(_, restore)| !restore.changes.is_empty() || !restore.obstacles.is_empty())
        else {
            return self.db.write(|db| commit(db, None));
        };
        let token = format!("{:016x}", fastrand::u64(..));
        let committed = restore.apply(&token).map_err(|error| Failure::from(error).into()).and_then(|()| {
            self.db.write(|db| {
                let entry = db::ledger::add_restore(db, thread, &token, restore.present.id(), self.tick())?;
                commit(db, Some(entry))?;
                Ok(db::rewinds::lapse(db, &thread.folder, Some(&thread.id))?)
            })
        });
        // Whichever way it went, the database now says so. A failure here meets the next use of the folder again.
        if let Err(failure) = self.settle_restore(&thread.folder) {
            tracing::error!("{failure}");
        }
        self.notify_changed(&committed?);
        if let Err(error) = self.record_result(lock, &token) {
            tracing::warn!("edits since this restore cannot be told from it, so undoing it will ask first: {error}");
        }
        self.housekeeping.run_soon();
        Ok(())
    }

    fn record_result(&self, lock: &FolderLock, token: &str) -> Result<(), Failure> {
        let after = self.capture(lock, Look::WhereChanged)?;
        Ok(self.db.write_unsynced(|db| {
            Ok(db::ledger::set_restore_after(db, lock.folder(), token, after.id(), self.tick())?)
        })?)
    }
}

pub fn survey(restore: &Restore) -> Survey {
    let blocked = (!restore.obstacles.is_empty()).then(|| Error::Blocked(restore.obstacles.clone()).to_string());
    let mut survey = Survey { skipped: describe_skipped(&restore.skipped), blocked, ..Survey::default() };
    for (change, lines) in &restore.changes {
        let path = if change.path.is_empty() { ".".to_owned() } else { change.path.to_string() };
        let action = match (change.from.is_file(), change.to.is_file()) {
            (true, true) => FileAction::Restore,
            (true, false) => FileAction::Remove,
            (false, true) => FileAction::BringBack,
            (false, false) => {
                survey.folders.push(path);
                continue;
            }
        };
        let (added, removed) = lines.map_or((0, 0), |lines| (lines.added, lines.removed));
        survey.files.push(FileChange { path, action, added, removed, counted: lines.is_some() });
    }
    survey
}
