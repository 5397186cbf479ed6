use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::edits::Editor;
use super::*;

/// Checks a capture that goes by the watcher against one by a store that has never seen the folder.
#[track_caller]
fn assert_agrees(scratch: &Scratch, store: &Store, what: &str) -> bool {
    let quick = store.capture(Scan::WhereChanged, &limits(), &|_| {}).unwrap();
    let _ = fs::remove_dir_all(scratch.data.join("fresh"));
    assert_eq!(quick.id(), capture(&open(scratch, "fresh")).id(), "{what}");
    quick.watched
}

#[test]
fn the_watchers_tree_equals_the_walks() {
    let (mut watched, mut rounds) = (0, 0);
    for seed in seeds(8) {
        let scratch = Scratch::default();
        let (store, mut editor) = (open(&scratch, "store"), Editor::new(&scratch.folder, seed, true));
        editor.edit(80);
        let_stamps_settle(&scratch);
        store.warm_up(&limits(), &|_| {}).unwrap();
        for round in 0..25 {
            let count = editor.random.usize(1..8);
            editor.edit(count);
            watched += usize::from(assert_agrees(&scratch, &store, &format!("seed {seed}, round {round}")));
            rounds += 1;
        }
    }
    assert!(watched > rounds / 2, "the watcher was used in only {watched} of {rounds} rounds");
}

#[test]
fn changes_that_mislead_a_watcher_are_seen() {
    // Each is followed by an edit below it, which a watch left on the old directory would miss.
    let traps = [
        "rm -r d; mkdir -p d/sub",
        "mv d aside; mv e d; mv aside e",
        "mv d ../away; echo 2 >../away/sub/x; mv ../away d",
        "cp -r d ../copy; mv d ../old; mv ../copy d",
        "rm -r f; echo 2 >f",
        "rm -r f; ln -s e f",
        "chmod 700 d e/sub",
        "cd ..; mv project old; cp -r old project",
        "echo 2 >../other-name",
        "ln d/sub/x e/sub/other-name; echo 2 >e/sub/other-name",
        "git -C e add -f sub/x.log",
        "echo x >e/.git/info/exclude",
        "echo sub/ >.gitignore",
        // More events than the system queues.
        "cd e/sub; seq 9000 | xargs touch; seq 9000 | xargs rm; echo 2 >../../d/sub/x",
    ];
    let scratches = traps.map(|trap| {
        let scratch = Scratch::default();
        scratch.sh("mkdir -p d/sub e/sub f/sub; echo d >d/sub/x; echo e | tee e/sub/x e/sub/x.log f/sub/x
                    ln f/sub/x ../other-name; git init -q e; echo '*.log' >e/.gitignore");
        (trap, scratch)
    });
    for (trap, scratch) in scratches {
        let_stamps_settle(&scratch);
        let store = open(&scratch, "store");
        store.warm_up(&limits(), &|_| {}).unwrap();
        scratch.sh(trap);
        assert_agrees(&scratch, &store, trap);
        for edit in ["echo 3 >d/sub/x", "echo 4 >d/sub/x", "echo 5 >d/sub/x"] {
            scratch.sh(edit);
            assert_agrees(&scratch, &store, &format!("{edit} after {trap}"));
        }
    }
}

#[test]
#[allow(unsafe_code, reason = "nothing else writes through a memory map")]
fn a_write_through_a_memory_map_is_seen_once_the_file_is_closed() {
    let scratch = Scratch::default();
    scratch.sh("mkdir d; echo 1 >d/x");
    let_stamps_settle(&scratch);
    let store = open(&scratch, "store");
    store.warm_up(&limits(), &|_| {}).unwrap();

    let file = fs::File::options().read(true).write(true).open(scratch.folder.join("d/x")).unwrap();
    // SAFETY: the file is this test's own, and keeps its length.
    let mut map = unsafe { memmap2::MmapMut::map_mut(&file) }.unwrap();
    map[0] = b'2';
    drop((map, file));
    assert_agrees(&scratch, &store, "a mapped write");
}

#[test]
fn what_is_written_during_the_first_capture_is_in_the_next() {
    let scratch = Scratch::default();
    scratch.sh("for d in $(seq 300); do mkdir $d; (cd $d; touch $(seq 20)); done");
    let_stamps_settle(&scratch);
    let (store, writes) = (open(&scratch, "store"), AtomicU64::new(0));
    // Each report comes when some folders have been read and others have not.
    let write_everywhere = |_| {
        let number = writes.fetch_add(1, Relaxed).to_string();
        (1..=300).for_each(|folder| fs::write(scratch.folder.join(format!("{folder}/1")), &number).unwrap());
    };
    store.capture(Scan::WhereChanged, &limits(), &write_everywhere).unwrap();
    assert!(writes.into_inner() > 5);
    assert_agrees(&scratch, &store, "writes during the first capture");
}
