//! The facts and refusals that several ways back share.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use rusqlite::Connection;

use crate::api::{ErrorCode, NamedThread, Warning};
use crate::db::ThreadRow;
use crate::ids::ThreadId;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

/// Who asks for files to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    User,
    /// The thread's own agent, from its running turn.
    Agent,
}

/// Refuses a thread that works, unless it is its own turn that asks.
pub fn at_rest(db: &Connection, thread: &ThreadId, asker: Asker) -> Result<ThreadRow> {
    let thread = db::threads::get(db, thread)?;
    if thread.is_working() && asker == Asker::User {
        Err(Refusal::ThreadWorking(thread.named()).into())
    } else {
        Ok(thread)
    }
}

pub fn working_below(db: &Connection, thread: &ThreadId) -> Result<Vec<NamedThread>> {
    Ok(db::tree::descendants(db, thread, false)?
        .iter()
        .filter(|thread| thread.is_working())
        .map(ThreadRow::named)
        .collect())
}

/// `then` is where the repository stood at the checkpoint that the files go back to.
pub fn head_moved(folder: &str, then: Option<&str>) -> Option<Warning> {
    let (then, now) = (then?, respool_checkpoints::head(Path::new(folder))?);
    let message = format!(
        "git has moved from {then} to {now} since then; commits and the branch stay as they are, so what goes back shows as uncommitted changes"
    );
    (then != now).then_some(Warning { code: ErrorCode::HeadMoved, message, threads: Vec::new() })
}

impl Engine {
    pub(crate) fn refuse_if_busy(self: &Arc<Self>, thread: &ThreadId, folder: &str) -> Result<()> {
        match self.busy_neighbours(thread, folder)? {
            busy if busy.is_empty() => Ok(()),
            busy => Err(Refusal::FolderBusy(busy).into()),
        }
    }

    /// The other threads that work in a shared folder, in a turn or in the background.
    pub(super) fn busy_neighbours(self: &Arc<Self>, thread: &ThreadId, folder: &str) -> Result<Vec<NamedThread>> {
        let neighbours = db::threads::neighbours(&self.db.read(), thread, folder)?;
        // One look at the process table spares asking each of what may be hundreds of idle threads.
        let with_processes = LazyCell::new(|| self.runtime.block_on(respool_agents::threads_with_processes()));
        let has_background_work = |other: &ThreadRow| {
            let has_run = self.agents.lock().contains_key(&other.id);
            (has_run || with_processes.contains(&other.id.to_string()))
                && !self.runtime.block_on(self.agent(other).background_work()).is_empty()
        };
        let is_busy = |other: &&ThreadRow| {
            other.is_working() || !self.commands.running_in(&other.id).is_empty() || has_background_work(other)
        };
        Ok(neighbours.iter().filter(is_busy).map(ThreadRow::named).collect())
    }
}
