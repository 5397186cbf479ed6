//! What differs between two checkpoints, file by file and line by line.

use bstr::ByteSlice;
use respool_checkpoints::{CheckpointId, Counted, Error, Scan, State};

use crate::api::*;
use crate::file_diff::Version;
use crate::folders::Failure;
use crate::{Engine, Result, db};

impl Span {
    pub(crate) fn new(folder: &str, from: CheckpointId, to: CheckpointId) -> Self {
        Self { folder: folder.into(), from: from.to_string(), to: to.to_string() }
    }
}

impl Engine {
    pub(crate) fn list_diff(&self, DiffListParams { folder, from, to }: DiffListParams) -> Result<DiffList> {
        let from = self.checkpoint_of(&folder, &from)?;
        let to = match to {
            Some(to) => self.checkpoint_of(&folder, &to)?,
            None => {
                let now =
                    self.capture(&self.lock_to_capture(&folder), Scan::WhereChanged).map_err(Failure::unavailable)?;
                self.folders.keep_for_a_look([now.clone()]);
                now.id()
            }
        };
        let changes = self.store(&folder)?.counted_changes(to, from).map_err(unreadable)?;
        Ok(DiffList { span: Span::new(&folder, from, to), files: list_files(&changes).0 })
    }

    pub(crate) fn read_diff(
        &self,
        DiffFileParams { span: Span { folder, from, to }, path }: DiffFileParams,
    ) -> Result<FileDiff> {
        let (from, to, store) =
            (self.checkpoint_of(&folder, &from)?, self.checkpoint_of(&folder, &to)?, self.store(&folder)?);
        // By the listed name, which for a path that is not text differs from the real one.
        let change =
            store.changes(from, to).map_err(unreadable)?.into_iter().find(|change| change.path.to_str_lossy() == path);
        let change = change.ok_or_else(|| {
            ApiError::new(ErrorCode::NotFound, format!("{path} is the same in both; pick a listed file"))
        })?;
        let read = |state| {
            let content = store.content(state, &change.path).map_err(unreadable)?;
            let mode = if let State::File { mode, .. } = state { Some(mode) } else { None };
            Result::<_>::Ok(content.map(|content| Version { content, mode }))
        };
        Ok(FileDiff::between(read(change.from)?, read(change.to)?))
    }

    fn checkpoint_of(&self, folder: &str, id: &str) -> Result<CheckpointId> {
        if !db::folders::all(&self.db.read())?.iter().any(|known| known == folder) {
            return Err(ApiError::new(
                ErrorCode::NotFound,
                format!("no thread has worked in {folder}; give the folder as its thread does"),
            ));
        }
        id.parse().map_err(|error| ApiError::invalid(format!("{error}; take one from a turn, a state or a span")))
    }
}

/// The files that the changes move, and the folders that they only make, remove or give a mode.
pub fn list_files(changes: &Counted) -> (Vec<FileChange>, Vec<String>) {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for (change, lines) in changes {
        let path = if change.path.is_empty() { ".".to_owned() } else { change.path.to_string() };
        let action = match (change.from.is_file(), change.to.is_file()) {
            (true, true) => FileAction::Restore,
            (true, false) => FileAction::Remove,
            (false, true) => FileAction::BringBack,
            (false, false) => {
                folders.push(path);
                continue;
            }
        };
        files.push(FileChange::new(path, action, *lines));
    }
    (files, folders)
}

pub fn unreadable(error: Error) -> ApiError {
    match error {
        Error::Damaged { .. } => {
            ApiError::new(ErrorCode::NoCheckpoint, "that checkpoint is no longer kept, or is damaged; pick a later one")
        }
        other => ApiError::new(ErrorCode::Internal, other.to_string()),
    }
}
