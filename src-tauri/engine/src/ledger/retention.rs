//! Which checkpoints are kept. Releasing one takes it out of the ledger; pruning frees its space later.

use respool_checkpoints::CheckpointId;
use rusqlite::{Connection, Params};

use crate::db::columns::{Json, checkpoint};
use crate::db::{BRANCH, Queries, Sql, backups, turns};
use crate::model::{EntryId, ThreadId, TurnId};

const KEPT: &str = "(before IS NOT NULL OR after IS NOT NULL)";
const FINISHED_TURN: &str = "author IN ('turn', 'inherited') AND ended IS NOT NULL";
const OWN_FINISHED_TURN: &str = "author = 'turn' AND ended IS NOT NULL";
/// Whether the entry's folder is in the JSON list `?1`.
const AMONG: &str = "folder IN (SELECT value FROM json_each(?1))";

/// Keeps the last `count` turns of the conversation, and the cut ones among the `count` that ran last.
pub fn keep_latest_turns(db: &Connection, thread: &ThreadId, tip: Option<&TurnId>, count: u32) -> Sql<Vec<ThreadId>> {
    let which = format!(
        "thread_id = ?3 AND turn_id NOT IN ({BRANCH} SELECT id FROM branch)
         AND turn_id NOT IN (SELECT id FROM turns WHERE thread_id = ?3 ORDER BY rowid DESC LIMIT ?2)"
    );
    release_turns(db, &which, (tip, count, thread), &format!("only the last {count} turns keep their checkpoints"))
}

/// Spares the folders that are `away`.
pub fn release_unused_since(db: &Connection, time: i64, days: u32, away: &[String]) -> Sql<Vec<ThreadId>> {
    let why = format!("checkpoints are kept for {days} days after a thread's last use");
    let which = format!("thread_id IN (SELECT id FROM threads WHERE used_at < ?2) AND NOT {AMONG}");
    release_turns(db, &which, (Json(away), time), &why)
}

pub fn release_thread(db: &Connection, thread: &ThreadId) -> Sql<()> {
    release_turns(db, "thread_id = ?", [thread], "its thread was deleted")?;
    let which = "author = 'base' AND folder NOT IN (SELECT folder FROM threads WHERE NOT deleted AND id != ?)";
    release(db, &format!("{KEPT} AND {which}"), [thread]).map(drop)
}

pub fn release_entry(db: &Connection, entry: EntryId) -> Sql<()> {
    release(db, "id = ?", [entry]).map(drop)
}

/// Releases the oldest tenth of the turns in these folders, or one. The newest turn of all is always kept, and so is
/// what a fork inherited.
pub fn release_oldest(db: &Connection, folders: &[String]) -> Sql<Vec<ThreadId>> {
    let kept = format!("FROM ledger WHERE {KEPT} AND {} AND {AMONG}", releasable());
    let which = format!("id IN (SELECT id {kept} ORDER BY ended LIMIT (SELECT (count(*) + 9) / 10 {kept}))");
    release_turns(db, &which, [Json(folders)], "it was among the oldest when checkpoints reached their disk limit")
}

/// The turns that the limit on size may take.
fn releasable() -> String {
    format!("{OWN_FINISHED_TURN} AND ended < (SELECT max(ended) FROM ledger WHERE {KEPT} AND {OWN_FINISHED_TURN})")
}

/// The checkpoints around a slate's commands go with them. Returns the threads that lose the right to undo.
pub fn release_saved_states_before(db: &Connection, time: i64, away: &[String]) -> Sql<Vec<ThreadId>> {
    let which = format!("{KEPT} AND author IN ('restore', 'saved', 'user') AND at < ?2 AND NOT {AMONG}");
    let sql = format!(
        "UPDATE rewinds SET files = 'lapsed' WHERE files = 'back' AND restore_id IN (SELECT id FROM ledger WHERE {which})
         RETURNING thread_id"
    );
    let threads = db.all(&sql, (Json(away), time), |row| row.get(0))?;
    release(db, &which, (Json(away), time))?;
    Ok(threads)
}

/// Returns the threads that lost a checkpoint.
fn release_turns(db: &Connection, which: &str, params: impl Params, why: &str) -> Sql<Vec<ThreadId>> {
    let mut threads = Vec::new();
    for (thread, turn) in release(db, &format!("{KEPT} AND {FINISHED_TURN} AND {which}"), params)? {
        let (Some(thread), Some(turn)) = (thread, turn) else { continue };
        turns::set_checkpoint_problem(db, &turn, why)?;
        release(db, "step_of = ?", [&turn])?;
        backups::remove_all(db, &turn)?;
        if !threads.contains(&thread) {
            threads.push(thread);
        }
    }
    Ok(threads)
}

fn release(db: &Connection, which: &str, params: impl Params) -> Sql<Vec<(Option<ThreadId>, Option<TurnId>)>> {
    let sql =
        format!("UPDATE ledger SET before = NULL, after = NULL WHERE {which} RETURNING thread_id, turn_id, folder");
    let released: Vec<(_, _, String)> = db.all(&sql, params, |row| row.try_into())?;
    released.into_iter().map(|(thread, turn, folder)| set_garbage(db, &folder, true).map(|()| (thread, turn))).collect()
}

pub fn set_garbage(db: &Connection, folder: &str, has_garbage: bool) -> Sql<()> {
    db.run("UPDATE folders SET has_garbage = ? WHERE path = ?", (has_garbage, folder)).map(drop)
}

pub fn kept_checkpoints(db: &Connection, folder: &str) -> Sql<Vec<CheckpointId>> {
    checkpoints(db, folder, "TRUE")
}

/// Those that the limit on size does not take.
pub fn pinned_checkpoints(db: &Connection, folder: &str) -> Sql<Vec<CheckpointId>> {
    checkpoints(db, folder, &format!("step_of IS NULL AND NOT ({})", releasable()))
}

fn checkpoints(db: &Connection, folder: &str, which: &str) -> Sql<Vec<CheckpointId>> {
    let sql = format!(
        "SELECT before, after FROM ledger WHERE {KEPT} AND (author != 'nobody' OR step_of IS NOT NULL) AND folder = ?1 AND {which}
         UNION ALL SELECT before, NULL FROM open_restores WHERE folder = ?1"
    );
    let entries = db.all(&sql, [folder], |row| Ok([checkpoint(row, "before")?, checkpoint(row, "after")?]))?;
    Ok(entries.into_iter().flatten().flatten().collect())
}

/// What keeps a folder's store in use.
pub struct Usage {
    pub folder: String,
    pub has_garbage: bool,
    /// When one of its threads was last used. `None` if they are all deleted.
    pub used_at: Option<i64>,
    pub turns: u32,
    pub saved_states: u32,
}

pub fn usage(db: &Connection) -> Sql<Vec<Usage>> {
    let sql = format!(
        "SELECT path, has_garbage, used.at, coalesce(turns, 0), coalesce(saved, 0) FROM folders
         LEFT JOIN (SELECT folder, max(used_at) AS at FROM threads WHERE NOT deleted GROUP BY folder) AS used ON used.folder = path
         LEFT JOIN (SELECT folder, sum(author IN ('turn', 'inherited') AND after IS NOT NULL) AS turns,
                        sum(author IN ('restore', 'named', 'saved')) AS saved
                    FROM ledger WHERE {KEPT} GROUP BY folder) AS kept ON kept.folder = path"
    );
    db.all(&sql, (), |row| {
        let (folder, has_garbage, used_at, turns, saved_states) = row.try_into()?;
        Ok(Usage { folder, has_garbage, used_at, turns, saved_states })
    })
}
