//! Bring back turns: reverses the whole of the newest rewind, summary or clearing.

use super::background::{Background, Sparing};
use super::plan::{Operation, decide};
use super::restorer::Intent;
use super::rewind::move_conversation;
use super::{Asker, Back, Mode, note};
use crate::db;
use crate::db::rewinds::{Returnable, Undoable};
use crate::model::*;

struct BringBack {
    rewind: Returnable,
    /// The later rewinds of files alone that are reversed with it.
    later: Vec<i64>,
    changes_slate: bool,
    /// Those of them all whose files return, oldest first. The first has the files from before them all.
    files: Vec<Undoable>,
    moved_on: bool,
}

impl Back {
    pub fn preview_bring_back(&self, params: BringBackParams, cancel: &Cancel) -> Result<BringBackPlan> {
        self.bring_back_or_preview(&params, Mode::Preview, cancel)
    }

    pub fn bring_back(&self, params: BringBackParams, cancel: &Cancel) -> Result<BringBackPlan> {
        self.bring_back_or_preview(&params, Mode::Apply, cancel)
    }

    fn bring_back_or_preview(&self, params: &BringBackParams, mode: Mode, cancel: &Cancel) -> Result<BringBackPlan> {
        let mut planned = self.plan(mode, params.preview_id.as_deref(), cancel, || self.intend_bring_back(params))?;
        let (thread, BringBack { rewind, moved_on, changes_slate, .. }) =
            (planned.intent.thread.clone(), &planned.intent.details);
        let (rewind, as_fork, changes_slate) = (rewind.clone(), *moved_on, *changes_slate);
        let changes_conversation = rewind.old_tip != rewind.new_tip && !as_fork;
        let spares = planned.intent.background.sparing.spares();
        if changes_conversation && !spares && self.agents.ends_with_conversation(&thread) {
            planned.plan.ends = self.agents.background_work(&thread);
        }
        let mut thread_id = (!as_fork).then(|| thread.id.clone());
        match (mode, rewind.old_tip.as_ref().filter(|_| as_fork)) {
            (Mode::Preview, _) => {}
            (Mode::Apply, Some(last)) => {
                let fork = ForkParams {
                    thread_id: thread.id.clone(),
                    turn_id: last.clone(),
                    worktree: None,
                    agent: None,
                    setup: None,
                    ask: None,
                    shorten: None,
                };
                let fork = self.fork_with(fork, cancel, Ok, |tx, fork| {
                    // The slate may have been written to between the last turn and the rewind.
                    db::forks::give_slate(tx, fork, rewind.old_slate)?;
                    tx.changed([&thread.id]);
                    Ok(db::rewinds::mark_returned(tx, rewind.id)?)
                })?;
                thread_id = Some(fork.id);
            }
            (Mode::Apply, None) => {
                self.carry_out(&mut planned, |tx, intent, _| {
                    move_conversation(tx, &thread, rewind.old_tip.as_ref(), rewind.old_position.as_ref())?;
                    if rewind.cause == Cause::Rewind || changes_slate {
                        db::threads::set_slate(tx, &thread.id, rewind.old_slate)?;
                    }
                    tx.send(Notification::SlateChanged { thread_id: thread.id.clone() });
                    intent
                        .details
                        .files
                        .iter()
                        .try_for_each(|files| db::rewinds::mark_undone(tx, &thread.id, files))?;
                    intent
                        .details
                        .later
                        .iter()
                        .chain([&rewind.id])
                        .try_for_each(|&id| db::rewinds::mark_returned(tx, id))?;
                    // Only to keep the slate that is replaced.
                    Ok(db::rewinds::insert(tx, &thread, Cause::Restore, 0, None, self.clock.tick())?)
                })?;
                if changes_conversation {
                    self.agents.leave_conversation(&thread, spares);
                }
            }
        }
        let edited_since = self.edited_since(&planned.intent.details.files, planned.restore())?;
        let note = note::bring_back(
            &rewind,
            thread.slate,
            changes_slate,
            as_fork,
            planned.intent.files.as_ref().map(|_| &planned.plan),
        );
        Ok(BringBackPlan {
            undo: UndoPlan { files: planned.plan, edited_since, cause: rewind.cause },
            turns: rewind.turns,
            changes_slate,
            as_fork,
            thread_id,
            note,
        })
    }

    fn intend_bring_back(&self, params: &BringBackParams) -> Result<Intent<BringBack>> {
        let (thread, found) = self.db.read(|db| -> Result<_> {
            let thread = db::threads::get(db, &params.thread_id)?;
            let mut stack = db::rewinds::returnable(db, &thread.id)?;
            let cut = stack.iter().position(|rewind| rewind.old_tip != rewind.new_tip);
            stack.truncate(cut.filter(|_| params.until_turns == Some(true)).unwrap_or(0) + 1);
            let Some(mut rewind) = stack.pop() else { return Ok((thread, None)) };
            let moved_on = rewind.new_tip != thread.tip;
            let later: Vec<_> = stack.iter().rev().map(|later| later.id).filter(|_| !moved_on).collect();
            let undoable = |&id| db::rewinds::undoable(db, &thread.id, Some(id)).transpose();
            let files = [&rewind.id]
                .into_iter()
                .chain(&later)
                .filter(|_| !moved_on)
                .filter_map(undoable)
                .collect::<Result<_, _>>()?;
            // Summaries and clearings leave the slate alone, both ways.
            if rewind.cause != Cause::Rewind && !moved_on {
                rewind.old_slate = stack.last().map_or(thread.slate, |later| later.old_slate);
            }
            let changes_slate =
                !moved_on && db::slates::blocks(db, thread.slate)? != db::slates::blocks(db, rewind.old_slate)?;
            Ok((thread, Some(BringBack { rewind, later, changes_slate, files, moved_on })))
        })?;
        let operation =
            Operation::BringBack { with_files: found.as_ref().is_some_and(|found| !found.files.is_empty()) };
        let sparing = Sparing::of(params.keep_processes, params.end_processes.as_ref());
        let facts = self.facts(&thread, Asker::User, &thread.folder, None, &sparing)?;
        let (details, permit) = decide(operation, &facts, found.ok_or(Refusal::NothingToBringBack))?;
        let undoing = |(permit, files)| self.undoing(permit, &thread, files, "Before Bring back turns");
        let files = permit.zip(details.files.first()).map(undoing).transpose()?;
        let background = match details.moved_on {
            // The turns open as a fork, and this thread stays as it is.
            true => Background::from(if sparing.spares() { Sparing::ALL } else { sparing }),
            false => {
                Background { leaves_conversation: details.rewind.old_tip != details.rewind.new_tip, ..sparing.into() }
            }
        };
        let subject = format!("return {} {}", details.rewind.id, details.moved_on);
        Ok(Intent { subject, thread, files, background, details })
    }
}
