//! Coding agents behind one trait. Each adapter turns its agent's protocol into one stream of [`Item`]s.
//!
//! This crate knows nothing of checkpoints or storage: what must outlive a restart is handed to the host as an
//! opaque [`Position`] or [`Anchor`].

mod acp;
mod adapter;
mod agent;
mod alone;
mod briefing;
mod claude;
mod codex;
mod idle;
mod item;
mod json;
mod kind;
mod plain;
mod process;
mod programs;
mod report;
mod rpc;
mod shell;
mod text;
mod tool_server;
mod turn;

pub use adapter::{Catalog, Facts, Health, Imported, ImportedTurn, Model, PastSession, SlashCommand};
pub use agent::{Agent, AgentError, Anchor, Cutting, Position, Setup};
pub use alone::run_alone;
pub use briefing::{Briefing, Exchange, MovedFiles, Record};
pub use item::{ApprovalState, Choice, Format, Item, ItemId, Question, ToolState};
pub use kind::{Access, AgentKind};
pub use process::threads_with_processes;
pub use programs::Programs;
pub use text::clip;
pub use tool_server::ToolServer;
pub use turn::{
    Answer, ContextUse, Control, Event, Image, Options, Outcome, Pause, Prompt, Reach, Todo, TodoState, TurnInput,
};
