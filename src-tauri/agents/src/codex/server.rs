//! One `codex app-server` process, and the calls that wait for its answer.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::NAME;
use crate::AgentError;
use crate::adapter::Probe;
use crate::json::{each, string};
use crate::process::{Exit, Scope};
use crate::rpc::{Peer, client_info};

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
pub enum CallError {
    Refused(String),
    /// How the program ended or hung, in words that follow its name.
    Lost(String),
}

impl Server {
    pub async fn start(probe: &Probe) -> Result<Self, AgentError> {
        Self::start_with(probe, &[]).await
    }

    pub async fn start_with(
        Probe { program, folder, family }: &Probe,
        arguments: &[String],
    ) -> Result<Self, AgentError> {
        let mut command = program.command(folder);
        command.arg("app-server").args(arguments);
        let mut server = Self {
            peer: Peer::start(NAME, family, command).await?,
            folder: folder.clone(),
            version: None,
            home: PathBuf::new(),
            added_config: Map::new(),
        };
        let client = client_info();
        match server.call("initialize", json!({"clientInfo": client, "capabilities": {"experimentalApi": true}})).await
        {
            Ok(hello) => {
                server.version = string(&hello["userAgent"]).split(['/', ' ']).nth(1).map(String::from);
                server.home = string(&hello["codexHome"]).into();
            }
            Err(error) => {
                family.end_or_log(Scope::Offspring(server.peer.group())).await;
                return Err(error.into());
            }
        }
        server.peer.notify("initialized", json!({}));
        Ok(server)
    }

    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value, CallError> {
        let sent = self.peer.request(method, params);
        self.answer_to(sent).await
    }

    pub async fn answer_to(&mut self, sent: u64) -> Result<Value, CallError> {
        match tokio::time::timeout(CALL_TIMEOUT, self.peer.response_to(sent)).await {
            Ok(answer) => answer?.map_err(|refusal| CallError::Refused(refusal.message)),
            Err(_) => Err(CallError::Lost(format!("did not answer in {} s", CALL_TIMEOUT.as_secs()))),
        }
    }

    /// Every page of a list.
    pub async fn list(&mut self, method: &str, mut params: Value) -> Result<Vec<Value>, CallError> {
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
    pub async fn signed_in(&mut self) -> Result<Option<bool>, CallError> {
        let asked = self.ask_for_account();
        self.is_signed_in_by(asked).await
    }

    pub fn ask_for_account(&mut self) -> u64 {
        self.peer.request("account/read", json!({}))
    }

    /// As [`Self::signed_in`], once that has been `asked`.
    pub async fn is_signed_in_by(&mut self, asked: u64) -> Result<Option<bool>, CallError> {
        let account = self.answer_to(asked).await?;
        Ok((account["requiresOpenaiAuth"] == true).then(|| !account["account"].is_null()))
    }
}

impl From<Exit> for CallError {
    fn from(Exit(cause): Exit) -> Self {
        Self::Lost(cause)
    }
}

impl From<CallError> for AgentError {
    fn from(error: CallError) -> Self {
        let cause = match error {
            CallError::Refused(why) => format!("refused: {}", why.trim_end_matches('.')),
            CallError::Lost(cause) => cause,
        };
        Self(format!("{NAME} {cause}; check that `codex` runs in a terminal in this folder, then try again"))
    }
}
