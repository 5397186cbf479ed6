//! The project's own packs, as a source of objects that git has already compressed.
//!
//! Compressing is most of what a first checkpoint costs. Every file is still read and hashed, and what is found here
//! under that hash is copied, at once or [a little later](super::loan). So the store never depends on the project's
//! repository.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::index::{INDEX_BYTES_AN_OBJECT, Index, Slot};
use super::loan::{Lent, Links};
use super::{Layout, list, pack};
use crate::id::{IdMap, Kind, ObjectId};
use crate::limits::Cancel;
use crate::parallel::in_parallel;

const MOST_PACKS: usize = 64;
const WINDOW_BYTES: usize = 32 << 10;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    /// The source and the row of the blob that this thread found last.
    static LAST_FOUND: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

#[derive(Default)]
pub struct Donor(Vec<Source>);

struct Source {
    data: File,
    index: Index,
    rows: IdMap<u32>,
    /// Set if its blobs are borrowed rather than copied.
    links: Option<Links>,
    /// By row.
    states: Vec<State>,
}

#[derive(Default)]
struct State {
    is_sound: OnceLock<bool>,
    is_lent: AtomicBool,
}

pub enum Gift {
    /// The object as it stands in a pack.
    Entry(Vec<u8>),
    /// It is among [`Donor::into_lent`].
    Lent,
}

impl Donor {
    /// Passes over whatever cannot be read, and over a history so long that listing it would cost more than it saves.
    ///
    /// A `borrower` is lent the packs that can be linked into it.
    pub fn open(directories: &[PathBuf], files: u64, borrower: Option<&Layout>, cancel: &Cancel) -> Self {
        let mut objects_left = (files * 20).min(500_000).max(files * 2);
        let is_affordable = |index: &PathBuf| {
            let left = size(index).and_then(|bytes| objects_left.checked_sub(bytes / INDEX_BYTES_AN_OBJECT));
            left.map(|left| objects_left = left).is_some()
        };
        let paths = directories.iter().flat_map(|at| list(at).into_iter().flatten().map(|name| at.join(name)));
        let indexes = paths.filter(|path| path.extension() == Some("idx".as_ref()));
        let indexes: Vec<PathBuf> = indexes.filter(is_affordable).take(MOST_PACKS).collect();
        let open = |index: &PathBuf| cancel.check().ok().and_then(|()| Source::open(index, borrower));
        Self(in_parallel(|| indexes.par_iter().filter_map(open).collect()))
    }

    /// An object of `size` bytes, if it is here whole and undamaged.
    pub fn give(&self, kind: Kind, id: ObjectId, size: usize) -> Option<Gift> {
        let (source, row) = self.find(kind, id)?;
        let slot = Some(&source.index.slots[row]).filter(|slot| slot.bytes.len() <= pack::most_encoded_bytes(size))?;
        // Pruning reads the trees with no lock, so it could not rely on a link.
        if source.links.is_some() && kind == Kind::Blob {
            return source.lend(row).then_some(Gift::Lent);
        }
        BUFFER.with_borrow_mut(|buffer| Some(Gift::Entry(pack::read_entry(&source.data, slot, buffer).ok()??.to_vec())))
    }

    /// A folder's files mostly follow each other in one pack, and a look there is cheaper than one in every pack's map.
    fn find(&self, kind: Kind, id: ObjectId) -> Option<(&Source, usize)> {
        let (last, row) = LAST_FOUND.get();
        let is_next =
            self.0.get(last).and_then(|source| source.index.slots.get(row + 1)).is_some_and(|next| next.id == id);
        let look_up = |at: usize| Some((at, *self.0.get(at)?.rows.get(&id)? as usize));
        let (at, row) =
            if is_next { (last, row + 1) } else { look_up(last).or_else(|| (0..self.0.len()).find_map(look_up))? };
        if kind == Kind::Blob {
            LAST_FOUND.set((at, row));
        }
        Some((&self.0[at], row))
    }

    pub fn can_lend(&self) -> bool {
        self.0.iter().any(|source| source.links.is_some())
    }

    pub fn into_lent(self) -> Vec<Lent> {
        let lent = |Source { data, index, links, states, .. }: Source| {
            let needed =
                (0..).zip(index.slots).filter(|(row, _)| states[*row as usize].is_lent.load(Relaxed)).collect();
            Some(Lent { links: links?, sum: index.pack_sum, data, needed }).filter(|lent| !lent.needed.is_empty())
        };
        self.0.into_iter().filter_map(lent).collect()
    }
}

impl Source {
    fn open(index: &Path, borrower: Option<&Layout>) -> Option<Self> {
        let (mut data, mut index) = (index.with_extension("pack"), index.to_owned());
        let pack_bytes = size(&data)?;
        let links = borrower.and_then(|layout| Links::make(layout, &data, &index).ok());
        if let Some(links) = &links {
            // What is checked must be what is kept, should git replace the files meanwhile.
            [data, index] = links.paths();
        }
        let index = Index::parse(&fs::read(index).ok()?, pack_bytes as usize)?;
        let rows = index.slots.iter().zip(0..u32::MAX).map(|(slot, row)| (slot.id, row)).collect();
        let states = index.slots.iter().map(|_| State::default()).collect();
        Some(Self { data: File::open(data).ok()?, index, rows, links, states })
    }

    /// Returns false if the object is damaged, or not whole here.
    fn lend(&self, row: usize) -> bool {
        let State { is_sound, is_lent } = &self.states[row];
        if is_sound.get().is_none() {
            BUFFER.with_borrow_mut(|buffer| self.check_around(row, buffer));
        }
        let is_sound = is_sound.get() == Some(&true);
        is_lent.store(is_sound, Relaxed);
        is_sound
    }

    /// Git packs the files of its newest commit side by side, so one read serves many of them.
    fn check_around(&self, row: usize, buffer: &mut Vec<u8>) {
        let slots = &self.index.slots;
        let window = slots[row].bytes.start / WINDOW_BYTES;
        let is_near = |slot: &&Slot| slot.bytes.start / WINDOW_BYTES == window && slot.bytes.len() < WINDOW_BYTES;
        let first = row - slots[..row].iter().rev().take_while(is_near).count();
        let last = row + slots[row + 1..].iter().take_while(is_near).count();
        let (start, end) = (slots[first].bytes.start, slots[last].bytes.end);
        let read = pack::read_range(&self.data, start..end, buffer).unwrap_or_default();
        for (slot, state) in slots[first..=last].iter().zip(&self.states[first..]) {
            let entry = read.get(slot.bytes.start - start..slot.bytes.end.saturating_sub(start));
            state.is_sound.get_or_init(|| entry.is_some_and(|entry| pack::is_whole(slot, entry)));
        }
    }
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
}
