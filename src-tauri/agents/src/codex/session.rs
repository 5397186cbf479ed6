//! A running Codex with one conversation open, and what it does between turns.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::json;

use super::conversation::{self, Conversation, CutPoint};
use super::server::{CallError, Server};
use super::settings::Defaults;
use super::transcript::Transcript;
use super::usage::Tally;
use super::{FACTS, NAME, SIGN_IN, approvals, calls, catalog, tools};
use crate::json::string;
use crate::process::{Exit, Group, Scope};
use crate::resident::{Job, Running, Shared};
use crate::rpc::Incoming;
use crate::stop::StopSignal;
use crate::{Access, AgentError, Options, Outcome, Position, TurnInput, text};

const OPEN_ELSEWHERE: &str = "Another Codex has this conversation open, so this thread goes on in a copy of it.";

pub struct Session {
    pub shared: Arc<Shared>,
    pub server: Server,
    pub conversation: Conversation,
    /// Set until the first prompt of a conversation that is new to Codex, and not to the user.
    pub retelling: Option<String>,
    /// Whether it began the conversation, and no turn has had it yet.
    is_blank: bool,
    /// From a start ahead of its turn until that turn, the position that it was started for.
    pub early: Option<Option<Position>>,
    /// That of the latest turn.
    pub access: Access,
    /// The ids of their conversations.
    pub subagents: BTreeSet<String>,
    pub tally: Tally,
    /// What the program was told of the user's permission profile when it started.
    profile: Vec<String>,
}

impl Session {
    /// Starts the program where `input` says. An error is how the turn ends.
    pub async fn open(
        shared: &Arc<Shared>,
        input: &TurnInput,
        transcript: &mut Transcript,
        stop: &StopSignal,
    ) -> Result<Self, Outcome> {
        let opened = stop.unless_raised(Self::start(shared, input, Some(transcript))).await;
        if !matches!(opened, Some(Ok(_))) {
            shared.end_failed_start().await;
        }
        Ok(opened.ok_or(Outcome::Stopped)??)
    }

    /// Without a transcript there is no turn yet. It then fails rather than copy the conversation, since Codex saves a
    /// copy at once. A new conversation is saved only once it is prompted.
    pub async fn start(
        shared: &Arc<Shared>,
        input: &TurnInput,
        transcript: Option<&mut Transcript>,
    ) -> Result<Self, AgentError> {
        let early = transcript.is_none().then(|| input.position.clone());
        let transcript = transcript.ok_or_else(|| AgentError("the conversation has to be copied first".into()));
        let known: Option<Conversation> = input.position.as_ref().map(|position| position.read()).transpose()?;
        let (probe, tools) = (shared.locate(&FACTS).await?, shared.setup.tools.as_ref());
        let mut server = tools::start_server(&probe, tools, &[]).await?;
        let defaults = Defaults::read(&mut server).await?;
        // Only a running Codex knows the user's profile, and only a starting one takes its read-only form.
        let profile = defaults.policy.arguments();
        if !profile.is_empty() {
            let group = server.peer.group();
            drop(server);
            shared.family.end_or_log(Scope::Offspring(group)).await;
            server = tools::start_server(&probe, tools, &profile).await?;
        }
        shared.started(Scope::AttachedTo(server.peer.group()));
        // It would not see a sign-in that comes before the turn.
        if early.is_some() && server.signed_in().await? == Some(false) {
            return Err(AgentError(format!("{NAME} is not signed in; {SIGN_IN}")));
        }
        let anchor: Option<CutPoint> = input.anchor.as_ref().map(|anchor| anchor.read()).transpose()?;
        let went_on = match (&known, &anchor) {
            (Some(known), Some(anchor)) => conversation::went_on(&mut server, &known.id, anchor).await?,
            _ => false,
        };
        let resumed = match known {
            None => None,
            Some(_) if let Some(anchor) = anchor.filter(|_| went_on) => {
                transcript?.reporter.kept_apart(NAME);
                conversation::cut(&mut server, &anchor).await?
            }
            Some(Conversation { id, .. }) => match conversation::resume(&mut server, &defaults, &id).await {
                Err(CallError::Refused(why)) if why.contains("active writer") => {
                    transcript?.reporter.notice(OPEN_ELSEWHERE);
                    Some(conversation::copy(&mut server, &defaults, &id).await?)
                }
                resumed => resumed?,
            },
        };
        let (conversation, is_blank) = match resumed {
            Some(conversation) => (conversation, false),
            None => (conversation::begin(&mut server, &defaults).await?, true),
        };
        if early.is_some() && is_blank {
            match prepare(&mut server, &defaults, &conversation, &input.options).await {
                // The turn names its own settings, and tells of a refusal.
                Ok(()) | Err(CallError::Refused(_)) => {}
                Err(lost) => return Err(lost.into()),
            }
        }
        let (shared, access) = (shared.clone(), input.options.access);
        Ok(Self {
            shared,
            server,
            conversation,
            retelling: None,
            is_blank,
            early,
            access,
            subagents: BTreeSet::new(),
            tally: Tally::default(),
            profile,
        })
    }

