//! The types that every floor uses: ids, the types on the wire, refusals and events. Nothing here has state of its own.

mod agent;
mod attempts;
mod bisect;
mod blame;
mod changes;
mod error;
mod events;
mod files;
mod git;
mod history;
mod ids;
pub mod images;
mod item;
mod notification;
mod params;
mod paths;
mod process;
mod project;
mod pull_request;
mod queue;
pub mod refusal;
mod rewind;
mod search;
mod settings;
mod slate;
mod terminal;
mod thread;
mod turn;
mod worktree;

use std::time::SystemTime;

pub use agent::*;
pub use attempts::*;
pub use bisect::*;
pub use blame::*;
pub use changes::*;
pub use error::*;
pub use events::*;
pub use files::*;
pub use git::*;
pub use history::*;
pub use ids::*;
pub use item::*;
pub use notification::*;
pub use params::*;
pub use paths::*;
pub use process::*;
pub use project::*;
pub use pull_request::*;
pub use queue::*;
pub use refusal::Refusal;
pub use rewind::*;
pub use search::*;
pub use settings::*;
pub use slate::*;
pub use terminal::*;
pub use thread::*;
pub use turn::*;
pub use worktree::*;

/// Tells work that takes long to give up, because the user stopped it or Respool quits.
pub type Cancel = tokio_util::sync::CancellationToken;

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
