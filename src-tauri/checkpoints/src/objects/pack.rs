//! Git's pack and index files, version 2, without deltas.

use std::fs;
use std::io;
use std::ops::Range;
use std::path::PathBuf;

use flate2::{Compress, FlushCompress, Status};

use super::Layout;
use crate::error::{InStore, Result, if_present};
use crate::id::{Kind, ObjectId};

/// Packs stay near this size, so that one is built in memory, and pruning rewrites little at a time.
pub const FULL_BYTES: usize = 8 << 20;

const PACK_MAGIC: &[u8] = b"PACK\0\0\0\x02";
const INDEX_MAGIC: &[u8] = b"\xfftOc\0\0\0\x02";
const HEADER_BYTES: usize = PACK_MAGIC.len() + 4;
const SUM_BYTES: usize = 20;

/// Encodes an object as it stands in a pack.
pub fn encode(kind: Kind, content: &[u8], deflate: &mut Compress) -> io::Result<Vec<u8>> {
    let mut entry = Vec::with_capacity(content.len() + content.len() / 8 + 64);
    let kind = match kind {
        Kind::Tree => 2,
        Kind::Blob => 3,
    };
    let (mut byte, mut rest) = (kind << 4 | (content.len() & 0xf) as u8, content.len() >> 4);
    while rest > 0 {
        entry.push(byte | 0x80);
        (byte, rest) = ((rest & 0x7f) as u8, rest >> 7);
    }
    entry.push(byte);
    deflate.reset();
    while deflate.compress_vec(&content[deflate.total_in() as usize..], &mut entry, FlushCompress::Finish)?
        != Status::StreamEnd
    {
        entry.reserve(4096);
    }
    Ok(entry)
}

/// Whether an entry needs another object to be read. Only git itself writes those.
pub fn is_delta(entry: &[u8]) -> bool {
    entry.first().is_some_and(|byte| byte >> 4 & 7 > 4)
}

/// Where an object is in its pack.
pub struct Slot {
    pub id: ObjectId,
    pub bytes: Range<usize>,
    crc: u32,
}

impl Slot {
    /// Returns the object's entry, unless it is damaged.
    pub fn entry<'a>(&self, pack: &'a [u8]) -> Option<&'a [u8]> {
        pack.get(self.bytes.clone()).filter(|entry| crc32fast::hash(entry) == self.crc)
    }
}

#[derive(Default)]
pub struct Builder {
    bytes: Vec<u8>,
    slots: Vec<Slot>,
}

impl Builder {
    pub fn push(&mut self, id: ObjectId, entry: &[u8]) {
        if self.bytes.is_empty() {
            self.bytes.resize(HEADER_BYTES, 0);
        }
        let start = self.bytes.len();
        self.bytes.extend_from_slice(entry);
        self.slots.push(Slot { id, bytes: start..self.bytes.len(), crc: crc32fast::hash(entry) });
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= FULL_BYTES
    }

    /// Writes the pack, unless it is empty. The caller syncs the directory.
    pub fn write(mut self, layout: &Layout, reserve: u64) -> Result<Option<Pack>> {
        if self.slots.is_empty() {
            return Ok(None);
        }
        let count = (self.slots.len() as u32).to_be_bytes();
        self.bytes[..HEADER_BYTES].copy_from_slice(&[PACK_MAGIC, &count].concat());
        let sum = ObjectId::digest([self.bytes.as_slice()]);
        self.bytes.extend(sum.0);

        self.slots.sort_unstable_by_key(|slot| slot.id);
        let mut index = INDEX_MAGIC.to_vec();
        let up_to = |first: u8| self.slots.partition_point(|slot| slot.id.0[0] <= first) as u32;
        index.extend((0..=255).flat_map(|first| up_to(first).to_be_bytes()));
        self.slots.iter().for_each(|slot| index.extend(slot.id.0));
        self.slots.iter().for_each(|slot| index.extend(slot.crc.to_be_bytes()));
        self.slots.iter().for_each(|slot| index.extend((slot.bytes.start as u32).to_be_bytes()));
        index.extend(sum.0);
        index.extend(ObjectId::digest([index.as_slice()]).0);

        let pack = Pack(format!("pack-{sum}"));
        layout.check_room((self.bytes.len() + index.len()) as u64, reserve)?;
        layout.install_bytes(&self.bytes, &pack.data_path(layout))?;
        layout.install_bytes(&index, &pack.index_path(layout))?;
        Ok(Some(pack))
    }
}

