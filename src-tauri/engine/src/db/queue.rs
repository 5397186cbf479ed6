use rusqlite::Connection;

use super::{Queries, Sql};
use crate::api::QueuedPrompt;
use crate::ids::{ThreadId, TurnId};

/// Oldest first.
pub fn of(db: &Connection, thread: &ThreadId) -> Sql<Vec<QueuedPrompt>> {
    let sql = "SELECT turn_id, text FROM queued_prompts WHERE thread_id = ? ORDER BY position";
    db.all(sql, [thread], |row| Ok(QueuedPrompt { turn_id: row.get(0)?, text: row.get(1)? }))
}

pub fn push(db: &Connection, thread: &ThreadId, turn: &TurnId, text: &str) -> Sql<()> {
    db.run("INSERT INTO queued_prompts (thread_id, turn_id, text) VALUES (?, ?, ?)", (thread, turn, text)).map(drop)
}

pub fn pop(db: &Connection, thread: &ThreadId) -> Sql<Option<QueuedPrompt>> {
    let sql =
        "DELETE FROM queued_prompts WHERE position = (SELECT min(position) FROM queued_prompts WHERE thread_id = ?)
               RETURNING turn_id, text";
    db.first(sql, [thread], |row| Ok(QueuedPrompt { turn_id: row.get(0)?, text: row.get(1)? }))
}

/// Returns whether it was there.
pub fn remove(db: &Connection, thread: &ThreadId, turn: &TurnId) -> Sql<bool> {
    Ok(db.run("DELETE FROM queued_prompts WHERE thread_id = ? AND turn_id = ?", (thread, turn))? > 0)
}
