//! Undo last edit.

use super::*;

#[track_caller]
fn undo_edit(lab: &mut Lab, thread: &str) -> String {
    let undone = lab.call("edit/undo", of(thread));
    format!("{} {}", undone["action"].as_str().unwrap(), undone["path"].as_str().unwrap())
}

#[test]
fn sixty_edits_go_back_one_by_one_across_restarts() {
    let mut lab = repository();
    let thread = lab.thread();
    let mut were = Vec::new();
    for number in 0..60 {
        were.push((format!("f{}", number % 7), lab.files()));
        lab.turn(&thread, &format!("echo {number} >>f{}", number % 7));
    }
    write_slate(&mut lab, &thread, "stays");
    for (number, (path, files)) in were.into_iter().enumerate().rev() {
        if number % 25 == 0 {
            lab.crash();
        }
        assert_eq!(undo_edit(&mut lab, &thread), format!("{} {path}", if number < 7 { "remove" } else { "restore" }));
        assert_eq!(lab.files(), files);
    }
    let message = refused(&mut lab, "edit/undo", of(&thread), "nothingToUndo");
    assert!(message.starts_with("this thread has no rewind to undo"));
    assert_eq!((lab.turns(&thread).len(), slate(&mut lab, &thread)), (60, json!(["stays"])));
    assert_eq!(lab.read(&thread)["canUndoRewind"], false);
}

#[test]
fn a_turn_goes_back_one_file_a_step_and_its_folders_with_them() {
    let mut lab = repository();
    lab.sh("mkdir -m 700 old was-folder; touch old/x old/y was-folder/x");
    let at_start = lab.files();
    let script =
        "mkdir -p new/deep; touch new/deep/{x,y}; rm -r a old was-folder; mkdir a; touch a/x was-folder; chmod +x b";
    let (thread, _) = two_turns(&mut lab, script);
    let undone: Vec<_> = (0..9).map(|_| undo_edit(&mut lab, &thread)).collect();
    let expected = [
        "remove was-folder",
        "bringBack was-folder/x",
        "bringBack old/y",
        "bringBack old/x",
        "remove new/deep/y",
        "remove new/deep/x",
        "restore b",
        "remove a/x",
        "bringBack a",
    ];
    assert_eq!((undone, lab.files()), (expected.map(String::from).to_vec(), at_start));
}

#[test]
fn later_edits_by_others_stay_and_are_never_the_last_edit() {
    let mut lab = repository();
    lab.sh("seq 5 >f");
    let (thread, _) = two_turns(&mut lab, "sed -i s/1/own/ f");
    two_turns(&mut lab, "sed -i s/3/other/ f; echo other >a");
    lab.sh("sed -i s/5/user/ f; echo user >b");
    assert_eq!(undo_edit(&mut lab, &thread), "restore f");
    assert_eq!((lines(&lab, "f"), lab.sh("cat a b")), ("1 2 other 4 user".into(), "other\nuser".into()));
    refused(&mut lab, "edit/undo", of(&thread), "nothingToUndo");
}

#[test]
fn a_collision_waits_for_a_pick() {
    for (pick, action, left) in [("keep", json!(null), "user"), ("take", json!("restore"), "1")] {
        let mut lab = repository();
        let (thread, _) = two_turns(&mut lab, "echo own | tee a b");
        lab.sh("echo user >b");
        assert_says(refused(&mut lab, "edit/undo", of(&thread), "conflict"), &["in b;"]);
        let undone = lab.call("edit/undo", json!({"threadId": thread, "picks": {"b": pick}}));
        assert_eq!(undone, json!({"path": "b", "action": action}));
        assert_eq!(undo_edit(&mut lab, &thread), "restore a");
        assert_eq!(lab.text("b").unwrap(), left);
    }
}

#[test]
fn an_edit_that_was_taken_back_by_hand_is_passed_over_and_moves_no_folder() {
    let mut lab = repository();
    let (thread, _) = two_turns(&mut lab, "echo 2 >b; mkdir d; touch d/x");
    lab.sh("echo 1 >b; rm d/x");
    refused(&mut lab, "edit/undo", of(&thread), "nothingToUndo");
}

