//! Who changed what, by the ledger, and which of those changes the files still hold.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use respool_checkpoints::{Change, CheckpointId, Replay, State};

use super::Back;
use super::selection::covers;
use super::target::Target;
use crate::db::{self, ThreadRow};
use crate::folders::{Failure, Folders};
use crate::ledger::entries::{self, Author, Effect, Entry};
use crate::model::{EntryId, ErrorCode, NamedThread, Result, ThreadId, Warning, Worktree};

/// A folder's ledger from some tick on.
pub struct Authorship<'a> {
    folders: &'a Folders,
    folder: &'a str,
    /// Newest first, with those of shared folders.
    entries: Vec<Entry>,
    /// Newest first, with those of shared folders.
    restores: Vec<Entry>,
    /// What each restore of another folder moved, as absolute paths. Its checkpoints may not hold all of this one.
    moved_by_others: HashMap<EntryId, OnceCell<HashSet<PathBuf>>>,
}

/// What has become of an entry's change to a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    InEffect,
    /// In effect, although it was to be reversed, because the file was kept.
    Kept,
    Gone,
}

impl<'a> Authorship<'a> {
    pub fn since(back: &'a Back, folder: &'a str, tick: i64) -> Result<Self> {
        let entries = back.db.read(|db| entries::since(db, folder, tick))?;
        let (restores, entries): (Vec<_>, _) = entries.into_iter().partition(|entry| entry.author == Author::Restore);
        let of_others = restores.iter().filter(|restore| restore.folder != folder);
        let moved_by_others = of_others.map(|restore| (restore.id, OnceCell::new())).collect();
        Ok(Self { folders: &back.folders, folder, entries, restores, moved_by_others })
    }

    /// As it stood at `tick`, for the fates of that time.
    pub fn until(mut self, tick: i64) -> Self {
        self.restores.retain(|restore| restore.ended <= tick);
        self
    }

    /// The folder's own, newest first.
    pub fn by(&self, authors: &'a [Author], threads: Option<&'a [ThreadId]>) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| {
            authors.contains(&entry.author)
                && entry.folder == self.folder
                && threads.is_none_or(|threads| entry.is_of(threads))
        })
    }

    /// The changes that would reverse the entry, as far as it is still in effect.
    pub fn reversal(&self, entry: &Entry) -> Result<Vec<Change>, Failure> {
        let Some((after, before)) = entry.after.zip(entry.before) else { return Ok(Vec::new()) };
        let mut changes = self.folders.store(self.folder)?.changes(after, before)?;
        changes.retain(|change| self.fate(entry, &change.path.to_string()) != Fate::Gone);
        Ok(changes)
    }

    /// Those of the step's changes that someone other than `own` may have made, by working at the same time.
    pub fn doubtful<'c>(&self, step: &Entry, changes: &'c [Change], own: &[ThreadId]) -> Vec<&'c Change> {
        let is_foreign = |other: &&Entry| match other.author {
            Author::User => true,
            Author::Step => !other.is_of(own),
            // The steps of a turn that has both its checkpoints say all that it did.
            Author::Turn => !other.is_of(own) && other.before.and(other.after).is_none(),
            _ => false,
        };
        let overlaps = |other: &&Entry| other.began < step.ended && step.began < other.ended;
        let theirs: Vec<_> =
            self.entries.iter().filter(is_foreign).filter(overlaps).map(|other| (other, self.touched(other))).collect();
        let is_doubtful = |change: &&Change| {
            let file = Path::new(self.folder).join(change.path.to_string());
            theirs.iter().any(|(other, touched)| {
                let inside = file.strip_prefix(&other.folder).ok().and_then(Path::to_str);
                inside.is_some_and(|path| touched.as_ref().is_none_or(|touched| touched.contains(path)))
            })
        };
        changes.iter().filter(is_doubtful).collect()
    }

    fn moved_by(&self, restore: &Entry) -> HashSet<PathBuf> {
        self.touched(restore).into_iter().flatten().map(|path| Path::new(&restore.folder).join(path)).collect()
    }

    /// `None` if that is not known.
    fn touched(&self, entry: &Entry) -> Option<HashSet<String>> {
        let changes = self.folders.store(&entry.folder).ok()?.changes(entry.before?, entry.after?).ok()?;
        Some(changes.iter().map(|change| change.path.to_string()).collect())
    }

    /// Follows the path's history backwards. A restore leads straight to the tick that it went back to, past all
    /// that lay between, other restores included.
    pub fn fate(&self, entry: &Entry, path: &str) -> Fate {
        let (mut horizon, mut fate) = (i64::MAX, Fate::InEffect);
        for restore in self.restores.iter().take_while(|restore| restore.ended > entry.ended) {
            match restore.effect.as_ref().filter(|_| restore.ended <= horizon) {
                Some(Effect::Jump { tick, only, kept }) => {
                    let went_back = match self.moved_by_others.get(&restore.id) {
                        Some(moved) => {
                            moved.get_or_init(|| self.moved_by(restore)).contains(&Path::new(self.folder).join(path))
                        }
                        None => only.as_ref().is_none_or(|only| covers(only, path)) && !kept.contains(path),
                    };
                    if went_back {
                        horizon = *tick;
                    }
                }
                Some(Effect::Reverse { steps, paths, kept }) if steps.contains(&entry.id) => {
                    if paths.contains(path) {
                        return Fate::Gone;
                    } else if kept.contains(path) {
                        fate = Fate::Kept;
                    }
                }
                _ => {}
            }
        }
        if entry.ended <= horizon { fate } else { Fate::Gone }
    }
}

