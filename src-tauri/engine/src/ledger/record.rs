//! Writing the ledger.

use respool_checkpoints::CheckpointId;
use rusqlite::Connection;

use super::entries::{Author, Effect};
use crate::db::columns::{Hex, Json, Word, checkpoint};
use crate::db::{Queries, Sql, ThreadRow};
use crate::model::{ChangeCount, EntryId, ThreadId, TurnId, now};

/// From here on the turn counts as running in its folder.
pub fn begin_turn(db: &Connection, thread: &ThreadRow, turn: &TurnId, tick: i64) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, thread_id, turn_id, began, at) VALUES (?, 'turn', ?, ?, ?, ?)";
    db.run(sql, (&thread.folder, &thread.id, turn, tick, now())).map(drop)
}

/// The folder as a turn found it or left it.
#[derive(Clone, Copy)]
pub struct FolderState<'a> {
    pub checkpoint: Option<CheckpointId>,
    pub head: Option<&'a str>,
    pub tick: i64,
}

pub fn set_turn_before(
    db: &Connection,
    thread: &ThreadRow,
    turn: &TurnId,
    FolderState { checkpoint, head, tick }: FolderState,
) -> Sql<()> {
    checkpoint.map_or(Ok(()), |before| record_unclaimed_change(db, &thread.folder, before, tick))?;
    db.run(
        "UPDATE ledger SET before = ?, head_before = ?, began = ? WHERE turn_id = ?",
        (checkpoint.map(Hex), head, tick, turn),
    )
    .map(drop)
}

pub fn end_turn(db: &Connection, thread: &ThreadRow, turn: &TurnId, state: FolderState) -> Sql<()> {
    let FolderState { checkpoint, head, tick } = state;
    db.run(
        "UPDATE ledger SET after = ?, head_after = ?, ended = ? WHERE turn_id = ?",
        (checkpoint.map(Hex), head, tick, turn),
    )?;
    set_seen(db, &thread.folder, checkpoint, tick)
}

/// Where the turn `?1` of the thread `?2` has got to: its start, its last part, or a restore that its agent asked for.
const REACHED: &str = "
    SELECT began AS since, before AS state FROM ledger WHERE turn_id = ?1
    UNION ALL SELECT ended, after FROM ledger WHERE step_of = ?1
    UNION ALL SELECT ended, after FROM ledger WHERE thread_id = ?2 AND author = 'restore' AND before IS NOT NULL
        AND folder = (SELECT folder FROM threads WHERE id = ?2)
    ORDER BY since DESC LIMIT 1";

/// The folder as the running turn's next part finds it.
pub fn reached(db: &Connection, thread: &ThreadRow, turn: &TurnId) -> Sql<Option<CheckpointId>> {
    Ok(db.first(REACHED, (turn, &thread.id), |row| checkpoint(row, "state"))?.flatten())
}

/// A part of a turn: one of its steps, or what nobody of the thread changed meanwhile.
pub struct TurnPart<'a> {
    pub author: Author,
    pub label: &'a str,
    pub call_index: Option<u32>,
    pub after: CheckpointId,
    pub tick: i64,
}

/// Adds nothing if the folder is as the turn's last part left it.
pub fn add_part(db: &Connection, thread: &ThreadRow, turn: &TurnId, part: &TurnPart) -> Sql<()> {
    let sql = format!(
        "INSERT INTO ledger (step_of, thread_id, folder, author, label, began, ended, before, after, at, call_index)
         SELECT ?1, ?2, ?3, ?4, ?5, since, ?7, state, ?6, ?8, ?9 FROM ({REACHED}) WHERE state != ?6 AND since < ?7"
    );
    let TurnPart { author, label, call_index, after, tick } = *part;
    db.run(&sql, (turn, &thread.id, &thread.folder, Word(author), label, Hex(after), tick, now(), call_index)).map(drop)
}

pub fn set_changes(db: &Connection, turn: &TurnId, changes: ChangeCount, first_paths: &[String]) -> Sql<()> {
    // Later turns may have begun, and taken their totals from this one.
    let totals = "
        WITH RECURSIVE later (id) AS (SELECT ?1 UNION ALL SELECT turns.id FROM turns JOIN later ON parent_id = later.id)
        UPDATE turns SET lines_added = lines_added + ?2, lines_removed = lines_removed + ?3
        WHERE id IN later AND EXISTS (SELECT 1 FROM ledger WHERE turn_id = ?1 AND changes IS NULL)";
    if changes.added > 0 || changes.removed > 0 {
        db.run(totals, (turn, changes.added, changes.removed))?;
    }
    db.run("UPDATE ledger SET changes = ?, first_paths = ? WHERE turn_id = ?", (Json(changes), Json(first_paths), turn))
        .map(drop)
}

/// Has a summary begin and end with the files that `tip` ended with.
pub fn stand_in(db: &Connection, tip: Option<&TurnId>, summary: &TurnId) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, thread_id, turn_id, began, ended, before, after, head_before, head_after, at)
               SELECT folder, 'inherited', thread_id, ?, ended, ended, after, after, head_after, head_after, at FROM ledger WHERE turn_id = ?";
    db.run(sql, (summary, tip))?;
    let totals =
        "UPDATE turns SET (lines_added, lines_removed) = (SELECT lines_added, lines_removed FROM turns WHERE id = ?2)
                  WHERE id = ?1 AND ?2 IS NOT NULL";
    db.run(totals, (summary, tip)).map(drop)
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

