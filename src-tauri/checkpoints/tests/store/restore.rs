use respool_checkpoints::Pruning;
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
            let undo = restore(&store, *target);
            assert_eq!(&scratch.files(), then, "seed {seed}, round {round}");
            restore(&store, undo.id());
            assert_eq!(scratch.files(), now, "seed {seed}, round {round}");
        }
    }
}

#[test]
fn under_changing_rules_what_either_side_ignored_stays_and_the_rest_goes_back() {
    let mut restored = 0;
    for seed in seeds(40) {
        let scratch = Scratch::default();
        scratch.sh("git init -q");
        let (store, mut editor) = (open(&scratch, "store"), Editor::new(&scratch.folder, seed, true));
        editor.edit(50);
        let (target, then, ignored_then) = (capture(&store).id(), scratch.files(), ignore::ignored_by_git(&scratch));
        editor.edit(15);
        let (now, ignored_now) = (scratch.files(), ignore::ignored_by_git(&scratch));

        let prepared = store.prepare_restore(target, &LIMITS).unwrap();
        if prepared.apply("test").is_err() {
            assert!(!prepared.obstacles.is_empty(), "seed {seed}");
            assert_eq!(scratch.files(), now, "seed {seed}");
            continue;
        }
        store.settle(true).unwrap();
        restored += 1;
        let after = scratch.files();
        for path in then.keys().chain(now.keys()).chain(after.keys()) {
            let is_ignored = ignored_then.iter().chain(&ignored_now).any(|ignored| path.starts_with(ignored));
            let holds_ignored = !then.contains_key(path) && ignored_now.iter().any(|ignored| ignored.starts_with(path));
            let wanted = if is_ignored || holds_ignored { &now } else { &then };
            assert_eq!(after.get(path), wanted.get(path), "seed {seed}: {path:?}");
        }

        restore(&store, prepared.present.id());
        let undone = scratch.files();
        for (path, was) in &now {
            assert_eq!(undone.get(path), Some(was), "seed {seed}: undoing lost {path:?}");
        }
        assert_eq!(undone.len(), now.len(), "seed {seed}: undoing left something behind");
    }
    assert!(restored > 20, "too few restores were possible to prove much");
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
