//! The states by which a thread's files came to be as they are, oldest first. A turn counts for as long as its changes
//! do, whether or not the conversation still has it.

use respool_checkpoints::{CheckpointId, Store};
use rusqlite::Connection;

use crate::db::{self, ThreadRow};
use crate::ledger::entries::{self, Author, Effect, Entry};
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
    let mut restores = entries::since(db, &thread.folder, 0)?;
    restores.retain(|entry| entry.effect.is_some() && entry.folder == thread.folder && entry.ended < taken);
    let is_reversed = |part: &Entry| {
        let reverses = |restore: &&Entry| matches!(&restore.effect, Some(Effect::Reverse { steps, .. }) if steps.contains(&part.id));
        restores.iter().filter(reverses).any(|restore| leads_to_now(&restores, restore.ended))
    };
    let (mut found, mut last) = (Vec::new(), state(Since, None, None));
    for turn in &db::history::turns(db, thread)? {
        let Some(entry) = entries::of_turn(db, &turn.id)?.filter(|entry| entry.began < taken) else { continue };
        let mut add = |kind, tick, files: Option<CheckpointId>, step: Option<&Entry>| {
            let files = files.filter(|_| tick < taken && leads_to_now(&restores, tick));
            found.extend(files.map(|files| (tick, Candidate(files, state(kind, Some(turn), step)))));
        };
        let original = (entry.author == Author::Inherited).then(|| entries::original_of(db, &entry)).transpose()?;
        let parts = entries::parts_of(db, original.flatten().as_ref().unwrap_or(&turn.id))?;
        if turn.cut && parts.iter().any(is_reversed) {
            continue;
        }
        add(Between, entry.began, entry.before, None);
        for part in &parts {
            // It is the state before, but after a restore that the agent asked for.
            add(Turn, part.began, part.before, None);
            let step = (part.author == Author::Step).then_some(part);
            add(if step.is_some() { Step } else { During }, part.ended, part.after, step);
        }
        add(Turn, entry.ended, entry.after, None);
        if entry.ended >= taken {
            last = state(Turn, Some(turn), None);
        }
    }
    found.sort_by_key(|(tick, _)| *tick);
    Ok(found.into_iter().map(|(_, candidate)| candidate).chain([Candidate(present, last)]).collect())
}

/// Whether no rewind of the whole folder has gone back past this tick. `restores` are newest first.
fn leads_to_now(restores: &[Entry], tick: i64) -> bool {
    let mut horizon = i64::MAX;
    for restore in restores.iter().take_while(|restore| restore.ended > tick) {
        if let Some(Effect::Jump { tick, only: None, .. }) =
            restore.effect.as_ref().filter(|_| restore.ended <= horizon)
        {
            horizon = *tick;
        }
    }
    tick <= horizon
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
