//! One turn: from sending the prompt until the program has nothing more to say for it.

mod asking;
mod changes;
mod reading;

use std::collections::HashMap;

use serde_json::json;

use self::asking::Open;
use super::cli::CallError;
use super::failure::Failure;
use super::meter::Meter;
use super::outbox::{Outbox, Purpose};
use super::session::{Incoming, Session};
use super::transcript::Transcript;
use super::wire::Line;
use super::{NAME, access};
use crate::process::{Exit, Moment, Scope};
use crate::resident::Running;
use crate::stop::{Controls, StopSignal};
use crate::{AgentError, Control, ItemId, Outcome, TurnInput, Usage};

const STOPPED: &str = "The user stopped the turn.";

pub struct Turn {
    session: Session,
    transcript: Transcript,
    stop: StopSignal,
    began: Moment,
    /// Tasks of earlier turns, which Stop leaves alone.
    earlier_tasks: Vec<String>,
    outbox: Outbox,
    /// What the model is to be told along with the prompt, until it has been.
    briefing: Vec<String>,
    /// Whether the model is at work, for a message or for a turn that the program began.
    busy: bool,
    /// An item's id is its request's.
    requests: HashMap<ItemId, Open>,
    /// Subagents that edited or needed the user. The turn stays open while they work, since they are likely to again.
    followed: Vec<String>,
    meter: Meter,
    usage: Usage,
    /// What the responses since the last summary counted, which is all there is if the program ends before the next.
    unsummed: Usage,
    /// The request for why MCP servers did not start.
    asked_about_servers: Option<String>,
    /// Whether the program has changed its mode since it was given its rules.
    has_stale_rules: bool,
    /// Messages that a compaction kept, some of which the program prints again.
    preserved: Vec<String>,
    /// The program's own report of what went wrong, which it may yet recover from.
    report: Option<Failure>,
    failure: Option<Failure>,
}

impl Turn {
    pub fn new(session: Session, transcript: Transcript, stop: StopSignal) -> Self {
        Self {
            earlier_tasks: session.task_ids(),
            session,
            transcript,
            stop,
            began: Moment::now(),
            outbox: Outbox::default(),
            briefing: Vec::new(),
            busy: false,
            requests: HashMap::new(),
            followed: Vec::new(),
            meter: Meter::default(),
            usage: Usage::default(),
            unsummed: Usage::default(),
            asked_about_servers: None,
            has_stale_rules: false,
            preserved: Vec::new(),
            report: None,
            failure: None,
        }
    }

    /// Returns the session too, if it can serve another turn.
    pub async fn run(mut self, input: &TurnInput, controls: &mut Controls) -> (Outcome, Option<Session>) {
        match self.converse(input, controls).await {
            Ok(Outcome::Stopped) => self.stop().await,
            // A new process is sure to see a new sign-in. And what a failed turn still holds would be offered forever.
            Ok(outcome) if self.failure.as_ref().is_some_and(Failure::is_sign_in) || !self.session.held.is_empty() => {
                self.session.quit().await;
                (outcome, None)
            }
            Ok(outcome) => (outcome, Some(self.session)),
            Err(Exit(cause)) => {
                self.session.abort().await;
                (Outcome::Failed(format!("{NAME} {cause}; send a message to go on from here")), None)
            }
        }
    }

    pub async fn stop(mut self) -> (Outcome, Option<Session>) {
        self.transcript.abandon_calls();
        if self.interrupt().await.is_err() {
            self.session.abort().await;
            return (Outcome::Stopped, None);
        }
        // The program reports the end of the turn while its commands may still be writing.
        let ended = self.session.shared.family.end_turn(vec![Scope::DetachedSince(self.began)]).await;
        (ended.map_or_else(Outcome::from, |()| Outcome::Stopped), Some(self.session))
    }

