//! Settling a restore after its scratch files were taken for litter.

use super::*;

/// A restore that is left open, of edits to tracked files and in an untracked folder, and then a `git clean`.
fn cleaned_while_open(scratch: &Scratch) -> respool_test_support::Snapshot {
    scratch.sh("git init -q; mkdir d; for n in $(seq 150); do echo then $n >d/$n; done; git add .
                mkdir -m 700 -p untracked/deep; echo then >untracked/deep/x");
    let store = open(scratch, "store");
    let target = capture(&store);
    scratch.sh("sed -i s/then/now/ d/* untracked/deep/x; echo now >added; head -c 5000000 /dev/zero >d/1");
    let before = scratch.files();
    store.prepare_restore(target.id(), &limits()).unwrap().apply("test").unwrap();
    scratch.sh("git clean -fdq");
    before
}

#[test]
fn every_edit_returns_from_the_store_even_after_a_pruning() {
    let scratch = Scratch::default();
    let before = cleaned_while_open(&scratch);
    let store = open(&scratch, "store");
    prune_all_but(&store, &[]);
    store.settle(false).unwrap();
    assert_eq!(scratch.files(), before);
}

#[test]
fn a_file_whose_folder_has_become_a_file_returns_beside_it() {
    let scratch = Scratch::default();
    cleaned_while_open(&scratch);
    scratch.sh("echo mine >untracked");
    open(&scratch, "store").settle(false).unwrap();
    assert_eq!(scratch.sh("cat untracked x.before-rewind; find . -name '.respool-*'"), "mine\nnow");
}

#[test]
fn a_committed_restore_is_finished() {
    let scratch = Scratch::default();
    cleaned_while_open(&scratch);
    let (store, cleaned) = (open(&scratch, "store"), scratch.files());
    store.settle(true).unwrap();
    assert_eq!((store.open_restore().unwrap(), scratch.files()), (None, cleaned));
}
