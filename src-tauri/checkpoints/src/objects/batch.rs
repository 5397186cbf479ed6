use std::fs::{self, File};
use std::io::{self, Seek, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use parking_lot::Mutex;

use super::pack::{self, Builder, Pack};
use super::{Donor, Inventory, Layout};
use crate::error::{InStore, Result};
use crate::id::{IdSet, Kind, ObjectId};
use crate::sys;

/// The objects of one capture, added from many threads. Dropping it unfinished removes what it wrote.
pub struct Batch<'a> {
    layout: &'a Layout,
    stored: &'a Inventory,
    donor: Donor,
    /// Bytes of disk to leave free.
    reserve: u64,
    building: Mutex<Builder>,
    written: Mutex<Written>,
}

#[derive(Default)]
pub struct Written {
    pub ids: IdSet,
    pub packs: Vec<Pack>,
    pub loose: Vec<ObjectId>,
}

impl<'a> Batch<'a> {
    pub fn new(layout: &'a Layout, stored: &'a Inventory, donor: Donor, reserve: u64) -> Self {
        Self { layout, stored, donor, reserve, building: Mutex::default(), written: Mutex::default() }
    }

    /// Whether the store had it before this batch.
    pub fn has(&self, id: ObjectId) -> bool {
        self.stored.has(id)
    }

    pub fn add(&self, kind: Kind, content: &[u8]) -> Result<ObjectId> {
        let id = ObjectId::of(kind, content);
        if self.stored.has(id) || !self.written.lock().ids.insert(id) {
            return Ok(id);
        }
        let encode = || pack::encode(kind, content);
        let entry = self.donor.entry(id, content.len()).map_or_else(encode, Ok).in_store(&self.layout.0)?;
        let mut building = self.building.lock();
        building.push(self.layout, id, &entry)?;
        if building.bytes() >= pack::FULL_BYTES {
            let full = std::mem::take(&mut *building);
            drop(building);
            self.write(full)?;
        }
        Ok(id)
    }

    /// Streams the first `size` bytes of a file into a loose object. The inner error is the file's, not the store's.
    pub fn add_large(&self, mut file: &File, size: u64) -> Result<io::Result<ObjectId>> {
        // Hashing is far cheaper than compressing, and a large file that was only touched is stored already.
        match ObjectId::of_stream(size, file, io::sink()).and_then(|id| file.rewind().map(|()| id)) {
            Ok(id) if !self.stored.has(id) => {}
            known => return Ok(known),
        }
        self.layout.check_room(size, self.reserve)?;
        let mut object = ZlibEncoder::new(self.layout.temporary()?, Compression::fast());
        object.write_all(Kind::Blob.header(size).as_bytes()).in_store(&self.layout.0)?;
        let id = match ObjectId::of_stream(size, file, &mut object) {
            Err(shrunk) if shrunk.kind() == io::ErrorKind::UnexpectedEof => return Ok(Err(shrunk)),
            copied => copied.in_store(&self.layout.0)?,
        };
        if self.stored.has(id) || !self.written.lock().ids.insert(id) {
            return Ok(Ok(id));
        }
        let path = self.layout.loose(id);
        let directory = path.parent().unwrap_or(&path);
        sys::create_private_dir(directory).in_store(directory)?;
        self.layout.install(object.finish().in_store(&path)?, &path)?;
        self.written.lock().loose.push(id);
        directory.ancestors().take(2).try_for_each(sys::sync_dir).in_store(directory)?;
        Ok(Ok(id))
    }

    /// Returns once everything that was added is on disk.
    pub fn finish(self) -> Result<Written> {
        self.write(std::mem::take(&mut *self.building.lock()))?;
        if !self.written.lock().packs.is_empty() {
            sys::sync_dir(&self.layout.packs()).in_store(&self.layout.packs())?;
        }
        Ok(std::mem::take(&mut *self.written.lock()))
    }

    fn write(&self, builder: Builder) -> Result<()> {
        let pack = builder.finish(self.layout, self.reserve)?;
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
