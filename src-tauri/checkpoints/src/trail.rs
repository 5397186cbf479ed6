//! Follows one file through many checkpoints, reading no more of each than lies on its path.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use bstr::{BString, ByteSlice};
use rayon::prelude::*;

use crate::diff::State;
use crate::error::Result;
use crate::format::FILES;
use crate::id::{CheckpointId, ObjectId};
use crate::limits::Cancel;
use crate::lines::{count_line_ends, hunks, is_binary};
use crate::objects::{Blob, Reader};
use crate::parallel::in_parallel;
use crate::store::Store;
use crate::tree::{TREE_MODE, parse_tree};

/// Neighbours have most of their trees and a version of the file in common, so each thread takes a run of them.
const RUN: usize = 64;
const MOST_COMPARED: usize = 300;

/// What turns the lines of one version of a file into those of another.
#[derive(Default)]
pub struct Rewrite {
    pub old_lines: usize,
    /// In order.
    pub splices: Vec<Splice>,
}

pub struct Splice {
    pub old: Range<usize>,
    /// A hash of each line that takes their place.
    pub new: Vec<u64>,
}

impl Store {
    /// The regular file that each checkpoint has at `path`, with no mode, or else [`State::Absent`]. `None` for a
    /// checkpoint that is no longer kept.
    pub fn trail(&self, checkpoints: &[CheckpointId], path: &[u8], cancel: &Cancel) -> Result<Vec<Option<State>>> {
        let names: Vec<&[u8]> = [FILES].into_iter().chain(path.split_str("/")).collect();
        self.in_runs(checkpoints, cancel, |reader, known, id| follow(reader, id.0, &names, known))
    }

    /// For each pair of versions. One that is binary, very large or damaged counts as empty.
    pub fn rewrites(&self, pairs: &[[State; 2]], cancel: &Cancel) -> Result<Vec<Rewrite>> {
        self.in_runs(pairs, cancel, |reader, last: &mut Option<(State, Vec<u8>)>, &[from, to]| {
            let text = |state| text(reader, state);
            let old = last.take().filter(|(state, _)| *state == from).map_or_else(|| text(from), |(_, old)| old);
            Rewrite::between(&old, &last.insert((to, text(to))).1)
        })
    }

    /// The one of `others` that the file was most likely renamed from, or to. As for git, they must have half their lines
    /// in common.
    pub fn most_alike(
        &self,
        (path, file): (&[u8], State),
        mut others: Vec<(BString, State)>,
        cancel: &Cancel,
    ) -> Result<Option<(BString, State)>> {
        let same_end = |other: &[u8]| other.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
        others.retain(|(_, other)| matches!(other, State::File { .. }));
        others.sort_by_key(|(name, other)| std::cmp::Reverse((other.same_content(file), same_end(name))));
        others.truncate(if others.first().is_some_and(|(_, other)| other.same_content(file)) {
            1
        } else {
            MOST_COMPARED
        });
        let pairs: Vec<_> = others.iter().map(|(_, other)| [*other, file]).collect();
        let likenesses = self.rewrites(&pairs, cancel)?.into_iter().map(|rewrite| rewrite.likeness());
        // Of equals this gives the last, so the likeliest name is put there.
        let best = others.into_iter().zip(likenesses).rev().max_by(|(_, a), (_, b)| a.total_cmp(b));
        Ok(best.filter(|(_, likeness)| *likeness >= 0.5).map(|(other, _)| other))
    }

    /// For an old version in this store, and a new one in `other`.
    pub fn rewrite_into(&self, other: &Self, [from, to]: [State; 2]) -> Result<Rewrite> {
        Ok(Rewrite::between(&self.read(|reader| Ok(text(reader, from)))?, &other.read(|reader| Ok(text(reader, to)))?))
    }

    fn in_runs<Item: Sync, Memory: Default, T: Send>(
        &self,
        items: &[Item],
        cancel: &Cancel,
        work: impl Fn(&Reader, &mut Memory, &Item) -> T + Sync,
    ) -> Result<Vec<T>> {
        self.objects.read(cancel, |reader| {
            let run = |items: &[Item]| {
                let mut memory = Memory::default();
                cancel.check().map(|()| items.iter().map(|item| work(reader, &mut memory, item)).collect::<Vec<_>>())
            };
            let runs: Vec<_> = in_parallel(|| items.par_chunks(RUN).map(run).collect::<Result<_>>())?;
            Ok(runs.into_iter().flatten().collect())
        })
    }
}

fn text(reader: &Reader, state: State) -> Vec<u8> {
    match state.content().and_then(|id| reader.blob(id)) {
        Some(Blob::Small(content)) if !is_binary(&content) => content,
        _ => Vec::new(),
    }
}

/// `known` has what was found under a tree before, by the number of names that were left.
fn follow(
    reader: &Reader,
    tree: ObjectId,
    names: &[&[u8]],
    known: &mut HashMap<(usize, ObjectId), State>,
) -> Option<State> {
    if let Some(state) = known.get(&(names.len(), tree)) {
        return Some(*state);
    }
    let (content, (name, rest)) = (reader.read(tree)?, names.split_first()?);
    let state = match parse_tree(&content)?.into_iter().find(|(_, other, _)| other == name) {
        Some((TREE_MODE, _, id)) if !rest.is_empty() => follow(reader, id, rest, known)?,
        Some((mode, _, id)) if rest.is_empty() && mode.starts_with("100") => State::File { id, mode: 0 },
        _ => State::Absent,
    };
    known.insert((names.len(), tree), state);
    Some(state)
}

fn after_lines(mut text: &[u8], mut lines: usize) -> &[u8] {
    while let Some((block, rest)) = text.split_at_checked(1024)
        && let Some(left @ 1..) = lines.checked_sub(count_line_ends(block))
    {
        (text, lines) = (rest, left);
    }
    &text[text.lines_with_terminator().take(lines).map(<[u8]>::len).sum()..]
}

impl Rewrite {
    fn between(old: &[u8], new: &[u8]) -> Self {
        let (mut rest, mut reached) = (new, 0);
        let hash = |line: &[u8]| {
            let mut hasher = DefaultHasher::new();
            hasher.write(line);
            hasher.finish()
        };
        let splices = hunks(old, new).into_iter().flatten().map(|hunk| {
            let between = hunk.new.start - std::mem::replace(&mut reached, hunk.new.end);
            rest = after_lines(rest, between as usize);
            let new = rest.lines_with_terminator().take(hunk.new.len()).map(hash).collect();
            rest = after_lines(rest, hunk.new.len());
            Splice { old: hunk.old.start as usize..hunk.old.end as usize, new }
        });
        let ends = count_line_ends(old);
        Self {
            splices: splices.collect(),
            old_lines: ends + usize::from(old.last().is_some_and(|&last| last != b'\n')),
        }
    }

    /// The share of the longer version's lines that the two have in common.
    fn likeness(&self) -> f64 {
        let kept = self.old_lines - self.splices.iter().map(|splice| splice.old.len()).sum::<usize>();
        let new_lines = kept + self.splices.iter().map(|splice| splice.new.len()).sum::<usize>();
        kept as f64 / self.old_lines.max(new_lines).max(1) as f64
    }
}
