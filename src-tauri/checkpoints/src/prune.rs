//! Frees the space of objects that no kept checkpoint needs, while captures go on.

use std::collections::HashSet;
use std::fs;

use bstr::BString;
use parking_lot::MutexGuard;

use crate::error::{Error, InStore, Result, if_present};
use crate::format;
use crate::id::{CheckpointId, IdSet, Kind, ObjectId};
use crate::objects::pack::{self, Builder, Pack};
use crate::objects::{Inventory, Reader};
use crate::store::{State, Store};
use crate::sys;

/// Each checkpoint adds a small pack, and every pack slows reading a little.
const MOST_SMALL_PACKS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Pruning {
    /// Whether to keep the latest capture too, which keeps the next one quick.
    pub keep_latest: bool,
    /// Whether to rewrite a pack for any garbage in it, rather than only for a fair share.
    pub thorough: bool,
}

/// The checkpoints that are kept, and all their objects.
#[derive(Default)]
struct Live {
    roots: HashSet<CheckpointId>,
    objects: IdSet,
}

impl Store {
    /// Removes everything but the checkpoints that `keep` returns and those that are held.
    ///
    /// `keep` is asked once the held ones are known, so a checkpoint that its holder records and then lets go of is
    /// never missed. If it returns `None`, nothing is removed. Run one pruning of a store at a time.
    pub fn prune(&self, pruning: Pruning, keep: impl FnOnce() -> Option<Vec<CheckpointId>>) -> Result<()> {
        let mut state = self.state.lock();
        self.take_stock(&mut state)?;
        if !pruning.keep_latest {
            self.forget_cache(&mut state)?;
        }
        let mut roots: Vec<CheckpointId> =
            state.leases.iter().filter_map(|lease| lease.upgrade()).map(|id| *id).collect();
        roots.extend(state.last.as_ref().map(|(_, id)| *id));
        state.since_pruning_began = Some(Vec::new());
        let stored = state.inventory.as_ref().map(|inventory| inventory.ids.clone()).unwrap_or_default();
        drop(state);

        let swept = keep().map_or(Ok(()), |kept| {
            let mut live = Live::default();
            Reader::with(&self.layout, |reader| live.mark(reader, &stored, roots.into_iter().chain(kept)))?;
            drop(stored);
            self.sweep(pruning, &mut live)
        });
        self.state.lock().since_pruning_began = None;
        if let Err(Error::Damaged { .. }) = swept {
            self.repair()?;
        }
        swept
    }

    fn sweep(&self, pruning: Pruning, live: &mut Live) -> Result<()> {
        let mut removed = false;
        let packs = self.step(live, |inventory, live| {
            self.layout.retain_refs(|id| live.roots.contains(&id))?;
            for id in inventory.loose.extract_if(.., |id| !live.objects.contains(id)) {
                inventory.ids.remove(&id);
                removed = true;
                if_present(fs::remove_file(self.layout.loose(id))).in_store(&self.layout.0)?;
            }
            Ok(inventory.packs.clone())
        })?;

        let (mut wasteful, mut small) = (Vec::new(), Vec::new());
        for pack in packs {
            let Some(index) = pack.read_index(&self.layout)? else { continue };
            let all: usize = index.slots.iter().map(|slot| slot.bytes.len()).sum();
            let kept =
                index.slots.iter().filter(|slot| live.objects.contains(&slot.id)).map(|slot| slot.bytes.len()).sum();
            if kept < all && (pruning.thorough || all - kept > all / 8) {
                wasteful.push((kept, pack));
            } else if all < pack::FULL_BYTES / 4 {
                small.push((kept, pack));
            }
        }
        removed |= !wasteful.is_empty();
        if small.len() > MOST_SMALL_PACKS {
            wasteful.extend(small);
        }
        // The emptiest first, so that on a full disk each step makes room for the next.
        wasteful.sort();
        let mut group = Vec::new();
        let mut group_bytes = 0;
        for (position, (kept, pack)) in wasteful.iter().enumerate() {
            group.push(pack.clone());
            group_bytes += kept;
            let is_complete =
                |(next, _): &(usize, Pack)| (group_bytes == 0 && *next > 0) || group_bytes + next > pack::FULL_BYTES;
            if wasteful.get(position + 1).is_none_or(is_complete) {
                self.step(live, |inventory, live| self.rewrite(inventory, live, &group))?;
                (group, group_bytes) = (Vec::new(), 0);
            }
        }
        // The saved cache may name objects that are now gone, which would void it.
        if removed { self.save_cache(1) } else { Ok(()) }
    }

