//! Work for the background, which spares a later checkpoint from doing it while the user waits.

use bstr::BString;
use parking_lot::MutexGuard;

use crate::capture::{Progress, Scan};
use crate::error::Result;
use crate::limits::Limits;
use crate::objects::{Inventory, Loan};
use crate::path;
use crate::store::Store;
use crate::watch::Watcher;

impl Store {
    /// Takes a checkpoint and readies the watcher, so that the next one is quick.
    pub fn warm_up(&self, limits: &Limits, progress: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        let watched = self.capture_borrowing(limits, progress)?.watched;
        if !limits.preview {
            self.copy_borrowed(limits)?;
        }
        if watched {
            return Ok(());
        }
        let readiness = self.lock(&limits.cancel)?.watcher.as_ref().map(Watcher::readiness);
        if let Some(is_ready_within) = readiness {
            limits.cancel.wait_for(|patience| is_ready_within(patience).then_some(()))?;
            // A folder is trusted to be quiet only once it has been scanned under watch.
            self.capture(Scan::WhereChanged, limits, progress)?;
        }
        if limits.preview { Ok(()) } else { self.save_cache(self.lock(&limits.cancel)?, 1000) }
    }

    /// Reads again the files that were too new at the last capture for their stamps to be trusted, if they are among
    /// `paths`. The next full walk then need not. Does nothing for a folder that is not watched.
    pub fn catch_up(&self, limits: &Limits, paths: &[BString]) -> Result<()> {
        let folders = paths.iter().map(|path| path::split(path).0);
        let is_watched = self.lock(&limits.cancel)?.watcher.as_ref().is_some_and(|it| it.add_changes(folders));
        if is_watched { self.capture(Scan::WhereChanged, limits, &|_| {}).map(drop) } else { Ok(()) }
    }

    /// Whether the store has links to the project's packs.
    pub fn is_borrowing(&self) -> bool {
        Loan::has_links(self.layout())
    }

    /// Copies what the store needs from the project's packs, and removes its links to them. The folder may be away.
    /// Other captures go on between the steps.
    pub fn copy_borrowed(&self, Limits { reserve_bytes, cancel, .. }: &Limits) -> Result<()> {
        if !self.is_borrowing() {
            return Ok(());
        }
        loop {
            let mut state = self.lock(cancel)?;
            self.take_stock(&mut state, false, cancel)?;
            let Inventory { loan, packs, .. } = state.inventory.get_or_insert_default();
            // With no loan, the links are those of a capture that failed.
            match loan.as_mut().map_or(Ok(None), |loan| loan.copy_some(self.layout(), *reserve_bytes)) {
                Ok(Some(pack)) => drop(packs.insert(pack)),
                Ok(None) => {
                    let _moving = self.objects.lock_to_move(cancel)?;
                    *loan = None;
                    return Loan::end(self.layout());
                }
                Err(error) => {
                    state.inventory = None;
                    return Err(error);
                }
            }
            MutexGuard::unlock_fair(state);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use respool_test_support::{Scratch, wait_until};

    use super::*;
    use crate::limits::Cancel;

    #[test]
    fn after_catching_up_a_full_walk_reads_no_file() {
        let scratch = Scratch::default();
        let cancel = Cancel::default();
        let limits = Limits { max_file_bytes: 100, max_files: 100, reserve_bytes: 0, cancel, preview: false };
        let store = Store::new(&scratch.folder, &scratch.data.join("store"), &scratch.data);
        scratch.sh("mkdir -p a/b; echo 1 >a/b/new");
        store.warm_up(&limits, &|_| {}).unwrap();
        // As a capture leaves a file that was written just before it.
        store.invalidate(b"a/b/new");
        wait_until("the stamps to age", || scratch.sh("find . -newerct '0.3 seconds ago'").is_empty());

        store.catch_up(&limits, &["a/b/new".into()]).unwrap();
        let read = store.state.lock().unsaved;
        store.capture(Scan::Everywhere, &limits, &|_| {}).unwrap();
        assert_eq!(store.state.lock().unsaved, read);
    }
}
