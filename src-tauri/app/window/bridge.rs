//! Carries calls from the page, and notifications to it.

use std::sync::Arc;

use parking_lot::Mutex;
use respool_engine::Engine;
use respool_engine::api::{ApiError, ErrorCode, Notification};
use serde_json::Value;
use tauri::State;
use tauri::ipc::Channel;

/// The page's ear, once it has subscribed.
#[derive(Clone, Default)]
pub struct Listener(Arc<Mutex<Option<Channel<Notification>>>>);

impl Listener {
    pub fn send(&self, notification: Notification) {
        if let Some(channel) = &*self.0.lock() {
            // A page that is closing or reloading reads everything afresh anyway.
            let _ = channel.send(notification);
        }
    }
}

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
pub async fn call(engine: State<'_, Arc<Engine>>, method: String, params: Value) -> Result<Value, ApiError> {
    let params = serde_json::value::to_raw_value(&params);
    engine.call(&method, params.map_err(|error| ApiError::new(ErrorCode::InvalidParams, error.to_string()))?).await
}

#[tauri::command]
pub fn subscribe(listener: State<'_, Listener>, channel: Channel<Notification>) {
    *listener.0.lock() = Some(channel);
}

#[tauri::command]
pub fn subscribe_to_folders(folders: State<'_, Folders>, channel: Channel<String>) {
    let before = std::mem::replace(&mut *folders.0.lock(), Delivery::Listening(channel));
    if let Delivery::Waiting(Some(folder)) = before {
        folders.open(folder);
    }
}
