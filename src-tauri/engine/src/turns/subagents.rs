//! The progress of a built-in subagent that works on after its turn, which goes under its call in that turn.

use respool_agents::ItemId;

use super::Turns;
use super::progress::Progress;
use crate::db;
use crate::model::{Notification, Result, ThreadId};

impl Turns {
    pub(super) fn remember_subagents(&self, Progress { turn, transcript, .. }: &Progress) {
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
            let Some(mut item) = db::turns::item(tx, &turn_id, index)? else { return Ok(()) };
            item.content.add_progress(line.clone());
            item.revision += 1;
            let items = vec![item];
            db::turns::save_items(tx, &turn_id, &items, false)?;
            tx.send(Notification::TurnUpdated { thread_id: thread_id.clone(), turn_id: turn_id.clone(), items });
            Ok(())
        })
    }
}
