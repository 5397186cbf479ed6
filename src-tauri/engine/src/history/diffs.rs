//! What differs between two checkpoints, file by file and line by line.

use respool_checkpoints::{CheckpointId, Content, Counted, Error, Look, State, is_binary};

use crate::api::*;
use crate::folders::Failure;
use crate::{Engine, Result, db, images};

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
                    self.capture(&self.lock_to_capture(&folder), Look::WhereChanged).map_err(Failure::unavailable)?;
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
            store.changes(from, to).map_err(unreadable)?.into_iter().find(|change| change.path.to_string() == path);
        let change = change.ok_or_else(|| {
            ApiError::new(ErrorCode::NotFound, format!("{path} is the same in both; pick a listed file"))
        })?;
        let read = |state| store.content(state, &change.path).map_err(unreadable);
        let (old, new) = (read(change.from)?, read(change.to)?);
        let hunks =
            bytes(old.as_ref()).zip(bytes(new.as_ref())).and_then(|(old, new)| respool_checkpoints::hunks(old, new));
        let hunks = hunks.into_iter().flatten().map(|respool_checkpoints::Hunk { old, new }| Hunk {
            old_start: old.start,
            old_end: old.end,
            new_start: new.start,
            new_end: new.end,
        });
        let mode = |state| if let State::File { mode, .. } = state { Some(format!("{mode:o}")) } else { None };
        Ok(FileDiff {
            hunks: hunks.collect(),
            old: side(change.from, old),
            new: side(change.to, new),
            old_mode: mode(change.from),
            new_mode: mode(change.to),
        })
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
        let (added, removed) = lines.map_or((0, 0), |lines| (lines.added, lines.removed));
        files.push(FileChange { path, action, added, removed, counted: lines.is_some(), outside_turns: false });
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

fn bytes(content: Option<&Content>) -> Option<&[u8]> {
    match content {
        None => Some(&[]),
        Some(Content::Whole(bytes)) => Some(bytes),
        Some(Content::TooLarge { .. }) => None,
    }
}

fn side(state: State, content: Option<Content>) -> Side {
    match (state, content) {
        (_, None) => Side::Absent,
        (_, Some(Content::TooLarge { bytes })) => Side::TooLarge { bytes },
        (State::Link { .. }, Some(Content::Whole(target))) => {
            Side::Link { target: String::from_utf8_lossy(&target).into() }
        }
        (_, Some(Content::Whole(content))) if !is_binary(&content) => {
            Side::Text { text: String::from_utf8_lossy(&content).into() }
        }
        (_, Some(Content::Whole(content))) => {
            let bytes = content.len() as u64;
            images::shown("", content).map_or(Side::Binary { bytes }, |image| Side::Image { image, bytes })
        }
    }
}
