//! The states that a thread's files went through along its conversation, oldest first.

use respool_checkpoints::{CheckpointId, Store};
use rusqlite::Connection;

use crate::db::{self, ThreadRow};
use crate::ledger::entries::{self, Author, Entry};
use crate::model::*;

/// Each state before it is known whether it differs from the one before.
pub struct Candidate(CheckpointId, BisectState);

pub fn candidates(db: &Connection, thread: &ThreadRow, present: CheckpointId, taken: i64) -> Result<Vec<Candidate>> {
    use BisectStateKind::*;
    let state = |kind, turn: Option<&HistoryTurn>, step: Option<&Entry>| BisectState {
        kind,
        turn_id: turn.map(|turn| turn.id.clone()),
        turn_number: turn.map(|turn| turn.number),
        preview: turn.map(|turn| turn.preview.clone()).unwrap_or_default(),
        state_id: step.map(|step| StateId::of(step.id)),
        label: step.map(|step| step.label.clone()).unwrap_or_default(),
        call_index: step.and_then(|step| step.call_index),
        span: None,
        verdict: None,
        tried: false,
    };
    let (mut found, mut last) = (Vec::new(), state(Since, None, None));
    for turn in db::history::turns(db, thread)?.iter().filter(|turn| !turn.cut) {
        let Some(entry) = entries::of_turn(db, &turn.id)?.filter(|entry| entry.began < taken) else { continue };
        let mut add = |kind, files: Option<CheckpointId>, step: Option<&Entry>| {
            found.extend(files.map(|files| Candidate(files, state(kind, Some(turn), step))));
        };
        add(Between, entry.before, None);
        let original = (entry.author == Author::Inherited).then(|| entries::original_of(db, &entry)).transpose()?;
        let parts = entries::parts_of(db, original.flatten().as_ref().unwrap_or(&turn.id))?;
        for part in parts.iter().filter(|part| part.ended < taken) {
            // They differ only after a restore that the agent asked for.
            add(Turn, part.before, None);
            let step = (part.author == Author::Step).then_some(part);
            add(if step.is_some() { Step } else { During }, part.after, step);
        }
        if entry.ended < taken {
            add(Turn, entry.after, None);
        } else {
            last = state(Turn, Some(turn), None);
        }
    }
    found.push(Candidate(present, last));
    Ok(found)
}

/// Leaves out those that changed no file.
pub fn distinct(store: &Store, folder: &str, candidates: Vec<Candidate>) -> (Vec<CheckpointId>, Vec<BisectState>) {
    let (mut files, mut states) = (Vec::<CheckpointId>::new(), Vec::new());
    for Candidate(now, state) in candidates {
        let Some(before) = files.last_mut() else {
            files.push(now);
            states.push(BisectState { kind: BisectStateKind::Start, ..state });
            continue;
        };
        // A checkpoint also notes which paths it skipped.
        let is_same = |before| store.changes(before, now).is_ok_and(|changes| changes.is_empty());
        if *before == now || (state.kind != BisectStateKind::Step && is_same(*before)) {
            *before = now;
        } else {
            states.push(BisectState { span: Some(Span::new(folder, *before, now)), ..state });
            files.push(now);
        }
    }
    (files, states)
}
