//! How a checkpoint is laid out in git objects. `docs/reference/checkpoints.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use bstr::{BString, ByteSlice};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Obstacle, Result};
use crate::id::{CheckpointId, Kind, ObjectId};
use crate::objects::{Batch, Reader};
use crate::tree::{TREE_MODE, parse_record, parse_tree};

/// For a folder that must be made, and whose own mode is not known.
pub const NEW_FOLDER_MODE: u32 = 0o755;

const VERSION: &str = "1";
pub const FILES: &[u8] = b"files";
const NOTES: &[u8] = b"notes";
const ABOUT: &[u8] = b"about";
const HERE: &[u8] = b"here";
const BELOW: &[u8] = b"in.";

const LINK_MODE: &str = "120000";
const PLAIN_MODE: &str = "100644";
const EXECUTABLE_MODE: &str = "100755";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkipReason {
    Ignored,
    /// A `.git`.
    Repository,
    Unreadable,
    Special,
    TooLarge,
    TooDeep,
    OwnData,
    /// A `.git` that git could not read.
    UnreadableRepository,
    /// A mount point whose disk is not mounted.
    Away,
    /// A large file that was being rewritten each time that it was read.
    Changing,
}

impl SkipReason {
    const TAGS: [(Self, &str); 10] = [
        (Self::Ignored, "ignored"),
        (Self::Repository, "repository"),
        (Self::Unreadable, "unreadable"),
        (Self::Special, "special"),
        (Self::TooLarge, "too-large"),
        (Self::TooDeep, "too-deep"),
        (Self::OwnData, "own-data"),
        (Self::UnreadableRepository, "unreadable-repository"),
        (Self::Away, "away"),
        (Self::Changing, "changing"),
    ];

    /// Whether the user would not expect it, and so is told.
    pub(crate) fn is_named(self) -> bool {
        !matches!(self, Self::Ignored | Self::Repository)
    }

    fn tag(self) -> &'static str {
        Self::TAGS.iter().find(|(reason, _)| *reason == self).map_or("", |(_, tag)| tag)
    }

    fn from_tag(tag: &str) -> Option<Self> {
        Self::TAGS.iter().find(|(_, known)| *known == tag).map(|(reason, _)| *reason)
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ignored => "ignored by git",
            Self::Repository => "git's own data",
            Self::Unreadable => "unreadable",
            Self::Special => "special file: a pipe, socket or device",
            Self::TooLarge => "too large: over the size limit in Settings",
            Self::TooDeep => "nested too deeply",
            Self::OwnData => "Respool's own data directory",
            Self::UnreadableRepository => "git could not read it, so ignored files that it tracks are left out",
            Self::Away => "away: the disk that belongs here is not mounted",
            Self::Changing => "kept changing while it was being read",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: BString,
    pub reason: SkipReason,
}

impl Skipped {
    /// For a `folder` that holds this, and so cannot become a file.
    pub(crate) fn in_the_way_of(&self, folder: BString) -> Obstacle {
        let Self { path, reason } = self;
        let why = format!("was a file, and is now a folder holding {path} ({reason}); move that out of the way");
        Obstacle { path: folder, why }
    }
}

/// One folder: the plain git tree of its files, and the notes on what such a tree cannot say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tree {
    pub files: ObjectId,
    pub notes: Option<ObjectId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File { id: ObjectId, mode: u32 },
    Link { id: ObjectId },
    Folder { tree: Tree, mode: u32 },
    Skipped(SkipReason),
}

pub type Listing = BTreeMap<BString, Entry>;

pub struct Root {
    pub tree: Tree,
    pub mode: u32,
    /// Those that are named, so that listing them takes no search.
    pub skipped: Vec<Skipped>,
}

impl Root {
    pub fn entry(&self) -> Entry {
        Entry::Folder { tree: self.tree, mode: self.mode }
    }
}

/// Returns the tree, and the blob of notes on the folder's own entries if it has one.
pub fn write_folder<'a>(
    batch: &Batch,
    entries: impl Iterator<Item = (&'a [u8], Entry)>,
) -> Result<(Tree, Option<ObjectId>)> {
    let (mut files, mut below, mut here) = (Vec::new(), Vec::new(), Vec::new());
    for (name, entry) in entries {
        let (git_mode, id, mode) = match entry {
            Entry::Skipped(reason) => {
                push_record(&mut here, reason.tag(), name);
                continue;
            }
            Entry::Link { id } => (LINK_MODE, id, None),
            Entry::File { id, mode } => (if mode & 0o100 == 0 { PLAIN_MODE } else { EXECUTABLE_MODE }, id, Some(mode)),
            Entry::Folder { tree, mode } => {
                below.extend(tree.notes.map(|notes| ([BELOW, name].concat(), notes)));
                (TREE_MODE, tree.files, Some(mode))
            }
        };
        if let Some(unusual) = mode.filter(|&mode| mode != usual_mode(git_mode)) {
            push_record(&mut here, &format!("{unusual:o}"), name);
        }
        files.push((git_mode, name, id));
    }
    let here = (!here.is_empty()).then(|| batch.add(Kind::Blob, &here)).transpose()?;
    let mut notes: Vec<_> = below.iter().map(|(name, id)| (TREE_MODE, name.as_slice(), *id)).collect();
    notes.extend(here.map(|id| (PLAIN_MODE, HERE, id)));
    let notes = (!notes.is_empty()).then(|| write_tree(batch, notes)).transpose()?;
    Ok((Tree { files: write_tree(batch, files)?, notes }, here))
}

