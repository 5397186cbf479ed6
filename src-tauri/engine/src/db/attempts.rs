//! The threads that try one prompt side by side.

use rusqlite::Connection;

use super::columns::{Json, json};
use super::threads::SELECT;
use super::{Queries, Sql, ThreadRow};
use crate::model::{AttemptCheck, ThreadId, TurnId};

/// A turn that ran in the thread itself, and not in the one that it was forked from.
pub struct OwnTurn {
    pub id: TurnId,
    pub started_at: i64,
    pub ended_at: Option<i64>,
}

/// By their numbers.
pub fn group(db: &Connection, id: &str) -> Sql<Vec<ThreadRow>> {
    db.all(&format!("{} AND attempt ->> 'groupId' = ? ORDER BY attempt ->> 'number'", *SELECT), [id], ThreadRow::read)
}

/// Cut ones too, in the order that they ran.
pub fn own_turns(db: &Connection, thread: &ThreadId) -> Sql<Vec<OwnTurn>> {
    let sql = "SELECT turns.id, started_at, ended_at FROM turns JOIN ledger ON turn_id = turns.id
               WHERE turns.thread_id = ? AND author = 'turn' ORDER BY turns.rowid";
    db.all(sql, [thread], |row| Ok(OwnTurn { id: row.get(0)?, started_at: row.get(1)?, ended_at: row.get(2)? }))
}

pub fn check(db: &Connection, thread: &ThreadId) -> Sql<Option<AttemptCheck>> {
    db.query_row("SELECT attempt_check FROM threads WHERE id = ?", [thread], |row| json(row, "attempt_check"))
}

pub fn set_check(db: &Connection, thread: &ThreadId, check: &AttemptCheck) -> Sql<()> {
    db.run("UPDATE threads SET attempt_check = ? WHERE id = ? AND NOT deleted", (Json(check), thread)).map(drop)
}
