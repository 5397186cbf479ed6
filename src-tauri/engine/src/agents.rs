//! The calls that find, inspect and set up agents.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use respool_agents::{AgentError, AgentKind, Programs};

use crate::api::*;
use crate::{Engine, Result, db};

/// Each agent's last answer for each folder. Asking takes seconds, so a second asker waits for the first one's.
#[derive(Default)]
pub struct Catalogs(Mutex<HashMap<(AgentKind, String), Slot>>);

type Slot = Arc<Mutex<Option<Catalog>>>;

impl From<AgentError> for ApiError {
    fn from(error: AgentError) -> Self {
        Self::new(ErrorCode::AgentUnavailable, error.0)
    }
}

impl Engine {
    pub(crate) fn list_agents(&self, _: Empty) -> Result<AgentList> {
        Ok(AgentList { agents: AgentKind::ALL.map(|agent| self.describe_agent(agent)).into() })
    }

    pub(crate) fn inspect_agent(&self, AgentParams { agent }: AgentParams) -> Result<AgentHealth> {
        let facts = agent.facts();
        Ok(match self.runtime.block_on(agent.health(&self.programs)) {
            Ok(health) => AgentHealth {
                problem: (health.signed_in == Some(false))
                    .then(|| format!("{} is not signed in; {}", facts.name, facts.sign_in)),
                version: health.version,
                signed_in: health.signed_in,
            },
            Err(error) => AgentHealth { version: None, signed_in: None, problem: Some(error.0) },
        })
    }

    /// A program that is running goes on until it is next stopped.
    pub(crate) fn configure_agent(
        &self,
        AgentConfigureParams { agent, command }: AgentConfigureParams,
    ) -> Result<AgentInfo> {
        let command = command.map(|command| command.trim().to_owned()).filter(|command| !command.is_empty());
        if let Some(command) = &command {
            Programs::check_command(agent, command).map_err(|error| ApiError::invalid(error.0))?;
        }
        self.db.write(|db| Ok(db::settings::set_agent_command(db, agent, command.as_deref())?))?;
        self.programs.set_command(agent, command);
        self.catalogs.0.lock().retain(|(other, _), _| *other != agent);
        Ok(self.describe_agent(agent))
    }

    pub(crate) fn read_catalog(&self, CatalogParams { agent, folder, refresh }: CatalogParams) -> Result<Catalog> {
        let folder = self.resolve_folder(&folder)?;
        let slot = self.catalogs.0.lock().entry((agent, folder.clone())).or_default().clone();
        let mut known = slot.lock();
        match known.as_ref().filter(|_| refresh != Some(true)) {
            Some(catalog) => Ok(catalog.clone()),
            None => Ok(known.insert(self.runtime.block_on(agent.catalog(&self.programs, Path::new(&folder)))?).clone()),
        }
    }

    fn describe_agent(&self, agent: AgentKind) -> AgentInfo {
        let (facts, found) = (agent.facts(), self.runtime.block_on(agent.locate(&self.programs)));
        AgentInfo {
            agent,
            name: facts.name.into(),
            access_modes: facts.access_modes.into(),
            can_steer: facts.can_steer,
            can_import: facts.can_import,
            takes_images: facts.takes_images,
            command: self.programs.command(agent),
            path: found.as_ref().ok().map(|path| path.display().to_string()),
            problem: found.err().map(|error| error.0),
        }
    }
}
