//! A running agent program, from its greeting to its end.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tokio::process::Command;
use tokio::time::timeout;

use super::opencode::{self, Server};
use super::options::ConfigOptions;
use super::session::needs_sign_in;
use super::{Profile, list, requests, string};
use crate::adapter::Adapter;
use crate::idle::Resting;
use crate::process::{Exit, Family, Moment, Scope};
use crate::programs::Program;
use crate::rpc::{Incoming, Peer, Refusal};
use crate::{AgentError, SlashCommand, ToolServer, text};

const PROTOCOL_VERSION: u64 = 1;
/// For anything but a prompt. Loading a session waits for the user's MCP servers.
const CALL_TIMEOUT: Duration = Duration::from_secs(120);
/// An agent lists its commands just after a session opens, or never.
const COMMANDS_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Connection {
    pub profile: Profile,
    pub peer: Peer,
    pub folder: PathBuf,
    pub family: Family,
    /// Its answer to `initialize`.
    pub greeting: Value,
    /// The session that is open, to which `options` belong.
    pub session: Option<String>,
    pub options: ConfigOptions,
    commands: Option<Vec<SlashCommand>>,
    pub first_prompt: Option<Moment>,
    /// OpenCode's HTTP side.
    pub server: Option<Server>,
    /// For each session that it opens.
    pub tools: Option<ToolServer>,
}

pub enum Heard {
    Acp(Incoming),
    Server(Value),
}

impl Connection {
    /// If this fails or is given up, the caller ends what is left in `family`.
    pub async fn start(
        profile: Profile,
        program: &Program,
        folder: &Path,
        family: &Family,
    ) -> Result<Self, AgentError> {
        let mut command = program.command(folder);
        match profile {
            Profile::OpenCode => return opencode::start_guarded(program, folder, family).await,
            Profile::Cursor => _ = command.arg("acp"),
            Profile::Custom => {}
        }
        Self::greet(profile, command, folder, family).await
    }

