//! Frees the space of objects that no kept checkpoint needs, while captures go on.

use std::collections::HashSet;
use std::fs;

use bstr::BString;
use parking_lot::{MutexGuard, RwLockWriteGuard};

use crate::error::{Error, InStore, Result};
use crate::id::{CheckpointId, IdSet, Kind, ObjectId};
use crate::lease::Checkpoint;
use crate::limits::Cancel;
use crate::objects::pack::{self, Builder, Pack};
use crate::objects::{INDEX_BYTES_AN_OBJECT, Inventory, Reader};
use crate::store::{State, Store};
use crate::sys::{self, if_present};
use crate::tree;

/// Each checkpoint adds a small pack, and every pack slows reading a little.
const MOST_SMALL_PACKS: usize = 24;
/// Between prunings, the packs under one of these sizes are joined when there are too many. With two sizes, a capture
/// seldom pays for copying what was joined before.
const JOINED_UNDER_BYTES: [u64; 2] = [128 << 10, 1 << 20];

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
    /// Removes everything but the checkpoints that `keep` returns, those that are held, and what an open restore needs.
    ///
    /// `keep` is asked once the held ones are known, so a checkpoint that its holder records and then lets go of is
    /// never missed. If it returns `None`, nothing is removed. Run one pruning of a store at a time.
    pub fn prune(&self, pruning: Pruning, keep: impl FnOnce() -> Option<Vec<CheckpointId>>) -> Result<()> {
        let never = Cancel::default();
        let mut state = self.state.lock();
        self.take_stock(&mut state, false, &never)?;
        if !pruning.keep_latest {
            self.forget_cache(&mut state)?;
        }
        let held = self.leases.lock().begin_pruning();
        let mut roots: Vec<CheckpointId> = held.iter().map(Checkpoint::id).collect();
        roots.extend(state.last.as_ref().map(|(_, id)| *id));
        let stored = state.inventory.as_ref().map(|inventory| inventory.ids.clone()).unwrap_or_default();
        drop(state);

        // A restore that begins later holds its checkpoints, so only one that is open now needs its journal read.
        let swept = self.needs_of_open_restore().and_then(|(present, blobs)| {
            let Some(kept) = keep() else { return Ok(()) };
            let mut live = Live { objects: blobs, ..Live::default() };
            let roots = roots.into_iter().chain(present).chain(kept);
            Reader::with(&self.objects, &never, |reader| live.mark(reader, &stored, roots))?;
            drop((stored, held));
            self.sweep(pruning, &mut live)
        });
        self.leases.lock().since_pruning_began = None;
        if let Err(Error::Damaged { .. }) = swept {
            self.repair(&never)?;
        }
        swept
    }

    /// About the disk space that these checkpoints alone would take after a thorough pruning.
    pub fn bytes_of(&self, checkpoints: &[CheckpointId]) -> Result<u64> {
        self.read(|reader| {
            let (inventory, mut live) = (Inventory::list(self.layout())?, Live::default());
            live.mark(reader, &inventory.ids, checkpoints.iter().copied())?;
            let mut bytes = 0;
            for &id in inventory.loose.iter().filter(|id| live.objects.remove(id)) {
                bytes += fs::metadata(self.layout().loose(id)).map_or(0, |file| file.len());
            }
            for pack in &inventory.packs {
                let slots = pack.read_index(self.layout())?.into_iter().flat_map(|index| index.slots);
                let kept = slots.filter(|slot| live.objects.remove(&slot.id));
                bytes += kept.map(|slot| slot.bytes.len() as u64 + INDEX_BYTES_AN_OBJECT).sum::<u64>();
            }
            Ok(bytes)
        })
    }

    /// Keeps the packs few while captures follow one another with no pause for a pruning. It removes no object.
    pub(crate) fn join_small_packs(&self, state: &mut State) {
        let is_pruning = self.leases.lock().since_pruning_began.is_some();
        let Some(inventory) =
            state.inventory.as_mut().filter(|stock| stock.packs.len() > MOST_SMALL_PACKS && !is_pruning)
        else {
            return;
        };
        let size = |pack: &Pack| Some((pack.clone(), fs::metadata(pack.data_path(self.layout())).ok()?.len()));
        let sizes: Vec<_> = inventory.packs.iter().filter_map(size).collect();
        let under =
            |from, to| sizes.iter().filter(move |(_, size)| (from..to).contains(size)).map(|(pack, _)| pack.clone());
        let [tiny, small] = JOINED_UNDER_BYTES;
        let crowd = [under(0, tiny), under(tiny, small)]
            .map(Vec::from_iter)
            .into_iter()
            .find(|packs| packs.len() > MOST_SMALL_PACKS);
        let Some(mut packs) = crowd else { return };
        // A reader is not kept waiting. The next capture tries again.
        let Some(_moving) = self.objects.try_lock_to_move() else { return };
        packs.truncate(4 * MOST_SMALL_PACKS);
        if let Err(error) = self.rewrite(inventory, &|_| true, &packs) {
            tracing::warn!("small packs are left to the next pruning: {error}");
            state.inventory = None;
        }
    }

    fn sweep(&self, pruning: Pruning, live: &mut Live) -> Result<()> {
        let mut removed = false;
        let packs = self.step(live, |inventory, live| {
            self.layout().retain_refs(|id| live.roots.contains(&id))?;
            for id in inventory.loose.extract_if(.., |id| !live.objects.contains(id)) {
                inventory.ids.remove(&id);
                removed = true;
                if_present(fs::remove_file(self.layout().loose(id))).in_store(self.directory())?;
            }
            inventory.loan.iter_mut().for_each(|loan| loan.keep_only(&live.objects, &mut inventory.ids));
            Ok(inventory.packs.clone())
        })?;

        let (mut wasteful, mut small) = (Vec::new(), Vec::new());
        for pack in packs {
            let Some(index) = pack.read_index(self.layout())? else { continue };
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
                self.step(live, |inventory, live| self.rewrite(inventory, &|id| live.objects.contains(id), &group))?;
                (group, group_bytes) = (Vec::new(), 0);
            }
        }
        // The saved cache may name objects that are now gone, which would void it.
        if removed { self.save_cache(self.state.lock(), 1) } else { Ok(()) }
    }

    /// Runs a short piece of the sweep with captures held up, and with those made so far counted as live.
    fn step<T>(&self, live: &mut Live, work: impl FnOnce(&mut Inventory, &Live) -> Result<T>) -> Result<T> {
        let mut state = self.state.lock();
        let never = Cancel::default();
        self.take_stock(&mut state, false, &never)?;
        let moving = self.objects.lock_to_move(&never)?;
        let stock = state.inventory.get_or_insert_default();
        let newer = self.leases.lock().since_pruning_began.replace(Vec::new()).unwrap_or_default();
        let mark = |reader: &Reader| live.mark(reader, &stock.ids, newer.iter().map(Checkpoint::id));
        let result = Reader::with(&self.objects, &never, mark).and_then(|()| work(stock, live));
        if result.is_err() {
            state.inventory = None;
        }
        RwLockWriteGuard::unlock_fair(moving);
        MutexGuard::unlock_fair(state);
        result
    }

    /// Replaces the packs with one that holds their live objects.
    fn rewrite(&self, inventory: &mut Inventory, is_live: &dyn Fn(&ObjectId) -> bool, packs: &[Pack]) -> Result<()> {
        let (mut merged, mut copied, mut replaced) = (Builder::default(), IdSet::default(), Vec::new());
        for pack in packs.iter().filter(|pack| inventory.packs.contains(pack)) {
            let index = pack.read_index(self.layout())?.ok_or_else(damaged)?;
            let (kept, dead): (Vec<_>, Vec<_>) = index.slots.iter().partition(|slot| is_live(&slot.id));
            let data = if kept.is_empty() { Vec::new() } else { pack.read_data(self.layout())? };
            let entries: Vec<_> =
                kept.iter().map(|slot| slot.entry(&data).ok_or_else(damaged)).collect::<Result<_>>()?;
            // Somebody let git repack the store. Such a pack stays until all of it is garbage.
            if data.len() > 4 * pack::FULL_BYTES || entries.iter().any(|entry| pack::is_delta(entry)) {
                continue;
            }
            for (slot, entry) in kept.iter().zip(entries).filter(|(slot, _)| copied.insert(slot.id)) {
                merged.push(self.layout(), slot.id, entry)?;
            }
            for slot in dead {
                inventory.ids.remove(&slot.id);
            }
            replaced.push(pack);
        }
        let merged = merged.finish(self.layout(), 0)?;
        sys::sync_dir(&self.layout().packs()).in_store(&self.layout().packs())?;
        for pack in replaced.into_iter().filter(|&pack| Some(pack) != merged.as_ref()) {
            inventory.packs.remove(pack);
            pack.remove(self.layout())?;
        }
        inventory.packs.extend(merged);
        Ok(())
    }
}

