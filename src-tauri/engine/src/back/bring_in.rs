//! Brings a worktree's changes into the folder that it was made from, as edits to files. Git is not involved.

use std::collections::HashMap;

use respool_checkpoints::{Checkpoint, CheckpointId, Error, Limits, Replay, Scan, Skipped, Store};

use super::authorship::{Authorship, Fate};
use super::background::Sparing;
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::selection::Selection;
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::ledger::entries::{self, Author, Entry};
use crate::model::*;
use crate::{db, ledger, worktrees};

/// The worktree's side of it.
struct Source {
    next_base: Checkpoint,
    /// What its checkpoint could not hold, and so cannot come in.
    skipped: Vec<Skipped>,
    /// The two sides of its changes, which the origin's store and its own must keep meanwhile.
    held: [Vec<Checkpoint>; 2],
}

impl Back {
    pub fn preview_bring_in(&self, params: BringInParams, cancel: &Cancel) -> Result<BringInPlan> {
        self.bring_in_or_preview(&params, Mode::Preview, cancel)
    }

    pub fn bring_in(&self, params: BringInParams, cancel: &Cancel) -> Result<BringInPlan> {
        self.bring_in_or_preview(&params, Mode::Apply, cancel)
    }

    fn bring_in_or_preview(&self, params: &BringInParams, mode: Mode, cancel: &Cancel) -> Result<BringInPlan> {
        let thread = self.db.thread(&params.thread_id)?;
        // Before any lock is taken, since it runs git. Its failure comes after the refusals, which say more.
        let (worktree, left_out) = (worktrees::of(&thread)?, worktrees::left_out(&thread, cancel));
        let of_base = worktrees::left_of_base(&worktree, cancel)?;
        let mut planned =
            self.plan(mode, params.preview_id.as_deref(), cancel, || self.intend_bring_in(params, mode, cancel))?;
        let left_out = left_out?;
        if mode == Mode::Apply {
            self.carry_out(&mut planned, |tx, Intent { thread, details, .. }, entry| {
                ledger::add_base(tx, &thread.folder, details.next_base.id(), self.clock.tick())?;
                Ok(db::rewinds::insert(tx, thread, Cause::Restore, 0, entry, self.clock.tick())?)
            })?;
        } else {
            for (folder, held) in [&worktree.origin, &thread.folder].into_iter().zip(&planned.intent.details.held) {
                self.folders.keep_previews(folder, held.iter().cloned());
            }
        }
        planned.plan.skipped.extend(planned.intent.details.skipped.iter().map(SkippedPath::from));
        let named = &planned.plan.skipped;
        let more: Vec<_> =
            left_out.into_iter().filter(|one| named.iter().all(|other| other.path != one.path)).collect();
        planned.plan.skipped.extend(more);
        planned.plan.warnings.extend(of_base);
        Ok(BringInPlan { files: planned.plan, destination: worktree.origin })
    }

