//! Deleting a thread.

use rusqlite::Connection;

use super::Threads;
use crate::db::{self, ThreadRow};
use crate::ledger::retention;
use crate::model::*;
use crate::turns::idle_thread;

impl Threads {
    pub fn preview_delete(&self, ThreadParams { thread_id }: ThreadParams) -> Result<DeletePlan> {
        self.db.read(|db| describe(db, &db::threads::get(db, &thread_id)?))
    }

    /// The folder is not touched unless its removal is asked for, and the thread's saved states stay for their time.
    pub fn delete(&self, params: ThreadDeleteParams, cancel: &Cancel) -> Result<Empty> {
        let thread = self.db.read(|db| idle_thread(db, &params.thread_id))?;
        let removal = (params.remove_worktree == Some(true)).then(|| params.discard.as_deref().unwrap_or_default());
        removal.map(|discard| self.worktrees.check_removable(&thread, discard, cancel)).transpose()?;
        self.jobs.stop(|other, _| *other == thread.id);
        if let Some(discard) = removal {
            // It is checked again there, once nothing of the thread's can write.
            self.agents.end_background_work(&thread)?;
            self.worktrees.remove(&thread, discard, cancel)?;
        }
        self.folders.drop_previews();
        self.db.write(|tx| {
            let thread = idle_thread(tx, &thread.id)?;
            retention::release_thread(tx, &thread.id)?;
            retention::set_garbage(tx, &thread.folder, true)?;
            tx.changed(db::threads::delete(tx, &thread)?.iter().chain([&thread.id]));
            tx.send(Event::SpaceWanted);
            Ok(())
        })?;
        self.agents.close(&thread.id);
        Ok(Empty {})
    }
}

fn describe(db: &Connection, thread: &ThreadRow) -> Result<DeletePlan> {
    let count = |number: usize, thing: &str| match number {
        0 => None,
        1 => Some(format!("1 {thing}")),
        _ => Some(format!("{number} {thing}s")),
    };
    let (shown, ever) = (thread.turn_count as usize, db::threads::turns_ever(db, &thread.id)? as usize);
    let going = [
        count(shown, "turn"),
        count(ever - shown, "cut turn"),
        count(db::queue::of(db, thread)?.len(), "queued prompt"),
        thread.slate.map(|_| "the slate".into()),
        (ever > 0).then(|| "the turns' checkpoints".into()),
    ];
    let mut note = match going.into_iter().flatten().collect::<Vec<_>>().as_slice() {
        [] => "The thread is empty.".to_owned(),
        [only] => format!("This deletes {only} for good."),
        [most @ .., last] => format!("This deletes {} and {last} for good.", most.join(", ")),
    };
    if let Some(below) = count(db::tree::descendants(db, &thread.id, false)?.len(), "thread") {
        note += &format!(" The {below} under it will stay.");
    }
    note += " The folder is not touched, and its named checkpoints and saved states stay.";
    Ok(DeletePlan { note })
}
