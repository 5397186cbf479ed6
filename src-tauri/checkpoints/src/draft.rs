//! A checkpoint that is made by editing another, not by walking a folder.

use std::collections::{BTreeMap, HashMap};

use bstr::{BString, ByteSlice};

use crate::diff::State;
use crate::error::{Error, Result};
use crate::format::{self, Entry, NEW_FOLDER_MODE, Root, SkipReason};
use crate::id::{CheckpointId, Kind, ObjectId};
use crate::objects::{Batch, Blob, Reader};

pub struct Draft<'a> {
    reader: &'a Reader<'a>,
    base: Root,
    top: Node,
    new_blobs: HashMap<ObjectId, Vec<u8>>,
}

enum Node {
    Stored(Entry),
    /// A folder that has been looked into.
    Open {
        mode: u32,
        children: BTreeMap<BString, Node>,
    },
}

/// What a checkpoint has at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    State(State),
    /// The path, or a folder above it, was skipped.
    Skipped(SkipReason),
    /// One of the names above it is a file's.
    UnderFile,
}

impl<'a> Draft<'a> {
    pub fn of(reader: &'a Reader<'a>, checkpoint: CheckpointId) -> Result<Self> {
        let base = format::read_root(reader, checkpoint)?;
        let top = Node::Stored(Entry::Folder { tree: base.tree, mode: base.mode });
        Ok(Self { reader, base, top, new_blobs: HashMap::new() })
    }

    pub fn find(&mut self, path: &[u8]) -> Result<Found> {
        self.reader.cancel.check()?;
        let mut node = &mut self.top;
        for name in names(path) {
            if let Node::Stored(Entry::Skipped(_)) = node {
                break;
            }
            let Some(children) = node.open(self.reader, path)? else { return Ok(Found::UnderFile) };
            let Some(child) = children.get_mut(name) else { return Ok(Found::State(State::Absent)) };
            node = child;
        }
        Ok(match node {
            Node::Stored(Entry::Skipped(reason)) => Found::Skipped(*reason),
            Node::Stored(entry) => Found::State(State::of(Some(*entry))),
            Node::Open { mode, .. } => Found::State(State::Folder { mode: *mode }),
        })
    }

    /// Makes the folders above the path as needed. Returns false, having changed nothing at the path, if something
    /// else is in the way: a file above it, or anything inside a folder that would go.
    pub fn set(&mut self, path: &[u8], state: State) -> Result<bool> {
        match self.find(path)? {
            Found::State(now) if now == state => return Ok(true),
            Found::State(_) => {}
            Found::Skipped(_) | Found::UnderFile => return Ok(false),
        }
        let mut node = &mut self.top;
        let mut names = names(path).peekable();
        while let Some(name) = names.next() {
            let Some(children) = node.open(self.reader, path)? else { return Ok(false) };
            if names.peek().is_none() && state.folder_mode().is_none() {
                let inside = children.get_mut(name).map(|old| old.open(self.reader, path)).transpose()?.flatten();
                if inside.is_some_and(|inside| !inside.is_empty()) {
                    return Ok(false);
                }
                match state {
                    State::File { id, mode } => children.insert(name.into(), Node::Stored(Entry::File { id, mode })),
                    State::Link { id } => children.insert(name.into(), Node::Stored(Entry::Link { id })),
                    State::Absent | State::Folder { .. } => children.remove(name),
                };
                return Ok(true);
            }
            node = children.entry(name.into()).or_insert_with(Node::new_folder);
        }
        if node.open(self.reader, path)?.is_none() {
            *node = Node::new_folder();
        }
        if let (Node::Open { mode, .. }, Some(wanted)) = (node, state.folder_mode()) {
            *mode = wanted;
        }
        Ok(true)
    }

    /// `None` for a file that is too large to hold whole.
    pub fn content(&self, id: ObjectId, path: &[u8]) -> Result<Option<Vec<u8>>> {
        match self.new_blobs.get(&id).cloned().map(Blob::Small).or_else(|| self.reader.blob(id)) {
            Some(Blob::Small(content)) => Ok(Some(content)),
            Some(Blob::Large { .. }) => Ok(None),
            None => Err(self.reader.failure(id, path)),
        }
    }

    pub fn add_content(&mut self, content: Vec<u8>) -> ObjectId {
        let id = ObjectId::of(Kind::Blob, &content);
        self.new_blobs.insert(id, content);
        id
    }

    pub fn write(self, batch: &Batch) -> Result<CheckpointId> {
        self.new_blobs.values().try_for_each(|content| batch.add(Kind::Blob, content).map(drop))?;
        let Entry::Folder { tree, mode } = self.top.write(batch)? else {
            return Err(Error::Damaged { path: "".into() });
        };
        format::write_root(batch, &Root { tree, mode, ..self.base })
    }
}

impl Node {
    fn new_folder() -> Self {
        Self::Open { mode: NEW_FOLDER_MODE, children: BTreeMap::new() }
    }

    /// `None` if it is no folder. `path` is for the error.
    fn open(&mut self, reader: &Reader, path: &[u8]) -> Result<Option<&mut BTreeMap<BString, Node>>> {
        if let Self::Stored(Entry::Folder { tree, mode }) = *self {
            let listing = format::read_folder(reader, tree).ok_or_else(|| Error::Damaged { path: path.into() })?;
            *self = Self::Open {
                mode,
                children: listing.into_iter().map(|(name, entry)| (name, Self::Stored(entry))).collect(),
            };
        }
        Ok(if let Self::Open { children, .. } = self { Some(children) } else { None })
    }

    fn write(&self, batch: &Batch) -> Result<Entry> {
        match self {
            Self::Stored(entry) => Ok(*entry),
            Self::Open { mode, children } => {
                let entries = children.iter().map(|(name, child)| Ok((name.as_slice(), child.write(batch)?)));
                let (tree, _) = format::write_folder(batch, entries.collect::<Result<Vec<_>>>()?.into_iter())?;
                Ok(Entry::Folder { tree, mode: *mode })
            }
        }
    }
}

fn names(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split_str("/").filter(|name| !name.is_empty())
}
