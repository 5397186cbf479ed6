//! The calls on prompts that wait for their turn.

use std::sync::Arc;

use rusqlite::Connection;

use super::{Command, check_not_empty};
use crate::api::*;
use crate::ids::{ThreadId, TurnId};
use crate::{Engine, Result, db, images};

impl Engine {
    /// Lets a running turn end, and starts no other until a send or a resume, so that a rewind can go first.
    pub(crate) fn hold_queue(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        let mut running = self.turns.running.lock();
        let status = db::threads::get(&self.db.read(), &thread_id)?.status;
        match running.get_mut(&thread_id) {
            Some(turn) => turn.holds_queue = true,
            None => self.db.write(|db| Ok(db::tree::set_held(db, &thread_id, true)?))?,
        }
        drop(running);
        // Only a wait for a slot ends by it. A client may hold again at every change, so nothing else is announced.
        self.notify_changed((status == ThreadStatus::Queued).then_some(&thread_id));
        Ok(Empty {})
    }

    pub(crate) fn resume_queue(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        self.advance_queue(&params.thread_id, true, |_| Ok(())).map(|()| Empty {})
    }

    pub(crate) fn edit_queued(&self, QueueEditParams { thread_id, turn_id, text }: QueueEditParams) -> Result<Empty> {
        self.db.write(|db| {
            check_not_empty(&text, find(db, &thread_id, &turn_id)?.images.len())?;
            Ok(db::queue::set_text(db, &turn_id, &text)?)
        })?;
        self.notify_changed([&thread_id]);
        Ok(Empty {})
    }

    pub(crate) fn remove_queued(&self, QueuedParams { thread_id, turn_id }: QueuedParams) -> Result<Empty> {
        self.db.write(|db| {
            db::queue::remove(db, &find(db, &thread_id, &turn_id)?)?;
            Ok(db::queue::oldest(db, &thread_id)?
                .map_or_else(|| db::tree::set_waits(db, &thread_id, false), |_| Ok(()))?)
        })?;
        self.notify_changed([&thread_id]);
        Ok(Empty {})
    }

    /// The prompt stays queued until the agent has taken it, so that it gets a turn if this one ends first.
    pub(crate) fn steer_queued(&self, QueuedParams { thread_id, turn_id }: QueuedParams) -> Result<Empty> {
        let running = self.turns.running.lock();
        let db = self.db.read();
        let facts = db::threads::get(&db, &thread_id)?.agent.facts();
        if !facts.can_steer {
            let message =
                format!("{} takes no message during a turn; the prompt stays queued for the next", facts.name);
            return Err(ApiError::invalid(message));
        }
        let queued = find(&db, &thread_id, &turn_id)?;
        if queued.started_by != Starter::User {
            return Err(ApiError::invalid("only your own prompts can be steered in; this one gets a turn of its own"));
        }
        let steer = Command::Steer { queued, images: images::of(&db, &turn_id)? };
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
