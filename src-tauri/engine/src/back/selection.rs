//! Which of the files that would move the user wants moved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use respool_checkpoints::{self as checkpoints, Change, Replay};

use crate::model::{ApiError, Pick, Result};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// `None` is all.
    pub paths: Option<Vec<String>>,
    pub picks: BTreeMap<String, Pick>,
}

impl Selection {
    pub fn new(paths: Option<&[String]>, picks: Option<&BTreeMap<String, Pick>>) -> Result<Self> {
        let tidy = |path: &String| {
            let name = |part| match part {
                Component::Normal(name) => Ok(name.to_string_lossy()),
                _ => Err(ApiError::invalid(format!(
                    "{path:?} leads out of the folder; give each path as the plan lists it"
                ))),
            };
            let names: Result<Vec<_>> =
                Path::new(path).components().filter(|part| *part != Component::CurDir).map(name).collect();
            names.map(|names| names.join("/"))
        };
        let mut paths: Option<Vec<_>> = paths.map(|paths| paths.iter().map(tidy).collect::<Result<_>>()).transpose()?;
        paths.iter_mut().for_each(|paths| paths.sort());
        Ok(Self { paths, picks: picks.cloned().unwrap_or_default() })
    }

    /// Leaves the changes to the chosen paths, and to the folders that they are in.
    pub fn narrow(&self, replay: &mut Replay) {
        if let Some(paths) = &self.paths {
            replay.retain(|change| covers(paths, &change.path.to_string()) || holds_any(change, paths));
        }
    }

    /// The files that are to stay as they are.
    pub fn kept(&self) -> BTreeSet<String> {
        self.picks.iter().filter(|(_, pick)| **pick == Pick::Keep).map(|(path, _)| path.clone()).collect()
    }

    pub fn add_picks(&self, replay: &mut Replay) {
        for change in replay.changes().to_vec() {
            replay.picks.extend(self.picks.get(&change.path.to_string()).map(|pick| match pick {
                Pick::Keep => (change.path, checkpoints::Pick::Keep),
                Pick::Take => (change.path, checkpoints::Pick::Take),
            }));
        }
    }
}

/// Whether `path` is one of the sorted `paths`, or in one.
pub fn covers(paths: &[String], path: &str) -> bool {
    Path::new(path)
        .ancestors()
        .filter_map(Path::to_str)
        .any(|above| paths.binary_search_by(|other| other.as_str().cmp(above)).is_ok())
}

fn holds_any(change: &Change, paths: &[String]) -> bool {
    let inside = format!("{}/", change.path);
    !change.is_of_file()
        && paths.get(paths.partition_point(|path| *path < inside)).is_some_and(|path| path.starts_with(&inside))
}
