//! Connects, stays connected, and tries again.

use std::cmp::Ordering;
use std::sync::{Arc, atomic};
use std::time::{Duration, Instant, SystemTime};

use semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};

use super::failure::Failure;
use super::ssh::Session;
use super::state::{HostAge, Link};
use super::status::{Status, new_number};
use super::{Route, Setup};
use crate::client::{self, Connection, Ending};
use crate::place::own_version;
use crate::socket::Stream;

const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A link that has held this long starts the waits afresh.
const STEADY: Duration = Duration::from_secs(10);
/// Four of the host's heartbeats. Those of `ssh` would not do: a shared connection has its own settings.
const SILENCE: Duration = Duration::from_secs(20);
/// A host may have a large database to upgrade before it says anything.
const START_PATIENCE: Duration = Duration::from_secs(120);

pub struct Keeper {
    pub setup: Arc<Setup>,
    pub route: Route,
    /// The same for each of its connections.
    pub client_id: String,
    pub status: Arc<Status>,
    pub hear: Box<dyn Fn(Value) + Send + Sync>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hello {
    version: String,
    run_id: String,
    #[serde(default)]
    calls: Vec<String>,
}

/// How the last try went.
#[derive(Default)]
struct Past {
    connected_at: Option<Instant>,
    has_ever_connected: bool,
    has_hung: bool,
}

/// Frees the host's name, and takes the connection out of use.
struct InUse<'a>(&'a Keeper, String);

impl Drop for InUse<'_> {
    fn drop(&mut self) {
        self.0.setup.names.lock().remove(&self.1);
        self.0.status.connection.lock().take();
    }
}

impl Keeper {
    pub async fn run(self) {
        let (mut past, mut wait) = (Past::default(), FIRST_WAIT);
        loop {
            let Failure { problem, may_pass, has_hung } = self.try_once(&mut past).await;
            past.has_hung = has_hung;
            if past.connected_at.take().is_some_and(|then| then.elapsed() > STEADY) {
                wait = FIRST_WAIT;
            }
            if self.status.wants_update.load(atomic::Ordering::SeqCst) {
                self.status.show(Link::Connecting { problem: None });
                continue;
            }
            let is_on_trial = matches!(self.route, Route::Ssh { is_new: true, .. }) && !past.has_ever_connected;
            let retries = may_pass && !is_on_trial;
            let retry_at = (SystemTime::now() + wait).duration_since(SystemTime::UNIX_EPOCH).ok().filter(|_| retries);
            let asked = self.status.try_now.notified();
            self.status
                .show(Link::Down { problem: problem.clone(), retry_at: retry_at.map(|at| at.as_millis() as u64) });
            let was_asked = tokio::select! {
                () = asked => true,
                () = tokio::time::sleep(wait), if retries => false,
            };
            wait = if was_asked { FIRST_WAIT } else { LONGEST_WAIT.min(wait * 2) };
            self.status.show(Link::Connecting { problem: retries.then_some(problem) });
        }
    }

    async fn try_once(&self, past: &mut Past) -> Failure {
        let wants_update = self.status.wants_update.swap(false, atomic::Ordering::SeqCst);
        let name = &self.status.name;
        match &self.route {
            Route::Local => match client::reach(&self.setup.programs, &self.setup.data).await {
                Ok(stream) => self.stay(stream, past).await.map_or_else(|failure| failure, Failure::of_local_ending),
                Err(error) => Failure::lasting(format!("The host could not start: {error}.")),
            },
            Route::Ssh { name: ssh_name, .. } => {
                let opened = Session::open(&self.setup, ssh_name, &self.status, past.has_hung, wants_update).await;
                let (session, stream) = match opened {
                    Ok(opened) => opened,
                    Err(failure) => return failure,
                };
                match self.stay(stream, past).await {
                    Ok(Ending::Closed) if past.connected_at.is_none() => Failure::of_start(name, &session.end().await),
                    Ok(ending) => Failure::of_ending(name, ending),
                    Err(failure) => failure,
                }
            }
        }
    }

    async fn stay(&self, stream: Stream, past: &mut Past) -> Result<Ending, Failure> {
        let is_far = !matches!(self.route, Route::Local);
        let (connection, outgoing) = Connection::new(self.status.name.clone());
        let connection = Arc::new(connection);
        let wishes = json!({"deltas": true, "heartbeat": is_far, "window": true, "clientId": self.client_id});
        let hello = connection.call("host/hello", wishes);
        let silences = if is_far { [START_PATIENCE, SILENCE] } else { [Duration::MAX; 2] };
        let mut running = Box::pin(connection.run(outgoing, stream, silences, &self.hear));
        let hello = tokio::select! {
            biased;
            ending = &mut running => return Ok(ending),
            hello = async { serde_json::from_value::<Hello>(hello?.await.ok()?).ok() } => hello,
        };
        let Some(Hello { version, run_id, calls }) = hello else { return Ok(Ending::Garbled) };
        let _in_use = self.take_name(run_id)?;
        *self.status.connection.lock() = Some(connection.clone());
        (past.connected_at, past.has_ever_connected) = (Some(Instant::now()), true);
        let (age, notice) = self.compare(&version);
        self.status.show(Link::Connected { connection: new_number(), version, age, notice, calls });
        Ok(running.await)
    }

    /// Its threads would be listed twice otherwise. What another host claims cannot keep this computer's out.
    fn take_name(&self, run_id: String) -> Result<InUse<'_>, Failure> {
        let mut names = self.setup.names.lock();
        if let (Some(other), Route::Ssh { .. }) = (names.get(&run_id), &self.route) {
            let name = &self.status.name;
            return Err(Failure::lasting(format!(
                "{name} leads to {other}, whose threads are listed already. Remove {name}, or use another name."
            )));
        }
        names.insert(run_id.clone(), self.status.name.clone());
        Ok(InUse(self, run_id))
    }

    fn compare(&self, version: &str) -> (HostAge, Option<String>) {
        let (ours, host) = match self.route {
            Route::Local => (own_version(), "The host on this computer".to_owned()),
            Route::Ssh { .. } => (own_version(), format!("The host on {}", self.status.name)),
        };
        match Version::parse(version).map_or(Ordering::Less, |theirs| theirs.cmp_precedence(&ours)) {
            Ordering::Equal => (HostAge::Same, None),
            Ordering::Less => (
                HostAge::Older,
                Some(format!(
                    "{host} is Respool {version}, older than this window's {ours}. Its threads work, and what it \
                     lacks is hidden until it is restarted as the new version."
                )),
            ),
            Ordering::Greater => (
                HostAge::Newer,
                Some(format!(
                    "{host} is Respool {version}, newer than this window's {ours}. Its threads work. To use all that \
                     it offers, open a window of that version."
                )),
            ),
        }
    }
}
