//! Finds out, before anything moves, whether a restore can be done and undone.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;

use bstr::ByteSlice;
use git2::{DiffOptions, Patch};
use rayon::prelude::*;

use crate::diff::{Change, State};
use crate::error::{Error, Obstacle, Result};
use crate::objects::{Blob, Reader};
use crate::sys::Dir;
use crate::{in_parallel, path};

const OWNER_WRITES: u32 = 0o200;
/// As for git, a file is binary if it has a NUL this early.
const BINARY_WITHIN: usize = 8000;

/// The lines that the change being taken back had added and removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    pub added: u32,
    pub removed: u32,
}

/// Reads both sides of every change. Returns the lines of each, and the bytes to be written in all.
pub fn read_contents(reader: &Reader, changes: &[Change]) -> Result<(Vec<Option<Lines>>, u64)> {
    let read = |change: &Change| {
        let open = |state: State| state.content().map_or(Some(None), |id| reader.blob(id).map(Some));
        let (now, then) = (open(change.from)?, open(change.to)?);
        let (lines, bytes) = (count_lines(then.as_ref(), now.as_ref()), then.as_ref().map_or(0, Blob::size));
        [now, then].into_iter().flatten().try_for_each(|blob| blob.copy_to(io::sink())).ok()?;
        Some((lines, bytes))
    };
    let read = |change| read(change).ok_or_else(|| Error::Damaged { path: change.path.clone() });
    let (lines, sizes): (_, Vec<u64>) = in_parallel(|| changes.par_iter().map(read).collect::<Result<_>>())?;
    Ok((lines, sizes.iter().sum()))
}

fn count_lines(then: Option<&Blob>, now: Option<&Blob>) -> Option<Lines> {
    fn text(blob: Option<&Blob>) -> Option<&[u8]> {
        match blob {
            None => Some(b""),
            Some(Blob::Small(content)) => Some(content),
            Some(Blob::Large { .. }) => None,
        }
    }
    let (mut then, mut now) = (text(then)?, text(now)?);
    if [then, now].iter().any(|text| text[..text.len().min(BINARY_WITHIN)].contains(&0)) {
        return None;
    }
    // git2 hashes all that it is given, so it is spared the lines at both ends that are the same.
    let same = |(a, b): &(&[u8], &[u8])| a == b;
    let head: usize =
        then.lines_with_terminator().zip(now.lines_with_terminator()).take_while(same).map(|(a, _)| a.len()).sum();
    (then, now) = (&then[head..], &now[head..]);
    let tail: usize = then
        .lines_with_terminator()
        .rev()
        .zip(now.lines_with_terminator().rev())
        .take_while(same)
        .map(|(a, _)| a.len())
        .sum();
    (then, now) = (&then[..then.len() - tail], &now[..now.len() - tail]);
    let mut options = DiffOptions::new();
    let patch = Patch::from_buffers(then, None, now, None, Some(options.context_lines(0).force_text(true))).ok()?;
    let (_, added, removed) = patch.line_stats().ok()?;
    Some(Lines { added: added as u32, removed: removed as u32 })
}

pub fn find_obstacles(folder: &Path, changes: &[Change], bytes: u64) -> Result<Vec<Obstacle>> {
    let root = Dir::root(folder)?;
    let by_path: HashMap<&[u8], &Change> = changes.iter().map(|change| (change.path.as_slice(), change)).collect();
    let only_mode = |change: &Change| change.from.folder_mode().is_some() && change.to.folder_mode().is_some();
    let written: BTreeSet<&[u8]> =
        changes.iter().filter(|change| !only_mode(change)).map(|change| path::split(&change.path).0).collect();
    let changing_mode = changes.iter().filter(|change| only_mode(change)).map(|change| change.path.as_slice());
    let folders: BTreeSet<&[u8]> = written.iter().copied().chain(changing_mode).collect();

    let check = |path: &[u8]| {
        let why = why_not(&root, path, by_path.get(path).copied(), written.contains(path));
        let why = why.unwrap_or_else(|error| Some(format!("cannot be written ({error}); fix that")))?;
        Some(Obstacle { path: path.into(), why })
    };
    let mut obstacles: Vec<Obstacle> = in_parallel(|| folders.into_par_iter().filter_map(check).collect());
    if root.free_bytes().is_ok_and(|free| free < bytes) {
        let why = format!("is on a disk with too little room; free {} MB", bytes.div_ceil(1_000_000));
        obstacles.push(Obstacle { path: "".into(), why });
    }
    Ok(obstacles)
}

/// Says why a folder cannot take its own `change`, or, if it is `written`, the changes inside it.
fn why_not(root: &Dir, path: &[u8], change: Option<&Change>, written: bool) -> io::Result<Option<String>> {
    if change.is_some_and(|change| change.from.folder_mode().is_none()) {
        return Ok(None);
    }
    let dir = root.descend(path)?;
    let stat = dir.own_stat()?;
    let now = stat.stamp.permissions();
    let then = change.map_or(Some(now), |change| change.to.folder_mode());
    if then.is_some_and(|then| then != now) && !stat.is_ours() {
        return Ok(Some("belongs to another user, so its mode cannot go back; become its owner".into()));
    }
    if written && stat.is_ours() && now & OWNER_WRITES == 0 {
        // One that the checkpoint has writable, or does not have, is opened by going back. No other is.
        let stays_read_only = then.is_some_and(|then| then & OWNER_WRITES == 0);
        return Ok(stays_read_only.then(|| "is read-only, and something in it would change; make it writable".into()));
    }
    if written { dir.check_writable().map(|()| None) } else { Ok(None) }
}
