//! Copying a conversation to another thread, which then needs nothing of the original.

use std::collections::hash_map::{Entry, HashMap};

use respool_agents::Item;
use rusqlite::Connection;

use super::{BRANCH, Queries, SlateId, Sql, backups, images, threads, turns};
use crate::model::{ThreadId, TurnId};

/// A turn, the one last heard, its slates before and after, and for a summary the last turn that it stands for.
type Original = (TurnId, Option<TurnId>, Option<SlateId>, Option<SlateId>, Option<TurnId>);

/// Copies `last` and the turns before it, with their slates, and makes the copy the thread's conversation.
/// Without `same_agent` the anchors stay behind, so that the turns are retold. Returns each turn with its copy.
pub fn copy(db: &Connection, last: &TurnId, thread: &ThreadId, same_agent: bool) -> Sql<HashMap<TurnId, TurnId>> {
    let sql = format!(
        "{BRANCH} SELECT id, heard_id, slate_before_id, slate_id, covered ->> 'lastTurnId'
         FROM branch JOIN turns USING (id) ORDER BY number"
    );
    let originals: Vec<Original> = db.all(&sql, (last, -1), |row| row.try_into())?;
    let (mut turns, mut slates) = (HashMap::new(), HashMap::new());
    let mut copy_slate = |slate: Option<SlateId>| {
        let Some(slate) = slate else { return Sql::Ok(None) };
        if let Entry::Vacant(place) = slates.entry(slate) {
            place.insert(duplicate_slate(db, thread, slate)?);
        }
        Ok(slates.get(&slate).copied())
    };
    let (mut tip, mut slate) = (None, None);
    for (original, heard, slate_before, slate_after, last_covered) in originals {
        let id = TurnId::random();
        turns.insert(original.clone(), id.clone());
        let heard = if same_agent { heard.and_then(|heard| turns.get(&heard)) } else { Some(&id) };
        let slate_before = copy_slate(slate_before)?;
        slate = copy_slate(slate_after)?;
        let sql = "
            INSERT INTO turns (id, thread_id, parent_id, heard_id, slate_before_id, slate_id, anchor, context, todos, covered,
                               number, prompt, started_by, sender_id, message, status, error, checkpoint_problem, skipped, started_at, ended_at,
                               failed_on_limit, lines_added, lines_removed)
            SELECT ?2, ?3, ?4, ?5, ?6, ?7, iif(?8, anchor, NULL), iif(?8, context, NULL), todos, covered,
                   number, prompt, started_by, sender_id, message, status, error, checkpoint_problem, skipped, started_at, ended_at,
                   failed_on_limit AND ?8, lines_added, lines_removed
            FROM turns WHERE id = ?1";
        db.run(sql, (&original, &id, thread, &tip, heard, slate_before, slate, same_agent))?;
        if let Some(copied) = last_covered.and_then(|last| turns.get(&last)) {
            db.run("UPDATE turns SET covered = json_set(covered, '$.lastTurnId', ?) WHERE id = ?", (copied, &id))?;
        }
        copy_contents(db, &original, thread, &id)?;
        if same_agent {
            backups::copy_memory(db, &original, &id)?;
        }
        tip = Some(id);
    }
    threads::set_tip(db, thread, tip.as_ref())?;
    threads::set_slate(db, thread, slate)?;
    Ok(turns)
}

/// Makes a copy of another thread's slate this one's.
pub fn give_slate(db: &Connection, thread: &ThreadId, slate: Option<SlateId>) -> Sql<()> {
    threads::set_slate(db, thread, slate.map(|slate| duplicate_slate(db, thread, slate)).transpose()?)
}

fn duplicate_slate(db: &Connection, thread: &ThreadId, slate: SlateId) -> Sql<SlateId> {
    db.run("INSERT INTO slates (thread_id, blocks) SELECT ?, blocks FROM slates WHERE id = ?", (thread, slate))?;
    Ok(db.last_insert_rowid())
}

fn copy_contents(db: &Connection, original: &TurnId, thread: &ThreadId, turn: &TurnId) -> Sql<()> {
    for image in images::ids(db, original)? {
        images::copy(db, &image.to_string(), thread, turn)?;
    }
    let mut items = turns::items(db, original)?;
    for item in &mut items {
        if let Item::Message { images, .. } = &mut item.content {
            let prompt = TurnId::random();
            *images = images
                .iter()
                .map(|image| Ok(images::copy(db, image, thread, &prompt)?.to_string()))
                .collect::<Sql<_>>()?;
        }
    }
    turns::save_items(db, turn, &items, false)
}
