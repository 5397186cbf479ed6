//! What the user is told before a folder is located at a place that may be the wrong one.

use std::fs;

use bstr::BString;
use respool_checkpoints::{Content, Found, State, Store, os};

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
    // So do the scratch files of a restore that was cut short, which also leaves the files like no checkpoint.
    let has_traces =
        |store: &Store| matches!((store.open_restore(), store.has_stranded_restore()), (Ok(Some(_)), Ok(false)));
    if !leads_there
        && !relocation.folders.iter().any(|folder| has_traces(&folder.store))
        && !resembles_its_checkpoint(threads, old, new)?
    {
        doubts.push(format!(
            "{new} does not look like this project: few of its files are as the last checkpoint has them."
        ));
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
                "A rewind was cut short in {}, and the new place shows no trace of it. If you go on, that rewind \
                 is neither finished nor taken back.",
                folder.old
            ));
        }
    }
    Ok(doubts)
}

/// Whether half of the files at the top of the new place are as the last checkpoint has them. Names alone say little,
/// since most projects share theirs, so they count only where there is no file. True if there is no checkpoint.
fn resembles_its_checkpoint(threads: &Threads, old: &str, new: &str) -> Result<bool> {
    let Some(checkpoint) = threads.db.read(|db| entries::latest_checkpoint(db, old))? else { return Ok(true) };
    let (store, mut files, mut folders) = (threads.folders.store(old)?, Vec::new(), Vec::new());
    for entry in fs::read_dir(new).into_iter().flatten().flatten().take(MOST_NAMES) {
        let (name, Ok(found)) = (BString::from(&*os::as_bytes(entry.file_name().as_ref())), entry.metadata()) else {
            continue;
        };
        match store.find(checkpoint, &name) {
            // What it skipped could be anything.
            Ok(Found::Skipped(_)) => {}
            Ok(Found::State(state)) if found.is_file() => files.push(match store.content(state, &name) {
                Ok(Some(Content::Whole(then))) => {
                    then.len() as u64 == found.len() && fs::read(entry.path()).is_ok_and(|now| now == then)
                }
                Ok(Some(Content::TooLarge { bytes })) => bytes == found.len(),
                _ => false,
            }),
            then => folders.push(then.is_ok_and(|then| then != Found::State(State::Absent))),
        }
    }
    let alike = if files.is_empty() { folders } else { files };
    Ok(alike.iter().filter(|&&is_alike| is_alike).count() * 2 >= alike.len().max(1))
}