/// Returns `None` if an object is missing or damaged.
pub fn read_folder(reader: &Reader, tree: Tree) -> Option<Listing> {
    let named_entry = |(git_mode, name, id): (&str, &[u8], ObjectId)| {
        let mode = usual_mode(git_mode);
        let entry = match git_mode {
            TREE_MODE => Entry::Folder { tree: Tree { files: id, notes: None }, mode },
            LINK_MODE => Entry::Link { id },
            _ => Entry::File { id, mode },
        };
        (name.into(), entry)
    };
    let mut listing: Listing = parse_tree(&reader.read(tree.files)?)?.into_iter().map(named_entry).collect();
    let Some(notes) = tree.notes else { return Some(listing) };
    for (_, name, id) in parse_tree(&reader.read(notes)?)? {
        if let Some(name) = name.strip_prefix(BELOW) {
            let Entry::Folder { tree, .. } = listing.get_mut(name)? else { return None };
            tree.notes = Some(id);
            continue;
        }
        for (tag, name) in parse_records(&reader.read(id)?)? {
            match (SkipReason::from_tag(tag), listing.get_mut(name)) {
                (Some(reason), _) => drop(listing.insert(name.into(), Entry::Skipped(reason))),
                (None, Some(Entry::File { mode, .. } | Entry::Folder { mode, .. })) => *mode = parse_mode(tag)?,
                (None, _) => return None,
            }
        }
    }
    Some(listing)
}

/// The names that one listing lacks, or has another entry for.
pub fn differing<'a>(one: &'a Listing, other: &'a Listing) -> BTreeSet<&'a BString> {
    // Most folders keep their names, and then nothing need be looked up.
    if one.keys().eq(other.keys()) {
        return one.iter().zip(other.values()).filter(|((_, a), b)| a != b).map(|((name, _), _)| name).collect();
    }
    one.keys().chain(other.keys()).filter(|&name| one.get(name) != other.get(name)).collect()
}

pub fn write_root(batch: &Batch, root: &Root) -> Result<CheckpointId> {
    let mut about = Vec::new();
    push_record(&mut about, "version", VERSION.as_bytes());
    push_record(&mut about, &format!("{:o}", root.mode), b".");
    root.skipped.iter().for_each(|skipped| push_record(&mut about, skipped.reason.tag(), &skipped.path));
    let mut entries = vec![(PLAIN_MODE, ABOUT, batch.add(Kind::Blob, &about)?), (TREE_MODE, FILES, root.tree.files)];
    entries.extend(root.tree.notes.map(|notes| (TREE_MODE, NOTES, notes)));
    write_tree(batch, entries).map(CheckpointId)
}

pub fn read_root(reader: &Reader, id: CheckpointId) -> Result<Root> {
    let read = || {
        let tree = reader.read(id.0)?;
        let entries = parse_tree(&tree)?;
        let find = |wanted| entries.iter().find(|(_, name, _)| *name == wanted).map(|(_, _, id)| *id);
        let about = reader.read(find(ABOUT)?)?;
        let records = parse_records(&about)?;
        let [("version", version), (mode, b"."), skipped @ ..] = records.as_slice() else { return None };
        let skipped =
            skipped.iter().map(|&(tag, path)| Some(Skipped { path: path.into(), reason: SkipReason::from_tag(tag)? }));
        (*version == VERSION.as_bytes()).then_some(Root {
            tree: Tree { files: find(FILES)?, notes: find(NOTES) },
            mode: parse_mode(mode)?,
            skipped: skipped.collect::<Option<_>>()?,
        })
    };
    read().ok_or(Error::Damaged { path: BString::default() })
}

fn usual_mode(git_mode: &str) -> u32 {
    if git_mode == PLAIN_MODE { 0o644 } else { 0o755 }
}

fn parse_mode(tag: &str) -> Option<u32> {
    u32::from_str_radix(tag, 8).ok()
}

fn write_tree(batch: &Batch, mut entries: Vec<(&str, &[u8], ObjectId)>) -> Result<ObjectId> {
    // Git sorts a folder as if its name ended in a slash.
    let slash = |mode: &str| (mode == TREE_MODE).then_some(&b'/');
    entries.sort_by(|a, b| a.1.iter().chain(slash(a.0)).cmp(b.1.iter().chain(slash(b.0))));
    let mut tree = Vec::with_capacity(entries.len() * 48);
    for (mode, name, id) in entries {
        push_record(&mut tree, mode, name);
        tree.extend_from_slice(&id.0);
    }
    batch.add(Kind::Tree, &tree)
}

fn push_record(records: &mut Vec<u8>, tag: &str, name: &[u8]) {
    [tag.as_bytes(), b" ", name, b"\0"].iter().for_each(|part| records.extend_from_slice(part));
}

fn parse_records(records: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    records.strip_suffix(b"\0")?.split_str("\0").map(parse_record).collect()
}
