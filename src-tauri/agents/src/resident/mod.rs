//! What all agents share whose program stays running from one turn to the next.
//!
//! [`Resident`] keeps the program, ends it and holds it to the limits. A [`Driver`] speaks its protocol.

mod idle;

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

pub use self::idle::{Idle, Running};
use crate::adapter::Probe;
use crate::environment::{self, Environment};
use crate::process::{Family, Moment, Scope};
use crate::stop::{self, Controls, StopSignal};
use crate::{Agent, AgentError, Anchor, Control, Cutting, Event, Facts, Outcome, Position, Setup, TurnInput};

/// The parts of an [`Agent`] that depend on the protocol. Each future may be dropped at any wait.
#[async_trait]
pub trait Driver: Send + Sync + 'static {
    type Session: Running;

    /// Takes the program from `idle` or starts one, and puts it back if it can serve another turn.
    async fn run_turn(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<Self::Session>,
        input: TurnInput,
        events: UnboundedSender<Event>,
        controls: Controls,
    ) -> Outcome;

    async fn hear_hook(&self, _shared: &Shared, _arguments: Value) {}

    fn cutting(&self, position: Option<&Position>, anchor: Option<&Anchor>) -> Cutting;

    async fn cut(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<Self::Session>,
        anchor: &Anchor,
    ) -> Result<Option<Position>, AgentError>;
}

pub struct Resident<D: Driver> {
    driver: D,
    shared: Arc<Shared>,
    idle: Idle<D::Session>,
    /// Tells a turn or a cut that is under way to give up, so that it starts no program after the agent is closed.
    closing: Notify,
}

/// What the agent and its running program share.
pub struct Shared {
    pub setup: Setup,
    pub family: Family,
    pub status: Mutex<Status>,
}

/// What the host can ask about at any time.
#[derive(Clone, Default)]
pub struct Status {
    /// The program and its helpers, which are no background work.
    pub program: Option<Scope>,
    pub jobs: Vec<Job>,
    pub wanted_turn: Option<String>,
    /// What the program was started with.
    environment: Arc<Environment>,
}

/// Background work that the program itself keeps track of.
#[derive(Clone)]
pub struct Job {
    pub id: String,
    /// One line.
    pub description: String,
}

impl Shared {
    /// Finds the program, to be started in the thread's folder and family.
    pub async fn locate(&self, facts: &Facts) -> Result<Probe, AgentError> {
        let program = self.setup.programs.locate(facts).await?;
        Ok(Probe { program, folder: self.setup.folder.clone(), family: self.family.clone() })
    }

    /// Records a new program, of which nothing else is known yet.
    pub fn started(&self, program: Scope) {
        *self.status.lock() =
            Status { program: Some(program), environment: environment::current(), ..Status::default() };
    }

    /// Ends what is left of a start that failed or was given up.
    pub async fn end_failed_start(&self) {
        self.family.end_or_log(Scope::Attached).await;
        *self.status.lock() = Status::default();
    }

    pub fn job_ids(&self) -> Vec<String> {
        self.status.lock().jobs.iter().map(|job| job.id.clone()).collect()
    }

    pub fn forget_job(&self, id: &str) {
        self.status.lock().jobs.retain(|job| job.id != id);
    }
}

impl<D: Driver> Resident<D> {
    pub fn new(driver: D, setup: Setup, family: Family) -> Self {
        let shared = Arc::new(Shared { setup, family, status: Mutex::default() });
        Self { driver, shared, idle: Idle::default(), closing: Notify::new() }
    }

    /// Ends the program along with the rest of `scopes`, since one after the other would take twice the limit.
    async fn end(&self, scopes: Vec<Scope>) -> Result<(), AgentError> {
        let released = self.idle.release();
        self.shared.status.lock().wanted_turn = None;
        let ended = self.shared.family.end_together(scopes).await;
        released.finish().await;
        *self.shared.status.lock() = Status::default();
        ended
    }

    /// A program keeps the variables that it was started with. One that has work under way stays all the same.
    async fn quit_if_outdated(&self) {
        let is_outdated = self.shared.status.lock().environment.added != environment::current().added;
        if is_outdated && let Some(mut session) = self.idle.take().await {
            if session.has_work().await { self.idle.put(session) } else { session.quit().await }
        }
    }

    async fn end_or_log(&self, scopes: Vec<Scope>) {
        if let Err(error) = self.end(scopes).await {
            tracing::warn!(%error, "a process was left running");
        }
    }
}

#[async_trait]
impl<D: Driver> Agent for Resident<D> {
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        controls: UnboundedReceiver<Control>,
    ) -> Outcome {
        let (stop, program) = (StopSignal::default(), self.shared.status.lock().program.clone());
        let cleanup =
            self.shared.family.cleanup(program.into_iter().chain([Scope::DetachedSince(Moment::now())]).collect());
        let turn = |controls| async move {
            self.quit_if_outdated().await;
            self.driver.run_turn(&self.shared, &self.idle, input, events, controls).await
        };
        let stop_on_close = async {
            self.closing.notified().await;
            stop.raise();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            biased;
            never = stop_on_close => never,
            outcome = stop::supervise(controls, stop.clone(), cleanup, turn) => outcome,
        };
        // A turn that was given up had no chance to say that its program is gone.
        if self.idle.is_empty() {
            *self.shared.status.lock() = Status::default();
        }
        outcome
    }

    fn wanted_turn(&self) -> Option<String> {
        self.shared.status.lock().wanted_turn.clone()
    }

    async fn hear_hook(&self, arguments: Value) {
        self.driver.hear_hook(&self.shared, arguments).await;
    }

    fn cutting(&self, position: Option<&Position>, anchor: Option<&Anchor>) -> Cutting {
        self.driver.cutting(position, anchor)
    }

    async fn cut(&self, anchor: &Anchor) -> Result<Option<Position>, AgentError> {
        tokio::select! {
            biased;
            () = self.closing.notified() => {
                Err(AgentError("the agent was closed before it had copied the conversation; try again".into()))
            }
            copy = self.driver.cut(&self.shared, &self.idle, anchor) => copy,
        }
    }

    /// A program that can hold any number of conversations stays for the next, and so does its background work.
    async fn leave_conversation(&self) {
        if self.cutting(None, None).ends_background_work {
            self.end_or_log(vec![Scope::All]).await;
        }
    }

    async fn background_work(&self) -> Vec<String> {
        let Status { program, jobs, .. } = self.shared.status.lock().clone();
        let leftovers = self.shared.family.jobs(program).await;
        jobs.into_iter().map(|job| job.description).chain(leftovers).collect()
    }

    /// Nothing short of ending the program stops all that it can start by itself, such as a scheduled prompt.
    async fn end_background_work(&self) -> Result<(), AgentError> {
        self.end(vec![Scope::All]).await
    }

    async fn close(&self) {
        self.closing.notify_waiters();
        let program = self.shared.status.lock().program.clone();
        self.end_or_log(self.shared.family.attached_with(program)).await;
    }
}
