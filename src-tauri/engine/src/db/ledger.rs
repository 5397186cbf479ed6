//! Each folder's record of every change in order: the checkpoints before and after it, and its author.

use respool_checkpoints::CheckpointId;
use rusqlite::Connection;

use super::columns::{Hex, Json, checkpoint};
use super::entries::Effect;
use super::threads::read_named;
use super::{Queries, Sql, ThreadRow};
use crate::api::{ChangeCount, NamedThread};
use crate::engine::now;
use crate::ids::TurnId;

pub type EntryId = i64;

pub fn latest_tick(db: &Connection) -> Sql<i64> {
    let sql = "SELECT max(coalesce((SELECT max(ended) FROM ledger), 0),
                          coalesce((SELECT max(began) FROM ledger WHERE ended IS NULL), 0),
                          coalesce((SELECT max(seen_tick) FROM folders), 0),
                          coalesce((SELECT max(tick) FROM spared_files), 0),
                          coalesce((SELECT max(tick) FROM rewinds), 0))";
    db.query_row(sql, (), |row| row.get(0))
}

/// From here on the turn counts as running in its folder.
pub fn begin_turn(db: &Connection, thread: &ThreadRow, turn: &TurnId, tick: i64) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, thread_id, turn_id, began, at) VALUES (?, 'turn', ?, ?, ?, ?)";
    db.run(sql, (&thread.folder, &thread.id, turn, tick, now())).map(drop)
}

/// The folder as a turn found it or left it.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub checkpoint: Option<CheckpointId>,
    pub head: Option<&'a str>,
    pub tick: i64,
}

pub fn set_turn_before(
    db: &Connection,
    thread: &ThreadRow,
    turn: &TurnId,
    Sight { checkpoint, head, tick }: Sight,
) -> Sql<()> {
    checkpoint.map_or(Ok(()), |before| record_unclaimed_change(db, &thread.folder, before, tick))?;
    db.run(
        "UPDATE ledger SET before = ?, head_before = ?, began = ? WHERE turn_id = ?",
        (checkpoint.map(Hex), head, tick, turn),
    )
    .map(drop)
}

/// `call` names the turn's last step.
pub fn end_turn(
    db: &Connection,
    thread: &ThreadRow,
    turn: &TurnId,
    call: &str,
    Sight { checkpoint, head, tick }: Sight,
) -> Sql<()> {
    checkpoint.map_or(Ok(()), |after| add_step(db, thread, turn, call, after, tick))?;
    db.run(
        "UPDATE ledger SET after = ?, head_after = ?, ended = ? WHERE turn_id = ?",
        (checkpoint.map(Hex), head, tick, turn),
    )?;
    set_seen(db, &thread.folder, checkpoint, tick)
}

/// Adds a step, if the folder has changed since the turn's start, its last step, or a restore that its agent asked for.
pub fn add_step(
    db: &Connection,
    thread: &ThreadRow,
    turn: &TurnId,
    call: &str,
    after: CheckpointId,
    tick: i64,
) -> Sql<()> {
    let sql = "
        INSERT INTO ledger (folder, author, thread_id, step_of, label, began, ended, before, after, at)
        SELECT ?1, 'step', ?2, ?3, ?4, since, ?6, state, ?5, ?7 FROM (
            SELECT began AS since, before AS state FROM ledger WHERE turn_id = ?3
            UNION ALL SELECT ended, after FROM ledger WHERE step_of = ?3
            UNION ALL SELECT ended, after FROM ledger WHERE thread_id = ?2 AND author = 'restore' AND before IS NOT NULL
            ORDER BY since DESC LIMIT 1)
        WHERE state != ?5 AND since < ?6";
    db.run(sql, (&thread.folder, &thread.id, turn, call, Hex(after), tick, now())).map(drop)
}

pub fn set_changes(db: &Connection, turn: &TurnId, changes: ChangeCount) -> Sql<()> {
    db.run("UPDATE ledger SET changes = ? WHERE turn_id = ?", (Json(changes), turn)).map(drop)
}

/// Has a summary begin and end with the files that `tip` ended with.
pub fn stand_in(db: &Connection, tip: Option<&TurnId>, summary: &TurnId) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, thread_id, turn_id, began, ended, before, after, head_before, head_after, at)
               SELECT folder, 'inherited', thread_id, ?, ended, ended, after, after, head_after, head_after, at FROM ledger WHERE turn_id = ?";
    db.run(sql, (summary, tip)).map(drop)
}

