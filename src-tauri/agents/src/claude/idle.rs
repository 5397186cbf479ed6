//! Looking after a session between turns.

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::session::{News, Session};
use super::wire::Line;
use crate::text;

/// Overrides [`IDLE_LIMIT`].
const IDLE_VARIABLE: &str = "RESPOOL_AGENT_IDLE_SECONDS";
/// How long the program is kept with nothing to do. It holds over 100 MB, and starts again in half a second.
const IDLE_LIMIT: Duration = Duration::from_secs(5 * 60);

pub struct Idle {
    recall: oneshot::Sender<()>,
    watcher: JoinHandle<Option<Session>>,
}

impl Idle {
    pub fn new(session: Session) -> Self {
        let (recall, recalled) = oneshot::channel();
        Self { recall, watcher: tokio::spawn(watch(session, recalled)) }
    }

    /// Takes the session back, unless it has ended.
    pub async fn recall(self) -> Option<Session> {
        drop(self.recall);
        self.watcher.await.ok().flatten()
    }
}

async fn watch(mut session: Session, mut recalled: oneshot::Receiver<()>) -> Option<Session> {
    let seconds = std::env::var(IDLE_VARIABLE).ok().and_then(|seconds| seconds.parse().ok());
    let limit = seconds.map_or(IDLE_LIMIT, Duration::from_secs);
    loop {
        announce(&session);
        let has_work = !session.held.is_empty() || !session.task_ids().is_empty();
        tokio::select! {
            // What has arrived goes first, so that a program that has died is not handed to a turn.
            biased;
            news = session.next() => match news {
                Ok(news) => hold(&mut session.held, news),
                Err(_) => {
                    session.abort().await;
                    return None;
                }
            },
            _ = &mut recalled => {
                session.shared.status.lock().wanted_turn = None;
                return Some(session);
            }
            () = tokio::time::sleep(limit), if !has_work => {
                session.quit().await;
                return None;
            }
        }
    }
}

/// Keeps what calls for a turn. Should the model speak without leave, its turn is at least recorded.
fn hold(held: &mut Vec<News>, news: News) {
    let is_speaking = held.iter().any(|news| matches!(news, News::Line(_)));
    let keep = match &news {
        News::Line(Line::Assistant(message)) => message.parent_tool_use_id.is_none(),
        News::Line(Line::User(_) | Line::Result(_)) => is_speaking,
        News::Line(_) => false,
        News::Prompt { .. } | News::Approval { .. } | News::Relay { .. } => true,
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
        News::Approval { .. } | News::Relay { .. } => "A subagent in the background needs you".into(),
        News::Line(_) => "Claude Code went on by itself".into(),
    }
}
