//! A running agent program, from its greeting to its end.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::process::Command;
use tokio::time::timeout;

use super::options::ConfigOptions;
use super::{Dialect, cannot_start};
use crate::adapter::Probe;
use crate::json::{list, string};
use crate::process::Exit;
use crate::rpc::{Incoming, Peer, Refusal, client_info};
use crate::{AgentError, SlashCommand, ToolServer, text};

pub const PERMISSION: &str = "session/request_permission";
pub const ELICITATION: &str = "elicitation/create";
/// For a call that [may be lost](Dialect::may_be_lost).
pub const MOST_TRIES: usize = 3;
const SIGN_IN_NEEDED: i64 = -32000;
/// JSON-RPC's codes for an unknown method and for bad parameters, and the protocol's for what is not found.
const GONE: [i64; 3] = [-32601, -32602, -32002];
const LIMIT_WORDS: [&str; 8] = ["402", "429", "quota", "usage limit", "rate limit", "credit", "your plan", "payment"];
const PROTOCOL_VERSION: u64 = 1;
/// For anything but a prompt. Loading a session waits for the user's MCP servers.
const CALL_TIMEOUT: Duration = Duration::from_secs(120);
/// An agent lists its commands just after a session opens, or never.
const COMMANDS_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Connection<D> {
    pub dialect: D,
    pub peer: Peer,
    pub folder: PathBuf,
    /// Its answer to `initialize`.
    pub greeting: Value,
    /// The session that is open, to which `options` belong.
    pub session: Option<String>,
    pub options: ConfigOptions,
    commands: Option<Vec<SlashCommand>>,
    /// For each session that it opens.
    pub tools: Option<ToolServer>,
}

pub enum Heard {
    Acp(Incoming),
    /// From [`Dialect::next_event`].
    Event(Value),
}

impl<D: Dialect> Connection<D> {
    /// Starts `command` in the probe's family. If this fails or is given up, the caller ends what is left there.
    pub async fn greet(dialect: D, command: Command, probe: &Probe) -> Result<Self, AgentError> {
        let mut connection = Self {
            dialect,
            peer: Peer::start(D::FACTS.name, &probe.family, command).await?,
            folder: probe.folder.clone(),
            greeting: Value::Null,
            session: None,
            options: ConfigOptions::default(),
            commands: None,
            tools: None,
        };
        let client = client_info();
        let can = json!({"elicitation": {"form": {}, "url": {}}});
        let hello = json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": can, "clientInfo": client});
        let cause = match connection.exchange("initialize", hello).await {
            Ok(Ok(greeting)) if greeting["protocolVersion"] == PROTOCOL_VERSION => {
                return Ok(Self { greeting, ..connection });
            }
            Ok(Ok(_)) => format!("does not speak version {PROTOCOL_VERSION} of the Agent Client Protocol"),
            Ok(Err(refusal)) => format!("refused: {}", refusal.message),
            Err(Exit(cause)) => cause,
        };
        Err(cannot_start::<D>(&cause))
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
        tokio::select! {
            biased;
            incoming = self.peer.next() => incoming.map(Heard::Acp),
            event = self.dialect.next_event() => event.map(Heard::Event),
        }
    }

    /// For times when no prompt runs. A history that is replayed meanwhile is dropped.
    pub async fn call(&mut self, method: &str, params: Value) -> Result<Result<Value, Refusal>, AgentError> {
        let mut tries = 1;
        loop {
            match self.exchange(method, params.clone()).await.map_err(|exit| self.lost(exit))? {
                Err(refusal) if tries < MOST_TRIES && D::may_be_lost(&refusal) => tries += 1,
                answer => return Ok(answer),
            }
        }
    }

