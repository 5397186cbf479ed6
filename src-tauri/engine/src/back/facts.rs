//! Gathers the facts that every way back is decided by.

use std::path::Path;

use super::Back;
use super::background::Sparing;
use super::plan::Facts;
use crate::db::{self, ThreadRow};
use crate::ledger;
use crate::model::{ErrorCode, Result, Warning, are_shared};
use crate::turns::JobKind;

/// Who asks for files to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    User,
    /// The thread's own agent, from its running turn.
    Agent,
}

impl Back {
    /// `folder` is where files would move, and `since` the tick that they would go back to, if other threads' work
    /// since then would go with them.
    pub(super) fn facts(
        &self,
        thread: &ThreadRow,
        asker: Asker,
        folder: &str,
        since: Option<i64>,
        sparing: &Sparing,
    ) -> Result<Facts> {
        let (below, neighbours, others_since) = self.db.read(|db| -> Result<_> {
            Ok((
                db::tree::descendants(db, &thread.id, false)?,
                db::threads::neighbours(db, &thread.id, folder)?,
                since.map(|tick| ledger::entries::others_since(db, thread, tick)).transpose()?,
            ))
        })?;
        let has_background_work = self.agents.background_work_check();
        let is_busy = |other: &&ThreadRow| {
            other.is_working()
                || match sparing {
                    Sparing::None => !self.jobs.commands(&other.id).is_empty() || has_background_work(other),
                    Sparing::AllBut(_) => !self.agents.subagents(&other.id).is_empty(),
                }
        };
        let is_committing =
            |any: &&ThreadRow| are_shared(&any.folder, folder) && self.jobs.is_running(&any.id, JobKind::Commit);
        Ok(Facts {
            thread: thread.named(),
            working: thread.is_working() && asker == Asker::User,
            working_below: below.iter().filter(|thread| thread.is_working()).map(ThreadRow::named).collect(),
            others_since: others_since.unwrap_or_default(),
            others_busy: neighbours.iter().filter(is_busy).map(ThreadRow::named).collect(),
            committing: neighbours.iter().chain([thread]).filter(is_committing).map(ThreadRow::named).collect(),
        })
    }
}

/// `then` is where the repository stood at the checkpoint that the files go back to.
pub fn head_moved(folder: &str, then: Option<&str>) -> Option<Warning> {
    let (then, now) = (then?, respool_checkpoints::head(Path::new(folder))?);
    let message = format!(
        "git has moved from {then} to {now} since then; commits and the branch stay as they are, so what goes back shows as uncommitted changes"
    );
    (then != now).then_some(Warning::new(ErrorCode::HeadMoved, message))
}
