//! Finds what each name in a folder is now, with as little reading as the last walk allows.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::file::{Outcome, QUICK_BYTES, read_link};
use super::{Failure, Place, Walker, node_or_skip};
use crate::cache::{File, Folder, Node};
use crate::error::Result;
use crate::format::SkipReason;
use crate::id::ObjectId;
use crate::ignore::{GIT, Verdict};
use crate::parallel::in_parallel;
use crate::path;
use crate::sys::{Listed, Stamp, Stat, Type};

/// A stat of each is too little work to share out among threads, or to interrupt for a cancel.
const FEW_NAMES: usize = 64;
/// Where a stat is quick, this many still take less time than waking other threads does.
const FEW_LOCAL_NAMES: usize = 512;
/// Only the walk's own threads have the stack to go deeper.
const SHALLOW_DEPTH: usize = 16;

impl Place<'_> {
    /// Whether the watcher vouches for the folder `name`, and all below it, and none of that is still to be stored.
    fn is_quiet(&self, name: &[u8], old: &Folder) -> bool {
        self.focused
            && old.stored.is_some()
            && !old.totals.unwatchable
            && self.heard.is_none_or(|heard| !heard.contains(name))
    }
}

impl Walker<'_> {
    /// Returns `None` for a name that has vanished.
    pub(super) fn visit_all(&self, place: &Place, names: &[(&[u8], Option<&Node>)]) -> Result<Vec<Option<Node>>> {
        let is_quick = |&(name, old): &(&[u8], Option<&Node>)| match old {
            Some(Node::File(file)) => file.settled || (place.focused && file.stamp.size <= QUICK_BYTES),
            Some(Node::Folder(old)) => place.is_quiet(name, old),
            Some(Node::Skipped(reason)) => !reason.is_named() && place.same_rules,
            None => false,
        };
        self.visit_each(place, names, is_quick, |&(name, old)| {
            node_or_skip(self.visit(place, name, old), place.path, name)
        })
    }

    /// Takes the quick entries on this thread, and shares out the others. So a walk that has little to do wakes no
    /// other thread.
    fn visit_each<T: Sync>(
        &self,
        place: &Place,
        entries: &[T],
        is_quick: impl Fn(&T) -> bool,
        visit: impl Fn(&T) -> Result<Option<Node>> + Sync,
    ) -> Result<Vec<Option<Node>>> {
        let visit = |(position, (entry, node)): (usize, (&T, &mut Option<Node>))| {
            if position % FEW_NAMES == FEW_NAMES - 1 {
                self.walk.limits.cancel.check()?;
            }
            visit(entry).map(|visited| *node = visited)
        };
        let are_few = entries.len() < if place.local { FEW_LOCAL_NAMES } else { FEW_NAMES };
        let (mut nodes, mut slow) = (vec![None; entries.len()], Vec::new());
        for (position, (entry, node)) in entries.iter().zip(&mut nodes).enumerate() {
            let each = (position, (entry, node));
            if are_few && is_quick(entry) { visit(each)? } else { slow.push(each) }
        }
        if slow.is_empty() || (slow.len() == 1 && place.depth < SHALLOW_DEPTH) {
            slow.into_iter().try_for_each(visit)?;
        } else {
            in_parallel(|| slow.into_par_iter().try_for_each(visit))?;
        }
        Ok(nodes)
    }

    /// As [`Self::visit_all`], but takes the listing's word for what is a file or a folder. The next walk will stat it.
    pub(super) fn count_all(&self, place: &Place, listed: &[Listed]) -> Result<Vec<Option<Node>>> {
        let file =
            File { stamp: Stamp::OF_LISTED_FILE, settled: false, has_other_names: false, id: ObjectId::default() };
        let count = |Listed { name, kind }: &Listed| {
            let visit = || node_or_skip(self.visit(place, name, None), place.path, name);
            let Some(kind) = kind.filter(|_| **name != *GIT) else { return visit() };
            match place.rules.judge(place.path, name, kind == Type::Folder) {
                Verdict::Ignored => Ok(Some(Node::Skipped(SkipReason::Ignored))),
                _ if kind == Type::File => Ok(Some(Node::File(file))),
                verdict => match self.visit_folder(place, name, verdict, None) {
                    Err(Failure::Entry(_)) => visit(),
                    visited => node_or_skip(visited, place.path, name),
                },
            }
        };
        self.visit_each(place, listed, |listed| listed.kind == Some(Type::File), count)
    }

    fn visit(&self, place: &Place, name: &[u8], old: Option<&Node>) -> Result<Node, Failure> {
        if name == GIT {
            return Ok(Node::Skipped(place.git));
        }
        // Otherwise each step would pay for every folder beside the one that changed.
        if let Some(Node::Folder(old)) = old
            && place.is_quiet(name, old)
        {
            return Ok(Node::Folder(old.clone()));
        }
        // With the same names, each entry is still of the same type.
        let visited = match old.filter(|_| place.same_rules && place.same_names) {
            Some(Node::Skipped(SkipReason::Ignored)) => Ok(Node::Skipped(SkipReason::Ignored)),
            Some(Node::File(old)) if !old.settled && old.stamp.kind() == Type::File => self.read_file(place, name),
            Some(Node::Folder(old)) if !old.only_tracked => {
                self.visit_folder(place, name, Verdict::Included, Some(old))
            }
            _ => return self.stat_and_visit(place, name, old),
        };
        // It may have been replaced since the scan began, or be skipped for another reason.
        if let Err(Failure::Entry(_)) = visited { self.stat_and_visit(place, name, old) } else { visited }
    }

    fn stat_and_visit(&self, place: &Place, name: &[u8], old: Option<&Node>) -> Result<Node, Failure> {
        let stat = place.dir.stat(name)?;
        let is_folder = stat.stamp.kind() == Type::Folder;
        let verdict = match old {
            Some(Node::File(_)) if place.same_rules && !is_folder => Verdict::Included,
            Some(Node::Folder(old)) if place.same_rules && is_folder && !old.only_tracked => Verdict::Included,
            _ => place.rules.judge(place.path, name, is_folder),
        };
        match (stat.stamp.kind(), old) {
            _ if verdict == Verdict::Ignored => Ok(Node::Skipped(SkipReason::Ignored)),
            (Type::Folder, Some(Node::Folder(old))) => self.visit_folder(place, name, verdict, Some(old)),
            (Type::Folder, _) => self.visit_folder(place, name, verdict, None),
            // A single file can be mounted too.
            _ if self.walk.away.iter().any(|point| path::split(point) == (place.path, name)) => {
                Ok(Node::Skipped(SkipReason::Away))
            }
            (Type::Special, _) => Ok(Node::Skipped(SkipReason::Special)),
            _ if stat.stamp.size > self.walk.limits.max_file_bytes => Ok(Node::Skipped(SkipReason::TooLarge)),
            (_, Some(Node::File(old))) if old.settled && old.stamp == stat.stamp => Ok(Node::File(*old)),
            (kind, _) => match self.walk.batch {
                None => Ok(self.file(place, &stat, None, true)),
                Some(batch) if kind == Type::Link => {
                    Ok(self.file(place, &stat, Some(read_link(batch, place.dir, name)?), true))
                }
                Some(_) => self.read_file(place, name),
            },
        }
    }

    fn visit_folder(
        &self,
        place: &Place,
        name: &[u8],
        verdict: Verdict,
        old: Option<&Arc<Folder>>,
    ) -> Result<Node, Failure> {
        let path = path::join(place.path, name);
        if let Some(reason) = self.walk.reason_not_to_enter(&path, place.depth) {
            return Ok(Node::Skipped(reason));
        }
        // Only a real opening makes a network file system ask its server for news.
        let dir = if place.local { place.dir.enter(name)? } else { place.dir.open_dir(name)? };
        let only_tracked = verdict == Verdict::Tracked;
        self.scan(&dir, &path, place.depth + 1, place.rules, only_tracked, old, place.focused).map(Node::Folder)
    }

    fn read_file(&self, place: &Place, name: &[u8]) -> Result<Node, Failure> {
        Ok(match self.walk.read_file(place.dir, place.path, name)? {
            Outcome::Read { stat, id, at_rest } => self.file(place, &stat, id, at_rest),
            Outcome::Skipped(reason) => Node::Skipped(reason),
        })
    }

    /// `id` is `None` for a file that was only counted.
    fn file(&self, place: &Place, stat: &Stat, id: Option<ObjectId>, at_rest: bool) -> Node {
        self.files_read.fetch_add(1, Relaxed);
        self.met_changed_hard_link.fetch_or(stat.has_other_names, Relaxed);
        Node::File(File {
            stamp: stat.stamp,
            settled: at_rest && id.is_some() && stat.stamp.is_settled(place.began, place.local),
            has_other_names: stat.has_other_names,
            id: id.unwrap_or_default(),
        })
    }
}
