//! One prompt that several agents or models try side by side, each in a worktree of its own.
//!
//! An attempt is an ordinary thread with a mark. Keeping one is applying its changes, and deleting the rest.

mod check;
mod compare;
mod start;

use std::sync::Arc;

use crate::back::Back;
use crate::db::{self, Db, ThreadRow};
use crate::folders::Folders;
use crate::history::TimeMachine;
use crate::model::{ApiError, Result, ThreadId};
use crate::threads::Threads;
use crate::turns::{Agents, Jobs, Turns};
use crate::worktrees::Worktrees;

pub struct Attempts {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub turns: Arc<Turns>,
    pub worktrees: Arc<Worktrees>,
    pub threads: Arc<Threads>,
    pub time_machine: Arc<TimeMachine>,
    pub back: Arc<Back>,
}

impl Attempts {
    /// By their numbers, `member` among them.
    fn group_of(&self, member: &ThreadId) -> Result<Vec<ThreadRow>> {
        let mark = self.db.thread(member)?.attempt;
        let mark =
            mark.ok_or_else(|| ApiError::invalid("this thread is not one of several attempts; pick one that is"))?;
        self.db.read(|db| db::attempts::group(db, &mark.group_id))
    }
}
