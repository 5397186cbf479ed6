//! Ignored paths: those that Respool returns, and those that it must leave.

use respool_checkpoints::Returning;

use super::*;

fn apply(store: &Arc<Store>, target: &Checkpoint, returning: &Returning) -> Restore {
    let restore = store.prepare_restore_to(&limits(), returning, |_| Ok(target.clone())).unwrap();
    restore.apply("test").unwrap();
    store.settle(true).unwrap();
    restore
}

#[test]
fn what_a_restore_moved_returns_although_the_target_skips_it() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -p build/deep; echo old | tee dev.db build/deep/a build/other; ln -s old link");
    let store = open(&scratch, "store");
    let first = capture(&store);
    scratch.sh("echo new | tee .env dev.db build/deep/a; mkdir -m 700 build/made; touch build/made/b; ln -sf new link");
    let moved = apply(&store, &first, &Returning::new());
    let returning: Returning = moved.changes.iter().map(|(change, _)| (change.path.clone(), change.from)).collect();

    scratch.sh(
        "printf '%s\\n' .env dev.db build link >.gitignore; echo mine | tee .env dev.db build/other build/deep/mine",
    );
    let (ignoring, before) = (capture(&store), scratch.files());
    let returned = apply(&store, &ignoring, &returning);
    assert_eq!(scratch.sh("cat .env dev.db build/deep/a build/other build/deep/mine | xargs"), "new new new mine mine");
    assert_eq!(scratch.sh("readlink link; stat -c %a build/made; ls build/made"), "new\n700\nb");
    assert_eq!(text(&store, &returned.present, "dev.db").unwrap(), "mine");
    assert_eq!(store.find(returned.present.id(), b"build/other").unwrap(), Found::Skipped(SkipReason::Ignored));
    assert_eq!(
        changed_paths(&store, &returned.present, &returned.target),
        [".env", "build/deep/a", "build/made", "build/made/b", "dev.db", "link"]
    );

    // The target skips them, and so a state of being absent removes them.
    let returning = returned.changes.iter().map(|(change, _)| (change.path.clone(), change.from)).collect();
    scratch.sh("touch build/made/later");
    apply(&store, &ignoring, &returning);
    scratch.sh("rm build/made/later; rmdir build/made");
    assert_eq!(scratch.files(), before);
}

#[test]
fn a_file_returns_into_an_ignored_folder_that_has_been_removed() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -p out/deep; echo kept >out/deep/x; echo out >.gitignore");
    let store = open(&scratch, "store");
    let saved = store.capture_including(Scan::Everywhere, &limits(), &["out/deep/x".into()]).unwrap();
    let returning = Returning::from([("out/deep/x".into(), state(&store, &saved, "out/deep/x"))]);
    let ignoring = capture(&store);
    scratch.sh("rm -r out");
    apply(&store, &ignoring, &returning);
    assert_eq!(scratch.text("out/deep/x").unwrap(), "kept");
}

#[test]
fn a_capture_includes_only_the_paths_themselves_and_the_next_one_none() {
    let scratch = Scratch::default();
    scratch.sh("mkdir -p out/folder out/.git; touch out/folder/x out/.git/x out/x plain; seq 99 >out/large
                echo out >.gitignore");
    let (store, limits) = (open(&scratch, "store"), Limits { max_file_bytes: 50, ..limits() });
    let plain = store.capture(Scan::Everywhere, &limits, &|_| {}).unwrap();
    let including = |paths: &[&str]| {
        let paths: Vec<_> = paths.iter().map(|&path| path.into()).collect();
        store.capture_including(Scan::WhereChanged, &limits, &paths).unwrap()
    };
    assert_eq!(including(&["plain", "absent"]).id(), plain.id());

    let wide = including(&["out/folder", "out/x", "out/large", "out/absent", "out/.git/x"]);
    let find = |path: &str| store.find(wide.id(), path.as_bytes()).unwrap();
    assert!(state(&store, &wide, "out/x").is_file());
    assert_eq!(find("out/absent"), Found::State(State::Absent));
    assert_eq!(find("out/folder/x"), Found::Skipped(SkipReason::Ignored));
    assert_eq!(find("out/.git/x"), Found::Skipped(SkipReason::Repository));
    assert_eq!(skipped(&wide.skipped), [("out/large".into(), SkipReason::TooLarge)]);
    assert_eq!(including(&[]).id(), plain.id());
}

#[test]
fn what_the_restored_rules_ignore_stays_unless_it_is_tracked_or_returning() {
    let scratch = Scratch::default();
    scratch.sh("git init -q; printf '%s\\n' '*.env' build/ >.gitignore");
    let store = open(&scratch, "store");
    let target = capture(&store);
    scratch.sh("rm .gitignore; mkdir build made; touch {.,made}/a.env made/x build/x build/tracked moved.env
                git add build/tracked");
    let restore = apply(&store, &target, &Returning::from([("moved.env".into(), State::Absent)]));
    assert_eq!(scratch.sh("find * -type f | sort | xargs"), "a.env build/x made/a.env");
    let kept = ["a.env", "build/x", "made/a.env"];
    assert_eq!(skipped(&restore.skipped), kept.map(|path| (path.to_owned(), SkipReason::Ignored)));
    for path in kept {
        assert_eq!(store.find(restore.target.id(), path.as_bytes()).unwrap(), Found::Skipped(SkipReason::Ignored));
    }
}
