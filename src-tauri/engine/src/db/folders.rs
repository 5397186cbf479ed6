use rusqlite::Connection;
use uuid::Uuid;

use super::columns::Json;
use super::{Queries, Sql};
use crate::api::Worktree;

pub fn add(db: &Connection, path: &str) -> Sql<()> {
    let store = Uuid::new_v5(&Uuid::NAMESPACE_URL, path.as_bytes()).simple().to_string();
    db.run("INSERT INTO folders (path, store) VALUES (?, ?) ON CONFLICT DO NOTHING", (path, store)).map(drop)
}

/// The name of the directory that holds the folder's checkpoints.
pub fn store_name(db: &Connection, path: &str) -> Sql<String> {
    db.query_row("SELECT store FROM folders WHERE path = ?", [path], |row| row.get(0))
}

pub fn all(db: &Connection) -> Sql<Vec<String>> {
    db.all("SELECT path FROM folders", (), |row| row.get(0))
}

pub fn set_worktree(db: &Connection, folder: &str, worktree: Option<&Worktree>) -> Sql<()> {
    db.run("UPDATE folders SET worktree = ? WHERE path = ?", (worktree.map(Json), folder)).map(drop)
}
