//! The owners and features in this process, on real folders and a real database, with no API before them.

mod clock;
mod db;
mod order;
mod upgrade;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use respool_agents::AgentKind;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::api::Handlers;
use crate::db::NewThread;
use crate::engine::Owners;
use crate::model::*;

/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

struct Bench {
    owners: Owners,
    features: Handlers,
    events: Receiver<Event>,
    project: PathBuf,
    _runtime: Runtime,
    _root: TempDir,
}

fn params<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

impl Bench {
    fn new() -> Self {
        let (root, runtime) = (tempfile::tempdir().unwrap(), Runtime::new().unwrap());
        let [data, project] = ["data", "project"].map(|name| dunce::canonicalize(root.path()).unwrap().join(name));
        [&data, &project].into_iter().try_for_each(std::fs::create_dir).unwrap();
        let (owners, (sender, events)) = (Owners::new(data, runtime.handle().clone()).unwrap(), mpsc::channel());
        owners.events.listen(move |event| drop(sender.send(event.clone())));
        Self { features: owners.features().0, owners, events, project, _runtime: runtime, _root: root }
    }

    fn thread(&self) -> ThreadId {
        let thread = NewThread::new(folder_text(&self.project).unwrap(), AgentKind::Shell);
        self.features.threads.create_empty(thread, &Cancel::new()).unwrap().summary.id
    }

    fn turn(&self, thread: &ThreadId, script: &str) -> TurnId {
        let turn = self.owners.turns.start(params(json!({"threadId": thread, "text": script}))).unwrap().turn_id;
        loop {
            if let Event::Notification(Notification::TurnEnded { status, .. }) =
                self.events.recv_timeout(PATIENCE).unwrap()
            {
                assert_eq!(status, TurnStatus::Completed);
                return turn;
            }
        }
    }
}