    fn intend_bring_in(&self, params: &BringInParams, mode: Mode, cancel: &Cancel) -> Result<Intent<Source>> {
        let selection = Selection::new(params.paths.as_deref(), params.picks.as_ref())?;
        let thread = self.db.thread(&params.thread_id)?;
        let origin = worktrees::of(&thread)?.origin;
        if are_shared(&origin, &thread.folder) {
            // It would wait for its own lock.
            return Err(ApiError::invalid(
                "the worktree is inside the folder that it was made from, or contains it; merge its branch with git",
            ));
        }
        let bases = self.db.read(|db| entries::bases(db, &thread.folder))?;
        let first = bases.first().and_then(|first| first.after.map(|made| (made, first.ended)));
        let sparing = Sparing::of(params.keep_processes, params.end_processes.as_ref());
        let facts = self.facts(&thread, Asker::User, &origin, None, &sparing)?;
        let ((made, since), permit) = decide(Operation::BringIn, &facts, first.ok_or(Refusal::NoWorktreeBase))?;
        if self.db.read(|db| db::folders::get(db, &origin))?.is_none() {
            self.db.write(|tx| Ok(db::folders::add(tx, &origin)?))?;
        }
        let inherited = self.db.read(|db| entries::inherited_parts(db, &thread.folder, since))?;
        let earliest = inherited.last().map_or(since, |oldest| oldest.ended - 1);
        let (destination, authorship) = (self.folders.store(&origin)?, Authorship::since(self, &origin, earliest)?);
        let at_first = Authorship::since(self, &thread.folder, earliest)?.until(since);
        let lock = self.folders.lock_to_capture(&thread.folder, cancel)?;
        let (replay, details) = self.folders.with_store(&lock, mode.purpose(), |store, limits| {
            let (now, mut replay) = (store.capture(Scan::Everywhere, limits, &|_| {})?, Replay::default());
            let shared = without_what_left(store, limits, [&authorship, &at_first], made, &inherited)?;
            let mut brought_in = bases[1..].iter().filter(|_| params.again != Some(true));
            let base = brought_in.try_fold(shared, |base, later| advance(store, limits, &authorship, base, later))?;
            replay.add(store.changes(base.id(), now.id())?);
            // What is left out now is still to be brought in the next time.
            selection.narrow(&mut replay);
            let next_base = store.replay(base.id(), &replay, limits)?.checkpoint;
            let adopted = destination.adopt(store, &[base.id(), now.id()], limits)?;
            let skipped = now.skipped.clone();
            Ok((replay, Source { next_base, skipped, held: [adopted, vec![base, now]] }))
        })?;
        let label = format!("Before applying the changes of “{}”", thread.title);
        let files = permit.map(|permit| FileMove {
            selection,
            ends_background_work: false,
            ..FileMove::new(permit, &origin, Target::Merge(replay), label)
        });
        Ok(Intent { subject: format!("bring in {}", thread.id), thread, files, background: sparing.into(), details })
    }
}

/// A fork's first files, less what its turns did and the origin has taken back, before the fork was made or since.
fn without_what_left(
    store: &Store,
    limits: &Limits,
    [origin, fork]: [&Authorship; 2],
    made: CheckpointId,
    inherited: &[Entry],
) -> Result<Checkpoint, Error> {
    let (mut replay, authors) = (Replay::default(), [Author::Step, Author::Nobody]);
    let originals: HashMap<_, _> = origin.by(&authors, None).map(|entry| ((entry.ended, entry.after), entry)).collect();
    for part in inherited {
        let Some((after, before)) = part.after.zip(part.before) else { continue };
        // A rewind of a thread's own changes names them by the ids that they have in the origin.
        let original = originals.get(&(part.ended, part.after)).copied().unwrap_or(part);
        let changes = store.changes(after, before)?.into_iter();
        let has_left = |path: &str| origin.fate(original, path) == Fate::Gone && fork.fate(part, path) != Fate::Gone;
        replay.add(changes.filter(|change| has_left(&change.path.to_string())));
    }
    // Where other edits lie on top, the whole file goes back, so that its changes are offered and not passed over.
    replay.picks =
        replay.changes().iter().map(|change| (change.path.clone(), respool_checkpoints::Pick::Take)).collect();
    Ok(store.replay(made, &replay, limits)?.checkpoint)
}

/// Takes `base` on to a later one, but for the paths where the origin has since gone back to before that.
fn advance(
    store: &Store,
    limits: &Limits,
    origin: &Authorship,
    base: Checkpoint,
    later: &Entry,
) -> Result<Checkpoint, Error> {
    let Some(state) = later.after else { return Ok(base) };
    let mut replay = Replay::default();
    replay.add(store.changes(base.id(), state)?);
    replay.retain(|change| origin.fate(later, &change.path.to_string()) != Fate::Gone);
    Ok(store.replay(base.id(), &replay, limits)?.checkpoint)
}
