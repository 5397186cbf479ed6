//! Each thread's stack of rewinds, and of the other moves that can be reversed.

use respool_agents::Position;
use respool_checkpoints::CheckpointId;
use rusqlite::Connection;

use super::columns::{Hex, Json, Word, checkpoint, json, word};
use super::threads::RETURNABLE;
use super::{Queries, SlateId, Sql, ThreadRow};
use crate::model::{Cause, Cut, EntryId, ThreadId, TurnId, now};

/// A move whose files are still back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undoable {
    pub id: i64,
    pub folder: String,
    pub before: CheckpointId,
    /// `None` if the checkpoint after the rewind could not be taken.
    pub after: Option<CheckpointId>,
    /// The restore's.
    pub tick: i64,
    pub cause: Cause,
}

/// What a rewind, a summary or a clearing left behind.
#[derive(Clone, Debug)]
pub struct Returnable {
    pub id: i64,
    pub new_tip: Option<TurnId>,
    pub old_tip: Option<TurnId>,
    pub old_position: Option<Position>,
    pub old_slate: Option<SlateId>,
    pub turns: u32,
    pub cause: Cause,
    /// Whether it moved files that can no longer return.
    pub lapsed: bool,
    /// Whether the Time Machine still has the files from before it.
    pub has_saved_state: bool,
}

/// Call it once the thread's pointers have moved. `was` is the thread as it stood before, and `turns` how many left.
pub fn insert(
    db: &Connection,
    was: &ThreadRow,
    cause: Cause,
    turns: u32,
    restore: Option<EntryId>,
    tick: i64,
) -> Sql<()> {
    let sql = "
        INSERT INTO rewinds (thread_id, cause, turns, new_tip_id, old_tip_id, old_position, old_slate_id, restore_id, files, tick, at)
        SELECT id, ?2, ?3, tip_id, ?4, ?5, ?6, ?7, iif(?7 IS NULL, 'unmoved', 'back'), ?8, ?9 FROM threads WHERE id = ?1";
    db.run(
        sql,
        (&was.id, Word(cause), turns, &was.tip, was.position.as_ref().map(Json), was.slate, restore, tick, now()),
    )
    .map(drop)
}

pub fn any_since(db: &Connection, thread: &ThreadId, tick: i64) -> Sql<bool> {
    db.exists("SELECT 1 FROM rewinds WHERE thread_id = ? AND tick > ?", (thread, tick))
}

/// The newest, or the one with this id.
pub fn undoable(db: &Connection, thread: &ThreadId, id: Option<i64>) -> Sql<Option<Undoable>> {
    let sql = "SELECT rewinds.id, cause, folder, before, after, ended FROM rewinds JOIN ledger ON ledger.id = rewinds.restore_id
               WHERE rewinds.thread_id = ? AND files = 'back' AND rewinds.id = coalesce(?, rewinds.id) ORDER BY rewinds.id DESC";
    db.first(sql, (thread, id), |row| {
        Ok(Undoable {
            id: row.get("id")?,
            folder: row.get("folder")?,
            before: row.get("before").map(|Hex(id)| id)?,
            after: checkpoint(row, "after")?,
            tick: row.get("ended")?,
            cause: word(row, "cause")?,
        })
    })
}

/// With it go the thread's later moves in that folder, which the folder's return reverses too.
pub fn mark_undone(db: &Connection, thread: &ThreadId, rewind: &Undoable) -> Sql<()> {
    let sql = "UPDATE rewinds SET files = 'undone'
               WHERE thread_id = ? AND id >= ? AND files = 'back' AND (SELECT folder FROM ledger WHERE id = rewinds.restore_id) = ?";
    db.run(sql, (thread, rewind.id, &rewind.folder)).map(drop)
}

/// Newest first.
pub fn returnable(db: &Connection, thread: &ThreadId) -> Sql<Vec<Returnable>> {
    let sql = format!(
        "SELECT rewinds.*, EXISTS (SELECT 1 FROM ledger WHERE id = rewinds.restore_id AND before IS NOT NULL) AS has_saved_state
         FROM rewinds, threads WHERE threads.id = ? AND {RETURNABLE} ORDER BY rewinds.id DESC"
    );
    db.all(&sql, [thread], |row| {
        Ok(Returnable {
            id: row.get("id")?,
            new_tip: row.get("new_tip_id")?,
            old_tip: row.get("old_tip_id")?,
            old_position: json(row, "old_position")?,
            old_slate: row.get("old_slate_id")?,
            turns: row.get("turns")?,
            cause: word(row, "cause")?,
            lapsed: row.get_ref("files")?.as_str()? == "lapsed",
            has_saved_state: row.get("has_saved_state")?,
        })
    })
}

pub fn cuts(db: &Connection, thread: &ThreadId) -> Sql<Vec<Cut>> {
    let cuts = returnable(db, thread)?.into_iter().enumerate().filter(|(_, cut)| cut.old_tip != cut.new_tip);
    let describe = |(place, cut): (usize, Returnable)| Cut {
        cause: cut.cause,
        after_turn_id: cut.new_tip,
        last_turn_id: cut.old_tip,
        turns: cut.turns,
        is_next: place == 0,
    };
    Ok(cuts.map(describe).collect())
}

pub fn mark_returned(db: &Connection, id: i64) -> Sql<()> {
    db.run("UPDATE rewinds SET returned = 1 WHERE id = ?", [id]).map(drop)
}

/// Ends the right to undo in every folder shared with this one, but for one thread. Returns the threads that had it.
pub fn lapse(db: &Connection, folder: &str, except: Option<&ThreadId>) -> Sql<Vec<ThreadId>> {
    let sql = "UPDATE rewinds SET files = 'lapsed'
               WHERE files = 'back' AND thread_id IS NOT ? AND shared((SELECT folder FROM ledger WHERE id = rewinds.restore_id), ?)
               RETURNING thread_id";
    db.all(sql, (except, folder), |row| row.get(0))
}
