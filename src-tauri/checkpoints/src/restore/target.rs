//! Adjusts a restore's target: what Respool itself moved returns, and what the restored rules ignore stays.

use std::collections::{BTreeMap, BTreeSet};

use bstr::BString;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::diff::State;
use crate::error::{Error, Obstacle, Result};
use crate::format::{self, Entry, Listing, NEW_FOLDER_MODE, SkipReason, Skipped};
use crate::id::CheckpointId;
use crate::ignore::{self, GIT, IGNORE_FILE, Rules, Verdict};
use crate::objects::{Batch, Reader};
use crate::parallel::in_parallel;
use crate::path;
use crate::store::Store;
use crate::sys::{self, Dir};

/// Paths that Respool itself moved, each with the state that it had before it was first moved.
pub type Returning = BTreeMap<BString, State>;

/// What the user should be told of an adjustment.
#[derive(Default)]
pub struct Findings {
    /// What would have been removed, and stays because the restored rules ignore it.
    pub ignored: Vec<Skipped>,
    pub obstacles: Vec<Obstacle>,
}

pub struct Adjustment<'a> {
    pub store: &'a Store,
    pub root: &'a Dir,
    pub batch: &'a Batch<'a>,
    pub reader: &'a Reader<'a>,
    pub returning: &'a Returning,
    pub findings: &'a Mutex<Findings>,
}

/// What decides whether the entries of one folder will be ignored.
#[derive(Clone)]
enum Ignoring {
    Nothing,
    By(Rules),
    Everything,
}

impl Adjustment<'_> {
    pub fn write(&self, present: CheckpointId, target: CheckpointId) -> Result<CheckpointId> {
        let (present, mut target) = (format::read_root(self.reader, present)?, format::read_root(self.reader, target)?);
        let ignoring = match self.store.only {
            Some(_) => Ignoring::Nothing,
            None => Ignoring::By(Rules::around(&self.store.folder, &self.store.repositories, b"", self.reader.cancel)?),
        };
        if present.tree != target.tree
            && let Some(listing) =
                in_parallel(|| self.adjust_inside(b"", Some(present.entry()), Some(target.entry()), ignoring))?
        {
            target.tree = self.write_folder(&listing)?;
            let is_skipped_now = |path: &BString| present.skipped.iter().any(|skipped| skipped.path == *path);
            target.skipped.retain(|Skipped { path, .. }| !self.returning.contains_key(path) || is_skipped_now(path));
        }
        // Written even if it is the same, which stores a target that was only a preview.
        format::write_root(self.batch, &target)
    }

    /// The target's entries in the folder at `path`, if they must change.
    fn adjust_inside(
        &self,
        path: &[u8],
        present: Option<Entry>,
        target: Option<Entry>,
        mut ignoring: Ignoring,
    ) -> Result<Option<Listing>> {
        let (now, mut then) = (list(self.reader, path, present)?, list(self.reader, path, target)?);
        if let (Ignoring::By(rules), true) = (&mut ignoring, now.contains_key(GIT)) {
            rules.add_repository(
                path,
                self.store.repositories.at(&self.store.folder.join(sys::as_path(path)), self.reader.cancel)?,
            );
        }
        let adjusted = |then: &Listing, name: &[u8], ignoring: &Ignoring| {
            let before = then.get(name).copied();
            let after = self.adjust(&path::join(path, name), now.get(name).copied(), before, ignoring)?;
            Result::Ok((after != before).then(|| (BString::from(name), after)))
        };
        // Whether this one stays decides the rules for the others.
        let ignore_file = adjusted(&then, IGNORE_FILE, &ignoring)?;
        if let Ignoring::By(rules) = &mut ignoring {
            let target = ignore_file.as_ref().map_or(then.get(IGNORE_FILE).copied(), |(_, entry)| *entry);
            let present = now.get(IGNORE_FILE).copied();
            rules.add_ignore_file(path, restored_ignore_file(self.root, self.reader, path, present, target)?);
        }
        let differing = format::differing(&now, &then).into_par_iter().filter(|name| *name != IGNORE_FILE);
        let others = differing.filter_map(|name| adjusted(&then, name, &ignoring).transpose());
        let mut changed: Vec<_> = others.collect::<Result<_>>()?;
        changed.extend(ignore_file);
        changed.iter().for_each(|(name, entry)| set(&mut then, name, *entry));
        Ok((!changed.is_empty()).then_some(then))
    }

    fn adjust(
        &self,
        path: &BString,
        present: Option<Entry>,
        target: Option<Entry>,
        ignoring: &Ignoring,
    ) -> Result<Option<Entry>> {
        let (from, to) = (State::of(present), State::of(target));
        match target {
            Some(Entry::Skipped(reason)) => return self.returned(path, present, reason),
            Some(Entry::Folder { .. }) if from == State::Absent && self.returning_below(path).next().is_some() => {}
            _ if present == target || from == State::Absent || (from.is_file() && to.is_file()) => return Ok(target),
            _ => {}
        }
        let is_folder = !from.is_file();
        let (parent, name) = path::split(path);
        let inside = match ignoring {
            Ignoring::By(rules) => match rules.judge(parent, name, is_folder) {
                Verdict::Included => ignoring.clone(),
                Verdict::Tracked => Ignoring::By(rules.for_tracked_only()),
                Verdict::Ignored => Ignoring::Everything,
            },
            Ignoring::Nothing | Ignoring::Everything => ignoring.clone(),
        };
        let would_go = from.is_file() || to.folder_mode().is_none();
        let stays = would_go && matches!(inside, Ignoring::Everything) && !self.returning.contains_key(path);
        if stays && (from.is_file() || self.returning_below(path).next().is_none()) {
            self.findings.lock().ignored.push(Skipped { path: path.clone(), reason: SkipReason::Ignored });
            return Ok(Some(Entry::Skipped(SkipReason::Ignored)));
        }
        let Some(mode) = to.folder_mode().or(from.folder_mode()) else { return Ok(target) };
        let Some(listing) = self.adjust_inside(path, present, target, inside)?.or(stays.then(Listing::new)) else {
            return Ok(target);
        };
        self.folder_or_obstacle(path, &listing, mode, target)
    }

    /// What takes the place of an entry that the target skipped for `reason`.
    fn returned(&self, path: &BString, present: Option<Entry>, reason: SkipReason) -> Result<Option<Entry>> {
        let skipped = Some(Entry::Skipped(reason));
        let wanted = self.returning.get(path).copied();
        let first_name = |below: &BString| path::split_first(&below[path.len() + 1..]).0.into();
        let names: BTreeSet<BString> = self.returning_below(path).map(first_name).collect();
        let is_file_in_the_way = wanted.is_none() && State::of(present).is_file();
        if matches!(present, Some(Entry::Skipped(_))) || is_file_in_the_way || (wanted.is_none() && names.is_empty()) {
            return Ok(skipped);
        }
        let now = list(self.reader, path, present)?;
        let mut listing: Listing = now.keys().map(|name| (name.clone(), Entry::Skipped(reason))).collect();
        for name in names {
            let present = now.get(&name).copied();
            let entry = self.returned(&path::join(path, &name), present, reason)?;
            set(&mut listing, &name, entry.filter(|_| present.is_some() || entry != skipped));
        }
        let present_mode = State::of(present).folder_mode();
        let file = match wanted {
            Some(State::File { id, mode }) => Some(Entry::File { id, mode }),
            Some(State::Link { id }) => Some(Entry::Link { id }),
            _ => None,
        };
        match (wanted, listing.is_empty()) {
            (Some(State::Absent | State::File { .. } | State::Link { .. }), true) => Ok(file),
            (None, true) if present_mode.is_none() => Ok(skipped),
            _ => {
                let mode = wanted.and_then(State::folder_mode).or(present_mode).unwrap_or(NEW_FOLDER_MODE);
                self.folder_or_obstacle(path, &listing, mode, file)
            }
        }
    }

    /// A folder that holds `listing`, which is an obstacle if the `wanted` entry is a file.
    fn folder_or_obstacle(
        &self,
        path: &BString,
        listing: &Listing,
        mode: u32,
        wanted: Option<Entry>,
    ) -> Result<Option<Entry>> {
        if State::of(wanted).is_file() {
            let inside = listing.keys().next().map_or(path.clone(), |name| path::join(path, name));
            let inside = Skipped { path: inside, reason: SkipReason::Ignored };
            self.findings.lock().obstacles.push(inside.in_the_way_of(path.clone()));
        }
        Ok(Some(Entry::Folder { tree: self.write_folder(listing)?, mode }))
    }

    fn returning_below(&self, path: &[u8]) -> impl Iterator<Item = &BString> {
        self.returning.range(path::below(path)).map(|(path, _)| path)
    }

    fn write_folder(&self, listing: &Listing) -> Result<format::Tree> {
        Ok(format::write_folder(self.batch, listing.iter().map(|(name, entry)| (name.as_slice(), *entry)))?.0)
    }
}

