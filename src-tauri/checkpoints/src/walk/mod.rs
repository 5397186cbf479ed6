//! Walks a folder in parallel, and stores whatever differs from the last walk.

mod chosen;
mod entries;
mod file;

use std::borrow::Cow;
use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use bstr::BString;

use crate::cache::{Entry, Folder, Node, Totals};
use crate::error::{Error, Result, is_cancellation};
use crate::format::{self, SkipReason};
use crate::ignore::{GIT, IGNORE_FILE, Repositories, Rules, read_ignore_file};
use crate::limits::Limits;
use crate::objects::Batch;
use crate::path;
use crate::sys::{self, Dir, Listed};
use crate::watch::Focus;

/// Deeper folders are skipped, which bounds the stack and the open directories.
const MAX_DEPTH: usize = 200;

pub struct Walk<'a> {
    pub folder: &'a Path,
    pub root: &'a Dir,
    /// The mount points inside the folder whose disks are away.
    pub away: &'a [BString],
    /// Differs whenever the mounts inside the folder do.
    pub mounts: &'a [u8],
    /// Respool's data directory, if it is inside the folder.
    pub own_data: Option<&'a [u8]>,
    pub limits: &'a Limits,
    pub repositories: &'a Repositories,
    /// `None` only counts: no file is read, and nothing is stored.
    pub batch: Option<&'a Batch<'a>>,
    /// `None` looks everywhere.
    pub focus: Option<&'a Focus>,
    /// Told now and then how many files have been passed.
    pub progress: &'a (dyn Fn(u64) + Sync),
    /// Told of each folder just before it is scanned.
    pub entering: &'a (dyn Fn(&[u8]) + Sync),
}

pub struct Walked {
    pub root: Arc<Folder>,
    pub files_read: u64,
    /// A changed file has other names, which changed with it, perhaps outside the focus.
    pub met_changed_hard_link: bool,
    pub is_local: bool,
}

struct Walker<'a> {
    walk: &'a Walk<'a>,
    /// The root's device, if it holds a local file system.
    local_device: Option<u64>,
    files: AtomicU64,
    files_read: AtomicU64,
    met_changed_hard_link: AtomicBool,
}

/// A directory being scanned.
struct Place<'a> {
    dir: &'a Dir,
    path: &'a [u8],
    depth: usize,
    rules: &'a Rules,
    same_rules: bool,
    same_names: bool,
    /// Whether folders outside the focus may be taken as unchanged.
    focused: bool,
    /// The names in it that are in the focus, if it is there itself.
    heard: Option<&'a HashSet<BString>>,
    git: SkipReason,
    local: bool,
    began: SystemTime,
}

/// Why an entry has no node of its own making.
enum Failure {
    /// The fault of this entry alone.
    Entry(io::Error),
    Walk(Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Entry(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Walk(error)
    }
}

impl Walk<'_> {
    pub fn run(&self, old: Option<&Arc<Folder>>) -> Result<Walked> {
        let dir = self.root;
        let device = dir.own_stat().map_err(|error| self.failure_of_root(error.into()))?.device;
        let walker = Walker {
            walk: self,
            local_device: dir.is_local().then_some(device),
            files: AtomicU64::new(0),
            files_read: AtomicU64::new(0),
            met_changed_hard_link: AtomicBool::new(false),
        };
        let salt = [&self.limits.max_file_bytes.to_le_bytes(), self.mounts].concat();
        let rules = Rules::around(self.folder, self.repositories, &salt, &self.limits.cancel)?;
        let root = walker.scan(dir, b"", 0, &rules, false, old, self.focus.is_some());
        let root = root.map_err(|failure| self.failure_of_root(failure))?;
        if root.totals.files > self.limits.max_files {
            return Err(Error::TooManyFiles { limit: self.limits.max_files });
        }
        Ok(Walked {
            root,
            files_read: walker.files_read.into_inner(),
            met_changed_hard_link: walker.met_changed_hard_link.into_inner(),
            is_local: walker.local_device.is_some(),
        })
    }

    fn failure_of_root(&self, failure: Failure) -> Error {
        match failure {
            Failure::Entry(source) => Error::FolderUnreadable { folder: self.folder.to_owned(), source },
            Failure::Walk(error) => error,
        }
    }

    /// For the folder at `path`, whose parent is `depth` levels down.
    fn reason_not_to_enter(&self, path: &BString, depth: usize) -> Option<SkipReason> {
        if self.own_data == Some(path) {
            Some(SkipReason::OwnData)
        } else if self.away.contains(path) {
            Some(SkipReason::Away)
        } else {
            (depth >= MAX_DEPTH).then_some(SkipReason::TooDeep)
        }
    }
}

