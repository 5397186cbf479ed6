//! The store of one file, and the copy of one.

use std::path::Path;

use respool_checkpoints::os::copy_new;

use super::*;

fn open_file(scratch: &Scratch, path: &str) -> Arc<Store> {
    Store::of_file(&scratch.folder.join(path), &scratch.data.join("file"), &scratch.data)
}

#[test]
fn an_ignored_file_goes_back_and_forth_and_nothing_beside_it_moves() {
    let scratch = Scratch::default();
    scratch.sh("git init -q; echo '*' >.gitignore; echo mine >.env");
    let store = open_file(&scratch, ".env");
    let (first, given) = (capture(&store), store.checkpoint_with(Some(b"mine\n"), 0o600, &limits()).unwrap());
    assert!(state(&store, &first, ".env").same_content(state(&store, &given, ".env")));
    assert_eq!(store.checkpoint_with(Some(b"mine\n"), 0o644, &previewing()).unwrap().id(), first.id());
    scratch.sh("echo later | tee .env sibling; chmod 700 .");
    let later = scratch.files();

    let saved = restore(&store, given.id());
    assert_eq!(changed_paths(&store, &saved, &given), [".env"]);
    assert_eq!(scratch.sh("cat .env sibling; stat -c %a .env ."), "mine\nlater\n600\n700");
    restore(&store, store.checkpoint_with(None, 0, &limits()).unwrap().id());
    assert_eq!(scratch.text(".env"), None);
    let large = vec![7; 5_000_000];
    restore(&store, store.checkpoint_with(Some(&large), 0o644, &limits()).unwrap().id());
    assert!(std::fs::read(scratch.folder.join(".env")).unwrap() == large);
    restore(&store, saved.id());
    assert_eq!(scratch.files(), later);

    store.prepare_restore(given.id(), &limits()).unwrap().apply("test").unwrap();
    scratch.sh("rm .respool-*");
    open_file(&scratch, ".env").settle(false).unwrap();
    assert_eq!(scratch.files(), later);
}

#[test]
fn a_folder_in_the_files_place_is_an_obstacle_and_no_symlink_is_followed() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -p a/b/x; echo other >other");
    let store = open_file(&scratch, "a/b/x");
    let target = store.checkpoint_with(Some(b"then"), 0o644, &limits()).unwrap();
    let refusal = store.prepare_restore(target.id(), &limits()).unwrap().apply("test").unwrap_err();
    assert!(refusal.to_string().starts_with("x is now a folder"), "{refusal}");

    scratch.sh("rmdir a/b/x; ln -s ../../other a/b/x");
    let link = restore(&store, target.id());
    assert_eq!(scratch.sh("cat other a/b/x"), "other\nthen");
    let prepared = store.prepare_restore(link.id(), &limits()).unwrap();
    scratch.sh("mv a real; ln -s real a");
    assert!(matches!(prepared.apply("test"), Err(Error::NotAFolder(_))));
    assert!(matches!(store.prepare_restore(link.id(), &limits()), Err(Error::NotAFolder(_))));
    assert_eq!(scratch.text("real/b/x").unwrap(), "then");
}

#[test]
fn a_copy_replaces_nothing_and_goes_through_no_symlink() {
    let scratch = Scratch::default();
    scratch.sh("echo secret >../source; chmod 640 ../source; mkdir ../outside folder; echo mine >file
                ln -s ../source link; ln -s ../nowhere dangling; ln -s ../outside through");
    let copy = |path: &str| copy_new(&scratch.root.join("source"), &scratch.folder, Path::new(path));
    let before = respool_test_support::snapshot(&scratch.root);
    for taken in ["file", "folder", "link", "dangling", "file/x", "dangling/x", "through/x", "through/new/x"] {
        assert!(!copy(taken).unwrap(), "{taken}");
    }
    assert!(["../x", scratch.root.join("x").to_str().unwrap(), ""].iter().all(|path| copy(path).is_err()));
    assert!(copy_new(&scratch.home, &scratch.folder, Path::new("new/x")).is_err());
    assert_eq!(respool_test_support::snapshot(&scratch.root), before);

    assert!(copy("folder/new/x").unwrap());
    assert_eq!(scratch.sh("cd folder/new; ls -A; cat x; stat -c %a x"), "x\nsecret\n640");
}
