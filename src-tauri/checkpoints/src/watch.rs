//! Learns from the system which folders changed since the last walk, and says so only when it is sure.
//!
//! A folder counts as quiet only if its watch was in place before it was last scanned, and nothing has been heard of
//! it since. `docs/reference/checkpoints.md` lists the changes that the system does not report.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use bstr::BString;
use notify::event::ModifyKind;
use notify::{Config, ErrorKind, Event, EventKind, EventKindMask, PathOp, RecommendedWatcher, Watcher as _};
use parking_lot::{Condvar, Mutex};

use crate::cache::Folder;
use crate::{path, sys};

/// So many folders are watched even if they take most of the system's watches.
const ORDINARY_FOLDERS: usize = 50_000;

/// How many watches are set before a walk that waits for them is told.
const WATCHES_AT_A_TIME: usize = 256;

/// The folders that may have changed and their ancestors, each with the names in it that are also here.
pub type Focus = HashMap<BString, HashSet<BString>>;

pub type Listener = Arc<dyn Fn() + Send + Sync>;

pub struct Watcher {
    /// The folder's own, since another directory may take its name.
    inode: u64,
    shared: Arc<Shared>,
    trees: mpsc::Sender<Arc<Folder>>,
    /// Whether every change since the newest tree that it was given is in `dirty`.
    complete: bool,
    markers_sent: u64,
}

struct Shared {
    folder: PathBuf,
    /// A watched directory of our own. Once a file made in it is reported, so is everything that happened before.
    markers: PathBuf,
    heard: Mutex<Heard>,
    changed: Condvar,
    listener: Option<Listener>,
}

#[derive(Default)]
struct Heard {
    watched: BTreeSet<BString>,
    /// Watches that followed their folder to another name.
    stale: Vec<BString>,
    /// Whether a watch has failed or gone stale since the watches were last made to match a tree.
    has_gaps: bool,
    dirty: HashSet<BString>,
    trees_waiting: usize,
    /// The folders in `watched` whose watches are yet to be set.
    awaited: HashSet<BString>,
    marker: u64,
    lost_track: bool,
    /// The folder is too big to watch, which trying again would not change.
    gave_up: bool,
}

impl Watcher {
    pub fn start(folder: &Path, inode: u64, markers: PathBuf, listener: Option<Listener>) -> notify::Result<Self> {
        sys::create_private_dir(&markers)?;
        let shared = Arc::new(Shared {
            folder: folder.to_owned(),
            markers,
            heard: Mutex::default(),
            changed: Condvar::new(),
            listener,
        });
        // Closing a file is the only sign of a write through a memory map.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let receiver = shared.clone();
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(kinds);
        let mut system = RecommendedWatcher::new(move |event| receiver.hear(event), config)?;
        system.watch(&shared.markers, notify::RecursiveMode::NonRecursive)?;

        let (trees, waiting) = mpsc::channel::<Arc<Folder>>();
        let follower = shared.clone();
        thread::Builder::new().name("watcher".into()).spawn(move || {
            let (mut system, mut covered) = (Some(system), None::<Arc<Folder>>);
            for tree in waiting {
                let has_gaps = mem::take(&mut follower.heard.lock().has_gaps);
                if has_gaps || !covered.as_ref().is_some_and(|covered| covered.has_same_folders(&tree)) {
                    system.take_if(|system| !follower.cover(system, &tree));
                }
                let mut heard = follower.heard.lock();
                heard.gave_up = system.is_none();
                heard.trees_waiting -= 1;
                follower.changed.notify_all();
                // Freeing a large tree takes a while, and a capture may be waiting.
                drop(heard);
                covered = Some(tree);
            }
        })?;
        Ok(Self { inode, shared, trees, complete: false, markers_sent: 0 })
    }

    /// Takes the result of a walk, and watches its new folders in the background.
    pub fn follow(&mut self, tree: Arc<Folder>) {
        self.shared.heard.lock().trees_waiting += 1;
        self.complete = self.trees.send(tree).is_ok();
    }

    /// If not, only a new watcher can be trusted.
    pub fn can_follow(&self, tree: &Folder) -> bool {
        tree.stamp.inode == self.inode && !self.shared.heard.lock().lost_track
    }

    /// Says that a full walk begins, which will see all that was heard so far.
    pub fn forget_changes(&mut self) {
        self.complete = false;
        self.shared.heard.lock().dirty.clear();
    }

    /// Says that a full walk is about to scan this folder. Its watch gets `patience` to be in place first, so that the
    /// next walk need not scan it again.
    pub fn forget_changes_in(&self, folder: &[u8], patience: Duration) {
        let is_to_come =
            |heard: &mut Heard| heard.trees_waiting > 0 && (heard.awaited.contains(folder) || heard.watched.is_empty());
        let mut heard = self.shared.heard.lock();
        self.shared.changed.wait_while_for(&mut heard, is_to_come, patience);
        heard.dirty.remove(folder);
    }

