//! One turn: from sending the prompt until the program has nothing more to say for it.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;

use super::access;
use super::session::{News, Session};
use super::transcript::{SIGN_IN, Transcript};
use super::wire::{Call, Line, Message, Summary, System};
use crate::idle::Resting;
use crate::process::{Exit, Moment, Scope};
use crate::{Answer, ApprovalState, Control, ItemId, Outcome, text};

/// How long the program has to obey an interrupt before it is ended.
const STOP_TIMEOUT: Duration = Duration::from_secs(5);
const FAILURE_BYTES: usize = 2000;
const DENIED: &str = "The user denied this. Do not try to do the same in another way.";

pub struct Turn {
    session: Session,
    transcript: Transcript,
    began: Moment,
    /// Tasks of earlier turns, which Stop leaves alone.
    earlier_tasks: Vec<String>,
    /// The prompt that the program has yet to finish with.
    prompt: Option<Prompt>,
    /// Whether the model is at work, for the prompt or for a turn that the program began.
    busy: bool,
    /// Open approvals. An item's id is its request's.
    approvals: HashMap<ItemId, Call>,
    /// Subagents that needed the user. The turn stays open while they work, since they are likely to ask again.
    followed: Vec<String>,
    /// The program's own report of what went wrong.
    report: Option<Report>,
    failure: Option<Report>,
}

struct Prompt {
    id: String,
    started: bool,
    /// Whether the program has confirmed it as a message. One that a hook blocks never is.
    echoed: bool,
}

struct Report {
    signed_out: bool,
    text: String,
}

impl Turn {
    pub fn new(session: Session, transcript: Transcript) -> Self {
        Self {
            earlier_tasks: session.task_ids(),
            session,
            transcript,
            began: Moment::now(),
            prompt: None,
            busy: false,
            approvals: HashMap::new(),
            followed: Vec::new(),
            report: None,
            failure: None,
        }
    }

    /// Returns the session too, if it can serve another turn.
    pub async fn run(
        mut self,
        prompt: Option<&str>,
        controls: &mut UnboundedReceiver<Control>,
    ) -> (Outcome, Option<Session>) {
        match self.converse(prompt, controls).await {
            Ok(Outcome::Stopped) => self.stop().await,
            Ok(outcome) if self.failure.is_some_and(|failure| failure.signed_out) => {
                // A new process is sure to see a new sign-in.
                self.session.quit().await;
                (outcome, None)
            }
            Ok(outcome) => (outcome, Some(self.session)),
            Err(Exit(cause)) => {
                self.session.abort().await;
                (Outcome::Failed(format!("Claude Code {cause}; send a message to go on from here")), None)
            }
        }
    }

    async fn converse(
        &mut self,
        prompt: Option<&str>,
        controls: &mut UnboundedReceiver<Control>,
    ) -> Result<Outcome, Exit> {
        let access = self.session.access;
        let overriding = access::override_allow_rules(&mut self.session.cli, access);
        let Some(overridden) = Control::unless_stopped(controls, overriding).await else { return Ok(Outcome::Stopped) };
        if let Err(error) = overridden? {
            return Ok(Outcome::Failed(format!(
                "Claude Code cannot be kept to this thread's access ({error}); run `claude update`, then send again"
            )));
        }
        for news in std::mem::take(&mut self.session.held) {
            self.take(news);
        }
        self.prompt = prompt.map(|text| Prompt { id: self.session.cli.prompt(text), started: false, echoed: false });
        while self.is_open() {
            tokio::select! {
                news = self.session.next() => self.take(news?),
                control = controls.recv() => match control {
                    Some(Control::Answer { request, answer }) => self.answer(&request, answer == Answer::Allow),
                    Some(Control::Steer { .. }) => {}
                    Some(Control::Stop) | None => return Ok(Outcome::Stopped),
                },
            }
        }
        Ok(self.failure.as_ref().map_or(Outcome::Completed, |failure| Outcome::Failed(failure.message())))
    }

    fn is_open(&self) -> bool {
        self.prompt.is_some()
            || self.busy
            || !self.approvals.is_empty()
            || self.session.task_ids().iter().any(|task| self.followed.contains(task))
    }

