//! Tells the user of a thread's news while no window does.

use std::env;
use std::sync::Arc;

use respool_engine::Engine;
use respool_engine::api::{Notification, ThreadId, TurnStatus};
use serde_json::json;
use serde_json::value::to_raw_value;
use tokio::sync::mpsc::UnboundedReceiver;

pub struct News {
    thread: ThreadId,
    text: &'static str,
}

pub fn news_in(notification: &Notification) -> Option<News> {
    let (thread, text) = match notification {
        Notification::RequestOpened { thread_id, .. } => (thread_id, "Waiting for you"),
        Notification::TurnEnded { thread_id, status: TurnStatus::Completed, .. } => (thread_id, "Finished its turn"),
        Notification::TurnEnded { thread_id, status: TurnStatus::Failed, .. } => (thread_id, "Its turn failed"),
        // A turn is stopped by the user, who knows.
        _ => return None,
    };
    Some(News { thread: thread.clone(), text })
}

pub async fn announce(engine: Arc<Engine>, mut heard: UnboundedReceiver<News>) {
    let has_session = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"].iter().any(|name| env::var_os(name).is_some());
    if cfg!(target_os = "linux") && !has_session {
        return;
    }
    while let Some(News { thread, text }) = heard.recv().await {
        let params = to_raw_value(&json!({"threadIds": [thread]})).unwrap_or_default();
        let list = engine.call("thread/list", params).await.unwrap_or_default();
        let Some(title) = list["threads"][0]["title"].as_str().map(String::from) else { continue };
        let show =
            move || notify_rust::Notification::new().appname("Respool").summary(&title).body(text).show().is_ok();
        // A server has nothing to show it on. The thread is marked as unread either way.
        let _ = tokio::task::spawn_blocking(show).await;
    }
}
