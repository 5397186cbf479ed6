//! Which threads would lose something if Respool quit now.

use super::Threads;
use crate::db::{self, ThreadRow};
use crate::model::{NamedThread, Result};

impl Threads {
    /// Those with a turn, a job such as a commit, or something that an earlier turn left running.
    pub fn busy(&self) -> Result<Vec<NamedThread>> {
        let has_background_work = self.agents.background_work_check();
        let is_busy =
            |thread: &&ThreadRow| thread.is_working() || self.jobs.has_any(&thread.id) || has_background_work(thread);
        Ok(self.db.read(db::threads::all)?.iter().filter(is_busy).map(ThreadRow::named).collect())
    }
}
