//! Each thread's stack of rewinds.

use respool_checkpoints::CheckpointId;
use rusqlite::Connection;

use super::columns::{Hex, Json, Word, checkpoint};
use super::ledger::EntryId;
use super::{Queries, Sql, ThreadRow};
use crate::api::Scope;
use crate::engine::now;
use crate::ids::{ThreadId, TurnId};

/// A rewind whose files are still back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undoable {
    pub id: i64,
    pub before: CheckpointId,
    /// `None` if the checkpoint after the rewind could not be taken.
    pub after: Option<CheckpointId>,
}

/// `thread` is as it stood before the rewind, which goes back to the end of `turn`.
pub fn insert(
    db: &Connection,
    thread: &ThreadRow,
    turn: Option<&TurnId>,
    scope: Scope,
    restore: Option<EntryId>,
    tick: i64,
) -> Sql<()> {
    let sql = "
        INSERT INTO rewinds (thread_id, turn_id, scope, old_tip_id, old_position, old_slate_id, restore_id, files, tick, at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let (position, files) = (thread.position.as_ref().map(Json), if restore.is_some() { "back" } else { "unmoved" });
    db.run(sql, (&thread.id, turn, Word(scope), &thread.tip, position, thread.slate, restore, files, tick, now()))
        .map(drop)
}

pub fn any_since(db: &Connection, thread: &ThreadId, tick: i64) -> Sql<bool> {
    db.exists("SELECT 1 FROM rewinds WHERE thread_id = ? AND tick > ?", (thread, tick))
}

pub fn newest_undoable(db: &Connection, thread: &ThreadId) -> Sql<Option<Undoable>> {
    let sql = "SELECT rewinds.id, before, after FROM rewinds JOIN ledger ON ledger.id = restore_id
               WHERE rewinds.thread_id = ? AND files = 'back' ORDER BY rewinds.id DESC";
    db.first(sql, [thread], |row| {
        Ok(Undoable {
            id: row.get("id")?,
            before: row.get("before").map(|Hex(id)| id)?,
            after: checkpoint(row, "after")?,
        })
    })
}

pub fn mark_undone(db: &Connection, rewind: i64) -> Sql<()> {
    db.run("UPDATE rewinds SET files = 'undone' WHERE id = ?", [rewind]).map(drop)
}

/// Ends the right to undo in every folder shared with this one, but for one thread. Returns the threads that had it.
pub fn lapse(db: &Connection, folder: &str, sparing: Option<&ThreadId>) -> Sql<Vec<ThreadId>> {
    let sql = "UPDATE rewinds SET files = 'lapsed'
               WHERE files = 'back' AND thread_id IS NOT ? AND shared((SELECT folder FROM threads WHERE id = thread_id), ?)
               RETURNING thread_id";
    db.all(sql, (sparing, folder), |row| row.get(0))
}
