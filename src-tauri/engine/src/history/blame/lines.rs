//! Carries each line's author from one version of a file to the next.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use respool_checkpoints::{CheckpointId, Rewrite, Splice, State};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::timeline::Timeline;
use super::versions::{Cause, Version};
use super::{Source, Tracer};
use crate::db::{self, ThreadRow};
use crate::folders::unreadable;
use crate::ledger::entries::{self, Effect, Entry};
use crate::model::{AuthorKind, Result};

/// Later than every tick, and earlier than the end of a turn that still runs.
const NOW: i64 = i64::MAX - 1;

#[derive(Clone)]
pub(super) struct Line {
    pub hash: u64,
    pub source: Source,
}

/// What a restore can bring back.
#[derive(Default)]
struct Past {
    /// The versions that some restore leads to, each time that they arose.
    versions: HashMap<State, Vec<(i64, PathBuf, Vec<Line>)>>,
    /// The runs of lines that have gone, oldest first.
    removed: Vec<Vec<Line>>,
}

impl Tracer<'_> {
    /// The lines of `file` as `checkpoint` has it.
    pub(super) fn trace_to(
        &self,
        thread: &ThreadRow,
        file: &Path,
        checkpoint: CheckpointId,
        is_now: bool,
    ) -> Result<Vec<Line>> {
        let mut timeline = self.timeline(&thread.folder)?;
        timeline.end_at(timeline.tick_of(checkpoint).filter(|_| !is_now).unwrap_or(NOW), Some(checkpoint));
        self.trace(&timeline, file, thread.worktree.as_ref().map(|worktree| worktree.origin.as_str()))
    }

    fn timeline(&self, folder: &str) -> Result<Timeline> {
        Ok(Timeline::new(folder, self.db.read(|db| entries::around(db, folder))?))
    }

    /// The same file in a worktree of the timeline's folder, or in its origin, as it was at `tick`.
    fn trace_in(&self, other: &str, timeline: &Timeline, file: &Path, tick: i64) -> Result<Vec<Line>> {
        let Ok(inside) = file.strip_prefix(&timeline.folder) else { return Ok(Vec::new()) };
        let mut theirs = self.timeline(other)?;
        theirs.end_at(tick, None);
        self.trace(&theirs, &Path::new(other).join(inside), None)
    }

    /// A worktree's first lines have the authors that they had in its `origin`.
    fn trace(&self, timeline: &Timeline, file: &Path, origin: Option<&str>) -> Result<Vec<Line>> {
        let versions = self.versions(timeline, file)?;
        let restored = versions.iter().filter(|version| matches!(version.cause, Cause::Restored(_)));
        let restored: HashSet<_> = restored.map(|version| version.states[1]).collect();
        let (mut files, mut past) = (HashMap::<&Path, Vec<Line>>::new(), Past::default());
        for (version, rewrite) in versions.iter().zip(self.rewrites(&versions)?) {
            let mut lines = match &version.renamed_from {
                Some(old) => files.get(old.as_path()).cloned(),
                None => files.remove(version.file.as_path()),
            }
            .unwrap_or_default();
            // They differ only if the version before could not be followed, as in a damaged store.
            lines.resize(rewrite.old_lines, Line { hash: 0, source: Source::of(AuthorKind::Unknown) });
            match &version.cause {
                Cause::Written(source) => past.splice(&mut lines, rewrite, |_, new| all_by(source, new)),
                Cause::First(kind) => {
                    past.splice(&mut lines, rewrite, |_, new| all_by(&Source::of(*kind), new));
                    let theirs = origin.map(|origin| self.trace_in(origin, timeline, &version.file, version.tick));
                    borrow(&mut lines, &theirs.transpose()?.unwrap_or_default(), |_, _| true);
                }
                Cause::Restored(restore) => match self.applied_from(restore)? {
                    Some(worktree) => {
                        let applied = Source { entry: Some(restore.clone()), ..Source::of(AuthorKind::Applied) };
                        past.splice(&mut lines, rewrite, |_, new| all_by(&applied, new));
                        let theirs = self.trace_in(&worktree, timeline, &version.file, version.tick)?;
                        borrow(&mut lines, &theirs, |ours, theirs| {
                            ours.entry.as_ref().is_some_and(|entry| entry.id == restore.id)
                                && !matches!(theirs.kind, AuthorKind::Before | AuthorKind::Unknown)
                        });
                    }
                    None => past.restore(&mut lines, rewrite, restore, version),
                },
            }
            if restored.contains(&version.states[1]) {
                let entry = (version.tick, version.file.clone(), lines.clone());
                past.versions.entry(version.states[1]).or_default().push(entry);
            }
            files.insert(&version.file, lines);
        }
        Ok(files.remove(file).unwrap_or_default())
    }

    fn rewrites(&self, versions: &[Version]) -> Result<Vec<Rewrite>> {
        let mut rewrites = Vec::new();
        let mut holders: HashMap<State, &Rc<str>> = HashMap::new();
        for run in versions.chunk_by(|a, b| a.folder == b.folder) {
            let (store, pairs): (_, Vec<_>) =
                (self.folders.store(&run[0].folder)?, run.iter().map(|version| version.states).collect());
            for (version, mut rewrite) in run.iter().zip(store.rewrites(&pairs, &self.cancel).map_err(unreadable)?) {
                // The version before can be in a shared folder's store alone.
                if let Some(holder) = holders.get(&version.states[0]).filter(|holder| ***holder != version.folder) {
                    rewrite = self.folders.store(holder)?.rewrite_into(&store, version.states).map_err(unreadable)?;
                }
                holders.insert(version.states[1], &version.folder);
                rewrites.push(rewrite);
            }
        }
        Ok(rewrites)
    }

    /// The worktree whose changes the restore brought in.
    fn applied_from(&self, restore: &Entry) -> Result<Option<String>> {
        let Some(thread) = restore.thread.as_ref().filter(|_| restore.effect.is_none()) else { return Ok(None) };
        let folder = self.db.read(|db| db::threads::place(db, thread))?.map(|(folder, _)| folder);
        Ok(folder.filter(|folder| *folder != restore.folder))
    }
}

