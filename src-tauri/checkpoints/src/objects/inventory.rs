use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::sync::Arc;

use super::blob::Blob;
use super::loan::Loan;
use super::pack::{self, Builder, Pack};
use super::unstored::UnstoredObject;
use super::{Layout, index, list, seal, sealed_size};
use crate::error::{InStore, Result};
use crate::id::{IdSet, ObjectId};
use crate::limits::Cancel;
use crate::sys::{self, if_present};

/// Which objects the store holds. A capture writes only the others, so this must never claim a lost one.
#[derive(Default)]
pub struct Inventory {
    pub packs: BTreeSet<Pack>,
    pub loose: BTreeSet<ObjectId>,
    pub loan: Option<Loan>,
    pub ids: IdSet,
    /// If not, it is good only for a preview.
    pub is_checked: bool,
}

/// What a batch added.
#[derive(Default)]
pub struct Written {
    pub ids: IdSet,
    pub packs: Vec<Pack>,
    pub loose: Vec<ObjectId>,
    pub loan: Option<Loan>,
    pub previewed: Vec<Arc<UnstoredObject>>,
}

impl Inventory {
    /// Lists the store, checking files that are not sealed, or with `check_all` every file, and saving what it can
    /// from damaged ones.
    pub fn take(layout: &Layout, check_all: bool, cancel: &Cancel) -> Result<Self> {
        layout.prepare()?;
        let mut inventory = Self { is_checked: true, ..Self::default() };
        for pack in Pack::list(layout)? {
            cancel.check()?;
            let trusted = !check_all && is_sealed(layout, &pack) && inventory.add_pack(layout, &pack)?;
            if !trusted && let Some(sound) = mend(layout, pack)? {
                inventory.add_pack(layout, &sound)?;
            }
        }
        for id in list_loose(layout)? {
            cancel.check()?;
            if (!check_all && sealed_size(&layout.loose(id)).is_some()) || check_loose(layout, id)? {
                inventory.loose.insert(id);
                inventory.ids.insert(id);
            }
        }
        inventory.loan = Loan::resume(layout, &mut inventory.ids)?;
        Ok(inventory)
    }

    /// Lists the store as it is, and neither mends nor writes anything.
    pub fn list(layout: &Layout) -> Result<Self> {
        let mut inventory = Self { packs: Pack::list(layout)?, loose: list_loose(layout)?, ..Self::default() };
        inventory.ids.extend(&inventory.loose);
        for pack in inventory.packs.clone() {
            inventory.add_pack(layout, &pack)?;
        }
        // Only for its ids. Copying is left to an inventory that is checked.
        Loan::resume(layout, &mut inventory.ids)?;
        Ok(inventory)
    }

    /// Whether the store's files are still the ones that were listed.
    pub fn is_current(&self, layout: &Layout) -> bool {
        let is_untouched = || {
            layout.packs().is_dir()
                && self.packs.iter().all(|pack| is_sealed(layout, pack))
                && self.loose.iter().all(|&id| sealed_size(&layout.loose(id)).is_some())
        };
        Pack::list(layout).is_ok_and(|packs| packs == self.packs) && (!self.is_checked || is_untouched())
    }

    pub fn has(&self, id: ObjectId) -> bool {
        self.ids.contains(&id)
    }

    /// Returns a preview's objects, which last only as long as something holds them.
    pub fn add(&mut self, written: Written) -> Vec<Arc<UnstoredObject>> {
        self.packs.extend(written.packs);
        self.loose.extend(written.loose);
        self.loan = self.loan.take().or(written.loan);
        if self.ids.is_empty() {
            self.ids = written.ids;
        } else {
            self.ids.extend(written.ids);
        }
        written.previewed
    }

    /// Returns false if the index cannot be read.
    fn add_pack(&mut self, layout: &Layout, pack: &Pack) -> Result<bool> {
        let Some(index) = pack.read_index(layout)? else { return Ok(false) };
        self.ids.extend(index.slots.iter().map(|slot| slot.id));
        self.packs.insert(pack.clone());
        Ok(true)
    }
}

fn list_loose(layout: &Layout) -> Result<BTreeSet<ObjectId>> {
    let (objects, mut ids) = (layout.0.join("objects"), BTreeSet::new());
    for prefix in list(&objects)?.iter().filter(|name| name.len() == 2) {
        ids.extend(list(&objects.join(prefix))?.iter().filter_map(|rest| ObjectId::from_hex(&(prefix.clone() + rest))));
    }
    Ok(ids)
}

fn is_sealed(layout: &Layout, pack: &Pack) -> bool {
    sealed_size(&pack.data_path(layout)).is_some() && sealed_size(&pack.index_path(layout)).is_some()
}

/// Checks a pack, and returns the sound one that holds what is left of it.
fn mend(layout: &Layout, pack: Pack) -> Result<Option<Pack>> {
    let data = pack.read_data(layout)?;
    let sound = match pack.read_index(layout)? {
        Some(index) if index.matches(&data) => Some(pack.clone()),
        Some(index) => {
            let mut saved = Builder::default();
            for slot in &index.slots {
                if let Some(entry) = slot.entry(&data).filter(|entry| !pack::is_delta(entry)) {
                    saved.push(layout, slot.id, entry)?;
                }
            }
            tracing::warn!("{} is damaged; keeping its sound objects", pack.data_path(layout).display());
            saved.finish(layout, 0)?
        }
        None => index_again(layout, &data)?,
    };
    if let Some(sound) = &sound {
        for path in [sound.data_path(layout), sound.index_path(layout)] {
            File::open(&path).and_then(|file| seal(&file).and_then(|()| file.sync_all())).in_store(&path)?;
        }
        sys::sync_dir(&layout.packs()).in_store(&layout.packs())?;
    }
    if sound.as_ref() != Some(&pack) {
        pack.remove(layout)?;
    }
    Ok(sound)
}

/// Returns `None` if the pack is damaged too. A sound one is never given up, whatever else fails.
fn index_again(layout: &Layout, data: &[u8]) -> Result<Option<Pack>> {
    if index::checked(data).is_none() {
        return Ok(None);
    }
    let mut indexer = git2::Indexer::new(None, &layout.packs(), 0o600, false).in_store(&layout.packs())?;
    indexer.write_all(data).in_store(&layout.packs())?;
    Ok(Some(Pack(format!("pack-{}", indexer.commit().in_store(&layout.packs())?))))
}

/// Seals a sound loose object, and removes a damaged one.
fn check_loose(layout: &Layout, id: ObjectId) -> Result<bool> {
    let path = layout.loose(id);
    match Blob::open_loose(&path, id).and_then(|blob| blob.copy_to(io::sink())) {
        Ok(()) => File::open(&path).and_then(|file| seal(&file)).map(|()| true).in_store(&path),
        // An error from the system says nothing about the content.
        Err(error) if error.raw_os_error().is_some() => Err(error).in_store(&path),
        Err(_) => if_present(fs::remove_file(&path)).map(|_| false).in_store(&path),
    }
}
