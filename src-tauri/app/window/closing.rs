//! Asks before quitting while threads work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use respool_engine::Engine;
use tauri::{AppHandle, Manager, RunEvent, WindowEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};

const MOST_NAMED: usize = 8;

static ASKING: AtomicBool = AtomicBool::new(false);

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
    // A database that cannot be read must not keep the window open.
    let list = app.state::<Arc<Engine>>().call("thread/list", Box::default()).await.unwrap_or_default();
    let working = list["threads"].as_array().into_iter().flatten().filter(|thread| thread["working"] == true);
    let titles: Vec<_> = working.filter_map(|thread| thread["title"].as_str()).collect();
    if titles.is_empty() {
        return app.exit(0);
    }
    let mut dialog = app.dialog().message(warning(&titles)).title("Quit Respool?").kind(MessageDialogKind::Warning);
    if let Some(window) = app.get_webview_window(super::MAIN) {
        dialog = dialog.parent(&window);
    }
    let buttons = MessageDialogButtons::OkCancelCustom("Stop and quit".into(), "Keep working".into());
    dialog.buttons(buttons).show(move |confirmed| {
        ASKING.store(false, Ordering::SeqCst);
        if confirmed {
            app.exit(0);
        }
    });
}

fn warning(titles: &[&str]) -> String {
    let count = if titles.len() == 1 { "A thread is".into() } else { format!("{} threads are", titles.len()) };
    let named = titles.iter().take(MOST_NAMED).map(|title| format!("• {title}")).collect::<Vec<_>>().join("\n");
    format!(
        "{count} still working:\n\n{named}\n\nQuitting stops the work. What was done so far is kept, with a checkpoint."
    )
}
