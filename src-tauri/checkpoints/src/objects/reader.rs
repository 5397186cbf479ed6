use std::fs::{self, File};
use std::sync::OnceLock;

use git2::Odb;

use super::blob::Blob;
use super::pack::{self, Pack};
use super::{LARGE_BYTES, Layout, Objects, Unstored, index};
use crate::error::{Error, Result};
use crate::id::ObjectId;
use crate::limits::Cancel;

/// A pack with a smaller index is not kept open, since each step makes one and there can be thousands.
const SMALL_INDEX_BYTES: usize = 4096;

/// Reads the objects of the store and of its previews, each checked against its id.
pub struct Reader<'a> {
    /// Whatever reads many objects checks this as it goes.
    pub cancel: &'a Cancel,
    layout: &'a Layout,
    unstored: &'a Unstored,
    /// `None` if there is no repository yet.
    database: Option<Odb<'a>>,
    packs: OnceLock<Vec<OpenPack>>,
}

struct OpenPack {
    name: Pack,
    index: Vec<u8>,
    data: OnceLock<Option<File>>,
}

impl Reader<'_> {
    /// Takes no lock, unlike [`Objects::read`].
    ///
    /// The repository is opened afresh, so that it sees the present packs and keeps no removed one alive.
    pub fn with<T>(objects: &Objects, cancel: &Cancel, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let Objects { layout, unstored, .. } = objects;
        let repository = layout.open().ok();
        let database = repository.as_ref().and_then(|repository| repository.odb().ok());
        work(&Reader { cancel, layout, unstored, database, packs: OnceLock::new() })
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
        let open = |name: Pack| {
            Some(OpenPack { index: fs::read(name.index_path(self.layout)).ok()?, name, data: OnceLock::new() })
        };
        let packs = self.packs.get_or_init(|| Pack::list(self.layout).into_iter().flatten().filter_map(open).collect());
        let (found, offset) = packs.iter().find_map(|pack| Some((pack, index::find(&pack.index, id)?)))?;
        let open = || File::open(found.name.data_path(self.layout)).ok();
        let (kind, content) = match found.index.len() {
            ..SMALL_INDEX_BYTES => pack::decode(&open()?, offset)?,
            _ => pack::decode(found.data.get_or_init(open).as_ref()?, offset)?,
        };
        (ObjectId::of(kind, &content) == id).then_some(content)
    }

    fn read_through_git(&self, id: ObjectId) -> Option<Vec<u8>> {
        let object = self.database.as_ref()?.read(id.to_git()).inspect_err(|error| tracing::warn!("{id}: {error}"));
        object.ok().map(|object| object.data().to_vec())
    }
}