#[test]
fn it_follows_rewinds_and_leaves_undo_rewind_and_background_work_as_they_are() {
    let mut lab = repository();
    let thread = lab.thread();
    let turns = ["echo 2 >a", "echo 2 >b", "echo 2 >c"].map(|script| lab.turn(&thread, script));
    let at_end = lab.files();
    lab.rewind(&thread, &turns[1], "both");
    lab.rewind(&thread, &turns[0], "conversation");
    assert_eq!([undo_edit(&mut lab, &thread), undo_edit(&mut lab, &thread)], ["restore b", "restore a"]);
    assert_says(refused(&mut lab, "edit/undo", of(&thread), "nothingToUndo"), &["Undo rewind"]);
    lab.undo(&thread);
    assert_eq!(lab.files(), at_end);

    lab.turn(&thread, "sleep 600 & echo $! >../job");
    assert_eq!(undo_edit(&mut lab, &thread), "remove c");
    lab.sh("kill -0 $(cat ../job)");
    lab.call("turn/stop", of(&thread));
}

#[test]
fn taking_back_a_file_that_became_an_empty_folder_removes_that_and_no_more() {
    let mut lab = repository();
    let thread = lab.thread();
    lab.turn(&thread, "echo 2 >a");
    lab.turn(&thread, "echo 1 >d");
    lab.sh("rm d; mkdir d");
    refused(&mut lab, "edit/undo", of(&thread), "conflict");
    lab.call("edit/undo", json!({"threadId": thread, "picks": {"d": "take"}}));
    assert_eq!(lab.sh("ls; cat a"), "a\nb\n2");
}

#[test]
fn an_edit_that_a_restore_of_the_folder_above_took_back_is_not_reversed_again() {
    let mut lab = repository();
    lab.sh("mkdir in; echo 1 >in/f");
    let (outer, inner) = (lab.thread(), lab.thread_in(lab.folder.join("in")));
    let state = lab.call("checkpoint/create", json!({"threadId": outer, "name": "start"}));
    lab.turn(&inner, "echo 2 >f");
    lab.call("restore/apply", json!({"threadId": outer, "stateId": state["id"], "despiteSharedFolder": true}));
    lab.turn(&outer, "echo 2 >in/f");
    refused(&mut lab, "edit/undo", of(&inner), "nothingToUndo");
}

#[test]
fn a_move_goes_back_in_one_step_and_the_undo_can_be_undone() {
    let mut lab = repository();
    let thread = lab.thread();
    let moves = with(of(&thread), json!({"moves": true}));
    for (script, to) in [
        ("mv a z", "z"),
        ("mkdir in; mv a in/z", "in/z"),
        ("echo 2 >b; mv a b", "b"),
        ("mv a z; ln -s z a", "z"),
        ("mv a t; mkdir a; mv t a/x; touch a/y", "a/x"),
    ] {
        lab.sh("echo other >b");
        let before = lab.files();
        lab.turn(&thread, script);
        let after = lab.files();
        let undone = lab.call("edit/undo", moves.clone());
        assert_eq!(([&undone["path"], &undone["movedFrom"]], lab.files()), ([&json!("a"), &json!(to)], before.clone()));
        as_previewed(&mut lab, RESTORE, with(of(&thread), undone["undo"].clone()));
        assert_eq!(lab.files(), after);
        lab.call("edit/undo", moves.clone());
        assert_eq!(lab.files(), before);
    }
    lab.turn(&thread, "mv a t; mv b a; mv t b");
    lab.call("edit/undo", moves.clone());
    assert_eq!(lab.sh("cat a b"), "1\nother");
    lab.turn(&thread, "mv a z; echo more >>z");
    lab.call("edit/undo", moves);
    assert_eq!(lab.sh("ls"), "a\nb\nz");
}

#[test]
fn a_move_is_kept_whole_and_undoing_its_undo_touches_no_other_file() {
    let mut lab = repository();
    lab.sh("mkdir d; echo x >d/x; echo y >d/y");
    let thread = lab.thread();
    let moves = with(of(&thread), json!({"moves": true}));
    lab.turn(&thread, "mv d e");
    let [first, _] = [(); 2].map(|()| lab.call("edit/undo", moves.clone()));
    lab.call(RESTORE[1], with(of(&thread), first["undo"].clone()));
    assert_eq!(lab.sh("cat d/* e/* | sort"), "x\ny");

    lab.turn(&thread, "mv a z");
    lab.sh("echo mine >a");
    refused(&mut lab, "edit/undo", moves.clone(), "conflict");
    assert_eq!(lab.call("edit/undo", with(moves, json!({"picks": {"a": "keep"}})))["action"], Value::Null);
    assert_eq!(lab.sh("cat a z"), "mine\n1");
}
