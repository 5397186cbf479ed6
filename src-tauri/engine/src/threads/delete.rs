//! Deleting a thread.

use rusqlite::Connection;

use super::Threads;
use crate::db::{self, ThreadRow};
use crate::ledger::{entries, retention};
use crate::model::*;
use crate::turns::{idle_thread, survey};
use crate::worktrees;

impl Threads {
    pub fn preview_delete(&self, params: PreviewDeleteParams) -> Result<DeletePlan> {
        let thread = self.db.thread(&params.thread_id)?;
        let removal = (params.remove_worktree == Some(true)).then(|| worktrees::of(&thread)).transpose()?;
        let mut note = self.db.read(|db| describe(db, &thread))?;
        let (own, survey) = (self.terminals.only_of(&thread)?, survey()?);
        let open: Vec<_> =
            own.iter().map(|terminal| terminal.describe(&survey)).filter(|terminal| terminal.exit.is_none()).collect();
        let running: Vec<_> = open
            .iter()
            .filter_map(|terminal| title_from(terminal.running.as_ref()?))
            .map(|command| format!("“{command}”"))
            .collect();
        let ending = if running.is_empty() { String::new() } else { format!(", which ends {}", running.join(", ")) };
        note.extend(count(open.len(), "open terminal").map(|terminals| format!(" It closes {terminals}{ending}.")));
        note += &match removal {
            None => " The folder is not touched, and its named checkpoints and saved states stay.".into(),
            Some(worktree) => {
                let (named, saved_in) =
                    (self.db.read(|db| entries::named(db, &thread.folder))?, self.worktrees.saved_in(&worktree)?);
                match count(named.len(), "named checkpoint") {
                    None => " The worktree's Time Machine goes with it.".into(),
                    Some(named) => {
                        format!(" The worktree's Time Machine goes with it, but {saved_in} keeps its {named}.")
                    }
                }
            }
        };
        Ok(DeletePlan { note })
    }

    /// The folder is not touched unless its removal is asked for, and the thread's saved states stay for their time.
    pub fn delete(&self, params: ThreadDeleteParams, cancel: &Cancel) -> Result<Empty> {
        let thread = self.db.read(|db| idle_thread(db, &params.thread_id))?;
        let removal = (params.remove_worktree == Some(true)).then(|| params.discard.as_deref().unwrap_or_default());
        removal.map(|discard| self.worktrees.check_removable(&thread, discard, cancel)).transpose()?;
        self.jobs.stop(|other, _| *other == thread.id);
        self.terminals.close_these(&self.terminals.only_of(&thread)?);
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

fn count(number: usize, thing: &str) -> Option<String> {
    match number {
        0 => None,
        1 => Some(format!("1 {thing}")),
        _ => Some(format!("{number} {thing}s")),
    }
}

fn describe(db: &Connection, thread: &ThreadRow) -> Result<String> {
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
    Ok(note)
}
