//! Bringing a worktree's changes into the folder that it was made from.

use super::forks::{files_in, fork};
use super::*;

/// A project whose `f` has the lines 1 to 9, and a thread in a worktree of it.
fn beside() -> (Lab, String) {
    let mut lab = repository();
    lab.sh("seq 9 >f; git add f; git commit -qm f");
    let thread = lab.thread_with(json!({"worktree": true}));
    (lab, thread)
}

fn waiting(lab: &mut Lab, thread: &str) -> Value {
    each(&lab.call("worktree/previewBringIn", of(thread))["files"], "path")
}

#[test]
fn the_changes_merge_with_the_folders_own_and_undo_rewind_takes_them_out() {
    let (mut lab, thread) = beside();
    lab.turn(&thread, "sed -i s/2/worktree/ f; git commit -qam f; rm b; mkdir d; echo new >d/new; chmod +x a");
    lab.sh("sed -i s/8/user/ f; echo user >a");
    let (files, git) = (lab.files(), lab.git_files());

    let plan = as_previewed(&mut lab, BRING_IN, of(&thread));
    assert_eq!(each(&plan["files"], "path"), json!(["a", "b", "d/new", "f"]));
    assert_eq!(lines(&lab, "f"), "1 worktree 3 4 5 6 7 user 9");
    assert_eq!((lab.sh("ls; cat a d/new; stat -c %a a"), lab.git_files()), ("a\nd\nf\nuser\nnew\n755".into(), git));
    assert_eq!(as_previewed(&mut lab, BRING_IN, of(&thread))["files"], json!([]));
    lab.quit();

    as_previewed(&mut lab, UNDO, of(&thread));
    assert_eq!(lab.files(), files);
    assert_eq!(waiting(&mut lab, &thread), json!(["a", "b", "d/new", "f"]));
}

#[test]
fn what_is_left_out_waits_for_the_next_time_and_what_came_in_does_not_come_twice() {
    let (mut lab, thread) = beside();
    lab.turn(&thread, "echo 2 | tee a b; sed -i s/2/first/ f");
    as_previewed(&mut lab, BRING_IN, json!({"threadId": thread, "paths": ["a", "f"]}));
    lab.sh("echo user >a; sed -i s/first/user/ f");
    lab.turn(&thread, "sed -i s/8/second/ f");
    as_previewed(&mut lab, BRING_IN, of(&thread));
    assert_eq!((lab.sh("cat a b"), lines(&lab, "f")), ("user\n2".into(), "1 user 3 4 5 6 7 second 9".into()));
}

#[test]
fn collisions_wait_for_picks() {
    let (mut lab, thread) = beside();
    lab.turn(&thread, "echo worktree | tee a b");
    lab.sh("echo user | tee a b");
    assert_eq!(lab.call("worktree/previewBringIn", of(&thread))["conflicts"], json!(["a", "b"]));
    refused(&mut lab, "worktree/bringIn", of(&thread), "conflict");
    as_previewed(&mut lab, BRING_IN, json!({"threadId": thread, "picks": {"a": "keep", "b": "take"}}));
    assert_eq!(lab.sh("cat a b"), "user\nworktree");
    assert_eq!(lab.call("worktree/previewBringIn", of(&thread))["conflicts"], json!([]));
}

#[test]
fn what_a_rewind_in_the_folder_takes_out_again_is_marked_and_can_be_brought_in_again() {
    let (mut lab, thread) = beside();
    let (main, first) = two_turns(&mut lab, "true");
    lab.turn(&thread, "echo 2 | tee a b");
    lab.call("worktree/bringIn", of(&thread));
    let plan = lab.call("rewind/apply", with(at(&main, &first, "both"), json!({"paths": ["b"]})));
    assert_eq!(each(&plan["files"], "outsideTurns"), json!([true]));
    assert_eq!(lab.read(&thread)["canUndoRewind"], false);
    assert_eq!(waiting(&mut lab, &thread), json!(["b"]));
}

#[test]
fn a_fork_brings_in_only_what_it_changed_after_it_was_made() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "echo 2 >a");
    let second = id_of(&lab.turns(&thread)[1]);
    lab.turn(&thread, "echo 3 >a");
    let (fork, folder) = fork(&mut lab, &thread, &second, true);
    lab.turn(&fork, "echo fork >b");
    let worktree = files_in(&folder);
    lab.call("worktree/bringIn", of(&fork));
    assert_eq!((lab.sh("cat a b"), files_in(&folder)), ("3\nfork".into(), worktree));
    refused(&mut lab, "worktree/bringIn", of(&thread), "invalidParams");
}

