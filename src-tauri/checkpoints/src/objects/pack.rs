//! Git's pack files, version 2, without deltas.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::PathBuf;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use tempfile::NamedTempFile;

use super::index::{Index, Slot};
use super::{LARGE_BYTES, Layout, list};
use crate::error::{InStore, Result};
use crate::id::{Kind, ObjectId};
use crate::sys::{self, if_present};

/// Packs stay near this size, so that pruning rewrites little at a time.
pub const FULL_BYTES: usize = 16 << 20;
const BUFFER_BYTES: usize = 256 << 10;
const SMALL_TREE_BYTES: usize = 2048;

const PACK_MAGIC: &[u8] = b"PACK\0\0\0\x02";
const HEADER_BYTES: usize = PACK_MAGIC.len() + 4;

/// How the names of [borrowed](super::loan) packs begin.
pub const BORROWED: &str = "borrowed-";

const TREE: u8 = 2;
const BLOB: u8 = 3;

thread_local! {
    // Setting either up costs more than using it on a typical file.
    static DEFLATE: RefCell<Compress> = RefCell::new(Compress::new(Compression::fast(), true));
    static INFLATE: RefCell<Decompress> = RefCell::new(Decompress::new(true));
}

/// Encodes an object as it stands in a pack.
pub fn encode(kind: Kind, content: &[u8]) -> io::Result<Vec<u8>> {
    let mut entry = Vec::with_capacity(most_encoded_bytes(content.len()));
    let kind = if kind == Kind::Tree { TREE } else { BLOB };
    let (mut byte, mut rest) = (kind << 4 | (content.len() & 0xf) as u8, content.len() >> 4);
    while rest > 0 {
        entry.push(byte | 0x80);
        (byte, rest) = ((rest & 0x7f) as u8, rest >> 7);
    }
    entry.push(byte);
    // A tree is mostly ids, which do not compress.
    if kind == TREE && content.len() < SMALL_TREE_BYTES {
        push_uncompressed(&mut entry, content);
        return Ok(entry);
    }
    DEFLATE.with_borrow_mut(|deflate| {
        deflate.reset();
        while deflate.compress_vec(&content[deflate.total_in() as usize..], &mut entry, FlushCompress::Finish)?
            != Status::StreamEnd
        {
            entry.reserve(4096);
        }
        Ok(entry)
    })
}

/// A zlib stream of one stored block. Resetting a compressor, even one that only stores, takes many times longer.
fn push_uncompressed(entry: &mut Vec<u8>, content: &[u8]) {
    const ZLIB_HEADER_AND_LAST_BLOCK: &[u8] = b"\x78\x01\x01";
    let (size, sum) = (content.len() as u16, adler2::adler32_slice(content));
    [ZLIB_HEADER_AND_LAST_BLOCK, &size.to_le_bytes(), &(!size).to_le_bytes(), content, &sum.to_be_bytes()]
        .iter()
        .for_each(|part| entry.extend_from_slice(part));
}

/// Reads back what [`encode`] made. Returns `None` for anything else, a delta or a large object included.
pub fn decode(pack: &File, offset: usize) -> Option<(Kind, Vec<u8>)> {
    let mut header = [0; 4];
    sys::read_at(pack, &mut header, offset as u64).ok()?;
    let header = &header[..=header.iter().position(|byte| byte & 0x80 == 0)?];
    let kind = [(TREE, Kind::Tree), (BLOB, Kind::Blob)].into_iter().find(|(code, _)| *code == header[0] >> 4 & 7)?.1;
    let size = header[1..].iter().rfold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)) << 4
        | usize::from(header[0] & 0xf);
    let mut encoded = vec![0; (size as u64 <= LARGE_BYTES).then(|| most_encoded_bytes(size))?];
    sys::read_at(pack, &mut encoded, (offset + header.len()) as u64).ok()?;
    let mut content = Vec::with_capacity(size);
    let status = INFLATE.with_borrow_mut(|inflate| {
        inflate.reset(true);
        inflate.decompress_vec(&encoded, &mut content, FlushDecompress::Finish)
    });
    (status.ok()? == Status::StreamEnd).then_some((kind, content))
}

pub fn most_encoded_bytes(size: usize) -> usize {
    size + size / 8 + 64
}

/// Whether an entry needs another object to be read. Only git itself writes those.
pub fn is_delta(entry: &[u8]) -> bool {
    entry.first().is_some_and(|byte| byte >> 4 & 7 > 4)
}

/// Reads an entry from a pack of git's into `buffer`. Returns `None` if it is damaged, a delta, or a large object.
pub fn read_entry<'a>(pack: &File, slot: &Slot, buffer: &'a mut Vec<u8>) -> io::Result<Option<&'a [u8]>> {
    if slot.bytes.len() > most_encoded_bytes(LARGE_BYTES as usize) {
        return Ok(None);
    }
    Ok(Some(read_range(pack, slot.bytes.clone(), buffer)?).filter(|entry| is_whole(slot, entry)))
}

/// Returns as much of the range as the pack has.
pub fn read_range<'a>(pack: &File, range: Range<usize>, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    buffer.resize(range.len().max(buffer.len()), 0);
    let read = sys::read_at(pack, &mut buffer[..range.len()], range.start as u64)?;
    Ok(&buffer[..read])
}

/// Whether an entry is undamaged, and can be read by itself.
pub fn is_whole(slot: &Slot, entry: &[u8]) -> bool {
    slot.matches(entry) && !is_delta(entry)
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
        self.slots.push(Slot::new(id, self.bytes(), entry));
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.slots.last().map_or(HEADER_BYTES, |last| last.bytes.end)
    }

    /// Installs the pack, unless it is empty or leaves less than `reserve` free. The caller syncs the directory.
    pub fn finish(mut self, layout: &Layout, reserve: u64) -> Result<Option<Pack>> {
        let Some(file) = self.file.take() else { return Ok(None) };
        let (file, sum) = self.complete(file).in_store(&layout.0)?;

        let index = Index { slots: self.slots, pack_sum: sum }.encode();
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

impl Pack {
    pub fn borrowed(sum: ObjectId) -> Self {
        Self(format!("{BORROWED}{sum}"))
    }

    /// The store's own.
    pub fn list(layout: &Layout) -> Result<BTreeSet<Self>> {
        Ok(Self::list_all(layout)?.into_iter().filter(|pack| !pack.0.starts_with(BORROWED)).collect())
    }

    pub fn list_borrowed(layout: &Layout) -> Result<BTreeSet<Self>> {
        Ok(Self::list_all(layout)?.into_iter().filter(|pack| pack.0.starts_with(BORROWED)).collect())
    }

    pub fn list_all(layout: &Layout) -> Result<BTreeSet<Self>> {
        let stem =
            |name: &String| name.strip_suffix(".pack").or(name.strip_suffix(".idx")).map(|stem| Self(stem.into()));
        Ok(list(&layout.packs())?.iter().filter_map(stem).collect())
    }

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
