//! What a scratch copy is to hold, and where each path's content comes from.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Mirror;
use crate::copy::resolve_links;
use crate::diff::State;
use crate::error::{Error, Result};
use crate::format::{self, Entry, SkipReason, Tree};
use crate::limits::Cancel;
use crate::objects::Reader;
use crate::sys;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Folder,
    Stored(State),
    /// A file or a link that no checkpoint holds.
    Original,
    /// The file that such a link leads to.
    Followed,
}

/// By the path from the top of the copy.
pub type Listing = BTreeMap<PathBuf, Source>;

pub fn set(listing: &mut Listing, path: PathBuf, state: State) {
    match state {
        State::Absent => listing.remove(&path),
        State::Folder { .. } => listing.insert(path, Source::Folder),
        State::File { .. } | State::Link { .. } => listing.insert(path, Source::Stored(state)),
    };
}

impl Mirror {
    pub(super) fn list(&self, cancel: &Cancel) -> Result<Listing> {
        let (mut listing, mut skipped) = (Listing::new(), Vec::new());
        self.store.objects.read(cancel, |reader| {
            list_stored(reader, format::read_root(reader, self.present)?.tree, &self.inside, &mut listing, &mut skipped)
        })?;
        // A worktree often borrows its dependencies through a link, and they have to be copied like its own.
        let borrows = |path: &Path| {
            let real = resolve_links(&self.from.join(path));
            !real.starts_with(&self.from)
                && self.origin.as_ref().is_some_and(|origin| real.starts_with(origin) && real != *origin)
        };
        let links = listing.iter().filter(|(_, source)| matches!(source, Source::Stored(State::Link { .. })));
        skipped.extend(links.map(|(path, _)| path.clone()).filter(|path| borrows(path)));
        skipped.push(PathBuf::new());
        while let Some(path) = skipped.pop() {
            cancel.check()?;
            let original = self.from.join(&path);
            // Through a `.git` file, git in the copy would change the original's repository.
            if path.ends_with(".git") || (self.to.starts_with(&original) && !self.inside.starts_with(&path)) {
                continue;
            }
            // What has gone meanwhile, or cannot be read, is left out. So are pipes and sockets.
            let Ok(found) = original.symlink_metadata() else { continue };
            let follows = found.is_symlink() && borrows(&path) && !path.parent().is_some_and(borrows);
            let Ok(found) = (if follows { original.metadata() } else { Ok(found) }) else { continue };
            if found.is_dir() {
                let entries = fs::read_dir(&original).into_iter().flatten().flatten().filter(|_| path != self.inside);
                skipped.extend(entries.map(|entry| path.join(entry.file_name())));
                listing.insert(path, Source::Folder);
            } else if found.is_file() || found.is_symlink() {
                listing.insert(path, if follows { Source::Followed } else { Source::Original });
            }
        }
        Ok(listing)
    }
}

fn list_stored(
    reader: &Reader,
    tree: Tree,
    folder: &Path,
    listing: &mut Listing,
    skipped: &mut Vec<PathBuf>,
) -> Result<()> {
    reader.cancel.check()?;
    let damaged = || Error::Damaged { path: sys::as_bytes(folder).into_owned().into() };
    for (name, entry) in format::read_folder(reader, tree).ok_or_else(damaged)? {
        let path = folder.join(sys::as_path(&name));
        match entry {
            Entry::Skipped(SkipReason::OwnData | SkipReason::Away) => {}
            Entry::Skipped(_) => skipped.push(path.clone()),
            Entry::Folder { tree, .. } => list_stored(reader, tree, &path, listing, skipped)?,
            Entry::File { .. } | Entry::Link { .. } => {}
        }
        set(listing, path, State::of(Some(entry)));
    }
    Ok(())
}
