//! Folders whose disks are not mounted. Each test runs itself again with mounts of its own.

use std::process::Command;
use std::sync::Once;

use super::*;

fn with_own_mounts(test: &str, body: impl FnOnce(&Scratch)) {
    const INSIDE: &str = "RESPOOL_TEST_HAS_OWN_MOUNTS";
    if std::env::var_os(INSIDE).is_some() {
        let scratch = Scratch::default();
        scratch.sh("mkdir ../disk");
        body(&scratch);
        // A mount point cannot be removed.
        scratch.sh("cd ..; if mountpoint -q project; then umount -l project; fi");
        return;
    }
    let mut unshare = Command::new("unshare");
    if !rustix::process::geteuid().is_root() {
        unshare.arg("--map-root-user");
    }
    unshare.arg("--mount").arg(std::env::current_exe().unwrap()).args(["--exact", &format!("away::{test}")]);
    let output = unshare.env(INSIDE, "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("ok. 1 passed"), "{said}");
}

const MOUNT: &str = "cd ..; mount --bind disk project";
const UNMOUNT: &str = "cd ..; umount -l project";

#[track_caller]
fn assert_away<T>(result: Result<T, Error>) {
    let error = result.err();
    assert!(matches!(error, Some(Error::FolderAway(_))), "{error:?}");
}

/// Limits that run `script` once, from inside parallel work. A walk has that where it meets two folders.
fn running_midway(
    scratch: &Scratch,
    script: &'static str,
    is_due: impl Fn() -> bool + Send + Sync + 'static,
) -> Limits {
    let (folder, once) = (scratch.folder.clone(), Once::new());
    let run =
        move || assert!(Command::new("sh").args(["-ec", script]).current_dir(&folder).status().unwrap().success());
    let cancel = Cancel::when(move || {
        if rayon::current_thread_index().is_some() && is_due() {
            once.call_once(&run);
        }
        false
    });
    Limits { cancel, ..limits() }
}

#[test]
fn nothing_is_done_while_the_disk_is_away() {
    with_own_mounts("nothing_is_done_while_the_disk_is_away", |scratch| {
        scratch.sh(&format!("{MOUNT}; echo then >disk/x"));
        let store = open(scratch, "store");
        let target = capture(&store);
        scratch.sh("echo now >x");
        let prepared = store.prepare_restore(target.id(), &limits()).unwrap();
        scratch.sh(&format!("{UNMOUNT}; touch project/stray"));
        assert_away(store.check_folder());
        assert_away(store.capture(Scan::WhereChanged, &limits(), &|_| {}));
        assert_away(store.prepare_restore(target.id(), &previewing()));
        assert_away(prepared.apply("test"));

        scratch.sh(MOUNT);
        prepared.apply("test").unwrap();
        scratch.sh(UNMOUNT);
        let store = open(scratch, "store");
        assert_away(store.settle(false));
        assert_away(store.settle(true));
        assert_eq!(scratch.sh("ls -A"), "stray");
        scratch.sh(MOUNT);
        store.settle(false).unwrap();
        assert_eq!(scratch.sh("ls -A; cat x"), "x\nnow");
    });
}

#[test]
fn another_disk_is_the_wrong_one_only_if_it_is_empty() {
    with_own_mounts("another_disk_is_the_wrong_one_only_if_it_is_empty", |scratch| {
        scratch.sh(&format!("{MOUNT}; mkdir 'disk/a b'; touch 'disk/a b/x'"));
        let store = Store::new(&scratch.folder.join("a b"), &scratch.data.join("store"), &scratch.data);
        capture(&store);
        scratch.sh("rm -r 'a b'");
        assert!(matches!(store.check_folder(), Err(Error::FolderMissing(_))));
        scratch.sh(&format!("mkdir 'a b'; {UNMOUNT}; mount --bind disk project"));
        store.check_folder().unwrap();

        scratch.sh(UNMOUNT);
        assert_away(store.check_folder());
        scratch.sh("cd ..; mount -t tmpfs other project; mkdir 'project/a b'");
        assert_away(store.check_folder());
        scratch.sh("touch 'a b/x'");
        store.check_folder().unwrap();

        scratch.sh(&format!("{UNMOUNT}; mkdir 'project/a b'"));
        Store::new(&scratch.root.join("disk/a b"), store.directory(), &scratch.data).check_folder().unwrap();
        assert_away(store.check_folder());
        store.accept_folder().unwrap();
        capture(&store);
    });
}

#[test]
fn an_unmount_in_the_middle_is_noticed() {
    with_own_mounts("an_unmount_in_the_middle_is_noticed", |scratch| {
        scratch.sh(&format!("{MOUNT}; echo then >disk/x; mkdir disk/a disk/b"));
        let store = open(scratch, "store");
        assert_away(store.capture(Scan::Everywhere, &running_midway(scratch, UNMOUNT, || true), &|_| {}));
        scratch.sh(MOUNT);
        let target = capture(&store);

        scratch.sh("echo now >x");
        let asked = store.clone();
        let limits = running_midway(scratch, UNMOUNT, move || asked.open_restore().unwrap().is_some());
        assert_away(store.prepare_restore(target.id(), &limits).unwrap().apply("test"));
        assert_eq!(scratch.sh("ls -A"), "");
        scratch.sh(MOUNT);
        store.settle(false).unwrap();
        assert_eq!(scratch.sh("ls -A; cat x"), "a\nb\nx\nnow");
    });
}

#[test]
fn a_disk_inside_the_project_is_skipped_while_it_is_away() {
    with_own_mounts("a_disk_inside_the_project_is_skipped_while_it_is_away", |scratch| {
        let (mount, away) = ("mount --bind ../disk 'in/a b'", [("in/a b".to_owned(), SkipReason::Away)]);
        scratch.sh(&format!("mkdir -p 'in/a b' in/c; {mount}; echo then >../disk/x"));
        let store = open(scratch, "store");
        store.warm_up(&limits(), &|_| {}).unwrap();
        let quick = || store.capture(Scan::WhereChanged, &limits(), &|_| {}).unwrap();
        let target = quick();
        let limits = running_midway(scratch, "umount -l 'in/a b'", || true);
        let without = store.capture(Scan::Everywhere, &limits, &|_| {}).unwrap();
        assert_eq!((skipped(&without.skipped), quick().id()), (away.to_vec(), without.id()));
        assert!(changed_paths(&store, &target, &without).is_empty());
        scratch.sh(mount);
        assert_eq!(quick().id(), target.id());

        scratch.sh("echo now >../disk/x");
        store.prepare_restore(target.id(), &limits).unwrap().apply("test").unwrap();
        scratch.sh("umount 'in/a b'");
        assert_away(store.settle(false));
        scratch.sh(mount);
        store.settle(false).unwrap();
        assert_eq!(scratch.sh("umount 'in/a b'; ls -A 'in/a b'; cat ../disk/x"), "now");

        assert_eq!(skipped(&quick().skipped), away);
        store.accept_folder().unwrap();
        assert_eq!(changed_paths(&store, &target, &quick()), ["in/a b/x"]);

        scratch.sh(mount);
        quick();
        scratch.sh("umount 'in/a b'; rmdir 'in/a b'");
        assert_eq!(changed_paths(&store, &target, &quick()), ["in/a b", "in/a b/x"]);
        scratch.sh("mkdir 'in/a b'");
        assert_eq!(quick().skipped, []);
    });
}

#[test]
fn with_no_record_an_empty_folder_with_an_open_journal_is_away_until_it_is_accepted() {
    let scratch = Scratch::default();
    let store = open(&scratch, "store");
    let empty = capture(&store);
    scratch.sh("echo now >x");
    store.prepare_restore(empty.id(), &limits()).unwrap().apply("test").unwrap();
    scratch.sh("rm .respool-*");
    store.check_folder().unwrap();
    scratch.sh("rm ../data/store/mounts-1");
    assert_away(store.settle(false));
    store.accept_folder().unwrap();
    store.settle(false).unwrap();
    assert_eq!(scratch.text("x").unwrap(), "now");
}
