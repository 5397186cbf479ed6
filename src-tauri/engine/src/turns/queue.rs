//! The calls on prompts that wait for their turn.

use std::sync::Arc;

use rusqlite::Connection;

use super::start::keep_waiting;
use super::{Command, Turns, check_not_empty};
use crate::db::{self, ThreadRow, Tx};
use crate::model::*;

impl Turns {
    /// Lets a running turn end, and starts no other until a send or a resume, so that a rewind can go first.
    pub fn hold_queue(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        let mut running = self.running.lock();
        running.entry(thread_id.clone()).and_modify(|turn| turn.hold = Some(Vec::new()));
        self.db.write(|tx| {
            // A client may hold again at every change, so it is told only if that stops something.
            let stops_something = db::queue::next(tx, &db::threads::get(tx, &thread_id)?)?.is_some();
            tx.changed(stops_something.then_some(&thread_id));
            db::tree::hold(tx, &thread_id)?;
            Ok(Empty {})
        })
    }

    pub fn resume_queue(self: &Arc<Self>, QueueResumeParams { thread_id, tree }: QueueResumeParams) -> Result<Empty> {
        let mut running = self.running.lock();
        let below = if tree == Some(true) {
            self.db.read(|db| db::tree::descendants(db, &thread_id, true))?
        } else {
            Vec::new()
        };
        let is_held = |thread: &&ThreadRow| {
            !thread.archived
                && (thread.held_prompts() > 0 || running.get(&thread.id).is_some_and(|turn| turn.hold.is_some()))
        };
        let held: Vec<_> = below.iter().filter(is_held).map(|thread| &thread.id).collect();
        for id in [&thread_id].into_iter().chain(held) {
            self.advance_queue(&mut running, id, |tx, _| {
                // The user may be editing a prompt of a thread below.
                if *id == thread_id {
                    db::queue::unpause_all(tx, id)?;
                }
                Ok(db::tree::lift_hold(tx, id)?)
            })?;
            running.entry(id.clone()).and_modify(|turn| turn.hold = None);
        }
        Ok(Empty {})
    }

    /// A paused prompt does not start, and neither do those behind it.
    pub fn pause_queued(
        self: &Arc<Self>,
        QueuePauseParams { thread_id, turn_id, paused }: QueuePauseParams,
    ) -> Result<Empty> {
        self.change_queued(&thread_id, &turn_id, |tx, thread, _| {
            if paused {
                keep_waiting(tx, thread)?;
            }
            Ok(db::queue::set_paused(tx, &turn_id, paused)?)
        })
    }

    pub fn edit_queued(
        self: &Arc<Self>,
        QueueEditParams { thread_id, turn_id, text }: QueueEditParams,
    ) -> Result<Empty> {
        self.change_queued(&thread_id, &turn_id, |tx, _, prompt| {
            check_not_empty(&text, prompt.images.len())?;
            Ok(db::queue::set_text(tx, &turn_id, &text)?)
        })
    }

    pub fn remove_queued(self: &Arc<Self>, QueuedParams { thread_id, turn_id }: QueuedParams) -> Result<Empty> {
        self.change_queued(&thread_id, &turn_id, |tx, _, prompt| Ok(db::queue::remove(tx, prompt)?))
    }

    /// The queue goes on only if it had stopped for this prompt's pause.
    fn change_queued(
        self: &Arc<Self>,
        thread_id: &ThreadId,
        turn: &TurnId,
        change: impl Fn(&Tx, &ThreadRow, &QueuedPrompt) -> Result<()>,
    ) -> Result<Empty> {
        let mut running = self.running.lock();
        let begun = self.db.write(|tx| {
            let (thread, prompt) = (db::threads::get(tx, thread_id)?, find(tx, thread_id, turn)?);
            change(tx, &thread, &prompt)?;
            tx.changed([thread_id]);
            if db::queue::next(tx, &thread)?.is_none() {
                db::tree::set_waits(tx, thread_id, false)?;
            }
            if prompt.waits_for == Some(WaitsFor::Edit) { self.begin_next(tx, thread_id) } else { Ok(None) }
        })?;
        self.launch(&mut running, begun);
        Ok(Empty {})
    }

    /// The prompt stays queued until the agent has taken it, so that it gets a turn if this one ends first.
    pub fn steer_queued(&self, QueuedParams { thread_id, turn_id }: QueuedParams) -> Result<Empty> {
        let running = self.running.lock();
        let facts = self.db.thread(&thread_id)?.agent.facts();
        if !facts.can_steer {
            let message =
                format!("{} takes no message during a turn; the prompt stays queued for the next", facts.name);
            return Err(ApiError::invalid(message));
        }
        let queued = self.db.read(|db| find(db, &thread_id, &turn_id))?;
        if queued.started_by != Starter::User {
            return Err(ApiError::invalid("only your own prompts can be steered in; this one gets a turn of its own"));
        }
        let steer = Command::Steer { queued, images: self.db.read(|db| db::images::of(db, &turn_id))? };
        let turn = running.get(&thread_id).ok_or_else(|| ApiError::invalid("no turn is running; resume the queue"))?;
        // A turn that no longer listens is ending, and the prompt is next in any case.
        let _ = turn.commands.send(steer);
        Ok(Empty {})
    }
}

fn find(db: &Connection, thread: &ThreadId, turn: &TurnId) -> Result<QueuedPrompt> {
    db::queue::get(db, &db::threads::get(db, thread)?, turn)?.ok_or_else(|| {
        let message = format!("the prompt {turn} is not in the queue; if its turn has started, stop that");
        ApiError::new(ErrorCode::NotFound, message)
    })
}
