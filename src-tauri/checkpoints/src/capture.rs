//! Takes a checkpoint of the folder as it is.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bstr::BString;
use parking_lot::MutexGuard;

use crate::cache::Folder;
use crate::error::{Error, Result};
use crate::format::{self, Entry, Root};
use crate::lease::Checkpoint;
use crate::limits::Limits;
use crate::objects::{Batch, Donor};
use crate::presence::OpenFolder;
use crate::store::{State, Store};
use crate::sys::Stamp;
use crate::walk::{Walk, Walked};
use crate::watch::{Focus, Watcher};

/// How long to wait for the watcher before walking instead.
const WATCHER_PATIENCE: Duration = Duration::from_millis(100);
/// How long a folder found to have too many files is taken at its word, rather than counted for every turn.
const OVERFULL_FOR: Duration = Duration::from_secs(300);
/// With fewer files, copying them from the project's packs at once delays nobody.
const BORROWING_FROM_FILES: u64 = 10_000;
/// What a store of one file records for the parent, so that no restore changes its real mode.
const PARENT_MODE: u32 = 0o755;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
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

struct Request<'a> {
    scan: Scan,
    limits: &'a Limits,
    /// Paths to hold even if they are ignored.
    included: &'a [BString],
    may_borrow: bool,
    progress: &'a (dyn Fn(Progress) + Sync),
    /// The checkpoint must have every change from before this.
    asked: Instant,
}

impl<'a> Request<'a> {
    fn new(scan: Scan, limits: &'a Limits, progress: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { scan, limits, included: &[], may_borrow: false, progress, asked: Instant::now() }
    }
}

impl Store {
    pub fn capture(&self, scan: Scan, limits: &Limits, progress: &(dyn Fn(Progress) + Sync)) -> Result<Checkpoint> {
        self.capture_as(&Request::new(scan, limits, progress))
    }

    /// A capture that holds `paths` even if they are ignored. For a folder, that is not what is inside it.
    pub fn capture_including(&self, scan: Scan, limits: &Limits, paths: &[BString]) -> Result<Checkpoint> {
        self.capture_as(&Request { included: paths, ..Request::new(scan, limits, &|_| {}) })
    }

