//! Hard links to the project's packs, which hold a large first checkpoint's files until the store has copied them.
//!
//! A link outlasts `git gc` and the removal of `.git`. It is not kept for good, because it holds the project's whole
//! history, and shares any damage to the project's file. Nothing here writes to a linked file or sets its times.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::index::Slot;
use super::pack::{self, Builder, Pack};
use super::{Layout, list};
use crate::error::{Error, InStore, Result};
use crate::id::{IdSet, ObjectId};
use crate::sys::{self, if_present};

/// For each borrowed pack, which of its objects the store needs, by their order in it.
const ROWS_FILE: &str = "borrowed-1";
type Rows = BTreeMap<String, Vec<u32>>;

/// The objects that the store has only in borrowed packs.
#[derive(Default)]
pub struct Loan(Vec<(File, Vec<Slot>)>);

/// A pack and its index, linked into the store's scratch space. Dropping this removes the links.
pub struct Links(TempDir);

impl Links {
    /// Fails where the project is on another disk, or belongs to another user.
    pub fn make(layout: &Layout, data: &Path, index: &Path) -> Result<Self> {
        let links = Self(TempDir::with_prefix_in(pack::BORROWED, layout.scratch()).in_store(&layout.0)?);
        for (original, link) in [data, index].into_iter().zip(links.paths()) {
            // A link to a symlink would not keep the file.
            let original = fs::canonicalize(original).in_store(original)?;
            fs::hard_link(&original, link).in_store(&original)?;
        }
        Ok(links)
    }

    /// The pack's, and its index's.
    pub fn paths(&self) -> [PathBuf; 2] {
        ["data", "index"].map(|name| self.0.path().join(name))
    }

    fn install(&self, layout: &Layout, pack: &Pack) -> Result<()> {
        for (link, path) in self.paths().into_iter().zip([pack.data_path(layout), pack.index_path(layout)]) {
            File::open(&link)
                .and_then(|file| sys::sync_file(&file))
                .and_then(|()| fs::rename(&link, &path))
                .in_store(&path)?;
        }
        Ok(())
    }
}

/// A pack of the project's that a checkpoint has come to depend on.
pub struct Lent {
    pub links: Links,
    pub sum: ObjectId,
    pub data: File,
    /// The objects that are needed, each with its row in the pack.
    pub needed: Vec<(u32, Slot)>,
}

impl Loan {
    /// Whether the file or folder of this name in a store is there only for a loan.
    pub fn owns(name: &OsStr) -> bool {
        name.as_encoded_bytes().starts_with(pack::BORROWED.as_bytes())
    }

    /// Whether the store has any link, be it only one that an unfinished capture left.
    pub fn has_links(layout: &Layout) -> bool {
        let mut names = [layout.packs(), layout.scratch()].into_iter().flat_map(|at| list(&at).unwrap_or_default());
        names.any(|name| Self::owns(name.as_ref()))
    }

    /// Fails unless there is room for the copies, with `reserve` to spare. The caller syncs the packs' directory.
    pub fn take_out(layout: &Layout, lent: Vec<Lent>, reserve: u64) -> Result<Self> {
        let bytes = lent.iter().flat_map(|pack| &pack.needed).map(|(_, slot)| slot.bytes.len() as u64).sum();
        layout.check_room(bytes, reserve)?;
        let rows = |pack: &Lent| (Pack::borrowed(pack.sum).0, pack.needed.iter().map(|(row, _)| *row).collect());
        layout.save(ROWS_FILE, &lent.iter().map(rows).collect::<Rows>())?;
        let install = |Lent { links, sum, data, needed }| {
            links.install(layout, &Pack::borrowed(sum))?;
            Ok((data, needed.into_iter().map(|(_, slot)| slot).collect()))
        };
        lent.into_iter().map(install).collect::<Result<_>>().map(Self)
    }

    /// What an earlier run left uncopied, less what is damaged. Adds those objects to the `stored` ones.
    pub fn resume(layout: &Layout, stored: &mut IdSet) -> Result<Option<Self>> {
        let packs = Pack::list_borrowed(layout)?;
        if packs.is_empty() {
            return Ok(None);
        }
        let (rows, mut loan) = (layout.load::<Rows>(ROWS_FILE).ok().flatten().unwrap_or_default(), Self::default());
        for pack in packs {
            let path = pack.data_path(layout);
            let data = if_present(File::open(&path)).in_store(&path)?;
            let (Some(data), Some(index)) = (data, pack.read_index(layout)?) else { continue };
            // With no word on which are needed, all are taken, and pruning removes the rest.
            let is_needed = |row: &u32| rows.get(&pack.0).is_none_or(|rows| rows.binary_search(row).is_ok());
            let (mut slots, mut buffer) = (Vec::new(), Vec::new());
            for (_, slot) in (0..).zip(index.slots).filter(|(row, _)| is_needed(row)) {
                if pack::read_entry(&data, &slot, &mut buffer).in_store(&path)?.is_some() && stored.insert(slot.id) {
                    slots.push(slot);
                }
            }
            loan.0.push((data, slots));
        }
        Ok(Some(loan))
    }

    /// Gives up the objects that are not `live`, and takes them out of the `stored` ones.
    pub fn keep_only(&mut self, live: &IdSet, stored: &mut IdSet) {
        for dead in self.0.iter_mut().flat_map(|(_, slots)| slots.extract_if(.., |slot| !live.contains(&slot.id))) {
            stored.remove(&dead.id);
        }
    }

    /// Copies the next objects into a pack of the store's own. Returns `None` once none is left.
    ///
    /// After a failure, the loan must be resumed from the disk.
    pub fn copy_some(&mut self, layout: &Layout, reserve: u64) -> Result<Option<Pack>> {
        let left: u64 = self.0.iter().flat_map(|(_, slots)| slots).map(|slot| slot.bytes.len() as u64).sum();
        if left == 0 {
            return Ok(None);
        }
        layout.check_room(left, reserve)?;
        let (mut copy, mut buffer) = (Builder::default(), Vec::new());
        for (data, slots) in &mut self.0 {
            while copy.bytes() < pack::FULL_BYTES
                && let Some(slot) = slots.pop()
            {
                let entry = pack::read_entry(data, &slot, &mut buffer).in_store(&layout.packs())?;
                copy.push(layout, slot.id, entry.ok_or(Error::Damaged { path: "".into() })?)?;
            }
        }
        let pack = copy.finish(layout, reserve)?;
        sys::sync_dir(&layout.packs()).in_store(&layout.packs())?;
        Ok(pack)
    }

    /// Removes the links, once all is copied.
    pub fn end(layout: &Layout) -> Result<()> {
        Pack::list_borrowed(layout)?.iter().try_for_each(|pack| pack.remove(layout))?;
        sys::sync_dir(&layout.packs()).in_store(&layout.packs())?;
        layout.discard(ROWS_FILE)
    }
}
