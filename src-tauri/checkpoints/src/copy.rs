//! Copying files and links, and removing a copy.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Component, Path, PathBuf};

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

/// Makes a symlink at `place`. Windows has two kinds, and takes that of `original`.
pub fn link_like(target: &Path, place: &Path, original: &Path) -> io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::{symlink as symlink_dir, symlink as symlink_file};
    #[cfg(windows)]
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let link = if cfg!(windows) && original.is_dir() { symlink_dir } else { symlink_file };
    link(target, place)
}

/// Follows symlinks as far as the path exists, as writing to it would.
pub fn resolve_links(file: &Path) -> PathBuf {
    file.ancestors()
        .find_map(|above| {
            Some(dunce::canonicalize(above).ok()?.join(file.strip_prefix(above).ok()?).components().collect())
        })
        .unwrap_or_else(|| file.into())
}

/// Lets the owner of a folder change what is in it.
pub fn open_up(folder: &Path, found: &fs::Metadata) -> io::Result<()> {
    let mut permissions = found.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | 0o700);
    }
    #[cfg(windows)]
    #[allow(clippy::permissions_set_readonly_false, reason = "only on Unix would that open it to everyone")]
    permissions.set_readonly(false);
    if permissions == found.permissions() { Ok(()) } else { fs::set_permissions(folder, permissions) }
}

/// Removes whatever is at `path`, folders that a program has made read-only too. No symlink is followed.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    let Some(found) = if_present(path.symlink_metadata())? else { return Ok(()) };
    if !found.is_dir() {
        // On Windows a link to a folder goes as a folder does.
        return fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    }
    fs::remove_dir_all(path).or_else(|_| {
        open_up(path, &found)?;
        fs::read_dir(path)?.try_for_each(|entry| remove_tree(&entry?.path()))?;
        fs::remove_dir(path)
    })
}
