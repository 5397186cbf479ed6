//! Deleting a thread.

use std::sync::Arc;

use rusqlite::Connection;

use crate::api::*;
use crate::rewind::{Asker, at_rest};
use crate::{Engine, Result, db, worktrees};

impl Engine {
    pub(crate) fn preview_delete(&self, ThreadParams { thread_id }: ThreadParams) -> Result<DeletePlan> {
        let db = self.db.read();
        let thread = db::threads::get(&db, &thread_id)?;
        let count = |number: usize, thing: &str| match number {
            0 => None,
            1 => Some(format!("1 {thing}")),
            _ => Some(format!("{number} {thing}s")),
        };
        let (shown, ever) = (thread.turn_count as usize, db::threads::turns_ever(&db, &thread_id)? as usize);
        let going = [
            count(shown, "turn"),
            count(ever - shown, "cut turn"),
            count(db::queue::of(&db, &thread_id)?.len(), "queued prompt"),
            thread.slate.map(|_| "the slate".into()),
            (ever > 0).then(|| "the turns' checkpoints".into()),
        ];
        let mut note = match going.into_iter().flatten().collect::<Vec<_>>().as_slice() {
            [] => "The thread is empty.".to_owned(),
            [only] => format!("This deletes {only} for good."),
            [most @ .., last] => format!("This deletes {} and {last} for good.", most.join(", ")),
        };
        if let Some(below) = count(db::tree::descendants(&db, &thread_id, false)?.len(), "thread") {
            note += &format!(" The {below} under it will stay.");
        }
        note += " The folder is not touched, and its named checkpoints and saved states stay.";
        Ok(DeletePlan { note })
    }

    /// The folder is not touched unless its removal is asked for, and the thread's saved states stay for their time.
    pub(crate) fn delete_thread(self: &Arc<Self>, params: ThreadDeleteParams) -> Result<Empty> {
        let idle = |db: &Connection| at_rest(db, &params.thread_id, Asker::User);
        let thread = idle(&self.db.read())?;
        let removal = (params.remove_worktree == Some(true)).then(|| params.discard.as_deref().unwrap_or_default());
        removal.map(|discard| self.check_removable(&thread, discard)).transpose()?;
        self.commands.stop(|other, _| *other == thread.id);
        if let Some(discard) = removal {
            // Checked again once nothing of the thread's can write.
            self.runtime.block_on(self.agent(&thread).end_background_work())?;
            worktrees::remove(&self.check_removable(&thread, discard)?)?;
        }
        let children = self.db.write(|db| {
            let thread = idle(db)?;
            db::retention::release_thread(db, &thread.id)?;
            db::retention::set_garbage(db, &thread.folder, true)?;
            Ok(db::threads::delete(db, &thread)?)
        })?;
        let agent = self.agents.lock().remove(&params.thread_id);
        agent.inspect(|agent| self.runtime.block_on(agent.close()));
        self.notify_changed(children.iter().chain([&params.thread_id]));
        self.folders.end_looks();
        self.housekeeping.run_now();
        Ok(Empty {})
    }
}
