//! Previews store nothing, and never make a later checkpoint miss anything.

use std::fs;

use respool_checkpoints::Replay;
use respool_test_support::Snapshot;

use super::edits::Editor;
use super::*;

/// Asks git whether the store alone has every object of a checkpoint.
#[track_caller]
fn assert_is_stored_whole(scratch: &Scratch, id: CheckpointId, what: &str) {
    let listed = scratch.sh(&format!("git --git-dir ../data/store rev-list --objects --missing=print {id}"));
    assert!(!listed.lines().any(|line| line.starts_with('?')), "{what}: {listed}");
}

fn reversal(store: &Store, from: &Checkpoint, to: &Checkpoint) -> Replay {
    let mut replay = Replay::default();
    replay.add(store.changes(from.id(), to.id()).unwrap());
    replay
}

#[test]
fn among_previews_and_prunings_every_checkpoint_is_whole_and_comes_back() {
    let (mut watched_after_preview, mut previews_read) = (0, 0);
    for seed in seeds(8) {
        let scratch = Scratch::default();
        let (mut store, mut editor) = (open(&scratch, "store"), Editor::new(&scratch.folder, seed, false));
        let mut history: Vec<(CheckpointId, Snapshot)> = Vec::new();
        let mut previews: Vec<(Checkpoint, Snapshot)> = Vec::new();
        editor.edit(50);
        for round in 0..6 {
            let what = format!("seed {seed}, round {round}");
            for _ in 0..editor.random.usize(1..4) {
                let count = editor.random.usize(..6);
                editor.edit(count);
                // Only a settled stamp lets a walk pass over a file, which is how one could be missed.
                if editor.random.u8(..3) == 0 {
                    let_stamps_settle(&scratch);
                }
                let scan = editor.random.choice([Scan::Everywhere, Scan::WhereChanged]).unwrap();
                let before = store.bytes().unwrap();
                previews.push((store.capture(scan, &previewing(), &|_| {}).unwrap(), scratch.files()));
                assert!(store.bytes().unwrap() <= before, "{what}");
                previews.retain(|_| editor.random.u8(..4) > 0);
                match editor.random.u8(..8) {
                    0 => store.rest().unwrap(),
                    1 => {
                        store.rest().unwrap();
                        (store, previews) = (open(&scratch, "store"), Vec::new());
                    }
                    2..=4 => {
                        history.retain(|_| editor.random.bool());
                        let pruning = Pruning { keep_latest: editor.random.u8(..4) > 0, thorough: true };
                        store.prune(pruning, || Some(history.iter().map(|(id, _)| *id).collect())).unwrap();
                    }
                    _ => {}
                }
            }
            let previewed = store.capture(Scan::WhereChanged, &previewing(), &|_| {}).unwrap().id();
            let real = store.capture(Scan::WhereChanged, &limits(), &|_| {}).unwrap();
            watched_after_preview += usize::from(real.watched);
            assert_eq!(real.id(), previewed, "{what}");
            assert_eq!(real.id(), preview(&open(&scratch, "fresh")).id(), "{what}");
            assert_is_stored_whole(&scratch, real.id(), &what);
            history.push((real.id(), scratch.files()));

            let held = editor.random.choice(&previews).filter(|_| editor.random.bool());
            previews_read += usize::from(held.is_some());
            let kept = editor.random.choice(&history).map(|(id, files)| (*id, files));
            let (target, then) = held.map(|(held, files)| (held.id(), files)).or(kept).unwrap();
            restore(&store, target);
            assert_eq!(&scratch.files(), then, "{what}");
            assert_is_stored_whole(&scratch, target, &what);
        }
    }
    assert!(watched_after_preview > 5 && previews_read > 5, "too little happened to prove much");
}

#[test]
fn a_capture_stores_what_a_preview_saw_in_a_folder_that_has_been_quiet_since() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -p a/b c; echo 1 | tee a/b/x c/x");
    let store = open(&scratch, "store");
    store.warm_up(&limits(), &|_| {}).unwrap();
    scratch.sh("echo 2 >a/b/x; ln -s there a/b/link; chmod 600 c/x; head -c 5000000 /dev/zero >a/large");
    let_stamps_settle(&scratch);
    respool_test_support::wait_until("the watcher to vouch for the folder", || {
        store.capture(Scan::WhereChanged, &previewing(), &|_| {}).unwrap().watched
    });
    let id = store.capture(Scan::WhereChanged, &limits(), &|_| {}).unwrap().id();
    assert_is_stored_whole(&scratch, id, "after a preview");
}