pub fn add_named(
    db: &Connection,
    thread: &ThreadRow,
    name: &str,
    state: CheckpointId,
    head: Option<&str>,
    tick: i64,
) -> Sql<()> {
    record_unclaimed_change(db, &thread.folder, state, tick)?;
    let sql = "INSERT INTO ledger (folder, author, thread_id, label, began, ended, after, head_after, at)
               VALUES (?1, 'named', ?2, ?3, ?4, ?4, ?5, ?6, ?7)";
    db.run(sql, (&thread.folder, &thread.id, name, tick, Hex(state), head, now())).map(drop)
}

/// A worktree's first base is the folder as it was made, and so the first that the ledger sees of it.
pub fn add_base(db: &Connection, worktree: &str, state: CheckpointId, tick: i64) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, began, ended, after, at) VALUES (?1, 'base', ?2, ?2, ?3, ?4)";
    db.run(sql, (worktree, tick, Hex(state), now()))?;
    db.run("UPDATE folders SET seen = ?, seen_tick = ? WHERE path = ? AND seen_tick = 0", (Hex(state), tick, worktree))
        .map(drop)
}

/// A command that the user runs from the slate.
pub fn begin_command(db: &Connection, thread: &ThreadRow, before: Option<CheckpointId>, tick: i64) -> Sql<EntryId> {
    before.map_or(Ok(()), |before| record_unclaimed_change(db, &thread.folder, before, tick))?;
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

pub struct NewRestore<'a> {
    pub folder: &'a str,
    pub token: &'a str,
    /// `None` if no file moved.
    pub before: Option<CheckpointId>,
    pub label: &'a str,
    pub effect: Option<&'a Effect>,
}

/// Records a restore, and with it the saved state: the files before it, and the thread's slate.
pub fn add_restore(db: &Connection, thread: &ThreadRow, restore: &NewRestore, tick: i64) -> Sql<EntryId> {
    let NewRestore { folder, token, before, label, effect } = *restore;
    if let Some(before) = before {
        // Just before the restore, so that undoing that brings the change back into effect.
        record_unclaimed_change(db, folder, before, tick - 1)?;
        set_seen(db, folder, None, tick)?;
    }
    let sql = "INSERT INTO ledger (folder, author, thread_id, token, label, effect, began, ended, before, slate_id, at)
               VALUES (?1, 'restore', ?2, ?3, ?4, ?5, ?6, ?6, ?7, ?8, ?9)";
    db.run(sql, (folder, &thread.id, token, label, effect.map(Json), tick, before.map(Hex), thread.slate, now()))?;
    Ok(db.last_insert_rowid())
}

pub fn set_restore_after(db: &Connection, folder: &str, token: &str, after: CheckpointId, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET after = ? WHERE token = ?", (Hex(after), token))?;
    set_seen(db, folder, Some(after), tick)
}

/// The folder as the ledger last saw it.
pub fn seen(db: &Connection, folder: &str) -> Sql<Option<CheckpointId>> {
    db.query_row("SELECT seen FROM folders WHERE path = ?", [folder], |row| checkpoint(row, "seen"))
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

/// The restores in shared folders after `tick`. Those in this very folder come with their checkpoints, if kept.
pub fn restores_since(db: &Connection, folder: &str, tick: i64) -> Sql<Vec<Option<(CheckpointId, CheckpointId)>>> {
    let sql = "SELECT iif(folder = ?2, before, NULL) AS before, after FROM ledger
               WHERE ended > ?1 AND author = 'restore' AND shared(folder, ?2)";
    db.all(sql, (tick, folder), |row| Ok(checkpoint(row, "before")?.zip(checkpoint(row, "after")?)))
}

/// If the folder is not as the ledger last saw it, and no running turn accounts for that, the change is nobody's.
fn record_unclaimed_change(db: &Connection, folder: &str, found: CheckpointId, tick: i64) -> Sql<()> {
    let sql = "
        INSERT INTO ledger (folder, author, began, ended, before, after, at)
        SELECT path, 'nobody', seen_tick, ?3, seen, ?2, ?4 FROM folders WHERE path = ?1 AND seen != ?2 AND NOT EXISTS (
            SELECT 1 FROM ledger WHERE ended IS NULL AND before IS NOT NULL AND shared(folder, ?1))";
    db.run(sql, (folder, Hex(found), tick, now()))?;
    set_seen(db, folder, Some(found), tick)
}

fn set_seen(db: &Connection, folder: &str, seen: Option<CheckpointId>, tick: i64) -> Sql<()> {
    let sql = "UPDATE folders SET seen = ?1, seen_tick = ?2 WHERE path = ?3 AND seen_tick <= ?2";
    db.run(sql, (seen.map(Hex), tick, folder)).map(drop)
}
