//! The objects that previews have and the store lacks.
//!
//! A tree holds its children and a lease holds its root, so an object goes with the last preview that names it.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use bstr::BString;
use parking_lot::Mutex;

use super::blob::Blob;
use crate::error::Error;
use crate::id::{AlreadyHashed, IdSet, Kind, ObjectId};
use crate::tree;

/// Once a store's previews hold this much, they keep only where a file is. What has no other copy is always kept.
const BUDGET_BYTES: usize = 32 << 20;
/// Saying where such a file is would take more memory than its content.
const TINY_BYTES: usize = 64;
/// How many files with the same content are remembered as places to read it from.
const MOST_ORIGINS: usize = 8;

#[derive(Clone, Default)]
pub struct Unstored(Arc<Table>);

#[derive(Default)]
struct Table {
    objects: Mutex<HashMap<ObjectId, Weak<UnstoredObject>, BuildHasherDefault<AlreadyHashed>>>,
    bytes: AtomicUsize,
}

pub struct UnstoredObject {
    pub id: ObjectId,
    pub kind: Kind,
    table: Arc<Table>,
    body: Mutex<Body>,
}

#[derive(Default)]
struct Body {
    content: Option<Vec<u8>>,
    /// Where a blob without `content` was seen, oldest first.
    origins: Vec<Arc<Origin>>,
    children: Vec<Arc<UnstoredObject>>,
}

/// A place outside the store that a blob can be read from.
pub struct Origin {
    /// `None` if it is no file of the folder, but another store.
    pub path: Option<BString>,
    /// Returns `None` unless a small blob is still the same. A large one is checked as it is copied.
    pub open: Box<dyn Fn() -> Option<Blob> + Send + Sync>,
}

impl Unstored {
    pub fn get(&self, id: ObjectId) -> Option<Arc<UnstoredObject>> {
        self.0.objects.lock().get(&id)?.upgrade()
    }

    /// The children of a tree that are here, and that would be incomplete with only the `stored` objects.
    pub fn needed_by(&self, tree: &[u8], stored: &IdSet) -> Vec<Arc<UnstoredObject>> {
        let objects = self.0.objects.lock();
        if objects.is_empty() {
            return Vec::new();
        }
        let mut children: Vec<_> =
            tree::children(tree).into_iter().flatten().filter_map(|(_, id)| objects.get(&id)?.upgrade()).collect();
        // Dropping an object takes this lock.
        drop(objects);
        children.retain(|child| !child.is_wholly_in(stored));
        children
    }

    pub fn has_room_for(&self, bytes: usize) -> bool {
        bytes <= TINY_BYTES || self.0.bytes.load(Relaxed) + bytes <= BUDGET_BYTES
    }

    pub fn keep(
        &self,
        kind: Kind,
        id: ObjectId,
        content: &[u8],
        children: Vec<Arc<UnstoredObject>>,
    ) -> Arc<UnstoredObject> {
        let object = self.get_or_insert(kind, id);
        let mut body = object.body.lock();
        if body.content.is_none() {
            self.0.bytes.fetch_add(content.len(), Relaxed);
            (body.content, body.origins) = (Some(content.to_vec()), Vec::new());
        }
        // Any child that is not among these is in the store.
        body.children = children;
        drop(body);
        object
    }

    pub fn refer(&self, id: ObjectId, origin: Origin) -> Arc<UnstoredObject> {
        let object = self.get_or_insert(Kind::Blob, id);
        let mut body = object.body.lock();
        // Another store comes only first, or two stores' previews could come to hold each other for ever.
        if body.content.is_none() && (origin.path.is_some() || body.origins.is_empty()) {
            body.origins.retain(|known| known.path != origin.path);
            if body.origins.len() == MOST_ORIGINS {
                body.origins.pop();
            }
            body.origins.push(Arc::new(origin));
        }
        drop(body);
        object
    }

    fn get_or_insert(&self, kind: Kind, id: ObjectId) -> Arc<UnstoredObject> {
        let mut objects = self.0.objects.lock();
        objects.get(&id).and_then(Weak::upgrade).unwrap_or_else(|| {
            let object = Arc::new(UnstoredObject { id, kind, table: self.0.clone(), body: Mutex::default() });
            objects.insert(id, Arc::downgrade(&object));
            object
        })
    }
}

impl UnstoredObject {
    /// `None` unless it is in memory.
    pub fn content(&self) -> Option<Vec<u8>> {
        self.body.lock().content.clone()
    }

    /// `None` if it is not in memory, and no longer where it was seen.
    pub fn open(&self) -> Option<Blob> {
        let origins = self.body.lock().origins.clone();
        self.content().map(Blob::Small).or_else(|| origins.iter().rev().find_map(|origin| (origin.open)()))
    }

    /// Why it could not be read.
    pub fn failure(&self) -> Error {
        match self.body.lock().origins.last().and_then(|origin| origin.path.clone()) {
            Some(path) => Error::Changed { path },
            None => Error::Damaged { path: BString::default() },
        }
    }

    fn is_wholly_in(&self, stored: &IdSet) -> bool {
        stored.contains(&self.id) && self.body.lock().children.iter().all(|child| child.is_wholly_in(stored))
    }
}

impl Drop for UnstoredObject {
    fn drop(&mut self) {
        self.table.bytes.fetch_sub(self.body.get_mut().content.as_ref().map_or(0, Vec::len), Relaxed);
        let mut objects = self.table.objects.lock();
        // The same object may have been added again meanwhile.
        if objects.get(&self.id).is_some_and(|known| known.strong_count() == 0) {
            objects.remove(&self.id);
        }
    }
}
