//! The one exception to never touching what checkpoints skip: a file that an edit tool names is copied first, so that
//! Undo last edit can put it back.

use std::path::{Path, PathBuf};
use std::{fs, io};

use respool_checkpoints::os::resolve_links;
use respool_checkpoints::{CheckpointId, Found, State, os};

use super::writers::Writes;
use crate::db::backups::FileBackup;
use crate::db::{self, Db, ThreadRow};
use crate::folders::Folders;
use crate::model::{Result, TurnId};

/// `now` is the checkpoint from just before the tool call. Whether a new file will be ignored shows only later.
/// `memory` is the folder of the agent's notes.
pub fn take(
    db: &Db,
    folders: &Folders,
    thread: &ThreadRow,
    turn: &TurnId,
    file: &Path,
    now: CheckpointId,
    memory: Option<&Path>,
) -> Result<()> {
    let is_memory = memory.is_some_and(|memory| file.starts_with(memory));
    let file = resolve_links(&Path::new(&thread.folder).join(file));
    let is_off_limits = file.iter().any(|name| name == ".git") || file.starts_with(folders.data_directory());
    let is_saved = db.read(|db| db::backups::open(db, turn))?.iter().any(|backup| file == Path::new(&backup.path));
    let is_needed = !(is_off_limits || is_saved || is_in_checkpoint(folders, thread, now, &file));
    let Some(path) = file.to_str().filter(|_| is_needed) else { return Ok(()) };
    let Ok(before) = read_whole(&file, db.settings()?.max_file_bytes()) else { return Ok(()) };
    let mode = os::permissions(&file);
    db.transact(before.is_some(), |tx| Ok(db::backups::insert(tx, turn, path, before.as_deref(), mode, is_memory)?))
}

/// Keeps those of the turn's copies whose files the agent has changed, and that checkpoint `now` does not hold. An
/// unchanged one stays open, since its call may be waiting for the user, or running beside the next. `writes` is what the
/// agent can have changed since the last checkpoint.
pub fn note_edits(
    db: &Db,
    folders: &Folders,
    thread: &ThreadRow,
    turn: &TurnId,
    writes: &Writes,
    now: Option<CheckpointId>,
    tick: i64,
) -> Result<()> {
    for FileBackup { id, path, before, .. } in db.read(|db| db::backups::open(db, turn))? {
        let after = read_whole(path.as_ref(), db.settings()?.max_file_bytes()).ok();
        if after.as_ref() == Some(&before) {
            continue;
        }
        let is_it = |file: &PathBuf| resolve_links(&Path::new(&thread.folder).join(file)) == Path::new(&path);
        // The user's edit is nothing to undo. If a call is still to write the file, it is copied again.
        let after = after.filter(|_| !matches!(writes, Writes::Only(files) if !files.iter().any(is_it)));
        let is_held = now.is_some_and(|now| is_in_checkpoint(folders, thread, now, path.as_ref()));
        let after = after.filter(|_| !(is_held && before.is_none()));
        db.write_unsynced(|tx| match &after {
            Some(after) => Ok(db::backups::close(tx, id, after.as_deref(), tick)?),
            None => Ok(db::backups::remove(tx, id)?),
        })?;
    }
    Ok(())
}

/// Other sessions write to memory too, so a change there is the turn's only while a call that `named` the file runs.
pub fn drop_unnamed_memory<'a>(
    db: &Db,
    thread: &ThreadRow,
    turn: &TurnId,
    named: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    if db.read(|db| db::backups::open(db, turn))?.is_empty() {
        return Ok(());
    }
    let named: Vec<_> =
        named.map(|file| resolve_links(&Path::new(&thread.folder).join(file)).display().to_string()).collect();
    db.write_unsynced(|tx| Ok(db::backups::remove_open_memory(tx, turn, &named)?))
}

/// For a turn's end, after which none of the files can still be edited.
pub fn drop_unedited(db: &Db, turn: &TurnId) -> Result<()> {
    let unedited = db.read(|db| db::backups::open(db, turn))?;
    unedited.iter().try_for_each(|backup| db.write_unsynced(|tx| Ok(db::backups::remove(tx, backup.id)?)))
}

fn is_in_checkpoint(folders: &Folders, thread: &ThreadRow, checkpoint: CheckpointId, file: &Path) -> bool {
    let find = || {
        folders
            .store(&thread.folder)
            .ok()?
            .find(checkpoint, &os::as_bytes(file.strip_prefix(&thread.folder).ok()?))
            .ok()
    };
    matches!(find(), Some(Found::State(state)) if state != State::Absent)
}

/// `None` if there is no such file.
pub fn read_whole(file: &Path, most_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    match file.symlink_metadata() {
        Ok(metadata) if metadata.is_file() && metadata.len() <= most_bytes => fs::read(file).map(Some),
        Ok(_) => Err(io::Error::other("it is too large, or not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
