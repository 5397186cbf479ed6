//! Agents on the wire.

pub use respool_agents::Catalog;
use respool_agents::{Access, AgentKind, PastSession, PlanLimit};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
pub struct AgentList {
    pub agents: Vec<AgentInfo>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentInfo {
    pub agent: AgentKind,
    pub name: String,
    /// The modes that it can keep to.
    pub access_modes: Vec<Access>,
    pub can_steer: bool,
    pub can_import: bool,
    pub takes_images: bool,
    /// What `agent/configure` set.
    pub command: Option<String>,
    /// Where its program was found.
    pub path: Option<String>,
    /// Why the agent cannot be used, and the way out.
    pub problem: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct AgentWarmParams {
    pub folder: String,
    pub agent: AgentKind,
    /// These two are what it starts with. The thread that takes it over can have others.
    pub access: Option<Access>,
    pub model: Option<String>,
}

/// What the agent's program says of itself.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentHealth {
    pub version: Option<String>,
    /// Null if the program does not say.
    pub signed_in: Option<bool>,
    /// What is wrong, and the way out.
    pub problem: Option<String>,
}

/// What agents, Shell, the slate's commands and git get from the user's login shell.
#[derive(Debug, Serialize, TS)]
pub struct ShellEnvironment {
    /// Null on Windows, where every program has the user's variables.
    pub shell: Option<String>,
    /// The names of those that the shell added. Their values, which can be keys, are never given.
    pub variables: Vec<String>,
    /// Why some or all may be missing, and the way out.
    pub problem: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct EnvironmentParams {
    /// True asks the shell again. An agent's program is restarted at its next turn, unless it has work under way.
    pub refresh: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct AgentLimits {
    /// As the agents last gave them, in a turn. One that has been reset since is left out.
    pub limits: Vec<AgentLimit>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentLimit {
    pub agent: AgentKind,
    #[serde(flatten)]
    pub limit: PlanLimit,
    /// Milliseconds since 1970.
    pub heard_at: i64,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct AgentParams {
    pub agent: AgentKind,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct AgentConfigureParams {
    /// Tries the program first, and refuses one that is missing or is not this agent.
    #[ts(optional)]
    pub check: Option<bool>,
    pub agent: AgentKind,
    /// The program's path, or for `acp` a whole command line. Null goes back to searching the PATH.
    #[serde(deserialize_with = "Option::deserialize")]
    pub command: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct CatalogParams {
    pub agent: AgentKind,
    pub folder: String,
    /// Asks the agent again, instead of giving its last answer.
    pub refresh: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SessionListParams {
    pub agent: AgentKind,
    pub folder: String,
}

#[derive(Debug, Serialize, TS)]
pub struct SessionList {
    /// Newest first.
    pub sessions: Vec<PastSession>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SessionImportParams {
    pub agent: AgentKind,
    pub folder: String,
    pub session_id: String,
    pub access: Option<Access>,
    /// As for `thread/read`.
    pub shorten: Option<bool>,
}
