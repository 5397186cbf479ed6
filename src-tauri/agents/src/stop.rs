//! Keeping every turn to [`STOP_LIMIT`](crate::STOP_LIMIT).
//!
//! An adapter only asks its program to stop, and waits. [`supervise`] holds the one clock, so no wait in an adapter
//! can make a stop late.

use std::pin::pin;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::watch;

use crate::limits::STOP_PATIENCE;
use crate::process::Cleanup;
use crate::{Control, Outcome};

/// Whether a turn is to stop. Clones share it.
#[derive(Clone, Default)]
pub struct StopSignal(watch::Sender<bool>);

/// What the host sends to a turn.
pub struct Controls {
    /// Everything but stops.
    queue: UnboundedReceiver<Control>,
    pub stop: StopSignal,
}

/// Runs `turn`, and gives it up if it has not returned [`STOP_PATIENCE`] after a stop.
///
/// `cleanup` ends the turn's processes then, and also if this future is dropped.
pub async fn supervise<F: Future<Output = Outcome>>(
    mut from_host: UnboundedReceiver<Control>,
    stop: StopSignal,
    cleanup: Cleanup,
    turn: impl FnOnce(Controls) -> F,
) -> Outcome {
    let (to_turn, queue) = unbounded_channel();
    let relay = async {
        while let Some(control) = from_host.recv().await.filter(|control| *control != Control::Stop) {
            let _ = to_turn.send(control);
        }
    };
    let overdue = async {
        stop.unless_raised(relay).await;
        stop.raise();
        tokio::time::sleep(STOP_PATIENCE).await;
    };
    // It outlives the ending below, since a program whose input closes could exit before its children are found.
    let mut turn = pin!(turn(Controls { queue, stop: stop.clone() }));
    tokio::select! {
        // In this order, so that the turn sees a stop that came before it began.
        biased;
        () = overdue => cleanup.end_overdue().await.map_or_else(Outcome::from, |()| Outcome::Stopped),
        outcome = &mut turn => {
            cleanup.cancel();
            outcome
        }
    }
}

impl StopSignal {
    pub fn raise(&self) {
        self.0.send_replace(true);
    }

    pub fn is_raised(&self) -> bool {
        *self.0.borrow()
    }

    /// Gives `work` up if a stop comes first.
    pub async fn unless_raised<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut raised = self.0.subscribe();
        tokio::select! {
            biased;
            _ = raised.wait_for(|raised| *raised) => None,
            result = work => Some(result),
        }
    }
}

impl Controls {
    /// Safe to cancel. What the host sent before a stop comes before it.
    pub async fn next(&mut self) -> Control {
        let control = self.stop.unless_raised(self.queue.recv()).await.flatten();
        control.or_else(|| self.queue.try_recv().ok()).unwrap_or(Control::Stop)
    }
}
