//! Codex, driven over `codex app-server`: one process per thread, started by a turn and stopped when idle.

mod approvals;
mod calls;
mod catalog;
mod conversation;
mod failure;
mod import;
mod prompt;
mod questions;
mod rules;
mod server;
mod session;
mod settings;
mod tools;
mod transcript;
mod turn;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, WeakUnboundedSender};

use self::conversation::Conversation;
use self::server::Server;
use self::session::{Session, Shared};
use self::transcript::Transcript;
use self::turn::Turn;
use crate::adapter::{Adapter, Probe};
use crate::idle::Idle;
use crate::process::{Family, Scope};
use crate::report::Reporter;
use crate::{
    Access, Agent, AgentError, AgentKind, Anchor, Catalog, Control, Cutting, Event, Facts, Health, Imported, Outcome,
    PastSession, Position, Setup, TurnInput,
};

const NAME: &str = "Codex";
const SIGN_IN: &str = "run `codex login` in a terminal";
/// Codex ends its commands once its input closes. An older one that is sent TERM first leaves them running.
const TIME_TO_TIDY: Duration = Duration::from_secs(1);

pub struct CodexAdapter;

#[async_trait]
impl Adapter for CodexAdapter {
    fn facts(&self) -> Facts {
        Facts {
            name: NAME,
            programs: &["codex"],
            install: "install it with `npm install -g @openai/codex`, then run `codex login` in a terminal",
            sign_in: SIGN_IN,
            access_modes: &Access::ALL,
            can_steer: true,
            can_import: true,
            takes_images: true,
            pauses_before_calls: true,
        }
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        let family = Family::new(&setup.thread_key).with_head_start(TIME_TO_TIDY);
        let shared = Arc::new(Shared { family, setup, status: Mutex::default() });
        Arc::new(Codex { shared, idle: Idle::default(), events: Mutex::default() })
    }

    async fn health(&self, probe: &Probe) -> Result<Health, AgentError> {
        let mut server = Server::start(probe).await?;
        Ok(Health { signed_in: server.signed_in().await?, version: server.version })
    }

    async fn catalog(&self, probe: &Probe) -> Result<Catalog, AgentError> {
        Ok(catalog::read(&mut Server::start(probe).await?).await?)
    }

    async fn sessions(&self, probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
        Ok(import::sessions(&mut Server::start(probe).await?).await?)
    }

    async fn import(&self, probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        import::import(&mut Server::start(probe).await?, session).await
    }
}

struct Codex {
    shared: Arc<Shared>,
    idle: Idle<Session>,
    /// Those of the latest turn, for as long as it runs.
    events: Mutex<Option<WeakUnboundedSender<Event>>>,
}

#[async_trait]
impl Agent for Codex {
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: UnboundedReceiver<Control>,
    ) -> Outcome {
        if Control::has_stop(&mut controls) {
            return Outcome::Stopped;
        }
        let Some(prompt) = &input.prompt else { return Outcome::Completed };
        *self.events.lock() = Some(events.downgrade());
        let mut transcript = Transcript::new(events, self.shared.setup.folder.clone());
        let idle = self.idle.take_if(|session| session.fits(&input)).await;
        let is_new = idle.is_none();
        let mut session = match idle {
            Some(session) => session,
            None => match Session::open(&self.shared, &input, &mut transcript, &mut controls).await {
                Ok(session) => session,
                Err(outcome) => return outcome,
            },
        };
        let (outcome, fate) = Turn::new(&mut session, transcript, is_new).run(prompt, &input, &mut controls).await;
        match fate {
            Some(scope) => session.end(scope).await,
            None => self.idle.put(session),
        }
        outcome
    }

    async fn hear_hook(&self, arguments: Value) {
        let events = self.events.lock().as_ref().and_then(WeakUnboundedSender::upgrade);
        if let Some(events) = events {
            tools::pause(Reporter::new(events), &arguments, &self.shared.setup.folder).await;
        }
    }

    fn cutting(&self, position: Option<&Position>) -> Cutting {
        let conversation = position.and_then(|position| position.read::<Conversation>().ok());
        Cutting { stays_whole: conversation.and_then(Conversation::gate), retold: false, ends_background_work: true }
    }

    async fn cut(&self, anchor: &Anchor) -> Result<Option<Position>, AgentError> {
        // In a process of its own, which leaves the thread's as it is, and lets go of the copy when it ends.
        let (mark, Setup { programs, folder, .. }) = (anchor.read()?, &self.shared.setup);
        let copy = AgentKind::Codex.probe(programs, folder, async |probe| {
            Ok(conversation::cut(&mut Server::start(probe).await?, &mark).await?)
        });
        Ok(copy.await?.as_ref().map(Conversation::position))
    }

    async fn leave_conversation(&self) {
        self.idle.quit().await;
        self.shared.family.end_or_log(Scope::All).await;
    }

    async fn background_work(&self) -> Vec<String> {
        let status = self.shared.status.lock().clone();
        let leftovers = self.shared.family.jobs(status.group.map(Scope::AttachedTo)).await;
        status.terminals.into_values().chain(leftovers).collect()
    }

    async fn end_background_work(&self) -> Result<(), AgentError> {
        self.idle.quit().await;
        self.shared.family.end(Scope::All).await
    }

    async fn close(&self) {
        self.idle.quit().await;
        self.shared.family.end_or_log(Scope::Attached).await;
    }
}

/// Empty for what is not a string, so that a field which another version lacks is no error.
fn words(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
