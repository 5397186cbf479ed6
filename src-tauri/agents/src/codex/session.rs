//! A running Codex with one conversation open, and what it does between turns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;

use super::conversation::{self, Conversation};
use super::server::{Fault, Server};
use super::settings::Defaults;
use super::transcript::Transcript;
use super::{NAME, approvals, calls, words};
use crate::adapter::Probe;
use crate::idle::Resting;
use crate::process::{Exit, Family, Group, Scope};
use crate::rpc::Incoming;
use crate::{Access, AgentError, AgentKind, Control, Outcome, Setup, TurnInput, text};

const OPEN_ELSEWHERE: &str = "Another Codex has this conversation open, so this thread goes on in a copy of it.";

/// What the agent and its session share.
pub struct Shared {
    pub setup: Setup,
    pub family: Family,
    pub status: Mutex<Status>,
}

/// What the host can ask about at any time.
#[derive(Clone, Default)]
pub struct Status {
    pub group: Option<Arc<Group>>,
    /// The commands that outlasted their turns, by the ids of their calls.
    pub terminals: BTreeMap<String, String>,
}

pub struct Session {
    pub shared: Arc<Shared>,
    pub server: Server,
    pub conversation: Conversation,
    /// Set until the first prompt of a conversation that is new to Codex, and not to the user.
    pub retelling: Option<String>,
    /// That of the latest turn.
    pub access: Access,
    /// The ids of their conversations.
    pub subagents: BTreeSet<String>,
}

impl Session {
    /// Starts the program where `input` says. An error is how the turn ends.
    pub async fn open(
        shared: &Arc<Shared>,
        input: &TurnInput,
        transcript: &mut Transcript,
        controls: &mut UnboundedReceiver<Control>,
    ) -> Result<Self, Outcome> {
        let opened = Control::unless_stopped(controls, Self::start(shared, input, transcript)).await;
        if !matches!(opened, Some(Ok(_))) {
            shared.family.end_or_log(Scope::Attached).await;
            *shared.status.lock() = Status::default();
        }
        Ok(opened.ok_or(Outcome::Stopped)??)
    }

    async fn start(shared: &Arc<Shared>, input: &TurnInput, transcript: &mut Transcript) -> Result<Self, AgentError> {
        let known: Option<Conversation> = input.position.as_ref().map(|position| position.read()).transpose()?;
        let program = shared.setup.programs.locate(AgentKind::Codex).await?;
        let probe = Probe { program, folder: shared.setup.folder.clone(), family: shared.family.clone() };
        let mut server = Server::start_with(&probe, shared.setup.tools.as_ref()).await?;
        shared.status.lock().group = Some(server.peer.group());
        let defaults = Defaults::read(&mut server).await?;
        let resumed = match known {
            None => None,
            Some(Conversation { id, .. }) => match conversation::resume(&mut server, &defaults, &id).await {
                Err(Fault::Refused(why)) if why.contains("active writer") => {
                    transcript.reporter.notice(OPEN_ELSEWHERE);
                    Some(conversation::copy(&mut server, &defaults, &id).await?)
                }
                resumed => resumed?,
            },
        };
        let (conversation, retelling) = match resumed {
            Some(conversation) => (conversation, None),
            None => (conversation::begin(&mut server, &defaults).await?, input.briefing.retelling().await?),
        };
        if retelling.is_some() {
            transcript.reporter.rebuilt(NAME);
        }
        let (shared, access) = (shared.clone(), input.options.access);
        Ok(Self { shared, server, conversation, retelling, access, subagents: BTreeSet::new() })
    }

    /// A subagent keeps the access that it began with, so none may see a change of mode.
    pub fn fits(&self, input: &TurnInput) -> bool {
        input.position == Some(self.conversation.position())
            && (self.subagents.is_empty() || self.access == input.options.access)
    }

    /// Asks which commands still run, and returns the ids of their calls.
    pub async fn survey_terminals(&mut self) -> Result<Vec<String>, Fault> {
        let mut terminals = BTreeMap::new();
        for thread in self.subagents.iter().chain([&self.conversation.id]) {
            let listed = match self.server.list("thread/backgroundTerminals/list", json!({"threadId": thread})).await {
                // A subagent that was closed has none.
                Err(Fault::Refused(_)) => continue,
                listed => listed?,
            };
            for terminal in listed {
                let command = text::one_line(&calls::command(words(&terminal["command"])));
                terminals.insert(words(&terminal["itemId"]).to_owned(), command);
            }
        }
        let calls = terminals.keys().cloned().collect();
        self.shared.status.lock().terminals = terminals;
        Ok(calls)
    }

    pub fn has_terminals(&self) -> bool {
        !self.shared.status.lock().terminals.is_empty()
    }

    pub fn interrupt(&mut self, thread: &str, turn: &str) {
        self.server.peer.request("turn/interrupt", json!({"threadId": thread, "turnId": turn}));
    }

    pub async fn end(self, scope: fn(Arc<Group>) -> Scope) {
        self.shared.family.end_or_log(scope(self.server.peer.group())).await;
        *self.shared.status.lock() = Status::default();
    }
}

impl Resting for Session {
    async fn listen(&mut self) -> Result<(), Exit> {
        match self.server.peer.next().await? {
            Incoming::Request { id, method, .. } => approvals::refuse(&self.server.peer, &id, &method),
            Incoming::Notification { method, params } => match method.as_str() {
                "item/completed" => drop(self.shared.status.lock().terminals.remove(words(&params["item"]["id"]))),
                // Nothing may change the folder outside a turn, where no checkpoint comes before it.
                "turn/started" => self.interrupt(words(&params["threadId"]), words(&params["turn"]["id"])),
                _ => {}
            },
            Incoming::Response { .. } => {}
        }
        Ok(())
    }

    async fn has_work(&mut self) -> bool {
        self.has_terminals()
    }

    async fn quit(self) {
        self.end(Scope::AttachedTo).await;
    }

    async fn abort(self) {
        self.end(Scope::Offspring).await;
    }
}
