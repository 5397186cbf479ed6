//! Turns the watcher's flood of events into an occasional `folder/changed`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Engine;
use crate::api::Notification;

const GATHERING: Duration = Duration::from_secs(1);

impl Engine {
    pub(super) fn announcer_of_changes(&self, folder: &str) -> impl Fn() + Send + Sync + use<> {
        let (runtime, listener, folder) = (self.runtime.clone(), self.listener.clone(), folder.to_owned());
        let due = Arc::new(AtomicBool::new(false));
        move || {
            if due.swap(true, Ordering::SeqCst) {
                return;
            }
            let (due, listener, folder) = (due.clone(), listener.clone(), folder.clone());
            runtime.spawn(async move {
                tokio::time::sleep(GATHERING).await;
                due.store(false, Ordering::SeqCst);
                listener(Notification::FolderChanged { folder });
            });
        }
    }
}
