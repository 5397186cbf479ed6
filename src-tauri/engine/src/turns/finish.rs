//! A turn's closing checkpoint, and the transaction that ends it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use respool_agents::{ApprovalState, Item, ItemId, Outcome, ToolState};
use respool_checkpoints::{Checkpoint, Scan};
use tokio::sync::mpsc::unbounded_channel;

use super::progress::Progress;
use super::steps::Split;
use super::transcript::Transcript;
use super::{Running, RunningTurn, Turns, backups, report};
use crate::db::turns::Ending;
use crate::db::{self, Tx};
use crate::folders::{Failure, Snapshot};
use crate::ledger::{self, FolderState};
use crate::model::*;

const MOST_SKIPPED: usize = 100;
const RETRY_AFTER: Duration = Duration::from_secs(1);
static INTERRUPTED: LazyLock<String> = LazyLock::new(|| {
    format!("{} closed while this turn was running; send a prompt to go on", respool_agents::own_name())
});

/// How a turn ended.
struct End<'a> {
    status: TurnStatus,
    error: Option<&'a str>,
    /// Taken before the closing checkpoint, so that whatever ended earlier is in it.
    tick: i64,
    after: Result<Checkpoint, Failure>,
    split: Option<Split>,
    head: Option<String>,
}

impl Turns {
    pub(super) fn finish(self: &Arc<Self>, mut progress: Progress, outcome: &Outcome, cancel: &Cancel) {
        let (status, error) = match outcome {
            Outcome::Completed => (TurnStatus::Completed, None),
            Outcome::Stopped => (TurnStatus::Stopped, None),
            Outcome::Failed(why) | Outcome::Limited(why) => (TurnStatus::Failed, Some(why.as_str())),
        };
        progress.failed_on_limit = matches!(outcome, Outcome::Limited(_));
        progress.is_completed = status == TurnStatus::Completed;
        progress.transcript.close();
        // The reply need not wait for the checkpoint, which takes a while in a large folder.
        self.show_unsaved(&progress);
        let end = self.close(&progress, status, error, None, cancel);
        if progress.reached_agent && matches!(end.after, Err(Failure::Stopped)) && self.quitting.load(Ordering::SeqCst)
        {
            // The next start has the time to take its checkpoint.
            return self.db.write(|tx| progress.save(tx)).unwrap_or_else(|error| tracing::error!("{error}"));
        }
        if !self.try_to_end(&mut progress, &end) {
            self.keep_trying(&mut progress, end);
        }
    }

    /// Ends the turns that were running when Respool last went down, with their files checkpointed as they are.
    /// What cannot be saved yet, as on a full disk, is tried again until it can.
    pub fn recover(self: &Arc<Self>) -> Result<()> {
        let (interrupted, unfinished) = self.db.read(|db| -> Result<_> {
            let read = |(thread, id)| {
                Ok((
                    db::turns::items(db, &id)?,
                    RunningTurn { thread: db::threads::get(db, &thread)?, id, prompt: None },
                ))
            };
            let interrupted: Result<Vec<_>> = db::turns::running(db)?.into_iter().map(read).collect();
            Ok((interrupted?, db::tree::with_unfinished_prompts(db)?))
        })?;
        for (_, RunningTurn { thread, .. }) in &interrupted {
            self.running
                .lock()
                .insert(thread.id.clone(), Running { hold: Some(Vec::new()), ..Running::new(unbounded_channel().0) });
            if let Err(error) = self.agents.end_background_work(thread) {
                tracing::error!("an interrupted turn may still be at work: {error}");
            }
        }
        // One tick for all, since none of them ran after another had ended.
        let tick = self.clock.tick();
        self.hold_all(unfinished, tick);
        // Each thread lets go of its sender once it has made its first attempt.
        let (attempting, attempted) = std::sync::mpsc::channel::<()>();
        for (items, turn) in interrupted {
            let (turns, attempting) = (self.clone(), attempting.clone());
            thread::spawn(move || {
                let count = |is_it: fn(&Item) -> bool| items.iter().filter(|item| is_it(&item.content)).count();
                // Each approval that was pending kept one of the calls from running.
                let was_in_a_call = count(|item| matches!(item, Item::Tool { state: ToolState::Running, .. }))
                    > count(|item| matches!(item, Item::Approval { state: ApprovalState::Pending, .. }));
                let mut progress = Progress::new(&turn, Transcript::of_saved(items));
                if was_in_a_call {
                    progress.writers.assume_running();
                }
                progress.transcript.close();
                let end = turns.close(&progress, TurnStatus::Stopped, Some(&INTERRUPTED), Some(tick), &Cancel::new());
                let has_ended = turns.try_to_end(&mut progress, &end);
                drop(attempting);
                if !has_ended {
                    turns.keep_trying(&mut progress, end);
                }
            });
        }
        drop(attempting);
        let _all_done = attempted.recv();
        Ok(())
    }

