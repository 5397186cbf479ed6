//! What the last walk saw, so that the next reads only what changed. Folders are shared between walks, never edited.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use serde::{Deserialize, Serialize};

use crate::format::{self, SkipReason, Skipped, Tree};
use crate::id::ObjectId;
use crate::objects::Inventory;
use crate::path;
use crate::sys::{Stamp, Type};

#[derive(Clone, Serialize, Deserialize)]
pub struct Folder {
    pub stamp: Stamp,
    /// Whether an equal stamp proves that the names in it are the same.
    pub settled: bool,
    /// The fingerprint of the ignore rules that its entries were judged by.
    pub rules: ObjectId,
    /// Whether it is an ignored folder, kept for the files that git tracks in it.
    pub only_tracked: bool,
    /// Sorted by name.
    pub entries: Arc<[Entry]>,
    /// `None` until its objects are written.
    pub stored: Option<(Tree, Option<ObjectId>)>,
    pub totals: Totals,
}

/// Facts about a folder and everything below it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub files: u64,
    pub has_named_skips: bool,
    /// Whether it can change with no word to a watcher.
    pub unwatchable: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub name: Box<[u8]>,
    pub node: Node,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Node {
    /// A regular file or a symlink.
    File(File),
    Folder(Arc<Folder>),
    Skipped(SkipReason),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub stamp: Stamp,
    /// Whether an equal stamp proves that the content is the same.
    pub settled: bool,
    pub has_other_names: bool,
    pub id: ObjectId,
}

impl Node {
    /// How a checkpoint records it.
    pub fn recorded(&self) -> format::Entry {
        match self {
            Self::File(file) if file.stamp.kind() == Type::Link => format::Entry::Link { id: file.id },
            Self::File(file) => format::Entry::File { id: file.id, mode: file.stamp.permissions() },
            Self::Folder(folder) => format::Entry::Folder { tree: folder.tree(), mode: folder.stamp.permissions() },
            Self::Skipped(reason) => format::Entry::Skipped(*reason),
        }
    }

    pub fn totals(&self) -> Totals {
        match self {
            Self::File(file) => Totals { files: 1, has_named_skips: false, unwatchable: file.has_other_names },
            Self::Folder(folder) => folder.totals,
            // A repository's index and settings, which bear on what is ignored, are in the unwatched `.git`.
            Self::Skipped(reason) => {
                Totals { files: 0, has_named_skips: reason.is_named(), unwatchable: *reason != SkipReason::Ignored }
            }
        }
    }
}

impl Totals {
    pub fn add(self, other: Self) -> Self {
        Self {
            files: self.files + other.files,
            has_named_skips: self.has_named_skips || other.has_named_skips,
            unwatchable: self.unwatchable || other.unwatchable,
        }
    }
}

impl Folder {
    pub fn tree(&self) -> Tree {
        self.stored.map(|(tree, _)| tree).unwrap_or_default()
    }

    pub fn position(&self, name: &[u8]) -> Option<usize> {
        self.entries.binary_search_by(|entry| (*entry.name).cmp(name)).ok()
    }

    pub fn add_named_skips(&self, path: &[u8], found: &mut Vec<Skipped>) {
        for Entry { name, node } in self.entries.iter().filter(|entry| entry.node.totals().has_named_skips) {
            match node {
                Node::Skipped(reason) => found.push(Skipped { path: path::join(path, name), reason: *reason }),
                Node::Folder(folder) => folder.add_named_skips(&path::join(path, name), found),
                Node::File(_) => {}
            }
        }
    }

    /// Adds its own path and that of every folder below it, in the order of a walk.
    pub fn add_folder_paths(&self, path: BString, found: &mut Vec<BString>) {
        found.push(path.clone());
        self.subfolders().for_each(|(name, folder)| folder.add_folder_paths(path::join(&path, name), found));
    }

    /// Whether the same folders are below both. What the two share needs no checking.
    pub fn has_same_folders(&self, other: &Self) -> bool {
        let are_alike = |((name, own), (other_name, other))| name == other_name && Self::has_same_folders(own, other);
        Arc::ptr_eq(&self.entries, &other.entries)
            || (self.subfolders().count() == other.subfolders().count()
                && self.subfolders().zip(other.subfolders()).all(are_alike))
    }

