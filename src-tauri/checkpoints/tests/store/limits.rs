use respool_checkpoints::{Error, SkipReason};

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