    async fn converse(&mut self, input: &TurnInput, controls: &mut Controls) -> Result<Outcome, Exit> {
        match self.stop.unless_raised(self.session.adopt(&input.options)).await {
            None => return Ok(Outcome::Stopped),
            Some(Err(CallError::Exit(exit))) => return Err(exit),
            Some(Err(CallError::Refused(error))) => {
                return Ok(Outcome::Failed(format!(
                    "{NAME} refused this thread's access, model or effort ({}); pick another or run `claude \
                     update`, then send again",
                    error.trim_end_matches('.')
                )));
            }
            Some(Ok(())) => {}
        }
        if let Err(error) = self.begin(input).await {
            return Ok(error.into());
        }
        while self.is_open() || self.meter.is_waiting() || self.asked_about_servers.is_some() {
            tokio::select! {
                incoming = self.session.next() => self.take(incoming?).await,
                control = controls.next() => match control {
                    Control::Answer { request, answer } => self.answer(&request, answer).await,
                    Control::Steer { id, prompt } => {
                        self.outbox.add(self.session.cli.prompt(&[], &prompt), Purpose::Steer(id));
                    }
                    Control::Stop => return Ok(Outcome::Stopped),
                },
            }
        }
        Ok(self.failure.as_ref().map_or(Outcome::Completed, Failure::outcome))
    }

    async fn begin(&mut self, input: &TurnInput) -> Result<(), AgentError> {
        if self.session.trail.is_empty()
            && let Some(retelling) = input.briefing.retelling().await?
        {
            self.briefing.push(retelling);
            self.transcript.reporter.rebuilt(NAME);
        }
        self.briefing.extend(input.briefing.note());
        self.session.trail.forget_source();
        if let Some(prompt) = &input.prompt {
            self.outbox.add(self.session.cli.prompt(&self.briefing, prompt), Purpose::Prompt);
        }
        for incoming in std::mem::take(&mut self.session.held) {
            self.take(incoming).await;
        }
        Ok(())
    }

    fn is_open(&self) -> bool {
        self.outbox.is_waiting()
            || self.busy
            || !self.requests.is_empty()
            || self.session.task_ids().iter().any(|task| self.followed.contains(task))
    }

    async fn interrupt(&mut self) -> Result<(), Exit> {
        // The program leaves these open.
        for (id, open) in self.requests.extract_if(|_, open| matches!(open, Open::Form(_))) {
            if let Open::Form(form) = open {
                self.session.cli.answer(&id.0, form.result(None));
            }
        }
        let mut unanswered = vec![self.session.cli.request(json!({"subtype": "interrupt", "cancel_queued": true}))];
        let mut stopped = Vec::new();
        loop {
            for task in self.session.task_ids() {
                if (self.followed.contains(&task) || !self.earlier_tasks.contains(&task)) && !stopped.contains(&task) {
                    unanswered.push(self.session.cli.request(json!({"subtype": "stop_task", "task_id": task})));
                    stopped.push(task);
                }
            }
            if unanswered.is_empty() && !self.is_open() {
                return Ok(());
            }
            match self.session.next().await? {
                Incoming::Line(line) => {
                    if let Line::ControlResponse { response } = &line {
                        unanswered.retain(|id| *id != response.request_id);
                    }
                    self.read(line);
                }
                Incoming::Tool { request_id, .. } => {
                    self.session.cli.answer(&request_id, access::hook_decision("deny", STOPPED))
                }
                Incoming::Form { request_id, form } => self.session.cli.answer(&request_id, form.result(None)),
                // The interrupt withdraws it. If not, it is for a later turn.
                request => self.session.held.push(request),
            }
        }
    }

    async fn take(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Line(line) => {
                self.read(line);
                if std::mem::take(&mut self.has_stale_rules) {
                    self.renew_rules().await;
                }
            }
            Incoming::Prompt { request_id, .. } => {
                self.busy = true;
                // A turn that the program began has no message of ours to carry the briefing.
                let response = if self.outbox.is_waiting() || self.briefing.is_empty() {
                    json!({})
                } else {
                    let told = std::mem::take(&mut self.briefing).join("\n");
                    json!({"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": told}})
                };
                self.session.cli.answer(&request_id, response);
            }
            Incoming::Tool { request_id, call } => {
                self.followed.extend(call.agent_id.clone().filter(|_| call.edits()));
                match self.stop.unless_raised(self.transcript.pause(&call, self.session.memory.as_deref())).await {
                    Some(()) => self.session.admit(&request_id, &call),
                    None => self.session.cli.answer(&request_id, access::hook_decision("deny", STOPPED)),
                }
            }
            Incoming::Ask { request_id, ask } => self.ask(ItemId(request_id), ask).await,
            Incoming::Form { request_id, form } => {
                let id = ItemId(request_id);
                self.transcript.reporter.put(&id, form.item());
                self.requests.insert(id, Open::Form(form));
            }
        }
    }
}
