//! Coding agents behind one trait. Each adapter turns its agent's protocol into one stream of [`Item`]s.
//!
//! This crate knows nothing of checkpoints or storage: what must outlive a restart is handed to the host as an
//! opaque [`Position`] or [`Anchor`].

mod agent;
mod claude;
mod item;
mod kind;
mod plain;
mod process;
mod shell;
mod text;

pub use agent::{Agent, AgentError, Anchor, Control, Cutting, Event, Outcome, Position, Setup, TurnInput};
pub use item::{ApprovalState, Item, ItemId, ToolState};
pub use kind::{Access, AgentKind};
pub use process::threads_with_processes;
