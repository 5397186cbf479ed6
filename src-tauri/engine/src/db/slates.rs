use rusqlite::Connection;

use super::columns::Json;
use super::{Queries, SlateId, Sql, ThreadRow, threads};
use crate::model::Block;
use crate::model::ThreadId;

/// No slate reads as an empty one.
pub fn blocks(db: &Connection, slate: Option<SlateId>) -> Sql<Vec<Block>> {
    let blocks =
        db.first("SELECT blocks FROM slates WHERE id = ?", [slate], |row| row.get(0).map(|Json(blocks)| blocks));
    Ok(blocks?.unwrap_or_default())
}

/// The slate that the thread had goes, unless there is a way back to it.
pub fn replace(db: &Connection, thread: &ThreadRow, blocks: &[Block]) -> Sql<()> {
    db.run("INSERT INTO slates (thread_id, blocks) VALUES (?, ?)", (&thread.id, Json(blocks)))?;
    threads::set_slate(db, &thread.id, Some(db.last_insert_rowid()))?;
    let sql = "DELETE FROM slates WHERE id = ?1
               AND NOT EXISTS (SELECT 1 FROM turns WHERE slate_id = ?1)
               AND NOT EXISTS (SELECT 1 FROM turns WHERE slate_before_id = ?1)
               AND NOT EXISTS (SELECT 1 FROM ledger WHERE slate_id = ?1)
               AND NOT EXISTS (SELECT 1 FROM rewinds WHERE old_slate_id = ?1)";
    db.run(sql, [thread.slate]).map(drop)
}

pub fn approve(db: &Connection, thread: &ThreadId, command: &str) -> Sql<()> {
    db.run("INSERT OR IGNORE INTO approved_commands VALUES (?, ?)", (thread, command)).map(drop)
}

pub fn is_approved(db: &Connection, thread: &ThreadId, command: &str) -> Sql<bool> {
    db.exists("SELECT 1 FROM approved_commands WHERE thread_id = ? AND command = ?", (thread, command))
}
