//! Rewind to here: gathers the facts, has them planned, and carries the plan out.

mod note;
mod plan;
mod restore;
#[cfg(test)]
mod tests;
mod undo;

use std::sync::Arc;

use plan::{Facts, SlateChange, decide, plan};
use restore::survey;

use crate::api::{ApiError, ErrorCode, Notification, Plan, RewindParams, Scope};
use crate::db::ThreadRow;
use crate::db::turns::TurnRow;
use crate::{Engine, Result, db};

impl Engine {
    pub(crate) fn preview_rewind(self: &Arc<Self>, request: RewindParams) -> Result<Plan> {
        let (thread, _, facts) = self.gather(&request)?;
        plan(&facts, &request, |target| {
            Ok(survey(&self.prepare_restore(&self.lock_to_capture(&thread.folder), target)?))
        })
    }

    pub(crate) fn apply_rewind(self: &Arc<Self>, request: RewindParams) -> Result<Plan> {
        let (mut thread, mut turn, mut facts) = self.gather(&request)?;
        let mut lock = None;
        if decide(&facts, request.scope)?.files_to.is_some() {
            lock = Some(self.lock_to_restore(&thread.folder));
            // Any turn that starts from here on waits for the lock, and any that started before is now in the facts.
            (thread, turn, facts) = self.gather(&request)?;
        }
        let mut moving = None;
        let mut planned = plan(&facts, &request, |target| {
            let lock = lock.as_ref().ok_or_else(|| ApiError::bug("files would move without the folder's lock"))?;
            let (_, _, restore) = moving.insert((lock, target, self.prepare_restore(lock, target)?));
            Ok(survey(restore))
        })?;

        let agent = self.agent(&thread);
        let cut = (planned.scope != Scope::Files).then(|| self.runtime.block_on(agent.cut(turn.anchor.as_ref())));
        let cut = cut.transpose().map_err(|error| ApiError::new(ErrorCode::AgentUnavailable, error.0))?;
        if let Some((lock, target, restore)) = &mut moving
            && let Some(fresh) = self.silence(lock, &thread, !planned.ends.is_empty(), *target)?
        {
            // The promise was checked above. What the ended work wrote since goes back with the rest.
            planned = plan(&facts, &RewindParams { preview_id: None, ..request.clone() }, |_| Ok(survey(&fresh)))?;
            *restore = fresh;
        }
        self.restore_and_commit(&thread, moving.as_ref().map(|(lock, _, restore)| (*lock, restore)), |db, entry| {
            db::rewinds::insert(db, &thread, &request.turn_id, planned.scope, entry)?;
            if let Some(position) = &cut {
                db::threads::set_tip(db, &thread.id, &request.turn_id)?;
                db::threads::set_position(db, &thread.id, position.as_ref())?;
            }
            Ok(db::threads::set_slate(db, &thread.id, turn.slate)?)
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

    fn gather(self: &Arc<Self>, request: &RewindParams) -> Result<(ThreadRow, TurnRow, Facts)> {
        let db = self.db.read();
        let thread = db::threads::get(&db, &request.thread_id)?;
        let turn = db::turns::get(&db, &thread, &request.turn_id)?;
        let working_below = db::threads::working_descendants(&db, &thread.id)?;
        let others_since = turn.ended.map(|ended| db::ledger::others_since(&db, &thread, ended)).transpose()?;
        let slate = match (db::slates::blocks(&db, thread.slate)?, db::slates::blocks(&db, turn.slate)?) {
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
            turns_after: thread.turn_count - turn.number,
            checkpoint: turn.checkpoint,
            checkpoint_problem: turn.checkpoint_problem.clone(),
            cutting: agent.cutting(thread.position.as_ref()),
            others_since: others_since.unwrap_or_default(),
            others_busy: self.busy_neighbours(&thread)?,
            background_work: self.runtime.block_on(agent.background_work()),
            slate,
        };
        Ok((thread, turn, facts))
    }
}
