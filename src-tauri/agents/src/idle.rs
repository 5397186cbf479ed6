//! Looking after an agent's program between turns.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::process::Exit;

/// Overrides [`IDLE_LIMIT`].
const IDLE_VARIABLE: &str = "RESPOOL_AGENT_IDLE_SECONDS";
/// How long a program is kept with nothing to do. Each holds from 100 to 600 MB, and starts again in a few seconds.
const IDLE_LIMIT: Duration = Duration::from_secs(5 * 60);

/// A running program with no turn.
pub trait Resting: Send + Sized + 'static {
    /// Deals with the next thing that the program says. Must be safe to cancel.
    fn listen(&mut self) -> impl Future<Output = Result<(), Exit>> + Send;

    /// Whether quitting would lose something. Asked each time that the limit passes.
    fn has_work(&mut self) -> impl Future<Output = bool> + Send;

    /// Ends the program. What its commands left running stays, as background work.
    fn quit(self) -> impl Future<Output = ()> + Send;

    /// Ends the program and everything that came of it.
    fn abort(self) -> impl Future<Output = ()> + Send;
}

/// Holds a thread's program between turns. It is empty during one, which has the program to itself.
pub struct Idle<S>(Mutex<Option<Watch<S>>>);

struct Watch<S> {
    recall: oneshot::Sender<()>,
    watcher: JoinHandle<Option<S>>,
}

impl<S> Default for Idle<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<S: Resting> Idle<S> {
    pub fn put(&self, session: S) {
        let (recall, recalled) = oneshot::channel();
        *self.0.lock() = Some(Watch { recall, watcher: tokio::spawn(watch(session, recalled)) });
    }

    /// Takes the program back, unless it has ended.
    pub async fn take(&self) -> Option<S> {
        let Watch { recall, watcher } = self.0.lock().take()?;
        drop(recall);
        watcher.await.ok().flatten()
    }

    /// Takes the program back if it `fits` the next turn, and ends it if not.
    pub async fn take_if(&self, fits: impl FnOnce(&S) -> bool) -> Option<S> {
        let session = self.take().await?;
        if fits(&session) {
            return Some(session);
        }
        session.quit().await;
        None
    }

    pub async fn quit(&self) {
        self.take_if(|_| false).await;
    }
}

async fn watch<S: Resting>(mut session: S, mut recalled: oneshot::Receiver<()>) -> Option<S> {
    let seconds = std::env::var(IDLE_VARIABLE).ok().and_then(|seconds| seconds.parse().ok());
    let limit = seconds.map_or(IDLE_LIMIT, Duration::from_secs);
    let mut wait = limit;
    loop {
        tokio::select! {
            // What has arrived goes first, so that a program that has died is not handed to a turn.
            biased;
            heard = session.listen() => if heard.is_err() {
                session.abort().await;
                return None;
            },
            _ = &mut recalled => return Some(session),
            () = tokio::time::sleep(wait) => {
                if !session.has_work().await {
                    session.quit().await;
                    return None;
                }
                wait = limit.max(Duration::from_secs(1));
            }
        }
    }
}
