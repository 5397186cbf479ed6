//! Claude Code, driven over its stream-json protocol: one process per thread, started by a turn and stopped when idle.

mod access;
mod cli;
mod conversation;
mod edits;
mod failure;
mod grants;
mod guard;
mod history;
mod idle;
mod meter;
mod options;
mod outbox;
mod probe;
mod requests;
mod session;
mod subagents;
mod tools;
mod transcript;
mod turn;
mod usage;
mod wire;

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedSender;

pub use self::access::settings_folder;
use self::grants::Grants;
use self::session::Session;
use self::transcript::Transcript;
use self::turn::Turn;
use crate::adapter::{Adapter, Probe};
use crate::report::Reporter;
use crate::resident::{Driver, Idle, Resident, Shared};
use crate::stop::{Controls, StopSignal};
use crate::{
    Access, Agent, AgentError, AgentKind, Anchor, Catalog, Cutting, Event, Facts, Health, Imported, Outcome,
    PastSession, Position, Setup, TurnInput,
};

const NAME: &str = "Claude Code";

const FACTS: Facts = Facts {
    kind: AgentKind::Claude,
    name: NAME,
    programs: &["claude"],
    install: "install it with `npm install -g @anthropic-ai/claude-code`, then run `claude` in a terminal to sign in",
    sign_in: failure::SIGN_IN,
    access_modes: &Access::ALL,
    can_steer: true,
    can_import: true,
    takes_images: true,
    pauses_before_calls: true,
    subagents_outlast_turns: true,
};

pub struct ClaudeAdapter;

#[async_trait]
impl Adapter for ClaudeAdapter {
    fn facts(&self) -> Facts {
        FACTS
    }

    fn create(&self, setup: Setup) -> Arc<dyn Agent> {
        let family = setup.family();
        Arc::new(Resident::new(Claude::default(), setup, family))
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

    /// The others bear a mark, but `/clear` gives a session an id of the program's choosing.
    fn own_session<'a>(&self, place: &'a serde_json::Value) -> Option<&'a str> {
        place["resume"].as_str()
    }

    async fn import(&self, probe: &Probe, session: &str) -> Result<Imported, AgentError> {
        history::import(probe, session).await
    }
}

#[derive(Default)]
struct Claude {
    grants: Arc<Mutex<Grants>>,
}

#[async_trait]
impl Driver for Claude {
    type Session = Session;

    /// Its shells print to files, and on Windows a job object holds them.
    const COMMANDS_SURVIVE_KILL: bool = cfg!(unix);

    async fn run_turn(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<Session>,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: Controls,
    ) -> Outcome {
        let stop = controls.stop.clone();
        let is_stopped = stop.is_raised();
        self.grants.lock().set_project(&input.grants);
        let mut transcript = Transcript::new(events, shared.setup.folder.clone());
        // A wanted turn must be interrupted, or it would be offered again at once.
        if is_stopped && shared.status.lock().wanted_turn.is_none() {
            return Outcome::Stopped;
        }
        let fits = |session: &Session| {
            session.position == input.position
                && (session.is_needed() || !session.applied.wants_restart_for(&input.options))
        };
        let kept = idle.take_if(fits).await;
        // Only now, since the program's watcher could announce it again until it was recalled.
        shared.status.lock().wanted_turn = None;
        let mut session = match kept {
            Some(session) => session,
            None if is_stopped => return Outcome::Stopped,
            None if input.prompt.is_none() => {
                return Outcome::Failed(format!(
                    "{NAME} ended before it could take this turn; send a message to go on"
                ));
            }
            None => match Session::open(shared, &self.grants, &input, &mut transcript.reporter, &stop).await {
                Ok(session) => session,
                Err(outcome) => return outcome,
            },
        };
        session.early.take().into_iter().for_each(|notices| transcript.reporter.catch_up(notices));
        let turn = Turn::new(session, transcript, stop);
        let (outcome, session) = if is_stopped { turn.stop().await } else { turn.run(&input, &mut controls).await };
        session.into_iter().for_each(|session| idle.put(session));
        outcome
    }

    /// It saves a conversation, or a copy of one, only once it is prompted.
    async fn start_early(&self, shared: &Arc<Shared>, input: &TurnInput) -> Result<Session, Outcome> {
        let (mut reporter, notices) = Reporter::early();
        let mut session = Session::open(shared, &self.grants, input, &mut reporter, &StopSignal::default()).await?;
        session.early = Some(notices);
        let passed = session.pass_rules_early(input.options.access).await;
        passed.map_err(|_| Outcome::Failed(format!("{NAME} did not take its rules")))?;
        Ok(session)
    }

    async fn stop_job(&self, session: &mut Session, id: &str) {
        // If it does not, the process is ended all the same.
        let _ = session.cli.call(serde_json::json!({"subtype": "stop_task", "task_id": id})).await;
    }

    fn cutting(&self, _position: Option<&Position>, _anchor: Option<&Anchor>) -> Cutting {
        Cutting { ends_background_work: true, ..Cutting::default() }
    }

    async fn cut(&self, _: &Arc<Shared>, _: &Idle<Session>, anchor: &Anchor) -> Result<Option<Position>, AgentError> {
        Ok(Some(conversation::copy_of(anchor.read()?)))
    }
}
