//! A fault, a crash, or somebody's edit at every step of a restore.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use respool_test_support::{Scratch, Snapshot};

use super::journal::Journal;
use crate::objects::JOURNAL_FILE;
use crate::{Cancel, CheckpointId, Error, Limits, Pruning, Restore, Scan, Store};

fn limits() -> Limits {
    Limits {
        max_file_bytes: u64::MAX,
        max_files: u64::MAX,
        reserve_bytes: 0,
        cancel: Cancel::default(),
        preview: false,
    }
}

const THEN: &str = "mkdir -p gone/deep was-folder was-closed was-open ../outside; ln -s edited link
                    echo then | tee edited deleted was-file mode gone/deep/x was-folder/x was-closed/x was-open/x ../outside/x
                    mkdir now-link; echo then >now-link/x; chmod 555 was-closed";
const NOW: &str =
    "chmod 755 was-closed; rm -r deleted was-file gone was-folder link now-link; mkdir -p was-file made/deep
                   echo now | tee edited added was-file/x was-folder made/deep/x was-closed/x was-open/x
                   ln -s added link; ln -s ../outside now-link; chmod 600 mode; chmod 555 was-open made/deep";

struct Bench {
    scratch: Scratch,
    target: CheckpointId,
    then: Snapshot,
    now: Snapshot,
}

impl Bench {
    fn new() -> Self {
        let scratch = Scratch::default();
        scratch.sh(THEN);
        let target = open(&scratch).capture(Scan::Everywhere, &limits(), &|_| {}).unwrap().id();
        let then = scratch.files();
        scratch.sh(NOW);
        Self { now: scratch.files(), scratch, target, then }
    }

    /// Has `fault` run before each step, with the step's number.
    fn store_with(&self, mut fault: impl FnMut(usize) -> io::Result<()> + Send + 'static) -> Arc<Store> {
        let (store, mut steps) = (open(&self.scratch), 0..);
        *store.faults.0.lock() = Some(Box::new(move || fault(steps.next().unwrap())));
        store
    }

    fn prepare(&self, store: &Arc<Store>) -> Restore {
        store.prepare_restore(self.target, &limits()).unwrap()
    }

    #[track_caller]
    fn assert_is(&self, wanted: &Snapshot, step: usize) {
        assert_eq!(&self.scratch.files(), wanted, "at step {step}");
        assert_eq!(open(&self.scratch).open_restore().unwrap(), None, "at step {step}");
        assert_eq!(self.scratch.text("../outside/x").unwrap(), "then", "at step {step}");
    }

    fn go_to(&self, target: CheckpointId) {
        let store = open(&self.scratch);
        store.prepare_restore(target, &limits()).unwrap().apply("back").unwrap();
        store.settle(true).unwrap();
    }
}

fn open(scratch: &Scratch) -> Arc<Store> {
    Store::new(&scratch.folder, &scratch.data.join("store"), &scratch.data)
}

fn fail_if(fails: bool) -> io::Result<()> {
    if fails { Err(io::Error::other("injected")) } else { Ok(()) }
}

#[test]
fn a_fault_at_any_step_is_rolled_back_at_once() {
    let bench = Bench::new();
    for failing in 0.. {
        let store = bench.store_with(move |step| fail_if(step == failing));
        let Err(error) = bench.prepare(&store).apply("token") else {
            return assert!(failing > 40, "the restore took too few steps to prove much");
        };
        assert!(error.to_string().contains("injected"), "{error}");
        bench.assert_is(&bench.now, failing);
    }
}

#[test]
fn a_crash_at_any_step_is_settled_by_the_next_run() {
    let bench = Bench::new();
    for last in 0.. {
        let store = bench.store_with(move |step| fail_if(step >= last));
        let restore = bench.prepare(&store);
        let committed = restore.apply("token").is_ok();
        if committed && store.settle(true).is_ok() {
            return bench.assert_is(&bench.then, last);
        }
        assert_eq!(open(&bench.scratch).open_restore().unwrap().as_deref(), Some("token"));
        open(&bench.scratch).settle(committed).unwrap();
        bench.assert_is(if committed { &bench.then } else { &bench.now }, last);
        bench.go_to(restore.present.id());
    }
}

#[test]
fn a_crash_at_any_step_of_a_rollback_is_settled_by_the_next_run() {
    let bench = Bench::new();
    for last in 0.. {
        bench.prepare(&open(&bench.scratch)).apply("token").unwrap();
        let finished = bench.store_with(move |step| fail_if(step >= last)).settle(false).is_ok();
        open(&bench.scratch).settle(false).unwrap();
        bench.assert_is(&bench.now, last);
        if finished {
            return assert!(last > 40, "the rollback took too few steps to prove much");
        }
    }
}

