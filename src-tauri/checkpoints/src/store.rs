//! One folder's checkpoints: what is known of them in memory, and the locks around that.
//!
//! The locks are taken in this order: `state`, the one in `objects`, `leases`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use std::{fs, io};

use bstr::BString;
use parking_lot::{Mutex, MutexGuard};

use crate::cache::Folder;
use crate::error::{InStore, Result};
use crate::id::CheckpointId;
use crate::ignore::Repositories;
use crate::lease::{Checkpoint, Leases};
use crate::limits::{Cancel, Limits};
use crate::objects::{Batch, Donor, Inventory, Layout, Loan, Objects, Reader};
use crate::sys::{self, Stamp, if_present};
use crate::watch::{Listener, Watcher};

const CACHE_FILE: &str = "cache-1";

pub struct Store {
    pub(crate) folder: PathBuf,
    /// For a store of one file, its name in the folder.
    pub(crate) only: Option<BString>,
    pub(crate) objects: Objects,
    /// Respool's data directory, if it is inside the folder.
    pub(crate) own_data: Option<BString>,
    /// Held by whatever adds or removes objects, for as long as that takes.
    pub(crate) state: Mutex<State>,
    pub(crate) leases: Mutex<Leases>,
    pub(crate) repositories: Repositories,
    pub(crate) listener: OnceLock<Listener>,
    #[cfg(test)]
    pub(crate) faults: crate::restore::Faults,
}

#[derive(Default)]
pub(crate) struct State {
    pub inventory: Option<Inventory>,
    /// The last walk that was stored, and the checkpoint that it made. The store has every object that it names.
    pub last: Option<(Arc<Folder>, CheckpointId)>,
    /// The last walk of all, if it was a preview's. It names objects that the store lacks.
    pub previewed: Option<(Arc<Folder>, Checkpoint)>,
    /// When the walk in `last` began, if it checked every file and none has been tried since.
    pub full_walk_began: Option<Instant>,
    /// Files read since the cache was last saved.
    pub unsaved: u64,
    pub watcher: Option<Watcher>,
    /// The mount that the watcher's folder is on.
    pub watched_mount: Option<u64>,
    /// When the folder was found to have too many files, with the stamps that would show a remedy.
    pub overfull: Option<(Instant, [Option<Stamp>; 2])>,
}

/// The files and symlinks of a checkpoint.
pub struct Files(Arc<Folder>);

impl Files {
    /// Passes over a path that is not text.
    pub fn each(&self, visit: &mut dyn FnMut(&str)) {
        self.0.each_file(&mut String::new(), visit);
    }
}

impl Store {
    /// Touches nothing yet. `directory` is the store's own, and lies in `data_directory`, which is never captured.
    /// All three paths must have their symlinks resolved.
    pub fn new(folder: &Path, directory: &Path, data_directory: &Path) -> Arc<Self> {
        Arc::new(Self::of_folder(folder, directory, data_directory))
    }

    /// A store whose checkpoints hold only `file`, under its name, whatever the ignore rules say.
    ///
    /// The symlinks among its parents must be resolved already, since none is followed.
    pub fn of_file(file: &Path, directory: &Path, data_directory: &Path) -> Arc<Self> {
        let name = BString::from(sys::as_bytes(file.file_name().unwrap_or_default().as_ref()).into_owned());
        let own_data = file.starts_with(data_directory).then(|| name.clone());
        let parent = Self::of_folder(file.parent().unwrap_or(file), directory, data_directory);
        Arc::new(Self { only: Some(name), own_data, ..parent })
    }

