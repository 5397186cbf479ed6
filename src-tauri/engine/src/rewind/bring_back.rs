//! Bring back turns: reverses the whole of the newest rewind, summary or clearing.

use std::sync::Arc;

use super::{Asker, Intent, Mode, at_rest, checks, note};
use crate::api::*;
use crate::db::rewinds::{Returnable, Undoable};
use crate::ids::ThreadId;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

struct Return {
    rewind: Returnable,
    /// `None` if the files stay.
    files: Option<Undoable>,
    moved_on: bool,
}

impl Engine {
    pub(crate) fn preview_bring_back(self: &Arc<Self>, params: UndoParams) -> Result<BringBackPlan> {
        self.bring_back(&params, Mode::Preview)
    }

    pub(crate) fn apply_bring_back(self: &Arc<Self>, params: UndoParams) -> Result<BringBackPlan> {
        self.bring_back(&params, Mode::Apply)
    }

    fn bring_back(self: &Arc<Self>, params: &UndoParams, mode: Mode) -> Result<BringBackPlan> {
        let mut ready = self.get_ready(mode, params.preview_id.as_deref(), || self.intend_return(&params.thread_id))?;
        let (thread, Return { rewind, moved_on, .. }) = (ready.intent.thread.clone(), &ready.intent.rest);
        let (rewind, as_fork) = (rewind.clone(), *moved_on);
        let (agent, changes_conversation) = (self.agent(&thread), rewind.old_tip != rewind.new_tip && !as_fork);
        if changes_conversation && agent.cutting(thread.position.as_ref()).ends_background_work {
            ready.plan.ends = self.runtime.block_on(agent.background_work());
        }
        let mut thread_id = (!as_fork).then(|| thread.id.clone());
        match (mode, rewind.old_tip.as_ref().filter(|_| as_fork)) {
            (Mode::Preview, _) => {}
            (Mode::Apply, Some(last)) => {
                let fork =
                    ForkParams { thread_id: thread.id.clone(), turn_id: last.clone(), worktree: None, agent: None };
                let fork = self.fork_with(fork, |db, fork| {
                    // The slate may have been written to between the last turn and the rewind.
                    db::forks::give_slate(db, fork, rewind.old_slate)?;
                    Ok(db::rewinds::mark_returned(db, rewind.id)?)
                })?;
                thread_id = Some(fork.summary.id);
                self.notify_changed([&thread.id]);
            }
            (Mode::Apply, None) => {
                self.carry_out(&mut ready, |db, intent, _| {
                    self.move_conversation(db, &thread, rewind.old_tip.as_ref(), rewind.old_position.as_ref())?;
                    // Summaries and clearings leave the slate alone, both ways.
                    if rewind.cause == Cause::Rewind {
                        db::threads::set_slate(db, &thread.id, rewind.old_slate)?;
                    }
                    intent.rest.files.iter().try_for_each(|files| db::rewinds::mark_undone(db, &thread.id, files))?;
                    db::rewinds::mark_returned(db, rewind.id)?;
                    // Only to keep the slate that is replaced.
                    Ok(db::rewinds::insert(db, &thread, Cause::Restore, 0, None, self.tick())?)
                })?;
                if changes_conversation {
                    self.runtime.block_on(agent.leave_conversation());
                }
                self.notify(Notification::SlateChanged { thread_id: thread.id.clone() });
            }
        }
        let edited_since = self.edited_since(ready.intent.rest.files.as_ref().zip(ready.restore()))?;
        let note = note::bring_back(&rewind, thread.slate, as_fork, ready.intent.motion.as_ref().map(|_| &ready.plan));
        Ok(BringBackPlan {
            undo: UndoPlan { files: ready.plan, edited_since },
            turns: rewind.turns,
            as_fork,
            thread_id,
            note,
        })
    }

    fn intend_return(self: &Arc<Self>, thread: &ThreadId) -> Result<Intent<Return>> {
        let db = self.db.read();
        let thread = at_rest(&db, thread, Asker::User)?;
        let working = checks::working_below(&db, &thread.id)?;
        if !working.is_empty() {
            return Err(Refusal::SubThreadsWorking(working).into());
        }
        let rewind = db::rewinds::returnable(&db, &thread.id)?.into_iter().next().ok_or(Refusal::NothingToBringBack)?;
        let moved_on = rewind.new_tip != thread.tip;
        let files = db::rewinds::undoable(&db, &thread.id, Some(rewind.id))?.filter(|_| !moved_on);
        drop(db);
        let motion = files.as_ref().map(|files| self.undoing(&thread, files, "Before Bring back turns")).transpose()?;
        Ok(Intent {
            thread,
            subject: format!("return {} {moved_on}", rewind.id),
            motion,
            rest: Return { rewind, files, moved_on },
        })
    }
}
