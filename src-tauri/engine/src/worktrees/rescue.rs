//! Saves what a worktree alone holds before it is removed.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use respool_checkpoints::Scan;
use respool_checkpoints::os::as_bytes;

use super::Worktrees;
use crate::db::{self, ThreadRow};
use crate::folders::Purpose;
use crate::ledger;
use crate::model::*;

/// An ignored folder with more files than this is taken for dependencies or a build, and is not saved.
const MOST_IGNORED_FILES: usize = 200;

impl Worktrees {
    pub(super) fn rescue(
        &self,
        thread: &ThreadRow,
        WorktreeState { worktree, unsaved, brought_in, saved_in, .. }: &WorktreeState,
        cancel: &Cancel,
    ) -> Result<()> {
        let root = Path::new(&worktree.root);
        let unsaved = unsaved.iter().map(|path| root.join(path));
        let unsaved: Vec<_> =
            unsaved.filter_map(|path| Some(path.strip_prefix(&thread.folder).ok()?.to_owned())).collect();
        // What was brought in may have been merged with other edits, so these very bytes can be nowhere else.
        if unsaved.is_empty() && brought_in.is_empty() {
            return Ok(());
        }
        let files = unsaved.iter().filter_map(|given_up| files_in(Path::new(&thread.folder), given_up));
        let ignored: Vec<BString> = files.flatten().map(|file| as_bytes(&file).into_owned().into()).collect();
        self.db.write(|tx| Ok(db::folders::add(tx, saved_in)?))?;
        let (origin, lock) = (self.folders.store(saved_in)?, self.folders.lock_to_capture(&thread.folder, cancel)?);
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
                ledger::add_saved(tx, saved_in, &label, state.id(), &ignored, self.clock.tick())
            })?)
        })
    }

    /// Its named checkpoints would be out of reach once the folder has gone.
    pub(super) fn rescue_named(&self, thread: &ThreadRow, saved_in: &str, cancel: &Cancel) -> Result<()> {
        let named = self.db.read(|db| ledger::entries::named(db, &thread.folder))?;
        if named.is_empty() {
            return Ok(());
        }
        self.db.write(|tx| Ok(db::folders::add(tx, saved_in)?))?;
        let (own, limits) = (self.folders.store(&thread.folder)?, self.folders.limits(Purpose::Restore, cancel)?);
        let states: Vec<_> = named.iter().filter_map(|entry| entry.after).collect();
        let _held = self.folders.store(saved_in)?.adopt(&own, &states, &limits).map_err(|why| {
            let message =
                format!("the worktree's named checkpoints could not be saved first ({why}); keep the worktree");
            ApiError::new(ErrorCode::UnsavedWork, message)
        })?;
        self.db.write(|tx| {
            for (entry, &state) in named.iter().zip(&states) {
                let name = format!("{} (from the worktree of “{}”)", entry.label, thread.title);
                ledger::add_named_elsewhere(tx, saved_in, &name, state, self.clock.tick())?;
                ledger::retention::release_entry(tx, entry.id)?;
            }
            Ok(())
        })
    }
}

/// The files at or under `path`, from `folder`. `None` if they are too many to save, should git ignore them.
/// Git is not asked, since it enters no repository that lies inside.
fn files_in(folder: &Path, path: &Path) -> Option<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![path.components().collect::<PathBuf>()]);
    while let Some(path) = pending.pop() {
        match folder.join(&path).symlink_metadata() {
            Ok(found) if found.is_dir() => {
                let names =
                    fs::read_dir(folder.join(&path)).into_iter().flatten().flatten().map(|entry| entry.file_name());
                pending.extend(names.filter(|name| name != ".git").map(|name| path.join(name)));
            }
            Ok(_) if files.len() == MOST_IGNORED_FILES => return None,
            Ok(_) => files.push(path),
            Err(_) => {}
        }
    }
    Some(files)
}