    /// A quick capture whose caller goes on to [`Self::copy_borrowed`].
    pub(crate) fn capture_borrowing(
        &self,
        limits: &Limits,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Checkpoint> {
        self.capture_as(&Request { may_borrow: true, ..Request::new(Scan::WhereChanged, limits, progress) })
    }

    /// For a store made by [`Self::of_file`]: a checkpoint in which the file has this content, or is absent.
    pub fn checkpoint_with(&self, content: Option<&[u8]>, mode: u32, limits: &Limits) -> Result<Checkpoint> {
        let Some(name) = &self.only else {
            let source = io::Error::other("it is the store of a folder, not of one file");
            return Err(Error::Store { path: self.directory().to_owned(), source });
        };
        self.write_one(limits, |batch, _| {
            let id = content.map(|content| batch.add_content(content)).transpose()?;
            let entry = id.map(|id| (name.as_slice(), Entry::File { id, mode: mode & 0o7777 }));
            let (tree, _) = format::write_folder(batch, entry.into_iter())?;
            format::write_root(batch, &Root { tree, mode: PARENT_MODE, skipped: Vec::new() })
        })
    }

    fn capture_as(&self, request: &Request) -> Result<Checkpoint> {
        let mut state = self.lock(&request.limits.cancel)?;
        let captured = match self.try_capture(&mut state, request) {
            // A disk inside the folder went away during the walk, so the next one skips it.
            Err(Error::FolderAway(disk)) if disk != self.folder => self.try_capture(&mut state, request),
            captured => captured,
        };
        if let Err(Error::FolderAway(_)) = captured {
            state.watcher = None;
        }
        if captured.is_ok() && !request.limits.preview {
            self.join_small_packs(&mut state);
        }
        // A turn that waited for a warm-up's capture goes before the rest of the warm-up.
        MutexGuard::unlock_fair(state);
        captured
    }

    fn try_capture(&self, state: &mut State, request: &Request) -> Result<Checkpoint> {
        let limits = request.limits;
        let folder = self.open_folder()?;
        if !limits.preview {
            self.layout().check_room(0, limits.reserve_bytes)?;
        }
        // Either of the two ways out of having too many files is likely to change one of these.
        let signs = [Stamp::of(&self.folder), Stamp::of(&self.folder.join(".gitignore"))];
        if state.overfull.is_some_and(|(since, then)| since.elapsed() < OVERFULL_FOR && then == signs) {
            return Err(Error::TooManyFiles { limit: limits.max_files });
        }
        self.take_stock(state, limits.preview, &limits.cancel)?;
        if !limits.preview {
            self.record_mounts(&folder)?;
        }
        let walk = Walk {
            folder: &self.folder,
            root: &folder.root,
            away: &folder.away,
            mounts: &folder.fingerprint(),
            own_data: self.own_data.as_ref().map(|path| path.as_slice()),
            limits,
            repositories: &self.repositories,
            batch: None,
            focus: None,
            progress: &|_| {},
            entering: &|_| {},
        };
        let captured = match &self.only {
            Some(name) => self.capture_file(state, &folder, &walk, name),
            None => self.capture_folder(state, &folder, &walk, request),
        };
        state.overfull = matches!(captured, Err(Error::TooManyFiles { .. })).then(|| (Instant::now(), signs));
        captured
    }

    fn capture_file(&self, state: &mut State, folder: &OpenFolder, walk: &Walk, name: &[u8]) -> Result<Checkpoint> {
        let inventory = state.inventory.get_or_insert_default();
        let batch = Batch::new(&self.objects, inventory, Donor::default(), walk.limits);
        let root = Root { mode: PARENT_MODE, ..root_of(&*Walk { batch: Some(&batch), ..*walk }.only(name)?) };
        let id = format::write_root(&batch, &root)?;
        folder.check_still_mounted()?;
        let _previewed = inventory.add(batch.finish()?);
        let mut checkpoint = self.publish(id, walk.limits)?;
        checkpoint.skipped = root.skipped;
        Ok(checkpoint)
    }

    fn capture_folder(
        &self,
        state: &mut State,
        folder: &OpenFolder,
        walk: &Walk,
        &Request { scan, limits, included, may_borrow, progress, asked }: &Request,
    ) -> Result<Checkpoint> {
        // Watches stay with the mount that they were set on.
        if std::mem::replace(&mut state.watched_mount, folder.mount_id()) != folder.mount_id() {
            state.watcher = None;
        }
        let mut old = state.last_walk().cloned();
        // A full walk that began while this capture waited for the lock has seen all that it must.
        let answered = state.full_walk_began.take().filter(|began| *began > asked);
        let focus = match (&mut state.watcher, scan, &old) {
            (_, Scan::WhereChanged, Some(_)) if answered.is_some() => Some(Focus::new()),
            (Some(watcher), Scan::WhereChanged, Some(_)) => watcher.take_changes(WATCHER_PATIENCE),
            _ => None,
        };
        if let (Some(watcher), None) = (&mut state.watcher, &focus) {
            watcher.forget_changes();
        }
        let inventory = state.inventory.get_or_insert_default();
        if state.previewed.is_some() && !limits.preview {
            let last_stored = state.last.as_ref().map(|(root, _)| &**root);
            old = old
                .map(|previewed| previewed.invalidating_unstored(inventory, last_stored).map_or(previewed, Arc::new));
        }
        let (mut total, mut donor) = (None, Donor::default());
        if old.is_none() {
            // Counting first refuses an overfull folder before any file is read, and its listings are used again.
            let counted = Walk { progress: &|done| progress(Progress { done, total: None }), ..*walk }.run(None)?;
            let files = counted.root.totals.files;
            let borrows = may_borrow && counted.is_local && files >= BORROWING_FROM_FILES;
            // The watches are set while the files are read, unless that would hold up a prompt and the caller goes on.
            if !borrows {
                self.watch(&mut state.watcher, &counted);
            }
            if !limits.preview {
                let borrower = (borrows && inventory.loan.is_none()).then(|| self.layout());
                donor = Donor::open(&self.repositories.pack_directories(), files, borrower, &limits.cancel);
            }
            (total, old) = (Some(files), Some(counted.root));
        }
        let batch = Batch::new(&self.objects, inventory, donor, limits);
        let report = |done| total.into_iter().for_each(|_| progress(Progress { done, total }));
        let new_watcher = total.and(state.watcher.as_ref());
        let entering = |path: &[u8]| new_watcher.iter().for_each(|it| it.forget_changes_in(path, WATCHER_PATIENCE));
        let walk = Walk { batch: Some(&batch), progress: &report, entering: &entering, ..*walk };
        let began = Instant::now();
        let mut walked = Walk { focus: focus.as_ref(), ..walk }.run(old.as_ref())?;
        let focused = focus.is_some() && !walked.met_changed_hard_link;
        if focus.is_some() && !focused {
            walked = walk.run(Some(&walked.root))?;
        }

        let mut root = root_of(&walked.root);
        let walked_id = format::write_root(&batch, &root)?;
        let mut id = walked_id;
        if let Some(widened) = walk.including(&walked.root, included)? {
            root = root_of(&widened);
            id = format::write_root(&batch, &root)?;
        }
        folder.check_still_mounted()?;
        let _previewed = inventory.add(batch.finish()?);
        let mut checkpoint = self.publish(id, limits)?;
        (checkpoint.skipped, checkpoint.watched) = (root.skipped, focused && answered.is_none());

        self.watch(&mut state.watcher, &walked);
        state.unsaved += walked.files_read;
        // Also for a stored walk, since this is how a pruning that is under way learns of it.
        let held = self.hold(walked_id);
        if limits.preview {
            state.previewed = Some((walked.root, held));
        } else {
            (state.last, state.previewed) = (Some((walked.root, walked_id)), None);
            state.full_walk_began = if focused { answered } else { Some(began) };
        }
        Ok(checkpoint)
    }

    fn watch(&self, watcher: &mut Option<Watcher>, walked: &Walked) {
        watcher.take_if(|watcher| !watcher.can_follow(&walked.root));
        if watcher.is_none() && walked.is_local {
            let started = Watcher::start(
                &self.folder,
                walked.root.stamp.inode,
                self.directory().join("markers"),
                self.listener.get().cloned(),
            );
            *watcher = started.inspect_err(|error| tracing::info!("walking without a watcher: {error}")).ok();
        }
        watcher.iter_mut().for_each(|watcher| watcher.follow(walked.root.clone()));
    }
}

fn root_of(folder: &Folder) -> Root {
    let mut root = Root { tree: folder.tree(), mode: folder.stamp.permissions(), skipped: Vec::new() };
    folder.add_named_skips(b"", &mut root.skipped);
    root
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use respool_test_support::Scratch;

    use super::*;
    use crate::limits::Cancel;

    fn limits(max_file_bytes: u64) -> Limits {
        Limits { max_file_bytes, max_files: 100, reserve_bytes: 0, cancel: Cancel::default(), preview: false }
    }

    fn a_store() -> (Scratch, Arc<Store>) {
        let scratch = Scratch::default();
        scratch.sh("mkdir d; echo one >d/x");
        let store = Store::new(&scratch.folder, &scratch.data.join("store"), &scratch.data);
        (scratch, store)
    }

    #[test]
    fn those_that_waited_for_a_full_walk_share_it_and_what_changed_since_is_in_the_next() {
        let ((scratch, store), limits) = (a_store(), limits(100));
        let waiting = [(); 2].map(|()| Request::new(Scan::WhereChanged, &limits, &|_| {}));
        let first = store.capture(Scan::Everywhere, &limits, &|_| {}).unwrap().id();
        scratch.sh("echo two >d/x");
        for request in waiting {
            assert_eq!(store.capture_as(&request).unwrap().id(), first);
        }
        assert_ne!(store.capture(Scan::WhereChanged, &limits, &|_| {}).unwrap().id(), first);
    }

    #[test]
    fn no_walk_is_shared_with_a_full_check_or_across_a_change_of_the_limits() {
        for (scan, own) in [(Scan::Everywhere, limits(100)), (Scan::WhereChanged, limits(99))] {
            let (scratch, store) = a_store();
            let waiting = Request::new(scan, &own, &|_| {});
            let first = store.capture(Scan::Everywhere, &limits(100), &|_| {}).unwrap().id();
            scratch.sh("echo three >d/x");
            assert_ne!(store.capture_as(&waiting).unwrap().id(), first);
        }
    }
}
