//! Restores on a disk that ignores case: the system's own on macOS and Windows, and an exFAT image on Linux.

use std::io;
use std::sync::Arc;

use respool_test_support::{Scratch, Snapshot, wait_until};

use crate::{Cancel, CheckpointId, Error, Limits, Restore, Scan, Store};

/// A larger file is skipped.
fn limits() -> Limits {
    Limits { max_file_bytes: 20, max_files: u64::MAX, reserve_bytes: 0, cancel: Cancel::default(), preview: false }
}
const LARGE: &str = "far-too-large-for-a-checkpoint";

struct Project(Scratch);

impl Project {
    fn new() -> Self {
        let project = Self(Scratch::default());
        if cfg!(target_os = "linux") {
            project.0.sh("cd ..; PATH=$PATH:/usr/sbin; truncate -s 16M disk; mkfs.exfat disk
                          mount -t exfat-fuse -o loop disk project");
        }
        // Fails on a disk that tells the two apart.
        project.0.sh("touch probe; rm PROBE");
        project
    }

    /// FUSE hears late that a file was closed, and until then keeps a removed one under a hidden name.
    fn let_disk_settle(&self) {
        let hidden = || self.0.sh("find . -name '.fuse_hidden*' 2>/dev/null || echo vanishing");
        wait_until("removed files to go", || hidden().is_empty());
    }

    fn files(&self) -> Snapshot {
        self.let_disk_settle();
        self.0.files()
    }

    fn store(&self) -> Arc<Store> {
        Store::new(&self.0.folder, &self.0.data.join("store"), &self.0.data)
    }

    fn capture_after(&self, script: &str) -> CheckpointId {
        self.0.sh(script);
        self.store().capture(Scan::Everywhere, &limits(), &|_| {}).unwrap().id()
    }

    /// A checkpoint that this disk could not have made, as one from before a move to it.
    fn with_copy(&self, base: CheckpointId, from: &str, to: &str) -> CheckpointId {
        let store = self.store();
        let made = store.write_one(&limits(), |batch, reader| {
            let mut draft = crate::draft::Draft::of(reader, base)?;
            let crate::Found::State(state) = draft.find(from.as_bytes())? else { panic!("{from} is skipped") };
            assert!(draft.set(to.as_bytes(), state)?);
            draft.write(batch)
        });
        made.unwrap().id()
    }

    fn restore(&self, target: CheckpointId) -> Restore {
        let store = self.store();
        let restore = store.prepare_restore(target, &limits()).unwrap();
        restore.apply("token").unwrap();
        store.settle(true).unwrap();
        restore
    }

    /// Every file, as it is spelled, with its content.
    fn listing(&self) -> String {
        self.let_disk_settle();
        self.0.sh("grep -r '' . | LC_ALL=C sort | cut -c 3- | xargs")
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if cfg!(target_os = "linux") {
            let _ = std::process::Command::new("umount").arg(&self.0.folder).status();
        }
    }
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "mounts a disk image, which takes root")]
fn a_rename_that_changes_only_case_goes_back_whole_or_not_at_all() {
    let project = Project::new();
    let target = project.capture_after("mkdir -p dir empty; echo same | tee readme dir/x; echo then >edited");
    let then = project.files();
    project.0.sh("rm -r *; mkdir -p DIR EMPTY; echo same | tee README DIR/x; echo now >EDITED");
    let now = project.files();

    for last in 0.. {
        let (store, mut steps) = (project.store(), 0..);
        let crash = move || if steps.next() < Some(last) { Ok(()) } else { Err(io::Error::other("injected")) };
        *store.faults.0.lock() = Some(Box::new(crash));
        if store.prepare_restore(target, &limits()).unwrap().apply("token").is_ok() {
            assert!(last > 15, "the restore took too few steps to prove much");
            break;
        }
        project.store().settle(false).unwrap();
        assert_eq!(project.files(), now, "at step {last}");
    }
    project.store().settle(false).unwrap();
    assert_eq!(project.files(), now);

    let undo = project.restore(target).present.id();
    assert_eq!(project.files(), then);
    project.restore(undo);
    assert_eq!(project.files(), now);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "mounts a disk image, which takes root")]
fn what_either_side_skipped_under_another_case_stays() {
    let project = Project::new();
    let target = project.capture_after(&format!(
        "mkdir a b; echo {LARGE} | tee was-large a/was-large; echo then | tee is-large a/x b/x other"
    ));
    project.0.sh(&format!(
        "rm -r *; mkdir A B; echo {LARGE} | tee IS-LARGE B/large; echo now | tee WAS-LARGE A/WAS-LARGE A/x B/x other"
    ));
    let now = project.listing();

    let undo = project.restore(target).present.id();
    assert_eq!(
        project.listing(),
        format!("A/WAS-LARGE:now A/x:then B/large:{LARGE} B/x:then IS-LARGE:{LARGE} WAS-LARGE:now other:then")
    );
    project.restore(undo);
    assert_eq!(project.listing(), now);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "mounts a disk image, which takes root")]
fn an_ignored_file_under_another_case_stays_and_is_named() {
    let project = Project::new();
    let target = project.capture_after("echo KEY >.gitignore; echo then >key");
    project.0.sh("rm key; echo secret >KEY");
    let restore = project.restore(target);
    assert_eq!(project.listing(), ".gitignore:KEY KEY:secret");
    assert_eq!(restore.skipped.iter().map(|skipped| skipped.path.to_string()).collect::<Vec<_>>(), ["KEY"]);
}

#[test]
#[cfg_attr(target_os = "linux", ignore = "mounts a disk image, which takes root")]
fn two_names_that_fold_together_are_refused() {
    let project = Project::new();
    let both = project.with_copy(project.capture_after("echo then | tee name other"), "name", "NAME");
    for (script, is_foreseen) in [("echo now >other", true), ("rm name", false)] {
        project.0.sh(script);
        let now = project.files();
        let restore = project.store().prepare_restore(both, &limits()).unwrap();
        assert_eq!(restore.obstacles.len(), usize::from(is_foreseen));
        let refusal = restore.apply("token").unwrap_err();
        assert!(matches!(refusal, Error::Blocked(_)) && refusal.to_string().contains("case"), "{refusal}");
        assert_eq!(project.files(), now);
    }
}
