//! The versions that a file has had, under its earlier names too, and what caused each.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use respool_checkpoints::{CheckpointId, Found, State, os};

use super::timeline::{Point, Timeline};
use super::{Source, Tracer};
use crate::folders::{Failure, unreadable};
use crate::ledger::entries::{Author, Entry};
use crate::model::{AuthorKind, Result, SAVED_STATE_DAYS, now};

pub(super) struct Version {
    pub file: PathBuf,
    /// Its place in the timeline.
    pub point: usize,
    pub tick: i64,
    /// The folder whose store has it.
    pub folder: Rc<str>,
    /// The version before, and this one.
    pub states: [State; 2],
    /// Where the version before was, if that had another name.
    pub renamed_from: Option<PathBuf>,
    pub cause: Cause,
}

pub(super) enum Cause {
    /// The oldest checkpoint has it.
    First(AuthorKind),
    Written(Source),
    Restored(Rc<Entry>),
}

/// What each checkpoint has at one path.
struct Trail(HashMap<Rc<str>, HashMap<CheckpointId, State>>);

impl Trail {
    fn at(&self, folder: &str, checkpoint: Option<CheckpointId>) -> Option<State> {
        self.0.get(folder)?.get(&checkpoint?).copied()
    }

    /// `None` if that is not known.
    fn is_changed_by(&self, entry: &Entry) -> Option<bool> {
        Some(self.at(&entry.folder, entry.before)? != self.at(&entry.folder, entry.after)?)
    }
}

impl Tracer<'_> {
    /// Oldest first. Of those at one point the deletions come last, so that a renamed file's lines are still there.
    pub(super) fn versions(&self, timeline: &Timeline, file: &Path) -> Result<Vec<Version>> {
        let (mut versions, mut seen, mut names) = (Vec::new(), HashSet::new(), vec![file.to_owned()]);
        while let Some(name) = names.pop() {
            if seen.insert(name.clone()) {
                let found = self.versions_at(timeline, &name)?;
                names.extend(found.iter().filter_map(|version| version.renamed_from.clone()));
                versions.extend(found);
            }
        }
        versions.sort_by_key(|version| (version.point, !version.states[1].is_file()));
        Ok(versions)
    }

    fn versions_at(&self, timeline: &Timeline, file: &Path) -> Result<Vec<Version>> {
        let trail = self.trail(timeline, file)?;
        let (mut versions, mut state, mut previous) = (Vec::new(), State::Absent, None::<&Point>);
        // Whether the latest checkpoints have skipped the file, as when git ignores it for a while.
        let mut is_hidden = false;
        for (index, point) in timeline.points.iter().enumerate() {
            let Some(found) = trail.at(&point.folder, Some(point.checkpoint)) else { continue };
            let ending = point.end_of.as_deref();
            let is_its_change = ending.and_then(|entry| trail.is_changed_by(entry)) == Some(true);
            // A step's checkpoint can lack what others changed meanwhile, and another folder can ignore the file.
            let says_nothing = ending.is_some_and(|entry| entry.author == Author::Step)
                || (*point.folder != timeline.folder && !found.is_file());
            if says_nothing && !is_its_change {
                continue;
            }
            let before = previous.replace(point);
            if found == state || (!found.is_file() && (is_hidden || self.skips(point, file)?)) {
                is_hidden = found != state;
                continue;
            }
            let mut cause = match before {
                None => first(timeline, point),
                Some(before) => cause(timeline, &trail, before.tick, point),
            };
            let mut renamed = None;
            if let (Cause::Written(_), Some(before)) = (&cause, before) {
                if std::mem::take(&mut is_hidden) || (!state.is_file() && self.skips(before, file)?) {
                    cause = Cause::Written(Source::of(AuthorKind::Unknown));
                } else if !state.is_file() {
                    let start = ending.filter(|_| is_its_change).and_then(|entry| entry.before);
                    let start = start.or((before.folder == point.folder).then_some(before.checkpoint));
                    renamed = start.map(|start| self.renamed_from(start, point, file, found)).transpose()?.flatten();
                }
            }
            let (renamed_from, old) = renamed.unzip();
            let (states, Point { tick, folder, .. }) = ([old.unwrap_or(state), found], point.clone());
            versions.push(Version { file: file.into(), point: index, tick, folder, states, renamed_from, cause });
            (state, is_hidden) = (found, false);
        }
        Ok(versions)
    }

    fn trail(&self, timeline: &Timeline, file: &Path) -> Result<Trail> {
        let mut wanted: HashMap<Rc<str>, Vec<CheckpointId>> = HashMap::new();
        for point in &timeline.points {
            let start = point.end_of.as_ref().and_then(|entry| entry.before);
            wanted.entry(point.folder.clone()).or_default().extend(start.into_iter().chain([point.checkpoint]));
        }
        let mut trail = HashMap::new();
        for (folder, mut checkpoints) in wanted {
            let Ok(inside) = file.strip_prefix(&*folder) else { continue };
            let mut seen = HashSet::new();
            checkpoints.retain(|checkpoint| seen.insert(*checkpoint));
            let states = self.folders.store(&folder)?.trail(&checkpoints, &os::as_bytes(inside), &self.cancel);
            let states = checkpoints.into_iter().zip(states.map_err(|error| Failure::from(error).unavailable())?);
            trail.insert(folder, states.filter_map(|(checkpoint, state)| Some((checkpoint, state?))).collect());
        }
        Ok(Trail(trail))
    }

    fn skips(&self, point: &Point, file: &Path) -> Result<bool> {
        let inside = os::as_bytes(file.strip_prefix(&*point.folder).unwrap_or(file));
        Ok(matches!(self.folders.store(&point.folder)?.find(point.checkpoint, &inside), Ok(Found::Skipped(_))))
    }

    /// Among the files that went since `start`, the one that `file` is most like.
    fn renamed_from(
        &self,
        start: CheckpointId,
        point: &Point,
        file: &Path,
        new: State,
    ) -> Result<Option<(PathBuf, State)>> {
        let store = self.folders.store(&point.folder)?;
        let changes = store.changes(start, point.checkpoint).unwrap_or_default().into_iter();
        let gone = changes.filter(|change| !change.to.is_file()).map(|change| (change.path, change.from));
        let old = store.most_alike((&os::as_bytes(file), new), gone.collect(), &self.cancel).map_err(unreadable)?;
        Ok(old.map(|(name, state)| (Path::new(&*point.folder).join(os::as_path(&name)), state)))
    }
}

