//! Asks what is to become of the threads that work, before the window closes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use respool_host::link::{LOCAL, Linked};
use serde_json::{Value, json};
use tauri::{AppHandle, Manager, RunEvent, WindowEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind, MessageDialogResult};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::computers::Computers;
use super::inbox::Inbox;

const MOST_NAMED: usize = 8;
const MOST_TITLE_CHARS: usize = 80;
const QUIT_ANYWAY: &str = "Quit anyway";
const KEEP: &str = "Keep working";
const STOP: &str = "Stop and quit";
/// A computer that does not answer must not keep the window open.
const LIST_PATIENCE: Duration = Duration::from_secs(2);
const STOP_PATIENCE: Duration = Duration::from_secs(10);

static ASKING: AtomicBool = AtomicBool::new(false);

/// A thread that works.
struct Work {
    link: Arc<Linked>,
    is_here: bool,
    id: Value,
    label: String,
}

pub fn intercept(app: &AppHandle, event: RunEvent) {
    match event {
        RunEvent::WindowEvent { event: WindowEvent::CloseRequested { api, .. }, .. } => api.prevent_close(),
        // With no code it is the user's wish, and not Respool's own decision.
        RunEvent::ExitRequested { code: None, api, .. } if app.get_webview_window(super::MAIN).is_some() => {
            api.prevent_exit()
        }
        _ => return,
    }
    tauri::async_runtime::spawn(quit(app.clone()));
}

#[tauri::command]
pub async fn quit(app: AppHandle) {
    if ASKING.swap(true, Ordering::SeqCst) {
        return;
    }
    let inbox = app.state::<Arc<Inbox>>();
    inbox.shut();
    if settle_work(&app).await {
        return app.exit(0);
    }
    inbox.reopen();
    ASKING.store(false, Ordering::SeqCst);
}

/// Returns whether the window may close.
async fn settle_work(app: &AppHandle) -> bool {
    let (work, unasked) = working(&app.state::<Arc<Computers>>()).await;
    if work.is_empty() {
        return true;
    }
    let buttons = MessageDialogButtons::YesNoCancelCustom(KEEP.into(), STOP.into(), "Cancel".into());
    let mut question = format!(
        "Still working:\n\n{}\n\n“{KEEP}” closes the window and lets the work go on. It is here when you open Respool \
         again. “{STOP}” stops it, and keeps what was done so far.",
        list(&work)
    );
    if !unasked.is_empty() {
        question += &format!(
            "\n\nWhatever works on {} goes on either way, since no answer comes from there.",
            unasked.join(" or ")
        );
    }
    match ask(app, MessageDialogKind::Info, question, buttons).await {
        MessageDialogResult::Custom(choice) if choice == KEEP => true,
        MessageDialogResult::Custom(choice) if choice == STOP => stop(app, work).await,
        _ => false,
    }
}

/// Also gives the names of the other computers that could not be asked.
async fn working(computers: &Computers) -> (Vec<Work>, Vec<String>) {
    // All are asked before any is waited for.
    let ask = |(computer, link): (_, Arc<Linked>)| {
        (timeout(LIST_PATIENCE, link.call("thread/list", json!({}))), computer, link)
    };
    let (mut work, mut unasked) = (Vec::new(), Vec::new());
    for (list, computer, link) in computers.all().into_iter().map(ask).collect::<Vec<_>>() {
        let is_here = computer.id == LOCAL;
        let Ok(Ok(list)) = list.await else {
            unasked.extend((!is_here).then_some(computer.name));
            continue;
        };
        let place = if is_here { String::new() } else { format!(" (on {})", computer.name) };
        for thread in list["threads"].as_array().into_iter().flatten().filter(|thread| thread["working"] == true) {
            let title: String = thread["title"].as_str().unwrap_or_default().chars().take(MOST_TITLE_CHARS).collect();
            let label = format!("{}{place}", title.replace(char::is_control, " "));
            work.push(Work { link: link.clone(), is_here, id: thread["id"].clone(), label });
        }
    }
    (work, unasked)
}

/// Returns whether the window may close. It asks if a thread could not be stopped, so that none is taken for stopped
/// while it works on.
async fn stop(app: &AppHandle, work: Vec<Work>) -> bool {
    // The host stops all at once, and its agents too, but it may be serving another window.
    let mut has_host_stopped = false;
    if let Some(here) = work.iter().find(|work| work.is_here) {
        let stopped = timeout(STOP_PATIENCE, here.link.call("host/stop", json!({"onlyIfAlone": true})));
        has_host_stopped = matches!(stopped.await, Ok(Ok(_)));
    }
    let mut stopping = JoinSet::new();
    for work in work.into_iter().filter(|work| !(work.is_here && has_host_stopped)) {
        let stopped = timeout(STOP_PATIENCE, work.link.call("turn/stop", json!({"threadId": work.id, "tree": true})));
        stopping.spawn(async move {
            let is_over =
                stopped.await.is_ok_and(|stopped| stopped.err().is_none_or(|error| error.code() == "notFound"));
            (!is_over).then_some(work)
        });
    }
    let left: Vec<_> = stopping.join_all().await.into_iter().flatten().collect();
    if left.is_empty() {
        return true;
    }
    let message =
        format!("These may still be working, since their computer did not confirm the stop:\n\n{}", list(&left));
    let buttons = MessageDialogButtons::OkCancelCustom(QUIT_ANYWAY.into(), "Cancel".into());
    ask(app, MessageDialogKind::Warning, message, buttons).await == MessageDialogResult::Custom(QUIT_ANYWAY.into())
}

async fn ask(
    app: &AppHandle,
    kind: MessageDialogKind,
    text: String,
    buttons: MessageDialogButtons,
) -> MessageDialogResult {
    let mut dialog = app.dialog().message(text).title("Quit Respool?").kind(kind).buttons(buttons);
    if let Some(window) = app.get_webview_window(super::MAIN) {
        dialog = dialog.parent(&window);
    }
    let (sender, choice) = tokio::sync::oneshot::channel();
    dialog.show_with_result(move |choice| drop(sender.send(choice)));
    // The question may stand for hours, and a second `respool` should bring it to the front.
    let inbox = app.state::<Arc<Inbox>>();
    inbox.reopen();
    let choice = choice.await.unwrap_or(MessageDialogResult::Cancel);
    inbox.shut();
    choice
}

fn list(work: &[Work]) -> String {
    let named = work.iter().take(MOST_NAMED).map(|work| format!("• {}", work.label));
    let more = (work.len() > MOST_NAMED).then(|| format!("and {} more", work.len() - MOST_NAMED));
    named.chain(more).collect::<Vec<_>>().join("\n")
}