    /// What was under way when Respool went down waits for the user.
    fn hold_all(self: &Arc<Self>, threads: Vec<ThreadId>, tick: i64) {
        let turns = self.clone();
        let hold = move || {
            turns.db.write(|tx| {
                threads.iter().try_for_each(|thread| db::tree::hold(tx, thread))?;
                tx.changed(&threads);
                Ok(ledger::end_commands(tx, tick)?)
            })
        };
        if let Err(error) = hold() {
            tracing::error!("could not hold the queues of the last run, and will try again: {error}");
            thread::spawn(move || {
                while hold().is_err() {
                    thread::sleep(RETRY_AFTER);
                }
            });
        }
    }

    /// Takes the closing checkpoint.
    fn close<'a>(
        &self,
        progress: &Progress,
        status: TurnStatus,
        error: Option<&'a str>,
        tick: Option<i64>,
        cancel: &Cancel,
    ) -> End<'a> {
        let RunningTurn { thread, id, .. } = progress.turn;
        let close = || {
            let Snapshot { tick: now, checkpoint: after } =
                self.folders.snapshot(&thread.folder, Scan::Everywhere, cancel);
            let (tick, state) = (tick.unwrap_or(now), after.as_ref().ok().map(Checkpoint::id));
            let writes = progress.writers.last_stretch().writes;
            // In a folder that is away, every file would seem to have been deleted.
            if !matches!(after, Err(Failure::Folder(_))) {
                let noted = backups::note_edits(&self.db, &self.folders, thread, id, &writes, state, tick);
                if let Err(error) = noted.and_then(|()| backups::drop_unedited(&self.db, id)) {
                    tracing::error!("an edit to a file outside the checkpoints cannot be undone: {error}");
                }
            }
            let split = after.clone().ok().map(|after| self.split(thread, id, &writes, after, tick));
            End { status, error, tick, after, split, head: respool_checkpoints::head(thread.folder.as_ref()) }
        };
        catch_unwind(AssertUnwindSafe(close)).unwrap_or_else(|_| {
            let after = Err(ApiError::bug("a checkpoint panicked").into());
            End { status, error, tick: self.clock.tick(), after, split: None, head: None }
        })
    }

    /// Until the end is saved, or Respool quits. Stop has it try at once.
    fn keep_trying(self: &Arc<Self>, progress: &mut Progress, mut end: End) {
        loop {
            self.changed.wait_for(&mut self.running.lock(), RETRY_AFTER);
            // What kept the end from being saved may have kept its checkpoint from being taken.
            if matches!(end.after, Err(Failure::Checkpoint(_))) && self.folders.has_room() {
                end = self.close(progress, end.status, end.error, None, &Cancel::new());
            }
            if self.try_to_end(progress, &end) {
                return;
            }
            if self.quitting.load(Ordering::SeqCst) {
                self.running.lock().remove(&progress.turn.thread.id);
                self.changed.notify_all();
                return;
            }
        }
    }

    fn try_to_end(self: &Arc<Self>, progress: &mut Progress, end: &End) -> bool {
        let RunningTurn { thread, id, .. } = progress.turn;
        // The count comes after the turn has left `running`, and a quit is to wait for it too.
        let _ending = self.ending.read();
        if let Err(error) = self.save_end_and_go_on(progress, end) {
            let (notice, text) =
                (ItemId("respool: unsaved".into()), format!("The end of this turn had to wait to be saved: {error}"));
            if !progress.transcript.has(&notice) {
                tracing::error!("{text}");
                progress.transcript.put(notice, Item::Notice { text });
                self.show_unsaved(progress);
            }
            return false;
        }
        let entry = self.db.read(|db| ledger::entries::of_turn(db, id));
        if let Some((before, after)) = entry.ok().flatten().and_then(|entry| entry.before.zip(entry.after)) {
            self.folders.count_turn(thread, id, before, after);
        }
        true
    }

    fn save_end_and_go_on(self: &Arc<Self>, progress: &mut Progress, end: &End) -> Result<()> {
        let (thread_id, turn_id, status) = (&progress.turn.thread.id, &progress.turn.id, end.status);
        let mut running = self.running.lock();
        if let Some(turn) = running.get_mut(thread_id).filter(|turn| !turn.late_progress.is_empty()) {
            turn.late_progress.drain(..).for_each(|(call, line)| progress.transcript.add_progress(&call, line));
            self.show_unsaved(progress);
        }
        let hold = running.get(thread_id).and_then(|turn| turn.hold.clone());
        // Before the next turn is told of.
        self.in_force.lock().remove(thread_id);
        let saved = self.db.write(|tx| {
            let parent = save_end(tx, progress, end)?;
            if hold.is_some() || (status == TurnStatus::Failed && db::threads::get(tx, thread_id)?.hold_on_failure) {
                db::tree::hold(tx, thread_id)?;
                hold.iter().flatten().try_for_each(|prompt| db::queue::put_ahead(tx, prompt))?;
            }
            tx.changed(parent.iter().chain([thread_id]));
            tx.send(Notification::TurnEnded { thread_id: thread_id.clone(), turn_id: turn_id.clone(), status });
            tx.send(Event::CheckpointsChanged);
            // Those that waited for a slot go first. A child that the user stopped wakes nobody.
            let mut next = if end.error == Some(INTERRUPTED.as_str()) { Vec::new() } else { self.begin_waiting(tx)? };
            for thread in parent.iter().filter(|_| status != TurnStatus::Stopped).chain([thread_id]) {
                next.extend(self.begin_next(tx, thread)?);
            }
            Ok(next)
        });
        self.changed.notify_all();
        let next =
            saved.inspect_err(|_| running.get_mut(thread_id).into_iter().for_each(|turn| turn.failed_saves += 1))?;
        self.remember_subagents(progress);
        running.remove(thread_id);
        self.launch(&mut running, next);
        Ok(())
    }

    fn show_unsaved(&self, progress: &Progress) {
        let (RunningTurn { thread, id, .. }, items) = (progress.turn, progress.transcript.unsaved());
        if !items.is_empty() {
            self.events.send(Notification::TurnUpdated { thread_id: thread.id.clone(), turn_id: id.clone(), items });
        }
    }
}