#[test]
fn previews_of_every_kind_write_nothing_and_need_no_room() {
    let scratch = Scratch::default();
    scratch.sh("seq 9 >text");
    let (store, other) = (open(&scratch, "store"), open(&scratch, "other"));
    let first = capture(&store);
    scratch.sh("sed -i s/1/one/ text");
    let second = capture(&store);
    scratch.sh("sed -i s/9/nine/ text; echo new >new");
    let (before, limits) = (stored(&scratch, "store"), Limits { reserve_bytes: u64::MAX, ..previewing() });

    let mut held = Vec::new();
    for _ in 0..30 {
        scratch.sh("head -c 4000 /dev/urandom >database; truncate -s 8000000 database");
        held.push(store.capture(Scan::WhereChanged, &limits, &|_| {}).unwrap());
    }
    let now = store.hold(held.pop().unwrap().id());
    store.rest().unwrap();
    let before = format!("{before}\n{}", scratch.sh("cksum ../data/store/cache-1"));
    let old_database = store.content(state(&store, &held[0], "database"), &"database".into());
    assert!(matches!(old_database, Ok(Some(Content::TooLarge { bytes: 8_000_000 }))));
    assert_eq!(changed_paths(&store, &second, &now), ["database", "new", "text"]);
    let merged = store.replay(now.id(), &reversal(&store, &second, &first), &limits).unwrap().checkpoint;
    assert_eq!(text(&store, &merged, "text").unwrap(), "1\n2\n3\n4\n5\n6\n7\n8\nnine");
    let adopted = other.adopt(&store, &[merged.id()], &limits).unwrap();
    assert_eq!(text(&other, &adopted[0], "new").unwrap(), "new");

    let (files, restore) = (scratch.files(), store.prepare_restore(merged.id(), &limits).unwrap());
    assert_eq!(restore.changes[0].1, Some(respool_checkpoints::Lines { added: 1, removed: 1 }));
    assert!(matches!(restore.apply("test"), Err(Error::OnlyPreviewed)));
    assert_eq!(scratch.files(), files);
    let lines = |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert_eq!(lines(&stored(&scratch, "store")), lines(&before));
    assert_eq!(stored(&scratch, "other"), "");

    // What is made for real from a preview takes all that it needs with it.
    let real = store.replay(now.id(), &reversal(&store, &second, &first), &super::limits()).unwrap().checkpoint;
    assert_eq!(real.id(), merged.id());
    assert_is_stored_whole(&scratch, real.id(), "a replay on a preview");
    let gone = store.replay(held[0].id(), &Replay::default(), &super::limits());
    assert!(matches!(gone, Err(Error::Changed { path }) if path == "database"));
}

#[test]
fn past_the_budget_a_preview_reads_from_the_folder_until_earlier_ones_are_dropped() {
    let scratch = Scratch::default();
    let store = open(&scratch, "store");
    let empty = capture(&store);
    let write = |name: &str, version: usize| {
        fs::write(scratch.folder.join(name), " ".repeat(4_000_000) + &version.to_string()).unwrap()
    };
    let held: Vec<Checkpoint> = (0..9)
        .map(|version| {
            write("x", version);
            preview(&store)
        })
        .collect();
    assert_eq!(text(&store, &held[8], "x").unwrap(), "8");

    write("x", 9);
    assert_eq!(text(&store, &held[7], "x").unwrap(), "7");
    assert!(matches!(text(&store, &held[8], "x"), Err(Error::Changed { path }) if path == "x"));
    assert_eq!(store.counted_changes(empty.id(), held[8].id()).unwrap()[0].1, None);

    drop(held);
    let kept = preview(&store);
    write("x", 10);
    assert_eq!(text(&store, &kept, "x").unwrap(), "9");
}

#[test]
fn a_pruning_keeps_the_stored_objects_that_a_held_preview_names() {
    let scratch = Scratch::default();
    let store = open(&scratch, "store");
    scratch.sh("mkdir d; echo stored >d/x");
    capture(&store);
    scratch.sh("echo previewed >y");
    let held = preview(&store);
    scratch.sh("rm -r d y");
    prune_all_but(&store, &[]);
    assert_eq!([text(&store, &held, "d/x").unwrap(), text(&store, &held, "y").unwrap()], ["stored", "previewed"]);
}