    fn of_folder(folder: &Path, directory: &Path, data_directory: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            only: None,
            objects: Objects::new(directory),
            own_data: data_directory.strip_prefix(folder).ok().map(|inside| sys::as_bytes(inside).into_owned().into()),
            state: Mutex::default(),
            leases: Mutex::default(),
            repositories: Repositories::default(),
            listener: OnceLock::new(),
            #[cfg(test)]
            faults: Default::default(),
        }
    }

    /// `listener` is called for each change that the watcher hears of, and must not block. Give it before any capture.
    pub fn listen(&self, listener: impl Fn() + Send + Sync + 'static) {
        self.listener.get_or_init(|| Arc::new(listener));
    }

    /// Saves what the next run needs to be quick, and gives up the memory and the watches. Does nothing if busy.
    pub fn rest(&self) -> Result<()> {
        if self.state.is_locked() {
            return Ok(());
        }
        self.save_cache(self.state.lock(), 1)?;
        let mut state = self.state.lock();
        if self.leases.lock().since_pruning_began.is_none() {
            *state = State::default();
            self.repositories.forget();
            self.objects.indexes.forget();
        }
        Ok(())
    }

    /// Those of the latest checkpoint or preview, if it is in memory.
    pub fn last_files(&self) -> Option<Files> {
        self.state.lock().last_walk().cloned().map(Files)
    }

    /// The disk space that the store takes. Borrowed packs are the project's, and may hold a long history.
    pub fn bytes(&self) -> Result<u64> {
        fn sum(path: &Path) -> io::Result<u64> {
            let Some(metadata) = if_present(fs::symlink_metadata(path))? else { return Ok(0) };
            if !metadata.is_dir() {
                return Ok(metadata.len());
            }
            let own = |entry: fs::DirEntry| if Loan::owns(&entry.file_name()) { Ok(0) } else { sum(&entry.path()) };
            if_present(fs::read_dir(path))?.into_iter().flatten().map(|entry| own(entry?)).sum()
        }
        sum(self.directory()).in_store(self.directory())
    }

    /// Keeps a checkpoint from being pruned, or a preview from being forgotten, without checking that it is there.
    pub fn hold(&self, id: CheckpointId) -> Checkpoint {
        let root = self.objects.unstored.get(id.0);
        self.leases.lock().hold(id, root)
    }

    /// The bare git repository.
    pub fn directory(&self) -> &Path {
        &self.layout().0
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.objects.layout
    }

    pub(crate) fn lock(&self, cancel: &Cancel) -> Result<MutexGuard<'_, State>> {
        cancel.wait_for(|patience| self.state.try_lock_for(patience))
    }

    /// Makes the inventory agree with the disk, and the cache with the inventory. For a `preview`, mends nothing.
    pub(crate) fn take_stock(&self, state: &mut State, preview: bool, cancel: &Cancel) -> Result<()> {
        let suffices = |inventory: &Inventory| (preview || inventory.is_checked) && inventory.is_current(self.layout());
        if state.inventory.as_ref().is_some_and(suffices) {
            return Ok(());
        }
        let _moving = if preview { None } else { Some(self.objects.lock_to_move(cancel)?) };
        self.recount(
            state,
            |layout| if preview { Inventory::list(layout) } else { Inventory::take(layout, false, cancel) },
        )
    }

    fn recount(&self, state: &mut State, count: impl FnOnce(&Layout) -> Result<Inventory>) -> Result<()> {
        state.inventory = None;
        self.objects.indexes.forget();
        let inventory = count(self.layout())?;
        // A cache that cannot be read costs only time.
        let saved = || self.layout().load(CACHE_FILE).ok().flatten().map(|(root, id)| (root, CheckpointId(id)));
        state.last = state.last.take().or_else(saved).filter(|(root, _)| root.is_backed_by(&|id| inventory.has(id)));
        let is_readable = |id| inventory.has(id) || self.objects.unstored.get(id).is_some();
        if state.previewed.take_if(|(root, _)| !root.is_backed_by(&is_readable)).is_some() {
            // It knows only what changed since that preview.
            state.watcher = None;
        }
        state.inventory = Some(inventory);
        Ok(())
    }

    /// Checks every stored byte and drops what is damaged. Returns whether anything was.
    pub(crate) fn repair(&self, cancel: &Cancel) -> Result<bool> {
        let mut state = self.lock(cancel)?;
        let _moving = self.objects.lock_to_move(cancel)?;
        let files = |state: &State| state.inventory.as_ref().map(|stock| (stock.packs.clone(), stock.ids.len()));
        let before = files(&state);
        self.recount(&mut state, |layout| Inventory::take(layout, true, cancel))?;
        Ok(files(&state) != before)
    }

    /// Saves the cache if that saves the next run from reading at least `files` files.
    pub(crate) fn save_cache(&self, mut state: MutexGuard<'_, State>, files: u64) -> Result<()> {
        let Some((root, id)) = state.last.clone().filter(|_| state.unsaved >= files) else { return Ok(()) };
        state.unsaved = 0;
        drop(state);
        self.layout().save(CACHE_FILE, &(root, id.0))
    }

    pub(crate) fn forget_cache(&self, state: &mut State) -> Result<()> {
        (state.last, state.previewed, state.watcher) = (None, None, None);
        self.layout().discard(CACHE_FILE)
    }

    /// Has the next walk read this file again.
    pub(crate) fn invalidate(&self, path: &[u8]) {
        let State { last, previewed, .. } = &mut *self.state.lock();
        for root in last.iter_mut().map(|(root, _)| root).chain(previewed.iter_mut().map(|(root, _)| root)) {
            *root = Arc::new(root.invalidating(path));
        }
    }

    /// Stores, or previews, checkpoints that `work` makes without a walk.
    pub(crate) fn write<Ids: IntoIterator<Item = CheckpointId>>(
        &self,
        limits: &Limits,
        work: impl FnOnce(&Batch, &Reader) -> Result<Ids>,
    ) -> Result<Vec<Checkpoint>> {
        let mut state = self.lock(&limits.cancel)?;
        self.take_stock(&mut state, limits.preview, &limits.cancel)?;
        let inventory = state.inventory.get_or_insert_default();
        let batch = Batch::new(&self.objects, inventory, Donor::default(), limits);
        let ids = Reader::with(&self.objects, &limits.cancel, |reader| work(&batch, reader))?;
        let _previewed = inventory.add(batch.finish()?);
        ids.into_iter().map(|id| self.publish(id, limits)).collect()
    }

    /// As [`Self::write`], for one checkpoint.
    pub(crate) fn write_one(
        &self,
        limits: &Limits,
        work: impl FnOnce(&Batch, &Reader) -> Result<CheckpointId>,
    ) -> Result<Checkpoint> {
        Ok(self.write(limits, |batch, reader| Ok([work(batch, reader)?]))?.remove(0))
    }

    /// Holds a checkpoint whose batch has finished, and gives it a ref unless it is a preview.
    pub(crate) fn publish(&self, id: CheckpointId, limits: &Limits) -> Result<Checkpoint> {
        if !limits.preview {
            self.layout().add_ref(id)?;
        }
        Ok(self.hold(id))
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        self.objects.read(&Cancel::default(), work)
    }
}

impl State {
    /// The walk since which the watcher has listened.
    pub fn last_walk(&self) -> Option<&Arc<Folder>> {
        self.previewed.as_ref().map(|(root, _)| root).or(self.last.as_ref().map(|(root, _)| root))
    }
}
