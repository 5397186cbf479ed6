//! A thread's turns as a tree.

use rusqlite::{Connection, Row};

use super::columns::{json, word};
use super::{BRANCH, Queries, Sql, ThreadRow};
use crate::model::{AuthorsTurn, HistoryTurn, TurnFiles, TurnId};

/// Cut ones too, in the order that they ran.
pub fn turns(db: &Connection, thread: &ThreadRow) -> Sql<Vec<HistoryTurn>> {
    let sql = format!(
        "{BRANCH} SELECT turns.id, parent_id, number, substr(prompt, 1, 200) AS preview, started_by, status, started_at,
             before, after, changes, turns.id NOT IN (SELECT id FROM branch) AS cut
         FROM turns LEFT JOIN ledger ON turn_id = turns.id WHERE turns.thread_id = ?3 ORDER BY turns.rowid"
    );
    db.all(&sql, (&thread.tip, -1, &thread.id), |row| {
        Ok(HistoryTurn {
            id: row.get("id")?,
            parent_id: row.get("parent_id")?,
            number: row.get("number")?,
            preview: row.get("preview")?,
            started_by: word(row, "started_by")?,
            status: word(row, "status")?,
            started_at: row.get("started_at")?,
            cut: row.get("cut")?,
            files: read_files(row)?,
        })
    })
}

/// `None` if its thread was deleted.
pub fn authors_turn(db: &Connection, id: &TurnId, cut: bool) -> Sql<Option<AuthorsTurn>> {
    db.first("SELECT number, substr(prompt, 1, 200) FROM turns WHERE id = ?", [id], |row| {
        Ok(AuthorsTurn { id: id.clone(), number: row.get(0)?, preview: row.get(1)?, cut })
    })
}

pub(super) fn read_files(row: &Row) -> Sql<TurnFiles> {
    Ok(TurnFiles { before: row.get("before")?, after: row.get("after")?, changes: json(row, "changes")? })
}
