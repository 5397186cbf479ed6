//! Folders, which are known by their absolute path with symlinks resolved.

use std::path::Path;

use super::{ApiError, Result};

/// Whether two folders are the same or one contains the other.
pub fn are_shared(a: &str, b: &str) -> bool {
    Path::new(a).starts_with(b) || Path::new(b).starts_with(a)
}

/// A folder's path as the API carries it.
pub fn folder_text(folder: &Path) -> Result<String> {
    let not_text = || format!("the path {} is not valid UTF-8; rename the folder", folder.display());
    folder.to_str().map(str::to_owned).ok_or_else(|| ApiError::folder_unavailable(not_text()))
}