#[test]
fn what_is_written_at_any_step_is_never_lost() {
    for written in ["edited", "added", "deleted", "was-file/new"] {
        for moment in 0.. {
            let bench = Bench::new();
            let (path, happened): (PathBuf, _) = (bench.scratch.folder.join(written), Arc::new(AtomicBool::new(false)));
            let landed = happened.clone();
            let store = bench.store_with(move |step| {
                landed.fetch_or(step == moment && std::fs::write(&path, "precious").is_ok(), Ordering::SeqCst);
                Ok(())
            });
            let applied = bench.prepare(&store).apply("token").is_ok();
            let reached = happened.load(Ordering::SeqCst);
            *store.faults.0.lock() = None;
            store.settle(applied).unwrap();
            if !reached {
                assert!(applied && moment > 20);
                break;
            }
            let found = bench.scratch.sh("grep -rl precious . || true");
            assert_eq!(found, format!("./{written}"), "written at step {moment}");
            assert_eq!(bench.scratch.sh("find . -name '.respool-*'"), "");
        }
    }
}

#[test]
fn an_edit_between_a_crash_and_the_next_run_is_kept_beside_the_old_file() {
    let bench = Bench::new();
    bench.prepare(&open(&bench.scratch)).apply("token").unwrap();
    bench.scratch.sh("echo mine | tee edited deleted gone/deep/new");
    open(&bench.scratch).settle(false).unwrap();

    assert_eq!(
        bench.scratch.sh("cat edited deleted gone/deep/new edited.before-rewind added | xargs"),
        "mine mine mine now now"
    );
    assert_eq!(bench.scratch.sh("find . -name '.respool-*'"), "");
}

/// What a `git clean` removes, if the project's own files are all tracked.
const CLEAN: &str = "find . -name '.respool-*' -prune -exec rm -r {} +";

#[test]
fn a_crash_at_any_step_is_rolled_back_without_the_scratch_files() {
    let bench = Bench::new();
    for last in 0.. {
        let store = bench.store_with(move |step| fail_if(step >= last));
        let finished = bench.prepare(&store).apply("token").is_ok();
        bench.scratch.sh(CLEAN);
        open(&bench.scratch).settle(false).unwrap();
        bench.assert_is(&bench.now, last);
        if finished {
            return assert!(last > 40, "the restore took too few steps to prove much");
        }
    }
}

#[test]
fn a_crash_at_any_step_of_a_rollback_from_the_store_is_settled_by_the_next_run() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -m 750 untracked ../outside; echo then | tee edited taken untracked/x ../outside/x");
    let target = open(&scratch).capture(Scan::Everywhere, &limits(), &|_| {}).unwrap().id();
    let now = "echo now | tee edited taken untracked/x; rm -f taken.before-rewind";
    scratch.sh(&format!("{now}; mv taken taken.before-rewind; echo mine >taken"));
    let wanted = scratch.files();
    let bench = Bench { scratch, target, then: Snapshot::new(), now: wanted };
    for last in 0.. {
        bench.scratch.sh(now);
        bench.prepare(&open(&bench.scratch)).apply("token").unwrap();
        bench.scratch.sh(&format!("{CLEAN}; rm -r untracked; echo mine >taken"));
        let finished = bench.store_with(move |step| fail_if(step >= last)).settle(false).is_ok();
        if last % 2 == 0 {
            bench.scratch.sh(CLEAN);
        }
        open(&bench.scratch).settle(false).unwrap();
        bench.assert_is(&bench.now, last);
        if finished {
            return assert!(last > 20, "the rollback took too few steps to prove much");
        }
    }
}

#[test]
fn a_journal_of_the_first_release_is_kept_whole_by_a_pruning_and_rolled_back_from_the_store() {
    let bench = Bench::new();
    bench.prepare(&open(&bench.scratch)).apply("token").unwrap();
    let store = open(&bench.scratch);
    let journal = Journal::load(store.layout()).unwrap().unwrap();
    store.layout().save(JOURNAL_FILE, &journal).unwrap();
    assert_eq!(Journal::load(store.layout()).unwrap().unwrap().present, None);
    bench.scratch.sh(&format!("rm ../data/store/mounts-1; {CLEAN}"));

    store.prune(Pruning { keep_latest: false, thorough: true }, || Some(Vec::new())).unwrap();
    store.settle(false).unwrap();
    bench.assert_is(&bench.now, 0);
}

#[test]
fn a_cancel_at_any_step_leaves_the_folder_as_it_was_until_the_files_begin_to_move() {
    let bench = Bench::new();
    for moment in 0.. {
        let cancelled = Arc::new(AtomicBool::new(false));
        let asked = cancelled.clone();
        let limits = Limits { cancel: Cancel::when(move || asked.load(Ordering::SeqCst)), ..limits() };
        let store = bench.store_with(move |step| {
            cancelled.fetch_or(step == moment, Ordering::SeqCst);
            Ok(())
        });
        let Err(error) = store.prepare_restore(bench.target, &limits).unwrap().apply("token") else {
            store.settle(true).unwrap();
            assert!(moment > 10, "too few cancels were heeded to prove much");
            return bench.assert_is(&bench.then, moment);
        };
        assert!(matches!(error, Error::Cancelled), "{error}");
        bench.assert_is(&bench.now, moment);
    }
}
