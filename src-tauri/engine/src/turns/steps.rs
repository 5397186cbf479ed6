//! Checkpoints between a turn's tool calls, which make its steps.

use respool_agents::{Item, Pause, ToolState};
use respool_checkpoints::Scan;

use crate::db::ThreadRow;
use crate::folders::Failure;
use crate::ids::TurnId;
use crate::{Engine, Result, db};

/// When a step's checkpoint is due, and what the step is to be called.
#[derive(Default)]
pub struct Stepper {
    /// The call that the folder's next changes are put down to.
    pub call: String,
    /// Whether the agent waits before each call. If not, a step ends when a call is reported to have.
    pauses: bool,
    due: Vec<(String, Option<Pause>)>,
}

impl Stepper {
    pub fn pause(&mut self, pause: Pause) {
        self.pauses = true;
        self.due.push((std::mem::replace(&mut self.call, pause.call.clone()), Some(pause)));
    }

    pub fn see(&mut self, item: &Item) {
        if let (Item::Tool { name, summary, state, .. }, false) = (item, self.pauses) {
            self.call = format!("{name} {summary}");
            self.due.extend((*state != ToolState::Running).then(|| (self.call.clone(), None)));
        }
    }

    pub fn is_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// The agent goes on once its pause is dropped. Returns why a step has no checkpoint, if one has none.
    pub fn take(&mut self, engine: &Engine, thread: &ThreadRow, turn: &TurnId) -> Option<Failure> {
        let take = |(call, pause): (String, Option<Pause>)| engine.end_step(thread, turn, &call, pause.as_ref()).err();
        self.due.drain(..).filter_map(take).last()
    }
}

impl Engine {
    pub(crate) fn end_step(
        &self,
        thread: &ThreadRow,
        turn: &TurnId,
        call: &str,
        next: Option<&Pause>,
    ) -> Result<(), Failure> {
        let lock = self.lock_to_capture(&thread.folder);
        let (tick, now) = (self.tick(), self.capture(&lock, Scan::WhereChanged)?);
        self.db.write_unsynced(|db| Ok(db::ledger::add_step(db, thread, turn, call, now.id(), tick)?))?;
        self.close_spared(thread, turn, Some(now.id()), tick)?;
        Ok(next.iter().flat_map(|pause| &pause.files).try_for_each(|file| self.spare(thread, turn, file, now.id()))?)
    }
}
