//! Brings a worktree's changes into the folder that it was made from, as edits to files. Git is not involved.

use std::sync::Arc;

use respool_checkpoints::{Checkpoint, Error, Limits, Replay, Scan, Skipped, Store};

use crate::api::*;
use crate::db::entries::Entry;
use crate::folders::describe_skipped;
use crate::rewind::{Asker, Fate, Intent, Ledger, Mode, Motion, Selection, Way, at_rest};
use crate::{Engine, Result, db};

/// The worktree's side of it.
struct Source {
    next_base: Checkpoint,
    /// What its checkpoint could not hold, and so cannot come in.
    skipped: Vec<Skipped>,
    /// Keeps these in the origin's store meanwhile.
    _adopted: Vec<Checkpoint>,
}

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
            self.carry_out(&mut ready, |db, Intent { thread, rest, .. }, entry| {
                db::ledger::add_base(db, &thread.folder, rest.next_base.id(), self.tick())?;
                Ok(db::rewinds::insert(db, thread, Cause::Restore, 0, entry, self.tick())?)
            })?;
        }
        ready.plan.skipped.extend(describe_skipped(&ready.intent.rest.skipped));
        Ok(ready.plan)
    }

    fn intend_bring_in(self: &Arc<Self>, params: &BringInParams) -> Result<Intent<Source>> {
        let selection = Selection::new(params.paths.as_deref(), params.picks.as_ref())?;
        let thread = at_rest(&self.db.read(), &params.thread_id, Asker::User)?;
        let origin = super::of(&thread)?.origin;
        let bases = db::entries::bases(&self.db.read(), &thread.folder)?;
        let Some((made, since)) = bases.first().and_then(|first| first.after.map(|made| (made, first.ended))) else {
            let message = "no checkpoint could be taken when the worktree was made, so its changes are not known; merge its branch with git";
            return Err(ApiError::new(ErrorCode::NoCheckpoint, message));
        };
        self.refuse_if_busy(&thread.id, &origin)?;
        self.db.write(|db| Ok(db::folders::add(db, &origin)?))?;
        let (destination, ledger) = (self.store(&origin)?, Ledger::since(self, &origin, since)?);
        let (replay, rest) = self.with_store_to_restore(&self.lock_to_capture(&thread.folder), |store, limits| {
            let (now, mut replay) = (store.capture(Scan::Everywhere, limits, &|_| {})?, Replay::default());
            let base = bases[1..]
                .iter()
                .try_fold(store.hold(made), |base, later| advance(store, limits, &ledger, base, later))?;
            replay.add(store.changes(base.id(), now.id())?);
            // What is left out now is still to be brought in the next time.
            selection.narrow(&mut replay);
            let next_base = store.replay(base.id(), &replay, limits)?.checkpoint;
            let _adopted = destination.adopt(store, &[base.id(), now.id()], limits)?;
            Ok((replay, Source { next_base, skipped: now.skipped, _adopted }))
        })?;
        let motion =
            Motion::new(&thread, Way::Merge(replay), format!("Before bringing in the changes of “{}”", thread.title));
        let motion = Some(Motion { folder: origin, selection, silences: false, ..motion });
        Ok(Intent { subject: format!("bring in {}", thread.id), thread, motion, rest })
    }
}

/// Takes `base` on to a later one, but for the paths where the origin has since gone back to before that.
fn advance(
    store: &Store,
    limits: &Limits,
    origin: &Ledger,
    base: Checkpoint,
    later: &Entry,
) -> Result<Checkpoint, Error> {
    let Some(state) = later.after else { return Ok(base) };
    let mut replay = Replay::default();
    replay.add(store.changes(base.id(), state)?);
    replay.retain(|change| origin.fate(later, &change.path.to_string()) != Fate::Gone);
    Ok(store.replay(base.id(), &replay, limits)?.checkpoint)
}
