//! The calls that find, inspect and set up agents.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use respool_agents::{AgentKind, Programs, environment};

use crate::db::{self, Db};
use crate::folders::Folders;
use crate::model::*;
use crate::turns::Agents;

/// Each agent's last answer for each folder. Asking takes seconds, so a second asker waits for the first one's.
#[derive(Default)]
pub struct Catalogs(Mutex<HashMap<(AgentKind, String), Slot>>);

type Slot = Arc<Mutex<Option<Catalog>>>;

pub struct AgentSettings {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub catalogs: Catalogs,
}

impl AgentSettings {
    pub fn list(&self, _: Empty, cancel: &Cancel) -> Result<AgentList> {
        Ok(AgentList { agents: AgentKind::ALL.into_iter().map(|agent| self.describe(agent, cancel)).collect() })
    }

    pub fn inspect(&self, AgentParams { agent }: AgentParams, cancel: &Cancel) -> Result<AgentHealth> {
        let facts = agent.facts();
        Ok(match self.agents.wait(cancel, agent.health(&self.agents.programs)) {
            Ok(health) => AgentHealth {
                problem: (health.signed_in == Some(false))
                    .then(|| format!("{} is not signed in; {}", facts.name, facts.sign_in)),
                version: health.version,
                signed_in: health.signed_in,
            },
            Err(error) => AgentHealth { version: None, signed_in: None, problem: Some(error.message) },
        })
    }

    /// A program that has had a turn goes on until it is next stopped.
    pub fn configure(
        &self,
        AgentConfigureParams { agent, command, check }: AgentConfigureParams,
        cancel: &Cancel,
    ) -> Result<AgentInfo> {
        let command = command.map(|command| command.trim().to_owned()).filter(|command| !command.is_empty());
        if let Some(command) = &command {
            Programs::check_command(agent, command).map_err(|error| ApiError::invalid(error.0))?;
            if check == Some(true) {
                self.agents.wait(cancel, Programs::try_command(agent, command))?;
            }
        }
        self.db.write(|tx| Ok(db::settings::set_agent_command(tx, agent, command.as_deref())?))?;
        self.agents.programs.set_command(agent, command);
        self.agents.stop_waiting(|_, waiting| waiting == agent);
        self.catalogs.0.lock().retain(|(other, _), _| *other != agent);
        Ok(self.describe(agent, cancel))
    }

    pub fn catalog(&self, CatalogParams { agent, folder, refresh }: CatalogParams, cancel: &Cancel) -> Result<Catalog> {
        let folder = self.folders.resolve(&folder)?;
        let slot = self.catalogs.0.lock().entry((agent, folder.clone())).or_default().clone();
        let mut known = slot.lock();
        match known.as_ref().filter(|_| refresh != Some(true)) {
            Some(catalog) => Ok(catalog.clone()),
            None => Ok(known
                .insert(self.agents.wait(cancel, agent.catalog(&self.agents.programs, Path::new(&folder)))?)
                .clone()),
        }
    }

    pub fn limits(&self, _: Empty) -> Result<AgentLimits> {
        Ok(AgentLimits { limits: self.db.read(db::usage::limits)? })
    }

    pub fn environment(&self, params: EnvironmentParams, cancel: &Cancel) -> Result<ShellEnvironment> {
        let refresh = params.refresh == Some(true);
        let read = async { Ok(if refresh { environment::read().await } else { environment::settled().await }) };
        let environment = self.agents.wait(cancel, read)?;
        if refresh {
            self.catalogs.0.lock().clear();
        }
        Ok(ShellEnvironment {
            shell: environment.shell.as_ref().map(|shell| shell.display().to_string()),
            variables: environment.names_from_shell().map(|name| name.to_string_lossy().into_owned()).collect(),
            problem: environment.problem.clone(),
        })
    }

    fn describe(&self, agent: AgentKind, cancel: &Cancel) -> AgentInfo {
        let (facts, found) = (agent.facts(), self.agents.wait(cancel, agent.locate(&self.agents.programs)));
        AgentInfo {
            agent,
            name: facts.name.into(),
            access_modes: facts.access_modes.into(),
            can_steer: facts.can_steer,
            can_import: facts.can_import,
            takes_images: facts.takes_images,
            command: self.agents.programs.command(agent),
            path: found.as_ref().ok().map(|path| path.display().to_string()),
            problem: found.err().map(|error| error.message),
        }
    }
}
