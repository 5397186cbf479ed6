//! Takes changes out of the index. A version that only the index holds is first saved in the Time Machine.

use respool_checkpoints::Scan;

use super::commit::with_paths;
use super::{Commits, Listing, status};
use crate::folders::git::unwritten;
use crate::folders::{Failure, Git, Purpose};
use crate::history::as_edit;
use crate::ledger;
use crate::model::*;

impl Commits {
    pub fn unstage(&self, UnstageParams { thread_id, paths }: UnstageParams, cancel: &Cancel) -> Result<Empty> {
        let thread = self.steps.thread_with_folder(&thread_id)?;
        let Listing { repository, .. } = Listing::place(&thread, Against::Head, cancel)?;
        let git = Git::new(&repository.top, cancel);
        let mut entries = status::read(git, &repository.prefix, None)?.entries;
        entries.retain(|entry| entry.staged.is_some() && paths.contains(&repository.shown(&entry.path)));
        if entries.is_empty() {
            return Ok(Empty {});
        }
        let mut edits = Vec::new();
        for entry in entries.iter().filter(|entry| !entry.is_submodule) {
            if let Some(Some(staged)) = &entry.staged {
                let version = staged.version(git, &entry.path, true)?;
                edits.extend(as_edit(Some(version)).map(|edit| (entry.path[repository.prefix.len()..].into(), edit)));
            }
        }
        if !edits.is_empty() {
            let lock = self.folders.lock_to_capture(&thread.folder, cancel)?;
            let saved = self.folders.with_store(&lock, Purpose::Restore, |store, limits| {
                let now = store.capture(Scan::WhereChanged, limits, &|_| {})?;
                // A file that gives way to a staged one is in the folder, and so is not lost.
                let in_the_way = edits.iter().flat_map(|(path, _): &(bstr::BString, _)| {
                    path.iter().enumerate().filter(|(_, byte)| **byte == b'/').map(|(end, _)| path[..end].into())
                });
                let clearing: Vec<_> = in_the_way.map(|path| (path, respool_checkpoints::Edit::Absent)).collect();
                let (cleared, _) = store.edited(now.id(), &clearing, limits)?;
                match store.edited(cleared.id(), &edits, limits)? {
                    (saved, obstacles) if obstacles.is_empty() => Ok(saved),
                    (_, obstacles) => Err(respool_checkpoints::Error::Blocked(obstacles)),
                }
            });
            let saved = saved.map_err(|why: Failure| {
                ApiError::new(
                    ErrorCode::UnsavedWork,
                    format!("what is staged could not be saved first ({why}); unstage it with git"),
                )
            })?;
            self.db.write(|tx| {
                tx.changed([&thread.id]);
                Ok(ledger::add_saved(
                    tx,
                    &thread.folder,
                    "The folder with what was staged, before Unstage",
                    saved.id(),
                    &[],
                    self.clock.tick(),
                )?)
            })?;
        }
        let (scratch, paths) =
            (self.folders.scratch().map_err(unwritten)?, Vec::from_iter(entries.iter().map(|entry| &entry.path)));
        with_paths(git.run(["reset", "--quiet"]), &paths, &scratch.path().join("paths"))?
            .bytes("nothing was unstaged")?;
        self.events.send(Notification::FolderChanged { folder: thread.folder });
        Ok(Empty {})
    }
}
