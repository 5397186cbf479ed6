use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::edits::Editor;
use super::*;

/// Every path that `git check-ignore` names. It names none that is tracked, or holds something tracked.
pub fn ignored_by_git(scratch: &Scratch) -> BTreeSet<PathBuf> {
    let list =
        "find . -mindepth 1 -path ./.git -prune -o -printf '%P\\0' | { git check-ignore -z --stdin || test $? = 1; }";
    scratch.sh(list).split_terminator('\0').map(PathBuf::from).collect()
}

#[test]
fn a_checkpoint_holds_just_the_files_that_git_does_not_ignore() {
    let mut ignored_in_all = 0;
    for seed in seeds(40) {
        let scratch = Scratch::default();
        scratch.sh("git init -q; git config core.excludesFile ../global");
        let (store, mut editor) = (open(&scratch, "store"), Editor::new(&scratch.folder, seed, true));
        let empty = capture(&store).id();
        // Later rounds go through the cache, which must notice every source of rules changing.
        for round in 0..3 {
            editor.edit(if round == 0 { 50 } else { 4 });
            match editor.random.u8(..4) {
                0 => fs::write(scratch.root.join("global"), editor.rules()).unwrap(),
                1 => fs::write(scratch.folder.join(".git/info/exclude"), editor.rules()).unwrap(),
                2 => drop(scratch.sh("git read-tree --empty; git add -f -- '*/a' '*.log' 2>/dev/null || true")),
                _ => drop(scratch.sh(&format!("git config core.ignoreCase {}", editor.random.bool()))),
            }
            let listed = scratch.sh("git ls-files -z --cached --others --exclude-standard");
            let exists =
                |path: &&str| scratch.files().get(&PathBuf::from(path)).is_some_and(|mode| !mode.starts_with('4'));
            let wanted: BTreeSet<&str> = listed.split_terminator('\0').filter(exists).collect();

            let changes = store.changes(empty, capture(&store).id()).unwrap();
            let held: BTreeSet<String> =
                changes.iter().filter(|change| change.to.is_file()).map(|change| change.path.to_string()).collect();
            assert_eq!(held.iter().map(String::as_str).collect::<BTreeSet<_>>(), wanted, "seed {seed}, round {round}");
            let ignored = ignored_by_git(&scratch);
            assert!(held.iter().all(|path| !ignored.contains(&PathBuf::from(path))), "seed {seed}, round {round}");
            ignored_in_all += ignored.len();
        }
    }
    assert!(ignored_in_all > 100, "too little was ignored to prove much");
}
