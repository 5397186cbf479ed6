//! Compares files line by line.

use std::io;

use bstr::ByteSlice;
use git2::{DiffOptions, Patch};
use rayon::prelude::*;

use crate::diff::{Change, State};
use crate::error::{Error, Result, is_cancellation};
use crate::objects::{Blob, Reader};
use crate::parallel::in_parallel;

/// As for git, a file is binary if it has a NUL this early.
const BINARY_WITHIN: usize = 8000;
const BLOCK: usize = 256;

/// The lines that the change being taken back had added and removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    pub added: u32,
    pub removed: u32,
}

/// A run of lines that gives way to another. Lines count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: std::ops::Range<u32>,
    pub new: std::ops::Range<u32>,
}

pub type Counted = Vec<(Change, Option<Lines>)>;

/// Also returns the bytes to be written in all. With `check_large`, large files are read through too, to prove them whole.
pub(crate) fn count_all(reader: &Reader, changes: Vec<Change>, check_large: bool) -> Result<(Counted, u64)> {
    let read = |change: &Change| {
        reader.cancel.check()?;
        let is_unstored = |state: State| state.content().is_some_and(|id| reader.is_unstored(id));
        let damaged = || Error::Damaged { path: change.path.clone() };
        let open = |state: State| state.content().map_or(Some(None), |id| reader.blob(id).map(Some));
        let (now, then) = match (open(change.from), open(change.to)) {
            (Some(now), Some(then)) => (now, then),
            (None, _) if !is_unstored(change.from) => return Err(damaged()),
            (_, None) if !is_unstored(change.to) => return Err(damaged()),
            // A preview did not keep the file, and it has changed since.
            (_, then) => return Ok((None, then.flatten().as_ref().map_or(0, Blob::size))),
        };
        let (lines, bytes) = (count(then.as_ref(), now.as_ref()), then.as_ref().map_or(0, Blob::size));
        for (blob, state) in [(now, change.from), (then, change.to)] {
            if let Some(blob) = blob.filter(|_| check_large && !is_unstored(state)) {
                let checked = blob.copy_to(reader.cancel.interrupting(io::sink()));
                checked.map_err(|error| if is_cancellation(&error) { Error::Cancelled } else { damaged() })?;
            }
        }
        Ok((lines, bytes))
    };
    let (lines, sizes): (Vec<_>, Vec<u64>) = in_parallel(|| changes.par_iter().map(read).collect::<Result<_>>())?;
    Ok((changes.into_iter().zip(lines).collect(), sizes.iter().sum()))
}

pub fn is_binary(content: &[u8]) -> bool {
    content[..content.len().min(BINARY_WITHIN)].contains(&0)
}

pub(crate) fn count_line_ends(text: &[u8]) -> usize {
    // Summed as bytes, which the compiler does many at a time.
    text.chunks(255)
        .map(|chunk| usize::from(chunk.iter().fold(0u8, |ends, &byte| ends + u8::from(byte == b'\n'))))
        .sum()
}

/// `None` if either is binary.
pub fn hunks(mut old: &[u8], mut new: &[u8]) -> Option<Vec<Hunk>> {
    if is_binary(old) || is_binary(new) {
        return None;
    }
    // git2 hashes all that it is given, so it is spared the lines at both ends that are the same.
    let same = |(a, b): &(&[u8], &[u8])| a == b;
    // In blocks first, which is many times faster than by lines.
    let blocks = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(same).count();
    let skipped = old[..blocks * BLOCK].rfind_byte(b'\n').map_or(0, |end| end + 1);
    let skipped_lines = count_line_ends(&old[..skipped]) as u32;
    (old, new) = (&old[skipped..], &new[skipped..]);
    let head = old.lines_with_terminator().zip(new.lines_with_terminator()).take_while(same);
    let (head_lines, head) = head.fold((skipped_lines, 0), |(lines, bytes), (line, _)| (lines + 1, bytes + line.len()));
    (old, new) = (&old[head..], &new[head..]);
    let blocks = old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK)).take_while(same).count();
    let skipped = old[old.len() - blocks * BLOCK..].split_once_str("\n").map_or(0, |(_, lines)| lines.len());
    (old, new) = (&old[..old.len() - skipped], &new[..new.len() - skipped]);
    let tail = old.lines_with_terminator().rev().zip(new.lines_with_terminator().rev()).take_while(same);
    let tail: usize = tail.map(|(line, _)| line.len()).sum();
    (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    let mut options = DiffOptions::new();
    let patch = Patch::from_buffers(old, None, new, None, Some(options.context_lines(0).force_text(true))).ok()?;
    // Git counts from 1, and gives an empty run the line before it.
    let run = |start: u32, lines: u32| {
        head_lines + start - u32::from(lines > 0)..head_lines + start - u32::from(lines > 0) + lines
    };
    let hunk = |index| {
        let (hunk, _) = patch.hunk(index).ok()?;
        Some(Hunk { old: run(hunk.old_start(), hunk.old_lines()), new: run(hunk.new_start(), hunk.new_lines()) })
    };
    (0..patch.num_hunks()).map(hunk).collect()
}

fn count(then: Option<&Blob>, now: Option<&Blob>) -> Option<Lines> {
    fn text(blob: Option<&Blob>) -> Option<&[u8]> {
        match blob {
            None => Some(b""),
            Some(Blob::Small(content)) => Some(content),
            Some(Blob::Large { .. }) => None,
        }
    }
    let hunks = hunks(text(then)?, text(now)?)?;
    let (added, removed) =
        (hunks.iter().map(|hunk| hunk.new.len() as u32).sum(), hunks.iter().map(|hunk| hunk.old.len() as u32).sum());
    Some(Lines { added, removed })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hunks_of_long_files_turn_one_into_the_other() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let old: Vec<u8> = (0..random.usize(..4000)).map(|_| b"aab\n"[random.usize(..4)]).collect();
            let (mut new, at) = (old.clone(), random.usize(..=old.len()));
            new.splice(at..old.len().min(at + random.usize(..9)), b"b\nc"[..random.usize(..4)].iter().copied());
            let (mut lines, wanted): (Vec<_>, Vec<_>) =
                (old.lines_with_terminator().collect(), new.lines_with_terminator().collect());
            for Hunk { old, new } in hunks(&old, &new).unwrap().into_iter().rev() {
                let put = wanted[new.start as usize..new.end as usize].iter().copied();
                lines.splice(old.start as usize..old.end as usize, put);
            }
            assert_eq!(lines, wanted);
        }
    }
}
