use std::fs;
use std::io::{self, Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use parking_lot::Mutex;

use super::blob::Blob;
use super::donor::Gift;
use super::inventory::{Inventory, Written};
use super::pack::{self, Builder};
use super::unstored::{Origin, Unstored, UnstoredObject};
use super::{Donor, LARGE_BYTES, Layout, Loan, Objects};
use crate::error::{InStore, Result};
use crate::id::{Kind, ObjectId};
use crate::limits::Limits;
use crate::parallel::beside;
use crate::sys;

/// The objects of one capture, added from many threads. Dropping it unfinished removes what it wrote.
///
/// For a preview it writes nothing, and adds to the [`Unstored`] objects instead.
pub struct Batch<'a> {
    layout: &'a Layout,
    unstored: &'a Unstored,
    stored: &'a Inventory,
    donor: Donor,
    limits: &'a Limits,
    building: Mutex<Builder>,
    written: Mutex<Written>,
}

impl<'a> Batch<'a> {
    pub fn new(objects: &'a Objects, stored: &'a Inventory, donor: Donor, limits: &'a Limits) -> Self {
        let Objects { layout, unstored, .. } = objects;
        Self { layout, unstored, stored, donor, limits, building: Mutex::default(), written: Mutex::default() }
    }

    /// Whether the store had it before this batch.
    pub fn has(&self, id: ObjectId) -> bool {
        self.stored.has(id)
    }

    /// A tree's children must have been added before it, unless the store or a preview that is held has them.
    pub fn add(&self, kind: Kind, content: &[u8]) -> Result<ObjectId> {
        let id = ObjectId::of(kind, content);
        let children = match kind {
            Kind::Tree => self.unstored.needed_by(content, &self.stored.ids),
            Kind::Blob => Vec::new(),
        };
        if self.stored.has(id) && children.is_empty() {
            return Ok(id);
        }
        if self.limits.preview {
            self.hold(self.unstored.keep(kind, id, content, children));
            return Ok(id);
        }
        // A checkpoint that is made from a preview would otherwise have holes.
        children.iter().try_for_each(|child| self.store_previewed(child))?;
        if self.stored.has(id) {
            return Ok(id);
        }
        let entry = match self.donor.give(kind, id, content.len()) {
            Some(Gift::Lent) => return Ok(id),
            _ if !self.written.lock().ids.insert(id) => return Ok(id),
            Some(Gift::Entry(entry)) => entry,
            None => pack::encode(kind, content).in_store(&self.layout.0)?,
        };
        let mut building = self.building.lock();
        building.push(self.layout, id, &entry)?;
        if building.bytes() >= pack::FULL_BYTES {
            let full = std::mem::take(&mut *building);
            drop(building);
            self.write(full)?;
        }
        Ok(id)
    }

    /// Adds a blob that a preview can read again from its `origin`. Returns `None` if a large one's stream turns out
    /// not to match its id.
    pub fn add_blob(&self, blob: Blob, origin: impl FnOnce(ObjectId) -> Origin) -> Result<Option<ObjectId>> {
        let id = match &blob {
            _ if !self.limits.preview => return self.store_blob(blob),
            Blob::Small(content) if self.unstored.has_room_for(content.len()) => {
                return self.add(Kind::Blob, content).map(Some);
            }
            Blob::Small(content) => ObjectId::of(Kind::Blob, content),
            Blob::Large { id, .. } => *id,
        };
        if !self.stored.has(id) {
            self.hold(self.unstored.refer(id, origin(id)));
        }
        Ok(Some(id))
    }

    /// Adds a blob of any size that has no other copy.
    pub fn add_content(&self, content: &[u8]) -> Result<ObjectId> {
        let size = content.len() as u64;
        if self.limits.preview || size <= LARGE_BYTES {
            return self.add(Kind::Blob, content);
        }
        let id = ObjectId::of(Kind::Blob, content);
        if self.stored.has(id) { Ok(id) } else { self.store_loose(id, size, content).map(|_| id) }
    }

