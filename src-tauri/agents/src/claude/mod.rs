//! Claude Code, driven over its stream-json protocol: one process per thread, started by a turn and stopped when idle.

mod access;
mod cli;
mod conversation;
mod edits;
mod failure;
mod grants;
mod history;
mod idle;
mod meter;
mod options;
mod outbox;
mod probe;
mod requests;
mod session;
mod tools;
mod transcript;
mod turn;
mod wire;

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use self::session::{Session, Shared};
use self::transcript::Transcript;
use self::turn::Turn;
use crate::adapter::{Adapter, Probe};
use crate::idle::Idle;
use crate::process::{Family, Scope};
use crate::{
    Access, Agent, AgentError, Anchor, Catalog, Control, Cutting, Event, Facts, Health, Imported, Outcome, PastSession,
    Position, Setup, TurnInput, text,
};

const NAME: &str = "Claude Code";

pub struct ClaudeAdapter;

#[async_trait]
impl Adapter for ClaudeAdapter {
    fn facts(&self) -> Facts {
        Facts {
            name: NAME,
            programs: &["claude"],
            install: "install it with `npm install -g @anthropic-ai/claude-code`, then run `claude` in a terminal to sign in",
            sign_in: failure::SIGN_IN,
            access_modes: &Access::ALL,
            can_steer: true,
            can_import: true,
            takes_images: true,
            pauses_before_calls: true,
        }
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        let family = Family::new(&setup.thread_key);
        let shared = Shared { setup, family, status: Mutex::default(), grants: Mutex::default() };
        Arc::new(Claude { shared: Arc::new(shared), idle: Idle::default() })
    }

    async fn health(&self, probe: &Probe) -> Result<Health, AgentError> {
        probe::health(probe).await
    }

    async fn catalog(&self, probe: &Probe) -> Result<Catalog, AgentError> {
        probe::catalog(probe).await
    }

    async fn sessions(&self, probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        history::sessions(probe).await
    }

    async fn import(&self, probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        history::import(probe, session).await
    }
}

struct Claude {
    shared: Arc<Shared>,
    idle: Idle<Session>,
}

#[async_trait]
impl Agent for Claude {
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: UnboundedReceiver<Control>,
    ) -> Outcome {
        let is_stopped = Control::has_stop(&mut controls);
        // A wanted turn must be interrupted, or it would be offered again at once.
        if is_stopped && self.wanted_turn().is_none() {
            return Outcome::Stopped;
        }
        let mut transcript = Transcript::new(events, self.shared.setup.folder.clone());
        let fits = |session: &Session| {
            session.position == input.position
                && (session.is_needed() || !session.applied.wants_restart_for(&input.options))
        };
        let idle = self.idle.take_if(fits).await;
        // Only now, since the program's watcher could announce it again until it was recalled.
        self.shared.status.lock().wanted_turn = None;
        let session = match idle {
            Some(session) => session,
            None if is_stopped => return Outcome::Stopped,
            None if input.prompt.is_none() => {
                return Outcome::Failed(format!(
                    "{NAME} ended before it could take this turn; send a message to go on"
                ));
            }
            None => match Session::open(&self.shared, &input, &mut transcript.reporter, &mut controls).await {
                Ok(session) => session,
                Err(outcome) => return outcome,
            },
        };
        let turn = Turn::new(session, transcript);
        let (outcome, session) = if is_stopped { turn.stop().await } else { turn.run(&input, &mut controls).await };
        session.into_iter().for_each(|session| self.idle.put(session));
        outcome
    }

    fn wanted_turn(&self) -> Option<String> {
        self.shared.status.lock().wanted_turn.clone()
    }

    fn cutting(&self, _position: Option<&Position>) -> Cutting {
        Cutting { ends_background_work: true, ..Cutting::default() }
    }

    async fn cut(&self, anchor: &Anchor) -> Result<Option<Position>, AgentError> {
        Ok(Some(conversation::copy_of(anchor.read()?)))
    }

    async fn leave_conversation(&self) {
        self.idle.quit().await;
        self.shared.family.end_or_log(Scope::All).await;
    }

    async fn background_work(&self) -> Vec<String> {
        let status = self.shared.status.lock().clone();
        let leftovers = self.shared.family.jobs(status.group.map(Scope::AttachedTo)).await;
        status.tasks.iter().map(|task| text::one_line(&task.description)).chain(leftovers).collect()
    }

    async fn end_background_work(&self) -> Result<(), AgentError> {
        // Nothing short of ending the program stops all that it can start by itself, such as a scheduled prompt.
        self.idle.quit().await;
        self.shared.family.end(Scope::All).await
    }

    async fn close(&self) {
        self.idle.quit().await;
        self.shared.family.end_or_log(Scope::Attached).await;
    }
}
