//! Claude Code, driven over its stream-json protocol: one process per thread, started by a turn and stopped when idle.

mod access;
mod cli;
mod conversation;
mod idle;
mod locate;
mod session;
mod tools;
mod transcript;
mod turn;
mod wire;

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use self::idle::Idle;
pub use self::locate::locate;
use self::session::{Session, Shared};
use self::transcript::Transcript;
use self::turn::Turn;
use crate::process::{Family, Scope};
use crate::{Agent, AgentError, Anchor, Control, Cutting, Event, Outcome, Position, Setup, TurnInput, text};

pub struct Claude {
    shared: Arc<Shared>,
    /// Empty during a turn, which has the session to itself.
    idle: Mutex<Option<Idle>>,
}

impl Claude {
    pub fn new(setup: Setup) -> Self {
        let shared = Shared { family: Family::new(&setup.thread_key), setup, status: Mutex::default() };
        Self { shared: Arc::new(shared), idle: Mutex::default() }
    }

    async fn take_session(&self) -> Option<Session> {
        let idle = self.idle.lock().take();
        idle?.recall().await
    }

    /// The running session, if it holds the conversation at `position`.
    async fn session_at(&self, position: Option<&Position>) -> Option<Session> {
        let session = self.take_session().await?;
        if session.position.as_ref() == position {
            return Some(session);
        }
        session.quit().await;
        None
    }

    async fn quit(&self) {
        if let Some(session) = self.take_session().await {
            session.quit().await;
        }
    }
}

#[async_trait]
impl Agent for Claude {
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: UnboundedReceiver<Control>,
    ) -> Outcome {
        if Control::has_stop(&mut controls) {
            return Outcome::Stopped;
        }
        let mut transcript = Transcript::new(events, self.shared.setup.folder.clone());
        let session = match self.session_at(input.position.as_ref()).await {
            Some(session) => session,
            None if input.prompt.is_none() => {
                return Outcome::Failed(
                    "Claude Code ended before it could take this turn; send a message to go on".into(),
                );
            }
            None => match Session::open(&self.shared, &input, &mut transcript, &mut controls).await {
                Ok(session) => session,
                Err(outcome) => return outcome,
            },
        };
        let (outcome, session) = Turn::new(session, transcript).run(input.prompt.as_deref(), &mut controls).await;
        *self.idle.lock() = session.map(Idle::new);
        outcome
    }

    fn wanted_turn(&self) -> Option<String> {
        self.shared.status.lock().wanted_turn.clone()
    }

    fn cutting(&self, _position: Option<&Position>) -> Cutting {
        Cutting::Cuts { ends_background_work: true }
    }

    async fn cut(&self, anchor: Option<&Anchor>) -> Result<Option<Position>, AgentError> {
        anchor.map(conversation::cut).transpose()
    }

    async fn leave_conversation(&self) {
        self.quit().await;
        self.shared.family.end_or_log(Scope::All).await;
    }

    async fn background_work(&self) -> Vec<String> {
        let status = self.shared.status.lock().clone();
        let leftovers = self.shared.family.jobs(status.group.map(Scope::AttachedTo)).await;
        status.tasks.iter().map(|task| text::one_line(&task.description)).chain(leftovers).collect()
    }

    async fn end_background_work(&self) -> Result<(), AgentError> {
        // Nothing short of ending the program stops all that it can start by itself, such as a scheduled prompt.
        self.quit().await;
        self.shared.family.end(Scope::All).await
    }

    async fn close(&self) {
        self.quit().await;
        self.shared.family.end_or_log(Scope::Attached).await;
    }
}