impl Past {
    fn splice(&mut self, lines: &mut Vec<Line>, rewrite: Rewrite, make: impl Fn(&Self, &[u64]) -> Vec<Line>) {
        let made: Vec<_> = rewrite.splices.into_iter().map(|Splice { old, new }| (old, make(self, &new))).collect();
        for (old, new) in made.into_iter().rev() {
            let removed: Vec<_> = lines.splice(old, new).collect();
            self.removed.extend((!removed.is_empty()).then_some(removed));
        }
    }

    /// A line that comes back belongs to whoever first wrote it.
    fn restore(&mut self, lines: &mut Vec<Line>, rewrite: Rewrite, restore: &Entry, version: &Version) {
        let went_back = restore.effect.is_some() && restore.before.is_some();
        self.splice(lines, rewrite, |past, new| past.returning(new, went_back));
        let until = if let Some(Effect::Jump { tick, .. }) = restore.effect { tick } else { NOW };
        let same = self.versions.get(&version.states[1]).into_iter().flatten();
        let same = same.filter(|(_, file, _)| *file == version.file).max_by_key(|(tick, ..)| (*tick <= until, *tick));
        if let Some((_, _, earlier)) = same {
            lines.clone_from(earlier);
        }
    }

    /// Unless the restore `went_back`, it can have written lines of its own, as a discard or a merge does.
    fn returning(&self, new: &[u64], went_back: bool) -> Vec<Line> {
        let is_same = |run: &&[Line]| run.iter().map(|line| &line.hash).eq(new);
        if let Some(run) = self.removed.iter().rev().find_map(|run| run.windows(new.len().max(1)).find(is_same)) {
            return run.to_vec();
        }
        let latest: HashMap<_, _> = self.removed.iter().flatten().map(|line| (line.hash, line)).collect();
        if !went_back && !new.iter().all(|hash| latest.contains_key(hash)) {
            return all_by(&Source::of(AuthorKind::User), new);
        }
        let unknown = |hash| Line { hash, source: Source::of(AuthorKind::Unknown) };
        new.iter().map(|hash| latest.get(hash).map_or_else(|| unknown(*hash), |line| (*line).clone())).collect()
    }
}

fn all_by(source: &Source, hashes: &[u64]) -> Vec<Line> {
    hashes.iter().map(|&hash| Line { hash, source: source.clone() }).collect()
}

/// Gives `ours` the authors of the same lines in `theirs`, where that is `wanted`.
fn borrow(ours: &mut [Line], theirs: &[Line], wanted: impl Fn(&Source, &Source) -> bool) {
    let hashes = |lines: &[Line]| lines.iter().map(|line| line.hash).collect::<Vec<_>>();
    for same in capture_diff_slices(Algorithm::Myers, &hashes(theirs), &hashes(ours)) {
        let DiffOp::Equal { old_index, new_index, len } = same else { continue };
        for (line, other) in ours[new_index..].iter_mut().zip(&theirs[old_index..]).take(len) {
            if wanted(&line.source, &other.source) {
                line.source = other.source.clone();
            }
        }
    }
}
