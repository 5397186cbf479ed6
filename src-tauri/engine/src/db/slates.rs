use rusqlite::Connection;

use super::columns::Json;
use super::{Queries, Sql};
use crate::api::Block;
use crate::ids::ThreadId;

pub type SlateId = i64;

/// No slate reads as an empty one.
pub fn blocks(db: &Connection, slate: Option<SlateId>) -> Sql<Vec<Block>> {
    let blocks =
        db.first("SELECT blocks FROM slates WHERE id = ?", [slate], |row| row.get(0).map(|Json(blocks)| blocks));
    Ok(blocks?.unwrap_or_default())
}

pub fn insert(db: &Connection, thread: &ThreadId, blocks: &[Block]) -> Sql<SlateId> {
    db.run("INSERT INTO slates (thread_id, blocks) VALUES (?, ?)", (thread, Json(blocks)))?;
    Ok(db.last_insert_rowid())
}
