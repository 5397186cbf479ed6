use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use respool_checkpoints::Replay;

use super::*;

/// Limits that cancel once they have been asked `count` times.
fn cancelling_after(count: usize) -> Limits {
    let asked = AtomicUsize::new(0);
    Limits { cancel: Cancel::when(move || asked.fetch_add(1, Ordering::SeqCst) >= count), ..limits() }
}

#[test]
fn a_capture_that_is_cancelled_at_any_moment_leaves_nothing_and_misleads_no_later_one() {
    let scratch = Scratch::default();
    scratch.sh("git init -q; mkdir a b; echo 1 | tee a/x b/x");
    let store = open(&scratch, "store");
    store.warm_up(&limits(), &|_| {}).unwrap();
    scratch.sh("echo 2 >a/x; echo 3 >b/y; head -c 4200000 /dev/zero >large; git add a");
    let before = stored(&scratch, "store");
    for count in 0.. {
        match store.capture(Scan::WhereChanged, &cancelling_after(count), &|_| {}) {
            Err(error) => assert!(matches!(error, Error::Cancelled), "{error}"),
            Ok(checkpoint) => {
                assert!(count > 60, "a large file was read with no chance to cancel");
                return assert_eq!(checkpoint.id(), preview(&open(&scratch, "fresh")).id());
            }
        }
        assert_eq!(stored(&scratch, "store"), before, "after {count}");
    }
}

#[test]
fn behind_a_running_capture_a_cancel_is_heeded_and_the_quick_calls_do_not_wait() {
    let scratch = Scratch::default();
    scratch.sh("echo 1 >x; mkdir a b");
    let (store, other) = (open(&scratch, "store"), open(&scratch, "other"));
    let (first, foreign) = (capture(&store), capture(&other));
    let prepared = store.prepare_restore(first.id(), &limits()).unwrap();

    // The capture stops inside its walk, where it has both the store and a thread for parallel work.
    let ((entered, has_entered), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let released = std::sync::Mutex::new(released);
    let stall = Cancel::when(move || {
        if rayon::current_thread_index().is_some() && entered.send(()).is_ok() {
            let _ = released.lock().unwrap().recv();
        }
        false
    });
    thread::scope(|scope| {
        let release = release;
        scope.spawn(|| store.capture(Scan::Everywhere, &Limits { cancel: stall, ..limits() }, &|_| {}).unwrap());
        has_entered.recv().unwrap();
        let refusals = [
            store.capture(Scan::Everywhere, &cancelling_after(3), &|_| {}).err(),
            store.warm_up(&cancelling_after(3), &|_| {}).err(),
            store.replay(first.id(), &Replay::default(), &cancelling_after(3)).err(),
            store.adopt(&other, &[foreign.id()], &cancelling_after(3)).err(),
            store.prepare_restore(first.id(), &cancelling_after(3)).err(),
        ];
        assert!(refusals.iter().all(|refusal| matches!(refusal, Some(Error::Cancelled))), "{refusals:?}");
        assert_eq!(text(&store, &store.hold(first.id()), "x").unwrap(), "1");
        assert!(store.bytes().unwrap() > 0 && store.open_restore().unwrap().is_none());
        store.check_folder().unwrap();
        prepared.apply("test").unwrap();
        drop(release);
    });
}

#[test]
fn a_cancel_ends_a_git_that_hangs() {
    let scratch = Scratch::default();
    scratch.sh("git init -q; mkfifo .git/pipe; git config include.path pipe");
    let refusal = open(&scratch, "store").capture(Scan::Everywhere, &cancelling_after(20), &|_| {});
    assert!(matches!(refusal, Err(Error::Cancelled)), "{refusal:?}");
}
