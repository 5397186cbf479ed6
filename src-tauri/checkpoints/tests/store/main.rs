//! The store on real folders, mostly under seeded random edits.

#![cfg(target_os = "linux")]

mod edits;
mod ignore;
mod limits;
mod restore;
mod watcher;

use std::sync::Arc;

use respool_checkpoints::{Checkpoint, CheckpointId, Limits, Look, Store};
use respool_test_support::Scratch;

const LIMITS: Limits = Limits { max_file_bytes: 50_000_000, max_files: 1_000_000, reserve_bytes: 0 };

/// `RESPOOL_SEEDS=1000` tries more than the few that keep a run quick.
fn seeds(few: u64) -> std::ops::Range<u64> {
    0..std::env::var("RESPOOL_SEEDS").map_or(few, |count| count.parse().unwrap())
}

fn open(scratch: &Scratch, name: &str) -> Arc<Store> {
    Store::new(&scratch.folder, &scratch.data.join(name), &scratch.data)
}

fn capture(store: &Store) -> Checkpoint {
    store.capture(Look::Everywhere, &LIMITS, &|_| {}).unwrap()
}

/// Returns the checkpoint that undoes it.
fn restore(store: &Arc<Store>, target: CheckpointId) -> Checkpoint {
    let restore = store.prepare_restore(target, &LIMITS).unwrap();
    restore.apply("test").unwrap();
    store.settle(true).unwrap();
    restore.present
}

/// Waits until everything in the project is old enough for the cache to be trusted with it.
fn let_stamps_settle(scratch: &Scratch) {
    respool_test_support::wait_until("the stamps to age", || {
        scratch.sh("find . -newerct '0.3 seconds ago'").is_empty()
    });
}
