//! Looking back: the Time Machine's list, steps, named checkpoints and diffs. No file of the project moves here.

mod diffs;
mod named;

use respool_checkpoints::CheckpointId;

pub use self::diffs::list_files;
use crate::api::*;
use crate::ids::{StateId, TurnId};
use crate::{Engine, Result, db};

/// Past this, only the files of a turn are counted, since reading them all would hold up the next checkpoint.
const MOST_FILES_COUNTED: usize = 5000;

impl Engine {
    pub(crate) fn read_history(&self, params: ThreadParams) -> Result<History> {
        let db = self.db.read();
        let thread = db::threads::get(&db, &params.thread_id)?;
        let (mut turns, states) = (db::history::turns(&db, &thread)?, db::entries::kept_states(&db, &thread.folder)?);
        drop(db);
        for HistoryTurn { id, files, .. } in turns.iter_mut().filter(|turn| turn.files.changes.is_none()) {
            let parse = |id: &Option<String>| id.as_ref()?.parse().ok();
            files.changes = parse(&files.before)
                .zip(parse(&files.after))
                .and_then(|(before, after)| self.count_turn(&thread.folder, id, before, after));
        }
        Ok(History { turns, states })
    }

    pub(crate) fn read_steps(&self, TurnParams { thread_id, turn_id }: TurnParams) -> Result<Steps> {
        let db = self.db.read();
        let thread = db::threads::get(&db, &thread_id)?;
        db::turns::get_even_if_cut(&db, &thread, &turn_id)?;
        let entries = db::entries::steps_of(&db, &turn_id)?;
        drop(db);
        let describe = |entry: db::entries::Entry| {
            let (before, after) = entry.before.zip(entry.after)?;
            let (id, span) = (StateId::of(entry.id), Span::new(&thread.folder, before, after));
            Some(self.count_changes(&thread.folder, before, after).map(|changes| Step {
                id,
                label: entry.label,
                span,
                changes,
            }))
        };
        Ok(Steps { steps: entries.into_iter().filter_map(describe).collect::<Result<_>>()? })
    }

    /// Counts once and stores the count. A failure leaves it for the next time.
    pub(crate) fn count_turn(
        &self,
        folder: &str,
        turn: &TurnId,
        before: CheckpointId,
        after: CheckpointId,
    ) -> Option<ChangeCount> {
        let counted = self.count_changes(folder, before, after).and_then(|count| {
            self.db.write_unsynced(|db| Ok(db::ledger::set_changes(db, turn, count).map(|()| count)?))
        });
        counted.inspect_err(|error| tracing::warn!("could not count a turn's changes: {error}")).ok()
    }

    fn count_changes(&self, folder: &str, before: CheckpointId, after: CheckpointId) -> Result<ChangeCount> {
        let store = self.store(folder)?;
        let files = store
            .changes(after, before)
            .map_err(diffs::unreadable)?
            .iter()
            .filter(|change| change.is_of_file())
            .count();
        let mut count = ChangeCount { files: files as u32, ..ChangeCount::default() };
        if (1..=MOST_FILES_COUNTED).contains(&files) {
            for lines in store
                .counted_changes(after, before)
                .map_err(diffs::unreadable)?
                .into_iter()
                .filter_map(|(_, lines)| lines)
            {
                (count.added, count.removed) =
                    (count.added.saturating_add(lines.added), count.removed.saturating_add(lines.removed));
            }
        }
        Ok(count)
    }
}

pub fn unknown_state(state: &StateId) -> ApiError {
    ApiError::new(
        ErrorCode::NotFound,
        format!("this thread's folder has no such state as {state}; pick one from the Time Machine"),
    )
}
