//! What can be asked of a kind of agent without a thread.

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;
use ts_rs::TS;

use crate::process::Family;
use crate::programs::Program;
use crate::{Access, Agent, AgentError, Anchor, Item, Position, Setup};

#[async_trait]
pub trait Adapter: Sync {
    fn facts(&self) -> Facts;

    fn create(&self, setup: Setup) -> Arc<dyn Agent>;

    async fn health(&self, probe: &Probe) -> Result<Health, AgentError>;

    async fn catalog(&self, probe: &Probe) -> Result<Catalog, AgentError>;

    /// The conversations that the agent has stored for the probe's folder, in any order.
    async fn sessions(&self, _probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        Err(self.facts().cannot_import())
    }

    /// Reads one of [`Self::sessions`]. Nothing that the thread then does may change the original.
    async fn import(&self, _probe: &Probe, _session: &str) -> Result<Imported, AgentError> {
        Err(self.facts().cannot_import())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub name: &'static str,
    /// The names that its program goes by, best first. Empty if it has none, or only the user can name it.
    ///
    /// A later name counts only if it is a link into something of the first name, since it can be anyone's.
    pub programs: &'static [&'static str],
    /// How to get the program, in words that follow a semicolon.
    pub install: &'static str,
    /// How to sign in, likewise.
    pub sign_in: &'static str,
    /// The modes that it can keep to.
    pub access_modes: &'static [Access],
    pub can_steer: bool,
    pub can_import: bool,
    pub takes_images: bool,
    /// Whether it sends an [`Event::Pause`](crate::Event::Pause) before each call that can change files.
    pub pauses_before_calls: bool,
}

impl Facts {
    pub(crate) fn cannot_import(&self) -> AgentError {
        AgentError(format!("{}'s sessions cannot be brought in; start a new thread", self.name))
    }
}

/// A short use of an agent's program. All that is started in `family` is ended afterwards.
pub struct Probe {
    pub program: Program,
    pub folder: PathBuf,
    pub family: Family,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    pub version: Option<String>,
    /// `None` if the program does not say.
    pub signed_in: Option<bool>,
}

/// What an agent offers in one folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Catalog {
    pub models: Vec<Model>,
    pub commands: Vec<SlashCommand>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    pub id: String,
    pub name: String,
    /// Whether a thread that picks no model gets this one.
    pub is_default: bool,
    /// Least first. Empty if the model has no such setting.
    pub efforts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct SlashCommand {
    /// Without the slash.
    pub name: String,
    pub description: String,
}

/// A conversation that the agent has stored, such as one held in a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PastSession {
    pub id: String,
    /// One line.
    pub title: String,
    /// Milliseconds since 1970.
    pub used_at: i64,
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub title: String,
    /// Oldest first.
    pub turns: Vec<ImportedTurn>,
    /// A copy of the whole conversation.
    pub position: Position,
}

#[derive(Clone, Debug)]
pub struct ImportedTurn {
    pub prompt: String,
    pub items: Vec<Item>,
    pub anchor: Anchor,
    /// Milliseconds since 1970.
    pub started_at: Option<i64>,
}
