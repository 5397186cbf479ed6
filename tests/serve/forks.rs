//! Fork from here.

use std::path::{Path, PathBuf};

use respool_test_support::{Snapshot, snapshot};

use super::*;

pub fn fork(lab: &mut Lab, thread: &str, turn: &str, worktree: bool) -> (String, PathBuf) {
    let fork = lab.call("thread/fork", json!({"threadId": thread, "turnId": turn, "worktree": worktree}));
    (id_of(&fork), fork["folder"].as_str().unwrap().into())
}

pub fn files_in(folder: &Path) -> Snapshot {
    snapshot(folder).into_iter().filter(|(path, _)| !path.starts_with(".git")).collect()
}

#[test]
fn a_fork_in_the_same_folder_has_the_turns_and_slate_up_to_there_and_moves_no_file() {
    let mut lab = repository();
    let thread = lab.thread_with(json!({"title": "Plan"}));
    write_slate(&mut lab, &thread, "then");
    let turns = ["echo one", "echo 2 >a; echo two", "echo 3 >a"].map(|script| lab.turn(&thread, script));
    write_slate(&mut lab, &thread, "now");
    let standing = |lab: &mut Lab| (lab.files(), lab.git_files(), prompts(lab, &thread), slate(lab, &thread));
    let was = standing(&mut lab);

    let forked = lab.call("thread/fork", json!({"threadId": thread, "turnId": turns[1]}));
    let fork = id_of(&forked);
    assert_eq!(
        json!([forked["title"], forked["folder"], forked["parentId"]]),
        json!(["Plan (fork)", lab.folder, null])
    );
    assert_eq!((each(&forked["turns"], "reply"), slate(&mut lab, &fork)), (json!(["one\n", "two\n"]), json!(["then"])));
    assert_eq!(each(&forked["turns"], "hasCheckpoint"), json!([true, true]));
    write_slate(&mut lab, &fork, "the fork's");
    lab.rewind(&fork, &id_of(&forked["turns"][0]), "conversation");
    assert_eq!(standing(&mut lab), was);
}

#[test]
fn the_turns_that_a_fork_inherited_stay_the_originals() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "echo 2 >a");
    let latest = id_of(&lab.turns(&thread)[1]);
    let (fork, _) = fork(&mut lab, &thread, &latest, false);
    let inherited = lab.turns(&fork).iter().map(id_of).collect::<Vec<_>>();
    refused(&mut lab, "edit/undo", of(&fork), "nothingToUndo");
    lab.turn(&fork, "echo 2 >b");

    refused(&mut lab, "rewind/apply", at(&fork, &inherited[0], "files"), "sharedFolder");
    lab.call("rewind/apply", own(&fork, &inherited[0], "files"));
    assert_eq!(lab.sh("cat a b"), "2\n1");
    lab.undo(&fork);
    assert_eq!(lab.rewind(&fork, &inherited[1], "both")["scope"], "both");
    assert_eq!(lab.sh("cat a b"), "2\n1");
}

#[test]
fn a_worktree_fork_holds_that_turns_files_and_rewinds_after_the_original_is_deleted() {
    let mut lab = repository();
    let (thread, at_start) = (lab.thread(), lab.files());
    let scripts = [
        "echo 2 >a; head -c 5000000 /dev/urandom >large; mkdir empty",
        "rm b large; ln -s a link; echo new >new; chmod 700 new",
        "echo 4 >a; git add .; git commit -qm later",
    ];
    let (turns, were): (Vec<_>, Vec<_>) = scripts.iter().map(|script| (lab.turn(&thread, script), lab.files())).unzip();

    let (fork, folder) = fork(&mut lab, &thread, &turns[1], true);
    assert!(!folder.starts_with(&lab.folder) && !folder.starts_with(&lab.data));
    assert_eq!((files_in(&folder), lab.files()), (were[1].clone(), were[2].clone()));
    lab.turn(&thread, "true");
    lab.call("thread/delete", of(&thread));
    lab.notification("storage/changed", |_| true);
    lab.quit();

    lab.turn(&fork, "echo fork >a");
    let first = id_of(&lab.turns(&fork)[0]);
    assert_eq!(as_previewed(&mut lab, REWIND, at(&fork, &first, "both"))["scope"], "both");
    assert_eq!(files_in(&folder), were[0]);
    lab.call("rewind/apply", with(at(&fork, &first, "both"), json!({"before": true})));
    assert_eq!((files_in(&folder), lab.files()), (at_start, were[2].clone()));
}

#[test]
fn a_cut_turn_in_a_subfolder_can_be_forked_into_a_worktree_and_that_fork_again() {
    let mut lab = repository();
    lab.sh("mkdir app");
    let thread = lab.thread_in(lab.folder.join("app"));
    let [first, cut] = ["true", "echo cut >c"].map(|script| lab.turn(&thread, script));
    lab.rewind(&thread, &first, "both");
    let (once, _) = fork(&mut lab, &thread, &cut, true);
    let inherited = id_of(&lab.turns(&once)[1]);
    let (twice, folder) = fork(&mut lab, &once, &inherited, true);
    lab.turn(&twice, "cat c ../a");
    assert_eq!((folder.ends_with("app"), &lab.turns(&twice)[2]["reply"]), (true, &json!("cut\n1\n")));
}

#[test]
fn a_fork_that_cannot_be_made_leaves_nothing_behind() {
    let mut lab = empty_lab();
    lab.call("settings/write", json!({"turnsKept": 1}));
    let (thread, first) = two_turns(&mut lab, "true");
    let in_worktree = |turn: &str| json!({"threadId": thread, "turnId": turn, "worktree": true});
    let latest = id_of(&lab.turns(&thread)[1]);
    refused(&mut lab, "thread/fork", in_worktree(&latest), "gitFailed");
    lab.sh("git init -q; git commit -q --allow-empty -m start");
    refused(&mut lab, "thread/fork", in_worktree(&first), "noCheckpoint");
    refused(&mut lab, "thread/fork", in_worktree("no such"), "notFound");
    assert_eq!(each(&lab.call("thread/list", json!({}))["threads"], "id"), json!([thread]));
    assert_eq!(lab.sh("git worktree list | wc -l"), "1");
    fork(&mut lab, &thread, &first, false);
}

#[test]
fn a_fork_in_a_worktree_owns_the_turns_that_it_inherited_and_one_in_the_same_folder_does_not() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "echo 2 >a; echo new >undone");
    assert_eq!(lab.call("edit/undo", of(&thread))["path"], "undone");
    lab.sh("echo mine >b; echo mine >undone");
    let last = lab.turn(&thread, "echo 3 >a");

    let (beside, _) = fork(&mut lab, &thread, &last, false);
    refused(&mut lab, "edit/undo", of(&beside), "nothingToUndo");
    let (apart, worktree) = fork(&mut lab, &thread, &last, true);
    lab.call("thread/delete", of(&thread));
    let texts = |lab: &Lab| lab.sh(&format!("cd {worktree:?}; cat a b undone"));
    assert_eq!(lab.call("edit/undo", of(&apart))["path"], "a");
    assert_eq!(texts(&lab), "2\nmine\nmine");
    let first = id_of(&lab.turns(&apart)[0]);
    as_previewed(&mut lab, REWIND, own(&apart, &first, "both"));
    assert_eq!(texts(&lab), "1\nmine\nmine");
}
