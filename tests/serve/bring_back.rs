//! Bring back turns, after a rewind or a clearing.

use super::*;

/// A thread whose turns each write their number to `a` and are followed by it on the slate.
fn numbered(lab: &mut Lab, count: usize) -> (String, Vec<String>) {
    let thread = lab.thread();
    let turn = |number| {
        let turn = lab.turn(&thread, &format!("echo {number} >a"));
        write_slate(lab, &thread, &format!("after {number}"));
        turn
    };
    let turns = (1..=count).map(turn).collect();
    (thread, turns)
}

/// How many turns it has, what `a` holds, and its slate.
fn standing(lab: &mut Lab, thread: &str) -> Value {
    json!([lab.turns(thread).len(), lab.text("a"), slate(lab, thread)])
}

#[test]
fn turns_slate_and_files_all_return() {
    let mut lab = repository();
    let (thread, turns) = numbered(&mut lab, 3);
    lab.sh("echo mine >mine");
    let (files, shown) = (lab.files(), lab.turns(&thread).len());
    lab.rewind(&thread, &turns[0], "both");
    lab.quit();
    let cut = json!({"cause": "rewind", "afterTurnId": turns[0], "lastTurnId": turns[2], "turns": 2, "isNext": true});
    assert_eq!(lab.read(&thread)["cuts"], json!([cut]));

    let plan = as_previewed(&mut lab, BRING_BACK, of(&thread));
    assert_eq!(json!([plan["turns"], plan["asFork"], plan["editedSince"]]), json!([2, false, []]));
    lab.quit();
    assert_eq!((lab.files(), standing(&mut lab, &thread)), (files, json!([shown, "3", ["after 3"]])));
    let read = lab.read(&thread);
    assert_eq!(json!([read["cuts"], read["canBringBack"], read["canUndoRewind"]]), json!([[], false, false]));
    let message = refused(&mut lab, "rewind/bringBack", of(&thread), "nothingToUndo");
    assert!(message.starts_with("this thread has no rewind to undo"));
    lab.rewind(&thread, &turns[1], "both");
    assert_eq!(lab.text("a").unwrap(), "2");
}

#[test]
fn rewinds_of_every_scope_stack_and_return_newest_first() {
    let mut lab = repository();
    let (thread, turns) = numbered(&mut lab, 5);
    let mut was = Vec::new();
    for (turn, scope) in [(3, "both"), (2, "conversation"), (0, "files"), (1, "both")] {
        was.push((standing(&mut lab, &thread), lab.read(&thread)["canUndoRewind"].take()));
        lab.rewind(&thread, &turns[turn], scope);
    }
    for then in was.into_iter().rev() {
        lab.quit();
        lab.call("rewind/bringBack", of(&thread));
        assert_eq!((standing(&mut lab, &thread), lab.read(&thread)["canUndoRewind"].take()), then);
    }
}

#[test]
fn after_undo_rewind_only_the_turns_and_the_slate_are_left_to_return() {
    let mut lab = repository();
    let (thread, turns) = numbered(&mut lab, 2);
    lab.rewind(&thread, &turns[0], "both");
    lab.undo(&thread);
    lab.sh("echo mine >a");
    assert_eq!(as_previewed(&mut lab, BRING_BACK, of(&thread))["files"], json!([]));
    assert_eq!(standing(&mut lab, &thread), json!([2, "mine", ["after 2"]]));
}

#[test]
fn edits_made_since_the_rewind_are_named_and_saved() {
    let mut lab = repository();
    let (thread, turns) = numbered(&mut lab, 2);
    lab.rewind(&thread, &turns[0], "both");
    lab.sh("echo precious >b");
    let edited = lab.files();
    assert_eq!(as_previewed(&mut lab, BRING_BACK, of(&thread))["editedSince"], json!(["b"]));
    let saved = states(&mut lab, &thread).pop().unwrap();
    lab.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"]}));
    assert_eq!(lab.files(), edited);
}

#[test]
fn the_files_stay_once_another_thread_has_ended_a_turn_or_restored_there() {
    for restores in [false, true] {
        let mut lab = repository();
        let other = lab.thread();
        lab.turn(&other, "echo theirs >b");
        let (thread, turns) = numbered(&mut lab, 2);
        lab.rewind(&thread, &turns[0], "both");
        if restores {
            lab.call("edit/undo", of(&other));
        } else {
            lab.turn(&other, "true");
        }
        lab.quit();
        assert_eq!(lab.read(&thread)["canUndoRewind"], false);
        let plan = as_previewed(&mut lab, BRING_BACK, of(&thread));
        assert_says(&plan["note"], &["1 turn returns", "The files stay as they are, because"]);
        assert_eq!(standing(&mut lab, &thread), json!([2, "1", ["after 2"]]));
    }
}

