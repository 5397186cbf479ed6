//! Rewind to here, and `/clear`.

use respool_agents::{Anchor, Cutting, Position};
use respool_checkpoints::CheckpointId;

use super::background::{Background, Sparing};
use super::facts::{Asker, head_moved};
use super::memory::Written;
use super::note::{self, SlateChange};
use super::plan::{self, Facts, Operation, Permit};
use super::restorer::{FileMove, Intent};
use super::selection::Selection;
use super::target::Target;
use super::{Back, Mode};
use crate::db::turns::Moment;
use crate::db::{self, ThreadRow, Tx};
use crate::model::*;
use crate::turns::idle_thread;

/// The point that a rewind goes to.
#[derive(Clone, Debug)]
pub struct Point {
    pub turns_after: u32,
    pub checkpoint: Option<CheckpointId>,
    pub checkpoint_problem: Option<String>,
    pub cutting: Cutting,
    /// What this thread's turns left running, unless the rewind spares processes.
    pub background_work: Vec<String>,
    pub slate: SlateChange,
    /// The prompt that the rewind goes to just before, if the user wrote it.
    pub prompt: Option<String>,
    pub memory: Vec<Written>,
    /// Whether the other threads that have worked here since have left no change in the files.
    pub others_changed_nothing: bool,
}

/// A rewind that the rules allow.
struct Rewind {
    facts: Facts,
    point: Point,
    /// What really goes back.
    scope: Scope,
    moment: Moment,
    /// Where it leaves the conversation if it cuts. `None` is before the first turn.
    tip: Option<TurnId>,
    anchor: Option<Anchor>,
}

impl Back {
    pub fn preview_rewind(&self, request: RewindParams, cancel: &Cancel) -> Result<Plan> {
        let planned =
            self.plan(Mode::Preview, request.preview_id.as_deref(), cancel, || self.intend_rewind(&request))?;
        let Rewind { facts, point, scope, .. } = &planned.intent.details;
        Ok(describe(facts, point, &request, *scope, planned.plan))
    }

    pub fn rewind(&self, request: RewindParams, cancel: &Cancel) -> Result<Plan> {
        // The agent's program makes its copy first, so that no lock is held while it does.
        let first = self.intend_rewind(&request)?;
        let copy = || self.agents.cut(&*self.agents.of(&first.thread), first.details.anchor.as_ref(), cancel);
        let cut = (first.details.scope != Scope::Files).then(copy).transpose()?;
        let unused = std::cell::Cell::new(Some(first));
        let intend =
            || unused.take().filter(|first| first.files.is_some()).map_or_else(|| self.intend_rewind(&request), Ok);
        let mut planned = self.plan(Mode::Apply, request.preview_id.as_deref(), cancel, intend)?;
        self.carry_out(&mut planned, |tx, Intent { thread, details, .. }, entry| {
            if let Some(position) = &cut {
                move_conversation(tx, thread, details.tip.as_ref(), position.as_ref())?;
            }
            db::tree::hold(tx, &thread.id)?;
            db::threads::set_slate(tx, &thread.id, details.moment.slate)?;
            if details.point.slate != SlateChange::None {
                tx.send(Notification::SlateChanged { thread_id: thread.id.clone() });
            }
            let turns = if cut.is_some() { details.point.turns_after } else { 0 };
            Ok(db::rewinds::insert(tx, thread, Cause::Rewind, turns, entry, self.clock.tick())?)
        })?;
        if cut.is_some() {
            self.agents.leave_conversation(&planned.intent.thread, planned.intent.background.sparing.spares());
        }
        let Rewind { facts, point, scope, .. } = &planned.intent.details;
        if request.take_back_memory == Some(true) {
            planned.plan.warnings.extend(self.take_back_memory(&request.thread_id, &point.memory));
        }
        Ok(describe(facts, point, &request, *scope, planned.plan))
    }

    /// Starts a new conversation in the thread. The files and the slate stay.
    pub fn clear(&self, params: ClearParams) -> Result<Empty> {
        let thread = self.db.write(|tx| {
            let thread = idle_thread(tx, &params.thread_id)?;
            if thread.tip.is_some() {
                move_conversation(tx, &thread, None, None)?;
                db::rewinds::insert(tx, &thread, Cause::Clear, thread.turn_count, None, self.clock.tick())?;
            }
            tx.changed([&thread.id]);
            Ok(thread)
        })?;
        self.agents.leave_conversation(&thread, params.keep_processes == Some(true));
        Ok(Empty {})
    }

