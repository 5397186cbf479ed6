//! Keeps the checkpoints within their limits, in the background.

mod schedule;
mod total;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use respool_checkpoints::Pruning;

pub use self::schedule::Schedule;
use crate::db::Db;
use crate::folders::Folders;
use crate::ledger::retention::{self, Usage};
use crate::model::*;
use crate::{ledger, threads};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
/// Far less than the gap in the time of day that is taken for a wrong clock.
const BETWEEN_RUNS: Duration = Duration::from_secs(60 * 60);
/// How often a folder that is away with a restore half done is looked for.
const BETWEEN_LOOKS: Duration = Duration::from_secs(2);
/// Captures leave small packs, and garbage of their own, even when no checkpoint is released.
const CAPTURES_BETWEEN_PRUNINGS: u32 = 64;
/// About what a store with nothing in it takes.
const EMPTY_STORE_BYTES: u64 = 4096;

pub struct Housekeeping {
    db: Arc<Db>,
    folders: Arc<Folders>,
    events: Events,
    /// Whether the last run gave up all that it may, and the checkpoints were still over their limit.
    is_stuck_over_the_limit: AtomicBool,
}

impl Housekeeping {
    pub fn new(db: Arc<Db>, folders: Arc<Folders>, events: Events) -> Self {
        Self { db, folders, events, is_stuck_over_the_limit: AtomicBool::new(false) }
    }

    /// Runs until the schedule is stopped. A run that is cut short there is simply done again.
    pub fn keep_running(&self, schedule: &Schedule) {
        loop {
            if let Err(error) = self.enforce_limits(now()) {
                tracing::error!("could not keep checkpoints within their limits: {error}");
            }
            if let Err(error) = threads::search::index_turns(&self.db) {
                tracing::warn!("the index is left to the next search: {error}");
            }
            let next_run = Instant::now() + BETWEEN_RUNS;
            while Instant::now() < next_run {
                let awaits_a_folder = self.folders.settle_returned();
                match schedule.wait(if awaits_a_folder { Instant::now() + BETWEEN_LOOKS } else { next_run }) {
                    None => return,
                    Some(true) => break,
                    Some(false) => {}
                }
            }
        }
    }

    pub fn read_storage(&self, _: Empty) -> Result<Storage> {
        let (mut projects, mut total_bytes) = (Vec::new(), 0);
        for Usage { folder, used_at, turns, saved_states, .. } in self.db.read(retention::usage)? {
            let bytes = self.store_bytes(&folder)?;
            total_bytes += bytes;
            if used_at.is_some() || saved_states > 0 {
                projects.push(ProjectStorage { folder, bytes, turns, saved_states });
            }
        }
        projects.sort_by_key(|project| Reverse(project.bytes));
        let warning = if !self.folders.has_room() {
            Some(respool_checkpoints::Error::LowSpace.to_string())
        } else if total_bytes > self.db.settings()?.max_total_bytes()
            && self.is_stuck_over_the_limit.load(Ordering::SeqCst)
        {
            Some(format!(
                "checkpoints are over their limit, because the newest one stays, and so do named ones, those of forks, \
                 and each state saved before a rewind for {SAVED_STATE_DAYS} days; the projects that hold the most of \
                 those keep no earlier turns until you raise the limit or delete some"
            ))
        } else {
            None
        };
        Ok(Storage {
            data_directory: self.folders.data_directory().display().to_string(),
            total_bytes,
            projects,
            warning,
        })
    }

    /// `now` is the time of day.
    pub fn enforce_limits(&self, now: i64) -> Result<()> {
        if self.folders.has_room()
            && let Err(error) = self.db.restock_ballast()
        {
            tracing::warn!("could not set space aside for a full disk: {error}");
        }
        let (settings, away) = (self.db.settings()?, self.folders.all_away()?);
        let days_ago = |days: u32| now - i64::from(days) * DAY_MS;
        let trusts_ages = self.db.write(|tx| {
            let trusted = ledger::ages_can_be_trusted(tx, now)?;
            if trusted {
                tx.changed(&retention::release_unused_since(
                    tx,
                    days_ago(settings.days_kept),
                    settings.days_kept,
                    &away,
                )?);
                tx.changed(&retention::release_saved_states_before(tx, days_ago(SAVED_STATE_DAYS), &away)?);
            }
            Ok(trusted)
        })?;

        let (usages, mut pruned) = (self.db.read(retention::usage)?, false);
        for usage in usages.iter().filter(|usage| !away.contains(&usage.folder)) {
            let is_recent = |used| !trusts_ages || used >= days_ago(settings.days_kept);
            let in_use = usage.used_at.is_some_and(|used| is_recent(used) || self.folders.is_awake(&usage.folder));
            let abandoned = !in_use && usage.saved_states == 0 && self.store_bytes(&usage.folder)? > EMPTY_STORE_BYTES;
            let is_cluttered = self.folders.captures_since_pruning(&usage.folder) >= CAPTURES_BETWEEN_PRUNINGS;
            if usage.has_garbage || abandoned || is_cluttered {
                self.prune(
                    &usage.folder,
                    Pruning { keep_latest: in_use, thorough: !in_use || !self.folders.has_room() },
                )?;
                pruned = true;
            }
        }
        for Usage { folder, .. } in usages {
            if let Err(failure) = self.folders.copy_borrowed(&folder) {
                tracing::warn!("the checkpoints of {folder} go on using its git packs: {failure}");
            }
        }
        pruned |= self.enforce_total(settings.max_total_bytes(), &away)?;
        if pruned {
            self.events.send(Notification::StorageChanged {});
        }
        Ok(())
    }

    fn store_bytes(&self, folder: &str) -> Result<u64> {
        self.folders.store(folder)?.bytes().map_err(|error| ApiError::new(ErrorCode::Internal, error.to_string()))
    }

    fn prune(&self, folder: &str, pruning: Pruning) -> Result<()> {
        let mut kept = Vec::new();
        let list = || {
            let listed = self.db.read(|db| retention::kept_checkpoints(db, folder));
            kept = listed.inspect_err(|error| tracing::error!("{error}")).ok()?;
            Some(kept.clone())
        };
        if let Err(error) = self.folders.prune(folder, pruning, list) {
            // One store's trouble must not keep the others from being pruned. It stays marked, and is tried again.
            tracing::error!("could not prune the checkpoints of {folder}: {error}");
            return Ok(());
        }
        self.db.write_unsynced(|tx| {
            let now_kept: HashSet<_> = retention::kept_checkpoints(tx, folder)?.into_iter().collect();
            Ok(retention::set_garbage(tx, folder, kept.iter().any(|id| !now_kept.contains(id)))?)
        })
    }
}
