//! Saves what a worktree alone holds before it is removed.

use std::path::Path;

use bstr::{BString, ByteSlice};
use respool_checkpoints::Scan;
use respool_checkpoints::os::as_path;

use super::{Worktrees, records};
use crate::db::{self, ThreadRow};
use crate::folders::{Git, Purpose};
use crate::ledger;
use crate::model::*;

/// An ignored folder with more files than this is taken for dependencies or a build, and is not saved.
const MOST_IGNORED_FILES: usize = 200;

impl Worktrees {
    /// The state goes to the Time Machine of the worktree's origin, since the worktree's own goes with its thread.
    pub(super) fn rescue(
        &self,
        thread: &ThreadRow,
        WorktreeState { worktree, unsaved, .. }: &WorktreeState,
        cancel: &Cancel,
    ) -> Result<()> {
        let root = Path::new(&worktree.root);
        let unsaved = unsaved.iter().map(|path| root.join(path));
        let unsaved: Vec<_> =
            unsaved.filter_map(|path| Some(path.strip_prefix(&thread.folder).ok()?.to_owned())).collect();
        if unsaved.is_empty() {
            return Ok(());
        }
        let listing =
            Git::new(&thread.folder, cancel).run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard"]);
        let listing = listing.bytes("git could not list the ignored files")?;
        let mut ignored: Vec<BString> = Vec::new();
        for given_up in unsaved {
            let files: Vec<_> = records(&listing)
                .filter(|file| as_path(file).starts_with(&given_up))
                .take(MOST_IGNORED_FILES + 1)
                .collect();
            if files.len() <= MOST_IGNORED_FILES {
                ignored.extend(files.into_iter().map(BString::from));
            }
        }
        self.db.write(|tx| Ok(db::folders::add(tx, &worktree.origin)?))?;
        let (origin, lock) =
            (self.folders.store(&worktree.origin)?, self.folders.lock_to_capture(&thread.folder, cancel)?);
        let held = self.folders.with_store(&lock, Purpose::Restore, |store, limits| {
            let state = store.capture_including(Scan::Everywhere, limits, &ignored)?;
            origin.adopt(store, &[state.id()], limits)
        });
        let held = held.map_err(|why| {
            let message = format!(
                "the worktree's files could not be saved first ({why}); keep the worktree, or remove it with git"
            );
            ApiError::new(ErrorCode::UnsavedWork, message)
        })?;
        let label = format!("The worktree of “{}”, as it was removed", thread.title);
        let ignored: Vec<String> = ignored.iter().filter_map(|path| path.to_str().ok().map(String::from)).collect();
        self.db.write(|tx| {
            Ok(held.iter().try_for_each(|state| {
                ledger::add_saved(tx, &worktree.origin, &label, state.id(), &ignored, self.clock.tick())
            })?)
        })
    }
}
