//! A turn's closing checkpoint, and the transaction that ends it.

use std::sync::Arc;
use std::time::Duration;

use respool_agents::{Item, ItemId, Outcome};
use respool_checkpoints::{Checkpoint, Scan};
use rusqlite::Connection;

use super::progress::Progress;
use super::transcript::Transcript;
use super::{Begun, report};
use crate::api::{Notification, TurnStatus};
use crate::db::ledger::Sight;
use crate::db::turns::Ending;
use crate::folders::{Failure, describe_skipped};
use crate::ids::ThreadId;
use crate::threads::title_from;
use crate::{Engine, Result, db};

const MOST_SKIPPED: usize = 100;
const RETRY_AFTER: Duration = Duration::from_secs(2);
const INTERRUPTED: &str = "Respool closed while this turn was running; send a prompt to go on";

/// How a turn ended.
struct End<'a> {
    status: TurnStatus,
    error: Option<&'a str>,
    /// Taken before the closing checkpoint, so that whatever ended earlier is in it.
    tick: i64,
    after: Result<Checkpoint, Failure>,
    head: Option<String>,
}

impl Engine {
    pub(super) fn finish_turn(self: &Arc<Self>, mut progress: Progress, outcome: &Outcome) {
        let (status, error) = match outcome {
            Outcome::Completed => (TurnStatus::Completed, None),
            Outcome::Stopped => (TurnStatus::Stopped, None),
            Outcome::Failed(why) => (TurnStatus::Failed, Some(why.as_str())),
        };
        let (thread_id, turn_id) = (&progress.turn.thread.id, &progress.turn.id);
        let show = |progress: &Progress| {
            let (thread_id, turn_id, items) = (thread_id.clone(), turn_id.clone(), progress.transcript.unsaved());
            if !items.is_empty() {
                self.notify(Notification::TurnUpdated { thread_id, turn_id, items });
            }
        };
        progress.transcript.close();
        // The reply need not wait for the checkpoint, which takes a while in a large folder.
        show(&progress);
        let end = self.take_closing_checkpoint(progress.turn, status, error, self.tick());
        loop {
            let mut running = self.turns.running.lock();
            let held = running.get(thread_id).is_some_and(|turn| turn.holds_queue);
            let saved = self.db.write(|db| {
                let (mut changed, parent) = save_end(db, &progress, &end)?;
                db::tree::set_held(db, thread_id, held)?;
                // Those that waited for a slot go first. A child that the user stopped wakes nobody.
                let mut next = self.begin_waiting(db)?;
                for thread in parent.iter().filter(|_| status != TurnStatus::Stopped).chain([thread_id]) {
                    next.extend(self.begin_next(db, thread)?);
                }
                changed.extend(parent);
                Ok((changed, next))
            });
            match saved {
                Ok((changed, next)) => {
                    running.remove(thread_id);
                    self.notify_changed(changed.iter().chain([thread_id]));
                    self.notify(Notification::TurnEnded {
                        thread_id: thread_id.clone(),
                        turn_id: turn_id.clone(),
                        status,
                    });
                    self.launch(&mut running, next);
                    self.turns.ended.notify_all();
                    break;
                }
                Err(error) => {
                    drop(running);
                    let text = format!("The end of this turn is waiting to be saved: {error}");
                    tracing::error!("{text}");
                    progress.transcript.put(ItemId("respool: unsaved".into()), Item::Notice { text });
                    show(&progress);
                    std::thread::sleep(RETRY_AFTER);
                }
            }
        }
        self.housekeeping.run_soon();
        let entry = db::entries::of_turn(&self.db.read(), turn_id);
        if let Some((before, after)) = entry.ok().flatten().and_then(|entry| entry.before.zip(entry.after)) {
            let counted = self.count_turn(&progress.turn.thread.folder, turn_id, before, after);
            self.notify_changed(counted.filter(|count| count.files > 0).map(|_| thread_id));
        }
    }

    /// Ends the turns that were running when Respool last went down, with their files checkpointed as they are.
    pub(crate) fn close_interrupted_turns(self: &Arc<Self>) -> Result<()> {
        self.db.write(|db| Ok(db::tree::hold_unfinished(db).and(db::ledger::end_commands(db, self.tick()))?))?;
        let mut turns = Vec::new();
        let running = db::turns::running(&self.db.read())?;
        for (thread, id) in running {
            let thread = db::threads::get(&self.db.read(), &thread)?;
            if let Err(error) = self.runtime.block_on(self.agent(&thread).end_background_work()) {
                tracing::error!("an interrupted turn may still be at work: {error}");
            }
            turns.push(Begun { thread, id, prompt: None });
        }
        // One tick for all, since none of them ran after another had ended.
        let tick = self.tick();
        for turn in &turns {
            let mut progress = Progress::new(turn, Transcript::of_saved(db::turns::items(&self.db.read(), &turn.id)?));
            progress.transcript.close();
            let end = self.take_closing_checkpoint(turn, TurnStatus::Stopped, Some(INTERRUPTED), tick);
            self.db.write(|db| save_end(db, &progress, &end))?;
        }
        Ok(())
    }

    fn take_closing_checkpoint<'a>(
        &self,
        turn: &Begun,
        status: TurnStatus,
        error: Option<&'a str>,
        tick: i64,
    ) -> End<'a> {
        let after = self.capture(&self.lock_to_capture(&turn.thread.folder), Scan::Everywhere);
        if let Err(error) = self.look_at_spared(&turn.thread, &turn.id, after.as_ref().ok().map(Checkpoint::id), tick) {
            tracing::error!("an edit to a file outside the checkpoints cannot be undone: {error}");
        }
        End { status, error, tick, after, head: respool_checkpoints::head(turn.thread.folder.as_ref()) }
    }
}

/// Returns the threads that lose the right to undo, and the parent if it got a report.
fn save_end(db: &Connection, progress: &Progress, end: &End) -> Result<(Vec<ThreadId>, Option<ThreadId>)> {
    let Begun { thread, id, prompt } = progress.turn;
    progress.save(db)?;
    let (after, problem) = (end.after.as_ref().ok(), end.after.as_ref().err().map(ToString::to_string));
    let skipped =
        after.map_or(Vec::new(), |after| describe_skipped(&after.skipped[..after.skipped.len().min(MOST_SKIPPED)]));
    let ending =
        Ending { status: end.status, error: end.error, checkpoint_problem: problem.as_deref(), skipped: &skipped };
    db::turns::finish(db, id, &ending)?;
    // With no tool call, as in Shell, the whole turn is one step.
    let call = title_from(&progress.steps.call)
        .or(prompt.as_deref().and_then(title_from))
        .unwrap_or_else(|| "The turn".into());
    db::ledger::end_turn(
        db,
        thread,
        id,
        &call,
        Sight { checkpoint: after.map(Checkpoint::id), head: end.head.as_deref(), tick: end.tick },
    )?;
    db::threads::mark_used(db, &thread.id)?;
    db::threads::mark_unread(db, &thread.id)?;
    db::retention::keep_latest_turns(db, &thread.id, Some(id), db::settings::get(db)?.turns_kept)?;
    Ok((db::rewinds::lapse(db, &thread.folder, None)?, report::queue(db, &thread.id, id, end.status, end.error)?))
}
