//! What the user is told before a folder is located at a place that may be the wrong one.

use std::fs;

use respool_checkpoints::{Found, State, Store, os};

use super::{Relocation, Threads};
use crate::db::ThreadRow;
use crate::folders::Failure;
use crate::ledger::entries;
use crate::model::Result;

/// How many of a folder's own names are compared with its last checkpoint.
const MOST_NAMES: usize = 100;

/// A sentence or two for each.
pub fn about(threads: &Threads, relocation: &Relocation, thread: &ThreadRow, new: &str) -> Result<Vec<String>> {
    let (old, mut doubts) = (&thread.folder, Vec::new());
    if old == new {
        doubts.push(
            "That is the folder's own path. If its disk is only not mounted, cancel and mount it. If you go on, every \
             file that is missing there counts as deleted, and turns and rewinds write there instead of on that disk."
                .into(),
        );
    } else if !threads.folders.is_away(old) {
        doubts.push(format!("{old} is still there. All of its threads would leave it."));
    }
    // A symlink on the old path says where it went.
    let leads_there = threads.folders.resolve(old).is_ok_and(|found| found == new);
    if !leads_there && !resembles_its_checkpoint(threads, old, new)? {
        doubts.push(format!("{new} does not look like this project: its last checkpoint had few of the names there."));
    }
    if relocation.folders.iter().any(|folder| folder.joins) {
        doubts.push("Threads have worked at the new place already. The two histories would be joined for good.".into());
    }
    if thread.worktree.clone().is_some_and(|worktree| relocation.worktree(old, worktree).is_none()) {
        doubts.push("It is not this thread's git worktree, so the thread would go on as an ordinary one.".into());
    }
    for folder in &relocation.folders {
        if folder.store.has_stranded_restore().map_err(|error| Failure::from(error).unavailable())? {
            doubts.push(format!(
                "A rewind was cut short in {}, and the new place shows no trace of it. It would not be put right, \
                 there or anywhere else.",
                folder.old
            ));
        }
    }
    Ok(doubts)
}

/// True if there is no checkpoint to go by.
fn resembles_its_checkpoint(threads: &Threads, old: &str, new: &str) -> Result<bool> {
    let Some(checkpoint) = threads.db.read(|db| entries::latest_checkpoint(db, old))? else { return Ok(true) };
    let store: &Store = &*threads.folders.store(old)?;
    let names = fs::read_dir(new).into_iter().flatten().flatten().map(|entry| entry.file_name());
    // Any repository has the first, and the others are left by a restore that was cut short.
    let names = names.filter(|name| name != ".git" && !name.as_encoded_bytes().starts_with(b".respool-"));
    let is_known = |name: std::ffi::OsString| {
        store.find(checkpoint, &os::as_bytes(name.as_ref())).is_ok_and(|found| found != Found::State(State::Absent))
    };
    let known: Vec<bool> = names.take(MOST_NAMES).map(is_known).collect();
    Ok(known.iter().filter(|&&is_known| is_known).count() * 2 >= known.len().max(1))
}
