//! One folder's checkpoints.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};
use std::{fs, io};

use bstr::BString;
use parking_lot::Mutex;

use crate::cache::Folder;
use crate::error::{Error, InStore, Result, if_present};
use crate::format::{self, Root, Skipped};
use crate::id::CheckpointId;
use crate::ignore::Repositories;
use crate::objects::{Batch, Donor, Inventory, Layout, Reader};
use crate::sys::{self, Stamp};
use crate::walk::{Walk, Walked};
use crate::watch::{Listener, Watcher};

const CACHE_FILE: &str = "cache-1";
/// How long to wait for the watcher before walking instead.
const WATCHER_PATIENCE: Duration = Duration::from_millis(100);
/// How long a folder found to have too many files is taken at its word, rather than counted for every turn.
const OVERFULL_FOR: Duration = Duration::from_secs(300);

pub struct Store {
    pub(crate) folder: PathBuf,
    pub(crate) layout: Layout,
    /// Respool's data directory, if it is inside the folder.
    own_data: Option<BString>,
    pub(crate) state: Mutex<State>,
    listener: OnceLock<Listener>,
    #[cfg(test)]
    pub(crate) faults: crate::restore::Faults,
}

#[derive(Default)]
pub(crate) struct State {
    pub inventory: Option<Inventory>,
    /// The last walk, and the checkpoint that it made.
    pub last: Option<(Arc<Folder>, CheckpointId)>,
    pub leases: Vec<Weak<CheckpointId>>,
    /// While a pruning runs, every checkpoint that is made or leased.
    pub since_pruning_began: Option<Vec<CheckpointId>>,
    /// Files read since the cache was last saved.
    pub unsaved: u64,
    repositories: Repositories,
    watcher: Option<Watcher>,
    overfull: Option<(Instant, [Option<Stamp>; 2])>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_file_bytes: u64,
    pub max_files: u64,
    /// A capture that would leave less than this free on the store's disk is not taken.
    pub reserve_bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Checks every file.
    Everywhere,
    /// Checks the folders that the watcher heard of, or every file on any doubt.
    WhereChanged,
}

/// How far a capture with no earlier one to go by has got, in files. The total is known once they are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
}

/// A checkpoint that is safely on disk. No pruning removes it while this is held.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    lease: Lease,
    /// Those that the user should be told of.
    pub skipped: Vec<Skipped>,
    /// Whether the watcher spared it a full walk.
    pub watched: bool,
}

/// The files and symlinks of a checkpoint.
pub struct Files(Arc<Folder>);

impl Files {
    /// Passes over a path that is not text.
    pub fn each(&self, visit: &mut dyn FnMut(&str)) {
        self.0.each_file(&mut String::new(), visit);
    }
}

type Lease = Arc<CheckpointId>;

impl Checkpoint {
    pub fn id(&self) -> CheckpointId {
        *self.lease
    }
}

impl Store {
    /// Touches nothing yet. `directory` is the store's own, and lies in `data_directory`, which is never captured.
    /// All three paths must have their symlinks resolved.
    pub fn new(folder: &Path, directory: &Path, data_directory: &Path) -> Arc<Self> {
        Arc::new(Self {
            folder: folder.to_owned(),
            layout: Layout(directory.to_owned()),
            own_data: data_directory.strip_prefix(folder).ok().map(|inside| sys::as_bytes(inside).into_owned().into()),
            state: Mutex::default(),
            listener: OnceLock::new(),
            #[cfg(test)]
            faults: Default::default(),
        })
    }

    /// `listener` is called for each change that the watcher hears of, and must not block. Give it before any capture.
    pub fn listen(&self, listener: impl Fn() + Send + Sync + 'static) {
        self.listener.get_or_init(|| Arc::new(listener));
    }

    pub fn capture(&self, look: Look, limits: &Limits, progress: &(dyn Fn(Progress) + Sync)) -> Result<Checkpoint> {
        let mut state = self.state.lock();
        sys::check_folder(&self.folder)?;
        self.layout.check_room(0, limits.reserve_bytes)?;
        // Either of the two ways out of having too many files is likely to change one of these.
        let signs = [Stamp::of(&self.folder), Stamp::of(&self.folder.join(".gitignore"))];
        if state.overfull.is_some_and(|(since, then)| since.elapsed() < OVERFULL_FOR && then == signs) {
            return Err(Error::TooManyFiles { limit: limits.max_files });
        }
        let captured = self.walk_and_store(&mut state, look, limits, progress);
        state.overfull = matches!(captured, Err(Error::TooManyFiles { .. })).then(|| (Instant::now(), signs));
        captured
    }

