use rusqlite::{Connection, Row};

use super::{Queries, Sql, images};
use crate::api::QueuedPrompt;
use crate::ids::{ThreadId, TurnId};

/// Oldest first.
pub fn of(db: &Connection, thread: &ThreadId) -> Sql<Vec<QueuedPrompt>> {
    db.all("SELECT turn_id, text FROM queued_prompts WHERE thread_id = ? ORDER BY position", [thread], |row| {
        read(db, row)
    })
}

pub fn get(db: &Connection, thread: &ThreadId, turn: &TurnId) -> Sql<Option<QueuedPrompt>> {
    let sql = "SELECT turn_id, text FROM queued_prompts WHERE thread_id = ? AND turn_id = ?";
    db.first(sql, (thread, turn), |row| read(db, row))
}

pub fn push(db: &Connection, thread: &ThreadId, turn: &TurnId, text: &str) -> Sql<()> {
    db.run("INSERT INTO queued_prompts (thread_id, turn_id, text) VALUES (?, ?, ?)", (thread, turn, text)).map(drop)
}

pub fn pop(db: &Connection, thread: &ThreadId) -> Sql<Option<QueuedPrompt>> {
    let sql =
        "DELETE FROM queued_prompts WHERE position = (SELECT min(position) FROM queued_prompts WHERE thread_id = ?)
               RETURNING turn_id, text";
    db.first(sql, [thread], |row| read(db, row))
}

pub fn set_text(db: &Connection, turn: &TurnId, text: &str) -> Sql<()> {
    db.run("UPDATE queued_prompts SET text = ? WHERE turn_id = ?", (text, turn)).map(drop)
}

/// Leaves the prompt if it has been edited since it was read.
pub fn remove(db: &Connection, prompt: &QueuedPrompt) -> Sql<()> {
    db.run("DELETE FROM queued_prompts WHERE turn_id = ? AND text = ?", (&prompt.turn_id, &prompt.text)).map(drop)
}

fn read(db: &Connection, row: &Row) -> Sql<QueuedPrompt> {
    let turn_id = row.get(0)?;
    Ok(QueuedPrompt { images: images::ids(db, &turn_id)?, turn_id, text: row.get(1)? })
}