impl Walker<'_> {
    #[allow(clippy::too_many_arguments, reason = "each is a different fact about the directory")]
    fn scan(
        &self,
        dir: &Dir,
        path: &[u8],
        depth: usize,
        inherited: &Rules,
        only_tracked: bool,
        old: Option<&Arc<Folder>>,
        focused: bool,
    ) -> Result<Arc<Folder>, Failure> {
        self.walk.limits.cancel.check()?;
        (self.walk.entering)(path);
        let began = SystemTime::now();
        let stat = dir.own_stat()?;
        let local = self.local_device == Some(stat.device);
        let heard = self.walk.focus.and_then(|focus| focus.get(path));
        let is_unheard_of = focused && heard.is_none();
        let unchanged = old.filter(|old| (old.settled || is_unheard_of) && old.stamp == stat.stamp && local);
        let listed = if unchanged.is_some() { Vec::new() } else { dir.list()? };
        let names: Vec<(&[u8], Option<&Node>)> = match unchanged {
            Some(old) => old.entries.iter().map(|entry| (&*entry.name, Some(&entry.node))).collect(),
            None => {
                let old_node = |name| old.and_then(|old| old.position(name).map(|found| &old.entries[found].node));
                listed.iter().map(|Listed { name, .. }| (&**name, old_node(name))).collect()
            }
        };

        // One pass fetches all the names from memory at once, where a search would wait for each in turn.
        let hidden: Vec<&[u8]> = names.iter().map(|(name, _)| *name).filter(|name| name.starts_with(b".")).collect();
        let has = |wanted: &[u8]| hidden.contains(&wanted);
        let mut rules = if only_tracked { Cow::Owned(inherited.for_tracked_only()) } else { Cow::Borrowed(inherited) };
        let mut git = SkipReason::Repository;
        if has(GIT) {
            let repository =
                self.walk.repositories.at(&self.walk.folder.join(sys::as_path(path)), &self.walk.limits.cancel)?;
            if !repository.is_readable() {
                git = SkipReason::UnreadableRepository;
            }
            rules.to_mut().add_repository(path, repository);
        }
        if has(IGNORE_FILE) {
            rules.to_mut().add_ignore_file(path, read_ignore_file(dir)?);
        }

        let same_rules = old.is_some_and(|old| old.rules == rules.fingerprint);
        let focused = focused && same_rules && old.is_some_and(|old| old.stamp.inode == stat.stamp.inode);
        let same_names = unchanged.is_some();
        let place =
            Place { dir, path, depth, rules: &rules, same_rules, same_names, focused, heard, git, local, began };
        // Only a stat tells of a mount.
        let nodes = if self.walk.batch.is_none() && old.is_none() && self.walk.mounts.is_empty() {
            self.count_all(&place, &listed)?
        } else {
            self.visit_all(&place, &names)?
        };
        self.count(nodes.iter().filter(|node| matches!(node, Some(Node::File(_)))).count() as u64)?;

        let found = || names.iter().zip(&nodes).filter_map(|((name, old), node)| Some((*name, *old, node.as_ref()?)));
        let same_count = old.filter(|old| old.entries.len() == found().count());
        let entries =
            match same_count.filter(|_| found().all(|(_, old, node)| old.is_some_and(|old| is_same(old, node)))) {
                Some(old) if same_names && same_rules && old.stored.is_some() => return Ok(old.clone()),
                Some(old) => old.entries.clone(),
                None => found().map(|(name, _, node)| Entry { name: name.into(), node: node.clone() }).collect(),
            };
        let recorded_alike = |old: &&Arc<Folder>| {
            Arc::ptr_eq(&old.entries, &entries)
                || found().all(|(_, old, node)| old.is_some_and(|old| old.recorded() == node.recorded()))
        };
        let stored = match (same_count.filter(recorded_alike).and_then(|old| old.stored), self.walk.batch) {
            (None, Some(batch)) => {
                Some(format::write_folder(batch, found().map(|(name, _, node)| (name, node.recorded())))?)
            }
            (stored, _) => stored,
        };
        // A name that vanished meanwhile is missing from the entries, so they cannot stand in for a listing.
        let settled = unchanged.is_none_or(|old| old.settled)
            && stat.stamp.is_settled(began, local)
            && entries.len() == names.len();
        let own = Totals { unwatchable: !local, ..Totals::default() };
        let totals = entries.iter().map(|entry| entry.node.totals()).fold(own, Totals::add);
        let folder =
            Folder { stamp: stat.stamp, settled, rules: rules.fingerprint, only_tracked, entries, stored, totals };
        Ok(old.filter(|old| is_same_folder(old, &folder)).cloned().unwrap_or_else(|| Arc::new(folder)))
    }

    fn count(&self, files: u64) -> Result<()> {
        let before = self.files.fetch_add(files, Relaxed);
        if before / 1024 != (before + files) / 1024 {
            (self.walk.progress)(before + files);
        }
        let limit = self.walk.limits.max_files;
        if before + files > limit { Err(Error::TooManyFiles { limit }) } else { Ok(()) }
    }
}

/// Turns the failure of one entry into a skip. Returns `None` for a name that has vanished.
fn node_or_skip(visited: Result<Node, Failure>, parent: &[u8], name: &[u8]) -> Result<Option<Node>> {
    match visited {
        Ok(node) => Ok(Some(node)),
        Err(Failure::Walk(error)) => Err(error),
        Err(Failure::Entry(error)) if is_cancellation(&error) => Err(Error::Cancelled),
        Err(Failure::Entry(source)) if sys::is_exhaustion(&source) => {
            Err(Error::Read { path: path::join(parent, name), source })
        }
        Err(Failure::Entry(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(Failure::Entry(_)) => Ok(Some(Node::Skipped(SkipReason::Unreadable))),
    }
}

fn is_same(old: &Node, new: &Node) -> bool {
    match (old, new) {
        (Node::File(old), Node::File(new)) => old == new,
        (Node::Folder(old), Node::Folder(new)) => Arc::ptr_eq(old, new),
        (Node::Skipped(old), Node::Skipped(new)) => old == new,
        _ => false,
    }
}

fn is_same_folder(old: &Folder, new: &Folder) -> bool {
    let facts = |folder: &Folder| (folder.stamp, folder.settled, folder.rules, folder.stored, folder.totals);
    Arc::ptr_eq(&old.entries, &new.entries) && facts(old) == facts(new)
}