fn damaged() -> Error {
    Error::Damaged { path: BString::default() }
}

impl Live {
    fn read_unmarked(&self, reader: &Reader, stored: &IdSet, tree: ObjectId) -> Result<Option<Vec<u8>>> {
        if self.objects.contains(&tree) {
            Ok(None)
        } else if stored.contains(&tree) {
            // Without this tree there is no knowing what is safe to remove.
            reader.read(tree).map(Some).ok_or_else(damaged)
        } else {
            Ok(reader.is_unstored(tree).then(|| reader.read(tree)).flatten())
        }
    }

    fn mark(&mut self, reader: &Reader, stored: &IdSet, roots: impl IntoIterator<Item = CheckpointId>) -> Result<()> {
        let mut trees: Vec<ObjectId> = Vec::new();
        for root in roots {
            self.roots.insert(root);
            trees.push(root.0);
        }
        while let Some(tree) = trees.pop() {
            // A preview's trees name stored objects too. A tree that was lost is left unmarked, so that it is followed
            // should a capture store it again.
            let Some(content) = self.read_unmarked(reader, stored, tree)? else {
                continue;
            };
            self.objects.insert(tree);
            for (kind, id) in tree::children(&content).ok_or_else(damaged)? {
                match kind {
                    Kind::Tree => trees.push(id),
                    Kind::Blob => drop(self.objects.insert(id)),
                }
            }
        }
        Ok(())
    }
}
