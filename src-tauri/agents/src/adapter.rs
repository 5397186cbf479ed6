//! What can be asked of a kind of agent without a thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde::Serialize;
use ts_rs::TS;

use crate::process::{Family, Scope};
use crate::programs::Program;
use crate::{Access, Agent, AgentError, Anchor, Facts, Item, Position, Programs, Setup, Todo};

const PROBE_TIMEOUT: Duration = Duration::from_secs(90);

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

    /// The conversation that a stored [`Position`] or [`Anchor`] names, for an agent whose lists cannot always tell
    /// Respool's own from the user's.
    fn own_session<'a>(&self, _place: &'a serde_json::Value) -> Option<&'a str> {
        None
    }

    /// Reads one of [`Self::sessions`]. Nothing that the thread then does may change the original.
    async fn import(&self, _probe: &Probe, _session: &str) -> Result<Imported, AgentError> {
        Err(self.facts().cannot_import())
    }
}

/// An agent's program, with the folder and the family to start it in.
pub struct Probe {
    pub program: Program,
    pub folder: PathBuf,
    pub family: Family,
}

impl Probe {
    /// Makes a short use of the program, in a family of its own that is ended afterwards, also if this is dropped.
    pub async fn run<T>(
        facts: &Facts,
        programs: &Programs,
        folder: &Path,
        work: impl AsyncFnOnce(&Self) -> Result<T, AgentError>,
    ) -> Result<T, AgentError> {
        let family = Family::new(&format!("probe-{}", uuid::Uuid::new_v4()));
        let probe = Self { program: programs.locate(facts).await?, folder: folder.into(), family };
        let cleanup = probe.family.cleanup(Vec::new());
        let answer = tokio::time::timeout(PROBE_TIMEOUT, work(&probe)).await;
        probe.family.end_or_log(Scope::Attached).await;
        cleanup.cancel();
        let (name, seconds) = (facts.name, PROBE_TIMEOUT.as_secs());
        answer.map_err(|_| {
            AgentError(format!("{name} did not answer in {seconds} s; check that it runs in a terminal"))
        })?
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Health {
    pub version: Option<String>,
    /// `None` if the program does not say.
    pub signed_in: Option<bool>,
}

/// What an agent offers in one folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    pub models: Vec<Model>,
    pub commands: Vec<SlashCommand>,
    /// Which model the agent's own terminal would use is not known, so a thread has to name one.
    pub needs_model: bool,
    /// The id of the model that is the default in plan mode, if that is another.
    pub plan_model: Option<String>,
    /// Those of the agent's `accessModes` that its version, the account or a company's policy rules out.
    pub unavailable_modes: Vec<UnavailableMode>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct UnavailableMode {
    pub access: Access,
    /// A sentence.
    pub reason: String,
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
    /// The agent's plan as the turn left it, if that is known.
    pub todos: Option<Vec<Todo>>,
    /// Milliseconds since 1970.
    pub started_at: Option<i64>,
}
