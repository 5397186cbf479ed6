//! Shared by the agents whose program keeps running from one turn to the next.
//!
//! [`Resident`] keeps the program, ends it and holds it to the limits. A [`Driver`] speaks its protocol.

mod idle;
mod leftovers;
mod warm;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

pub use self::idle::{Idle, Running};
use crate::adapter::Probe;
use crate::environment::{self, Environment};
use crate::process::{Family, Leftover, Moment, Printed, Process, Scope, Survey};
use crate::stop::{self, Controls, StopSignal};
use crate::{Agent, AgentError, Anchor, Control, Cutting, Event, Facts, Outcome, Position, Setup, TurnInput};

/// How long a program that is about to be killed has to write the end of its conversation to disk.
const LAST_WRITES: Duration = Duration::from_millis(250);
const JOB_STOP_PATIENCE: Duration = Duration::from_secs(1);

/// The parts of an [`Agent`] that depend on the protocol. Each future may be dropped at any wait.
#[async_trait]
pub trait Driver: Send + Sync + 'static {
    type Session: Running;

    /// Whether the commands that the program keeps running go on if it is killed. Asked to end, it ends them too.
    const COMMANDS_SURVIVE_KILL: bool = false;

    /// Takes the program from `idle` or starts one, and puts it back if it can serve another turn.
    async fn run_turn(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<Self::Session>,
        input: TurnInput,
        events: UnboundedSender<Event>,
        controls: Controls,
    ) -> Outcome;

    /// Starts a program for a turn like `input`, with no word to the model and no new conversation on record. If this
    /// fails or is given up, the caller ends what it started.
    async fn start_early(&self, shared: &Arc<Shared>, input: &TurnInput) -> Result<Self::Session, Outcome>;

    /// The same for a program that runs already. It ends nothing.
    async fn keep_warm(&self, _session: &mut Self::Session, _input: &TurnInput) {}

    async fn hear_hook(&self, _shared: &Shared, _arguments: Value) {}

    /// For a program that would take the end of a job as a reason for a turn, unless it ended the job itself.
    async fn stop_job(&self, _session: &mut Self::Session, _id: &str) {}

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
    /// The commands of programs that were killed. They end when the agent is closed, as they would have.
    orphans: Mutex<Vec<Process>>,
    task: Mutex<Option<warm::Task>>,
}