    pub async fn begin_turn(&mut self, input: &TurnInput, transcript: &mut Transcript) -> Result<(), AgentError> {
        self.early = None;
        if std::mem::take(&mut self.is_blank) {
            self.retelling = input.briefing.retelling().await?;
            self.retelling.iter().for_each(|_| transcript.reporter.rebuilt(NAME));
        }
        Ok(())
    }

    /// A subagent keeps the access that it began with, so none may see a change of mode.
    pub fn fits(&self, input: &TurnInput) -> bool {
        input.position == self.early.clone().unwrap_or_else(|| Some(self.conversation.position()))
            && (self.subagents.is_empty() || self.access == input.options.access)
    }

    /// Whether plan mode would run in the user's profile as it stands now.
    pub async fn has_present_profile(&mut self) -> bool {
        Defaults::read(&mut self.server).await.is_ok_and(|defaults| defaults.policy.arguments() == self.profile)
    }

    /// Asks which commands still run, and returns the ids of their calls.
    pub async fn list_terminals(&mut self) -> Result<Vec<String>, CallError> {
        let mut terminals = BTreeMap::new();
        for thread in self.subagents.iter().chain([&self.conversation.id]) {
            let listed = match self.server.list("thread/backgroundTerminals/list", json!({"threadId": thread})).await {
                // A subagent that was closed has none.
                Err(CallError::Refused(_)) => continue,
                listed => listed?,
            };
            for terminal in listed {
                let command = calls::command(string(&terminal["command"]));
                terminals.insert(
                    string(&terminal["itemId"]).to_owned(),
                    (command, terminal["cwd"].as_str().map(String::from)),
                );
            }
        }
        let job = |(id, (script, folder)): (_, (String, _))| Job {
            id,
            description: text::one_line(&script),
            is_command: true,
            script: Some(script),
            folder,
        };
        self.shared.status.lock().jobs = terminals.into_iter().map(job).collect();
        Ok(self.shared.job_ids())
    }

    pub fn has_terminals(&self) -> bool {
        !self.shared.status.lock().jobs.is_empty()
    }

    pub fn interrupt(&mut self, thread: &str, turn: &str) {
        self.server.peer.request("turn/interrupt", json!({"threadId": thread, "turnId": turn}));
    }
}

/// Has a waiting Codex do now what it would otherwise do as its first turn begins.
async fn prepare(
    server: &mut Server,
    defaults: &Defaults,
    conversation: &Conversation,
    options: &Options,
) -> Result<(), CallError> {
    catalog::skills(server).await?;
    let settings = defaults.for_turn(&conversation.id, options).map_err(CallError::Refused)?;
    server.call("thread/settings/update", settings).await.map(drop)
}

impl Running for Session {
    fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }

    fn group(&self) -> Arc<Group> {
        self.server.peer.group()
    }

    async fn listen(&mut self) -> Result<(), Exit> {
        // What it says of its start, such as an MCP server that failed, is for the first turn to show.
        if self.early.is_some() {
            if let Some(Incoming::Notification { method, params }) = self.server.peer.keep_next().await?
                && method == "turn/started"
            {
                return Err(Exit(format!("began turn {} by itself", params["turn"]["id"])));
            }
            return Ok(());
        }
        match self.server.peer.next().await? {
            Incoming::Request { id, method, .. } => approvals::refuse(&self.server.peer, &id, &method),
            Incoming::Notification { method, params } => match method.as_str() {
                "item/completed" => self.shared.forget_job(string(&params["item"]["id"])),
                // Nothing may change the folder outside a turn, where no checkpoint comes before it.
                "turn/started" => self.interrupt(string(&params["threadId"]), string(&params["turn"]["id"])),
                _ => {}
            },
            Incoming::Response { .. } => {}
        }
        Ok(())
    }

    async fn has_work(&mut self) -> bool {
        self.has_terminals()
    }
}
