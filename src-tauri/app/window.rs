//! The window: a page, and the few commands that it can call.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use respool_engine::Engine;
use respool_engine::api::{ApiError, ErrorCode, Notification};
use serde_json::Value;
use tauri::ipc::{Channel, Response};
use tauri::{App, AppHandle, Manager, RunEvent, State, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

/// Far more than a prompt can take, and little enough to hand to the page.
const MAX_DROPPED_MB: u64 = 50;

/// The page's ear, once it has subscribed.
#[derive(Clone, Default)]
struct Listener(Arc<Mutex<Option<Channel<Notification>>>>);

pub fn run() -> crate::Outcome {
    check_display()?;
    let listener = Listener::default();
    let page = listener.clone();
    let engine = Engine::open(tauri::async_runtime::handle().inner().clone(), move |notification| {
        if let Some(channel) = &*page.0.lock().unwrap_or_else(PoisonError::into_inner) {
            // A page that is closing or reloading reads everything afresh anyway.
            let _ = channel.send(notification);
        }
    });
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(listener)
        .invoke_handler(tauri::generate_handler![call, subscribe, pick_folder, read_dropped_file])
        .build(tauri::generate_context!())?;
    match engine {
        Ok(engine) => {
            app.manage(engine.clone());
            let shown = show(app);
            engine.shut_down();
            shown
        }
        Err(error) => {
            // Started from a launcher, there is no terminal to read this in.
            crate::report(&error);
            let dialog = app.dialog().message(error.to_string()).title("Respool cannot start");
            dialog.kind(MessageDialogKind::Error).show(|_| std::process::exit(1));
            app.run(|_, _| {});
            Ok(())
        }
    }
}

/// GTK would panic without one.
fn check_display() -> Result<(), &'static str> {
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        return Err("there is no display to open the window on; start Respool from a desktop session, \
                    check DISPLAY or WAYLAND_DISPLAY, or use `respool serve`, which needs none");
    }
    Ok(())
}

fn show(app: App) -> crate::Outcome {
    WebviewWindowBuilder::new(&app, "main", WebviewUrl::default())
        .title("Respool")
        .inner_size(1180.0, 780.0)
        .min_inner_size(720.0, 480.0)
        .on_navigation(is_own_page)
        .build()?;
    let handle = app.handle().clone();
    tauri::async_runtime::spawn(async move {
        if crate::asked_to_quit().await.is_ok() {
            handle.exit(0);
        }
    });
    app.run_return(|_: &AppHandle, _: RunEvent| {});
    Ok(())
}

/// A link in a reply must never replace the page, which can call the API.
fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri"
        || url.host_str() == Some("tauri.localhost")
        || (tauri::is_dev() && url.host_str() == Some("localhost"))
}

#[tauri::command]
async fn call(engine: State<'_, Arc<Engine>>, method: String, params: Value) -> Result<Value, ApiError> {
    engine.call(&method, params).await
}

#[tauri::command]
fn subscribe(listener: State<'_, Listener>, channel: Channel<Notification>) {
    *listener.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(channel);
}

/// Returns `None` if the user cancels.
#[tauri::command]
async fn pick_folder(window: WebviewWindow) -> Result<Option<String>, ApiError> {
    let (sender, picked) = tokio::sync::oneshot::channel();
    window.dialog().file().set_title("Open a folder").set_parent(&window).pick_folder(move |folder| {
        let _ = sender.send(folder);
    });
    let Some(folder) = picked.await.ok().flatten() else { return Ok(None) };
    let folder = folder.into_path().map_err(|error| ApiError::new(ErrorCode::FolderUnavailable, error.to_string()))?;
    respool_engine::folder_text(&folder).map(Some)
}

/// A drop gives the page only paths.
#[tauri::command]
async fn read_dropped_file(path: PathBuf) -> Result<Response, String> {
    let refuse = |why: String| format!("could not attach {}: {why}", path.display());
    let metadata = tokio::fs::metadata(&path).await.map_err(|error| refuse(error.to_string()))?;
    if !metadata.is_file() {
        return Err(refuse("it is not a file".into()));
    }
    if metadata.len() > MAX_DROPPED_MB * 1_000_000 {
        return Err(refuse(format!("it is over {MAX_DROPPED_MB} MB; scale it down")));
    }
    tokio::fs::read(&path).await.map(Response::new).map_err(|error| refuse(error.to_string()))
}
