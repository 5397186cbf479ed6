//! Rewind, undo, fork and the other ways back. Each gathers its facts, asks `plan` whether the rules allow it, and has
//! `restorer` move the files.

mod authorship;
mod background;
mod bring_back;
mod bring_in;
mod copy;
mod discard;
mod draft;
mod edits;
mod facts;
mod fork;
mod leftovers;
mod memory;
mod moves;
mod note;
mod own_files;
mod plan;
mod project_file;
mod promise;
mod restorer;
mod rewind;
mod selection;
mod states;
mod summary;
mod take_back;
mod target;
#[cfg(test)]
mod tests;
mod undo;

use std::sync::Arc;

pub use self::facts::Asker;
pub use self::promise::Mode;
use crate::db::Db;
use crate::folders::Folders;
use crate::ledger::Clock;
use crate::threads::Threads;
use crate::turns::{Agents, Jobs};

pub struct Back {
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    /// For forks.
    pub threads: Arc<Threads>,
}
