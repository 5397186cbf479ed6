//! Makes changes to files that may have been edited since, line by line and three-way.

use std::collections::{BTreeMap, BTreeSet};

use bstr::BString;
use git2::MergeFileInput;

use crate::diff::{Change, State};
use crate::draft::{Draft, Found};
use crate::error::Result;
use crate::format::{SkipReason, Skipped};
use crate::id::{CheckpointId, ObjectId};
use crate::lease::Checkpoint;
use crate::limits::Limits;
use crate::lines::is_binary;
use crate::objects::Reader;
use crate::store::Store;

/// What to do about a path that collides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Leave it as it is, even if it no longer collides.
    Keep,
    /// Make it what its last change makes it, whatever it holds now.
    Take,
}

/// Changes to make, in order. A path can have several.
#[derive(Clone, Debug, Default)]
pub struct Replay {
    changes: Vec<Change>,
    /// Paths that collide whatever they hold.
    pub doubtful: BTreeSet<BString>,
    pub picks: BTreeMap<BString, Pick>,
}

pub struct Replayed {
    pub checkpoint: Checkpoint,
    /// Those with no pick. They are left as they are.
    pub collisions: Vec<BString>,
    /// Paths that the base skipped, and that are left alone for that reason.
    pub skipped: Vec<Skipped>,
    /// Folders that were to go, and stay because something is left in them.
    pub occupied: Vec<BString>,
}

/// What a replay did not do.
#[derive(Default)]
struct Omitted<'a> {
    colliding: BTreeSet<&'a BString>,
    skipped: BTreeMap<&'a BString, SkipReason>,
    occupied: BTreeSet<&'a BString>,
}

impl Replay {
    /// Adds what differs between two checkpoints, or a part of that, in the order that [`Store::changes`] gives.
    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>) {
        // A folder is made before what goes in it, and emptied before it goes.
        let (folders, others): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|change| change.to.folder_mode().is_some());
        self.changes.extend(folders.into_iter().chain(others.into_iter().rev()));
    }

    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub fn retain(&mut self, keep: impl Fn(&Change) -> bool) {
        self.changes.retain(keep);
    }

    /// Has the changes to one path made to another instead.
    pub fn rename(&mut self, old: &BString, new: BString) {
        self.changes.iter_mut().filter(|change| change.path == *old).for_each(|change| change.path.clone_from(&new));
        if self.doubtful.remove(old) {
            self.doubtful.insert(new);
        }
    }

    /// Each round learns of more paths that collide, and the next leaves those out from the start.
    fn run<'a>(&self, reader: &'a Reader<'a>, base: CheckpointId) -> Result<(Draft<'a>, Omitted<'_>)> {
        let last: BTreeMap<&BString, usize> =
            self.changes.iter().enumerate().map(|(index, change)| (&change.path, index)).collect();
        let kept = self.picks.iter().filter(|(_, pick)| **pick == Pick::Keep).map(|(path, _)| path);
        let (mut colliding, mut stuck): (BTreeSet<_>, _) = (kept.collect(), BTreeSet::new());
        loop {
            let (mut draft, mut omitted, known) =
                (Draft::of(reader, base)?, Omitted::default(), colliding.len() + stuck.len());
            for (index, change) in self.changes.iter().enumerate() {
                let path = &change.path;
                match draft.find(path)? {
                    Found::Skipped(reason) => drop(omitted.skipped.insert(path, reason)),
                    _ if colliding.contains(path) => {
                        let takes = self.picks.get(path) == Some(&Pick::Take) && last[path] == index;
                        if takes && !draft.set(path, change.to)? {
                            stuck.insert(path);
                        }
                    }
                    found => {
                        let is_news = found != Found::State(change.to);
                        if (is_news && change.is_of_file() && self.doubtful.contains(path))
                            || !apply(&mut draft, change, found)?
                        {
                            colliding.insert(path);
                        } else if change.to == State::Absent
                            && matches!(draft.find(path)?, Found::State(State::Folder { .. }))
                        {
                            omitted.occupied.insert(path);
                        }
                    }
                }
            }
            if colliding.len() + stuck.len() == known {
                let round_trips = self.round_trips();
                colliding.retain(|path| {
                    stuck.contains(path) || !(self.picks.contains_key(*path) || round_trips.contains(path))
                });
                return Ok((draft, Omitted { colliding, ..omitted }));
            }
        }
    }

    /// The paths whose changes follow one from another and end where they began, so that there is nothing to choose.
    fn round_trips(&self) -> BTreeSet<&BString> {
        let mut trips: BTreeMap<&BString, (State, Option<State>)> = BTreeMap::new();
        for Change { path, from, to } in &self.changes {
            let (_, reached) = trips.entry(path).or_insert((*from, Some(*from)));
            *reached = (*reached == Some(*from)).then_some(*to);
        }
        trips.into_iter().filter(|(_, (start, end))| Some(*start) == *end).map(|(path, _)| path).collect()
    }
}

