use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};

use super::batch::Written;
use super::pack::{self, Builder, Pack};
use super::{Layout, list, reader, seal, sealed_size};
use crate::error::{InStore, Result, if_present};
use crate::id::{IdSet, ObjectId};
use crate::sys;

/// Which objects the store holds. A capture writes only the others, so this must never claim a lost one.
#[derive(Default)]
pub struct Inventory {
    pub packs: BTreeSet<Pack>,
    pub loose: BTreeSet<ObjectId>,
    pub ids: IdSet,
}

impl Inventory {
    /// Lists the store, checking files that are not sealed, or with `check_all` every file, and saving what it can
    /// from damaged ones.
    pub fn take(layout: &Layout, check_all: bool) -> Result<Self> {
        layout.prepare()?;
        let mut inventory = Self::default();
        for pack in list_packs(layout)? {
            let trusted = !check_all && is_sealed(layout, &pack) && inventory.add_pack(layout, &pack)?;
            if !trusted && let Some(sound) = mend(layout, pack)? {
                inventory.add_pack(layout, &sound)?;
            }
        }
        let objects = layout.0.join("objects");
        for prefix in list(&objects)?.iter().filter(|name| name.len() == 2) {
            for id in
                list(&objects.join(prefix))?.iter().filter_map(|rest| ObjectId::from_hex(&(prefix.clone() + rest)))
            {
                if (!check_all && sealed_size(&layout.loose(id)).is_some()) || check_loose(layout, id)? {
                    inventory.loose.insert(id);
                    inventory.ids.insert(id);
                }
            }
        }
        Ok(inventory)
    }

    /// Whether the store's files are still the ones that were listed.
    pub fn is_current(&self, layout: &Layout) -> bool {
        layout.packs().is_dir()
            && list_packs(layout).is_ok_and(|packs| packs == self.packs)
            && self.packs.iter().all(|pack| is_sealed(layout, pack))
            && self.loose.iter().all(|&id| sealed_size(&layout.loose(id)).is_some())
    }

    pub fn has(&self, id: ObjectId) -> bool {
        self.ids.contains(&id)
    }

    pub fn add(&mut self, written: Written) {
        self.packs.extend(written.packs);
        self.loose.extend(written.loose);
        self.ids.extend(written.ids);
    }

    /// Returns false if the index cannot be read.
    fn add_pack(&mut self, layout: &Layout, pack: &Pack) -> Result<bool> {
        let Some(index) = pack.read_index(layout)? else { return Ok(false) };
        self.ids.extend(index.slots.iter().map(|slot| slot.id));
        self.packs.insert(pack.clone());
        Ok(true)
    }
}

pub(super) fn list_packs(layout: &Layout) -> Result<BTreeSet<Pack>> {
    let stem = |name: &String| name.strip_suffix(".pack").or(name.strip_suffix(".idx")).map(|stem| Pack(stem.into()));
    Ok(list(&layout.packs())?.iter().filter_map(stem).collect())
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
    if pack::checked(data).is_none() {
        return Ok(None);
    }
    let mut indexer = git2::Indexer::new(None, &layout.packs(), 0o600, false).in_store(&layout.packs())?;
    indexer.write_all(data).in_store(&layout.packs())?;
    Ok(Some(Pack(format!("pack-{}", indexer.commit().in_store(&layout.packs())?))))
}

/// Seals a sound loose object, and removes a damaged one.
fn check_loose(layout: &Layout, id: ObjectId) -> Result<bool> {
    let path = layout.loose(id);
    match reader::open_loose(&path, id).and_then(|blob| blob.copy_to(io::sink())) {
        Ok(()) => File::open(&path).and_then(|file| seal(&file)).map(|()| true).in_store(&path),
        // An error from the system says nothing about the content.
        Err(error) if error.raw_os_error().is_some() => Err(error).in_store(&path),
        Err(_) => if_present(fs::remove_file(&path)).map(|_| false).in_store(&path),
    }
}
