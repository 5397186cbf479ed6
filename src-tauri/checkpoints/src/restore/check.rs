//! Finds out, before anything moves, whether the folder can take a restore.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;

use rayon::prelude::*;

use crate::diff::Change;
use crate::draft::{Draft, Found};
use crate::error::{Obstacle, Result};
use crate::format::{SkipReason, Skipped};
use crate::id::CheckpointId;
use crate::objects::Reader;
use crate::parallel::in_parallel;
use crate::path;
use crate::sys::{self, Dir};

const OWNER_WRITES: u32 = 0o200;

pub fn find_obstacles(root: &Dir, changes: Vec<&Change>, bytes: u64) -> Vec<Obstacle> {
    let by_path: HashMap<&[u8], &Change> = changes.iter().map(|&change| (change.path.as_slice(), change)).collect();
    let only_mode = |change: &Change| change.from.folder_mode().is_some() && change.to.folder_mode().is_some();
    let written: BTreeSet<&[u8]> =
        changes.iter().filter(|change| !only_mode(change)).map(|change| path::split(&change.path).0).collect();
    let changing_mode = changes.iter().filter(|change| only_mode(change)).map(|change| change.path.as_slice());
    let folders: BTreeSet<&[u8]> = written.iter().copied().chain(changing_mode).collect();

    let check = |path: &[u8]| {
        let why = why_not(root, path, by_path.get(path).copied(), written.contains(path));
        let why = why.unwrap_or_else(|error| Some(format!("cannot be written ({error}); fix that")))?;
        Some(Obstacle { path: path.into(), why })
    };
    let mut obstacles: Vec<Obstacle> = in_parallel(|| folders.into_par_iter().filter_map(check).collect());
    if root.free_bytes().is_ok_and(|free| free < bytes) {
        let why = format!("is on a disk with too little room; free {} MB", bytes.div_ceil(1_000_000));
        obstacles.push(Obstacle { path: "".into(), why });
    }
    obstacles
}

/// For a store of one file, which never makes or removes a folder.
pub fn find_folder(changes: &[Change]) -> Option<Obstacle> {
    let change = changes.iter().find(|change| change.from.folder_mode().or(change.to.folder_mode()).is_some())?;
    let why = match change.from.folder_mode() {
        Some(_) => "is now a folder; move that out of the way",
        None => "was a folder, which was not saved; pick another state",
    };
    Some(Obstacle { path: change.path.clone(), why: why.into() })
}

/// The files that would be replaced or removed, and that another program has locked.
pub fn find_in_use(
    folder: &Path,
    changes: &[Change],
    skipped: &[Skipped],
    reader: &Reader,
    target: CheckpointId,
) -> Result<Vec<Obstacle>> {
    let is_in_use = |path: &[u8]| sys::is_in_use(&folder.join(sys::as_path(path)));
    let leaving = changes.iter().filter(|change| change.from.is_file()).map(|change| &change.path);
    let mut locked: Vec<_> = leaving.filter(|path| is_in_use(path)).collect();
    // One that is locked against reading too could not be captured, so no change names it.
    for Skipped { path, .. } in skipped.iter().filter(|it| it.reason == SkipReason::Unreadable && is_in_use(&it.path)) {
        if !matches!(Draft::of(reader, target)?.find(path)?, Found::Skipped(_)) {
            locked.push(path);
        }
    }
    let why = "is in use by another program; close it there";
    Ok(locked.into_iter().map(|path| Obstacle { path: path.clone(), why: why.into() }).collect())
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
