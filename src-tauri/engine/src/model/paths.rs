//! Folders, which are known by their absolute path with symlinks resolved.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{ApiError, Result};

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FolderListParams {
    /// Absolute, or from the home folder, with or without `~/`. Absent, the home folder.
    pub path: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FolderList {
    /// Absolute, with symlinks resolved.
    pub path: String,
    pub parent: Option<String>,
    /// The names of the first 5,000 folders in it, hidden ones too. One whose name is not UTF-8 is left out.
    pub folders: Vec<String>,
    pub has_more: bool,
}

/// Whether two folders are the same or one contains the other.
pub fn are_shared(a: &str, b: &str) -> bool {
    Path::new(a).starts_with(b) || Path::new(b).starts_with(a)
}

/// A folder's path as the API carries it.
pub fn folder_text(folder: &Path) -> Result<String> {
    let not_text = || format!("the path {} is not valid UTF-8; rename the folder", folder.display());
    folder.to_str().map(str::to_owned).ok_or_else(|| ApiError::folder_unavailable(not_text()))
}

/// `~` as its first part stands for the home folder.
pub fn from_home(given: &str) -> PathBuf {
    let in_home = Path::new(given).strip_prefix("~").ok().zip(std::env::home_dir());
    in_home.map_or_else(|| given.into(), |(rest, home)| home.join(rest))
}

/// For a message: the first few, and how many more there are.
pub fn name_a_few(paths: &[String]) -> String {
    const MOST_NAMED: usize = 5;
    let (named, others) = paths.split_at(paths.len().min(MOST_NAMED));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    named.join(", ") + &more
}
