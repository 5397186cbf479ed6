//! The progress of a built-in subagent that works on after its turn, which goes under its call in that turn.

use respool_agents::{Item, ItemId};

use super::Turns;
use super::progress::Progress;
use crate::db::{self, Tx};
use crate::model::{Notification, Result, ThreadId, TurnId};

impl Turns {
    pub(super) fn remember_subagents(&self, Progress { turn, transcript, .. }: &Progress) {
        if !turn.thread.agent.facts().subagents_outlast_turns {
            return;
        }
        let place = |(call, index): (&ItemId, u32)| ((turn.thread.id.clone(), call.clone()), (turn.id.clone(), index));
        self.subagent_calls.lock().extend(transcript.calls_with_progress().map(place));
    }

    pub fn add_late_progress(&self, thread_id: ThreadId, call: ItemId, line: String) -> Result<()> {
        let mut running = self.running.lock();
        let Some((turn_id, index)) = self.subagent_calls.lock().get(&(thread_id.clone(), call.clone())).cloned() else {
            // Until its turn's end is saved, that turn has the newest copy of the call, and would write over the line.
            if let Some(turn) = running.get_mut(&thread_id) {
                turn.late_progress.push((call, line));
            }
            return Ok(());
        };
        drop(running);
        self.db.write_unsynced(|tx| {
            change_call(tx, &thread_id, &turn_id, index, |call| {
                call.add_progress(line.clone());
                true
            })
        })
    }

    /// For quitting. The agents end only after the database has closed, too late to say it themselves.
    pub fn mark_subagents_stopped(&self) -> Result<()> {
        let calls = std::mem::take(&mut *self.subagent_calls.lock());
        calls.iter().try_for_each(|((thread, _), (turn, index))| {
            self.db.write_unsynced(|tx| change_call(tx, thread, turn, *index, Item::stop_subagent))
        })
    }
}

/// `change` returns whether it changed anything.
fn change_call(
    tx: &Tx,
    thread: &ThreadId,
    turn: &TurnId,
    index: u32,
    change: impl FnOnce(&mut Item) -> bool,
) -> Result<()> {
    let Some(mut item) = db::turns::item(tx, turn, index)? else { return Ok(()) };
    if change(&mut item.content) {
        item.revision += 1;
        let items = vec![item];
        db::turns::save_items(tx, turn, &items, false)?;
        tx.send(Notification::TurnUpdated { thread_id: thread.clone(), turn_id: turn.clone(), items });
    }
    Ok(())
}
