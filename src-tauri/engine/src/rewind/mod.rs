//! The ways back. This file is Rewind to here: it gathers the facts, has them planned, and carries the plan out.

mod authorship;
mod bring_back;
mod checks;
mod edits;
mod motion;
mod note;
mod plan;
mod promise;
mod selection;
mod spared;
mod states;
#[cfg(test)]
mod tests;
mod undo;

use std::sync::Arc;

use respool_agents::{Anchor, Position};
use rusqlite::Connection;

pub use self::authorship::{Fate, Ledger};
pub use self::checks::{Asker, at_rest};
pub use self::motion::{Intent, Motion, Way};
use self::plan::{Decision, Facts, SlateChange, decide, describe};
pub use self::promise::Mode;
pub use self::selection::Selection;
use crate::api::*;
use crate::db::ThreadRow;
use crate::db::turns::Moment;
use crate::ids::TurnId;
use crate::{Engine, Result, db};

/// A rewind that the rules allow.
struct Rewind {
    facts: Facts,
    decision: Decision,
    moment: Moment,
    /// Where it leaves the conversation if it cuts. `None` is before the first turn.
    tip: Option<TurnId>,
    anchor: Option<Anchor>,
}

impl Engine {
    pub(crate) fn preview_rewind(self: &Arc<Self>, request: RewindParams) -> Result<Plan> {
        let ready = self.get_ready(Mode::Preview, request.preview_id.as_deref(), || self.intend_rewind(&request))?;
        Ok(describe(&ready.intent.rest.facts, &request, ready.intent.rest.decision, ready.plan))
    }

    pub(crate) fn apply_rewind(self: &Arc<Self>, request: RewindParams) -> Result<Plan> {
        let mut ready = self.get_ready(Mode::Apply, request.preview_id.as_deref(), || self.intend_rewind(&request))?;
        let (agent, Rewind { decision, anchor, .. }) = (self.agent(&ready.intent.thread), &ready.intent.rest);
        let copy = || anchor.as_ref().map_or(Ok(None), |anchor| self.runtime.block_on(agent.cut(anchor)));
        let cut = (decision.scope != Scope::Files).then(copy).transpose()?;
        self.carry_out(&mut ready, |db, Intent { thread, rest, .. }, entry| {
            if let Some(position) = &cut {
                self.move_conversation(db, thread, rest.tip.as_ref(), position.as_ref())?;
            }
            db::tree::set_held(db, &thread.id, true)?;
            db::threads::set_slate(db, &thread.id, rest.moment.slate)?;
            let turns = if cut.is_some() { rest.facts.turns_after } else { 0 };
            Ok(db::rewinds::insert(db, thread, Cause::Rewind, turns, entry, self.tick())?)
        })?;
        if cut.is_some() {
            self.runtime.block_on(agent.leave_conversation());
        }
        let Intent { thread, rest, .. } = ready.intent;
        if rest.facts.slate != SlateChange::None {
            self.notify(Notification::SlateChanged { thread_id: thread.id });
        }
        Ok(describe(&rest.facts, &request, rest.decision, ready.plan))
    }

    /// Starts a new conversation in the thread. The files and the slate stay.
    pub(crate) fn clear_thread(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        let thread = self.db.write(|db| {
            let thread = at_rest(db, &params.thread_id, Asker::User)?;
            if thread.tip.is_some() {
                self.move_conversation(db, &thread, None, None)?;
                db::rewinds::insert(db, &thread, Cause::Clear, thread.turn_count, None, self.tick())?;
            }
            Ok(thread)
        })?;
        self.runtime.block_on(self.agent(&thread).leave_conversation());
        self.notify_changed([&thread.id]);
        Ok(Empty {})
    }

    /// The children that the turns started follow them, and the queue waits for the user.
    fn move_conversation(
        &self,
        db: &Connection,
        thread: &ThreadRow,
        tip: Option<&TurnId>,
        position: Option<&Position>,
    ) -> Result<()> {
        self.notify_changed(&db::tree::follow_tip(db, &thread.id, thread.tip.as_ref(), tip)?);
        db::tree::set_held(db, &thread.id, true)?;
        db::threads::set_tip(db, &thread.id, tip)?;
        Ok(db::threads::set_position(db, &thread.id, position)?)
    }

    fn intend_rewind(self: &Arc<Self>, request: &RewindParams) -> Result<Intent<Rewind>> {
        let selection = Selection::new(request.paths.as_deref(), request.picks.as_ref())?;
        let (before, own_only) = (request.before == Some(true), request.own_changes_only == Some(true));
        let db = self.db.read();
        let thread = db::threads::get(&db, &request.thread_id)?;
        let turn = db::turns::get(&db, &thread, &request.turn_id)?;
        let (moment, tip) = if before { (turn.start, turn.parent) } else { (turn.end, Some(request.turn_id.clone())) };
        let anchor = tip.as_ref().map(|tip| db::turns::get(&db, &thread, tip)).transpose()?.and_then(|tip| tip.anchor);
        let working_below = checks::working_below(&db, &thread.id)?;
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
            checkpoint_problem: turn.checkpoint_problem,
            cutting: agent.cutting(thread.position.as_ref()),
            others_since: others_since.unwrap_or_default(),
            others_busy: self.busy_neighbours(&thread.id, &thread.folder)?,
            background_work: self.runtime.block_on(agent.background_work()),
            slate,
            prompt: turn.typed.filter(|_| before),
        };
        let decision = decide(&facts, request)?;
        let motion = |(checkpoint, tick)| {
            let (way, unknown) =
                if own_only { self.own_changes(&thread, tick)? } else { (Way::To { checkpoint, tick }, None) };
            let warnings =
                unknown.into_iter().chain(checks::head_moved(&thread.folder, moment.head.as_deref())).collect();
            let label = format!("Before the rewind to {}turn {}", if before { "before " } else { "" }, turn.number);
            Result::<_>::Ok(Motion { selection, warnings, ..Motion::new(&thread, way, label) })
        };
        let motion = decision.files_to.zip(moment.tick).map(motion).transpose()?;
        let subject = format!("{} {before} {own_only} {:?}", request.turn_id, decision.scope);
        Ok(Intent { thread, subject, motion, rest: Rewind { facts, decision, moment, tip, anchor } })
    }
}
