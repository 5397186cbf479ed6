//! Looking after an agent's program between turns.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::{Shared, Status};
use crate::process::{Exit, Group, Scope};

/// Overrides [`IDLE_LIMIT`].
const IDLE_VARIABLE: &str = "RESPOOL_AGENT_IDLE_SECONDS";
/// How long a program is kept with nothing to do. Each holds from 100 to 600 MB, and starts again in a few seconds.
const IDLE_LIMIT: Duration = Duration::from_secs(5 * 60);

/// A thread's running program.
pub trait Running: Send + Sized + 'static {
    fn shared(&self) -> &Arc<Shared>;

    fn group(&self) -> Arc<Group>;

    /// The program and its helpers, without what its turns left running.
    fn scope(&self) -> Scope {
        Scope::AttachedTo(self.group())
    }

    /// Deals with the next thing that the program says between turns. Must be safe to cancel.
    fn listen(&mut self) -> impl Future<Output = Result<(), Exit>> + Send;

    /// Whether quitting would lose something. Asked each time that the limit passes.
    fn has_work(&mut self) -> impl Future<Output = bool> + Send;

    /// Ends the program. What its commands left running stays, as background work.
    fn quit(self) -> impl Future<Output = ()> + Send {
        end(self.scope(), self)
    }

    /// Ends the program and everything that came of it.
    fn abort(self) -> impl Future<Output = ()> + Send {
        end(Scope::Offspring(self.group()), self)
    }
}

async fn end(scope: Scope, session: impl Running) {
    let (shared, group) = (session.shared().clone(), session.group());
    // The status may be that of a newer program by now.
    let own_status = || Some(shared.status.lock()).filter(|status| status.program.iter().all(|own| own.is_of(&group)));
    own_status().into_iter().for_each(|mut status| status.wanted_turn = None);
    shared.family.end_or_log(scope).await;
    own_status().into_iter().for_each(|mut status| *status = Status::default());
}

/// Holds a thread's program between turns. It is empty during one, which has the program to itself.
pub struct Idle<S>(Mutex<Option<Watcher<S>>>);

struct Watcher<S> {
    /// Dropping it asks for the program back. A message also says that the caller is ending the program.
    recall: oneshot::Sender<()>,
    task: JoinHandle<Option<S>>,
}

/// Keeps the input of a program open while it is being ended, so that its children are found before it exits.
pub struct Released<S>(Option<JoinHandle<Option<S>>>);

impl<S> Default for Idle<S> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<S: Running> Idle<S> {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_none()
    }

    pub fn put(&self, session: S) {
        let (recall, recalled) = oneshot::channel();
        let displaced = self.0.lock().replace(Watcher { recall, task: tokio::spawn(watch(session, recalled)) });
        // A cut and a turn that overlap each have a program.
        if let Some(watcher) = displaced {
            tokio::spawn(async {
                if let Some(session) = watcher.take_back().await {
                    session.quit().await;
                }
            });
        }
    }

    /// Takes the program back, unless it has ended.
    pub async fn take(&self) -> Option<S> {
        let watcher = self.0.lock().take()?;
        watcher.take_back().await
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

    /// Leaves the program to a caller that ends it. Unlike [`Self::take`], this waits for nothing.
    pub(super) fn release(&self) -> Released<S> {
        Released(self.0.lock().take().map(|Watcher { recall, task }| {
            let _ = recall.send(());
            task
        }))
    }
}

impl<S> Watcher<S> {
    async fn take_back(self) -> Option<S> {
        drop(self.recall);
        self.task.await.ok().flatten()
    }
}

impl<S> Released<S> {
    /// Once this returns, nothing more that the program said is acted on.
    pub async fn finish(self) {
        if let Some(task) = self.0 {
            task.abort();
            let _ = task.await;
        }
    }
}

async fn watch<S: Running>(mut session: S, mut recalled: oneshot::Receiver<()>) -> Option<S> {
    let seconds = std::env::var(IDLE_VARIABLE).ok().and_then(|seconds| seconds.parse().ok());
    let limit = seconds.map_or(IDLE_LIMIT, Duration::from_secs);
    let mut wait = limit;
    loop {
        tokio::select! {
            // What has arrived goes first, so that a program that has died is not handed to a turn.
            biased;
            heard = session.listen() => if heard.is_err() {
                // A program that was released did not crash, so what it detached may stay.
                if recalled.try_recv().is_err() {
                    session.abort().await;
                }
                return None;
            },
            _ = &mut recalled => return Some(session),
            () = tokio::time::sleep(wait) => {
                // Nobody asked for what came of a program that never had a turn.
                if session.shared().waiting.lock().is_some() {
                    session.abort().await;
                    return None;
                }
                if !session.has_work().await {
                    session.quit().await;
                    return None;
                }
                wait = limit.max(Duration::from_secs(1));
            }
        }
    }
}
