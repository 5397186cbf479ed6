//! Runs one command on each attempt. It runs in a scratch copy, so that what it writes is not among their changes.

use super::Attempts;
use crate::db::{self, ThreadRow};
use crate::model::*;
use crate::trials::{self, Command, ScratchCopy};
use crate::turns::JobKind;

impl Attempts {
    /// One after another, so that they do not fight over a port or a database, and their times can be compared.
    pub fn check(&self, params: TrialParams) -> Result<Empty> {
        let (group, command) = (self.group_of(&params.thread_id)?, Command::of(&params)?);
        let jobs: Option<Vec<_>> = group.iter().map(|thread| self.jobs.begin(&thread.id, JobKind::Check)).collect();
        let busy =
            || ApiError::new(ErrorCode::ThreadWorking, "these attempts are being checked already; stop that first");
        let (jobs, (trial, error, checkpoint, is_stale)) = (jobs.ok_or_else(busy)?, Default::default());
        let waiting = AttemptCheck {
            command: command.script.clone(),
            phase: CheckPhase::Waiting,
            trial,
            error,
            checkpoint,
            is_stale,
        };
        group.iter().try_for_each(|thread| self.note(thread, &waiting))?;
        for (thread, job) in group.iter().zip(jobs) {
            self.note(thread, &AttemptCheck { phase: CheckPhase::Running, ..waiting.clone() })?;
            let mut check = waiting.clone();
            match self.try_on(thread, &command, &job.cancel) {
                Ok((files, trial)) => {
                    (check.phase, check.checkpoint, check.trial) = (CheckPhase::Ended, Some(files), Some(trial))
                }
                Err(_) if job.cancel.is_cancelled() => check.phase = CheckPhase::Stopped,
                Err(error) => (check.phase, check.error) = (CheckPhase::Failed, Some(error.message)),
            }
            self.note(thread, &check)?;
        }
        Ok(Empty {})
    }

    pub fn stop_check(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        let group = self.group_of(&thread_id)?;
        self.jobs.stop(|id, kind| *kind == JobKind::Check && group.iter().any(|thread| thread.id == *id));
        Ok(Empty {})
    }

    /// Also returns the checkpoint that it ran on.
    fn try_on(&self, thread: &ThreadRow, command: &Command, cancel: &Cancel) -> Result<(String, Trial)> {
        let files = trials::present(&self.folders, &thread.folder, cancel)?;
        let mut copy = ScratchCopy::new(&self.folders, &self.agents, thread, files.id(), cancel)?;
        copy.go_to(files.id())?;
        Ok((files.id().to_string(), copy.run(command, |_| {})?))
    }

    fn note(&self, thread: &ThreadRow, check: &AttemptCheck) -> Result<()> {
        self.db
            .write_unsynced(|tx| Ok(db::attempts::set_check(tx, &thread.id, check).map(|()| tx.changed([&thread.id]))?))
    }
}
