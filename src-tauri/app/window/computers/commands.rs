//! What the page can do with a computer.

use std::sync::Arc;

use respool_engine::api::ApiError;
use respool_host::CallError;
use respool_host::link::{self, Route, SshName};

use super::Computers;

type All<'a> = tauri::State<'a, Arc<Computers>>;

#[tauri::command]
pub async fn add_computer(computers: All<'_>, name: String) -> Result<String, ApiError> {
    let id = computers.add(Route::Ssh { name: SshName::new(&name)?, is_new: true })?;
    computers.show();
    Ok(id)
}

#[tauri::command]
pub async fn remove_computer(computers: All<'_>, computer: String) -> Result<(), String> {
    computers.remove(&computer).await
}

#[tauri::command]
pub fn connect_computer(computers: All<'_>, computer: String) -> Result<(), ApiError> {
    computers.get(&computer).map(|link| link.connect())
}

#[tauri::command]
pub fn answer_ssh(computers: All<'_>, computer: String, question: u64, answer: Option<String>) -> Result<(), ApiError> {
    computers.get(&computer).map(|link| link.answer(question, answer))
}

#[tauri::command]
pub fn install_host(computers: All<'_>, computer: String) -> Result<(), ApiError> {
    computers.get(&computer).map(|link| link.install())
}

#[tauri::command]
pub async fn update_host(computers: All<'_>, computer: String) -> Result<(), CallError> {
    let updated = computers.get(&computer)?.update();
    updated.await
}

/// Returns the port on this computer that leads to it.
#[tauri::command]
pub async fn forward_port(computers: All<'_>, computer: String, port: u16) -> Result<u16, CallError> {
    if computer == link::LOCAL { Ok(port) } else { computers.get(&computer)?.forward(port).await }
}

#[tauri::command]
pub async fn ssh_aliases() -> Vec<String> {
    let read = || std::env::home_dir().map(|home| link::aliases(&home)).unwrap_or_default();
    tokio::task::spawn_blocking(read).await.unwrap_or_default()
}
