//! One `codex app-server` process, and the calls that wait for its answer.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::{NAME, each, tools, words};
use crate::adapter::Probe;
use crate::process::{Exit, Scope};
use crate::rpc::Peer;
use crate::{AgentError, ToolServer};

/// Opening a conversation waits for the MCP servers that the user requires.
const CALL_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Server {
    pub peer: Peer,
    pub folder: PathBuf,
    pub version: Option<String>,
    /// Where it keeps the user's configuration.
    pub home: PathBuf,
    /// What it is to add to that for each conversation.
    pub added_config: Map<String, Value>,
}

#[derive(Debug)]
pub enum Fault {
    Refused(String),
    /// How the program ended or hung, in words that follow its name.
    Lost(String),
}

impl Server {
    pub async fn start(probe: &Probe) -> Result<Self, AgentError> {
        Self::start_with(probe, None).await
    }

    pub async fn start_with(
        Probe { program, folder, family }: &Probe,
        tools: Option<&ToolServer>,
    ) -> Result<Self, AgentError> {
        let mut command = program.command(folder);
        command.arg("app-server").args(tools.iter().flat_map(|_| tools::hook_arguments()));
        let mut server = Self {
            peer: Peer::start(NAME, family, command).await?,
            folder: folder.clone(),
            version: None,
            home: PathBuf::new(),
            added_config: Map::new(),
        };
        let client = json!({"name": "respool", "title": "Respool", "version": env!("CARGO_PKG_VERSION")});
        match server.call("initialize", json!({"clientInfo": client, "capabilities": {"experimentalApi": true}})).await
        {
            Ok(hello) => {
                server.version = words(&hello["userAgent"]).split(['/', ' ']).nth(1).map(String::from);
                server.home = words(&hello["codexHome"]).into();
            }
            Err(fault) => {
                family.end_or_log(Scope::Offspring(server.peer.group())).await;
                return Err(fault.into());
            }
        }
        server.peer.notify("initialized", json!({}));
        if let Some(tools) = tools {
            server.added_config = tools::config(&mut server, tools).await?;
        }
        Ok(server)
    }

    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value, Fault> {
        match tokio::time::timeout(CALL_TIMEOUT, self.peer.call(method, params)).await {
            Ok(answer) => answer?.map_err(|refusal| Fault::Refused(refusal.message)),
            Err(_) => Err(Fault::Lost(format!("did not answer in {} s", CALL_TIMEOUT.as_secs()))),
        }
    }

    /// Every page of a list.
    pub async fn list(&mut self, method: &str, mut params: Value) -> Result<Vec<Value>, Fault> {
        let mut entries = Vec::new();
        loop {
            let page = self.call(method, params.clone()).await?;
            entries.extend(each(&page["data"]).cloned());
            if page["nextCursor"].is_null() || page["nextCursor"] == params["cursor"] {
                return Ok(entries);
            }
            params["cursor"] = page["nextCursor"].clone();
        }
    }

    /// `None` if the user's provider takes a key of its own, which Codex does not check.
    pub async fn signed_in(&mut self) -> Result<Option<bool>, Fault> {
        let account = self.call("account/read", json!({})).await?;
        Ok((account["requiresOpenaiAuth"] == true).then(|| !account["account"].is_null()))
    }
}

impl From<Exit> for Fault {
    fn from(Exit(cause): Exit) -> Self {
        Self::Lost(cause)
    }
}

impl From<Fault> for AgentError {
    fn from(fault: Fault) -> Self {
        let cause = match fault {
            Fault::Refused(why) => format!("refused: {}", why.trim_end_matches('.')),
            Fault::Lost(cause) => cause,
        };
        Self(format!("{NAME} {cause}; check that `codex` runs in a terminal in this folder, then try again"))
    }
}
