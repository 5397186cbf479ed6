//! Starting a program ahead of its first turn, and stopping it if that turn does not come.

use std::sync::Arc;

use tokio::sync::watch;

use super::{Driver, Resident, Shared};
use crate::TurnInput;
use crate::process::Scope;
use crate::stop::StopSignal;

/// A start or a stop that runs in the background.
#[derive(Clone)]
pub struct Task {
    aim: Aim,
    give_up: StopSignal,
    /// Closes when the task is done.
    done: watch::Receiver<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// To have a program waiting for its first turn.
    Start,
    /// To ready a program that has had turns for its next.
    Keep,
    Stop,
}

impl Task {
    fn is_under_way(&self) -> bool {
        self.done.has_changed().is_ok()
    }

    async fn finish(mut self) {
        let _closed = self.done.changed().await;
    }
}

impl Shared {
    /// What is no background work. Of a program that has had no turn, that is also what its hooks have detached.
    pub(super) fn own_processes(&self) -> Option<Scope> {
        let waiting = self.waiting.lock().clone();
        waiting.or_else(|| self.status.lock().program.clone())
    }
}

impl<D: Driver> Resident<D> {
    pub(super) fn begin_warming(self: Arc<Self>, input: TurnInput) {
        if self.task_under_way().is_some_and(|task| task.aim != Aim::Stop) {
            return;
        }
        let is_new = self.shared.waiting.lock().is_some() || self.shared.status.lock().program.is_none();
        self.clone().run_task(if is_new { Aim::Start } else { Aim::Keep }, async move { self.warm_up(&input).await });
    }

    pub(super) fn begin_stopping(self: Arc<Self>) {
        if !self.has_waiting_program() {
            return;
        }
        self.task_under_way().inspect(|task| task.give_up.raise());
        self.clone().run_task(Aim::Stop, async move { self.end_waiting().await });
    }

    pub(super) fn has_waiting_program(&self) -> bool {
        match self.task_under_way() {
            Some(task) => task.aim == Aim::Start,
            None => self.shared.waiting.lock().is_some() && self.shared.status.lock().program.is_some(),
        }
    }

    pub(super) async fn finish_task(&self) {
        if let Some(task) = self.task_under_way() {
            task.finish().await;
        }
    }

    /// Returns at once, and leaves the task's processes for the caller to end.
    pub(super) async fn give_up_task(&self) {
        self.task_under_way().inspect(|task| task.give_up.raise());
        self.finish_task().await;
    }

    fn task_under_way(&self) -> Option<Task> {
        self.task.lock().clone().filter(Task::is_under_way)
    }

    /// `work` begins once the task before it is done. Giving it up gives up that one too.
    fn run_task(&self, aim: Aim, work: impl Future<Output = ()> + Send + 'static) {
        let ((unfinished, done), give_up) = (watch::channel(()), StopSignal::default());
        let earlier = self.task.lock().replace(Task { aim, give_up: give_up.clone(), done });
        tokio::spawn(async move {
            if let Some(earlier) = earlier
                && give_up.unless_raised(earlier.clone().finish()).await.is_none()
            {
                earlier.give_up.raise();
                earlier.finish().await;
            }
            give_up.unless_raised(work).await;
            drop(unfinished);
        });
    }

    async fn warm_up(&self, input: &TurnInput) {
        // Taking it and putting it back also starts its idle time anew.
        if let Some(mut session) = self.idle.take().await {
            self.driver.keep_warm(&mut session, input).await;
            return self.idle.put(session);
        }
        self.shared.waiting.lock().get_or_insert_with(|| self.shared.family.spawned_from_now());
        match self.driver.start_early(&self.shared, input).await {
            Ok(session) => self.idle.put(session),
            Err(outcome) => {
                // The turn starts a program of its own, and tells the user if that fails too.
                tracing::debug!(?outcome, "an agent's program did not start ahead of its turn");
                self.end_waiting().await;
            }
        }
    }

    async fn end_waiting(&self) {
        let is_waiting = self.shared.waiting.lock().is_some();
        if is_waiting && let Err(error) = self.end_now(Vec::new()).await {
            tracing::warn!(%error, "a process was left running");
        }
    }
}
