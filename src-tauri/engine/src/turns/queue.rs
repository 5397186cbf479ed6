//! The calls on prompts that wait for their turn.

use std::sync::Arc;

use rusqlite::Connection;

use super::{Command, Turns, check_not_empty};
use crate::db;
use crate::model::*;

impl Turns {
    /// Lets a running turn end, and starts no other until a send or a resume, so that a rewind can go first.
    pub fn hold_queue(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        match self.running.lock().get_mut(&thread_id) {
            Some(turn) => turn.holds_queue = true,
            None => self.db.write(|tx| {
                // Only a wait for a slot ends by it. A client may hold again at every change, so nothing else is told.
                tx.changed((db::threads::get(tx, &thread_id)?.status == ThreadStatus::Queued).then_some(&thread_id));
                Ok(db::tree::set_held(tx, &thread_id, true)?)
            })?,
        }
        Ok(Empty {})
    }

    pub fn resume_queue(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        self.advance_queue(&params.thread_id, true, |_| Ok(())).map(|()| Empty {})
    }

    pub fn edit_queued(&self, QueueEditParams { thread_id, turn_id, text }: QueueEditParams) -> Result<Empty> {
        self.db.write(|tx| {
            check_not_empty(&text, find(tx, &thread_id, &turn_id)?.images.len())?;
            db::queue::set_text(tx, &turn_id, &text)?;
            tx.changed([&thread_id]);
            Ok(Empty {})
        })
    }

    pub fn remove_queued(&self, QueuedParams { thread_id, turn_id }: QueuedParams) -> Result<Empty> {
        self.db.write(|tx| {
            db::queue::remove(tx, &find(tx, &thread_id, &turn_id)?)?;
            if db::queue::oldest(tx, &thread_id)?.is_none() {
                db::tree::set_waits(tx, &thread_id, false)?;
            }
            tx.changed([&thread_id]);
            Ok(Empty {})
        })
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
    db::queue::get(db, &db::threads::get(db, thread)?.id, turn)?.ok_or_else(|| {
        let message = format!("the prompt {turn} is not in the queue; if its turn has started, stop that");
        ApiError::new(ErrorCode::NotFound, message)
    })
}
