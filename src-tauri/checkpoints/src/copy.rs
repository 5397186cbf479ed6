//! Copies a file into a folder, and replaces nothing there.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Component, Path};

use crate::format::NEW_FOLDER_MODE;
use crate::sys::{self, Dir, Stat, if_present, was_free};

/// Copies the file `from`, with its mode, to `root/path`, and makes the folders on the way.
///
/// Returns false if something is there or in the way, even a dangling symlink. None below `root` is followed.
pub fn copy_new(from: &Path, root: &Path, path: &Path) -> io::Result<bool> {
    let invalid = |why| io::Error::new(io::ErrorKind::InvalidInput, why);
    let name = |component| match component {
        Component::Normal(name) => Some(sys::as_bytes(name.as_ref())),
        _ => None,
    };
    let names: Option<Vec<_>> = path.components().filter(|step| *step != Component::CurDir).map(name).collect();
    let Some((name, folders)) = names.as_ref().and_then(|names| names.split_last()) else {
        return Err(invalid("the path does not stay inside the folder"));
    };
    // Opening a pipe would wait for a writer.
    if !fs::metadata(from)?.is_file() {
        return Err(invalid("it is not a regular file"));
    }
    let mut source = File::open(from)?;

    let mut dir = Dir::root(&root.canonicalize()?).map_err(io::Error::other)?;
    for folder in folders {
        let is_new = was_free(dir.create_dir(folder))?;
        let Some(inner) = if_present(dir.open_dir(folder))? else { return Ok(false) };
        if is_new {
            inner.set_permissions(NEW_FOLDER_MODE)?;
        }
        dir = inner;
    }
    if if_present(dir.stat(name))?.is_some() {
        return Ok(false);
    }
    let scratch = format!(".respool-{:x}.new", RandomState::new().hash_one(path)).into_bytes();
    let mut copy = dir.create_file(&scratch)?;
    let written = io::copy(&mut source, &mut copy)
        .and_then(|_| sys::set_permissions(&copy, Stat::of(&source)?.stamp.permissions()))
        .and_then(|()| sys::sync_file(&copy));
    drop(copy);
    let placed = written.and_then(|()| was_free(dir.rename(&scratch, &dir, name)));
    if !matches!(placed, Ok(true)) {
        // The first failure is the one to tell.
        let _ = dir.remove_file(&scratch);
    }
    placed
}
