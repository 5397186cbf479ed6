use std::path::Path;

use rusqlite::Connection;
use uuid::Uuid;

use super::columns::{Json, json};
use super::{Queries, Sql};
use crate::model::Worktree;

pub struct FolderRow {
    /// The name of the directory that holds its checkpoints.
    pub store: String,
    /// Whether the path is that of one file, which has checkpoints of its own.
    pub is_file: bool,
    /// When it was last found at a new place.
    pub located_tick: i64,
}

pub fn add(db: &Connection, path: &str) -> Sql<()> {
    insert(db, path, false)
}

pub fn add_file(db: &Connection, path: &str) -> Sql<()> {
    insert(db, path, true)
}

fn insert(db: &Connection, path: &str, is_file: bool) -> Sql<()> {
    let store = Uuid::new_v5(&Uuid::NAMESPACE_URL, path.as_bytes()).simple().to_string();
    // A folder that has moved away from this path has kept its store's name.
    let sql = "INSERT INTO folders (path, store, is_file)
               VALUES (?1, iif(EXISTS (SELECT 1 FROM folders WHERE store = ?2), ?3, ?2), ?4) ON CONFLICT (path) DO NOTHING";
    db.run(sql, (path, store, Uuid::new_v4().simple().to_string(), is_file)).map(drop)
}

pub fn get(db: &Connection, path: &str) -> Sql<Option<FolderRow>> {
    db.first("SELECT store, is_file, located_tick FROM folders WHERE path = ?", [path], |row| {
        let (store, is_file, located_tick) = row.try_into()?;
        Ok(FolderRow { store, is_file, located_tick })
    })
}

pub fn all(db: &Connection) -> Sql<Vec<String>> {
    db.all("SELECT path FROM folders", (), |row| row.get(0))
}

pub fn set_worktree(db: &Connection, folder: &str, worktree: Option<&Worktree>) -> Sql<()> {
    db.run("UPDATE folders SET worktree = ? WHERE path = ?", (worktree.map(Json), folder)).map(drop)
}

/// Each folder that Respool made as a worktree.
pub fn worktrees(db: &Connection) -> Sql<Vec<(String, Worktree)>> {
    let all = db.all("SELECT path, worktree FROM folders", (), |row| Ok((row.get(0)?, json(row, "worktree")?)))?;
    Ok(all.into_iter().filter_map(|(path, worktree)| Some((path, worktree?))).collect())
}

/// Points all that names `old` at `new`. If `new` is known already, it keeps its own store, and `old`'s is let go.
pub fn relocate(db: &Connection, old: &str, new: &str, tick: i64) -> Sql<()> {
    db.execute_batch("PRAGMA defer_foreign_keys = ON")?;
    db.run("UPDATE OR IGNORE folders SET path = ?2 WHERE path = ?1", (old, new))?;
    db.run("UPDATE folders SET located_tick = ? WHERE path = ?", (tick, new))?;
    db.run("DELETE FROM folders WHERE path = ?", [old])?;
    for table in ["threads", "ledger", "open_restores"] {
        db.run(&format!("UPDATE {table} SET folder = ?2 WHERE folder = ?1"), (old, new))?;
    }
    db.run("UPDATE OR REPLACE grants SET folder = ?2 WHERE folder = ?1", (old, new))?;
    let inside = |folder: &str| Path::new(folder).join("").to_string_lossy().into_owned();
    let sql =
        "UPDATE spared_files SET path = ?2 || substr(path, length(?1) + 1) WHERE substr(path, 1, length(?1)) = ?1";
    db.run(sql, (inside(old), inside(new))).map(drop)
}