    fn subfolders(&self) -> impl Iterator<Item = (&[u8], &Self)> {
        self.entries.iter().filter_map(|entry| match &entry.node {
            Node::Folder(folder) => Some((&*entry.name, &**folder)),
            _ => None,
        })
    }

    /// `path` is its own, with a closing slash unless it is the root.
    pub fn each_file(&self, path: &mut String, visit: &mut dyn FnMut(&str)) {
        let own = path.len();
        for Entry { name, node } in self.entries.iter() {
            let Ok(name) = name.to_str() else { continue };
            path.replace_range(own.., name);
            match node {
                Node::File(_) | Node::Skipped(SkipReason::TooLarge | SkipReason::Changing) => visit(path),
                Node::Folder(folder) => {
                    path.push('/');
                    folder.each_file(path, visit);
                }
                Node::Skipped(_) => {}
            }
        }
    }

    /// Whether every object that this names is there. If not, a checkpoint built on it would have holes.
    pub fn is_backed_by(&self, has: &impl Fn(ObjectId) -> bool) -> bool {
        self.has_own_objects(has)
            && self.entries.iter().all(|entry| match &entry.node {
                Node::File(file) => has(file.id),
                Node::Folder(folder) => folder.is_backed_by(has),
                Node::Skipped(_) => true,
            })
    }

    fn subfolder(&self, name: &[u8]) -> Option<&Self> {
        if let Node::Folder(folder) = &self.entries[self.position(name)?].node { Some(folder) } else { None }
    }

    fn has_own_objects(&self, has: &impl Fn(ObjectId) -> bool) -> bool {
        self.stored.is_some_and(|(tree, here)| [Some(tree.files), tree.notes, here].into_iter().flatten().all(has))
    }

    /// A copy of a preview's walk in which whatever the store lacks will be read and written again, along with every
    /// folder above it. `None` if the store lacks nothing.
    ///
    /// `last_stored` is the same folder in the last walk that was stored. What the two share needs no checking.
    pub fn invalidating_unstored(&self, stored: &Inventory, last_stored: Option<&Self>) -> Option<Self> {
        if last_stored.is_some_and(|last| std::ptr::eq(self, last)) {
            return None;
        }
        let mut entries: Option<Vec<Entry>> = None;
        for (position, entry) in self.entries.iter().enumerate() {
            let invalid = match &entry.node {
                Node::File(file) => (!stored.has(file.id)).then_some(Node::File(File { settled: false, ..*file })),
                Node::Folder(folder) => {
                    let last_stored = last_stored.and_then(|last| last.subfolder(&entry.name));
                    folder.invalidating_unstored(stored, last_stored).map(Arc::new).map(Node::Folder)
                }
                Node::Skipped(_) => None,
            };
            if let Some(node) = invalid {
                entries.get_or_insert_with(|| self.entries.to_vec())[position].node = node;
            }
        }
        (entries.is_some() || !self.has_own_objects(&|id| stored.has(id))).then(|| Self {
            entries: entries.map_or_else(|| self.entries.clone(), Into::into),
            stored: None,
            ..self.clone()
        })
    }

    /// Whether `path`, or a folder above it, was skipped as ignored.
    pub fn ignores(&self, path: &[u8]) -> bool {
        let (name, rest) = path::split_first(path);
        match self.position(name).map(|position| &self.entries[position].node) {
            Some(Node::Folder(folder)) => folder.ignores(rest),
            node => matches!(node, Some(Node::Skipped(SkipReason::Ignored))),
        }
    }

    /// A copy in which the file at `path` will be read again, whatever its stamp.
    pub fn invalidating(&self, path: &[u8]) -> Self {
        let (name, rest) = path::split_first(path);
        let mut entries = self.entries.to_vec();
        match self.position(name).map(|position| &mut entries[position].node) {
            Some(Node::File(file)) => file.settled = false,
            Some(Node::Folder(folder)) => *folder = Arc::new(folder.invalidating(rest)),
            Some(Node::Skipped(_)) | None => {}
        }
        Self { entries: entries.into(), ..self.clone() }
    }
}
