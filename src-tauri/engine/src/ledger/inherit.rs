//! What a fork takes over from the ledger of its original.

use std::collections::HashMap;

use respool_checkpoints::CheckpointId;
use rusqlite::Connection;

use super::entries::{self, Author, Effect};
use crate::db::columns::{Json, checkpoint};
use crate::db::{BRANCH, Queries, Sql};
use crate::model::{ThreadId, TurnId};

/// Those that `last` and the turns before it keep, with their steps'.
pub fn checkpoints_up_to(db: &Connection, last: &TurnId) -> Sql<Vec<CheckpointId>> {
    let sql = format!("{BRANCH} SELECT before, after FROM branch JOIN ledger ON branch.id IN (turn_id, step_of)");
    let pairs = db.all(&sql, (last, -1), |row| Ok([checkpoint(row, "before")?, checkpoint(row, "after")?]))?;
    Ok(pairs.into_iter().flatten().flatten().collect())
}

/// Gives the copies of turns their originals' checkpoints. What those turns changed stays the original thread's.
pub fn turns(db: &Connection, copies: &HashMap<TurnId, TurnId>, fork: &ThreadId, folder: &str) -> Sql<()> {
    let sql = "
        INSERT INTO ledger (folder, author, thread_id, turn_id, began, ended, before, after, head_before, head_after, changes, first_paths, at)
        SELECT ?2, 'inherited', ?3, ?4, began, ended, before, after, head_before, head_after, changes, first_paths, at FROM ledger WHERE turn_id = ?1";
    copies.iter().try_for_each(|(original, copy)| db.run(sql, (original, folder, fork, copy)).map(drop))
}

/// Makes what the turns changed the fork's own, for a fork in a worktree. `until` is the tick of the files that it got.
pub fn changes(
    db: &Connection,
    copies: &HashMap<TurnId, TurnId>,
    fork: &ThreadId,
    [origin, worktree]: [&str; 2],
    until: i64,
) -> Sql<()> {
    let sql =
        "INSERT INTO ledger (folder, author, thread_id, step_of, label, call_index, began, ended, before, after, at)
               SELECT ?2, author, ?3, ?4, label, call_index, began, ended, before, after, at FROM ledger WHERE id = ?1";
    let (mut copied, mut earliest) = (HashMap::new(), until);
    for (original, copy) in copies {
        for part in entries::parts_of(db, original)? {
            db.run(sql, (part.id, worktree, fork, copy))?;
            copied.insert(part.id, db.last_insert_rowid());
            earliest = earliest.min(part.ended);
        }
    }
    // What had gone back by then is not in the worktree, and must not be reversed a second time.
    for restore in entries::since(db, origin, earliest)? {
        let is_earlier = restore.author == Author::Restore && restore.folder == origin && restore.ended <= until;
        let Some(mut effect) = restore.effect.filter(|_| is_earlier) else { continue };
        if let Effect::Reverse { steps, .. } = &mut effect {
            *steps = steps.iter().filter_map(|step| copied.get(step).copied()).collect();
        }
        let sql = "INSERT INTO ledger (folder, author, effect, began, ended, at)
                   SELECT ?2, author, ?3, began, ended, at FROM ledger WHERE id = ?1";
        db.run(sql, (restore.id, worktree, Json(effect)))?;
    }
    Ok(())
}
