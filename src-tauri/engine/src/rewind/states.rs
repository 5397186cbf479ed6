//! Takes the files alone to the latest reply, a step, a named checkpoint or a saved state.

use std::sync::Arc;

use super::{Asker, Intent, Mode, Motion, Selection, Way, at_rest, checks};
use crate::api::*;
use crate::db::ThreadRow;
use crate::db::entries::Author;
use crate::db::turns::Moment;
use crate::ids::StateId;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

const WAY_OUT: &str = "pick another point in the Time Machine";

impl Engine {
    pub(crate) fn preview_restore(self: &Arc<Self>, params: RestoreParams) -> Result<FilePlan> {
        self.restore_state(&params, Mode::Preview, Asker::User)
    }

    pub(crate) fn apply_restore(self: &Arc<Self>, params: RestoreParams) -> Result<FilePlan> {
        self.restore_state(&params, Mode::Apply, Asker::User)
    }

    pub(crate) fn restore_state(
        self: &Arc<Self>,
        params: &RestoreParams,
        mode: Mode,
        asker: Asker,
    ) -> Result<FilePlan> {
        let mut ready = self.get_ready(mode, params.preview_id.as_deref(), || self.intend_restore(params, asker))?;
        if mode == Mode::Apply {
            self.carry_out(&mut ready, |db, intent, entry| {
                Ok(db::rewinds::insert(db, &intent.thread, Cause::Restore, 0, entry, self.tick())?)
            })?;
        }
        Ok(ready.plan)
    }

    fn intend_restore(self: &Arc<Self>, params: &RestoreParams, asker: Asker) -> Result<Intent<()>> {
        let selection = Selection::new(params.paths.as_deref(), params.picks.as_ref())?;
        let despite = params.despite_shared_folder == Some(true);
        if despite && params.state_id.is_none() {
            return Err(ApiError::invalid(
                "`despiteSharedFolder` is for a step, a named checkpoint or a saved state; give a `stateId`",
            ));
        }
        let thread = at_rest(&self.db.read(), &params.thread_id, asker)?;
        let (moment, problem, label) = self.find_state(&thread, params.state_id.as_ref())?;
        let (checkpoint, tick) = moment.checkpoint.zip(moment.tick).ok_or(Refusal::NoFiles(problem, WAY_OUT))?;
        let others = db::ledger::others_since(&self.db.read(), &thread, tick)?;
        if !others.is_empty() && !despite {
            return Err(Refusal::SharedSince(others).into());
        }
        self.refuse_if_busy(&thread.id, &thread.folder)?;
        if asker == Asker::Agent {
            // Ending them would end the agent too.
            let running = self.runtime.block_on(self.agent(&thread).background_work());
            if !running.is_empty() {
                return Err(Refusal::RestoreBlocked(format!(
                    "{} could write over them; end that first",
                    running.join(", ")
                ))
                .into());
            }
        }
        let mut warnings = Vec::from_iter(checks::head_moved(&thread.folder, moment.head.as_deref()));
        if !others.is_empty() {
            let message = format!("{}, and that work goes back too", crate::refusal::worked_since(&others));
            warnings.insert(0, Warning { code: ErrorCode::SharedFolder, message, threads: others });
        }
        let motion = Motion {
            selection,
            warnings,
            silences: asker == Asker::User,
            ..Motion::new(&thread, Way::To { checkpoint, tick }, label)
        };
        Ok(Intent { thread, subject: format!("restore {checkpoint}"), motion: Some(motion), rest: () })
    }

    /// Also returns why it has no checkpoint, and the name of the state that is saved before going there.
    fn find_state(&self, thread: &ThreadRow, state: Option<&StateId>) -> Result<(Moment, Option<String>, String)> {
        let db = self.db.read();
        let Some(state) = state else {
            let tip =
                thread.tip.as_ref().ok_or(Refusal::NoFiles(Some("the thread has no reply yet".into()), WAY_OUT))?;
            let turn = db::turns::get(&db, thread, tip)?;
            return Ok((
                turn.end,
                turn.checkpoint_problem,
                format!("Before discarding the changes since turn {}", turn.number),
            ));
        };
        let entry = db::entries::get(&db, &thread.folder, state)?;
        let (checkpoint, tick, entry) = match entry {
            Some(entry) if matches!(entry.author, Author::Step | Author::Named) => (entry.after, entry.ended, entry),
            Some(entry) if entry.author == Author::Restore => (entry.before, entry.ended - 1, entry),
            _ => return Err(crate::history::unknown_state(state)),
        };
        let moment = Moment { slate: None, checkpoint, tick: Some(tick), head: entry.head };
        let name =
            if entry.author == Author::Restore { "a saved state".into() } else { format!("“{}”", entry.label) };
        Ok((moment, Some("it is no longer kept".into()), format!("Before restoring {name}")))
    }
}