fn first(timeline: &Timeline, point: &Point) -> Cause {
    let is_earlier = |entry: &Rc<Entry>| entry.is_turn() && entry.folder == timeline.folder && entry.began < point.tick;
    Cause::First(if timeline.entries.iter().any(is_earlier) { AuthorKind::Unknown } else { AuthorKind::Before })
}

/// Of a change that was not there at `since`, and is at `point`.
fn cause(timeline: &Timeline, trail: &Trail, since: i64, point: &Point) -> Cause {
    if let Some(restore) = point.end_of.as_ref().filter(|entry| entry.author == Author::Restore) {
        return Cause::Restored(restore.clone());
    }
    let meanwhile: Vec<_> =
        timeline.entries.iter().filter(|entry| entry.began < point.tick && entry.ended > since).collect();
    let changed_it = |entry: &Entry| entry.ended >= point.tick && trail.is_changed_by(entry) == Some(true);
    let written =
        |kind, entry: &Rc<Entry>, uncertain| Cause::Written(Source { kind, entry: Some(entry.clone()), uncertain });

    let commands =
        meanwhile.iter().filter(|entry| matches!(entry.author, Author::Step | Author::User) && changed_it(entry));
    // A long command holds all that others changed while it ran, so the shortest is the likeliest.
    match commands.clone().min_by_key(|entry| entry.ended - entry.began) {
        Some(step) if step.author == Author::Step => return written(AuthorKind::Step, step, commands.count() > 1),
        Some(_) => return Cause::Written(Source { uncertain: commands.count() > 1, ..Source::of(AuthorKind::User) }),
        None => {}
    }
    let is_past_its_parts = |turn: &Entry| timeline.parts_reach.get(&turn.began).is_none_or(|end| *end < point.tick);
    let turns = || meanwhile.iter().filter(|entry| entry.is_turn() && is_past_its_parts(entry));
    if let Some(turn) = turns().find(|turn| changed_it(turn)) {
        written(AuthorKind::Turn, turn, false)
    } else if let Some(running) = turns().find(|turn| turn.ended == i64::MAX && turn.before.is_some()) {
        written(AuthorKind::Turn, running, true)
    } else if turns().any(|turn| turn.before.and(turn.after).is_none()) {
        Cause::Written(Source::of(AuthorKind::Unknown))
    } else if let Some(restore) = meanwhile.iter().rev().find(|entry| has_lost_its_checkpoints(entry)) {
        Cause::Restored((*restore).clone())
    } else {
        Cause::Written(Source::of(AuthorKind::User))
    }
}

/// A worktree's copy of a restore has none, and an old one no longer. Any other without them moved no file.
fn has_lost_its_checkpoints(restore: &Entry) -> bool {
    let has_expired = now() - restore.at > i64::from(SAVED_STATE_DAYS) * 86_400_000;
    restore.effect.is_some() && restore.before.is_none() && (restore.label.is_empty() || has_expired)
}
