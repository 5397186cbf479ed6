//! Git's pack and index files, version 2, without deltas.

use std::fs;
use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::PathBuf;

use flate2::{Compress, FlushCompress, Status};
use tempfile::NamedTempFile;

use super::Layout;
use crate::error::{InStore, Result, if_present};
use crate::id::{Kind, ObjectId};

/// Packs stay near this size, so that pruning rewrites little at a time.
pub const FULL_BYTES: usize = 16 << 20;
const BUFFER_BYTES: usize = 256 << 10;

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
        pack.get(self.bytes.clone()).filter(|entry| self.matches(entry))
    }

    pub fn matches(&self, entry: &[u8]) -> bool {
        !entry.is_empty() && crc32fast::hash(entry) == self.crc
    }
}

/// A pack being written to a temporary file, which is made when the first object comes.
#[derive(Default)]
pub struct Builder {
    file: Option<BufWriter<NamedTempFile>>,
    slots: Vec<Slot>,
}

impl Builder {
    pub fn push(&mut self, layout: &Layout, id: ObjectId, entry: &[u8]) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => {
                let file = none.insert(BufWriter::with_capacity(BUFFER_BYTES, layout.temporary()?));
                file.write_all(&[0; HEADER_BYTES]).map(|()| file).in_store(&layout.0)?
            }
        };
        file.write_all(entry).in_store(&layout.0)?;
        let start = self.bytes();
        self.slots.push(Slot { id, bytes: start..start + entry.len(), crc: crc32fast::hash(entry) });
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.slots.last().map_or(HEADER_BYTES, |last| last.bytes.end)
    }

    /// Installs the pack, unless it is empty or leaves less than `reserve` free. The caller syncs the directory.
    pub fn finish(mut self, layout: &Layout, reserve: u64) -> Result<Option<Pack>> {
        let Some(file) = self.file.take() else { return Ok(None) };
        let (file, sum) = self.complete(file).in_store(&layout.0)?;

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
        layout.check_room(index.len() as u64, reserve)?;
        layout.install(file, &pack.data_path(layout))?;
        layout.install_bytes(&index, &pack.index_path(layout))?;
        Ok(Some(pack))
    }

    /// The header counts the objects and the checksum covers the header, so both have to come last.
    fn complete(&self, file: BufWriter<NamedTempFile>) -> io::Result<(NamedTempFile, ObjectId)> {
        let mut file = file.into_inner()?;
        file.rewind()?;
        file.write_all(&[PACK_MAGIC, &(self.slots.len() as u32).to_be_bytes()].concat())?;
        file.rewind()?;
        let sum = ObjectId::digest_stream(b"", self.bytes() as u64, &file, io::sink())?;
        file.write_all(&sum.0)?;
        Ok((file, sum))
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

    pub fn parse(index: &[u8], pack_bytes: usize) -> Option<Self> {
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
