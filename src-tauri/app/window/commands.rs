//! What the page needs of the desktop: pickers, dropped files, notifications, zoom and the title.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use respool_engine::api::{ApiError, ErrorCode};
use tauri::ipc::Response;
use tauri::{AppHandle, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_notification::NotificationExt;

use super::TITLE;

/// Far more than a prompt can take, and little enough to hand to the page.
const MAX_DROPPED_MB: u64 = 50;

/// Returns `None` if the user cancels.
#[tauri::command]
pub async fn pick_folder(window: WebviewWindow) -> Result<Option<String>, ApiError> {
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
pub async fn read_dropped_file(path: PathBuf) -> Result<Response, String> {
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

/// Asks where to, so the page can write no file unseen. Returns false if the user cancels.
#[tauri::command]
pub async fn save_text(window: WebviewWindow, name: String, text: String) -> Result<bool, String> {
    let (sender, picked) = tokio::sync::oneshot::channel();
    let name = name.replace(|char: char| char.is_control() || r#"/\:*?"<>|"#.contains(char), " ");
    window.dialog().file().set_title("Save as").set_file_name(name.trim()).set_parent(&window).save_file(move |file| {
        let _ = sender.send(file);
    });
    let Some(file) = picked.await.ok().flatten() else { return Ok(false) };
    let path = file.into_path().map_err(|error| error.to_string())?;
    let target = path.clone();
    let written =
        tokio::task::spawn_blocking(move || replace(&target, &text)).await.map_err(io::Error::other).flatten();
    written.map(|()| true).map_err(|error| format!("could not save {} ({error}); pick another place", path.display()))
}

/// All or nothing, and in the place of a symlink rather than through it.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".respool-").make_in(path.parent().unwrap_or(path), create)?;
    file.write_all(text.as_bytes()).and_then(|()| file.as_file().sync_all())?;
    Ok(file.persist(path).map(drop)?)
}

#[tauri::command]
pub async fn notify_system(app: AppHandle, title: String, body: String) -> Result<(), String> {
    // Linux desktops read the body as markup.
    let body = if cfg!(target_os = "linux") { body.replace('&', "&amp;").replace('<', "&lt;") } else { body };
    app.notification().builder().title(title).body(body).show().map_err(|error| error.to_string())
}

#[tauri::command]
pub async fn set_zoom(window: WebviewWindow, factor: f64) -> Result<(), String> {
    window.set_zoom(factor.clamp(0.25, 5.0)).map_err(|error| error.to_string())
}

/// Not `async`, so that two counts are shown in the order they came.
#[tauri::command]
pub fn show_waiting(window: WebviewWindow, count: u32) -> Result<(), String> {
    let title = if count == 0 { TITLE.to_owned() } else { format!("{TITLE} ({count} waiting)") };
    window.set_title(&title).map_err(|error| error.to_string())
}
