//! One turn: from sending the prompt until the program has nothing more to say for it.

mod reading;

use std::collections::HashMap;
use std::time::Duration;

use serde_json::json;

use super::cli::CallError;
use super::failure::Failure;
use super::grants::Grant;
use super::meter::Meter;
use super::outbox::{Outbox, Purpose};
use super::requests::Request;
use super::session::{Incoming, Session};
use super::tools::PLAN;
use super::transcript::Transcript;
use super::wire::Line;
use super::{NAME, access};
use crate::process::{Exit, Moment, Scope};
use crate::resident::Running;
use crate::stop::{Controls, StopSignal};
use crate::{AgentError, Answer, ApprovalState, Control, ItemId, Outcome, TurnInput};

/// How long the program has to take new rules in the middle of a turn.
const RULES_TIMEOUT: Duration = Duration::from_secs(5);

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
    requests: HashMap<ItemId, Request>,
    /// Subagents that edited or needed the user. The turn stays open while they work, since they are likely to again.
    followed: Vec<String>,
    meter: Meter,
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
                    "{NAME} refused this thread's access, model or effort ({error}); pick another or run `claude \
                     update`, then send again"
                )));
            }
            Some(Ok(())) => {}
        }
        if let Err(error) = self.begin(input).await {
            return Ok(error.into());
        }
        while self.is_open() || self.meter.is_waiting() {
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
        Ok(self.failure.as_ref().map_or(Outcome::Completed, |failure| Outcome::Failed(failure.message())))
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
                    self.session.cli.answer(&request_id, access::hook_decision("deny"))
                }
                // The interrupt withdraws it. If not, it is for a later turn.
                request => self.session.held.push(request),
            }
        }
    }

    async fn answer(&mut self, id: &ItemId, answer: Answer) {
        let Some(request) = self.requests.remove(id) else { return };
        let approves_plan = request.ask.call.name == PLAN && matches!(answer, Answer::Allow | Answer::AllowAlways);
        let grant = Grant::offered_for(&request.ask).filter(|_| answer == Answer::AllowAlways);
        let rules_change = approves_plan || grant.is_some();
        grant.into_iter().for_each(|grant| self.session.grants.lock().add(grant));
        if approves_plan {
            let mut options = crate::Options { access: self.session.applied.access, ..Default::default() };
            options.approve_plan();
            self.session.applied.access = options.access;
        }
        let access = self.session.applied.access;
        if rules_change
            && !matches!(tokio::time::timeout(RULES_TIMEOUT, self.session.pass_rules(access)).await, Ok(Ok(())))
        {
            tracing::warn!("{NAME} did not take its new rules, so it asks more than it need until the next turn");
        }
        self.session.cli.answer(&id.0, request.response(answer, access));
    }

    async fn take(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Line(line) => self.read(line),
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
                match self.stop.unless_raised(self.transcript.pause(&call)).await {
                    Some(()) => self.session.admit(&request_id, &call),
                    None => self.session.cli.answer(&request_id, access::hook_decision("deny")),
                }
            }
            // The access may have changed while it was held.
            Incoming::Ask { request_id, ask } if self.session.settle(&request_id, &ask) => {}
            Incoming::Ask { request_id, ask } => {
                self.followed.extend(ask.call.agent_id.clone());
                let (id, request) = (ItemId(request_id), Request::new(ask, &self.session.shared.setup.folder).await);
                self.transcript.request(&id, &request, ApprovalState::Pending);
                self.requests.insert(id, request);
            }
        }
    }
}
