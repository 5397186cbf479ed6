//! Finds the repositories whose files a restore moves away from their `.git`, which never moves.

use bstr::BString;

use super::target::list;
use crate::diff::{Change, State};
use crate::error::Result;
use crate::format::{self, Entry, Listing};
use crate::id::CheckpointId;
use crate::ignore::GIT;
use crate::objects::Reader;
use crate::path;

/// Each path is that of a `.git`.
#[derive(Default)]
pub struct Parted {
    /// In a subfolder, and all the files beside it go.
    pub left_behind: Vec<BString>,
    /// Gone, and all the files that were beside it come back.
    pub missing: Vec<BString>,
}

impl Parted {
    /// `changes` lead from `present` to `target`.
    pub(super) fn find(
        reader: &Reader,
        present: CheckpointId,
        target: CheckpointId,
        changes: &[Change],
    ) -> Result<Self> {
        let top = |id| format::read_root(reader, id).map(|root| Some(root.entry()));
        let (mut parted, mut folders) = (Self::default(), vec![(BString::default(), top(present)?, top(target)?)]);
        while let Some((path, present, target)) = folders.pop() {
            let (now, then) = (list(reader, &path, present)?, list(reader, &path, target)?);
            let below = path::below(&path);
            let inside = || changes.iter().filter(|change| path.is_empty() || below.contains(&change.path));
            let found = match (now.contains_key(GIT), then.contains_key(GIT)) {
                (true, _) if !path.is_empty() && inside().any(|change| change.from.is_file()) => {
                    Some(&mut parted.left_behind)
                }
                (false, true) if inside().any(|change| change.to.is_file()) => Some(&mut parted.missing),
                _ => None,
            };
            if let Some(found) = found
                && !share_a_file(reader, &path, &now, &then)?
            {
                found.push(path::join(&path, GIT));
            }
            for name in format::differing(&now, &then).into_iter().rev() {
                let sides = [&now, &then].map(|listing| listing.get(name).copied());
                // Nothing moves in a skipped folder, and one without notes has no `.git` below it.
                if !sides.iter().any(|side| matches!(side, Some(Entry::Skipped(_))))
                    && sides.iter().any(|side| matches!(side, Some(Entry::Folder { tree, .. }) if tree.notes.is_some()))
                {
                    folders.push((path::join(&path, name), sides[0], sides[1]));
                }
            }
        }
        Ok(parted)
    }
}

/// Whether some path, at any depth, is a file on both sides.
fn share_a_file(reader: &Reader, path: &[u8], now: &Listing, then: &Listing) -> Result<bool> {
    for (name, &present) in now {
        let (inner, present, target) = (path::join(path, name), Some(present), then.get(name).copied());
        let is_shared = match (State::of(present), State::of(target)) {
            (State::Folder { .. }, State::Folder { .. }) => {
                share_a_file(reader, &inner, &list(reader, &inner, present)?, &list(reader, &inner, target)?)?
            }
            (present, target) => present.is_file() && target.is_file(),
        };
        if is_shared {
            return Ok(true);
        }
    }
    Ok(false)
}
