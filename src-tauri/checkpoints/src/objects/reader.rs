use std::collections::BTreeMap;
use std::fs::{self, File};
use std::sync::{Arc, OnceLock};

use git2::Repository;
use parking_lot::Mutex;

use super::blob::Blob;
use super::pack::{self, Pack};
use super::{LARGE_BYTES, Layout, Objects, Unstored, index};
use crate::error::{Error, Result};
use crate::id::ObjectId;
use crate::limits::Cancel;

/// A pack with a smaller index is not kept open, since each step makes one and there can be many.
const SMALL_INDEX_BYTES: usize = 4096;

/// The packs' indexes, which readers hand on to one another. A pack is named by its content, so its index never changes.
#[derive(Clone, Default)]
pub struct Indexes(Arc<Mutex<BTreeMap<Pack, Arc<[u8]>>>>);

impl Indexes {
    pub fn forget(&self) {
        self.0.lock().clear();
    }

    /// Of the packs that are there now.
    fn open(&self, layout: &Layout) -> Vec<OpenPack> {
        let (listed, mut known) = (Pack::list_all(layout).unwrap_or_default(), self.0.lock());
        known.retain(|name, _| listed.contains(name));
        let open = |name: Pack| {
            let index = known.get(&name).cloned().or_else(|| Some(fs::read(name.index_path(layout)).ok()?.into()))?;
            known.insert(name.clone(), index.clone());
            Some(OpenPack { name, index, data: OnceLock::new() })
        };
        listed.into_iter().filter_map(open).collect()
    }
}

/// Reads the objects of the store and of its previews, each checked against its id.
pub struct Reader<'a> {
    /// Whatever reads many objects checks this as it goes.
    pub cancel: &'a Cancel,
    layout: &'a Layout,
    unstored: &'a Unstored,
    indexes: &'a Indexes,
    packs: OnceLock<Vec<OpenPack>>,
    /// Opened only for what git itself has packed. `None` if there is no repository yet.
    repository: OnceLock<Option<Mutex<Repository>>>,
}

struct OpenPack {
    name: Pack,
    index: Arc<[u8]>,
    data: OnceLock<Option<File>>,
}

impl Reader<'_> {
    /// Takes no lock, unlike [`Objects::read`].
    ///
    /// No file stays open past it, so that it keeps no removed pack alive.
    pub fn with<T>(objects: &Objects, cancel: &Cancel, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let Objects { layout, unstored, indexes, .. } = objects;
        work(&Reader { cancel, layout, unstored, indexes, packs: OnceLock::new(), repository: OnceLock::new() })
    }

    /// Returns `None` if the object is missing or damaged.
    pub fn read(&self, id: ObjectId) -> Option<Vec<u8>> {
        self.read_plain(id).or_else(|| self.unstored.get(id)?.content()).or_else(|| self.read_through_git(id))
    }

    /// Returns `None` if the object is missing or, being small, damaged. [`Self::failure`] says which.
    pub fn blob(&self, id: ObjectId) -> Option<Blob> {
        let large = || Blob::open_loose(&self.layout.loose(id), id).ok().filter(|loose| loose.size() > LARGE_BYTES);
        let plain = self.read_plain(id).map(Blob::Small).or_else(large);
        plain.or_else(|| self.unstored.get(id)?.open()).or_else(|| self.read_through_git(id).map(Blob::Small))
    }

    /// Whether a preview has it outside the store.
    pub fn is_unstored(&self, id: ObjectId) -> bool {
        self.unstored.get(id).is_some()
    }

    /// Why the blob at `path` could not be read.
    pub fn failure(&self, id: ObjectId, path: &[u8]) -> Error {
        match self.unstored.get(id).map(|object| object.failure()) {
            Some(changed @ Error::Changed { .. }) => changed,
            _ => Error::Damaged { path: path.into() },
        }
    }

    /// A short cut to the objects that this store wrote itself. git2 reads one at a time, whatever the threads.
    fn read_plain(&self, id: ObjectId) -> Option<Vec<u8>> {
        let packs = self.packs.get_or_init(|| self.indexes.open(self.layout));
        // A borrowed pack can list an object that is damaged there, or a delta, and was stored again for that reason.
        packs.iter().find_map(|pack| {
            let offset = index::find(&pack.index, id)?;
            let open = || File::open(pack.name.data_path(self.layout)).ok();
            let (kind, content) = match pack.index.len() {
                ..SMALL_INDEX_BYTES => pack::decode(&open()?, offset)?,
                _ => pack::decode(pack.data.get_or_init(open).as_ref()?, offset)?,
            };
            (ObjectId::of(kind, &content) == id).then_some(content)
        })
    }

    fn read_through_git(&self, id: ObjectId) -> Option<Vec<u8>> {
        let repository = self.repository.get_or_init(|| self.layout.open().ok().map(Mutex::new)).as_ref()?.lock();
        let database = repository.odb().ok()?;
        let object = database.read(id.to_git()).inspect_err(|error| tracing::warn!("{id}: {error}"));
        object.ok().map(|object| object.data().to_vec())
    }
}