    /// Takes a checkpoint and readies the watcher, so that the next one is quick.
    pub fn warm_up(&self, limits: &Limits, progress: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        if self.capture(Look::WhereChanged, limits, progress)?.watched {
            return Ok(());
        }
        let readiness = self.state.lock().watcher.as_ref().map(Watcher::readiness);
        if let Some(wait) = readiness {
            wait();
            // A folder is trusted to be quiet only once it has been scanned under watch.
            self.capture(Look::WhereChanged, limits, progress)?;
        }
        self.save_cache(1000)
    }

    /// Saves what the next run needs to be quick, and gives up the memory and the watches. Does nothing if busy.
    pub fn rest(&self) -> Result<()> {
        if self.state.is_locked() {
            return Ok(());
        }
        self.save_cache(1)?;
        let mut state = self.state.lock();
        if state.since_pruning_began.is_none() {
            *state = State { leases: std::mem::take(&mut state.leases), ..State::default() };
        }
        Ok(())
    }

    /// Those of the latest checkpoint, if it is in memory.
    pub fn last_files(&self) -> Option<Files> {
        self.state.lock().last.as_ref().map(|(root, _)| Files(root.clone()))
    }

    /// The disk space that the store takes.
    pub fn bytes(&self) -> Result<u64> {
        fn sum(path: &Path) -> io::Result<u64> {
            let Some(metadata) = if_present(fs::symlink_metadata(path))? else { return Ok(0) };
            if !metadata.is_dir() {
                return Ok(metadata.len());
            }
            if_present(fs::read_dir(path))?.into_iter().flatten().map(|entry| sum(&entry?.path())).sum()
        }
        sum(&self.layout.0).in_store(&self.layout.0)
    }

