//! Runs calls off the async runtime: those in the same queue in order of arrival, and all others side by side.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::time::{timeout, timeout_at};

use crate::model::{ApiError, Cancel, ErrorCode, Result};

/// How long a stop lets the calls before it run on, before it cancels them.
const STOP_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Waits for earlier writes, and holds nothing up.
    Reads,
    /// Takes long, and then writes in one transaction that checks for itself. So it holds nothing up either.
    Adds,
    Writes,
    /// Writes. If it makes a worktree, which can take minutes, it does so in a line of its own.
    MayCheckOut,
    /// Writes, and cancels the earlier writes that would keep it waiting.
    Stops,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Open,
    Closed,
}

pub struct Order {
    runtime: Handle,
    quitting: Cancel,
    /// Each call holds a receiver for as long as it is under way.
    phase: watch::Sender<Phase>,
    /// Those with a write under way: one for each thread, and one for the calls that name none.
    lines: Mutex<HashMap<String, Line>>,
}

#[derive(Clone)]
struct Line {
    /// Closes when the newest write is done.
    newest_write: watch::Receiver<()>,
    /// Shared by the writes since the last stop.
    cancel: Cancel,
}

impl Order {
    /// No call runs until it is opened.
    pub fn new(runtime: Handle, quitting: Cancel) -> Self {
        Self { runtime, quitting, phase: watch::Sender::new(Phase::Starting), lines: Mutex::default() }
    }

    pub fn open(&self) {
        self.phase.send_if_modified(|phase| {
            let was_starting = *phase == Phase::Starting;
            if was_starting {
                *phase = Phase::Open;
            }
            was_starting
        });
    }

    /// Refuses the calls that come from now on.
    pub fn close(&self) {
        self.phase.send_replace(Phase::Closed);
    }

    pub fn is_writing(&self) -> bool {
        !self.lines.lock().is_empty()
    }

    /// Waits for the calls that are under way. Call it from outside the async runtime.
    pub fn wait(&self, deadline: Instant) {
        let _ = self.runtime.block_on(async { timeout_at(deadline.into(), self.phase.closed()).await });
    }

    pub fn run<T, F>(
        self: &Arc<Self>,
        name: String,
        effect: Effect,
        work: F,
    ) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Cancel) -> Result<T> + Send + 'static,
    {
        let ((unfinished, this), mut phase) = (watch::channel(()), self.phase.subscribe());
        let (came_in, mut lines) = (*phase.borrow(), self.lines.lock());
        let (earlier, writes) = (lines.get(&name).cloned(), !matches!(effect, Effect::Reads | Effect::Adds));
        let shared = earlier.as_ref().filter(|_| writes && effect != Effect::Stops).map(|line| line.cancel.clone());
        let cancel = shared.unwrap_or_else(|| self.quitting.child_token());
        if writes {
            lines.insert(name.clone(), Line { newest_write: this.clone(), cancel: cancel.clone() });
        }
        let order = self.clone();
        let task = self.runtime.spawn(async move {
            // One that came while Respool started must not run if it quit before it had put the last run right.
            let is_open = came_in == Phase::Open
                || phase.wait_for(|phase| *phase != Phase::Starting).await.is_ok_and(|phase| *phase == Phase::Open);
            if let Some(Line { mut newest_write, cancel }) = earlier {
                if effect == Effect::Stops && timeout(STOP_PATIENCE, newest_write.changed()).await.is_err() {
                    cancel.cancel();
                }
                let _closed = newest_write.changed().await;
            }
            let result = if is_open {
                tokio::task::spawn_blocking(move || work(&cancel)).await
            } else {
                Ok(Err(ApiError::new(ErrorCode::Stopped, "Respool is quitting, so nothing was done; start it again")))
            };
            let mut lines = order.lines.lock();
            if lines.get(&name).is_some_and(|line| line.newest_write.same_channel(&this)) {
                lines.remove(&name);
            }
            drop((unfinished, phase));
            result
        });
        async move { task.await.and_then(|result| result).map_err(ApiError::bug)? }
    }
}