    fn intend_rewind(&self, request: &RewindParams) -> Result<Intent<Rewind>> {
        let selection = Selection::new(request.paths.as_deref(), request.picks.as_ref())?;
        let (before, own_only) = (request.before == Some(true), request.own_changes_only == Some(true));
        let (thread, turn, moment, tip, anchor, slate) = self.db.read(|db| -> Result<_> {
            let thread = db::threads::get(db, &request.thread_id)?;
            let turn = db::turns::get(db, &thread, &request.turn_id)?;
            let (moment, tip) = if before {
                (turn.start.clone(), turn.parent.clone())
            } else {
                (turn.end.clone(), Some(request.turn_id.clone()))
            };
            let anchor =
                tip.as_ref().map(|tip| db::turns::get(db, &thread, tip)).transpose()?.and_then(|tip| tip.anchor);
            let slate = match (db::slates::blocks(db, thread.slate)?, db::slates::blocks(db, moment.slate)?) {
                (now, then) if now == then => SlateChange::None,
                (_, then) if then.is_empty() => SlateChange::Empties,
                _ => SlateChange::GoesBack,
            };
            Ok((thread, turn, moment, tip, anchor, slate))
        })?;
        let turns_after = thread.turn_count - turn.number + u32::from(before);
        let sparing = Sparing::of(request.keep_processes, request.end_processes.as_ref());
        let facts = self.facts(&thread, Asker::User, &thread.folder, moment.tick, &sparing)?;
        let point = Point {
            others_changed_nothing: self
                .changed_by(&facts.others_since, &thread.folder, moment.tick.unwrap_or(i64::MAX))?
                .is_empty(),
            turns_after,
            checkpoint: moment.checkpoint,
            checkpoint_problem: turn.checkpoint_problem,
            cutting: self.agents.of(&thread).cutting(thread.position.as_ref(), anchor.as_ref()),
            background_work: if sparing.spares() { Vec::new() } else { self.agents.background_work(&thread) },
            slate,
            prompt: turn.typed.filter(|_| before),
            memory: self.memory_written(&thread, turns_after)?,
        };
        let (scope, permit) = decide(&facts, &point, request)?;
        let file_move = |(permit, (checkpoint, tick))| {
            let (target, unknown) =
                if own_only { self.own_changes(&thread, tick)? } else { (Target::checkpoint(checkpoint, tick), None) };
            let warnings = unknown.into_iter().chain(head_moved(&thread.folder, moment.head.as_deref())).collect();
            let label = format!("Before the rewind to {}turn {}", if before { "before " } else { "" }, turn.number);
            Result::<_>::Ok(FileMove { selection, warnings, ..FileMove::new(permit, &thread.folder, target, label) })
        };
        let files = permit.zip(moment.checkpoint.zip(moment.tick)).map(file_move).transpose()?;
        let mut subject = format!("{} {before} {own_only} {scope:?}", request.turn_id);
        if request.take_back_memory == Some(true) {
            subject.extend(point.memory.iter().map(|written| format!(" {:?}", written.file)));
        }
        let cuts = scope != Scope::Files;
        let leaving =
            (cuts && sparing.spares()).then(|| self.db.read(|db| db::turns::start_of_last(db, &thread, turns_after)));
        let background =
            Background { sparing, leaves_conversation: cuts, leaving_since: leaving.transpose()?.flatten() };
        Ok(Intent { thread, subject, files, background, details: Rewind { facts, point, scope, moment, tip, anchor } })
    }
}

/// The children that the turns started follow them, and the queue waits for the user.
pub fn move_conversation(tx: &Tx, thread: &ThreadRow, tip: Option<&TurnId>, position: Option<&Position>) -> Result<()> {
    tx.changed(&db::tree::follow_tip(tx, &thread.id, thread.tip.as_ref(), tip)?);
    db::tree::hold(tx, &thread.id)?;
    db::threads::set_tip(tx, &thread.id, tip)?;
    Ok(db::threads::set_position(tx, &thread.id, position)?)
}

/// Returns what really goes back, which can be less than was asked for.
pub fn decide(facts: &Facts, point: &Point, request: &RewindParams) -> Result<(Scope, Option<Permit>)> {
    let own_changes_only = request.own_changes_only == Some(true);
    let names_files = own_changes_only || request.paths.is_some() || request.picks.is_some();
    if names_files && request.scope == Some(Scope::Conversation) {
        return Err(ApiError::invalid(
            "`ownChangesOnly`, `paths` and `picks` are for files; give the scope `both` or `files`",
        ));
    }
    let scope = request.scope.unwrap_or(match point.cutting.stays_whole {
        Some(_) => Scope::Files,
        None if names_files => Scope::Both,
        None => Scope::Conversation,
    });
    let reachable = match point.checkpoint {
        _ if point.turns_after == 0 => Err(Refusal::LatestReply),
        None if scope != Scope::Conversation => Err(Refusal::NoCheckpoint(point.checkpoint_problem.clone())),
        _ => Ok(()),
    };
    let ((), permit) = plan::decide(Operation::Rewind { scope, own_changes_only }, facts, reachable)?;
    Ok((if permit.is_some() { scope } else { Scope::Conversation }, permit))
}

/// The whole plan, given what it does to the files.
pub fn describe(facts: &Facts, point: &Point, request: &RewindParams, scope: Scope, mut files: FilePlan) -> Plan {
    if files.processes.is_none() && (scope != Scope::Conversation || point.cutting.ends_background_work) {
        files.ends.clone_from(&point.background_work);
    }
    if !facts.others_since.is_empty() && request.own_changes_only != Some(true) {
        let worked = refusal::worked_here(&facts.others_since);
        let message = format!("{worked}, so the files stay as they are and only the conversation goes back");
        files.warnings.insert(
            0,
            Warning {
                changed_nothing: point.others_changed_nothing,
                ..Warning::shared_folder(message, facts.others_since.clone())
            },
        );
    }
    let choices = match &point.cutting.stays_whole {
        Some(reason) => Choices::FilesOnly { reason: reason.clone(), retold: point.cutting.retold },
        None => Choices::WhatGoesBack {
            files_unavailable: point
                .checkpoint
                .is_none()
                .then(|| refusal::no_checkpoint(point.checkpoint_problem.as_deref())),
        },
    };
    let memory: Vec<_> = point.memory.iter().map(|written| written.file.clone()).collect();
    let note = note::rewind(request, scope, point.turns_after, point.cutting.retold, point.slate, &files);
    Plan {
        note: note + &note::memory(&memory, request.take_back_memory == Some(true)),
        memory,
        files,
        scope,
        turns_cut: if scope == Scope::Files { 0 } else { point.turns_after },
        changes_slate: point.slate != SlateChange::None,
        choices,
        prompt: point.prompt.clone(),
    }
}