    pub async fn greet(profile: Profile, command: Command, folder: &Path, family: &Family) -> Result<Self, AgentError> {
        let mut connection = Self {
            profile,
            peer: Peer::start(profile.facts().name, family, command).await?,
            folder: folder.into(),
            family: family.clone(),
            greeting: Value::Null,
            session: None,
            options: ConfigOptions::default(),
            commands: None,
            first_prompt: None,
            server: None,
            tools: None,
        };
        let client = json!({"name": "respool", "title": "Respool", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}, "clientInfo": client});
        let cause = match connection.exchange("initialize", hello).await {
            Ok(Ok(greeting)) if greeting["protocolVersion"] == PROTOCOL_VERSION => {
                return Ok(Self { greeting, ..connection });
            }
            Ok(Ok(_)) => format!("does not speak version {PROTOCOL_VERSION} of the Agent Client Protocol"),
            Ok(Err(refusal)) => format!("refused: {}", refusal.message),
            Err(Exit(cause)) => cause,
        };
        Err(profile.cannot_start(&cause))
    }

    /// The program and its helpers, without what its turns left running.
    pub fn scope(&self) -> Scope {
        match self.first_prompt {
            Some(moment) => Scope::Program(self.peer.group(), moment),
            None => Scope::AttachedTo(self.peer.group()),
        }
    }

    /// Whether it has this optional `session/` method.
    pub fn can(&self, method: &str) -> bool {
        self.greeting["agentCapabilities"]["sessionCapabilities"][method].is_object()
    }

    pub fn is_own_tool(&self, title: &str) -> bool {
        self.tools.as_ref().is_some_and(|server| server.has_tool(title))
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Heard, Exit> {
        let Some(server) = &mut self.server else { return self.peer.next().await.map(Heard::Acp) };
        tokio::select! {
            biased;
            incoming = self.peer.next() => incoming.map(Heard::Acp),
            event = server.next() => event.map(Heard::Server),
        }
    }

    /// For times when no prompt runs. A history that is replayed meanwhile is dropped.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Result<Value, Refusal>, AgentError> {
        self.exchange(method, params).await.map_err(|exit| self.lost(exit))
    }

    pub async fn commands(&mut self) -> Result<&[SlashCommand], AgentError> {
        let listed = async {
            while self.commands.is_none() {
                self.listen().await?;
            }
            Ok(())
        };
        timeout(COMMANDS_TIMEOUT, listed).await.unwrap_or(Ok(())).map_err(|exit| self.lost(exit))?;
        Ok(self.commands.get_or_insert_default())
    }

    /// Keeps what an update says of the session rather than of a turn.
    pub fn remember(&mut self, update: &Value) {
        match string(&update["sessionUpdate"]) {
            "available_commands_update" => self.commands = Some(slash_commands(&update["availableCommands"])),
            "config_option_update" => self.options.update(update),
            _ => {}
        }
    }

    pub fn lost(&self, Exit(cause): Exit) -> AgentError {
        AgentError(format!("{} {cause}; send a message to go on from here", self.profile.name()))
    }

    /// Words a refusal, with the way out that fits it.
    pub fn explain(&self, refusal: &Refusal) -> AgentError {
        let (name, sign_in) = (self.profile.name(), self.profile.facts().sign_in);
        if needs_sign_in(refusal) {
            return AgentError(format!("{name} is not signed in; {sign_in}, then send again"));
        }
        let message = refusal.message.strip_prefix("Internal error: ").unwrap_or(&refusal.message);
        let details = [&refusal.data["details"], &refusal.data["message"], &refusal.data].map(string);
        match details.into_iter().find(|details| !message.contains(details)) {
            Some(details) => self.failure(&format!("{message}: {details}")),
            None => self.failure(message),
        }
    }

    /// Errors come as prose from any provider, so only their words tell what would help.
    pub fn failure(&self, cause: &str) -> AgentError {
        let lowercase = cause.to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| lowercase.contains(word));
        let way_out = if mentions(&["401", "unauthorized", "authenticat", "api key", "api-key", "sign in"]) {
            format!("{}, then send again", self.profile.facts().sign_in)
        } else if mentions(&["402", "429", "quota", "usage limit", "rate limit", "credit", "your plan", "payment"]) {
            "wait for the limit to reset, raise it, or pick another model, then send again".into()
        } else {
            "send a message to go on from here".into()
        };
        let cause = text::clip(cause.trim().trim_end_matches('.'), 2000);
        AgentError(format!("{} could not go on: {cause}; {way_out}", self.profile.name()))
    }

    async fn exchange(&mut self, method: &str, params: Value) -> Result<Result<Value, Refusal>, Exit> {
        let sent = self.peer.request(method, params);
        let response = async {
            loop {
                match self.next().await? {
                    Heard::Acp(Incoming::Response { id, result }) if id == sent => return Ok(result),
                    other => self.dismiss(other),
                }
            }
        };
        let silent = |_| Err(Exit(format!("did not answer in {} s", CALL_TIMEOUT.as_secs())));
        timeout(CALL_TIMEOUT, response).await.unwrap_or_else(silent)
    }

    /// Deals with what comes when there is no turn to show it in. A request left open would block the next turn's.
    pub fn dismiss(&mut self, heard: Heard) {
        match heard {
            Heard::Acp(Incoming::Request { id, method, .. }) => requests::dismiss(&self.peer, &id, &method),
            Heard::Acp(Incoming::Notification { params, .. }) => self.remember(&params["update"]),
            Heard::Acp(Incoming::Response { .. }) => {}
            Heard::Server(event) => self.server.iter().for_each(|server| server.dismiss(&event)),
        }
    }
}

impl Resting for Connection {
    async fn listen(&mut self) -> Result<(), Exit> {
        let heard = self.next().await?;
        self.dismiss(heard);
        Ok(())
    }

    /// OpenCode keeps no hold on what a command leaves running. Another agent may take its jobs with it.
    async fn has_work(&mut self) -> bool {
        self.profile != Profile::OpenCode && !self.family.jobs(Some(self.scope())).await.is_empty()
    }

    async fn quit(self) {
        self.family.end_or_log(self.scope()).await;
    }

    async fn abort(self) {
        self.family.end_or_log(Scope::Offspring(self.peer.group())).await;
    }
}

pub fn slash_commands(commands: &Value) -> Vec<SlashCommand> {
    let command = |command: &Value| {
        let description = text::one_line(string(&command["description"]));
        Some(SlashCommand { name: command["name"].as_str()?.into(), description })
    };
    list(commands).iter().filter_map(command).collect()
}
