//! Captures paths that the caller chose, whatever the ignore rules say. The walk's cache never learns of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::BString;
use rayon::prelude::*;

use super::file::{Outcome, read_link};
use super::{Failure, Walk, node_or_skip};
use crate::cache::{Entry, File, Folder, Node, Totals};
use crate::error::Result;
use crate::format::{self, SkipReason};
use crate::id::ObjectId;
use crate::ignore::GIT;
use crate::objects::Batch;
use crate::parallel::in_parallel;
use crate::path;
use crate::sys::{Dir, Stamp, Type};

impl Walk<'_> {
    /// Adds to the result of a walk those of `paths` that it ignored. Returns `None` if there are none.
    pub fn including(&self, walked: &Folder, paths: &[BString]) -> Result<Option<Arc<Folder>>> {
        let ignored: Vec<&[u8]> =
            paths.iter().map(|path| path.as_slice()).filter(|path| walked.ignores(path)).collect();
        let Some(batch) = self.batch.filter(|_| !ignored.is_empty()) else { return Ok(None) };
        let folder = in_parallel(|| self.widen(batch, self.root, b"", walked.stamp, walked.entries.to_vec(), &ignored));
        folder.map(Some).map_err(|failure| self.failure_of_root(failure))
    }

    /// The folder as if it held nothing but `name`. Neither it nor a folder of that name is listed.
    pub fn only(&self, name: &[u8]) -> Result<Arc<Folder>> {
        let capture = || {
            let batch = self.batch.expect("a store of one file never counts");
            let node = || match self.root.stat(name)?.stamp {
                _ if self.own_data == Some(name) => Ok(Node::Skipped(SkipReason::OwnData)),
                stamp if stamp.kind() == Type::Folder => Ok(Node::Folder(write(batch, stamp, Vec::new())?)),
                _ => self.read_ignored(batch, self.root, b"", name, &[b""]),
            };
            let entry = node_or_skip(node(), b"", name)?.map(|node| Entry { name: name.into(), node });
            Ok(write(batch, self.root.own_stat()?.stamp, entry.into_iter().collect())?)
        };
        capture().map_err(|failure| self.failure_of_root(failure))
    }

    /// `wanted` is relative to `dir`, whose own path is `parent`.
    fn widen(
        &self,
        batch: &Batch,
        dir: &Dir,
        parent: &[u8],
        stamp: Stamp,
        entries: Vec<Entry>,
        wanted: &[&[u8]],
    ) -> Result<Arc<Folder>, Failure> {
        let mut by_name: BTreeMap<&[u8], Vec<&[u8]>> = BTreeMap::new();
        for path in wanted {
            let (name, rest) = path::split_first(path);
            by_name.entry(name).or_default().push(rest);
        }
        let visit = |Entry { name, node }: Entry| {
            let node = match (by_name.get(&*name), node) {
                (Some(inside), Node::Folder(old)) => dir.open_dir(&name).map_err(Failure::from).and_then(|dir| {
                    let path = path::join(parent, &name);
                    self.widen(batch, &dir, &path, old.stamp, old.entries.to_vec(), inside).map(Node::Folder)
                }),
                (Some(inside), Node::Skipped(SkipReason::Ignored)) => {
                    self.read_ignored(batch, dir, parent, &name, inside)
                }
                (_, node) => Ok(node),
            };
            Ok(node_or_skip(node, parent, &name)?.map(|node| Entry { name, node }))
        };
        let entries: Vec<Option<Entry>> = entries.into_par_iter().map(visit).collect::<Result<_>>()?;
        Ok(write(batch, stamp, entries.into_iter().flatten().collect())?)
    }

    /// `inside` has the wanted paths relative to `name`, with the empty one for that itself.
    fn read_ignored(
        &self,
        batch: &Batch,
        dir: &Dir,
        parent: &[u8],
        name: &[u8],
        inside: &[&[u8]],
    ) -> Result<Node, Failure> {
        self.limits.cancel.check()?;
        let (stat, path) = (dir.stat(name)?, path::join(parent, name));
        let outcome = match stat.stamp.kind() {
            Type::Folder => {
                if let Some(reason) = self.reason_not_to_enter(&path, path::ancestors(parent).count()) {
                    return Ok(Node::Skipped(reason));
                }
                let dir = dir.open_dir(name)?;
                let skipped = |name: Box<[u8]>| {
                    let reason = if *name == *GIT { SkipReason::Repository } else { SkipReason::Ignored };
                    Entry { name, node: Node::Skipped(reason) }
                };
                let entries = dir.names()?.into_iter().map(skipped).collect();
                return self.widen(batch, &dir, &path, stat.stamp, entries, inside).map(Node::Folder);
            }
            _ if !inside.iter().any(|rest| rest.is_empty()) => Outcome::Skipped(SkipReason::Ignored),
            Type::Special => Outcome::Skipped(SkipReason::Special),
            Type::Link => Outcome::Read { stat, id: Some(read_link(batch, dir, name)?), at_rest: true },
            Type::File => self.read_file(dir, parent, name)?,
        };
        Ok(match outcome {
            Outcome::Read { stat, id, .. } => Node::File(File {
                stamp: stat.stamp,
                settled: false,
                has_other_names: stat.has_other_names,
                id: id.unwrap_or_default(),
            }),
            Outcome::Skipped(reason) => Node::Skipped(reason),
        })
    }
}

fn write(batch: &Batch, stamp: Stamp, entries: Vec<Entry>) -> Result<Arc<Folder>> {
    let stored = Some(format::write_folder(batch, entries.iter().map(|entry| (&*entry.name, entry.node.recorded())))?);
    let totals = entries.iter().map(|entry| entry.node.totals()).fold(Totals::default(), Totals::add);
    let (rules, entries) = (ObjectId::default(), entries.into());
    Ok(Arc::new(Folder { stamp, settled: false, rules, only_tracked: false, entries, stored, totals }))
}
