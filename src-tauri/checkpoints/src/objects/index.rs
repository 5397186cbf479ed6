//! Git's pack index, version 2: where each object is in its pack.

use std::ops::Range;

use crate::id::ObjectId;

const MAGIC: &[u8] = b"\xfftOc\0\0\0\x02";
const SUM_BYTES: usize = 20;
const FANOUT_BYTES: usize = 256 * 4;
pub const INDEX_BYTES_AN_OBJECT: u64 = 28;

pub struct Slot {
    pub id: ObjectId,
    pub bytes: Range<usize>,
    crc: u32,
}

impl Slot {
    pub fn new(id: ObjectId, start: usize, entry: &[u8]) -> Self {
        Self { id, bytes: start..start + entry.len(), crc: crc32fast::hash(entry) }
    }

    /// Returns the object's entry, unless it is damaged.
    pub fn entry<'a>(&self, pack: &'a [u8]) -> Option<&'a [u8]> {
        pack.get(self.bytes.clone()).filter(|entry| self.matches(entry))
    }

    pub fn matches(&self, entry: &[u8]) -> bool {
        !entry.is_empty() && crc32fast::hash(entry) == self.crc
    }
}

/// An index that has been checked and read whole.
pub struct Index {
    /// In the order of the pack.
    pub slots: Vec<Slot>,
    pub pack_sum: ObjectId,
}

impl Index {
    pub fn parse(file: &[u8], pack_bytes: usize) -> Option<Self> {
        let (_, pack_sum) = checked(file)?.split_last_chunk()?;
        let tables = Tables::of(file)?;
        let slot = |row: usize| {
            let start = tables.offset(row)?;
            Some(Slot { id: ObjectId(tables.ids[row]), bytes: start..start, crc: u32::from_be_bytes(tables.crcs[row]) })
        };
        let mut slots: Vec<Slot> = (0..tables.ids.len()).map(slot).collect::<Option<_>>()?;
        slots.sort_unstable_by_key(|slot| slot.bytes.start);
        let mut end = pack_bytes.saturating_sub(SUM_BYTES);
        for slot in slots.iter_mut().rev() {
            slot.bytes.end = std::mem::replace(&mut end, slot.bytes.start);
        }
        Some(Self { slots, pack_sum: ObjectId(*pack_sum) })
    }

    /// For a pack of less than 2 GiB.
    pub fn encode(mut self) -> Vec<u8> {
        self.slots.sort_unstable_by_key(|slot| slot.id);
        let mut file = MAGIC.to_vec();
        let up_to = |first: u8| self.slots.partition_point(|slot| slot.id.0[0] <= first) as u32;
        file.extend((0..=255).flat_map(|first| up_to(first).to_be_bytes()));
        self.slots.iter().for_each(|slot| file.extend(slot.id.0));
        self.slots.iter().for_each(|slot| file.extend(slot.crc.to_be_bytes()));
        self.slots.iter().for_each(|slot| file.extend((slot.bytes.start as u32).to_be_bytes()));
        file.extend(self.pack_sum.0);
        file.extend(ObjectId::digest([file.as_slice()]).0);
        file
    }

    pub fn matches(&self, pack: &[u8]) -> bool {
        checked(pack).is_some() && pack.ends_with(&self.pack_sum.0)
    }
}

/// Looks one object up in an index file, without checking or reading the rest.
pub fn find(file: &[u8], id: ObjectId) -> Option<usize> {
    let tables = Tables::of(file)?;
    let up_to = |first: usize| u32::from_be_bytes(tables.fanout[first]) as usize;
    let first = usize::from(id.0[0]);
    let start = first.checked_sub(1).map_or(0, up_to);
    // Numbers compare in one instruction, where bytes take a call.
    let head = |&[a, b, c, d, e, f, g, h, ..]: &[u8; 20]| u64::from_be_bytes([a, b, c, d, e, f, g, h]);
    let order = |other: &[u8; 20]| head(other).cmp(&head(&id.0)).then_with(|| other.cmp(&id.0));
    tables.offset(start + tables.ids.get(start..up_to(first))?.binary_search_by(order).ok()?)
}

struct Tables<'a> {
    fanout: &'a [[u8; 4]],
    ids: &'a [[u8; 20]],
    crcs: &'a [[u8; 4]],
    offsets: &'a [[u8; 4]],
    far_offsets: &'a [[u8; 8]],
}

impl<'a> Tables<'a> {
    fn of(file: &'a [u8]) -> Option<Self> {
        let (fanout, rest) = file.strip_prefix(MAGIC)?.split_at_checked(FANOUT_BYTES)?;
        let count = u32::from_be_bytes(*fanout.last_chunk()?) as usize;
        let (ids, rest) = rest.split_at_checked(count * 20)?;
        let (crcs, rest) = rest.split_at_checked(count * 4)?;
        let (offsets, rest) = rest.split_at_checked(count * 4)?;
        Some(Self {
            fanout: fanout.as_chunks().0,
            ids: ids.as_chunks().0,
            crcs: crcs.as_chunks().0,
            offsets: offsets.as_chunks().0,
            far_offsets: rest.as_chunks().0,
        })
    }

    fn offset(&self, row: usize) -> Option<usize> {
        match u32::from_be_bytes(self.offsets[row]) as usize {
            near @ ..0x8000_0000 => Some(near),
            far => self.far_offsets.get(far & 0x7fff_ffff).map(|offset| u64::from_be_bytes(*offset) as usize),
        }
    }
}

/// Returns what stands before a file's closing checksum, if that is right.
pub fn checked(file: &[u8]) -> Option<&[u8]> {
    file.split_last_chunk().filter(|(body, sum)| ObjectId::digest([*body]).0 == **sum).map(|(body, _)| body)
}
