use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::*;

#[test]
fn a_folder_with_too_many_files_is_refused_before_any_is_stored_until_some_are_ignored() {
    let scratch = Scratch::default();
    scratch.sh("mkdir many; for n in $(seq 101); do echo $n >many/$n; done");
    let (store, limits) = (open(&scratch, "store"), Limits { max_files: 100, ..limits() });
    let refusal = store.capture(Scan::Everywhere, &limits, &|_| {}).unwrap_err();
    assert!(matches!(refusal, Error::TooManyFiles { limit: 100 }), "{refusal}");
    assert_eq!(scratch.sh("ls ../data/store/objects/pack"), "");

    scratch.sh("echo many >.gitignore");
    store.capture(Scan::Everywhere, &limits, &|_| {}).unwrap();
}

#[test]
fn folders_nested_past_the_limit_are_skipped_and_named() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -p $(printf 'd/%.0s' $(seq 300))");
    let store = open(&scratch, "store");
    let checkpoint = capture(&store);
    assert_eq!(checkpoint.skipped.iter().map(|skipped| skipped.reason).collect::<Vec<_>>(), [SkipReason::TooDeep]);

    store.rest().unwrap();
    assert_eq!(capture(&open(&scratch, "store")).id(), checkpoint.id());
}

#[test]
fn a_restart_reads_no_file_again_but_sees_every_change() {
    let scratch = Scratch::default();
    scratch.sh("mkdir d; seq 2000 | (cd d; xargs touch); echo 1 >d/x");
    let_stamps_settle(&scratch);
    let store = open(&scratch, "store");
    let before = capture(&store).id();
    store.rest().unwrap();

    scratch.sh("cp -p d/x ../stamp; echo 2 >d/x; touch -r ../stamp d/x");
    let store = open(&scratch, "store");
    let after = store.capture(Scan::WhereChanged, &limits(), &|_| panic!("it started from nothing")).unwrap().id();
    let changes = store.changes(before, after).unwrap();
    assert_eq!(changes.iter().map(|change| change.path.to_string()).collect::<Vec<_>>(), ["d/x"]);
}

/// Limits under which `write` runs again and again while a file is read, since that is when a cancel is asked about.
fn while_writing(scratch: &Scratch, write: impl Fn(&File, u64) + Send + Sync + 'static) -> Limits {
    let (file, count) = (File::options().write(true).open(scratch.folder.join("large")).unwrap(), AtomicU64::new(1));
    let cancel = Cancel::when(move || {
        write(&file, count.fetch_add(1, Ordering::SeqCst));
        false
    });
    Limits { cancel, ..limits() }
}

#[test]
fn a_large_file_that_keeps_being_rewritten_is_skipped_as_that_and_tried_again() {
    let scratch = Scratch::default();
    scratch.sh("mkdir d; head -c 5000000 /dev/zero >d/large; ln -s d/large large");
    let store = open(&scratch, "store");
    let overwriting = while_writing(&scratch, |file, count| file.write_all_at(&count.to_le_bytes(), 0).unwrap());
    let truncating = while_writing(&scratch, |file, count| file.set_len(4_900_000 - count).unwrap());
    for limits in [overwriting, truncating] {
        for preview in [true, false] {
            let checkpoint = store.capture(Scan::Everywhere, &Limits { preview, ..limits.clone() }, &|_| {}).unwrap();
            assert_eq!(skipped(&checkpoint.skipped), [("d/large".into(), SkipReason::Changing)]);
        }
    }
    assert!(store.bytes().unwrap() < 5000, "a torn copy was stored");
    let next = store.capture(Scan::WhereChanged, &limits(), &|_| {}).unwrap();
    assert!(state(&store, &next, "d/large").is_file());

    let appending = while_writing(&scratch, |file, count| file.set_len(5_000_000 + count).unwrap());
    assert_eq!(store.capture(Scan::Everywhere, &appending, &|_| {}).unwrap().skipped, []);
}

#[test]
fn the_size_of_some_checkpoints_is_what_a_pruning_leaves() {
    let scratch = Scratch::default();
    let store = open(&scratch, "store");
    let ids = [(); 3].map(|()| {
        scratch.sh("head -c 300000 /dev/urandom >small; head -c 4200000 /dev/urandom >large; cp small copy");
        capture(&store).id()
    });
    let foreseen = store.bytes_of(&ids[1..]).unwrap();
    prune_all_but(&store, &ids[1..]);
    assert!(foreseen.abs_diff(store.bytes().unwrap()) < 10_000, "{foreseen} against {:?}", store.bytes());
    assert_eq!(store.bytes_of(&ids[..1]).unwrap(), 0);
}

#[test]
fn captures_with_no_pruning_between_them_leave_few_packs_and_lose_nothing() {
    let scratch = Scratch::default();
    let store = open(&scratch, "store");
    let capture_number = |number: usize| {
        std::fs::write(scratch.folder.join("a"), number.to_string()).unwrap();
        let checkpoint = capture(&store);
        // So that a reader has known the packs that are joined later.
        assert_eq!(text(&store, &checkpoint, "a").unwrap(), number.to_string());
        checkpoint
    };
    let checkpoints: Vec<_> = (0..100).map(capture_number).collect();
    let packs: usize = scratch.sh("ls ../data/store/objects/pack/*.pack | wc -l").parse().unwrap();
    assert!(packs <= 25, "{packs} packs");
    for store in [store.clone(), open(&scratch, "store")] {
        for (number, checkpoint) in checkpoints.iter().enumerate() {
            assert_eq!(text(&store, checkpoint, "a").unwrap(), number.to_string());
        }
    }
    scratch.sh("git --git-dir ../data/store fsck --strict");
}
