//! Carries calls from the page, and news to it.

use std::sync::Arc;

use parking_lot::Mutex;
use respool_host::CallError;
use serde_json::Value;
use tauri::State;
use tauri::ipc::Channel;

use super::computers::{Computers, News};

/// The folders that were named on a command line. The latest waits until the page listens.
pub struct Folders(Mutex<Delivery>);

enum Delivery {
    Waiting(Option<String>),
    Listening(Channel<String>),
}

impl Folders {
    pub fn waiting_with(folder: Option<String>) -> Self {
        Self(Mutex::new(Delivery::Waiting(folder)))
    }

    pub fn open(&self, folder: String) {
        match &mut *self.0.lock() {
            Delivery::Waiting(waiting) => *waiting = Some(folder),
            Delivery::Listening(page) => drop(page.send(folder)),
        }
    }
}

#[tauri::command]
pub async fn call(
    computers: State<'_, Arc<Computers>>,
    computer: String,
    method: String,
    params: Value,
) -> Result<Value, CallError> {
    // Not in one expression, which would keep a removed computer's link up until the answer came.
    let answer = computers.get(&computer)?.call(&method, params);
    answer.await
}

#[tauri::command]
pub fn subscribe(computers: State<'_, Arc<Computers>>, channel: Channel<News>) {
    computers.subscribe(channel);
}

#[tauri::command]
pub fn subscribe_to_folders(folders: State<'_, Folders>, channel: Channel<String>) {
    let before = std::mem::replace(&mut *folders.0.lock(), Delivery::Listening(channel));
    if let Delivery::Waiting(Some(folder)) = before {
        folders.open(folder);
    }
}
