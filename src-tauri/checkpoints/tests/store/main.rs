//! The store on real folders, mostly under seeded random edits.

#![cfg(target_os = "linux")]

mod away;
mod borrowing;
mod cancel;
mod edits;
mod ignore;
mod limits;
mod one_file;
mod preview;
mod restore;
mod returning;
mod rollback;
mod watcher;

use std::sync::Arc;

use respool_checkpoints::{
    Cancel, Checkpoint, CheckpointId, Content, Error, Found, Limits, Pruning, Restore, Scan, SkipReason, Skipped,
    State, Store,
};
use respool_test_support::Scratch;

fn limits() -> Limits {
    Limits {
        max_file_bytes: 50_000_000,
        max_files: 1_000_000,
        reserve_bytes: 0,
        cancel: Cancel::default(),
        preview: false,
    }
}

/// `RESPOOL_SEEDS=1000` tries more than the few that keep a run quick.
fn seeds(few: u64) -> std::ops::Range<u64> {
    0..std::env::var("RESPOOL_SEEDS").map_or(few, |count| count.parse().unwrap())
}

fn open(scratch: &Scratch, name: &str) -> Arc<Store> {
    Store::new(&scratch.folder, &scratch.data.join(name), &scratch.data)
}

fn capture(store: &Store) -> Checkpoint {
    store.capture(Scan::Everywhere, &limits(), &|_| {}).unwrap()
}

fn previewing() -> Limits {
    Limits { preview: true, ..limits() }
}

fn preview(store: &Store) -> Checkpoint {
    store.capture(Scan::Everywhere, &previewing(), &|_| {}).unwrap()
}

/// Every file of the store `name`, with its content.
fn stored(scratch: &Scratch, name: &str) -> String {
    scratch.sh(&format!("find ../data/{name} -type f -exec cksum {{}} + 2>/dev/null | sort"))
}

fn prune_all_but(store: &Store, kept: &[CheckpointId]) {
    store.prune(Pruning { keep_latest: false, thorough: true }, || Some(kept.to_vec())).unwrap();
}

fn state(store: &Store, checkpoint: &Checkpoint, path: &str) -> State {
    match store.find(checkpoint.id(), path.as_bytes()).unwrap() {
        Found::State(state) => state,
        other => panic!("{path} is {other:?}"),
    }
}

fn text(store: &Store, checkpoint: &Checkpoint, path: &str) -> Result<String, Error> {
    match store.content(state(store, checkpoint, path), &path.into())? {
        Some(Content::Whole(content)) => Ok(String::from_utf8(content).unwrap().trim().to_owned()),
        _ => panic!("{path} is no small file"),
    }
}

fn changed_paths(store: &Store, from: &Checkpoint, to: &Checkpoint) -> Vec<String> {
    store.changes(from.id(), to.id()).unwrap().iter().map(|change| change.path.to_string()).collect()
}

fn skipped(skipped: &[Skipped]) -> Vec<(String, SkipReason)> {
    skipped.iter().map(|skipped| (skipped.path.to_string(), skipped.reason)).collect()
}

/// Returns the checkpoint that undoes it.
fn restore(store: &Arc<Store>, target: CheckpointId) -> Checkpoint {
    let restore = store.prepare_restore(target, &limits()).unwrap();
    restore.apply("test").unwrap();
    store.settle(true).unwrap();
    restore.present
}

/// Takes back a restore, returning all that it moved.
fn undo(store: &Arc<Store>, done: &Restore) {
    let returning = done.changes.iter().map(|(change, _)| (change.path.clone(), change.from)).collect();
    store.prepare_restore_to(&limits(), &returning, |_| Ok(done.present.clone())).unwrap().apply("undo").unwrap();
    store.settle(true).unwrap();
}

/// Waits until everything in the project is old enough for the cache to be trusted with it.
fn let_stamps_settle(scratch: &Scratch) {
    respool_test_support::wait_until("the stamps to age", || {
        scratch.sh("find . -newerct '0.3 seconds ago'").is_empty()
    });
}
