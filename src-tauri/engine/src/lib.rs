//! Threads, turns, the slate and the rules of going back, behind one API. Start at [`Engine`].
//!
//! The modules are floors, lowest first: `model`, `db`, `ledger`, `folders`, `turns`, the features, `api` and `engine`.
//! Each uses only those below it, and `scripts/check-imports` enforces that. Events carry news upward.
//!
//! Handlers and turns are plain blocking code on threads of their own. Only the agents run on the async runtime.

pub mod api;
mod attempts;
mod back;
mod bisect;
mod changes;
mod db;
mod engine;
mod folders;
mod history;
mod housekeeping;
mod ledger;
mod model;
mod processes;
mod projects;
mod repository;
mod settings;
mod ship;
mod slate;
mod terminals;
#[cfg(test)]
mod tests;
mod threads;
mod tools;
mod trials;
mod turns;
mod viewer;
mod worktrees;

pub use db::{data_directory, try_lock};
pub use engine::{Activity, Engine};
pub use model::{OpenError, QuestionKind, folder_text};
pub use repository::{ask_for_git, is_gits_askpass};
pub use respool_agents::{environment, set_own_name};
pub use tools::bridge as bridge_tools;
