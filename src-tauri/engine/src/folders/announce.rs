//! Turns the watcher's flood of events into an occasional `folder/changed`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::runtime::Handle;

use crate::model::{Events, Notification};

const GATHERING: Duration = Duration::from_secs(1);

pub fn changes(runtime: &Handle, events: &Events, folder: &str) -> impl Fn() + Send + Sync + use<> {
    let (runtime, events, folder) = (runtime.clone(), events.clone(), folder.to_owned());
    let due = Arc::new(AtomicBool::new(false));
    move || {
        if due.swap(true, Ordering::SeqCst) {
            return;
        }
        let (due, events, folder) = (due.clone(), events.clone(), folder.clone());
        runtime.spawn(async move {
            tokio::time::sleep(GATHERING).await;
            due.store(false, Ordering::SeqCst);
            events.send(Notification::FolderChanged { folder });
        });
    }
}