/// What the agent and its running program share.
pub struct Shared {
    pub setup: Setup,
    pub family: Family,
    pub status: Mutex<Status>,
    /// All that came of a start ahead of a turn, until that turn begins.
    waiting: Mutex<Option<Scope>>,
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
    /// False for a subagent.
    pub is_command: bool,
    /// The command word for word, if the program tells it.
    pub script: Option<String>,
    /// Where it runs, if the program tells that.
    pub folder: Option<String>,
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
        let shared = Arc::new(Shared { setup, family, status: Mutex::default(), waiting: Mutex::default() });
        let (idle, closing, orphans, task) = Default::default();
        Self { driver, shared, idle, closing, orphans, task }
    }

    /// Ends the program along with the rest of `scopes`, since one after the other would take twice the limit.
    async fn end(&self, scopes: Vec<Scope>) -> Result<(), AgentError> {
        self.give_up_task().await;
        self.end_now(scopes).await
    }

    async fn end_now(&self, mut scopes: Vec<Scope>) -> Result<(), AgentError> {
        scopes.extend(self.shared.waiting.lock().clone());
        let released = self.idle.release();
        self.shared.status.lock().wanted_turn = None;
        let ended = self.shared.family.end_together(scopes).await;
        released.finish().await;
        *self.shared.status.lock() = Status::default();
        *self.shared.waiting.lock() = None;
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
        *self.shared.waiting.lock() = None;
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

    fn warm(self: Arc<Self>, input: TurnInput) {
        self.begin_warming(input);
    }

    async fn warmed(&self) {
        self.finish_task().await;
    }

    fn is_waiting(&self) -> bool {
        self.has_waiting_program()
    }

    fn stop_waiting(self: Arc<Self>) {
        self.begin_stopping();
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
        let copy = async {
            // A program that can hold any number of conversations makes the copy itself.
            if !self.cutting(None, None).ends_background_work {
                self.finish_task().await;
            }
            self.driver.cut(&self.shared, &self.idle, anchor).await
        };
        tokio::select! {
            biased;
            () = self.closing.notified() => {
                Err(AgentError("the agent was closed before it had copied the conversation; try again".into()))
            }
            copy = copy => copy,
        }
    }

    /// A program that can hold any number of conversations stays for the next, and so does its background work.
    async fn leave_conversation(&self) {
        if self.cutting(None, None).ends_background_work {
            self.end_or_log(vec![Scope::All]).await;
        }
    }

    async fn background_work(&self) -> Vec<String> {
        // A program can be started ahead of its turn while the processes are being listed.
        let later = self.shared.family.spawned_from_now();
        let (own, jobs) = (self.shared.own_processes().unwrap_or(later), self.shared.status.lock().jobs.clone());
        let leftovers = self.shared.family.jobs(Some(own)).await;
        jobs.into_iter().map(|job| job.description).chain(leftovers).collect()
    }

    /// Nothing short of ending the program stops all that it can start by itself, such as a scheduled prompt.
    async fn end_background_work(&self) -> Result<(), AgentError> {
        self.end(vec![Scope::All]).await
    }

    fn subagents(&self) -> Vec<String> {
        self.shared.status.lock().jobs.iter().filter(|job| !job.is_command).map(|job| job.description.clone()).collect()
    }

    fn leftovers(&self, survey: &Survey) -> Vec<Leftover> {
        self.shared.leftovers(survey, !D::COMMANDS_SURVIVE_KILL)
    }

    fn printed_by(&self, leftover: &Leftover) -> Option<Printed> {
        self.shared.family.printed_by(leftover)
    }

    async fn end_leftovers(&self, leftovers: Vec<Leftover>) -> Result<(), AgentError> {
        let jobs: Vec<_> = leftovers.iter().filter_map(|leftover| leftover.job.clone()).collect();
        if !jobs.is_empty()
            && let Some(mut session) = self.idle.take().await
        {
            for job in &jobs {
                let _ = tokio::time::timeout(JOB_STOP_PATIENCE, self.driver.stop_job(&mut session, job)).await;
            }
            self.idle.put(session);
        }
        self.shared
            .family
            .end(Scope::Trees(leftovers.into_iter().flat_map(|leftover| leftover.tree).collect()))
            .await?;
        jobs.iter().for_each(|job| self.shared.forget_job(job));
        Ok(())
    }

    async fn end_program(&self, mut leftovers: Vec<Leftover>) -> Result<(), AgentError> {
        leftovers.retain(|leftover| !leftover.needs_program);
        let spared: Vec<_> = leftovers.into_iter().flat_map(|leftover| leftover.tree).collect();
        let Status { program, jobs, .. } = self.shared.status.lock().clone();
        let has_commands = D::COMMANDS_SURVIVE_KILL && !spared.is_empty() && jobs.iter().any(|job| job.is_command);
        let Some(program) = program.filter(|_| has_commands) else {
            return self.end(vec![Scope::AllBut(spared)]).await;
        };
        tokio::time::sleep(LAST_WRITES).await;
        // Released first, so that its end is not taken for a crash, which would end all that came of it.
        let released = self.idle.release();
        program.kill_groups();
        self.orphans.lock().extend(spared.iter().cloned());
        let ended = self.end(vec![Scope::AllBut(spared)]).await;
        released.finish().await;
        ended
    }

    async fn close(&self) {
        self.closing.notify_waiters();
        let program = self.shared.status.lock().program.clone();
        let mut scopes = self.shared.family.attached_with(program);
        scopes.push(Scope::Trees(std::mem::take(&mut self.orphans.lock())));
        self.end_or_log(scopes).await;
    }
}