/// Returns the parent, if it got a report.
fn save_end(tx: &Tx, progress: &Progress, end: &End) -> Result<Option<ThreadId>> {
    let RunningTurn { thread, id, prompt } = progress.turn;
    progress.save(tx)?;
    let (after, problem) = (end.after.as_ref().ok(), end.after.as_ref().err().map(ToString::to_string));
    let skipped: Vec<_> =
        after.iter().flat_map(|after| &after.skipped).take(MOST_SKIPPED).map(SkippedPath::from).collect();
    let ending = Ending {
        status: end.status,
        error: end.error,
        on_limit: progress.failed_on_limit,
        checkpoint_problem: problem.as_deref(),
        skipped: &skipped,
    };
    db::turns::finish(tx, id, &ending)?;
    // With no tool call, as in Shell, the whole turn is one step.
    let last = progress.writers.last_stretch();
    let call = title_from(&last.call).or(prompt.as_deref().and_then(title_from)).unwrap_or_else(|| "The turn".into());
    end.split.iter().try_for_each(|split| {
        split.record(tx, thread, id, (&call, progress.transcript.index_of(last.item.as_ref())))
    })?;
    let state = FolderState { checkpoint: after.map(Checkpoint::id), head: end.head.as_deref(), tick: end.tick };
    ledger::end_turn(tx, thread, id, state)?;
    db::threads::mark_used(tx, &thread.id)?;
    db::threads::mark_unread(tx, &thread.id)?;
    let is_away = matches!(end.after, Err(Failure::Folder(_)));
    if !is_away {
        db::threads::set_branch(tx, &thread.id, end.head.as_deref())?;
        ledger::retention::keep_latest_turns(tx, &thread.id, Some(id), db::settings::get(tx)?.turns_kept)?;
    }
    // A turn that failed for want of its folder has not worked in it.
    if !is_away || progress.reached_agent {
        tx.changed(&db::rewinds::lapse(tx, &thread.folder, None)?);
    }
    report::queue(tx, &thread.id, id, end.status, end.error)
}
