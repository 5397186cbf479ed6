//! What a session does between turns.

use super::session::{News, Session};
use super::wire::Line;
use crate::idle::Resting;
use crate::process::{Exit, Scope};
use crate::text;

impl Resting for Session {
    async fn listen(&mut self) -> Result<(), Exit> {
        // Here, and not after holding, so that what a stopped turn left behind is offered too.
        announce(self);
        match self.next().await? {
            // A subagent that only looks around is to leave the thread free. An edit needs a turn, to be a step of.
            News::Tool { request_id, call } if call.agent_id.is_some() && !call.edits() => {
                self.admit(&request_id, &call)
            }
            news => hold(&mut self.held, news),
        }
        Ok(())
    }

    async fn has_work(&mut self) -> bool {
        self.is_needed()
    }

    async fn quit(self) {
        self.end(Scope::AttachedTo).await;
    }

    async fn abort(self) {
        self.end(Scope::Offspring).await;
    }
}

/// Keeps what calls for a turn. Should the model speak without leave, its turn is at least recorded.
fn hold(held: &mut Vec<News>, news: News) {
    let is_speaking = held.iter().any(|news| matches!(news, News::Line(_)));
    let keep = match &news {
        News::Line(Line::Assistant(message)) => message.parent_tool_use_id.is_none(),
        News::Line(Line::User(_) | Line::Result(_)) => is_speaking,
        News::Line(_) => false,
        News::Prompt { .. } | News::Tool { .. } | News::Ask { .. } => true,
    };
    if keep {
        held.push(news);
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

fn reason(news: &News) -> String {
    match news {
        News::Prompt { text, .. } if text.contains("<task-notification>") => {
            let summary = text.split_once("<summary>").and_then(|(_, rest)| rest.split_once("</summary>"));
            text::one_line(summary.map_or("A background task reported back", |(summary, _)| summary))
        }
        News::Prompt { text, .. } => text::one_line(text),
        News::Ask { .. } => "A subagent in the background needs you".into(),
        News::Tool { call, .. } if call.agent_id.is_some() => "A subagent in the background edits files".into(),
        News::Tool { .. } | News::Line(_) => "Claude Code went on by itself".into(),
    }
}
