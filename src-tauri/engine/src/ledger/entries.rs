//! Reading the ledger, for who changed what and for the states that can be gone back to.

use std::collections::BTreeSet;

use respool_checkpoints::CheckpointId;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use crate::db::columns::{Hex, checkpoint, json, word};
use crate::db::threads::read_named;
use crate::db::{BRANCH, Queries, Sql, ThreadRow, threads};
use crate::model::{EntryId, KeptState, NamedThread, StateId, ThreadId, TurnId};

/// The entries of the folder `?1`, and those of the single files that its threads have moved.
const OF_PROJECT: &str = "(folder = ?1 OR (folder IN (SELECT path FROM folders WHERE is_file)
    AND thread_id IN (SELECT id FROM threads WHERE threads.folder = ?1)))";

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: EntryId,
    pub folder: String,
    pub author: Author,
    pub thread: Option<ThreadId>,
    /// The turn that it is, or is a part of.
    pub turn: Option<TurnId>,
    /// The place of a step's call among that turn's items.
    pub call_index: Option<u32>,
    /// Milliseconds since 1970.
    pub at: i64,
    pub began: i64,
    /// The greatest of ticks while it runs.
    pub ended: i64,
    pub before: Option<CheckpointId>,
    pub after: Option<CheckpointId>,
    pub label: String,
    pub effect: Option<Effect>,
    pub head: Option<String>,
    /// The paths that a saved state holds although git ignores them.
    pub ignored: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Author {
    Turn,
    /// The part of a turn that one tool call made.
    Step,
    /// A command that the user ran from the slate.
    User,
    Restore,
    /// Nothing that Respool ran, so most likely the user. This can be a part of a turn too.
    Nobody,
    // The rest mark a state, and change nothing.
    /// A fork's turn, or a summary.
    Inherited,
    Named,
    /// What a worktree's origin has of its changes.
    Base,
    /// What a restore that was cut short found, or what a removed worktree held.
    Saved,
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
               AND author IN ('turn', 'step', 'user', 'restore', 'nobody', 'inherited')
               ORDER BY ended DESC NULLS FIRST, id DESC";
    db.all(sql, (tick, folder), read)
}

/// All those in shared folders that can say how a file came to be, in the order that they were entered.
pub fn around(db: &Connection, folder: &str) -> Sql<Vec<Entry>> {
    let sql = "SELECT * FROM ledger WHERE folder IN (SELECT path FROM folders WHERE NOT is_file AND shared(path, ?))
               AND (author IN ('turn', 'inherited', 'restore') OR (author != 'saved' AND after IS NOT NULL))
               AND (author != 'nobody' OR step_of IS NOT NULL) ORDER BY id";
    db.all(sql, [folder], read)
}

/// The turn that a fork's inherited one is the copy of, if it ran in the same folder.
pub fn original_of(db: &Connection, copy: &Entry) -> Sql<Option<TurnId>> {
    let sql = "SELECT turn_id FROM ledger WHERE ended = ? AND began = ? AND folder = ? AND author = 'turn'";
    db.first(sql, (copy.ended, copy.began, &copy.folder), |row| row.get(0))
}

/// The tick at which the thread's oldest step that is still kept began.
pub fn oldest_step(db: &Connection, thread: &ThreadId) -> Sql<Option<i64>> {
    let sql = "SELECT min(began) FROM ledger WHERE thread_id = ? AND author = 'step' AND (before IS NOT NULL OR after IS NOT NULL)";
    db.query_row(sql, [thread], |row| row.get(0))
}

/// The first of the turns up to `last` whose opening checkpoint is kept: its number, that checkpoint and its tick.
pub fn first_kept_start(db: &Connection, last: Option<&TurnId>) -> Sql<Option<(u32, CheckpointId, i64)>> {
    let sql = format!(
        "{BRANCH} SELECT number, before, began FROM branch JOIN turns USING (id) JOIN ledger ON turn_id = turns.id
         WHERE before IS NOT NULL ORDER BY number"
    );
    db.first(&sql, (last, -1), |row| Ok((row.get(0)?, row.get(1).map(|Hex(id)| id)?, row.get(2)?)))
}