/// For a start at `tick`: the commands that were running when Respool went down ended with it.
pub fn end_commands(db: &Connection, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET ended = ?1 WHERE ended IS NULL AND author = 'user' AND began < ?1", [tick]).map(drop)
}

pub struct NewRestore<'a> {
    pub folder: &'a str,
    /// Whose it is. A fork's worktree gets its files before there is a thread.
    pub thread: Option<&'a ThreadRow>,
    pub token: &'a str,
    /// The present and the target. `None` if there is no state to keep, as when no file moves.
    pub states: Option<(CheckpointId, CheckpointId)>,
    pub label: &'a str,
    pub effect: Option<&'a Effect>,
}

/// Keeps what a restore finds from before its first file moves, whatever becomes of the restore.
pub fn open_restore(db: &Connection, NewRestore { folder, thread, token, states, label, .. }: &NewRestore) -> Sql<()> {
    let Some((before, _)) = states else { return Ok(()) };
    let sql = "INSERT INTO open_restores (token, folder, thread_id, label, before) VALUES (?, ?, ?, ?, ?)";
    db.run(sql, (token, folder, thread.map(|thread| &thread.id), label, Hex(*before))).map(drop)
}

pub fn forget_open_restore(db: &Connection, token: &str) -> Sql<()> {
    db.run("DELETE FROM open_restores WHERE token = ?", [token]).map(drop)
}

pub fn has_open_restore(db: &Connection, folder: &str) -> Sql<bool> {
    db.exists("SELECT 1 FROM open_restores WHERE folder = ?", [folder])
}

/// Turns what the folder's unfinished restores found into saved states. Returns their threads.
pub fn save_open_restores(db: &Connection, folder: &str, tick: i64) -> Sql<Vec<ThreadId>> {
    let sql = "INSERT INTO ledger (folder, author, thread_id, label, began, ended, after, at)
               SELECT folder, 'saved', thread_id, label || ', which was cut short', ?2, ?2, before, ?3
               FROM open_restores WHERE folder = ?1";
    db.run(sql, (folder, tick, now()))?;
    let threads: Vec<Option<ThreadId>> =
        db.all("DELETE FROM open_restores WHERE folder = ? RETURNING thread_id", [folder], |row| row.get(0))?;
    Ok(threads.into_iter().flatten().collect())
}

/// Keeps a state that the folder itself never had. `ignored` are the paths that it holds although git ignores them.
pub fn add_saved(
    db: &Connection,
    folder: &str,
    label: &str,
    state: CheckpointId,
    ignored: &[String],
    tick: i64,
) -> Sql<()> {
    let sql = "INSERT INTO ledger (folder, author, label, began, ended, after, ignored, at)
               VALUES (?1, 'saved', ?2, ?3, ?3, ?4, ?5, ?6)";
    db.run(sql, (folder, label, tick, Hex(state), Json(ignored), now())).map(drop)
}

/// Records a restore, and with it the saved state: the files before it, and the thread's slate. The target stands for
/// the folder after it until that is captured.
pub fn add_restore(db: &Connection, restore: &NewRestore, tick: i64) -> Sql<EntryId> {
    let NewRestore { folder, thread, token, states, label, effect } = *restore;
    forget_open_restore(db, token)?;
    if let Some((before, _)) = states {
        // Just before the restore, so that undoing that brings the change back into effect.
        record_unclaimed_change(db, folder, before, tick - 1)?;
        set_seen(db, folder, None, tick)?;
    }
    let (before, after) = states.map(|(before, after)| (Hex(before), Hex(after))).unzip();
    let (thread, slate) = (thread.map(|thread| &thread.id), thread.and_then(|thread| thread.slate));
    let sql = "INSERT INTO ledger (folder, author, thread_id, token, label, effect, began, ended, before, after, slate_id, at)
               VALUES (?1, 'restore', ?2, ?3, ?4, ?5, ?6, ?6, ?7, ?8, ?9, ?10)";
    db.run(sql, (folder, thread, token, label, effect.map(Json), tick, before, after, slate, now()))?;
    Ok(db.last_insert_rowid())
}

pub fn set_restore_after(db: &Connection, folder: &str, token: &str, after: CheckpointId, tick: i64) -> Sql<()> {
    db.run("UPDATE ledger SET after = ? WHERE token = ? AND before IS NOT NULL", (Hex(after), token))?;
    set_seen(db, folder, Some(after), tick)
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

/// A named checkpoint of a worktree that is removed. It was never a state of `folder`, so it says nothing of that.
pub fn add_named_elsewhere(db: &Connection, folder: &str, name: &str, state: CheckpointId, tick: i64) -> Sql<()> {
    let sql =
        "INSERT INTO ledger (folder, author, label, began, ended, after, at) VALUES (?1, 'named', ?2, ?3, ?3, ?4, ?5)";
    db.run(sql, (folder, name, tick, Hex(state), now())).map(drop)
}