impl Store {
    /// Stores `base` with the changes made. No file of the folder is touched, and no conflict marker is ever written.
    pub fn replay(&self, base: CheckpointId, replay: &Replay, limits: &Limits) -> Result<Replayed> {
        let mut omitted = Omitted::default();
        let checkpoint = self.write_one(limits, |batch, reader| {
            let draft;
            (draft, omitted) = replay.run(reader, base)?;
            draft.write(batch)
        })?;
        Ok(Replayed {
            checkpoint,
            collisions: omitted.colliding.into_iter().cloned().collect(),
            skipped: omitted.skipped.into_iter().map(|(path, reason)| Skipped { path: path.clone(), reason }).collect(),
            occupied: omitted.occupied.into_iter().cloned().collect(),
        })
    }
}

/// Returns false if the change collides.
fn apply(draft: &mut Draft, change: &Change, found: Found) -> Result<bool> {
    let Change { path, from, to } = change;
    let Found::State(now) = found else { return Ok(!to.is_file()) };
    match (*from, now, *to) {
        _ if now == *to => Ok(true),
        // A folder that others have put files in stays, and so does a mode that they gave it.
        (State::Folder { .. }, State::Folder { .. }, State::Absent) => draft.set(path, *to).map(|_| true),
        _ if now == *from => draft.set(path, *to),
        _ if !change.is_of_file() => Ok(true),
        (
            State::File { id: base, mode: base_mode },
            State::File { id: ours, mode },
            State::File { id: theirs, mode: their_mode },
        ) => {
            let Some(id) = merge(draft, path, [base, ours, theirs])? else { return Ok(false) };
            draft.set(path, State::File { id, mode: if mode == base_mode { their_mode } else { mode } })
        }
        _ => Ok(false),
    }
}

fn merge(draft: &mut Draft, path: &[u8], [base, ours, theirs]: [ObjectId; 3]) -> Result<Option<ObjectId>> {
    if base == ours || ours == theirs || base == theirs {
        return Ok(Some(if base == ours { theirs } else { ours }));
    }
    let text = |id| Result::Ok(draft.content(id, path)?.filter(|content| !is_binary(content)));
    let (Some(base), Some(ours), Some(theirs)) = (text(base)?, text(ours)?, text(theirs)?) else { return Ok(None) };
    Ok(merged([&base, &ours, &theirs]).map(|content| draft.add_content(content)))
}

/// Of a base and two later versions. `None` if they collide, or are no text.
pub fn merged(versions: [&[u8]; 3]) -> Option<Vec<u8>> {
    let inputs = versions.map(|content| {
        let mut input = MergeFileInput::new();
        input.content(content);
        input
    });
    let merged =
        git2::merge_file(&inputs[0], &inputs[1], &inputs[2], None).ok().filter(|merged| merged.is_automergeable());
    merged.map(|merged| merged.content().to_vec())
}
