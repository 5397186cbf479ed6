//! Brings a worktree's changes into the folder that it was made from, as edits to files. Git is not involved.

use std::sync::Arc;

use respool_checkpoints::{Checkpoint, Look, Replay};

use crate::api::*;
use crate::refusal::Refusal;
use crate::rewind::{Asker, Intent, Mode, Motion, Selection, Way, at_rest};
use crate::{Engine, Result, db};

impl Engine {
    pub(crate) fn preview_bring_in(self: &Arc<Self>, params: BringInParams) -> Result<FilePlan> {
        self.bring_in(&params, Mode::Preview)
    }

    pub(crate) fn apply_bring_in(self: &Arc<Self>, params: BringInParams) -> Result<FilePlan> {
        self.bring_in(&params, Mode::Apply)
    }

    fn bring_in(self: &Arc<Self>, params: &BringInParams, mode: Mode) -> Result<FilePlan> {
        let mut ready = self.get_ready(mode, params.preview_id.as_deref(), || self.intend_bring_in(params))?;
        if mode == Mode::Apply {
            self.carry_out(&mut ready, |db, Intent { thread, rest: (base, _), .. }, entry| {
                db::ledger::add_base(db, &thread.folder, base.id(), entry, self.tick())?;
                Ok(db::rewinds::insert(db, thread, Cause::Restore, 0, entry, self.tick())?)
            })?;
        }
        Ok(ready.plan)
    }

    /// The rest is the worktree's next base, and the checkpoints that the origin's store must keep meanwhile.
    fn intend_bring_in(self: &Arc<Self>, params: &BringInParams) -> Result<Intent<(Checkpoint, Vec<Checkpoint>)>> {
        let selection = Selection::new(params.paths.as_deref(), params.picks.as_ref())?;
        let thread = at_rest(&self.db.read(), &params.thread_id, Asker::User)?;
        let origin = super::of(&thread)?.origin;
        let base = db::entries::base(&self.db.read(), &thread.folder)?;
        let base = base.ok_or(Refusal::NoCheckpoint(Some(
            "none could be taken when the worktree was made; merge its branch with git".into(),
        )))?;
        self.refuse_if_busy(&thread.id, &origin)?;
        self.db.write(|db| Ok(db::folders::add(db, &origin)?))?;
        let destination = self.store(&origin)?;
        let (replay, rest) = self.with_store_to_restore(&self.lock_to_capture(&thread.folder), |store, limits| {
            let (now, mut replay) = (store.capture(Look::Everywhere, limits, &|_| {})?, Replay::default());
            replay.add(store.changes(base, now.id())?);
            // What is left out now is still to be brought in the next time.
            selection.narrow(&mut replay);
            let next_base = store.replay(base, &replay, limits)?.checkpoint;
            Ok((replay, (next_base, destination.adopt(store, &[base, now.id()], limits)?)))
        })?;
        let motion =
            Motion::new(&thread, Way::Merge(replay), format!("Before bringing in the changes of “{}”", thread.title));
        let motion = Some(Motion { folder: origin, selection, silences: false, ..motion });
        Ok(Intent { subject: format!("bring in {}", thread.id), thread, motion, rest })
    }
}
