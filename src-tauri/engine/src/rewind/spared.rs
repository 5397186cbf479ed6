//! The one exception to never touching what checkpoints skip: a file that an edit tool names is saved first, so that
//! Undo last edit can put it back.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use respool_checkpoints::{CheckpointId, Found, State, os};

use super::Selection;
use crate::api::*;
use crate::db::ThreadRow;
use crate::db::spared::Spared;
use crate::ids::TurnId;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

impl Engine {
    /// `now` is the checkpoint from just before the tool call. Whether a new file will be ignored shows only later.
    pub(crate) fn spare(&self, thread: &ThreadRow, turn: &TurnId, file: &Path, now: CheckpointId) -> Result<()> {
        let file = resolve(&Path::new(&thread.folder).join(file));
        let is_off_limits = file.iter().any(|name| name == ".git") || file.starts_with(&self.data.path);
        let is_held = matches!(self.find_in(thread, now, &file), Some(state) if state != State::Absent);
        let is_saved = db::spared::open(&self.db.read(), turn)?.iter().any(|spared| file == Path::new(&spared.path));
        let Some(path) = file.to_str().filter(|_| !(is_off_limits || is_held || is_saved)) else { return Ok(()) };
        let Ok(before) = self.read_whole(&file) else { return Ok(()) };
        let mode = os::permissions(&file);
        self.db.transact(before.is_some(), |db| Ok(db::spared::insert(db, turn, path, before.as_deref(), mode)?))
    }

    /// For a turn's end, after which none of its saved files can still be edited.
    pub(crate) fn look_at_spared(
        &self,
        thread: &ThreadRow,
        turn: &TurnId,
        now: Option<CheckpointId>,
        tick: i64,
    ) -> Result<()> {
        self.close_spared(thread, turn, now, tick)?;
        let unedited = db::spared::open(&self.db.read(), turn)?;
        unedited.iter().try_for_each(|spared| self.db.write_unsynced(|db| Ok(db::spared::remove(db, spared.id)?)))
    }

    /// Keeps those of the turn's saved files that have changed, and that checkpoint `now` does not hold. An unchanged one
    /// stays open, since its call may be waiting for the user, or running beside the next.
    pub(crate) fn close_spared(
        &self,
        thread: &ThreadRow,
        turn: &TurnId,
        now: Option<CheckpointId>,
        tick: i64,
    ) -> Result<()> {
        let open = db::spared::open(&self.db.read(), turn)?;
        for Spared { id, path, before, .. } in open {
            let is_held = now
                .and_then(|now| self.find_in(thread, now, path.as_ref()))
                .is_some_and(|state| state != State::Absent);
            let after = self.read_whole(path.as_ref()).ok();
            if after.as_ref() == Some(&before) {
                continue;
            }
            let after = after.filter(|_| !(is_held && before.is_none()));
            self.db.write_unsynced(|db| match &after {
                Some(after) => Ok(db::spared::close(db, id, after.as_deref(), tick)?),
                None => Ok(db::spared::remove(db, id)?),
            })?;
        }
        Ok(())
    }

    pub(super) fn put_back(&self, thread: &ThreadRow, spared: &Spared, selection: &Selection) -> Result<UndoneEdit> {
        let file = Path::new(&spared.path);
        let path = file.strip_prefix(&thread.folder).unwrap_or(file).display().to_string();
        let blocked =
            |error: io::Error| Refusal::RestoreBlocked(format!("{path} cannot be put back ({error}); fix that"));
        let now = self.read_whole(file).map_err(blocked)?;
        let action = match (&now, selection.picks.get(&path)) {
            _ if now == spared.before => None,
            (_, None) if now != spared.after => return Err(Refusal::Conflict(vec![path]).into()),
            (_, Some(Pick::Keep)) => None,
            (None, _) => Some(FileAction::BringBack),
            (Some(_), _) => Some(if spared.before.is_some() { FileAction::Restore } else { FileAction::Remove }),
        };
        if action.is_some() {
            self.db.write(|db| Ok(db::spared::keep_replaced(db, spared.id, now.as_deref())?))?;
            replace(file, spared).map_err(blocked)?;
        }
        self.db.write(|db| Ok(db::spared::mark_undone(db, spared.id)?))?;
        Ok(UndoneEdit { path, action })
    }

    /// `None` if the file is outside the folder, or the checkpoint skipped it.
    fn find_in(&self, thread: &ThreadRow, checkpoint: CheckpointId, file: &Path) -> Option<State> {
        let path = os::as_bytes(file.strip_prefix(&thread.folder).ok()?);
        if let Found::State(state) = self.store(&thread.folder).ok()?.find(checkpoint, &path).ok()? {
            Some(state)
        } else {
            None
        }
    }

    /// `None` if there is no such file.
    fn read_whole(&self, file: &Path) -> io::Result<Option<Vec<u8>>> {
        let limit = db::settings::get(&self.db.read()).map_err(io::Error::other)?.max_file_bytes();
        match file.symlink_metadata() {
            Ok(metadata) if metadata.is_file() && metadata.len() <= limit => fs::read(file).map(Some),
            Ok(_) => Err(io::Error::other("it is too large, or no longer a regular file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Follows symlinks, as an edit tool does, as far as the path exists.
fn resolve(file: &Path) -> PathBuf {
    file.ancestors()
        .find_map(|above| {
            Some(dunce::canonicalize(above).ok()?.join(file.strip_prefix(above).ok()?).components().collect())
        })
        .unwrap_or_else(|| file.into())
}

fn replace(file: &Path, Spared { before, mode, .. }: &Spared) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    match before {
        None => fs::remove_file(file)?,
        Some(before) => {
            fs::create_dir_all(folder)?;
            let mut new = tempfile::Builder::new().prefix(".respool-").tempfile_in(folder)?;
            new.write_all(before)?;
            mode.map_or(Ok(()), |mode| os::set_permissions(new.as_file(), mode))?;
            new.as_file().sync_all()?;
            new.persist(file)?;
        }
    }
    os::sync_dir(folder)
}
