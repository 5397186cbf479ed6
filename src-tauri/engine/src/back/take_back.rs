//! Take back this step: reverses one step, three-way, and keeps all that came after it.

use respool_checkpoints::Replay;

use super::authorship::Authorship;
use super::background::Sparing;
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::selection::Selection;
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::db::{self, ThreadRow};
use crate::folders::unreadable;
use crate::history::{parse_checkpoint, unknown_state};
use crate::ledger::entries::{self, Author};
use crate::model::*;

impl Back {
    pub fn preview_take_back(&self, params: TakeBackParams, cancel: &Cancel) -> Result<FilePlan> {
        Ok(self.plan(Mode::Preview, params.preview_id.as_deref(), cancel, || self.intend_take_back(&params))?.plan)
    }

    pub fn take_step_back(&self, params: TakeBackParams, cancel: &Cancel) -> Result<FilePlan> {
        let mut planned =
            self.plan(Mode::Apply, params.preview_id.as_deref(), cancel, || self.intend_take_back(&params))?;
        self.carry_out(&mut planned, |tx, intent, entry| {
            Ok(db::rewinds::insert(tx, &intent.thread, Cause::Restore, 0, entry, self.clock.tick())?)
        })?;
        Ok(planned.plan)
    }

    fn intend_take_back(&self, params: &TakeBackParams) -> Result<Intent<()>> {
        let selection = Selection::new(params.paths.as_deref(), params.picks.as_ref())?;
        let thread = self.db.thread(&params.thread_id)?;
        let (subject, reversal) = match (&params.state_id, &params.span) {
            (Some(step), None) => (step.to_string(), self.reversal_of_step(&thread, step)?),
            (None, Some(span)) => (format!("{} {}", span.from, span.to), Ok(self.reversal_of_span(&thread, span)?)),
            _ => return Err(ApiError::invalid("give `stateId` or `span`, and not both")),
        };
        let sparing = Sparing::of(params.keep_processes, params.end_processes.as_ref());
        let facts = self.facts(&thread, Asker::User, &thread.folder, None, &sparing)?;
        let ((target, name), permit) = decide(Operation::UndoEdit, &facts, reversal)?;
        let label = format!("Before taking back {name}");
        let files = permit.map(|permit| FileMove { selection, ..FileMove::new(permit, &thread.folder, target, label) });
        Ok(Intent { subject: format!("take back {subject}"), thread, files, background: sparing.into(), details: () })
    }

    /// With its name. What has gone back already does not go back twice.
    fn reversal_of_step(&self, thread: &ThreadRow, id: &StateId) -> Result<Result<(Target, String), Refusal>> {
        let step = self.db.read(|db| entries::get(db, &thread.folder, id))?;
        let step = step.filter(|entry| entry.author == Author::Step).ok_or_else(|| unknown_state(id))?;
        let Some(after) = step.before.and(step.after) else {
            return Ok(Err(Refusal::NoFiles(Some("that step is no longer kept".into()), "change it back by hand")));
        };
        let (authorship, mut replay) = (Authorship::since(self, &thread.folder, step.began)?, Replay::default());
        let changes = authorship.reversal(&step)?;
        let doubtful = authorship.doubtful(&step, &changes, step.thread.as_slice());
        replay.doubtful.extend(doubtful.into_iter().map(|change| change.path.clone()));
        replay.add(changes);
        Ok(Ok((Target::TakeBack { replay, step: step.id, after }, format!("“{}”", step.label))))
    }

    fn reversal_of_span(&self, thread: &ThreadRow, Span { folder, from, to }: &Span) -> Result<(Target, String)> {
        if *folder != thread.folder {
            return Err(ApiError::invalid("those changes are of another folder; take them back from a thread there"));
        }
        let (store, mut replay) = (self.folders.store(folder)?, Replay::default());
        replay.add(store.changes(parse_checkpoint(to)?, parse_checkpoint(from)?).map_err(unreadable)?);
        Ok((Target::Merge(replay), "some edits".into()))
    }
}
