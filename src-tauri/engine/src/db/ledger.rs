//! Each folder's record of every change in order: the checkpoints before and after it, and its author.

use respool_checkpoints::CheckpointId;
use rusqlite::Connection;

use super::columns::{Hex, checkpoint};
use super::threads::read_named;
use super::{Queries, Sql, ThreadRow};
use crate::api::NamedThread;
use crate::engine::now;
use crate::ids::TurnId;

pub type EntryId = i64;

pub fn latest_tick(db: &Connection) -> Sql<i64> {
    let sql = "SELECT max(coalesce((SELECT max(ended) FROM ledger), 0),
                          coalesce((SELECT max(began) FROM ledger WHERE ended IS NULL), 0),
                          coalesce((SELECT max(seen_tick) FROM folders), 0),
                          coalesce((SELECT max(tick) FROM rewinds), 0))";
    db.query_row(sql, (), |row| row.get(0))
}

/// From here on the turn counts as running in its folder.
pub fn begin_turn(db: &Connection, thread: &ThreadRow, turn: &TurnId, tick: i64) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, thread_id, turn_id, began, at) VALUES (?, 'turn', ?, ?, ?, ?)";
    db.run(sql, (&thread.folder, &thread.id, turn, tick, now())).map(drop)
}

pub fn set_turn_before(db: &Connection, thread: &ThreadRow, turn: &TurnId, before: CheckpointId, tick: i64) -> Sql<()> {
    record_unclaimed_change(db, thread, before, tick)?;
    db.run("UPDATE ledger SET before = ?, began = ? WHERE turn_id = ?", (Hex(before), tick, turn)).map(drop)
}

pub fn end_turn(db: &Connection, thread: &ThreadRow, turn: &TurnId, after: Option<CheckpointId>, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET after = ?, ended = ? WHERE turn_id = ?", (after.map(Hex), tick, turn))?;
    set_seen(db, &thread.folder, after, tick)
}

/// A command that the user runs from the slate.
pub fn begin_command(db: &Connection, thread: &ThreadRow, before: Option<CheckpointId>, tick: i64) -> Sql<EntryId> {
    before.map_or(Ok(()), |before| record_unclaimed_change(db, thread, before, tick))?;
    let sql = "INSERT INTO ledger (folder, author, thread_id, began, before, at) VALUES (?, 'user', ?, ?, ?, ?)";
    db.run(sql, (&thread.folder, &thread.id, tick, before.map(Hex), now()))?;
    Ok(db.last_insert_rowid())
}

pub fn end_entry(db: &Connection, entry: EntryId, folder: &str, after: Option<CheckpointId>, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET after = ?, ended = ? WHERE id = ?", (after.map(Hex), tick, entry))?;
    set_seen(db, folder, after, tick)
}

/// For a start: the commands that were running when Respool went down ended with it.
pub fn end_commands(db: &Connection, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET ended = ? WHERE ended IS NULL AND author = 'user'", [tick]).map(drop)
}

/// Records a restore, and with it the saved state: the files `before` it, and the thread's slate.
pub fn add_restore(db: &Connection, thread: &ThreadRow, token: &str, before: CheckpointId, tick: i64) -> Sql<EntryId> {
    record_unclaimed_change(db, thread, before, tick)?;
    let sql = "INSERT INTO ledger (folder, author, thread_id, token, began, ended, before, slate_id, at)
               VALUES (?1, 'restore', ?2, ?3, ?4, ?4, ?5, ?6, ?7)";
    db.run(sql, (&thread.folder, &thread.id, token, tick, Hex(before), thread.slate, now()))?;
    let entry = db.last_insert_rowid();
    set_seen(db, &thread.folder, None, tick)?;
    Ok(entry)
}

pub fn set_restore_after(db: &Connection, folder: &str, token: &str, after: CheckpointId, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET after = ? WHERE token = ?", (Hex(after), token))?;
    set_seen(db, folder, Some(after), tick)
}

/// Whether the folder was last seen as this checkpoint.
pub fn has_seen(db: &Connection, folder: &str, checkpoint: CheckpointId) -> Sql<bool> {
    db.exists("SELECT 1 FROM folders WHERE path = ? AND seen = ?", (folder, Hex(checkpoint)))
}

/// Whether the restore with this token was committed.
pub fn has_restore(db: &Connection, token: &str) -> Sql<bool> {
    db.exists("SELECT 1 FROM ledger WHERE token = ?", [token])
}

/// The other threads with a turn that ran in a shared folder at any time after `tick`, cut and deleted ones too.
pub fn others_since(db: &Connection, thread: &ThreadRow, tick: i64) -> Sql<Vec<NamedThread>> {
    let sql = "SELECT id, title FROM threads WHERE id != ? AND id IN (
                   SELECT thread_id FROM ledger WHERE (ended IS NULL OR ended > ?) AND author = 'turn' AND shared(folder, ?))
               ORDER BY rowid";
    db.all(sql, (&thread.id, tick, &thread.folder), read_named)
}

/// The closing checkpoint of a turn that ran in Respool, and its tick.
pub fn end_of_turn(db: &Connection, turn: &TurnId) -> Sql<Option<(Option<CheckpointId>, i64)>> {
    let sql = "SELECT after, ended FROM ledger WHERE turn_id = ? AND ended IS NOT NULL";
    db.first(sql, [turn], |row| Ok((checkpoint(row, "after")?, row.get("ended")?)))
}

/// The restores in shared folders after `tick`. Those in this very folder come with their checkpoints, if kept.
pub fn restores_since(db: &Connection, folder: &str, tick: i64) -> Sql<Vec<Option<(CheckpointId, CheckpointId)>>> {
    let sql = "SELECT iif(folder = ?2, before, NULL) AS before, after FROM ledger
               WHERE ended > ?1 AND author = 'restore' AND shared(folder, ?2)";
    db.all(sql, (tick, folder), |row| Ok(checkpoint(row, "before")?.zip(checkpoint(row, "after")?)))
}

/// If the folder is not as the ledger last saw it, and no running turn accounts for that, the change is nobody's.
fn record_unclaimed_change(db: &Connection, thread: &ThreadRow, found: CheckpointId, tick: i64) -> Sql<()> {
    let sql = "
        INSERT INTO ledger (folder, author, began, ended, before, after, at)
        SELECT path, 'nobody', seen_tick, ?3, seen, ?2, ?4 FROM folders WHERE path = ?1 AND seen != ?2 AND NOT EXISTS (
            SELECT 1 FROM ledger WHERE ended IS NULL AND before IS NOT NULL AND shared(folder, ?1))";
    db.run(sql, (&thread.folder, Hex(found), tick, now()))?;
    set_seen(db, &thread.folder, Some(found), tick)
}

fn set_seen(db: &Connection, folder: &str, seen: Option<CheckpointId>, tick: i64) -> Sql<()> {
    let sql = "UPDATE folders SET seen = ?1, seen_tick = ?2 WHERE path = ?3 AND seen_tick <= ?2";
    db.run(sql, (seen.map(Hex), tick, folder)).map(drop)
}
