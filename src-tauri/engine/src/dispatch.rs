//! Runs calls off the async runtime: those on one thread in the order they came, and all others side by side.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{OwnedRwLockWriteGuard, RwLock, watch};

use crate::api::{self, *};
use crate::{Engine, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Waits for earlier writes, and holds nothing up.
    Reads,
    /// Takes long, and then writes in one transaction that checks for itself. So it holds nothing up either.
    Adds,
    Writes,
}

pub struct Order {
    /// Held for writing while the engine starts, and from when it shuts down. Each call that writes holds it for reading.
    open: Arc<RwLock<()>>,
    /// For each thread, a channel that closes when its newest write is done.
    newest_writes: Mutex<HashMap<String, watch::Receiver<()>>>,
}

impl Order {
    /// No call runs until the guard is dropped.
    pub fn held() -> (Self, Option<OwnedRwLockWriteGuard<()>>) {
        let open = Arc::new(RwLock::new(()));
        (Self { open: open.clone(), newest_writes: Mutex::default() }, open.try_write_owned().ok())
    }

    /// Waits for the writes under way, so that quitting never cuts a restore short, and lets no other call begin.
    pub async fn close(&self) {
        std::mem::forget(self.open.clone().write_owned().await);
    }
}

type Handler = fn(&Arc<Engine>, Value) -> Result<Value>;

fn find(method: &str) -> Option<(Effect, Handler)> {
    macro_rules! lookup {
        ($($effect:ident $name:literal $handler:ident($params:ident) -> $result:ident;)*) => {
            match method {
                $($name => Some((Effect::$effect, |engine, params| encode::<$result>(engine.$handler(decode::<$params>(params)?)?))),)*
                _ => None,
            }
        };
    }
    api::calls!(lookup)
}

impl Engine {
    /// The call takes its place in line at once, and runs to its end even if the future is dropped.
    pub fn call(self: &Arc<Self>, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        // An answer waits for no other call, since a turn waits for it.
        let own_line = params["threadId"].as_str().or(params["requestId"].as_str());
        // A checkout can take minutes, which the calls that have no thread must not wait for.
        let thread = own_line.unwrap_or(if params["worktree"] == true { "worktrees" } else { "" }).to_owned();
        let running = match find(method) {
            Some((effect, handler)) => Ok(self.in_order(thread, effect, move |engine| handler(engine, params))),
            None => Err(ApiError::new(
                ErrorCode::UnknownMethod,
                format!("there is no call named {method:?} in this version; docs/api.md lists the calls"),
            )),
        };
        async move { running?.await }
    }

    pub(crate) fn in_order<T, F>(
        self: &Arc<Self>,
        thread: String,
        effect: Effect,
        work: F,
    ) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Arc<Self>) -> Result<T> + Send + 'static,
    {
        let (unfinished, this) = watch::channel(());
        let mut newest_writes = self.order.newest_writes.lock();
        let earlier = match effect {
            Effect::Reads | Effect::Adds => newest_writes.get(&thread).cloned(),
            Effect::Writes => newest_writes.insert(thread.clone(), this.clone()),
        };
        let engine = self.clone();
        let task = self.runtime.spawn(async move {
            if let Some(mut earlier) = earlier {
                let _closed = earlier.changed().await;
            }
            let open = Some(engine.order.open.clone().read_owned().await).filter(|_| effect == Effect::Writes);
            let worker = engine.clone();
            let result = tokio::task::spawn_blocking(move || work(&worker)).await;
            let mut newest_writes = engine.order.newest_writes.lock();
            if newest_writes.get(&thread).is_some_and(|newest| newest.same_channel(&this)) {
                newest_writes.remove(&thread);
            }
            drop((unfinished, open));
            result
        });
        async move { task.await.and_then(|result| result).map_err(ApiError::bug)? }
    }
}

pub fn decode<T: DeserializeOwned>(params: Value) -> Result<T> {
    let invalid = |cause: String| ApiError::new(ErrorCode::InvalidParams, format!("{cause}; correct the parameters"));
    let params = match params {
        Value::Null => Value::Object(Default::default()),
        Value::Object(_) => params,
        _ => return Err(invalid("`params` must be an object".into())),
    };
    serde_path_to_error::deserialize(params).map_err(|error| invalid(error.to_string()))
}

fn encode<T: Serialize>(result: T) -> Result<Value> {
    serde_json::to_value(result).map_err(ApiError::bug)
}