impl Entry {
    fn is_of(&self, threads: &[ThreadId]) -> bool {
        self.thread.as_ref().is_some_and(|thread| threads.contains(thread))
    }
}

impl Back {
    /// What reverses what the thread did after `tick`, with the sub-threads that it started since.
    pub(super) fn own_changes(&self, thread: &ThreadRow, tick: i64) -> Result<(Target, Option<Warning>)> {
        let own = [vec![thread.id.clone()], self.db.read(|db| db::tree::started_since(db, &thread.id, tick))?].concat();
        let authorship = Authorship::since(self, &thread.folder, tick)?;
        let (mut replay, mut steps) = (Replay::default(), BTreeSet::new());
        // For each path, the tick that it has been taken back to, and its state then.
        let mut reached: HashMap<_, (i64, State)> = HashMap::new();
        for step in authorship.by(&[Author::Step], Some(&own)) {
            let mut changes = authorship.reversal(step)?;
            // Steps of a parent and its child that overlap in time hold each other's changes, which go back once.
            changes.retain_mut(|change| {
                match reached.get(&change.path) {
                    Some((since, _)) if *since <= step.began => return false,
                    Some((since, state)) if *since < step.ended => change.from = *state,
                    _ => {}
                }
                reached.insert(change.path.clone(), (step.began, change.to));
                change.from != change.to
            });
            replay
                .doubtful
                .extend(authorship.doubtful(step, &changes, &own).into_iter().map(|change| change.path.clone()));
            replay.add(changes);
            steps.insert(step.id);
        }
        let turns: &[_] = if thread.worktree.is_some() { &[Author::Turn, Author::Inherited] } else { &[Author::Turn] };
        let unknown = authorship.by(turns, Some(&own)).filter(|turn| turn.before.and(turn.after).is_none()).count();
        let warning = (unknown > 0).then(|| {
            Warning::new(
                ErrorCode::NoCheckpoint,
                format!("{unknown} of the later turns kept no checkpoint, so their changes are not known and stay"),
            )
        });
        Ok((Target::Reverse { replay, steps }, warning))
    }

