//! Threads under threads.

use rusqlite::Connection;

use super::threads::IS_SHOWN;
use super::threads::SELECT;
use super::{BRANCH, Queries, Sql, ThreadRow};
use crate::model::{ThreadId, TurnId};

/// At any depth, oldest first. With `tied_only`, none that a rewind has cut off, nor any under such a one.
pub fn descendants(db: &Connection, id: &ThreadId, tied_only: bool) -> Sql<Vec<ThreadRow>> {
    let sql = format!(
        "WITH RECURSIVE below (id) AS (
             SELECT ?1 UNION ALL SELECT threads.id FROM threads JOIN below ON parent_id = below.id WHERE NOT (?2 AND tie = 'cut'))
         {} AND threads.id IN below AND threads.id != ?1 ORDER BY threads.rowid", *SELECT
    );
    db.all(&sql, (id, tied_only), ThreadRow::read)
}

/// The threads that this one's turns started after `tick`, and those that agents started under them.
pub fn started_since(db: &Connection, id: &ThreadId, tick: i64) -> Sql<Vec<ThreadId>> {
    let sql = "WITH RECURSIVE below (id) AS (
                   SELECT threads.id FROM ledger JOIN threads ON starting_turn_id = turn_id WHERE thread_id = ? AND ended > ?
                   UNION SELECT threads.id FROM below JOIN ledger ON thread_id = below.id JOIN threads ON starting_turn_id = turn_id)
               SELECT id FROM below";
    db.all(sql, (id, tick), |row| row.get(0))
}

/// How many agents' sub-threads there are from the top of the tree down to this thread.
pub fn depth(db: &Connection, id: &ThreadId) -> Sql<u32> {
    let sql = "WITH RECURSIVE above (id) AS (SELECT ? UNION ALL SELECT parent_id FROM threads JOIN above USING (id))
               SELECT count(starting_turn_id) FROM threads WHERE id IN above";
    db.query_row(sql, [id], |row| row.get(0))
}

/// How many sub-threads that agents started have a running turn.
pub fn slots_taken(db: &Connection) -> Sql<u32> {
    let sql =
        "SELECT count(starting_turn_id) FROM turns JOIN threads ON threads.id = thread_id WHERE status = 'running'";
    db.query_row(sql, (), |row| row.get(0))
}

/// The one with the oldest prompt first.
pub fn waiting_for_slots(db: &Connection) -> Sql<Vec<ThreadId>> {
    let sql = "SELECT id FROM queued_prompts JOIN threads ON id = thread_id WHERE waits GROUP BY id ORDER BY min(queued_prompts.position)";
    db.all(sql, (), |row| row.get(0))
}

pub fn set_waits(db: &Connection, id: &ThreadId, waits: bool) -> Sql<()> {
    db.run("UPDATE threads SET waits = ?1 WHERE id = ?2 AND waits != ?1", (waits, id)).map(drop)
}

/// From here on nothing in the thread's queue starts, but what is put ahead later.
pub fn hold(db: &Connection, id: &ThreadId) -> Sql<()> {
    // Those that were ahead keep their place.
    let sql = "UPDATE queued_prompts SET ahead = 0, position = position - (SELECT max(position) - min(position) + 1 FROM queued_prompts)
               WHERE thread_id = ? AND ahead";
    db.run(sql, [id])?;
    db.run("UPDATE threads SET held = 1, waits = 0 WHERE id = ? AND (waits OR NOT held)", [id]).map(drop)
}

pub fn lift_hold(db: &Connection, id: &ThreadId) -> Sql<()> {
    db.run("UPDATE threads SET held = 0 WHERE id = ? AND held", [id]).map(drop)
}

/// The threads with a prompt that is queued or running.
pub fn with_unfinished_prompts(db: &Connection) -> Sql<Vec<ThreadId>> {
    let sql = format!(
        "SELECT thread_id FROM queued_prompts WHERE {IS_SHOWN} UNION SELECT thread_id FROM turns WHERE status = 'running'"
    );
    db.all(&sql, (), |row| row.get(0))
}

/// Cuts off the children that turns before `old` started and that are not before `new`, and ties again those that
/// are. Returns the children that may have changed.
pub fn follow_tip(
    db: &Connection,
    parent: &ThreadId,
    old: Option<&TurnId>,
    new: Option<&TurnId>,
) -> Sql<Vec<ThreadId>> {
    let sql = format!(
        "{BRANCH} UPDATE threads SET tie = ?4
         WHERE parent_id = ?3 AND tie != 'loose' AND starting_turn_id IN (SELECT id FROM branch) RETURNING id"
    );
    let tie = |tip, tie| db.all(&sql, (tip, -1, parent, tie), |row| row.get(0));
    Ok([tie(old, "cut")?, tie(new, "reports")?].concat())
}
