//! A window's link to one computer's host, kept up for as long as it is wanted.

mod aliases;
mod askpass;
mod failure;
mod forward;
mod keeper;
mod ssh;
mod state;
mod status;

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::Mutex;
use respool_engine::api::{ApiError, ErrorCode};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::AbortHandle;

pub use self::aliases::aliases;
pub use self::askpass::{answer_ssh, is_askpass};
use self::forward::Forwards;
use self::keeper::Keeper;
pub use self::state::*;
use self::status::Status;
use crate::client::CallError;
use crate::place::Programs;

pub const LOCAL: &str = "local";

/// What all the links of a window share.
pub struct Setup {
    data: PathBuf,
    programs: Programs,
    ssh: Box<dyn Fn() -> Command + Send + Sync>,
    /// The name that each host that is connected goes by, by its `runId`.
    names: Mutex<HashMap<String, String>>,
}

impl Setup {
    /// `ssh` gives that program with the user's variables, and may block. `programs.own` must act on [`is_askpass`].
    pub fn new(data: PathBuf, programs: Programs, ssh: impl Fn() -> Command + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { data, programs, ssh: Box::new(ssh), names: Mutex::default() })
    }
}

/// What `ssh` is given as the computer's name.
#[derive(Clone, PartialEq, Eq)]
pub struct SshName(String);

impl SshName {
    pub fn new(name: &str) -> Result<Self, ApiError> {
        let name = name.trim();
        let refuse = |why: &str| {
            let way_out =
                "give a name as `ssh` takes it: user@host, ssh://user@host:port, or an alias from ~/.ssh/config";
            Err(ApiError::new(ErrorCode::InvalidParams, format!("{why}; {way_out}")))
        };
        if name.is_empty() {
            return refuse("the name is empty");
        }
        if name.contains(|char: char| char.is_whitespace() || char.is_control()) {
            return refuse("a name has no spaces, and options go in ~/.ssh/config");
        }
        // A ProxyCommand is given the user and the host as arguments of their own.
        if name.split(['@', '/']).any(|part| part.starts_with('-')) {
            return refuse("a name cannot begin with a dash");
        }
        Ok(Self(name.into()))
    }

    pub fn id(&self) -> String {
        format!("ssh:{}", self.0)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub enum Route {
    Local,
    /// One that `is_new` is not tried again by itself until it has connected once.
    Ssh {
        name: SshName,
        is_new: bool,
    },
}

/// The link ends when this is dropped. That ends nothing on the computer.
pub struct Linked {
    status: Arc<Status>,
    keeper: AbortHandle,
    forwards: Forwards,
}

impl Linked {
    /// Call it within the runtime. `hear` gets each notification, and must not block.
    pub fn start(setup: Arc<Setup>, route: Route, hear: impl Fn(Value) + Send + Sync + 'static) -> Self {
        let status = Arc::new(match &route {
            Route::Local => Status::new(LOCAL.into(), "This computer".into(), "this computer's host".into()),
            Route::Ssh { name, .. } => Status::new(name.id(), name.0.clone(), name.0.clone()),
        });
        let client_id = uuid::Uuid::new_v4().to_string();
        let keeper =
            tokio::spawn(Keeper { setup, route, client_id, status: status.clone(), hear: Box::new(hear) }.run());
        Self { status, keeper: keeper.abort_handle(), forwards: Forwards::default() }
    }

    pub fn watch(&self) -> watch::Receiver<Computer> {
        self.status.shown.subscribe()
    }

    /// Takes its place in line at once. It is never sent twice, nor kept for a later connection.
    pub fn call(&self, method: &str, params: Value) -> impl Future<Output = Result<Value, CallError>> + use<> {
        let sent = self.status.connection.lock().as_ref().and_then(|connection| connection.call(method, params));
        let sent = sent.ok_or_else(|| {
            let message =
                format!("there is no link to {}, so nothing was sent; try again once it is back", self.status.name);
            ApiError::new(ErrorCode::Unreachable, message)
        });
        async move { sent?.await }
    }

    /// Returns a port on this computer's loopback that leads to `port` on that one's, for as long as the link is kept.
    pub async fn forward(&self, port: u16) -> Result<u16, CallError> {
        // So that a server which has gone is told of here, and not by a blank page.
        let tried = self.call("tunnel/open", json!({"port": port})).await?;
        self.call("tunnel/close", tried).await?;
        Ok(self.forwards.add(&self.status, port).await.map_err(ApiError::bug)?)
    }

    /// Tries now, if the link is down.
    pub fn connect(&self) {
        self.status.try_now.notify_waiters();
    }

    /// `None` gives up connecting. An answer to a question that has gone is dropped.
    pub fn answer(&self, question: u64, answer: Option<String>) {
        self.status.answer(question, answer);
    }

    /// Accepts the offer to copy `respool-host` there.
    pub fn install(&self) {
        self.status.copy_now.notify_waiters();
    }

    /// Has the host make way for one of this version, unless anything works.
    pub fn update(&self) -> impl Future<Output = Result<(), CallError>> + use<> {
        let status = self.status.clone();
        status.wants_update.store(true, Ordering::SeqCst);
        let stopped = self.call("host/stop", json!({"onlyIfIdle": true, "restart": true}));
        async move {
            let refusal = stopped.await.err().filter(|error| error.code() != "linkLost");
            refusal.inspect(|_| status.wants_update.store(false, Ordering::SeqCst)).map_or(Ok(()), Err)
        }
    }
}

impl Drop for Linked {
    fn drop(&mut self) {
        self.keeper.abort();
    }
}