/// The name that a pack's two files share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pack(pub String);

pub struct Index {
    /// In the order of the pack.
    pub slots: Vec<Slot>,
    pack_sum: ObjectId,
}

impl Pack {
    pub fn data_path(&self, layout: &Layout) -> PathBuf {
        layout.packs().join(format!("{}.pack", self.0))
    }

    pub fn index_path(&self, layout: &Layout) -> PathBuf {
        layout.packs().join(format!("{}.idx", self.0))
    }

    /// A missing file reads as empty.
    pub fn read_data(&self, layout: &Layout) -> Result<Vec<u8>> {
        let path = self.data_path(layout);
        Ok(if_present(fs::read(&path)).in_store(&path)?.unwrap_or_default())
    }

    /// Returns `None` if the index is missing or damaged.
    pub fn read_index(&self, layout: &Layout) -> Result<Option<Index>> {
        let path = self.index_path(layout);
        let index = if_present(fs::read(&path)).in_store(&path)?;
        let data = if_present(fs::metadata(self.data_path(layout))).in_store(&path)?;
        Ok(index.and_then(|index| Index::parse(&index, data.map_or(0, |data| data.len() as usize))))
    }

    /// The index goes first, so that a crash in between leaves a pack that can be indexed again.
    pub fn remove(&self, layout: &Layout) -> Result<()> {
        [self.index_path(layout), self.data_path(layout)]
            .iter()
            .try_for_each(|path| if_present(fs::remove_file(path)).map(drop).in_store(path))
    }
}

impl Index {
    pub fn matches(&self, pack: &[u8]) -> bool {
        checked(pack).is_some() && pack.ends_with(&self.pack_sum.0)
    }

    fn parse(index: &[u8], pack_bytes: usize) -> Option<Self> {
        let (tables, pack_sum) = checked(index)?.strip_prefix(INDEX_MAGIC)?.split_last_chunk()?;
        let (fanout, tables) = tables.split_at_checked(256 * 4)?;
        let count = u32::from_be_bytes(*fanout.last_chunk()?) as usize;
        let (ids, tables) = tables.split_at_checked(count * 20)?;
        let (crcs, tables) = tables.split_at_checked(count * 4)?;
        let (offsets, far_offsets) = tables.split_at_checked(count * 4)?;
        let mut slots = Vec::with_capacity(count);
        for ((id, crc), offset) in ids.as_chunks().0.iter().zip(crcs.as_chunks().0).zip(offsets.as_chunks().0) {
            let start = match u32::from_be_bytes(*offset) as usize {
                near @ ..0x8000_0000 => near,
                far => u64::from_be_bytes(*far_offsets.as_chunks().0.get(far & 0x7fff_ffff)?) as usize,
            };
            slots.push(Slot { id: ObjectId(*id), bytes: start..start, crc: u32::from_be_bytes(*crc) });
        }
        slots.sort_unstable_by_key(|slot| slot.bytes.start);
        let mut end = pack_bytes.saturating_sub(SUM_BYTES);
        for slot in slots.iter_mut().rev() {
            slot.bytes.end = std::mem::replace(&mut end, slot.bytes.start);
        }
        Some(Self { slots, pack_sum: ObjectId(*pack_sum) })
    }
}

/// Returns what stands before a file's closing checksum, if that is right.
pub fn checked(file: &[u8]) -> Option<&[u8]> {
    file.split_last_chunk().filter(|(body, sum)| ObjectId::digest([*body]).0 == **sum).map(|(body, _)| body)
}
