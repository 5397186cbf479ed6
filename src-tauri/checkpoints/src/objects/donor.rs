//! The project's own packs, as a source of objects that git has already compressed.
//!
//! Compressing is most of what a first checkpoint costs. Every file is still read and hashed, and what is found here
//! under that hash is copied, so the store never depends on the project's repository.

use std::fs::{self, File};
use std::path::PathBuf;

use super::index::{INDEX_BYTES_AN_OBJECT, Index, Slot};
use super::{list, pack};
use crate::id::{IdMap, ObjectId};
use crate::limits::Cancel;
use crate::sys;

const MOST_PACKS: usize = 64;

#[derive(Default)]
pub struct Donor {
    packs: Vec<(File, Vec<Slot>)>,
    /// The position of each object's pack, and of its slot in that.
    places: IdMap<(u32, u32)>,
}

impl Donor {
    /// Passes over whatever cannot be read, and over a history so long that listing it would cost more than it saves.
    pub fn open(directories: &[PathBuf], files: u64, cancel: &Cancel) -> Self {
        let mut objects_left = (files * 20).min(500_000).max(files * 2);
        let mut donor = Self::default();
        let paths = directories.iter().flat_map(|at| list(at).into_iter().flatten().map(|name| at.join(name)));
        for index in paths.filter(|path| path.extension() == Some("idx".as_ref()) && cancel.check().is_ok()) {
            let data = index.with_extension("pack");
            let size = |path: &PathBuf| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len());
            let (Some(index_bytes), Some(pack_bytes)) = (size(&index), size(&data)) else { continue };
            let Some(left) = objects_left.checked_sub(index_bytes / INDEX_BYTES_AN_OBJECT) else { continue };
            let index = fs::read(index).ok().and_then(|index| Index::parse(&index, pack_bytes as usize));
            if let (Some(index), Ok(pack), true) = (index, File::open(data), donor.packs.len() < MOST_PACKS) {
                let position = donor.packs.len() as u32;
                donor.places.extend(index.slots.iter().zip(0..u32::MAX).map(|(slot, row)| (slot.id, (position, row))));
                donor.packs.push((pack, index.slots));
                objects_left = left;
            }
        }
        donor
    }

    /// The pack entry of an object of `size` bytes, if it is here whole and undamaged.
    pub fn entry(&self, id: ObjectId, size: usize) -> Option<Vec<u8>> {
        let &(position, row) = self.places.get(&id)?;
        let (pack, slots) = &self.packs[position as usize];
        let slot = &slots[row as usize];
        let mut entry = vec![0; Some(slot.bytes.len()).filter(|&bytes| bytes <= pack::most_encoded_bytes(size))?];
        sys::read_at(pack, &mut entry, slot.bytes.start as u64).ok()?;
        (slot.matches(&entry) && !pack::is_delta(&entry)).then_some(entry)
    }
}
