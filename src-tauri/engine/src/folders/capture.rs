//! Takes checkpoints within the user's limits, and never of a restore that is half done.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use respool_checkpoints::{Cancel, Checkpoint, Error, Limits, Progress, Scan, Store};

use super::{FolderLock, are_shared};
use crate::api::{ApiError, Notification};
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

const MAX_FILES: u64 = 1_000_000;
/// Checkpoints pause rather than leave less than this free.
pub const RESERVE_BYTES: u64 = 200_000_000;
/// Going back must work while checkpoints are paused, so saving the present for it may dig deeper.
pub const RESTORE_RESERVE_BYTES: u64 = 5_000_000;
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// Why there is no checkpoint.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing should work in the folder as it is.
    #[error("{0}")]
    Folder(String),
    /// Only the checkpoint is affected.
    #[error("{0}")]
    Checkpoint(String),
}

impl Failure {
    /// For a call that moves no files.
    pub fn unavailable(self) -> ApiError {
        super::unavailable(self)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::FolderMissing(_)
            | Error::FolderAway(_)
            | Error::NotAFolder(_)
            | Error::FolderUnreadable { .. }
            | Error::Unsettled(_) => Self::Folder(error.to_string()),
            _ => Self::Checkpoint(error.to_string()),
        }
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        Self::Checkpoint(error.message)
    }
}

impl From<Failure> for ApiError {
    fn from(failure: Failure) -> Self {
        Refusal::RestoreBlocked(failure.to_string()).into()
    }
}

impl Engine {
    pub(crate) fn capture(&self, lock: &FolderLock, scan: Scan) -> Result<Checkpoint, Failure> {
        let (store, limits) = self.ready_store(lock, RESERVE_BYTES)?;
        self.reporting_progress(lock.folder(), false, |progress| store.capture(scan, &limits, progress))
    }

    /// For the work before files move, which may use more of the disk than a checkpoint.
    pub(crate) fn with_store_to_restore<T>(
        &self,
        lock: &FolderLock,
        work: impl FnOnce(&Arc<Store>, &Limits) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let (store, limits) = self.ready_store(lock, RESTORE_RESERVE_BYTES)?;
        work(&store, &limits).map_err(|error| match error {
            Error::LowSpace => {
                Failure::Checkpoint("the disk is too full to save the present files first; free some space".into())
            }
            other => other.into(),
        })
    }

    /// Takes the folder's first checkpoint in the background, so that no prompt has to wait for it.
    pub(crate) fn warm_up(self: &Arc<Self>, folder: &str) {
        if !self.folders.warming.lock().insert(folder.to_owned()) {
            return;
        }
        let (engine, folder) = (self.clone(), folder.to_owned());
        let warm_up = move || {
            let lock = engine.lock_to_capture(&folder);
            let warmed = engine.ready_store(&lock, RESERVE_BYTES).and_then(|(store, limits)| {
                engine.reporting_progress(&folder, true, |progress| store.warm_up(&limits, progress))
            });
            if let Err(failure) = warmed {
                tracing::warn!("no checkpoint of {folder}: {failure}");
            }
            engine.folders.warming.lock().remove(&folder);
        };
        if let Err(error) = thread::Builder::new().name("warm-up".into()).spawn(warm_up) {
            tracing::warn!("the first checkpoint is left to the first turn: {error}");
        }
    }

    /// Makes every folder agree with the database about restores that a crash cut short.
    pub(crate) fn settle_restores(&self) -> Result<()> {
        let folders = db::folders::all(&self.db.read())?;
        for folder in folders {
            if let Err(failure) = self.settle_restore(&folder) {
                tracing::error!("{failure}");
            }
        }
        Ok(())
    }

    /// Finishes the folder's open restore if the database has it, and takes it back if not.
    pub(crate) fn settle_restore(&self, folder: &str) -> Result<(), Failure> {
        self.folders.unsettled.lock().insert(folder.to_owned());
        let store = self.store(folder)?;
        if let Some(token) = store.open_restore()? {
            let committed = db::ledger::has_restore(&self.db.read(), &token).map_err(ApiError::from)?;
            store.settle(committed)?;
        }
        self.folders.unsettled.lock().remove(folder);
        Ok(())
    }

    pub(crate) fn ready_store(&self, lock: &FolderLock, reserve_bytes: u64) -> Result<(Arc<Store>, Limits), Failure> {
        let folder = lock.folder();
        // Captures share the folder's lock, so two of them could otherwise settle one restore at once.
        static SETTLING: Mutex<()> = Mutex::new(());
        let settling = SETTLING.lock();
        let unsettled: Vec<String> =
            self.folders.unsettled.lock().iter().filter(|other| are_shared(folder, other)).cloned().collect();
        // A folder that is gone has nothing half done in it.
        let exists = |other: &&String| respool_checkpoints::check_folder(other.as_ref()).is_ok();
        unsettled.iter().filter(exists).try_for_each(|other| self.settle_restore(other))?;
        drop(settling);

        self.folders.wake(folder);
        self.housekeeping.count_capture(folder);
        let settings = db::settings::get(&self.db.read()).map_err(ApiError::from)?;
        Ok((
            self.store(folder)?,
            Limits {
                max_file_bytes: settings.max_file_bytes(),
                max_files: MAX_FILES,
                reserve_bytes,
                cancel: Cancel::default(),
                preview: false,
            },
        ))
    }

    /// A capture that is over before there is progress to report goes unmentioned, unless it fails and `tell_failure`.
    fn reporting_progress<T>(
        &self,
        folder: &str,
        tell_failure: bool,
        capture: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let last_report = Mutex::new(None::<Instant>);
        let result = capture(&|Progress { done, total }| {
            let mut last_report = last_report.lock();
            if last_report.is_none_or(|last| last.elapsed() >= PROGRESS_EVERY) {
                *last_report = Some(Instant::now());
                self.notify(Notification::CheckpointProgress { folder: folder.to_owned(), done, total });
            }
        });
        if last_report.into_inner().is_some() || (tell_failure && result.is_err()) {
            let problem = result.as_ref().err().map(ToString::to_string);
            self.notify(Notification::CheckpointEnded { folder: folder.to_owned(), problem });
        }
        Ok(result?)
    }
}
