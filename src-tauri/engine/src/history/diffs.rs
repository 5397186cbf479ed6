//! What differs between two checkpoints, file by file and line by line.

use bstr::ByteSlice;
use respool_checkpoints::{Change, CheckpointId, Counted, State};

use super::TimeMachine;
use super::file_diff::Version;
use crate::folders::{Failure, Folders, unreadable};
use crate::model::*;

impl TimeMachine {
    pub fn list_diff(&self, DiffListParams { folder, from, to }: DiffListParams, cancel: &Cancel) -> Result<DiffList> {
        let (store, from) = (self.folders.store(&folder)?, parse_checkpoint(&from)?);
        let to = match to {
            Some(to) => parse_checkpoint(&to)?,
            None => self.folders.preview(&folder, cancel).map_err(Failure::unavailable)?.id(),
        };
        let changes = store.counted_changes(to, from).map_err(unreadable)?;
        Ok(DiffList { span: Span::new(&folder, from, to), files: list_files(&changes).0 })
    }

    pub fn read_diff(&self, DiffFileParams { span, path }: DiffFileParams) -> Result<FileDiff> {
        let (_, [old, new]) = versions_in(&self.folders, &span, &path)?;
        Ok(FileDiff::between(old, new))
    }
}

/// A file's change, with its old and its new version.
pub fn versions_in(
    folders: &Folders,
    Span { folder, from, to }: &Span,
    path: &str,
) -> Result<(Change, [Option<Version>; 2])> {
    let (store, from, to) = (folders.store(folder)?, parse_checkpoint(from)?, parse_checkpoint(to)?);
    // By the listed name, which for a path that is not text differs from the real one.
    let change =
        store.changes(from, to).map_err(unreadable)?.into_iter().find(|change| change.path.to_str_lossy() == path);
    let change = change.ok_or_else(|| {
        ApiError::new(ErrorCode::NotFound, format!("the file {path} is the same in both; pick a listed one"))
    })?;
    let read = |state| {
        let content = store.content(state, &change.path).map_err(unreadable)?;
        let mode = if let State::File { mode, .. } = state { Some(mode) } else { None };
        Result::<_>::Ok(content.map(|content| Version { content, mode }))
    };
    let versions = [read(change.from)?, read(change.to)?];
    Ok((change, versions))
}

pub fn parse_checkpoint(id: &str) -> Result<CheckpointId> {
    id.parse().map_err(|error| ApiError::invalid(format!("{error}; take one from a turn, a state or a span")))
}

/// The files that the changes move, and the folders that they only make, remove or give a mode.
pub fn list_files(changes: &Counted) -> (Vec<FileChange>, Vec<String>) {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for (change, lines) in changes {
        let path = if change.path.is_empty() { ".".to_owned() } else { change.path.to_string() };
        let action = match (change.from.is_file(), change.to.is_file()) {
            (true, true) => ChangeKind::Modified,
            (true, false) => ChangeKind::Added,
            (false, true) => ChangeKind::Deleted,
            (false, false) => {
                folders.push(path);
                continue;
            }
        };
        files.push(FileChange::new(path, action, *lines));
    }
    (files, folders)
}
