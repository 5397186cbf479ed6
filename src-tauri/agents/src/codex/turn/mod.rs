//! One of Respool's turns. It spans several of Codex's when subagents work, or a plan is reviewed and carried out.

mod asking;
mod starting;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep_until};

use self::asking::Asked;
use super::server::Fault;
use super::session::Session;
use super::settings::Defaults;
use super::transcript::Transcript;
use super::{NAME, conversation, failure, tools, words};
use crate::process::{Group, Moment, Scope};
use crate::report::Prose;
use crate::rpc::Incoming;
use crate::{AgentError, Control, Event, ItemId, Options, Outcome, Prompt, TurnInput};

/// How long Codex has to obey a stop, before it is ended.
const STOP_PATIENCE: Duration = Duration::from_secs(3);

/// How much to end along with the program, if it is not to be kept.
type Fate = Option<fn(Arc<Group>) -> Scope>;

pub struct Turn<'a> {
    session: &'a mut Session,
    transcript: Transcript,
    /// Whether the program was started for this turn.
    is_first: bool,
    began: Moment,
    options: Options,
    defaults: Defaults,
    /// The request that began the conversation's own turn, until that turn ends.
    awaited: Option<u64>,
    /// Codex's running turns, by conversation.
    running: HashMap<String, String>,
    /// The turn that the host was last told of.
    reached: Option<String>,
    errand: Errand,
    asked: HashMap<ItemId, Asked>,
    /// What the model proposed, until its turn ends.
    plan: Option<String>,
    give_up: Option<Instant>,
    outcome: Outcome,
    /// Codex reads its credentials once, so only a new process sees that the user has signed in.
    needs_sign_in: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Errand {
    Prompt,
    Compact,
    Review,
}

impl<'a> Turn<'a> {
    pub fn new(session: &'a mut Session, transcript: Transcript, is_first: bool) -> Self {
        Self {
            session,
            transcript,
            is_first,
            began: Moment::now(),
            options: Options::default(),
            defaults: Defaults::default(),
            awaited: None,
            running: HashMap::new(),
            reached: None,
            errand: Errand::Prompt,
            asked: HashMap::new(),
            plan: None,
            give_up: None,
            outcome: Outcome::Completed,
            needs_sign_in: false,
        }
    }

    pub async fn run(
        mut self,
        prompt: &Prompt,
        input: &TurnInput,
        controls: &mut UnboundedReceiver<Control>,
    ) -> (Outcome, Fate) {
        let ran = match Control::unless_stopped(controls, self.start(prompt, input)).await {
            Some(Ok(())) => self.converse(controls).await,
            Some(Err(fault)) => Err(fault),
            None => return (Outcome::Stopped, self.is_first.then_some(Scope::Offspring)),
        };
        self.show_unreviewed_plan();
        match ran {
            Ok(fate) => (self.outcome, fate),
            Err(_) if self.give_up.is_some() => (Outcome::Stopped, Some(Scope::Offspring)),
            Err(Fault::Lost(cause)) => {
                (Outcome::Failed(format!("{NAME} {cause}; send a message to go on")), Some(Scope::Offspring))
            }
            Err(refused) => (AgentError::from(refused).into(), None),
        }
    }

    async fn converse(&mut self, controls: &mut UnboundedReceiver<Control>) -> Result<Fate, Fault> {
        while self.awaited.is_some() || !self.running.is_empty() || self.awaits_review() {
            tokio::select! {
                biased;
                control = controls.recv(), if self.give_up.is_none() => match control {
                    Some(Control::Answer { request, answer }) => self.answer(&request, answer),
                    Some(Control::Steer { id, prompt }) => self.steer_prompt(&id, &prompt),
                    Some(Control::Stop) | None => self.stop(),
                },
                () = sleep_until(self.give_up.unwrap_or_else(Instant::now)), if self.give_up.is_some() => {
                    return Ok(Some(Scope::Offspring));
                }
                incoming = self.session.server.peer.next() => self.hear(incoming?),
            }
        }
        if self.give_up.is_none() {
            return self.finish().await;
        }
        // An interrupt leaves commands running. Codex's helpers must be spared, since it would not start them again.
        self.session.shared.family.end_or_log(Scope::SessionsSince(self.began)).await;
        Ok(None)
    }

