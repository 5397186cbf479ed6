//! Looking back: the Time Machine's list, steps, named checkpoints, diffs and the authors of lines. No file of the project moves here.

mod blame;
mod diffs;
mod file_diff;
mod file_search;
mod named;

use std::sync::Arc;

pub use self::diffs::{list_files, parse_checkpoint, versions_in};
pub use self::file_diff::{Version, as_edit};
use crate::db::{self, Db};
use crate::folders::Folders;
use crate::ledger::entries::{self, Author, Entry};
use crate::model::*;

pub struct TimeMachine {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
}

impl TimeMachine {
    pub fn read(&self, params: ThreadParams) -> Result<History> {
        let (thread, mut turns, states) = self.db.read(|db| -> Result<_> {
            let thread = db::threads::get(db, &params.thread_id)?;
            let (turns, states) = (db::history::turns(db, &thread)?, entries::kept_states(db, &thread.folder)?);
            Ok((thread, turns, states))
        })?;
        for HistoryTurn { id, files, .. } in turns.iter_mut().filter(|turn| turn.files.changes.is_none()) {
            let parse = |id: &Option<String>| id.as_ref()?.parse().ok();
            files.changes = parse(&files.before)
                .zip(parse(&files.after))
                .and_then(|(before, after)| self.folders.count_turn(&thread, id, before, after));
        }
        Ok(History { turns, states })
    }

    pub fn steps(&self, TurnParams { thread_id, turn_id }: TurnParams) -> Result<Steps> {
        let thread = self.db.thread(&thread_id)?;
        self.db.read(|db| db::turns::get_even_if_cut(db, &thread, &turn_id))?;
        let describe = |entry: Entry| {
            let (before, after) = entry.before.zip(entry.after).filter(|_| entry.author == Author::Step)?;
            let (id, span) = (StateId::of(entry.id), Span::new(&thread.folder, before, after));
            let changes = self.folders.count_changes(&thread.folder, before, after);
            Some(changes.map(|changes| Step { id, label: entry.label, span, changes }))
        };
        let parts = self.db.read(|db| entries::parts_of(db, &turn_id))?;
        Ok(Steps { steps: parts.into_iter().filter_map(describe).collect::<Result<_>>()? })
    }
}

pub fn unknown_state(state: &StateId) -> ApiError {
    ApiError::new(
        ErrorCode::NotFound,
        format!("this thread's folder has no such state as {state}; pick one from the Time Machine"),
    )
}
