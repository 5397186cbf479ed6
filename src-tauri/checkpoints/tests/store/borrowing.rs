//! A large first checkpoint links the project's packs, and copies from them afterwards.

use respool_test_support::snapshot;

use super::*;

const PROJECTS_PACKS: &str = "stat -c '%n %Y %a %h' .git/objects/pack/*; cksum .git/objects/pack/*";

/// Has enough files to borrow, in a pack that also holds deltas and a file from its history.
fn project() -> Scratch {
    let scratch = Scratch::default();
    scratch.sh("git init -q; head -c 3000000 /dev/urandom >old; git add .; git commit -qm old; rm old
                mkdir many; seq 10000 | split -l 1 -a 5 -d - many/; for n in $(seq 60); do seq $n 900 >alike-$n; done
                git -c core.bigFileThreshold=1 add many; git add -A; git -c gc.auto=0 commit -qm new; git repack -adq");
    scratch
}

/// Takes the first checkpoint, and stops before anything is copied, as if Respool had quit.
fn borrow(scratch: &Scratch) -> (Arc<Store>, CheckpointId) {
    let (store, refs) = (open(scratch, "store"), scratch.data.join("store/refs/respool"));
    let quitting = Limits { cancel: Cancel::when(move || refs.exists()), ..limits() };
    assert!(matches!(store.warm_up(&quitting, &|_| {}), Err(Error::Cancelled)));
    assert!(store.is_borrowing());
    (store, scratch.sh("ls ../data/store/refs/respool").parse().unwrap())
}

fn read_with_git(scratch: &Scratch, id: CheckpointId) -> String {
    scratch.sh(&format!("git --git-dir ../data/store show {id}:files/many/00041"))
}

#[test]
fn a_warm_up_ends_with_its_own_copy_and_none_of_the_history() {
    let scratch = project();
    let (packs, store) = (scratch.sh(PROJECTS_PACKS), open(&scratch, "store"));
    let counts_no_history = |_| assert!(store.bytes().unwrap() < 3_000_000);
    store.warm_up(&limits(), &counts_no_history).unwrap();
    assert_eq!(scratch.sh(PROJECTS_PACKS), packs);
    assert_eq!(scratch.sh("find ../data/store -name 'borrowed*' -o -type f -links +1"), "");
    assert!(store.bytes().unwrap() < 3_000_000);

    let first = capture(&store);
    assert_eq!(first.id(), capture(&open(&scratch, "fresh")).id());
    scratch.sh("rm -rf .git; git --git-dir ../data/store fsck --strict");
    assert_eq!(read_with_git(&scratch, first.id()), "42");
}

#[test]
fn a_checkpoint_that_still_borrows_outlasts_the_repository_and_a_restart() {
    for restarts in [false, true] {
        let scratch = project();
        let (mut store, first) = borrow(&scratch);
        assert!(store.bytes().unwrap() < 3_000_000, "the project's history counts towards the limit");
        scratch.sh("git commit -q --allow-empty -m more; git gc -q --prune=now; rm -rf .git");
        let files = snapshot(&scratch.folder);
        scratch.sh("rm many/0004* alike-*");
        assert_eq!(read_with_git(&scratch, first), "42");
        if restarts {
            store = open(&scratch, "store");
        }

        restore(&store, first);
        assert_eq!(snapshot(&scratch.folder), files);
        prune_all_but(&store, &[first]);
        store.copy_borrowed(&limits()).unwrap();
        assert!(!store.is_borrowing());
        scratch.sh("git --git-dir ../data/store fsck --strict");
    }
}

#[test]
fn with_its_list_lost_a_loan_is_still_copied_and_the_projects_packs_stay_as_they_were() {
    let scratch = project();
    let packs = scratch.sh(PROJECTS_PACKS);
    let (_, first) = borrow(&scratch);
    scratch.sh("echo damaged >../data/store/borrowed-1");

    let store = open(&scratch, "store");
    prune_all_but(&store, &[first]);
    store.copy_borrowed(&limits()).unwrap();
    assert_eq!(scratch.sh(PROJECTS_PACKS), packs);
    assert!(store.bytes().unwrap() < 3_000_000);
    scratch.sh("git --git-dir ../data/store fsck --strict");
    assert_eq!(read_with_git(&scratch, first), "42");
}

#[test]
fn what_is_damaged_or_cut_off_before_the_first_checkpoint_is_not_borrowed() {
    let damages = [
        "for at in $(git show-index <${pack%pack}idx | sed -n '1~200s/ .*//p'); do
             printf junk | dd of=$pack bs=1 seek=$((at + 3)) conv=notrunc status=none
         done",
        "truncate -s -3050000 $pack",
    ];
    for damage in damages {
        let scratch = project();
        scratch.sh(&format!("pack=$(echo .git/objects/pack/*.pack); chmod u+w $pack; {damage}"));
        let (store, first) = borrow(&scratch);
        let files = snapshot(&scratch.folder);
        scratch.sh("rm -r many alike-*");

        restore(&store, first);
        assert_eq!(snapshot(&scratch.folder), files, "{damage}");
        store.copy_borrowed(&limits()).unwrap();
        scratch.sh("git --git-dir ../data/store fsck --strict");
    }
}

#[test]
fn what_is_damaged_in_a_borrowed_pack_is_stored_again_from_the_folder() {
    let scratch = project();
    let (store, first) = borrow(&scratch);
    scratch.sh("chmod u+w .git/objects/pack/*.pack; shred -x -n 1 .git/objects/pack/*.pack");

    assert!(matches!(store.warm_up(&limits(), &|_| {}), Err(Error::Damaged { .. })));
    store.warm_up(&limits(), &|_| {}).unwrap();
    assert!(!store.is_borrowing());
    scratch.sh("git --git-dir ../data/store fsck --strict");
    assert_eq!(read_with_git(&scratch, first), "42");
}

#[test]
fn with_no_room_nothing_is_copied_and_a_loan_that_nothing_needs_still_ends() {
    let scratch = project();
    let (store, first) = borrow(&scratch);
    let (full, before) = (Limits { reserve_bytes: u64::MAX, ..limits() }, stored(&scratch, "store"));
    assert!(matches!(store.copy_borrowed(&full), Err(Error::LowSpace)));
    assert_eq!(stored(&scratch, "store"), before);
    assert_eq!(read_with_git(&scratch, first), "42");

    prune_all_but(&store, &[]);
    store.copy_borrowed(&full).unwrap();
    assert_eq!(scratch.sh("ls ../data/store/objects/pack"), "");
    assert_eq!(text(&store, &capture(&store), "many/00041").unwrap(), "42");
}

#[test]
fn the_links_that_a_failed_capture_left_are_removed() {
    let scratch = Scratch::default();
    scratch.sh("git init -q; echo 1 >a; git add .; git commit -qm start; git repack -adq");
    let store = open(&scratch, "store");
    let first = capture(&store);
    scratch.sh("for end in pack idx; do ln .git/objects/pack/*.$end ../data/store/objects/pack/borrowed-x.$end; done");

    store.copy_borrowed(&limits()).unwrap();
    assert!(!store.is_borrowing());
    assert_eq!(text(&store, &first, "a").unwrap(), "1");
}
