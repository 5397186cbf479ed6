//! One of Respool's turns. It spans several of Codex's when subagents work, or a plan is reviewed and carried out.

mod asking;
mod starting;

use std::collections::HashMap;

use serde_json::Value;

use self::asking::OpenRequest;
use super::server::CallError;
use super::session::Session;
use super::settings::Defaults;
use super::transcript::Transcript;
use super::{NAME, conversation, failure, tools};
use crate::json::string;
use crate::process::{Moment, Scope};
use crate::report::Prose;
use crate::rpc::Incoming;
use crate::stop::{Controls, StopSignal};
use crate::{AgentError, Control, Event, ItemId, Options, Outcome, Prompt, TurnInput};

/// What is to become of the program.
pub enum AfterTurn {
    Keep,
    Quit,
    /// It is ended with all that came of it.
    Abort,
}

pub struct Turn<'a> {
    session: &'a mut Session,
    transcript: Transcript,
    /// Whether the program was started for this turn.
    is_first: bool,
    began: Moment,
    options: Options,
    /// The rules of the project's grants.
    grants: Vec<Value>,
    defaults: Defaults,
    /// The request that began the conversation's own turn, until that turn ends.
    awaited: Option<u64>,
    /// Codex's running turns, by conversation.
    running: HashMap<String, String>,
    /// The turn that the host was last told of.
    reached: Option<String>,
    kind: TurnKind,
    asked: HashMap<ItemId, OpenRequest>,
    /// What the model proposed, until its turn ends.
    plan: Option<String>,
    /// The model that answers in place of the thread's, in this turn.
    rerouted: Option<String>,
    stop: StopSignal,
    /// Whether Codex has been told of the stop.
    is_stopping: bool,
    outcome: Outcome,
    /// Codex reads its credentials once, so only a new process sees that the user has signed in.
    needs_sign_in: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TurnKind {
    Prompt,
    Compact,
    Review,
}

impl<'a> Turn<'a> {
    pub fn new(session: &'a mut Session, transcript: Transcript, stop: StopSignal, is_first: bool) -> Self {
        session.tally.restart();
        Self {
            session,
            transcript,
            is_first,
            began: Moment::now(),
            options: Options::default(),
            grants: Vec::new(),
            defaults: Defaults::default(),
            awaited: None,
            running: HashMap::new(),
            reached: None,
            kind: TurnKind::Prompt,
            asked: HashMap::new(),
            plan: None,
            rerouted: None,
            stop,
            is_stopping: false,
            outcome: Outcome::Completed,
            needs_sign_in: false,
        }
    }

    pub async fn run(mut self, prompt: &Prompt, input: &TurnInput, controls: &mut Controls) -> (Outcome, AfterTurn) {
        let ran = match controls.stop.unless_raised(self.start(prompt, input)).await {
            Some(Ok(())) => self.converse(controls).await,
            Some(Err(error)) => Err(error),
            None => return (Outcome::Stopped, if self.is_first { AfterTurn::Abort } else { AfterTurn::Keep }),
        };
        self.show_unreviewed_plan();
        match ran {
            Ok(after) => (self.outcome, after),
            Err(_) if self.is_stopping => (Outcome::Stopped, AfterTurn::Abort),
            Err(CallError::Lost(cause)) => {
                (Outcome::Failed(format!("{NAME} {cause}; send a message to go on")), AfterTurn::Abort)
            }
            Err(refused) => (AgentError::from(refused).into(), AfterTurn::Keep),
        }
    }

    async fn converse(&mut self, controls: &mut Controls) -> Result<AfterTurn, CallError> {
        while self.awaited.is_some() || !self.running.is_empty() || self.awaits_review() {
            tokio::select! {
                biased;
                control = controls.next(), if !self.is_stopping => match control {
                    Control::Answer { request, answer } => self.answer(&request, answer),
                    Control::Steer { id, prompt } => self.steer_prompt(&id, &prompt),
                    Control::Stop => self.stop(),
                },
                incoming = self.session.server.peer.next() => self.hear(incoming?),
            }
        }
        if !self.is_stopping {
            return self.finish().await;
        }
        // An interrupt leaves commands running. Codex's helpers must be spared, since it would not start them again.
        if let Err(error) = self.session.shared.family.end_turn(vec![Scope::SessionsSince(self.began)]).await {
            tracing::warn!(%error, "a process was left running");
        }
        Ok(AfterTurn::Keep)
    }

