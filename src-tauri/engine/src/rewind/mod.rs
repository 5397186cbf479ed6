//! Rewind to here: gathers the facts, has them planned, and carries the plan out.

mod note;
mod plan;
mod restore;
#[cfg(test)]
mod tests;
mod undo;

use std::sync::Arc;

use respool_agents::Anchor;

use plan::{Facts, SlateChange, decide, plan};
use restore::survey;

use crate::api::{ApiError, Notification, Plan, RewindParams, Scope};
use crate::db::ThreadRow;
use crate::db::slates::SlateId;
use crate::ids::TurnId;
use crate::{Engine, Result, db};

/// Where a rewind leaves the thread.
struct Destination {
    /// `None` is before the first turn.
    tip: Option<TurnId>,
    anchor: Option<Anchor>,
    slate: Option<SlateId>,
}

impl Engine {
    pub(crate) fn preview_rewind(self: &Arc<Self>, request: RewindParams) -> Result<Plan> {
        let (thread, _, facts) = self.gather(&request)?;
        plan(&facts, &request, |target| {
            Ok(survey(&self.prepare_restore(&self.lock_to_capture(&thread.folder), target)?))
        })
    }

    pub(crate) fn apply_rewind(self: &Arc<Self>, request: RewindParams) -> Result<Plan> {
        let (mut thread, mut destination, mut facts) = self.gather(&request)?;
        let mut lock = None;
        if decide(&facts, request.scope)?.files_to.is_some() {
            lock = Some(self.lock_to_restore(&thread.folder));
            // Any turn that starts from here on waits for the lock, and any that started before is now in the facts.
            (thread, destination, facts) = self.gather(&request)?;
        }
        let mut moving = None;
        let mut planned = plan(&facts, &request, |target| {
            let lock = lock.as_ref().ok_or_else(|| ApiError::bug("files would move without the folder's lock"))?;
            let (_, _, restore) = moving.insert((lock, target, self.prepare_restore(lock, target)?));
            Ok(survey(restore))
        })?;

        let agent = self.agent(&thread);
        let copy = || destination.anchor.as_ref().map_or(Ok(None), |anchor| self.runtime.block_on(agent.cut(anchor)));
        let cut = (planned.scope != Scope::Files).then(copy).transpose()?;
        if let Some((lock, target, restore)) = &mut moving
            && let Some(fresh) = self.silence(lock, &thread, !planned.ends.is_empty(), *target)?
        {
            // The promise was checked above. What the ended work wrote since goes back with the rest.
            planned = plan(&facts, &RewindParams { preview_id: None, ..request.clone() }, |_| Ok(survey(&fresh)))?;
            *restore = fresh;
        }
        self.restore_and_commit(&thread, moving.as_ref().map(|(lock, _, restore)| (*lock, restore)), |db, entry| {
            db::rewinds::insert(db, &thread, destination.tip.as_ref(), planned.scope, entry, self.tick())?;
            db::tree::set_held(db, &thread.id, true)?;
            if let Some(position) = &cut {
                self.notify_changed(&db::tree::follow_tip(
                    db,
                    &thread.id,
                    thread.tip.as_ref(),
                    destination.tip.as_ref(),
                )?);
                db::threads::set_tip(db, &thread.id, destination.tip.as_ref())?;
                db::threads::set_position(db, &thread.id, position.as_ref())?;
            }
            Ok(db::threads::set_slate(db, &thread.id, destination.slate)?)
        })?;
        if cut.is_some() {
            self.runtime.block_on(agent.leave_conversation());
        }
        self.notify_changed([&thread.id]);
        if facts.slate != SlateChange::None {
            self.notify(Notification::SlateChanged { thread_id: thread.id });
        }
        Ok(planned)
    }

    fn gather(self: &Arc<Self>, request: &RewindParams) -> Result<(ThreadRow, Destination, Facts)> {
        let db = self.db.read();
        let thread = db::threads::get(&db, &request.thread_id)?;
        let turn = db::turns::get(&db, &thread, &request.turn_id)?;
        let before = request.before == Some(true);
        let (moment, tip) =
            if before { (turn.start, turn.parent.clone()) } else { (turn.end, Some(request.turn_id.clone())) };
        let anchor = tip.as_ref().map(|tip| db::turns::get(&db, &thread, tip)).transpose()?.and_then(|tip| tip.anchor);
        let below = db::tree::descendants(&db, &thread.id, false)?;
        let working_below = below.iter().filter(|thread| thread.is_working()).map(ThreadRow::named).collect();
        let others_since = moment.tick.map(|tick| db::ledger::others_since(&db, &thread, tick)).transpose()?;
        let slate = match (db::slates::blocks(&db, thread.slate)?, db::slates::blocks(&db, moment.slate)?) {
            (now, then) if now == then => SlateChange::None,
            (_, then) if then.is_empty() => SlateChange::Empties,
            _ => SlateChange::GoesBack,
        };
        drop(db);
        let agent = self.agent(&thread);
        let facts = Facts {
            thread: thread.named(),
            working: thread.is_working(),
            working_below,
            turns_after: thread.turn_count - turn.number + u32::from(before),
            checkpoint: moment.checkpoint,
            checkpoint_problem: turn.checkpoint_problem.clone(),
            cutting: agent.cutting(thread.position.as_ref()),
            others_since: others_since.unwrap_or_default(),
            others_busy: self.busy_neighbours(&thread)?,
            background_work: self.runtime.block_on(agent.background_work()),
            slate,
        };
        Ok((thread, Destination { tip, anchor, slate: moment.slate }, facts))
    }
}
