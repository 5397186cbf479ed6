//! What the turns of each thread have left running.

mod watch;

use std::sync::Arc;

use respool_agents::{Leftover, Survey};

pub use self::watch::Watch;
use crate::db::{self, Db, ThreadRow};
use crate::model::*;
use crate::turns::{Agents, survey};

/// How much earlier than the truth the system may put a process's start.
const START_ERROR_MS: i64 = 10;

pub struct Processes {
    pub db: Arc<Db>,
    pub agents: Arc<Agents>,
}

impl Processes {
    pub fn list(&self, OfThreadOrAll { thread_id }: OfThreadOrAll) -> Result<ProcessList> {
        let processes = match thread_id {
            Some(id) => self.of(&self.db.thread(&id)?, &survey()?)?,
            None => self.all(&survey()?)?,
        };
        Ok(ProcessList { processes })
    }

    pub fn read(&self, params: ProcessParams) -> Result<ProcessOutput> {
        let (thread, leftover) = self.find(&params)?;
        let leftover = leftover.ok_or_else(|| ApiError::new(ErrorCode::NotFound, "that process has ended"))?;
        let printed = self.agents.of(&thread).printed_by(&leftover);
        let (text, styled) = printed.map(|printed| (printed.text, printed.styled)).unzip();
        Ok(ProcessOutput { text, styled: styled.flatten() })
    }

    /// One that has ended already is no error.
    pub fn stop(&self, params: ProcessParams) -> Result<Empty> {
        let (thread, leftover) = self.find(&params)?;
        self.agents.end_leftovers(&thread, leftover.into_iter().collect())?;
        Ok(Empty {})
    }

    /// Whether a thread's agent started the process, or one above it.
    pub fn is_an_agents(&self, process: i32) -> Result<bool> {
        let threads: Vec<_> = survey()?.keys_above(process).map(ThreadId::of_key).collect();
        // One that was started for a new thread has none yet.
        let is_live = threads.iter().any(|thread| self.agents.live(thread).is_some());
        Ok(is_live || !self.db.read(|db| db::threads::among(db, &threads))?.is_empty())
    }

    fn find(&self, ProcessParams { thread_id, process_id }: &ProcessParams) -> Result<(ThreadRow, Option<Leftover>)> {
        let thread = self.db.thread(thread_id)?;
        let found = self.agents.leftovers(&thread)?.into_iter().find(|leftover| leftover.id == *process_id);
        Ok((thread, found))
    }

    fn all(&self, survey: &Survey) -> Result<Vec<Process>> {
        let ids: Vec<_> = survey.keys().into_iter().map(ThreadId::of_key).collect();
        let threads = self.db.read(|db| db::threads::among(db, &ids))?;
        Ok(threads.iter().map(|thread| self.of(thread, survey)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Without the commands of a turn that still runs.
    fn of(&self, thread: &ThreadRow, survey: &Survey) -> Result<Vec<Process>> {
        let running = thread.tip.as_ref().filter(|_| thread.has_running_turn());
        let running =
            running.map(|turn| self.db.read(|db| db::turns::get_even_if_cut(db, thread, turn))).transpose()?;
        let mut leftovers = self.agents.of(thread).leftovers(survey);
        leftovers.retain(|leftover| !running.as_ref().is_some_and(|turn| has_begun_since(leftover, turn.started_at)));
        Ok(leftovers.iter().map(|leftover| Process::of(&thread.id, leftover)).collect())
    }
}

/// `time` is in milliseconds since 1970.
pub fn has_begun_since(leftover: &Leftover, time: i64) -> bool {
    leftover.started_at + START_ERROR_MS >= time
}