/// Its steps, and what was changed beside them. Oldest first.
pub fn parts_of(db: &Connection, turn: &TurnId) -> Sql<Vec<Entry>> {
    db.all("SELECT * FROM ledger WHERE step_of = ? ORDER BY ended", [turn], read)
}

/// The start of the id of the commit that HEAD was at when the turn began.
pub fn commit_before(db: &Connection, turn: Option<&TurnId>) -> Sql<Option<String>> {
    let head: Option<Option<String>> =
        db.first("SELECT head_before FROM ledger WHERE turn_id = ?", [turn], |row| row.get(0))?;
    Ok(head.flatten().and_then(|head| Some(head.rsplit_once(" at ")?.1.into())))
}

pub fn of_turn(db: &Connection, turn: &TurnId) -> Sql<Option<Entry>> {
    db.first("SELECT * FROM ledger WHERE turn_id = ?", [turn], read)
}

pub fn get(db: &Connection, folder: &str, id: &StateId) -> Sql<Option<Entry>> {
    db.first(&format!("SELECT * FROM ledger WHERE id = ?2 AND {OF_PROJECT}"), (folder, id), read)
}

/// The folder's named checkpoints and saved states, oldest first.
pub fn kept_states(db: &Connection, folder: &str) -> Sql<Vec<KeptState>> {
    let sql = format!(
        "SELECT *, iif(author = 'restore', before, after) AS state FROM ledger
         WHERE (before IS NOT NULL OR after IS NOT NULL) AND author IN ('named', 'restore', 'saved') AND {OF_PROJECT} ORDER BY id"
    );
    db.all(&sql, [folder], |row| {
        Ok(KeptState {
            id: StateId::of(row.get("id")?),
            named: word::<Author>(row, "author")? == Author::Named,
            label: row.get("label")?,
            checkpoint: row.get("state")?,
            folder: row.get("folder")?,
            thread: threads::named(db, row.get("thread_id")?)?,
            at: row.get("at")?,
        })
    })
}

/// Oldest first.
pub fn named(db: &Connection, folder: &str) -> Sql<Vec<Entry>> {
    db.all(
        "SELECT * FROM ledger WHERE author = 'named' AND after IS NOT NULL AND folder = ? ORDER BY id",
        [folder],
        read,
    )
}

/// The steps and other edits that a forked worktree had in its files when it was made at `tick`. Newest first.
pub fn inherited_parts(db: &Connection, folder: &str, tick: i64) -> Sql<Vec<Entry>> {
    let sql =
        "SELECT * FROM ledger WHERE folder = ? AND step_of IS NOT NULL AND ended < ? ORDER BY ended DESC, id DESC";
    db.all(sql, (folder, tick), read)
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
        turn: row.get::<_, Option<_>>("turn_id")?.or(row.get("step_of")?),
        call_index: row.get("call_index")?,
        at: row.get("at")?,
        began: row.get("began")?,
        ended: row.get::<_, Option<i64>>("ended")?.unwrap_or(i64::MAX),
        before: checkpoint(row, "before")?,
        after: checkpoint(row, "after")?,
        label: row.get("label")?,
        effect: json(row, "effect")?,
        head: row.get("head_after")?,
        ignored: json(row, "ignored")?.unwrap_or_default(),
    })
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

/// The restores in shared folders after `tick`, oldest first. Those in this very folder come with their checkpoints, if kept.
pub fn restores_since(db: &Connection, folder: &str, tick: i64) -> Sql<Vec<Option<(CheckpointId, CheckpointId)>>> {
    let sql = "SELECT iif(folder = ?2, before, NULL) AS before, after FROM ledger
               WHERE ended > ?1 AND author = 'restore' AND shared(folder, ?2) ORDER BY ended";
    db.all(sql, (tick, folder), |row| Ok(checkpoint(row, "before")?.zip(checkpoint(row, "after")?)))
}

/// The newest that is kept of the folder itself.
pub fn latest_checkpoint(db: &Connection, folder: &str) -> Sql<Option<CheckpointId>> {
    let sql = "SELECT after FROM ledger WHERE folder = ? AND after IS NOT NULL AND author NOT IN ('nobody', 'saved')
               ORDER BY ended DESC";
    Ok(db.first(sql, [folder], |row| checkpoint(row, "after"))?.flatten())
}
