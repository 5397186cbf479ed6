//! Copies of files that an edit tool changed and that no checkpoint holds. Their table is `spared_files`.

use rusqlite::{Connection, Row};

use super::columns::Json;
use super::{BRANCH, Queries, Sql};
use crate::model::{ThreadId, TurnId};

#[derive(Clone, Debug)]
pub struct FileBackup {
    pub id: i64,
    /// Absolute.
    pub path: String,
    /// `None` if there was no file.
    pub before: Option<Vec<u8>>,
    pub mode: Option<u32>,
    pub after: Option<Vec<u8>>,
    pub undone: bool,
}

pub fn insert(
    db: &Connection,
    turn: &TurnId,
    path: &str,
    before: Option<&[u8]>,
    mode: Option<u32>,
    is_memory: bool,
) -> Sql<()> {
    let sql = "INSERT INTO spared_files (turn_id, path, before, mode, is_memory) VALUES (?, ?, ?, ?, ?)";
    db.run(sql, (turn, path, before, mode, is_memory)).map(drop)
}

/// The writes to the agent's memory by so many `turns`, of which `tip` is the last. Newest first.
pub fn to_memory(db: &Connection, tip: Option<&TurnId>, turns: u32) -> Sql<Vec<FileBackup>> {
    let sql = format!(
        "{BRANCH} SELECT spared_files.* FROM spared_files JOIN branch ON branch.id = turn_id
         WHERE is_memory AND tick IS NOT NULL ORDER BY spared_files.id DESC"
    );
    db.all(&sql, (tip, turns), read)
}

/// For a fork, whose model reads the same memory.
pub fn copy_memory(db: &Connection, original: &TurnId, copy: &TurnId) -> Sql<()> {
    let sql = "INSERT INTO spared_files (turn_id, path, tick, undone, mode, before, after, is_memory)
               SELECT ?2, path, tick, undone, mode, before, after, 1 FROM spared_files
               WHERE turn_id = ?1 AND is_memory AND tick IS NOT NULL ORDER BY id";
    db.run(sql, (original, copy)).map(drop)
}

/// Drops the turn's open copies of memory files, but for those at the `kept` paths.
pub fn remove_open_memory(db: &Connection, turn: &TurnId, kept: &[String]) -> Sql<()> {
    let sql = "DELETE FROM spared_files
               WHERE turn_id = ? AND is_memory AND tick IS NULL AND path NOT IN (SELECT value FROM json_each(?))";
    db.run(sql, (turn, Json(kept))).map(drop)
}

/// Those whose edit has yet to be looked at.
pub fn open(db: &Connection, turn: &TurnId) -> Sql<Vec<FileBackup>> {
    db.all("SELECT * FROM spared_files WHERE turn_id = ? AND tick IS NULL", [turn], read)
}

pub fn close(db: &Connection, id: i64, after: Option<&[u8]>, tick: i64) -> Sql<()> {
    db.run("UPDATE spared_files SET after = ?, tick = ? WHERE id = ?", (after, tick, id)).map(drop)
}

pub fn remove(db: &Connection, id: i64) -> Sql<()> {
    db.run("DELETE FROM spared_files WHERE id = ?", [id]).map(drop)
}

pub fn remove_all(db: &Connection, turn: &TurnId) -> Sql<()> {
    db.run("DELETE FROM spared_files WHERE turn_id = ?", [turn]).map(drop)
}

/// The thread's newest that is not undone, if it is not older than `tick`.
pub fn newest(db: &Connection, thread: &ThreadId, tick: i64) -> Sql<Option<FileBackup>> {
    let sql = "SELECT spared_files.* FROM spared_files JOIN turns ON turns.id = turn_id
               WHERE thread_id = ? AND tick >= ? AND NOT undone ORDER BY spared_files.id DESC";
    db.first(sql, (thread, tick), read)
}

/// With its copies in forks.
pub fn mark_undone(db: &Connection, id: i64) -> Sql<()> {
    let sql =
        "UPDATE spared_files SET undone = 1 WHERE (path, tick) = (SELECT path, tick FROM spared_files WHERE id = ?)";
    db.run(sql, [id]).map(drop)
}

fn read(row: &Row) -> Sql<FileBackup> {
    Ok(FileBackup {
        id: row.get("id")?,
        path: row.get("path")?,
        before: row.get("before")?,
        mode: row.get("mode")?,
        after: row.get("after")?,
        undone: row.get("undone")?,
    })
}
