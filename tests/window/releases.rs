//! The main job, on what a release stored.

use std::fs;

use respool_test_support::after_mounting;

use crate::window::Window;
use crate::{RESPOOL, lab};

#[test]
fn a_thread_that_0_1_0_stored_goes_back_with_its_files_and_undo_returns_them() {
    let mut lab = lab();
    lab.sh(concat!("tar -xpzf '", env!("CARGO_MANIFEST_DIR"), "/tests/releases/0.1.0.tar.gz' -C .. --no-same-owner"));
    // Its database has the project at /mnt/project, so the app gets a mount namespace in which that is true.
    let mount = format!("mount --bind {:?} /mnt", lab.root);
    lab.binary = lab.root.join("respool-in-place");
    let script = format!("#!/bin/sh\nexec {} {RESPOOL:?}", after_mounting(&mount));
    lab.sh(&format!("cat >{0:?} <<'END'\n{script}\nEND\nchmod +x {0:?}", lab.binary));
    lab.sh("git init -q && git add . && git commit -qm start");
    let (stored, repository) = (lab.files(), lab.git_files());
    let window = Window::open(&mut lab);
    window.expect_text("h1", "Kept");
    window.expect_turns(2);

    window.preview_files();
    window.expect_text("[role=dialog] ul", "日本");
    window.confirm("Rewind");
    window.expect_turns(1);
    let contents = ["a", "binary"].map(|name| fs::read(lab.folder.join(name)).unwrap());
    assert_eq!(contents, [&b"one\r\n"[..], b"\0\xff"]);
    assert_eq!(lab.sh("test ! -x a && readlink link && stat -c %a empty && ls"), "a\n700\na\nbinary\nempty\nlink");

    window.choose_from_menu("Kept", "Undo rewind");
    window.expect_text("body", "as they were before the rewind");
    assert_eq!((lab.files(), lab.git_files()), (stored, repository));
    window.send("wc -c a");
    window.expect_text("article", "4 a");
}
