//! Makes folders agree with the database about restores that a crash or a failure cut short.

use respool_checkpoints::Store;

use super::{Failure, FolderLock, Folders};
use crate::model::{Notification, Result, are_shared};
use crate::{db, ledger};

impl Folders {
    /// For a start, before anything else uses a folder. One that is away is left for when it is back.
    pub fn settle_all(&self) -> Result<()> {
        if let Err(error) = respool_checkpoints::os::remove_tree(&self.data.join(super::SCRATCH)) {
            tracing::warn!("temporary files of the last run are left behind: {error}");
        }
        for folder in self.db.read(db::folders::all)? {
            if let Err(failure) = self.settle(&folder) {
                tracing::error!("{failure}");
            }
        }
        Ok(())
    }

    /// Settles the folders that have come back. Returns whether any is still away.
    pub fn settle_returned(&self) -> bool {
        let unsettled: Vec<String> = self.unsettled.lock().iter().cloned().collect();
        let (away, back): (Vec<_>, Vec<_>) = unsettled.into_iter().partition(|folder| self.is_away(folder));
        for folder in back {
            match self.lock_to_capture(&folder, &self.quitting).and_then(|lock| self.settle_around(&lock)) {
                Ok(()) => self.events.send(Notification::FolderChanged { folder }),
                Err(failure) => tracing::error!("{failure}"),
            }
        }
        !away.is_empty()
    }

    /// Settles the locked folder and those shared with it, as far as they are there.
    pub fn settle_around(&self, lock: &FolderLock) -> Result<(), Failure> {
        let unsettled = || {
            let unsettled = self.unsettled.lock();
            unsettled.iter().filter(|other| are_shared(lock.folder(), other)).cloned().collect::<Vec<_>>()
        };
        if unsettled().is_empty() {
            return Ok(());
        }
        let _alone = self.settling.lock();
        unsettled().iter().filter(|other| !self.is_away(other)).try_for_each(|other| self.settle(other))
    }

    /// Finishes the folder's open restore if the database has it, and takes it back if not.
    pub fn settle(&self, folder: &str) -> Result<(), Failure> {
        self.settle_and(folder, || ())
    }

    /// As [`Self::settle`], and runs `next` as soon as the folder is as it will stay.
    pub fn settle_and<T>(&self, folder: &str, next: impl FnOnce() -> T) -> Result<T, Failure> {
        self.unsettled.lock().insert(folder.to_owned());
        let store = self.store(folder)?;
        let result = store.settle_and(self.has_committed(&store)?, next)?;
        self.unsettled.lock().remove(folder);
        // On a full disk it stays an open restore, which keeps its checkpoint too, until the next time.
        if self.db.read(|db| ledger::has_open_restore(db, folder))?
            && let Err(error) = self.db.write(|tx| {
                tx.changed(&ledger::save_open_restores(tx, folder, self.clock.tick())?);
                Ok(())
            })
        {
            tracing::warn!("the state from before an interrupted restore is not listed yet: {error}");
        }
        Ok(result)
    }

    pub fn settle_store(&self, store: &Store) -> Result<(), Failure> {
        Ok(store.settle(self.has_committed(store)?)?)
    }

    /// Whether the store has an open restore that the database has too.
    fn has_committed(&self, store: &Store) -> Result<bool, Failure> {
        let Some(token) = store.open_restore()? else { return Ok(false) };
        Ok(self.db.read(|db| ledger::entries::has_restore(db, &token))?)
    }
}
