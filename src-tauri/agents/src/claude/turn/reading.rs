//! What each line of the program means for a turn.

use super::Turn;
use crate::claude::failure::{self, Failure};
use crate::claude::outbox::Purpose;
use crate::claude::usage;
use crate::claude::wire::{Line, Message, Stream, Summary, System};
use crate::{ContextUse, Event, ItemId, LimitState, Usage};

impl Turn {
    pub(super) fn read(&mut self, line: Line) {
        match line {
            Line::System(system) => self.read_system(system),
            Line::StreamEvent { event, parent_tool_use_id: None, thinking_display } => {
                self.read_stream(event, thinking_display.as_deref())
            }
            Line::RateLimitEvent { rate_limit_info } => {
                let limits = usage::limits(&rate_limit_info);
                self.session.overage =
                    limits.iter().filter(|limit| limit.state == LimitState::Overage).cloned().collect();
                limits.into_iter().for_each(|limit| self.transcript.reporter.send(Event::Limit(limit)));
            }
            Line::Assistant(message) | Line::User(message)
                if message.uuid.as_ref().is_some_and(|id| self.preserved.contains(id)) => {}
            Line::Assistant(message) => self.read_assistant(message),
            Line::User(message) => {
                message.uuid.iter().for_each(|id| self.taken(id));
                self.reach_message(&message);
                self.transcript.user(message);
            }
            Line::Result(summary) => self.read_summary(summary),
            // A message that is cancelled before it starts gets no result.
            Line::CommandLifecycle { command_uuid, state } if state == "completed" || state == "cancelled" => {
                self.outbox.finish(&command_uuid);
            }
            Line::ConversationReset => {
                self.briefing.clear();
                self.transcript.reporter.send(Event::Todos(Vec::new()));
                self.meter.estimate(&mut self.session.cli);
            }
            Line::ControlCancelRequest { request_id } => self.withdraw(&ItemId(request_id)),
            Line::ControlResponse { response } => {
                self.read_servers(&response);
                let context = self.meter.read(&response);
                self.show_context(context);
            }
            Line::StreamEvent { .. } | Line::CommandLifecycle { .. } | Line::ControlRequest { .. } => {}
        }
    }

    fn read_system(&mut self, system: System) {
        match system {
            System::ApiRetry(retry) => self.transcript.reporter.status(&failure::retrying(&retry)),
            System::Status { status: None, permission_mode, .. } => self.follow_mode(permission_mode.as_deref()),
            System::Status { status, user_message_uuids, .. } => match status.as_deref() {
                // They are echoed only once the model answers, which can take minutes.
                Some("requesting") => user_message_uuids.iter().for_each(|id| self.taken(id)),
                Some("compacting") => {
                    self.transcript.reporter.status("Claude Code is summarizing the conversation to make room.");
                }
                _ => {}
            },
            System::CompactBoundary { compact_metadata } => {
                let preserved = compact_metadata["preserved_messages"]["uuids"].as_array().into_iter().flatten();
                self.preserved = preserved.filter_map(|id| Some(id.as_str()?.to_owned())).collect();
                self.transcript.compacted();
                self.meter.estimate(&mut self.session.cli);
            }
            System::Informational { content } => self.transcript.reporter.notice(&content),
            System::Init(init) => self.read_init(init),
            System::ModelFallback(fallback) => self.follow_model(fallback, false),
            System::ModelRefusalFallback(fallback) => self.follow_model(fallback, true),
            other => match self.session.subagents.progress(&other) {
                Some((call, line)) if self.transcript.shows(&call) => self.transcript.reporter.progress(call, &line),
                Some((call, line)) => (self.session.shared.setup.late_progress)(call, line),
                None => {}
            },
        }
    }

    fn read_stream(&mut self, event: Stream, thinking_display: Option<&str>) {
        match event {
            Stream::MessageStart { message } => self.meter.begin_response(message.usage, &mut self.session.cli),
            // A draft that is still here was broken off by a retry.
            Stream::ContentBlockStart => self.transcript.reporter.restart_drafts(),
            Stream::ContentBlockDelta { delta } => self.transcript.stream(delta, thinking_display),
            Stream::MessageDelta { usage } => {
                let context = self.meter.end_response(usage);
                self.show_context(context);
                self.unsummed += self.meter.latest();
                self.show_usage();
            }
        }
    }

    fn read_assistant(&mut self, message: Message) {
        self.reach_message(&message);
        if message.parent_tool_use_id.is_none() {
            self.busy = true;
            self.report = None;
            if message.error.is_some() {
                self.report = Some(Failure { kind: message.error, text: message.message.content.into_text() });
                return;
            }
        }
        self.transcript.assistant(message);
    }

    fn read_summary(&mut self, summary: Summary) {
        self.busy = false;
        self.outbox.finish_with(&summary);
        self.usage += usage::of(&summary);
        self.unsummed = Usage::default();
        self.show_usage();
        self.session.overage.iter().for_each(|limit| self.transcript.reporter.send(Event::Limit(limit.clone())));
        let report = self.report.take();
        self.failure = summary.is_error.then(|| report.unwrap_or_else(|| Failure::of(summary)));
    }

    fn taken(&mut self, message: &str) {
        match self.outbox.take(message) {
            Some(Purpose::Prompt) => {
                self.briefing.clear();
                self.reach(message);
            }
            Some(Purpose::Steer(id)) => self.transcript.reporter.send(Event::Steered(id)),
            None => {}
        }
    }

    fn reach_message(&mut self, message: &Message) {
        // A steered message is saved under another id, so it is no place to cut at.
        if let (Some(id), None) = (&message.uuid, &message.parent_tool_use_id)
            && !self.outbox.is_steer(id)
        {
            self.reach(id);
        }
    }

    fn reach(&mut self, message: &str) {
        // The host would take it to mean that the briefing arrived, and a dropped prompt takes that along.
        if self.briefing.is_empty()
            && let Some(reached) = self.session.reach(message)
        {
            self.transcript.reporter.send(reached);
        }
    }

    fn show_usage(&self) {
        let mut usage = self.usage.clone();
        usage += self.unsummed.clone();
        if usage.input_tokens > 0 {
            self.transcript.reporter.send(Event::Usage(usage));
        }
    }

    fn show_context(&self, context: Option<ContextUse>) {
        context.into_iter().for_each(|context| self.transcript.reporter.send(Event::Context(context)));
    }
}
