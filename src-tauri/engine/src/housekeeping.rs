//! Keeps the checkpoints within their limits, in the background.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use respool_checkpoints::Pruning;

use crate::api::{Notification, Settings};
use crate::db::retention::{self, Usage};
use crate::engine::now;
use crate::{Engine, Result, db};

/// How long the state from before a restore is kept, whatever the limits.
pub const SAVED_STATE_DAYS: u32 = 30;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A run waits for a lull, so as not to compete with the next prompt, but not for ever.
const LULL: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// Captures leave small packs, and garbage of their own, even when no checkpoint is released.
const CAPTURES_BETWEEN_PRUNINGS: u32 = 64;
/// About what a store with nothing in it takes.
const EMPTY_STORE_BYTES: u64 = 4096;

#[derive(Default)]
pub struct Housekeeping {
    schedule: Mutex<Schedule>,
    changed: Condvar,
}

#[derive(Default)]
struct Schedule {
    /// When the next run is due, and the latest that it can be put off to.
    due: Option<(Instant, Instant)>,
    stopped: bool,
    captures: HashMap<String, u32>,
}

impl Housekeeping {
    pub fn count_capture(&self, folder: &str) {
        *self.schedule.lock().captures.entry(folder.to_owned()).or_default() += 1;
    }

    pub fn run_soon(&self) {
        self.run_within(LULL, LONGEST_WAIT);
    }

    pub fn run_now(&self) {
        self.run_within(Duration::ZERO, Duration::ZERO);
    }

    pub fn stop(&self) {
        self.schedule.lock().stopped = true;
        self.changed.notify_all();
    }

    fn run_within(&self, soonest: Duration, latest: Duration) {
        let (mut schedule, now) = (self.schedule.lock(), Instant::now());
        let latest = schedule.due.map_or(now + latest, |(_, promised)| promised.min(now + latest));
        schedule.due = Some((latest.min(now + soonest), latest));
        self.changed.notify_all();
    }

    /// Returns false once stopped.
    fn wait_until_due(&self) -> bool {
        let (mut schedule, tomorrow) = (self.schedule.lock(), Instant::now() + DAY);
        while !schedule.stopped {
            let due = schedule.due.map_or(tomorrow, |(due, _)| due);
            if due <= Instant::now() {
                schedule.due = None;
                return true;
            }
            self.changed.wait_until(&mut schedule, due);
        }
        false
    }

    fn is_cluttered(&self, folder: &str) -> bool {
        self.schedule.lock().captures.get(folder).is_some_and(|&captures| captures >= CAPTURES_BETWEEN_PRUNINGS)
    }
}

impl Engine {
    /// Runs until the engine shuts down. A run that is cut short there is simply done again.
    pub(crate) fn keep_house(&self) {
        self.housekeeping.run_now();
        while self.housekeeping.wait_until_due() {
            if let Err(error) = self.enforce_limits() {
                tracing::error!("could not keep checkpoints within their limits: {error}");
            }
            if let Err(error) = self.index_turns() {
                tracing::warn!("the index is left to the next search: {error}");
            }
        }
    }

    fn enforce_limits(&self) -> Result<()> {
        if self.has_room()
            && let Err(error) = self.db.restock_ballast()
        {
            tracing::warn!("could not set space aside for a full disk: {error}");
        }
        let settings = db::settings::get(&self.db.read())?;
        let expired = self.db.write(|db| {
            let unused = retention::release_unused_since(db, days_ago(settings.days_kept), settings.days_kept)?;
            Ok([unused, retention::release_saved_states_before(db, days_ago(SAVED_STATE_DAYS))?].concat())
        })?;
        self.notify_changed(&expired);

        let mut pruned = false;
        let usage = retention::usage(&self.db.read())?;
        for usage in &usage {
            let in_use = self.is_in_use(usage, &settings);
            let abandoned = !in_use && usage.saved_states == 0 && self.store_bytes(&usage.folder)? > EMPTY_STORE_BYTES;
            if usage.has_garbage || abandoned || self.housekeeping.is_cluttered(&usage.folder) {
                self.prune(&usage.folder, Pruning { keep_latest: in_use, thorough: !in_use || !self.has_room() })?;
                pruned = true;
            }
        }
        pruned |= self.enforce_total(&settings)?;
        if pruned {
            self.notify(Notification::StorageChanged {});
        }
        Ok(())
    }

    /// Returns whether the checkpoints were over the limit.
    fn enforce_total(&self, settings: &Settings) -> Result<bool> {
        let is_over = || {
            let folders = db::folders::all(&self.db.read())?;
            Result::<_>::Ok(
                folders.iter().map(|folder| self.store_bytes(folder)).sum::<Result<u64>>()?
                    > settings.max_total_bytes(),
            )
        };
        if !is_over()? {
            return Ok(false);
        }
        // Garbage goes first, everywhere, so that no checkpoint is given up for space that garbage holds.
        self.folders.end_looks();
        let mut everywhere = true;
        loop {
            let usage = retention::usage(&self.db.read())?;
            let last_use = usage.iter().filter_map(|usage| usage.used_at).max();
            for usage in usage.iter().filter(|usage| everywhere || usage.has_garbage) {
                let keep_latest = usage.turns > 0 || (usage.used_at.is_some() && usage.used_at == last_use);
                self.prune(&usage.folder, Pruning { keep_latest, thorough: true })?;
            }
            everywhere = false;
            let released =
                if is_over()? { self.db.write(|db| Ok(retention::release_oldest(db)?))? } else { Vec::new() };
            if released.is_empty() {
                return Ok(true);
            }
            self.notify_changed(&released);
        }
    }

    fn is_in_use(&self, usage: &Usage, settings: &Settings) -> bool {
        usage.used_at.is_some_and(|used| used >= days_ago(settings.days_kept) || self.folders.is_awake(&usage.folder))
    }

    fn prune(&self, folder: &str, pruning: Pruning) -> Result<()> {
        self.housekeeping.schedule.lock().captures.remove(folder);
        let mut kept = Vec::new();
        let mut list = || {
            kept = retention::kept_checkpoints(&self.db.read(), folder)
                .inspect_err(|error| tracing::error!("{error}"))
                .ok()?;
            Some(kept.clone())
        };
        let pruned = self.store(folder)?.prune(pruning, &mut list);
        if !self.folders.is_awake(folder) {
            self.folders.rest(folder);
        }
        if let Err(error) = pruned {
            // One store's trouble must not keep the others from being pruned. It stays marked, and is tried again.
            tracing::error!("could not prune the checkpoints of {folder}: {error}");
            return Ok(());
        }
        self.db.write_unsynced(|db| {
            let now_kept: std::collections::HashSet<_> = retention::kept_checkpoints(db, folder)?.into_iter().collect();
            Ok(retention::set_garbage(db, folder, kept.iter().any(|id| !now_kept.contains(id)))?)
        })
    }
}

fn days_ago(days: u32) -> i64 {
    now() - i64::from(days) * DAY.as_millis() as i64
}
