//! Threads, turns, the slate and the rules of going back, behind one API. Start at [`Engine`].
//!
//! Handlers and turns are plain blocking code on threads of their own. Only the agents run on the async runtime.

mod agents;
pub mod api;
mod changes;
mod data_directory;
mod db;
mod delete;
mod dispatch;
mod engine;
mod export;
mod file_diff;
mod folders;
mod fork;
mod git;
mod history;
mod housekeeping;
mod ids;
mod images;
mod import;
mod jobs;
mod refusal;
mod rewind;
mod sample;
mod search;
mod settings;
mod slate;
mod summary;
mod threads;
mod tools;
mod turns;
mod worktrees;

pub use data_directory::{OpenError, data_directory};
pub use engine::Engine;
pub use folders::folder_text;
pub use tools::bridge as bridge_tools;

type Result<T, E = api::ApiError> = std::result::Result<T, E>;
