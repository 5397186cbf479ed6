//! Takes checkpoints within the user's limits, and never of a restore that is half done.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use bstr::BString;
use parking_lot::Mutex;
use respool_checkpoints::{Checkpoint, Error, Limits, Progress, Scan, Store};

use super::{FolderLock, Folders, variables};
use crate::model::{ApiError, Cancel, Notification, Refusal};

const MAX_FILES: u64 = 1_000_000;
/// Checkpoints pause rather than leave less than this free.
const RESERVE_BYTES: u64 = 200_000_000;
/// Going back must work while checkpoints are paused, so saving the present for it may dig deeper.
const RESTORE_RESERVE_BYTES: u64 = 5_000_000;
const CATCH_UP_FROM_PATHS: usize = 200;
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// What a store is used for, which decides how much of the disk it may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Checkpoint,
    /// Saving the present before files move.
    Restore,
    /// Only looking, which stores nothing.
    Preview,
}

/// A checkpoint, with its place in the order of events.
pub struct Snapshot {
    /// From just before it was taken, so that whatever ended earlier is in it.
    pub tick: i64,
    pub checkpoint: Result<Checkpoint, Failure>,
}

/// Why there is no checkpoint.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing should work in the folder as it is.
    #[error("{0}")]
    Folder(String),
    /// Only the checkpoint is affected.
    #[error("{0}")]
    Checkpoint(String),
    #[error("it was stopped before the checkpoint was done")]
    Stopped,
}

impl Failure {
    /// For a call that moves no files.
    pub fn unavailable(self) -> ApiError {
        if let Self::Stopped = self { ApiError::stopped() } else { ApiError::folder_unavailable(self) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Cancelled => Self::Stopped,
            Error::FolderMissing(_)
            | Error::NotAFolder(_)
            | Error::FolderAway(_)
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
        if let Failure::Stopped = failure {
            Self::stopped()
        } else {
            Refusal::RestoreBlocked(failure.to_string()).into()
        }
    }
}

impl Folders {
    pub fn snapshot(&self, folder: &str, scan: Scan, cancel: &Cancel) -> Snapshot {
        // The lock comes first, so that no restore falls between the tick and the checkpoint.
        let lock = self.lock_to_capture(folder, cancel);
        let tick = self.clock.tick();
        Snapshot { tick, checkpoint: lock.and_then(|lock| self.capture(&lock, scan, Purpose::Checkpoint)) }
    }

    /// The folder as it is now. Nothing is stored, and it can be read until newer previews push it out.
    pub fn preview(&self, folder: &str, cancel: &Cancel) -> Result<Checkpoint, Failure> {
        let now = self.capture(&self.lock_to_capture(folder, cancel)?, Scan::WhereChanged, Purpose::Preview)?;
        self.keep_previews(folder, [now.clone()]);
        Ok(now)
    }

    /// For the work before files move, or before a dialog says that they would.
    pub fn with_store<T>(
        &self,
        lock: &FolderLock,
        purpose: Purpose,
        work: impl FnOnce(&Arc<Store>, &Limits) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let (store, limits) = self.ready_store(lock, purpose)?;
        work(&store, &limits).map_err(|error| match error {
            Error::LowSpace => {
                Failure::Checkpoint("the disk is too full to save the present files first; free some space".into())
            }
            other => other.into(),
        })
    }

    /// Takes the folder's first checkpoint in the background, so that no prompt has to wait for it.
    pub fn warm_up(self: &Arc<Self>, folder: &str) {
        if !self.warming.lock().insert(folder.to_owned()) {
            return;
        }
        let (folders, folder) = (self.clone(), folder.to_owned());
        let warm_up = move || {
            let warmed = folders.lock_to_capture(&folder, &folders.quitting).and_then(|lock| {
                let (store, limits) = folders.ready_store(&lock, Purpose::Checkpoint)?;
                folders.reporting_progress(&folder, true, |progress| store.warm_up(&limits, progress))
            });
            if let Err(failure) = warmed {
                tracing::warn!("no checkpoint of {folder}: {failure}");
            }
            folders.warming.lock().remove(&folder);
        };
        if let Err(error) = thread::Builder::new().name("warm-up".into()).spawn(warm_up) {
            tracing::warn!("the first checkpoint is left to the first turn: {error}");
        }
    }

    /// After many files have `moved`, spares the next turn's end from reading them all.
    pub fn catch_up_soon(self: &Arc<Self>, folder: &str, moved: Vec<BString>) {
        if moved.len() < CATCH_UP_FROM_PATHS {
            return;
        }
        let (folders, folder) = (self.clone(), folder.to_owned());
        let catch_up = move || {
            let lock = folders.lock_to_capture(&folder, &folders.quitting)?;
            folders.settle_around(&lock)?;
            let limits = folders.limits(Purpose::Checkpoint, &lock.cancel)?;
            Result::<_, Failure>::Ok(folders.store(&folder)?.catch_up(&limits, &moved)?)
        };
        self.runtime.spawn(async {
            tokio::time::sleep(respool_checkpoints::SETTLING_TIME).await;
            if let Ok(Err(failure)) = tokio::task::spawn_blocking(catch_up).await {
                tracing::info!("the restored files are left for the next checkpoint to read: {failure}");
            }
        });
    }

    pub fn is_warming_up(&self) -> bool {
        !self.warming.lock().is_empty()
    }

    /// False while checkpoints are paused.
    pub fn has_room(&self) -> bool {
        !respool_checkpoints::free_bytes(&self.data).is_ok_and(|free| free < RESERVE_BYTES)
    }

    pub fn limits(&self, purpose: Purpose, cancel: &Cancel) -> Result<Limits, ApiError> {
        let cancel = cancel.clone();
        Ok(Limits {
            max_file_bytes: self.db.settings()?.max_file_bytes(),
            max_files: MAX_FILES,
            reserve_bytes: if purpose == Purpose::Checkpoint { RESERVE_BYTES } else { RESTORE_RESERVE_BYTES },
            cancel: respool_checkpoints::Cancel::when(move || cancel.is_cancelled()),
            preview: purpose == Purpose::Preview,
        })
    }

    fn capture(&self, lock: &FolderLock, scan: Scan, purpose: Purpose) -> Result<Checkpoint, Failure> {
        let (store, limits) = self.ready_store(lock, purpose)?;
        self.reporting_progress(lock.folder(), false, |progress| store.capture(scan, &limits, progress))
    }

    fn ready_store(&self, lock: &FolderLock, purpose: Purpose) -> Result<(Arc<Store>, Limits), Failure> {
        let folder = lock.folder();
        variables::settled(&lock.cancel);
        self.settle_around(lock)?;
        self.wake(folder);
        if purpose != Purpose::Preview {
            *self.captures.lock().entry(folder.to_owned()).or_default() += 1;
        }
        Ok((self.store(folder)?, self.limits(purpose, &lock.cancel)?))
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
                self.events.send(Notification::CheckpointProgress { folder: folder.to_owned(), done, total });
            }
        });
        let problem = result.as_ref().err().filter(|error| !matches!(error, Error::Cancelled)).map(ToString::to_string);
        if last_report.into_inner().is_some() || (tell_failure && problem.is_some()) {
            self.events.send(Notification::CheckpointEnded { folder: folder.to_owned(), problem });
        }
        Ok(result?)
    }
}
