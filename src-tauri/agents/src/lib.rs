//! Coding agents behind one trait. Each adapter turns its agent's protocol into one stream of [`Item`]s.
//!
//! This crate knows nothing of checkpoints or storage: what must outlive a restart is handed to the host as an
//! opaque [`Position`] or [`Anchor`].

mod access;
mod acp;
mod adapter;
mod agent;
mod alone;
mod briefing;
mod claude;
mod codex;
mod configuration;
mod elicitation;
pub mod environment;
mod error;
mod item;
mod json;
mod kind;
mod limits;
mod own_name;
mod position;
mod process;
mod programs;
mod registry;
mod report;
mod resident;
mod rpc;
mod shell;
mod stop;
mod terminal;
mod text;
mod tool_server;
mod turn;
mod usage;

pub use access::Access;
pub use adapter::{Catalog, Health, Imported, ImportedTurn, Model, PastSession, SlashCommand, UnavailableMode};
pub use agent::{Agent, Cutting, Setup};
pub use alone::run_alone;
pub use briefing::{Briefing, Exchange, MovedFiles, Record};
pub use configuration::Configuration;
pub use error::AgentError;
pub use item::{ApprovalState, Choice, Format, Item, ItemId, Question, ToolState};
pub use kind::{AgentKind, Facts};
pub use limits::{END_LIMIT, STOP_LIMIT};
pub use own_name::{own_name, set_own_name};
pub use position::{Anchor, Position};
pub use process::{Leftover, Printed, Survey, threads_with_processes};
pub use programs::Programs;
pub use shell::find_shell;
pub use terminal::plain;
pub use text::clip;
pub use tool_server::ToolServer;
pub use turn::{
    Answer, ContextUse, Control, Event, Image, Options, Outcome, Pause, ProjectGrant, Prompt, Reach, Todo, TodoState,
    TurnInput,
};
pub use usage::{LimitState, PlanLimit, Usage};