    fn hear(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Request { id, method, params } => self.ask(id, &method, params),
            Incoming::Response { id, result: Err(refusal) } if self.awaited == Some(id) => {
                self.awaited = None;
                let why = format!("{NAME} refused the prompt: {}; put that right, then send again", refusal.message);
                self.fail(Outcome::Failed(why));
            }
            // A steer that is refused stays untaken, and a turn that cannot be interrupted has ended.
            Incoming::Response { .. } => {}
            Incoming::Notification { method, params } => self.note(&method, &params),
        }
    }

    fn note(&mut self, method: &str, params: &Value) {
        let (thread, item) = (string(&params["threadId"]), &params["item"]);
        let from_subagent = self.is_from_subagent(params);
        match method {
            "turn/started" => {
                let turn = string(&params["turn"]["id"]);
                self.running.insert(thread.into(), turn.into());
                if from_subagent && self.session.subagents.insert(thread.into()) {
                    tools::start_for_subagent(&mut self.session.server, thread);
                }
                if self.is_stopping {
                    self.session.interrupt(thread, turn);
                }
            }
            "turn/completed" | "thread/closed" => {
                self.running.remove(thread);
                if !from_subagent {
                    self.complete(&params["turn"]);
                }
            }
            // On resuming, Codex also tells of an earlier turn's.
            "thread/tokenUsage/updated"
                if self
                    .running
                    .get(thread)
                    .is_some_and(|turn| params["turnId"] == *turn || self.kind == TurnKind::Review) =>
            {
                let model = self.rerouted.as_ref().or(self.options.model.as_ref()).unwrap_or(&self.defaults.model);
                if let Some(usage) = self.session.tally.add(params, (!from_subagent).then_some(model)) {
                    self.transcript.reporter.send(Event::Usage(usage));
                }
            }
            "model/rerouted" if !from_subagent => self.rerouted = params["toModel"].as_str().map(String::from),
            "serverRequest/resolved" => self.withdraw(&params["requestId"]),
            "item/completed" => {
                let id = string(&item["id"]);
                self.session.shared.forget_job(id);
                // A command of an earlier turn is no item of this one, and one that Stop ends was interrupted.
                if item["type"] == "commandExecution"
                    && (self.transcript.running_call(id).is_none() || self.is_stopping)
                {
                    return;
                }
                if !from_subagent && self.take_item(item, string(&params["turnId"])) {
                    return;
                }
            }
            _ => {}
        }
        self.transcript.hear(method, params, from_subagent);
    }

    /// Returns whether the item needs no more showing.
    fn take_item(&mut self, item: &Value, turn: &str) -> bool {
        match string(&item["type"]) {
            // Codex also compacts by itself, before it takes a prompt.
            "contextCompaction" if self.kind == TurnKind::Compact => {
                self.reach(turn);
                false
            }
            "userMessage" | "enteredReviewMode" => {
                self.reach(turn);
                if let Some(id) = item["clientId"].as_str() {
                    self.transcript.reporter.close_drafts();
                    self.transcript.reporter.send(Event::Steered(id.into()));
                }
                false
            }
            "plan" => {
                self.show_unreviewed_plan();
                self.plan = Some(string(&item["text"]).into());
                true
            }
            "agentMessage" => self.ask_aside(item),
            _ => false,
        }
    }

    fn complete(&mut self, turn: &Value) {
        self.awaited = None;
        self.transcript.reporter.close_drafts();
        match string(&turn["status"]) {
            _ if self.is_stopping => {}
            "completed" => self.offer_plan(),
            "failed" => {
                self.needs_sign_in = failure::is_about_sign_in(&turn["error"]);
                self.fail(failure::explain(&turn["error"]));
            }
            _ => self.stop(),
        }
    }

    fn reach(&mut self, turn: &str) {
        if self.reached.replace(turn.into()).as_deref() != Some(turn) {
            let conversation = &self.session.conversation;
            let reached = Event::Reached { position: conversation.position(), anchor: conversation.anchor(turn) };
            self.transcript.reporter.send(reached);
        }
    }

    fn fail(&mut self, outcome: Outcome) {
        if !self.is_stopping {
            self.outcome = outcome;
        }
    }

    fn stop(&mut self) {
        (self.outcome, self.is_stopping) = (Outcome::Stopped, true);
        // A stop that came from Codex itself is held to the same limit.
        self.stop.raise();
        for (thread, turn) in &self.running {
            self.session.interrupt(thread, turn);
        }
    }

    async fn finish(&mut self) -> Result<AfterTurn, CallError> {
        // An older Codex stores a review under another id than the one that it tells.
        if self.kind == TurnKind::Review
            && self.reached.is_some()
            && let Some(turn) =
                conversation::newest_turn(&mut self.session.server, &self.session.conversation.id).await?
        {
            self.reach(&turn);
        }
        if self.transcript.has_running_calls() {
            let terminals = self.session.list_terminals().await?;
            // A command that ended meanwhile is in neither the list nor the transcript.
            while let Some(incoming) = self.session.server.peer.take_unread() {
                self.hear(incoming);
            }
            self.transcript.close_calls(&terminals);
        }
        Ok(if self.needs_sign_in && !self.session.has_terminals() { AfterTurn::Quit } else { AfterTurn::Keep })
    }

    fn show_unreviewed_plan(&mut self) {
        if let Some(plan) = self.plan.take() {
            self.transcript.reporter.close_drafts();
            self.transcript.reporter.settle(Prose::Reply, &plan);
        }
    }

    fn is_from_subagent(&self, params: &Value) -> bool {
        params["threadId"].as_str().is_some_and(|thread| thread != self.session.conversation.id)
    }
}
