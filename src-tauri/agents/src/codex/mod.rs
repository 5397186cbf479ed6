//! Codex, driven over `codex app-server`: one process per thread, started by a turn and stopped when idle.

mod access;
mod approvals;
mod calls;
mod catalog;
mod conversation;
mod failure;
mod hooked;
mod import;
mod prompt;
mod questions;
mod rollout;
mod rules;
mod server;
mod session;
mod settings;
mod tools;
mod transcript;
mod turn;
mod usage;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedSender, WeakUnboundedSender};

use self::conversation::{Conversation, CutPoint};
use self::hooked::Hooked;
use self::prompt::PromptKind;
use self::server::Server;
use self::session::Session;
use self::transcript::Transcript;
use self::turn::{AfterTurn, Turn};
use crate::adapter::{Adapter, Probe};
use crate::report::Reporter;
use crate::resident::{Driver, Idle, Resident, Running, Shared};
use crate::stop::Controls;
use crate::{
    Access, Agent, AgentError, AgentKind, Anchor, Catalog, Cutting, Event, Facts, Health, Imported, Outcome,
    PastSession, Position, Setup, TurnInput,
};

const NAME: &str = "Codex";
const SIGN_IN: &str = "run `codex login` in a terminal";
/// Codex ends its commands once its input closes. An older one that is sent TERM first leaves them running.
const TIME_TO_TIDY: Duration = Duration::from_secs(1);

const FACTS: Facts = Facts {
    kind: AgentKind::Codex,
    name: NAME,
    programs: &["codex"],
    install: "install it with `npm install -g @openai/codex`, then run `codex login` in a terminal",
    sign_in: SIGN_IN,
    access_modes: &Access::ALL,
    can_steer: true,
    can_import: true,
    takes_images: true,
    pauses_before_calls: true,
    subagents_outlast_turns: false,
};

pub struct CodexAdapter;

#[async_trait]
impl Adapter for CodexAdapter {
    fn facts(&self) -> Facts {
        FACTS
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        let family = setup.family().with_head_start(TIME_TO_TIDY);
        Arc::new(Resident::new(Codex::default(), setup, family))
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

    fn own_session<'a>(&self, place: &'a Value) -> Option<&'a str> {
        place["id"].as_str().or(place["conversation"].as_str())
    }

    async fn import(&self, probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        import::import(&mut Server::start(probe).await?, session).await
    }
}

#[derive(Default)]
struct Codex {
    /// Those of the latest turn, for as long as it runs.
    events: Mutex<Option<WeakUnboundedSender<Event>>>,
    hooked: Hooked,
}

#[async_trait]
impl Driver for Codex {
    type Session = Session;

    async fn run_turn(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<Session>,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: Controls,
    ) -> Outcome {
        let stop = controls.stop.clone();
        if stop.is_raised() {
            return Outcome::Stopped;
        }
        let Some(prompt) = &input.prompt else { return Outcome::Completed };
        *self.events.lock() = Some(events.downgrade());
        let mut transcript = Transcript::new(events, shared.setup.folder.clone(), self.hooked.clone());
        let mut kept = idle.take_if(|session| session.fits(&input)).await;
        let only_reads =
            input.options.access == Access::Plan || matches!(PromptKind::of(prompt), PromptKind::Review(_));
        if only_reads
            && let Some(session) = &mut kept
            && stop.unless_raised(session.has_present_profile()).await == Some(false)
            && let Some(session) = kept.take()
        {
            session.quit().await;
        }
        let is_new = kept.as_ref().is_none_or(|session| session.early.is_some());
        let mut session = match kept {
            Some(session) => session,
            None => match Session::open(shared, &input, &mut transcript, &stop).await {
                Ok(session) => session,
                Err(outcome) => return outcome,
            },
        };
        if let Err(error) = session.begin_turn(&input, &mut transcript).await {
            session.abort().await;
            return error.into();
        }
        let turn = Turn::new(&mut session, transcript, stop, is_new);
        let (outcome, after) = turn.run(prompt, &input, &mut controls).await;
        match after {
            AfterTurn::Keep => idle.put(session),
            AfterTurn::Quit => session.quit().await,
            AfterTurn::Abort => session.abort().await,
        }
        outcome
    }

    async fn start_early(&self, shared: &Arc<Shared>, input: &TurnInput) -> Result<Session, Outcome> {
        Ok(Session::start(shared, input, None).await?)
    }

    async fn hear_hook(&self, shared: &Shared, arguments: Value) {
        let events = self.events.lock().as_ref().and_then(WeakUnboundedSender::upgrade);
        if let Some(events) = events {
            self.hooked.add(&arguments);
            tools::pause(Reporter::new(events), &arguments, &shared.setup.folder).await;
        }
    }

    fn cutting(&self, position: Option<&Position>, anchor: Option<&Anchor>) -> Cutting {
        let conversation = position.and_then(|position| position.read::<Conversation>().ok());
        let retold = anchor.and_then(|anchor| anchor.read::<CutPoint>().ok()).is_some_and(|point| point.is_made_up());
        Cutting { stays_whole: conversation.and_then(Conversation::gate), retold, ends_background_work: true }
    }

    async fn cut(
        &self,
        shared: &Arc<Shared>,
        _: &Idle<Session>,
        anchor: &Anchor,
    ) -> Result<Option<Position>, AgentError> {
        // In a process of its own, which leaves the thread's as it is, and lets go of the copy when it ends.
        let (point, Setup { programs, folder, .. }) = (anchor.read()?, &shared.setup);
        let copy = Probe::run(&FACTS, programs, folder, async |probe| {
            Ok(conversation::cut(&mut Server::start(probe).await?, &point).await?)
        });
        Ok(copy.await?.as_ref().map(Conversation::position))
    }
}