    async fn stop(mut self) -> (Outcome, Option<Session>) {
        self.transcript.abandon_calls();
        if !matches!(tokio::time::timeout(STOP_TIMEOUT, self.interrupt()).await, Ok(Ok(()))) {
            self.session.abort().await;
            return (Outcome::Stopped, None);
        }
        // The program reports the end of the turn while its commands may still be writing.
        let ended = self.session.shared.family.end(Scope::DetachedSince(self.began)).await;
        (ended.map_or_else(Outcome::from, |()| Outcome::Stopped), Some(self.session))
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
                News::Line(Line::ControlResponse { response }) => unanswered.retain(|id| *id != response.request_id),
                News::Line(line) => self.read(line),
                // The interrupt withdraws it. If not, it is for a later turn.
                request => self.session.held.push(request),
            }
        }
    }

    fn answer(&mut self, approval: &ItemId, allow: bool) {
        if let Some(call) = self.approvals.remove(approval) {
            self.session.cli.answer(&approval.0, if allow { access::allow(&call) } else { access::deny(DENIED) });
        }
    }

    fn take(&mut self, news: News) {
        match news {
            News::Line(line) => self.read(line),
            News::Prompt { request_id, .. } => {
                self.busy = true;
                self.session.cli.answer(&request_id, json!({}));
            }
            News::Approval { request_id, call } => {
                let id = ItemId(request_id);
                self.transcript.approval(&id, &call, ApprovalState::Pending);
                self.followed.extend(call.agent_id.clone());
                self.approvals.insert(id, call);
            }
            News::Relay { request_id, reply, notice, reason } => {
                self.transcript.reply(&reply);
                self.transcript.notice(notice);
                self.session.cli.answer(&request_id, access::deny(reason));
            }
        }
    }

    fn read(&mut self, line: Line) {
        match line {
            Line::System(system) => self.read_system(system),
            Line::StreamEvent { event, parent_tool_use_id: None } => self.transcript.stream(event),
            Line::Assistant(message) => self.read_assistant(message),
            Line::User(message) => {
                if let Some(prompt) = &mut self.prompt {
                    prompt.echoed |= message.uuid.as_ref() == Some(&prompt.id);
                }
                self.reach(&message);
                self.transcript.user(message);
            }
            Line::Result(summary) => self.read_summary(summary),
            Line::CommandLifecycle { command_uuid, state } => {
                let Some(prompt) = self.prompt.as_mut().filter(|prompt| prompt.id == command_uuid) else { return };
                match state.as_str() {
                    "started" => prompt.started = true,
                    // A prompt that is cancelled before it starts gets no result.
                    "completed" | "cancelled" => self.prompt = None,
                    _ => {}
                }
            }
            Line::ControlCancelRequest { request_id } => {
                if let Some((id, call)) = self.approvals.remove_entry(&ItemId(request_id)) {
                    self.transcript.approval(&id, &call, ApprovalState::Withdrawn);
                }
            }
            Line::StreamEvent { .. } | Line::ControlRequest { .. } | Line::ControlResponse { .. } => {}
        }
    }

    fn read_system(&mut self, system: System) {
        match system {
            // The prompt is saved now, but is echoed only once the model answers, which can take minutes.
            System::Init { .. } => {
                if let Some(Prompt { id, started: true, .. }) = &self.prompt
                    && let Some(reached) = self.session.reach(id)
                {
                    self.transcript.send(reached);
                }
            }
            System::ApiRetry(retry) => self.transcript.retry(&retry),
            System::Status { status: Some(status) } if status == "compacting" => {
                self.transcript.notice("Claude Code is summarizing the conversation to make room.");
            }
            System::CompactBoundary => self.transcript.notice("From here on, the model has a summary of the above."),
            System::Informational { content } => self.transcript.notice(&content),
            System::Status { .. } | System::BackgroundTasksChanged { .. } => {}
        }
    }

    fn read_assistant(&mut self, message: Message) {
        self.reach(&message);
        if message.parent_tool_use_id.is_none() {
            self.busy = true;
            self.report = None;
            if let Some(error) = message.error {
                let text = message.message.content.into_text();
                self.report = Some(Report { signed_out: error == "authentication_failed", text });
                return;
            }
        }
        self.transcript.assistant(message);
    }

    fn read_summary(&mut self, summary: Summary) {
        self.busy = false;
        let prompt = self.prompt.take_if(|prompt| match summary.user_message_uuids.as_slice() {
            [] => summary.origin.is_none(),
            prompts => prompts.contains(&prompt.id),
        });
        if let Some(Prompt { id, echoed: false, .. }) = prompt
            && let Some(reached) = self.session.retract(&id)
        {
            self.transcript.send(reached);
        }
        let report = self.report.take();
        self.failure = summary.is_error.then(|| {
            report.unwrap_or_else(|| {
                let text = summary.errors.into_iter().reduce(|all, error| all + "; " + &error).or(summary.result);
                Report { signed_out: false, text: text.unwrap_or_else(|| "it gave no reason".into()) }
            })
        });
    }

    fn reach(&mut self, message: &Message) {
        if let (Some(id), None) = (&message.uuid, &message.parent_tool_use_id)
            && let Some(reached) = self.session.reach(id)
        {
            self.transcript.send(reached);
        }
    }
}

impl Report {
    fn message(&self) -> String {
        let text = text::clip(self.text.trim().trim_end_matches('.'), FAILURE_BYTES);
        if self.signed_out {
            format!("Claude Code is not signed in ({text}); {SIGN_IN}, then send again")
        } else {
            format!("Claude Code could not finish: {text}; send a message to go on from here")
        }
    }
}
