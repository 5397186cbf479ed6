//! What it takes to turn one checkpoint into another. Only folders that differ are read.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::BString;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Obstacle, Result};
use crate::format::{self, Entry, Listing, SkipReason, Skipped, Tree};
use crate::id::{CheckpointId, ObjectId};
use crate::objects::Reader;
use crate::parallel::in_parallel;
use crate::{case, path, sys};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub path: BString,
    pub from: State,
    pub to: State,
}

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum State {
    Absent,
    File { id: ObjectId, mode: u32 },
    Link { id: ObjectId },
    Folder { mode: u32 },
}

impl Change {
    /// Whether a file or a symlink is on either side. If not, it is only a folder's.
    pub fn is_of_file(&self) -> bool {
        self.from.is_file() || self.to.is_file()
    }
}

impl State {
    /// Whether it is a file or a symlink.
    pub fn is_file(self) -> bool {
        self.content().is_some()
    }

    /// Whether the two are the same but for their modes.
    pub fn same_content(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other) && self.content() == other.content()
    }

    pub fn is_empty_file(self) -> bool {
        self.content() == Some(ObjectId::of(crate::id::Kind::Blob, b""))
    }

    pub(crate) fn content(self) -> Option<ObjectId> {
        match self {
            Self::File { id, .. } | Self::Link { id } => Some(id),
            Self::Absent | Self::Folder { .. } => None,
        }
    }

    pub(crate) fn folder_mode(self) -> Option<u32> {
        if let Self::Folder { mode } = self { Some(mode) } else { None }
    }

    pub(crate) fn of(entry: Option<Entry>) -> Self {
        match entry {
            Some(Entry::File { id, mode }) => Self::File { id, mode },
            Some(Entry::Link { id }) => Self::Link { id },
            Some(Entry::Folder { mode, .. }) => Self::Folder { mode },
            Some(Entry::Skipped(_)) | None => Self::Absent,
        }
    }
}

#[derive(Default)]
pub struct Diff {
    /// A folder comes before what is in it.
    pub changes: Vec<Change>,
    /// Paths that stay as they are although the user might expect them to go back.
    pub skipped: Vec<Skipped>,
    pub obstacles: Vec<Obstacle>,
    /// A skipped path of `from`, which keeps every folder above it from being removed.
    staying: Option<Skipped>,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    reader: &'a Reader<'a>,
    /// The folder that the changes are for, if they are to be made.
    disk: Option<&'a Path>,
}

impl Diff {
    pub fn between(reader: &Reader, from: CheckpointId, to: CheckpointId) -> Result<Self> {
        Self::of(Context { reader, disk: None }, from, to)
    }

    /// For a restore of `folder`, of which `present` is a fresh checkpoint. Heeds which names its disk tells apart.
    pub fn on_disk(reader: &Reader, folder: &Path, present: CheckpointId, target: CheckpointId) -> Result<Self> {
        Self::of(Context { reader, disk: Some(folder) }, present, target)
    }

    fn of(context: Context, from: CheckpointId, to: CheckpointId) -> Result<Self> {
        let reader = context.reader;
        let (from, to) = (format::read_root(reader, from)?, format::read_root(reader, to)?);
        let mut diff = in_parallel(|| compare(context, BString::default(), Some(from.entry()), Some(to.entry())))?;
        diff.skipped.extend(from.skipped.into_iter().chain(to.skipped));
        diff.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        diff.skipped.dedup_by(|a, b| a.path == b.path);
        Ok(diff)
    }
}

fn compare(context: Context, path: BString, from: Option<Entry>, to: Option<Entry>) -> Result<Diff> {
    let mut diff = Diff::default();
    // A path that either side skipped is never touched: its bytes are in no checkpoint, or would not come back.
    if let Some(Entry::Skipped(reason)) = from {
        if reason == SkipReason::Ignored && State::of(to) != State::Absent {
            diff.skipped.push(Skipped { path: path.clone(), reason });
        }
        diff.staying = Some(Skipped { path, reason });
        return Ok(diff);
    }
    if let Some(Entry::Skipped(_)) = to {
        return Ok(diff);
    }
    let tree = |entry| if let Some(Entry::Folder { tree, .. }) = entry { Some(tree) } else { None };
    if tree(from) != tree(to) {
        diff = compare_folders(context, &path, tree(from), tree(to))?;
    }
    let (from, to) = (State::of(from), State::of(to));
    match (&diff.staying, to) {
        (Some(_), State::Absent) => {}
        (Some(inside), State::File { .. } | State::Link { .. }) => diff.obstacles.push(inside.in_the_way_of(path)),
        _ if from == to => {}
        _ => diff.changes.insert(0, Change { path, from, to }),
    }
    Ok(diff)
}

fn compare_folders(context: Context, path: &BString, from: Option<Tree>, to: Option<Tree>) -> Result<Diff> {
    context.reader.cancel.check()?;
    let read = |tree: Option<Tree>| match tree {
        Some(tree) => format::read_folder(context.reader, tree).ok_or_else(|| Error::Damaged { path: path.clone() }),
        None => Ok(Listing::new()),
    };
    let (from, mut to) = (read(from)?, read(to)?);
    let mut diff = Diff { obstacles: match_spellings(context, path, &from, &mut to)?, ..Diff::default() };
    let parts: Vec<Diff> = format::differing(&from, &to)
        .into_par_iter()
        .map(|name| compare(context, path::join(path, name), from.get(name).copied(), to.get(name).copied()))
        .collect::<Result<_>>()?;
    for part in parts {
        diff.changes.extend(part.changes);
        diff.skipped.extend(part.skipped);
        diff.obstacles.extend(part.obstacles);
        diff.staying = diff.staying.or(part.staying);
    }
    Ok(diff)
}

/// A name that changed only in case is removed and made anew, like any other. But what is skipped under either
/// spelling must stay, so then `to` is given the present one. Returns the names that the disk cannot hold.
fn match_spellings(context: Context, path: &BString, from: &Listing, to: &mut Listing) -> Result<Vec<Obstacle>> {
    let Some(disk) = context.disk else { return Ok(Vec::new()) };
    let is_taken = |name: &[u8]| disk.join(sys::as_path(&path::join(path, name))).symlink_metadata().is_ok();
    let holds_skipped = |name: &BString, listing: &Listing| {
        let removal = compare(context, path::join(path, name), listing.get(name).copied(), None)?;
        Ok::<_, Error>(removal.staying.is_some())
    };
    let (mut obstacles, mut respelled) = (Vec::new(), BTreeMap::new());
    for (name, twin) in case::twins(from, to, is_taken) {
        if !to.contains_key(twin) && !respelled.contains_key(twin) {
            if holds_skipped(twin, from)? || holds_skipped(name, to)? {
                respelled.insert(twin.clone(), name.clone());
            }
        } else if !matches!(to[name], Entry::Skipped(_)) {
            let why = format!("and {twin} differ only in case, so this disk cannot hold both; pick another reply");
            obstacles.push(Obstacle { path: path::join(path, name), why });
        }
    }
    for (twin, name) in respelled {
        if let Some(entry) = to.remove(&name) {
            to.insert(twin, entry);
        }
    }
    Ok(obstacles)
}