    fn walk_and_store(
        &self,
        state: &mut State,
        look: Look,
        limits: &Limits,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Checkpoint> {
        self.take_stock(state)?;
        let mut old = state.last.as_ref().map(|(root, _)| root.clone());
        let focus = match (&mut state.watcher, look, &old) {
            (Some(watcher), Look::WhereChanged, Some(_)) => watcher.take_changes(WATCHER_PATIENCE),
            _ => None,
        };
        if let (Some(watcher), None) = (&mut state.watcher, &focus) {
            watcher.forget_changes();
        }
        let inventory = state.inventory.get_or_insert_default();
        let walk = Walk {
            folder: &self.folder,
            own_data: self.own_data.as_ref().map(|path| path.as_slice()),
            limits,
            repositories: &state.repositories,
            batch: None,
            focus: None,
            progress: &|_| {},
        };
        let mut total = None;
        if old.is_none() {
            // Counting first refuses an overfull folder before any file is read, and its listings are used again.
            let counted = Walk { progress: &|done| progress(Progress { done, total: None }), ..walk }.run(None)?;
            // The watches are set while the files are read.
            self.watch(&mut state.watcher, &counted);
            (total, old) = (Some(counted.root.totals.files), Some(counted.root));
        }
        let donor = total.map(|files| Donor::open(&state.repositories.pack_directories(), files)).unwrap_or_default();
        let batch = Batch::new(&self.layout, inventory, donor, limits.reserve_bytes);
        let report = |done| total.into_iter().for_each(|_| progress(Progress { done, total }));
        let walk = Walk { batch: Some(&batch), progress: &report, ..walk };
        let mut walked = Walk { focus: focus.as_ref(), ..walk }.run(old.as_ref())?;
        let watched = focus.is_some() && !walked.met_changed_hard_link;
        if focus.is_some() && !watched {
            walked = walk.run(Some(&walked.root))?;
        }

        let mut root = Root { tree: walked.root.tree(), mode: walked.root.stamp.permissions(), skipped: Vec::new() };
        walked.root.add_named_skips(b"", &mut root.skipped);
        let id = format::write_root(&batch, &root)?;
        let written = batch.finish()?;
        inventory.add(written);
        self.layout.add_ref(id)?;

        self.watch(&mut state.watcher, &walked);
        state.unsaved += walked.files_read;
        state.last = Some((walked.root, id));
        Ok(Checkpoint { lease: state.lease(id), skipped: root.skipped, watched })
    }

    fn watch(&self, watcher: &mut Option<Watcher>, walked: &Walked) {
        watcher.take_if(|watcher| !watcher.can_follow(&walked.root));
        if watcher.is_none() && walked.is_local {
            let started = Watcher::start(
                &self.folder,
                walked.root.stamp.inode,
                self.layout.0.join("markers"),
                self.listener.get().cloned(),
            );
            *watcher = started.inspect_err(|error| tracing::info!("walking without a watcher: {error}")).ok();
        }
        watcher.iter_mut().for_each(|watcher| watcher.follow(walked.root.clone()));
    }

    /// Makes the inventory agree with the disk, and the cache with the inventory.
    pub(crate) fn take_stock(&self, state: &mut State) -> Result<()> {
        if state.inventory.as_ref().is_some_and(|inventory| inventory.is_current(&self.layout)) {
            return Ok(());
        }
        self.recount(state, false)
    }

    fn recount(&self, state: &mut State, check_all: bool) -> Result<()> {
        state.inventory = None;
        let inventory = Inventory::take(&self.layout, check_all)?;
        // A cache that cannot be read costs only time.
        let saved = || self.layout.load(CACHE_FILE).ok().flatten().map(|(root, id)| (root, CheckpointId(id)));
        state.last = state.last.take().or_else(saved).filter(|(root, _)| root.is_backed_by(&inventory));
        state.inventory = Some(inventory);
        Ok(())
    }

    /// Checks every stored byte and drops what is damaged. Returns whether anything was.
    pub(crate) fn repair(&self) -> Result<bool> {
        let mut state = self.state.lock();
        let files = |state: &State| state.inventory.as_ref().map(|stock| (stock.packs.clone(), stock.ids.len()));
        let before = files(&state);
        self.recount(&mut state, true)?;
        Ok(files(&state) != before)
    }

    /// Saves the cache if that spares the next run reading at least `files` files.
    pub(crate) fn save_cache(&self, files: u64) -> Result<()> {
        let mut state = self.state.lock();
        let Some((root, id)) = state.last.clone().filter(|_| state.unsaved >= files) else { return Ok(()) };
        state.unsaved = 0;
        drop(state);
        self.layout.save(CACHE_FILE, &(root, id.0))
    }

    pub(crate) fn forget_cache(&self, state: &mut State) -> Result<()> {
        (state.last, state.watcher) = (None, None);
        self.layout.discard(CACHE_FILE)
    }

    /// Has the next walk read this file again.
    pub(crate) fn doubt(&self, path: &[u8]) {
        if let Some((root, _)) = &mut self.state.lock().last {
            *root = Arc::new(root.doubting(path));
        }
    }

    /// Keeps a checkpoint from being pruned, without checking that it is there.
    pub fn hold(&self, id: CheckpointId) -> Checkpoint {
        self.state.lock().hold(id)
    }

    /// The bare git repository.
    pub fn directory(&self) -> &Path {
        &self.layout.0
    }

    /// Stores checkpoints that `work` makes without a walk.
    pub(crate) fn write<Ids: IntoIterator<Item = CheckpointId>>(
        &self,
        limits: &Limits,
        work: impl FnOnce(&Batch) -> Result<Ids>,
    ) -> Result<Vec<Checkpoint>> {
        let mut state = self.state.lock();
        self.take_stock(&mut state)?;
        let inventory = state.inventory.get_or_insert_default();
        let batch = Batch::new(&self.layout, inventory, Donor::default(), limits.reserve_bytes);
        let ids = work(&batch)?;
        let written = batch.finish()?;
        inventory.add(written);
        ids.into_iter().map(|id| self.layout.add_ref(id).map(|()| state.hold(id))).collect()
    }

    /// Reads with no pruning or repair moving the objects about.
    pub(crate) fn read<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let _state = self.state.lock();
        Reader::with(&self.layout, work)
    }
}

impl State {
    fn hold(&mut self, id: CheckpointId) -> Checkpoint {
        Checkpoint { lease: self.lease(id), skipped: Vec::new(), watched: false }
    }

    fn lease(&mut self, id: CheckpointId) -> Lease {
        let lease = Arc::new(id);
        self.leases.retain(|lease| lease.strong_count() > 0);
        self.leases.push(Arc::downgrade(&lease));
        self.since_pruning_began.iter_mut().for_each(|ids| ids.push(id));
        lease
    }
}
