use std::collections::BTreeSet;
use std::path::PathBuf;

use respool_test_support::Snapshot;

use super::edits::Editor;
use super::*;

#[test]
fn any_checkpoint_comes_back_exactly_and_so_does_the_state_before() {
    for seed in seeds(16) {
        let scratch = Scratch::default();
        let (mut store, mut editor) = (open(&scratch, "store"), Editor::new(&scratch.folder, seed, false));
        let mut history: Vec<(CheckpointId, Snapshot)> = Vec::new();
        for round in 0..8 {
            editor.edit(if round == 0 { 60 } else { 15 });
            history.push((capture(&store).id(), scratch.files()));
            editor.edit(5);
            match editor.random.u8(..4) {
                0 => {
                    store.rest().unwrap();
                    store = open(&scratch, "store");
                }
                1 => {
                    history.retain(|_| editor.random.bool());
                    let pruning = Pruning { keep_latest: editor.random.bool(), thorough: true };
                    store.prune(pruning, || Some(history.iter().map(|(id, _)| *id).collect())).unwrap();
                }
                _ => {}
            }
            let Some((target, then)) = editor.random.choice(&history) else { continue };
            let now = scratch.files();
            let before = restore(&store, *target);
            assert_eq!(&scratch.files(), then, "seed {seed}, round {round}");
            restore(&store, before.id());
            assert_eq!(scratch.files(), now, "seed {seed}, round {round}");
        }
    }
}

/// Asks git which paths of `../before`, a copy from before a restore, the project's ignore files would now ignore.
fn ignored_by_restored_rules(scratch: &Scratch) -> BTreeSet<PathBuf> {
    let script = r#"cd ../before; find . -mindepth 1 -path ./.git -prune -o -printf '%P\0' >../paths
        find . -name .gitignore -delete
        find . -path ./.git -prune -o -type d -print | while read -r folder; do
            rules=$(realpath -m ../project)/${folder#.}/.gitignore
            if [ -f "$rules" ] && [ "$(realpath "$rules")" = "$(realpath -s "$rules")" ]; then cp "$rules" "$folder"; fi
        done
        git check-ignore -z --stdin <../paths || test $? = 1"#;
    scratch.sh(script).split_terminator('\0').map(PathBuf::from).collect()
}

#[test]
fn under_changing_rules_what_either_side_or_the_restored_rules_ignore_stays_and_the_rest_goes_back() {
    let (mut restored, mut guarded_in_all) = (0, 0);
    for seed in seeds(40) {
        let scratch = Scratch::default();
        scratch.sh("git init -q");
        let (store, mut editor) = (open(&scratch, "store"), Editor::new(&scratch.folder, seed, true));
        editor.edit(50);
        let (target, then, ignored_then) = (capture(&store).id(), scratch.files(), ignore::ignored_by_git(&scratch));
        editor.edit(15);
        let (now, ignored_now) = (scratch.files(), ignore::ignored_by_git(&scratch));

        scratch.sh("cp -a . ../before");
        let prepared = store.prepare_restore(target, &limits()).unwrap();
        if prepared.apply("test").is_err() {
            assert!(!prepared.obstacles.is_empty(), "seed {seed}");
            assert_eq!(scratch.files(), now, "seed {seed}");
            continue;
        }
        store.settle(true).unwrap();
        restored += 1;
        let after = scratch.files();
        let is_folder = |files: &Snapshot, path: &PathBuf| files.get(path).map(|mode| mode.starts_with('4'));
        let mut guarded = ignored_by_restored_rules(&scratch);
        guarded.retain(|path| {
            is_folder(&now, path) != is_folder(&then, path)
                && !ignored_then.iter().chain(&ignored_now).any(|ignored| path.starts_with(ignored))
        });
        for path in &guarded {
            let covers =
                |skipped: &Skipped| skipped.reason == SkipReason::Ignored && path.starts_with(skipped.path.to_string());
            assert!(prepared.skipped.iter().any(covers), "seed {seed}: {path:?} is not named");
        }
        guarded_in_all += guarded.len();
        let moved: Vec<_> = prepared.changes.iter().map(|(change, _)| change.clone()).collect();
        assert_eq!(store.changes(prepared.present.id(), prepared.target.id()).unwrap(), moved, "seed {seed}");
        let ignored_now: BTreeSet<PathBuf> = ignored_now.into_iter().chain(guarded).collect();
        for path in then.keys().chain(now.keys()).chain(after.keys()) {
            let is_ignored = ignored_then.iter().chain(&ignored_now).any(|ignored| path.starts_with(ignored));
            let holds_ignored = !then.contains_key(path) && ignored_now.iter().any(|ignored| ignored.starts_with(path));
            let wanted = if is_ignored || holds_ignored { &now } else { &then };
            assert_eq!(after.get(path), wanted.get(path), "seed {seed}: {path:?}");
        }

        undo(&store, &prepared);
        let undone = scratch.files();
        for (path, was) in &now {
            assert_eq!(undone.get(path), Some(was), "seed {seed}: undoing lost {path:?}");
        }
        assert_eq!(undone.len(), now.len(), "seed {seed}: undoing left something behind");
    }
    assert!(restored > 20, "too few restores were possible to prove much");
    assert!(guarded_in_all > 0, "the restored rules never kept anything");
}

#[test]
fn captures_made_while_pruning_keep_all_their_objects() {
    let scratch = Scratch::default();
    let store = open(&scratch, "store");
    scratch.sh("echo garbage >packed; head -c 5000000 /dev/zero >loose");
    let files = scratch.files();
    capture(&store);
    scratch.sh("mv packed loose ..");
    capture(&store);

    let mut revived = None;
    let keep_nothing = || {
        scratch.sh("mv ../packed ../loose .");
        revived = Some(capture(&store).id());
        Some(Vec::new())
    };
    store.prune(Pruning { keep_latest: true, thorough: true }, keep_nothing).unwrap();
    scratch.sh("rm packed loose");
    restore(&store, revived.unwrap());
    assert_eq!(scratch.files(), files);
}
