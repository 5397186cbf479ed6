//! Lets git move the folder's files: once no thread works there, and with the folder saved first.

use std::thread;
use std::time::Duration;

use bstr::BString;
use respool_checkpoints::{Checkpoint, Found, Scan};

use super::Ship;
use crate::db::{self, ThreadRow};
use crate::folders::{Failure, FolderLock, Purpose};
use crate::ledger;
use crate::model::*;
use crate::repository::{Repository, RunningStep};
use crate::turns::JobKind;

const POLL: Duration = Duration::from_millis(100);

impl Ship {
    /// `label` names the saved state. No turn starts in the repository until `work` has returned. `at_risk` lists, from
    /// the top, the files that `work` may replace although they differ from what git has.
    pub(super) fn move_files<T>(
        &self,
        step: &RunningStep,
        repository: &Repository,
        label: &str,
        at_risk: impl FnOnce() -> Result<Vec<BString>>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (folder, top) = (&step.thread.folder, folder_text(&repository.top)?);
        let (lock, at_risk) = (self.wait_for_threads(step, &top)?, at_risk()?);
        let inside: Vec<BString> =
            at_risk.iter().filter_map(|path| path.strip_prefix(&repository.prefix[..])).map(Into::into).collect();
        let saved = self.save(step, &lock, folder, &inside, label)?;
        if inside.len() < at_risk.len() {
            self.db.write(|tx| Ok(db::folders::add(tx, &top)?))?;
            self.save(step, &lock, &top, &at_risk, label)?;
        }
        let head = respool_checkpoints::head(&repository.top);
        let mut result = work();
        if respool_checkpoints::head(&repository.top) != head || repository.operation().is_some() {
            // Undo rewind would take what git has done back with it.
            self.db
                .write(|tx| db::rewinds::lapse(tx, &top, None).map(|lapsed| tx.changed(&lapsed)).map_err(Into::into))?;
        } else if let Err(error) = &mut result
            && self.capture(folder, &inside, &Cancel::new()).is_ok_and(|now| now.id() != saved.id())
        {
            let said = error
                .message
                .split_once(": ")
                .filter(|_| error.data.code == ErrorCode::GitFailed)
                .map_or("it was stopped", |(_, said)| said);
            error.message = format!(
                "git did not finish, and some files have changed; the Time Machine has them as they were, under “{label}”: {said}"
            );
        }
        result
    }

    /// With `at_risk`, ignored or not.
    fn save(
        &self,
        step: &RunningStep,
        lock: &FolderLock,
        folder: &str,
        at_risk: &[BString],
        label: &str,
    ) -> Result<Checkpoint> {
        let unsaved = |why: String| {
            ApiError::new(
                ErrorCode::NoCheckpoint,
                format!("the folder could not be saved first, so nothing was changed: {why}"),
            )
        };
        let saved = self.folders.settle_around(lock).and_then(|()| self.capture(folder, at_risk, &lock.cancel));
        let saved = saved.map_err(|why| {
            if matches!(why, Failure::Stopped) { ApiError::stopped() } else { unsaved(why.to_string()) }
        })?;
        let store = self.folders.store(folder)?;
        for path in at_risk {
            if let Found::Skipped(reason) = store.find(saved.id(), path).map_err(Failure::from)? {
                return Err(unsaved(format!(
                    "git would replace {path} ({reason}); move that away, or do this with git"
                )));
            }
        }
        let named: Vec<_> = at_risk.iter().map(ToString::to_string).collect();
        self.db.write(|tx| {
            tx.changed([&step.thread.id]);
            tx.send(Event::CheckpointsChanged);
            Ok(ledger::add_saved(tx, folder, label, saved.id(), &named, self.clock.tick())?)
        })?;
        Ok(saved)
    }

    fn capture(&self, folder: &str, also: &[BString], cancel: &Cancel) -> Result<Checkpoint, Failure> {
        let limits = self.folders.limits(Purpose::Restore, cancel)?;
        Ok(self.folders.store(folder)?.capture_including(Scan::Everywhere, &limits, also)?)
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
