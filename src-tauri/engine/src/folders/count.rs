//! How many files and lines differ between two checkpoints.

use respool_checkpoints::{CheckpointId, Error};

use super::Folders;
use crate::db::ThreadRow;
use crate::ledger;
use crate::model::{ApiError, ChangeCount, ErrorCode, Result, TurnId};

/// Past this, only the files of a turn are counted, since reading them all would hold up the next checkpoint.
const MOST_FILES_COUNTED: usize = 5000;
const MOST_FILES_NAMED: usize = 20;

impl Folders {
    /// Counts once, stores the count, and tells of the thread's new totals. A failure leaves it for the next time.
    pub fn count_turn(
        &self,
        thread: &ThreadRow,
        turn: &TurnId,
        before: CheckpointId,
        after: CheckpointId,
    ) -> Option<ChangeCount> {
        let counted = self.count_and_name(&thread.folder, before, after).and_then(|(count, paths)| {
            self.db.write_unsynced(|tx| {
                ledger::set_changes(tx, turn, count, &paths)?;
                tx.changed((count.files > 0).then_some(&thread.id));
                Ok(count)
            })
        });
        counted.inspect_err(|error| tracing::warn!("could not count a turn's changes: {error}")).ok()
    }

    pub fn count_changes(&self, folder: &str, before: CheckpointId, after: CheckpointId) -> Result<ChangeCount> {
        self.count_and_name(folder, before, after).map(|(count, _)| count)
    }

    fn count_and_name(
        &self,
        folder: &str,
        before: CheckpointId,
        after: CheckpointId,
    ) -> Result<(ChangeCount, Vec<String>)> {
        let store = self.store(folder)?;
        let changes = store.changes(after, before).map_err(unreadable)?;
        let paths = changes.iter().filter(|change| change.is_of_file()).map(|change| &change.path);
        let (files, first_paths) =
            (paths.clone().count(), paths.take(MOST_FILES_NAMED).map(ToString::to_string).collect());
        let mut count = ChangeCount { files: files as u32, ..ChangeCount::default() };
        if (1..=MOST_FILES_COUNTED).contains(&files) {
            for lines in
                store.counted_changes(after, before).map_err(unreadable)?.into_iter().filter_map(|(_, lines)| lines)
            {
                (count.added, count.removed) =
                    (count.added.saturating_add(lines.added), count.removed.saturating_add(lines.removed));
            }
        }
        Ok((count, first_paths))
    }
}

/// For a failure to read a checkpoint.
pub fn unreadable(error: Error) -> ApiError {
    match error {
        Error::Damaged { .. } => {
            ApiError::new(ErrorCode::NoCheckpoint, "that checkpoint is no longer kept, or is damaged; pick a later one")
        }
        Error::Changed { .. } => ApiError::new(ErrorCode::StalePreview, error.to_string()),
        other => ApiError::new(ErrorCode::Internal, other.to_string()),
    }
}