    /// Has the next walk scan these folders. Returns false if it will scan all of them anyway.
    pub fn add_changes<'a>(&self, folders: impl Iterator<Item = &'a [u8]>) -> bool {
        let mut heard = self.shared.heard.lock();
        heard.dirty.extend(folders.map(BString::from));
        self.complete && !heard.gave_up
    }

    /// Returns `None` unless sure within `patience`.
    pub fn take_changes(&mut self, patience: Duration) -> Option<Focus> {
        let deadline = Instant::now() + patience;
        let Shared { heard, changed, markers, .. } = &*self.shared;
        if !mem::take(&mut self.complete)
            || changed.wait_while_until(&mut heard.lock(), |heard| heard.trees_waiting > 0, deadline).timed_out()
            || heard.lock().gave_up
        {
            return None;
        }
        self.markers_sent += 1;
        let marker = markers.join(self.markers_sent.to_string());
        let marked = fs::File::create(&marker).and_then(|_| fs::remove_file(&marker)).is_ok();
        let mut heard = heard.lock();
        heard.lost_track |= !marked;
        let is_behind = |heard: &mut Heard| heard.marker < self.markers_sent && !heard.lost_track;
        if changed.wait_while_until(&mut heard, is_behind, deadline).timed_out() || heard.lost_track {
            return None;
        }
        let mut focus = Focus::new();
        for dirty in heard.dirty.drain() {
            let mut path = dirty.as_slice();
            while !path.is_empty() {
                let (parent, name) = path::split(path);
                if !focus.entry(parent.into()).or_default().insert(name.into()) {
                    break;
                }
                path = parent;
            }
            focus.entry(dirty).or_default();
        }
        Some(focus)
    }

    /// Returns a function that waits for the watches to be in place, and says whether they were in time.
    pub fn readiness(&self) -> impl Fn(Duration) -> bool + use<> {
        let shared = self.shared.clone();
        move |patience| {
            !shared
                .changed
                .wait_while_for(&mut shared.heard.lock(), |heard| heard.trees_waiting > 0, patience)
                .timed_out()
        }
    }
}

impl Shared {
    fn hear(&self, event: notify::Result<Event>) {
        let mut heard = self.heard.lock();
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            heard.lost_track = true;
            self.changed.notify_all();
            return;
        };
        let replaces =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        for absolute in &event.paths {
            if let Ok(marker) = absolute.strip_prefix(&self.markers) {
                match marker.to_str().and_then(|number| number.parse().ok()) {
                    Some(number) => heard.marker = heard.marker.max(number),
                    None => heard.lost_track = true,
                }
                self.changed.notify_all();
            } else if let Ok(inside) = absolute.strip_prefix(&self.folder) {
                heard.note(&sys::as_bytes(inside), replaces);
                self.listener.iter().filter(|_| !event.kind.is_access()).for_each(|listener| listener());
            }
        }
    }

    /// Makes the watches match the tree. Returns false if there cannot be that many.
    fn cover(&self, system: &mut RecommendedWatcher, tree: &Folder) -> bool {
        let mut wanted = Vec::new();
        tree.add_folder_paths(BString::default(), &mut wanted);
        if wanted.len() > ORDINARY_FOLDERS && wanted.len() > spare_watches() {
            return false;
        }
        let is_wanted: HashSet<&BString> = wanted.iter().collect();
        let mut heard = self.heard.lock();
        let mut unwanted = mem::take(&mut heard.stale);
        unwanted.extend(heard.watched.extract_if(.., |watched| !is_wanted.contains(watched)));
        // Entered before the watch is set, so that word of the folder's removal cannot come too early.
        let new: Vec<BString> = wanted.into_iter().filter(|path| heard.watched.insert(path.clone())).collect();
        heard.awaited = new.iter().cloned().collect();
        drop(heard);

        self.update(system, unwanted.iter().map(|path| PathOp::unwatch(self.absolute(path))).collect())
            && new.chunks(WATCHES_AT_A_TIME).all(|folders| self.watch(system, folders))
    }

    fn watch(&self, system: &mut RecommendedWatcher, folders: &[BString]) -> bool {
        let fits =
            self.update(system, folders.iter().map(|path| PathOp::watch_non_recursive(self.absolute(path))).collect());
        let mut heard = self.heard.lock();
        for folder in folders {
            heard.awaited.remove(folder);
            // It may have changed between its scan and its watch.
            heard.dirty.insert(folder.clone());
        }
        self.changed.notify_all();
        fits
    }

    /// Returns false if the system has no room for more watches.
    fn update(&self, system: &mut RecommendedWatcher, mut operations: Vec<PathOp>) -> bool {
        while !operations.is_empty()
            && let Err(error) = system.update_paths(mem::take(&mut operations))
        {
            match (error.source.kind, error.origin) {
                (ErrorKind::MaxFilesWatch, _) | (_, None) => return false,
                (_, Some(PathOp::Watch(failed, _))) => {
                    let mut heard = self.heard.lock();
                    heard.has_gaps = true;
                    heard.watched.remove(&*sys::as_bytes(failed.strip_prefix(&self.folder).unwrap_or(&failed)));
                }
                (_, Some(_)) => {}
            }
            operations = error.remaining;
        }
        true
    }

    fn absolute(&self, path: &[u8]) -> PathBuf {
        self.folder.join(sys::as_path(path))
    }
}

impl Heard {
    fn note(&mut self, path: &[u8], replaces: bool) {
        let parent = path::split(path).0;
        if !self.dirty.contains(parent) {
            self.dirty.insert(parent.into());
        }
        if !self.watched.contains(path) {
            return;
        }
        self.dirty.insert(path.into());
        if replaces {
            self.lost_track |= path.is_empty();
            // A watch belongs to a directory, not to its name, so none at or below this name can be trusted.
            let mut lost: Vec<BString> = self.watched.extract_if(path::below(path), |_| true).collect();
            lost.extend(self.watched.take(path));
            self.dirty.extend(lost.iter().cloned());
            self.stale.extend(lost);
            self.has_gaps = true;
        }
    }
}

/// Half of the system's, since the user's editor draws on them too.
fn spare_watches() -> usize {
    let all = fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok();
    all.and_then(|all| all.trim().parse::<usize>().ok()).map_or(0, |all| all / 2)
}