    pub async fn commands(&mut self) -> Result<&[SlashCommand], AgentError> {
        let listed = async {
            while self.commands.is_none() {
                self.dismiss_next().await?;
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
        AgentError(format!("{} {cause}; send a message to go on from here", D::NAME))
    }

    /// Words a refusal, with the way out that fits it.
    pub fn explain(&self, refusal: &Refusal) -> AgentError {
        let (name, sign_in) = (D::NAME, D::FACTS.sign_in);
        if needs_sign_in(refusal) {
            return AgentError(format!("{name} is not signed in; {sign_in}, then send again"));
        }
        self.failure(&cause(refusal))
    }

    /// Errors come as prose from any provider, so only their words tell what would help.
    pub fn failure(&self, cause: &str) -> AgentError {
        let way_out = if mentions(cause, &["401", "unauthorized", "authenticat", "api key", "api-key", "sign in"]) {
            format!("{}, then send again", D::FACTS.sign_in)
        } else if is_about_a_limit(cause) {
            "wait for the limit to reset, raise it, or pick another model, then send again".into()
        } else {
            "send a message to go on from here".into()
        };
        let cause = text::clip(cause.trim().trim_end_matches('.'), 2000);
        AgentError(format!("{} could not go on: {cause}; {way_out}", D::NAME))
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
            Heard::Acp(Incoming::Request { id, method, .. }) => self.dismiss_request(&id, &method),
            Heard::Acp(Incoming::Notification { params, .. }) => self.remember(&params["update"]),
            Heard::Acp(Incoming::Response { .. }) => {}
            Heard::Event(event) => self.dialect.dismiss_event(&event),
        }
    }

    /// Safe to cancel.
    pub async fn dismiss_next(&mut self) -> Result<(), Exit> {
        let heard = self.next().await?;
        self.dismiss(heard);
        Ok(())
    }

    /// Answers a request that nobody will be asked about.
    pub fn dismiss_request(&self, id: &Value, method: &str) {
        let response = match method {
            PERMISSION => Some(outcome(None)),
            ELICITATION => Some(json!({"action": "cancel"})),
            _ => D::unasked_response(method),
        };
        match response {
            Some(response) => self.peer.respond(id, response),
            None => self.peer.decline(id),
        }
    }
}

/// The response that carries what the user chose. `None` cancels the request.
pub fn outcome(chosen: Option<Value>) -> Value {
    json!({"outcome": chosen.unwrap_or_else(|| json!({"outcome": "cancelled"}))})
}

/// The message, with the details that it lacks.
pub fn cause(refusal: &Refusal) -> String {
    let message = refusal.message.strip_prefix("Internal error: ").unwrap_or(&refusal.message);
    let details = [&refusal.data["details"], &refusal.data["message"], &refusal.data].map(string);
    details
        .into_iter()
        .find(|details| !message.contains(details))
        .map_or(message.into(), |details| format!("{message}: {details}"))
}

/// For a refusal to reopen a session. Many agents have one code for every error, and say the rest in words.
pub fn says_gone(refusal: &Refusal) -> bool {
    let cause = cause(refusal);
    GONE.contains(&refusal.code)
        || (mentions(&cause, &["session", "conversation"])
            && mentions(
                &cause,
                &["not found", "no such", "unknown session", "invalid session", "not exist", "no previous"],
            ))
}

pub fn is_about_a_limit(cause: &str) -> bool {
    mentions(cause, &LIMIT_WORDS)
}

fn mentions(text: &str, words: &[&str]) -> bool {
    let lowercase = text.to_lowercase();
    words.iter().any(|word| lowercase.contains(word))
}

/// The code is also JSON-RPC's for any error of a server's own.
pub fn needs_sign_in(refusal: &Refusal) -> bool {
    let message = refusal.message.to_lowercase();
    refusal.code == SIGN_IN_NEEDED && ["auth", "sign", "log", "key"].iter().any(|word| message.contains(word))
}

pub fn slash_commands(commands: &Value) -> Vec<SlashCommand> {
    let command = |command: &Value| {
        let description = text::one_line(string(&command["description"]));
        Some(SlashCommand { name: command["name"].as_str()?.into(), description })
    };
    list(commands).iter().filter_map(command).collect()
}