    /// The files of this folder that hold what these threads' turns and restores did after `tick`, for each thread that has any.
    /// `None` for one whose changes are not known.
    pub(super) fn changed_by(
        &self,
        threads: &[NamedThread],
        folder: &str,
        tick: i64,
    ) -> Result<Vec<(NamedThread, Option<BTreeSet<String>>)>> {
        if threads.is_empty() {
            return Ok(Vec::new());
        }
        let authorship = Authorship::since(self, folder, tick)?;
        let paths_of = |thread: &NamedThread| {
            let mut paths = BTreeSet::new();
            for entry in authorship
                .entries
                .iter()
                .chain(&authorship.restores)
                .filter(|entry| entry.thread.as_ref() == Some(&thread.id))
            {
                match entry.author {
                    // The steps of a turn that has both its checkpoints say all that it did.
                    Author::Turn if entry.before.and(entry.after).is_none() => return None,
                    Author::Restore if entry.before.is_none() => {}
                    Author::Step | Author::Restore => {
                        let changes =
                            self.folders.store(&entry.folder).ok()?.changes(entry.before?, entry.after?).ok()?;
                        let here = changes.iter().filter(|change| change.is_of_file()).filter_map(|change| {
                            let file = Path::new(&entry.folder).join(change.path.to_string());
                            Some(
                                file.strip_prefix(folder)
                                    .ok()?
                                    .iter()
                                    .map(OsStr::to_string_lossy)
                                    .collect::<Vec<_>>()
                                    .join("/"),
                            )
                        });
                        paths.extend(here.filter(|path| authorship.fate(entry, path) != Fate::Gone));
                    }
                    _ => {}
                }
            }
            Some(paths)
        };
        let changed = threads.iter().map(|thread| (thread.clone(), paths_of(thread)));
        Ok(changed.filter(|(_, paths)| paths.as_ref().is_none_or(|paths| !paths.is_empty())).collect())
    }

    /// Whether a worktree's origin still holds any of the changes that were brought in after `tick`.
    pub fn is_brought_in(&self, thread: &ThreadRow, tick: i64) -> Result<bool> {
        let Some(Worktree { origin, .. }) = &thread.worktree else { return Ok(false) };
        let authorship = Authorship::since(self, origin, tick)?;
        let is_its = |restore: &&Entry| {
            restore.effect.is_none() && restore.folder == *origin && restore.thread.as_ref() == Some(&thread.id)
        };
        let is_in_effect = |restore| authorship.reversal(restore).is_ok_and(|changes| !changes.is_empty());
        Ok(authorship.restores.iter().filter(is_its).any(is_in_effect))
    }

    /// The paths that hold an edit made since `tick` by no turn. It only marks files, so it does its best.
    pub(super) fn edited_outside_turns(
        &self,
        folder: &str,
        tick: i64,
        present: CheckpointId,
    ) -> Result<HashSet<String>> {
        let authorship = Authorship::since(self, folder, tick)?;
        let (store, seen) = (self.folders.store(folder)?, self.db.read(|db| entries::seen(db, folder))?);
        let brought_in =
            authorship.restores.iter().filter(|restore| restore.effect.is_none() && restore.folder == folder);
        let edits = authorship.by(&[Author::Nobody, Author::User], None).chain(brought_in);
        let recorded = edits.filter_map(|entry| {
            let mut changes = authorship.reversal(entry).ok()?;
            // What was changed beside a turn can be the work of another thread's turn.
            if entry.author == Author::Nobody
                && let Some(thread) = &entry.thread
            {
                let theirs: HashSet<_> =
                    authorship.doubtful(entry, &changes, std::slice::from_ref(thread)).into_iter().cloned().collect();
                changes.retain(|change| !theirs.contains(change));
            }
            Some(changes)
        });
        // A running turn accounts for what is new, as when its agent asks for a restore.
        let in_turn = authorship.by(&[Author::Turn], None).any(|turn| turn.ended == i64::MAX);
        let since_then = seen.filter(|_| !in_turn).and_then(|seen| store.changes(seen, present).ok());
        Ok(recorded.chain(since_then).flatten().map(|change| change.path.to_string()).collect())
    }
}
