//! Lets git move the folder's files: once no thread works there, and with the folder saved first.

use std::thread;
use std::time::Duration;

use respool_checkpoints::Scan;

use super::Ship;
use crate::db::{self, ThreadRow};
use crate::folders::{Failure, FolderLock, Purpose};
use crate::ledger;
use crate::model::*;
use crate::repository::{Repository, RunningStep};
use crate::turns::JobKind;

const POLL: Duration = Duration::from_millis(100);

impl Ship {
    /// `label` names the saved state. No turn starts in the repository until `work` has returned.
    pub(super) fn move_files<T>(
        &self,
        step: &RunningStep,
        repository: &Repository,
        label: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (folder, top) = (&step.thread.folder, folder_text(&repository.top)?);
        let lock = self.wait_for_threads(step, &top)?;
        let saved = self.save(&lock, folder).map_err(|why| match why {
            Failure::Stopped => ApiError::stopped(),
            why => ApiError::new(
                ErrorCode::NoCheckpoint,
                format!("the folder could not be saved first, so nothing was changed: {why}"),
            ),
        })?;
        self.db.write(|tx| {
            tx.changed([&step.thread.id]);
            tx.send(Event::CheckpointsChanged);
            Ok(ledger::add_saved(tx, folder, label, saved.id(), &[], self.clock.tick())?)
        })?;
        let head = respool_checkpoints::head(&repository.top);
        let result = work();
        if respool_checkpoints::head(&repository.top) != head || repository.operation().is_some() {
            // Undo rewind would take what git has done back with it.
            self.db
                .write(|tx| db::rewinds::lapse(tx, &top, None).map(|lapsed| tx.changed(&lapsed)).map_err(Into::into))?;
        }
        result
    }

    fn save(&self, lock: &FolderLock, folder: &str) -> Result<respool_checkpoints::Checkpoint, Failure> {
        self.folders.settle_around(lock)?;
        let limits = self.folders.limits(Purpose::Restore, &lock.cancel)?;
        Ok(self.folders.store(folder)?.capture(Scan::Everywhere, &limits, &|_| {})?)
    }

    fn wait_for_threads(&self, step: &RunningStep, top: &str) -> Result<FolderLock<'_>> {
        let is_busy = |thread: &ThreadRow| {
            are_shared(&thread.folder, top)
                && (thread.has_running_turn()
                    || self.jobs.is_running(&thread.id, JobKind::Commit)
                    || !self.agents.subagents(&thread.id).is_empty())
        };
        let busy = || self.db.read(db::threads::all).map(|all| all.into_iter().find(is_busy));
        while !step.cancel.is_cancelled() {
            if let Some(thread) = busy()? {
                step.say(format!("Waiting for “{}”, which works in this folder", thread.title));
                thread::sleep(POLL);
                continue;
            }
            // A turn that starts from here on waits for the lock.
            let lock = self.folders.lock_to_restore(top, &step.cancel)?;
            if busy()?.is_none() {
                step.say("Saving the folder".into());
                return Ok(lock);
            }
        }
        Err(ApiError::stopped())
    }
}