#[test]
fn once_the_thread_has_moved_on_the_turns_open_as_a_fork() {
    let mut lab = repository();
    let (thread, turns) = numbered(&mut lab, 3);
    lab.rewind(&thread, &turns[0], "both");
    lab.turn(&thread, "echo on >a");
    lab.quit();

    assert_eq!(lab.call("rewind/previewBringBack", of(&thread))["asFork"], true);
    let fork = lab.call("rewind/bringBack", of(&thread))["threadId"].as_str().unwrap().to_owned();
    assert_eq!(standing(&mut lab, &thread), json!([2, "on", []]));
    refused(&mut lab, "rewind/bringBack", of(&thread), "nothingToUndo");
    lab.call("thread/delete", of(&thread));
    assert_eq!(prompts(&mut lab, &fork), json!(["echo 1 >a", "echo 2 >a", "echo 3 >a"]));
    assert_eq!(slate(&mut lab, &fork), json!(["after 3"]));
}

#[test]
fn clearing_leaves_files_slate_and_undo_alone_and_can_be_reversed() {
    let mut lab = repository();
    let (thread, turns) = numbered(&mut lab, 3);
    lab.rewind(&thread, &turns[1], "both");
    lab.call("thread/clear", of(&thread));
    lab.call("thread/clear", of(&thread));
    lab.quit();
    assert_eq!(standing(&mut lab, &thread), json!([0, "2", ["after 1"]]));
    assert_eq!(each(&lab.read(&thread)["cuts"], "cause"), json!(["clear", "rewind"]));
    assert_eq!(lab.read(&thread)["canUndoRewind"], true);

    write_slate(&mut lab, &thread, "since");
    assert_says(&as_previewed(&mut lab, BRING_BACK, of(&thread))["note"], &["The previous conversation returns"]);
    assert_eq!(standing(&mut lab, &thread), json!([2, "2", ["since"]]));

    lab.call("thread/clear", of(&thread));
    lab.turn(&thread, "true");
    let fork = lab.call("rewind/bringBack", of(&thread))["threadId"].as_str().unwrap().to_owned();
    assert_eq!((lab.turns(&fork).len(), prompts(&mut lab, &thread)), (2, json!(["true"])));
}

#[test]
fn the_note_says_when_the_present_slate_is_replaced() {
    let mut lab = repository();
    let (thread, first) = two_turns(&mut lab, "true");
    lab.rewind(&thread, &first, "conversation");
    let note = |lab: &mut Lab| lab.call("rewind/previewBringBack", of(&thread))["note"].to_string();
    assert!(!note(&mut lab).contains("replaced"));
    write_slate(&mut lab, &thread, "newer");
    assert_says(note(&mut lab), &["on the slate now is replaced"]);
}

#[test]
fn the_turns_come_back_past_later_rewinds_of_files_alone() {
    for (scope, undoes) in [("both", true), ("both", false), ("conversation", false)] {
        let mut lab = repository();
        let thread = lab.thread();
        let turns = [1, 2, 3, 4].map(|number| {
            write_slate(&mut lab, &thread, &number.to_string());
            lab.turn(&thread, &format!("echo turn {number} >a"))
        });
        lab.rewind(&thread, &turns[1], scope);
        assert_eq!(lab.rewind(&thread, &turns[0], "files")["changesSlate"], true);
        if undoes {
            lab.undo(&thread);
        }
        assert_eq!(lab.call(BRING_BACK[0], of(&thread))["turns"], 0);
        assert_eq!(lab.read(&thread)["hasCutTurns"], true);
        let plan = as_previewed(&mut lab, BRING_BACK, with(of(&thread), json!({"untilTurns": true})));
        assert_eq!(
            [&plan["turns"], &plan["changesSlate"], &plan["editedSince"]],
            [&json!(2), &json!(true), &json!([])]
        );
        assert_eq!(
            (lab.turns(&thread).len(), lines(&lab, "a"), slate(&mut lab, &thread)),
            (4, "turn 4".into(), json!(["4"]))
        );
        let read = lab.read(&thread);
        assert_eq!([&read["canBringBack"], &read["hasCutTurns"], &read["canUndoRewind"]], [false; 3]);
    }
}