    fn hear(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Request { id, method, params } => self.ask(id, &method, params),
            Incoming::Response { id, result: Err(refusal) } if self.awaited == Some(id) => {
                self.awaited = None;
                self.fail(format!("{NAME} refused the prompt: {}; put that right, then send again", refusal.message));
            }
            // A steer that is refused stays untaken, and a turn that cannot be interrupted has ended.
            Incoming::Response { .. } => {}
            Incoming::Notification { method, params } => self.note(&method, &params),
        }
    }

    fn note(&mut self, method: &str, params: &Value) {
        let (thread, item) = (words(&params["threadId"]), &params["item"]);
        let from_subagent = self.is_from_subagent(params);
        match method {
            "turn/started" => {
                let turn = words(&params["turn"]["id"]);
                self.running.insert(thread.into(), turn.into());
                if from_subagent && self.session.subagents.insert(thread.into()) {
                    tools::start_for_subagent(&mut self.session.server, thread);
                }
                if self.give_up.is_some() {
                    self.session.interrupt(thread, turn);
                }
            }
            "turn/completed" | "thread/closed" => {
                self.running.remove(thread);
                if !from_subagent {
                    self.complete(&params["turn"]);
                }
            }
            "serverRequest/resolved" => self.withdraw(&params["requestId"]),
            "item/completed" => {
                let id = words(&item["id"]);
                self.session.shared.status.lock().terminals.remove(id);
                // A command of an earlier turn is no item of this one, and one that Stop ends was interrupted.
                if item["type"] == "commandExecution"
                    && (self.transcript.running_call(id).is_none() || self.give_up.is_some())
                {
                    return;
                }
                if !from_subagent && self.take_item(item, words(&params["turnId"])) {
                    return;
                }
            }
            _ => {}
        }
        self.transcript.hear(method, params, from_subagent);
    }

    /// Returns whether the item needs no more showing.
    fn take_item(&mut self, item: &Value, turn: &str) -> bool {
        match words(&item["type"]) {
            // Codex also compacts by itself, before it takes a prompt.
            "contextCompaction" if self.errand == Errand::Compact => {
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
                self.plan = Some(words(&item["text"]).into());
                true
            }
            "agentMessage" => self.ask_aside(item),
            _ => false,
        }
    }

    fn complete(&mut self, turn: &Value) {
        self.awaited = None;
        self.transcript.reporter.close_drafts();
        match words(&turn["status"]) {
            _ if self.give_up.is_some() => {}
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

    fn fail(&mut self, why: String) {
        if self.give_up.is_none() {
            self.outcome = Outcome::Failed(why);
        }
    }

    fn stop(&mut self) {
        (self.outcome, self.give_up) = (Outcome::Stopped, Some(Instant::now() + STOP_PATIENCE));
        for (thread, turn) in &self.running {
            self.session.interrupt(thread, turn);
        }
    }

    async fn finish(&mut self) -> Result<Fate, Fault> {
        // An older Codex stores a review under another id than the one that it tells.
        if self.errand == Errand::Review
            && self.reached.is_some()
            && let Some(turn) =
                conversation::newest_turn(&mut self.session.server, &self.session.conversation.id).await?
        {
            self.reach(&turn);
        }
        if self.transcript.has_running_calls() {
            let terminals = self.session.survey_terminals().await?;
            // A command that ended meanwhile is in neither the list nor the transcript.
            while let Some(incoming) = self.session.server.peer.take_unread() {
                self.hear(incoming);
            }
            self.transcript.close_calls(&terminals);
        }
        Ok((self.needs_sign_in && !self.session.has_terminals()).then_some(Scope::AttachedTo))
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
