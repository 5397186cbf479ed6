//! Reading the ledger, for who changed what and for the states that can be gone back to.

use std::collections::BTreeSet;

use respool_checkpoints::CheckpointId;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use super::columns::{checkpoint, json, word};
use super::ledger::EntryId;
use super::{Queries, Sql, threads};
use crate::api::KeptState;
use crate::ids::{StateId, ThreadId, TurnId};

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: EntryId,
    pub folder: String,
    pub author: Author,
    pub thread: Option<ThreadId>,
    pub began: i64,
    /// The greatest of ticks while it runs.
    pub ended: i64,
    pub before: Option<CheckpointId>,
    pub after: Option<CheckpointId>,
    pub label: String,
    pub effect: Option<Effect>,
    pub head: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Author {
    Turn,
    Step,
    User,
    Restore,
    Nobody,
    Inherited,
    Named,
    Base,
}

/// What a restore did to the entries before it. `kept` are the files that were left as they were, by the user's
/// choice or because checkpoints now skip them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// Took the folder, or these paths and what is in them, to how it stood at this tick.
    Jump { tick: i64, only: Option<Vec<String>>, kept: BTreeSet<String> },
    /// Reversed what these steps did to these files.
    Reverse { steps: BTreeSet<EntryId>, paths: BTreeSet<String>, kept: BTreeSet<String> },
}

/// Those in shared folders that ended after `tick` or still run, newest first.
pub fn since(db: &Connection, folder: &str, tick: i64) -> Sql<Vec<Entry>> {
    let sql = "SELECT * FROM ledger WHERE (ended IS NULL OR ended > ?) AND shared(folder, ?)
               AND author IN ('turn', 'step', 'user', 'restore', 'nobody') ORDER BY ended DESC NULLS FIRST, id DESC";
    db.all(sql, (tick, folder), read)
}

/// The tick at which the thread's oldest step that is still kept began.
pub fn oldest_step(db: &Connection, thread: &ThreadId) -> Sql<Option<i64>> {
    let sql = "SELECT min(began) FROM ledger WHERE thread_id = ? AND author = 'step' AND (before IS NOT NULL OR after IS NOT NULL)";
    db.query_row(sql, [thread], |row| row.get(0))
}

/// Oldest first.
pub fn steps_of(db: &Connection, turn: &TurnId) -> Sql<Vec<Entry>> {
    db.all("SELECT * FROM ledger WHERE step_of = ? ORDER BY ended", [turn], read)
}

pub fn of_turn(db: &Connection, turn: &TurnId) -> Sql<Option<Entry>> {
    db.first("SELECT * FROM ledger WHERE turn_id = ?", [turn], read)
}

pub fn get(db: &Connection, folder: &str, id: &StateId) -> Sql<Option<Entry>> {
    db.first("SELECT * FROM ledger WHERE id = ? AND folder = ?", (id, folder), read)
}

/// The folder's named checkpoints and saved states, oldest first.
pub fn kept_states(db: &Connection, folder: &str) -> Sql<Vec<KeptState>> {
    let sql = "SELECT *, iif(author = 'named', after, before) AS state FROM ledger
               WHERE (before IS NOT NULL OR after IS NOT NULL) AND author IN ('named', 'restore') AND folder = ? ORDER BY id";
    db.all(sql, [folder], |row| {
        Ok(KeptState {
            id: StateId::of(row.get("id")?),
            named: word::<Author>(row, "author")? == Author::Named,
            label: row.get("label")?,
            checkpoint: row.get("state")?,
            thread: threads::named(db, row.get("thread_id")?)?,
            at: row.get("at")?,
        })
    })
}

/// A worktree as it was made, and as far as it had got each time that its changes were brought in. Oldest first.
pub fn bases(db: &Connection, folder: &str) -> Sql<Vec<Entry>> {
    db.all(
        "SELECT * FROM ledger WHERE author = 'base' AND after IS NOT NULL AND folder = ? ORDER BY id",
        [folder],
        read,
    )
}

fn read(row: &Row) -> Sql<Entry> {
    Ok(Entry {
        id: row.get("id")?,
        folder: row.get("folder")?,
        author: word(row, "author")?,
        thread: row.get("thread_id")?,
        began: row.get("began")?,
        ended: row.get::<_, Option<i64>>("ended")?.unwrap_or(i64::MAX),
        before: checkpoint(row, "before")?,
        after: checkpoint(row, "after")?,
        label: row.get("label")?,
        effect: json(row, "effect")?,
        head: row.get("head_after")?,
    })
}