    /// Returns once everything that was added is on disk. A preview's objects last as long as the result.
    pub fn finish(mut self) -> Result<Written> {
        let (donor, write_the_rest) =
            (std::mem::take(&mut self.donor), || self.write(std::mem::take(&mut *self.building.lock())));
        if donor.can_lend() {
            let (written, borrowed) = beside(write_the_rest, || self.borrow(donor));
            written.and(borrowed)?;
        } else {
            write_the_rest()?;
        }
        let written = self.written.get_mut();
        if !written.packs.is_empty() || written.loan.is_some() {
            sys::sync_dir(&self.layout.packs()).in_store(&self.layout.packs())?;
        }
        Ok(std::mem::take(written))
    }

    fn borrow(&self, donor: Donor) -> Result<()> {
        let lent = donor.into_lent();
        if lent.is_empty() {
            return Ok(());
        }
        let ids: Vec<ObjectId> = lent.iter().flat_map(|pack| &pack.needed).map(|(_, slot)| slot.id).collect();
        let loan = Loan::take_out(self.layout, lent, self.limits.reserve_bytes)?;
        let mut written = self.written.lock();
        written.ids.extend(ids);
        written.loan = Some(loan);
        Ok(())
    }

    fn hold(&self, object: Arc<UnstoredObject>) {
        self.written.lock().previewed.push(object);
    }

    fn store_previewed(&self, object: &UnstoredObject) -> Result<()> {
        if self.written.lock().ids.contains(&object.id) {
            return Ok(());
        }
        self.limits.cancel.check()?;
        let stored = match object.open() {
            Some(Blob::Small(content)) => Some(self.add(object.kind, &content)?),
            Some(large) => self.store_blob(large)?,
            None => None,
        };
        stored.map(drop).ok_or_else(|| object.failure())
    }

    fn store_blob(&self, blob: Blob) -> Result<Option<ObjectId>> {
        match blob {
            Blob::Small(content) => self.add(Kind::Blob, &content).map(Some),
            Blob::Large { id, .. } if self.stored.has(id) || self.written.lock().ids.contains(&id) => Ok(Some(id)),
            Blob::Large { id, size, stream } => Ok(self.store_loose(id, size, stream)?.then_some(id)),
        }
    }

    /// Returns false, having stored nothing, unless the first `size` bytes of `stream` are the blob `id`.
    fn store_loose(&self, id: ObjectId, size: u64, stream: impl Read) -> Result<bool> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        self.layout.check_room(size, self.limits.reserve_bytes)?;
        let mut object = ZlibEncoder::new(self.layout.temporary()?, Compression::fast());
        object.write_all(Kind::Blob.header(size).as_bytes()).in_store(&self.layout.0)?;
        let copied = match ObjectId::of_stream(size, self.limits.cancel.interrupting(stream), &mut object) {
            Err(error) if matches!(error.kind(), UnexpectedEof | InvalidData | InvalidInput) => return Ok(false),
            copied => copied.in_store(&self.layout.0)?,
        };
        if copied != id {
            return Ok(false);
        }
        if self.written.lock().ids.insert(id) {
            let path = self.layout.loose(id);
            let directory = path.parent().unwrap_or(&path);
            sys::create_private_dir(directory).in_store(directory)?;
            self.layout.install(object.finish().in_store(&path)?, &path)?;
            self.written.lock().loose.push(id);
            directory.ancestors().take(2).try_for_each(sys::sync_dir).in_store(directory)?;
        }
        Ok(true)
    }

    fn write(&self, builder: Builder) -> Result<()> {
        self.limits.cancel.check()?;
        let pack = builder.finish(self.layout, self.limits.reserve_bytes)?;
        self.written.lock().packs.extend(pack);
        Ok(())
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        // Whatever cannot be removed here is garbage that the next pruning finds.
        let written = self.written.get_mut();
        written.packs.iter().for_each(|pack| drop(pack.remove(self.layout)));
        written.loose.iter().for_each(|&id| drop(fs::remove_file(self.layout.loose(id))));
    }
}
