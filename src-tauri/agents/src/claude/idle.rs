//! What a session does between turns.

use std::sync::Arc;

use super::session::{Incoming, Session};
use super::wire::Line;
use crate::process::{Exit, Group};
use crate::resident::{Running, Shared};
use crate::text;

impl Running for Session {
    fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }

    fn group(&self) -> Arc<Group> {
        self.cli.group()
    }

    async fn listen(&mut self) -> Result<(), Exit> {
        // Left unanswered, nothing that it asks can begin a turn.
        if self.early.is_some() {
            return self.cli.keep_next().await;
        }
        // Here, and not after holding, so that what a stopped turn left behind is offered too.
        announce(self);
        match self.next().await? {
            // A subagent that only looks around is to leave the thread free. An edit needs a turn, to be a step of.
            Incoming::Tool { request_id, call } if call.agent_id.is_some() && !call.edits() => {
                self.admit(&request_id, &call)
            }
            Incoming::Line(Line::System(system)) => {
                self.subagents
                    .progress(&system)
                    .into_iter()
                    .for_each(|(call, line)| (self.shared.setup.late_progress)(call, line));
            }
            incoming => hold(&mut self.held, incoming),
        }
        Ok(())
    }

    async fn has_work(&mut self) -> bool {
        self.is_needed()
    }
}

/// Keeps what calls for a turn. Should the model speak without leave, its turn is at least recorded.
fn hold(held: &mut Vec<Incoming>, incoming: Incoming) {
    let is_speaking = held.iter().any(|incoming| matches!(incoming, Incoming::Line(_)));
    let keep = match &incoming {
        Incoming::Line(Line::Assistant(message)) => message.parent_tool_use_id.is_none(),
        Incoming::Line(Line::User(_) | Line::Result(_)) => is_speaking,
        Incoming::Line(_) => false,
        Incoming::Prompt { .. } | Incoming::Tool { .. } | Incoming::Ask { .. } | Incoming::Form { .. } => true,
    };
    if keep {
        held.push(incoming);
    }
}

fn announce(session: &Session) {
    let wanted = session.held.first().map(reason);
    let is_wanted = wanted.is_some();
    let before = std::mem::replace(&mut session.shared.status.lock().wanted_turn, wanted);
    if is_wanted && before.is_none() {
        (session.shared.setup.wake)();
    }
}

fn reason(incoming: &Incoming) -> String {
    match incoming {
        Incoming::Prompt { text, .. } if text.contains("<task-notification>") => {
            let summary = text.split_once("<summary>").and_then(|(_, rest)| rest.split_once("</summary>"));
            text::one_line(summary.map_or("A background task reported back", |(summary, _)| summary))
        }
        Incoming::Prompt { text, .. } => text::one_line(text),
        Incoming::Ask { .. } => "A subagent in the background needs you".into(),
        Incoming::Form { .. } => "An MCP server needs you".into(),
        Incoming::Tool { call, .. } if call.agent_id.is_some() => "A subagent in the background edits files".into(),
        Incoming::Tool { .. } | Incoming::Line(_) => "Claude Code went on by itself".into(),
    }
}