#[test]
fn neither_it_nor_its_undoing_moves_files_under_a_working_thread() {
    let (mut lab, thread) = beside();
    let main = lab.thread_with(json!({"title": "Main"}));
    lab.turn(&thread, "echo 2 >a");
    let (own_turn, mains_turn) = (hold(&mut lab, &thread), hold(&mut lab, &main));
    refused(&mut lab, "worktree/bringIn", of(&thread), "threadWorking");
    release(&mut lab, &thread, &own_turn);
    assert_says(refused(&mut lab, "worktree/bringIn", of(&thread), "folderBusy"), &["Main"]);
    release(&mut lab, &main, &mains_turn);

    lab.call("worktree/bringIn", of(&thread));
    let mains_turn = hold(&mut lab, &main);
    refused(&mut lab, "rewind/undo", of(&thread), "folderBusy");
    release(&mut lab, &main, &mains_turn);
    refused(&mut lab, "rewind/undo", of(&thread), "nothingToUndo");
}

#[test]
fn a_fork_brings_in_what_its_turns_did_once_the_folder_has_gone_back_before_them() {
    for (forks_first, own_only) in [(false, false), (true, false), (false, true)] {
        let mut lab = repository();
        let (thread, first) = two_turns(&mut lab, "echo 2 | tee lib.txt a");
        let second = id_of(&lab.turns(&thread)[1]);
        let early = forks_first.then(|| fork(&mut lab, &thread, &second, true).0);
        lab.call("rewind/apply", with(at(&thread, &first, "both"), json!({"ownChangesOnly": own_only})));
        let fork = early.unwrap_or_else(|| fork(&mut lab, &thread, &second, true).0);
        as_previewed(&mut lab, BRING_IN, of(&fork));
        assert_eq!((lab.sh("cat lib.txt a"), waiting(&mut lab, &fork)), ("2\n2".into(), json!([])));
    }
}

#[test]
fn it_names_its_destination_and_all_that_it_leaves_out() {
    let mut lab = repository();
    lab.sh("mkdir app; echo 1 >app/c; echo '.env*' >.gitignore; git add .; git commit -qm app; echo 1 | tee app/.env{,.same}");
    let app = lab.folder.join("app");
    let thread = lab.thread_with(json!({"folder": app, "worktree": true}));
    lab.turn(&thread, "echo 2 | tee c .env ../a; git commit -qam two; rm ../b; touch ../new");
    let plan = as_previewed(&mut lab, BRING_IN, of(&thread));
    assert_eq!(
        (&plan["destination"], each(&plan["skipped"], "path")),
        (&json!(app), json!(["../a", "../b", "../new", ".env"]))
    );

    let read = lab.read(&thread);
    let nested = lab.thread_with(json!({"folder": read["folder"], "worktree": true}));
    assert_eq!((read["worktree"].get("nested"), &lab.read(&nested)["worktree"]["nested"]), (None, &json!(true)));
    assert_eq!(lab.call("worktree/previewBringIn", of(&nested))["destination"], read["folder"]);
}

#[test]
fn what_was_brought_in_is_not_the_worktrees_alone_and_its_named_checkpoints_outlast_it() {
    let (mut lab, thread) = beside();
    lab.turn(&thread, "echo named >a");
    lab.call("checkpoint/create", json!({"threadId": thread, "name": "Half way"}));
    lab.turn(&thread, "sed -i s/2/worktree/ f; rm b; echo 2 | tee a new");
    lab.sh("sed -i s/8/user/ f");
    lab.call("worktree/bringIn", of(&thread));
    lab.turn(&thread, "echo 3 >a");
    let state = lab.call("worktree/inspect", of(&thread));
    assert_eq!((&state["unsaved"], &state["broughtIn"]), (&json!(["a"]), &json!(["b", "f", "new"])));

    let removal = json!({"threadId": thread, "removeWorktree": true});
    assert_says(&lab.call("thread/previewDelete", removal.clone())["note"], &["goes with it", "1 named checkpoint"]);
    lab.call("thread/delete", with(removal, json!({"discard": ["a"]})));
    lab.quit();
    let main = lab.thread();
    let named = states(&mut lab, &main).into_iter().find(|state| state["named"] == true).unwrap();
    assert_says(&named["label"], &["Half way"]);
    lab.call("restore/apply", json!({"threadId": main, "stateId": named["id"]}));
    assert_eq!(lab.text("a").unwrap(), "named");
}