/// The rules that the ignore file of the folder at `path` will hold.
pub fn restored_ignore_file(
    root: &Dir,
    reader: &Reader,
    path: &[u8],
    present: Option<Entry>,
    target: Option<Entry>,
) -> Result<Vec<u8>> {
    let file = path::join(path, IGNORE_FILE);
    match (present, target) {
        (Some(Entry::Skipped(_)), _) | (Some(_), Some(Entry::Skipped(_))) => {
            let text = root.descend(path).and_then(|dir| ignore::read_ignore_file(&dir));
            Ok(sys::if_present(text).map_err(|source| Error::Read { path: file, source })?.unwrap_or_default())
        }
        (_, Some(Entry::File { id, .. })) => {
            let mut text = Vec::new();
            let read = reader.blob(id).and_then(|blob| blob.copy_to(&mut text).ok());
            read.map(|()| text).ok_or_else(|| reader.failure(id, &file))
        }
        _ => Ok(Vec::new()),
    }
}

/// Empty unless the entry is a folder.
pub fn list(reader: &Reader, path: &[u8], entry: Option<Entry>) -> Result<Listing> {
    reader.cancel.check()?;
    let Some(Entry::Folder { tree, .. }) = entry else { return Ok(Listing::new()) };
    format::read_folder(reader, tree).ok_or_else(|| Error::Damaged { path: path.into() })
}

fn set(listing: &mut Listing, name: &[u8], entry: Option<Entry>) {
    match entry {
        Some(entry) => listing.insert(name.into(), entry),
        None => listing.remove(name),
    };
}