    /// Runs a short piece of the sweep with captures held up, and with those made so far counted as live.
    fn step<T>(&self, live: &mut Live, work: impl FnOnce(&mut Inventory, &Live) -> Result<T>) -> Result<T> {
        let mut state = self.state.lock();
        self.take_stock(&mut state)?;
        let State { inventory, since_pruning_began, .. } = &mut *state;
        let stock = inventory.get_or_insert_default();
        let newer = since_pruning_began.replace(Vec::new()).unwrap_or_default();
        let result =
            Reader::with(&self.layout, |reader| live.mark(reader, &stock.ids, newer)).and_then(|()| work(stock, live));
        if result.is_err() {
            *inventory = None;
        }
        MutexGuard::unlock_fair(state);
        result
    }

    /// Replaces the packs with one that holds their live objects.
    fn rewrite(&self, inventory: &mut Inventory, live: &Live, packs: &[Pack]) -> Result<()> {
        let damaged = || Error::Damaged { path: BString::default() };
        let (mut merged, mut copied, mut replaced) = (Builder::default(), IdSet::default(), Vec::new());
        for pack in packs.iter().filter(|pack| inventory.packs.contains(pack)) {
            let index = pack.read_index(&self.layout)?.ok_or_else(damaged)?;
            let (kept, dead): (Vec<_>, Vec<_>) = index.slots.iter().partition(|slot| live.objects.contains(&slot.id));
            let data = if kept.is_empty() { Vec::new() } else { pack.read_data(&self.layout)? };
            let entries: Vec<_> =
                kept.iter().map(|slot| slot.entry(&data).ok_or_else(damaged)).collect::<Result<_>>()?;
            // Somebody let git repack the store. Such a pack stays until all of it is garbage.
            if data.len() > 4 * pack::FULL_BYTES || entries.iter().any(|entry| pack::is_delta(entry)) {
                continue;
            }
            for (slot, entry) in kept.iter().zip(entries).filter(|(slot, _)| copied.insert(slot.id)) {
                merged.push(&self.layout, slot.id, entry)?;
            }
            for slot in dead {
                inventory.ids.remove(&slot.id);
            }
            replaced.push(pack);
        }
        let merged = merged.finish(&self.layout, 0)?;
        sys::sync_dir(&self.layout.packs()).in_store(&self.layout.packs())?;
        for pack in replaced.into_iter().filter(|&pack| Some(pack) != merged.as_ref()) {
            inventory.packs.remove(pack);
            pack.remove(&self.layout)?;
        }
        inventory.packs.extend(merged);
        Ok(())
    }
}

impl Live {
    fn mark(&mut self, reader: &Reader, stored: &IdSet, roots: impl IntoIterator<Item = CheckpointId>) -> Result<()> {
        let mut trees: Vec<ObjectId> =
            roots.into_iter().filter(|&root| self.roots.insert(root)).map(|root| root.0).collect();
        while let Some(tree) = trees.pop() {
            // A tree that was lost is left unmarked, so that it is followed should a capture store it again.
            if !stored.contains(&tree) || !self.objects.insert(tree) {
                continue;
            }
            // Without this tree there is no knowing what is safe to remove.
            let damaged = || Error::Damaged { path: BString::default() };
            for (kind, id) in format::children(&reader.read(tree).ok_or_else(damaged)?).ok_or_else(damaged)? {
                match kind {
                    Kind::Tree => trees.push(id),
                    Kind::Blob => drop(self.objects.insert(id)),
                }
            }
        }
        Ok(())
    }
}
