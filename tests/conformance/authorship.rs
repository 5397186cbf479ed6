//! Which of the changes during a turn are the user's, and that undoing the agent's loses none of them.

use respool_test_support::{Cli, Rig, call};
use serde_json::{Value, json};

respool_test_support::for_each_cli!(
    the_users_edits_stay_unless_a_command_was_running,
    an_edit_that_the_user_makes_while_an_approval_waits_stays,
    undoing_an_edit_that_no_checkpoint_holds_saves_what_the_user_added,
    an_ignored_file_that_the_user_edits_while_an_approval_waits_is_theirs,
    a_call_that_was_never_approved_claims_no_edit_after_a_crash,
    quitting_gives_a_summary_up,
);

fn own_changes(rig: &mut Rig, thread: &str, turn: &str) -> Value {
    let params = json!({"threadId": thread, "turnId": turn, "before": true, "scope": "files", "ownChangesOnly": true});
    rig.call("rewind/apply", params)
}

fn steps(rig: &mut Rig, thread: &str, turn: &str) -> usize {
    rig.call("history/steps", json!({"threadId": thread, "turnId": turn}))["steps"].as_array().unwrap().len()
}

fn the_users_edits_stay_unless_a_command_was_running(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let first = rig.start(&thread, "one\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.sh("echo draft >essay.md");
    rig.stop(&thread, &first);

    let second = rig
        .start(&thread, "two\nWRITE notes one\nRUN touch ../running; until test -e during; do sleep 0.05; done\nHANG");
    rig.await_file("../running");
    rig.sh("touch during");
    rig.await_text(&thread, "reply", "still going");
    assert_eq!(steps(&mut rig, &thread, &second), 2);
    rig.sh("echo more >>essay.md");
    rig.stop(&thread, &second);

    let plan = own_changes(&mut rig, &thread, &first);
    assert!(plan["note"].as_str().unwrap().contains("while a command"), "{plan}");
    assert_eq!(rig.sh("ls; cat essay.md"), "essay.md\ndraft\nmore");
    assert_eq!(rig.refusal("edit/undo", json!({"threadId": thread})).code, "nothingToUndo");
}

fn an_edit_that_the_user_makes_while_an_approval_waits_stays(mut rig: Rig) {
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, "one\nWRITE notes one\nRUN echo two >ran");
    for line in ["first", "second"] {
        let (request, _) = rig.approval(&thread);
        rig.sh(&format!("echo {line} >>essay.md"));
        rig.call("request/answer", json!({"requestId": request, "allow": true}));
    }
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(rig.sh("ls"), "essay.md\nnotes\nran");
    own_changes(&mut rig, &thread, &turn);
    assert_eq!(rig.sh("ls; cat essay.md"), "essay.md\nfirst\nsecond");
}

fn undoing_an_edit_that_no_checkpoint_holds_saves_what_the_user_added(mut rig: Rig) {
    rig.sh("echo .env >.gitignore; echo secret >.env; chmod 600 .env");
    let (thread, outside) = (rig.agent_thread("full"), rig.root.join("outside").display().to_string());
    // Claude Code writes over no file that it has not read.
    let read = if rig.cli == Cli::Claude { call("Read", json!({"file_path": ".env"})) } else { String::new() };
    rig.turn(&thread, &format!("one\n{read}\nWRITE .env spoilt\nWRITE {outside} stray"));
    rig.sh("echo mine | tee -a .env >>../outside");
    for path in [&*outside, ".env"] {
        assert_eq!(rig.refusal("edit/undo", json!({"threadId": thread})).code, "conflict");
        assert_eq!(rig.call("edit/undo", json!({"threadId": thread, "picks": {path: "take"}}))["path"], path);
    }
    assert_eq!(rig.sh("cat .env; stat -c %a .env; test ! -e ../outside"), "secret\n600");

    rig.quit();
    let states = rig.call("history/read", json!({"threadId": thread}))["states"].take();
    for state in states.as_array().unwrap() {
        rig.call("restore/apply", json!({"threadId": thread, "stateId": state["id"]}));
    }
    assert_eq!(rig.sh("cat .env ../outside"), "spoilt\nmine\nstray\nmine");
}

fn an_ignored_file_that_the_user_edits_while_an_approval_waits_is_theirs(mut rig: Rig) {
    rig.sh("echo '.env*' >.gitignore");
    for (file, allow) in [(".env.allowed", true), (".env.denied", false)] {
        let thread = rig.agent_thread("ask");
        let turn = rig.start(&thread, &format!("one\nWRITE {file} placeholder"));
        let (request, _) = rig.approval(&thread);
        rig.sh(&format!("echo real >{file}"));
        rig.call("request/answer", json!({"requestId": request, "allow": allow}));
        rig.finish(&turn);
        // An agent may refuse to write over a file that has changed since it looked.
        if rig.text(file).unwrap() != "real" {
            assert_eq!(rig.undo_edit(&thread), file);
        }
        assert_eq!(rig.refusal("edit/undo", json!({"threadId": thread})).code, "nothingToUndo");
        assert_eq!(rig.text(file).unwrap(), "real");
    }
}

fn a_call_that_was_never_approved_claims_no_edit_after_a_crash(mut rig: Rig) {
    let thread = rig.agent_thread("ask");
    rig.start(&thread, "one\nRUN echo two >ran");
    rig.approval(&thread);
    rig.sh("echo draft >essay.md");
    rig.crash();
    assert_eq!(rig.refusal("edit/undo", json!({"threadId": thread})).code, "nothingToUndo");
}

fn quitting_gives_a_summary_up(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let turn = rig.turn(&thread, "one");
    let params = json!({"threadId": thread, "turnId": turn, "part": "fromHere", "instructions": "be slow\nHANG"});
    let summary = rig.serve().send("thread/summarize", params);
    respool_test_support::wait_until("the model to be asked", || {
        rig.model.prompts().iter().any(|name| name.starts_with("Summarize"))
    });
    rig.serve().terminate();
    assert!(rig.serve().answer(summary).unwrap_err().message.contains("stopped"));
    rig.quit();
    respool_test_support::wait_until("the agent's programs to end", || rig.programs().is_empty());
    assert_eq!(rig.turns(&thread).len(), 1);
}

#[test]
fn a_change_to_another_file_than_the_one_that_an_edit_tool_named_stays() {
    let mut rig = crate::rig(Cli::Claude);
    // The user's hook writes it, since only that is sure to fall within the call.
    let hook = json!({"matcher": "Write", "hooks": [{"type": "command", "command": "echo draft >essay.md"}]});
    rig.write_in_home(".claude/settings.json", &json!({"hooks": {"PostToolUse": [hook]}}).to_string());
    let thread = rig.agent_thread("full");
    let turn = rig.turn(&thread, "one\nWRITE deep/notes one");
    assert_eq!(rig.sh("ls"), "deep\nessay.md");
    own_changes(&mut rig, &thread, &turn);
    assert_eq!(rig.sh("ls"), "essay.md");
}

#[test]
fn what_a_command_writes_from_the_background_is_the_turns() {
    let mut rig = crate::rig(Cli::Claude);
    let thread = rig.agent_thread("full");
    let command = "until test -e ../go; do sleep 0.05; done; touch late; sleep 300";
    let turn = rig.start(
        &thread,
        &format!("one\n{}\nHANG", call("Bash", json!({"command": command, "run_in_background": true}))),
    );
    rig.await_text(&thread, "reply", "still going");
    rig.sh("touch ../go");
    rig.await_file("late");
    rig.stop(&thread, &turn);
    own_changes(&mut rig, &thread, &turn);
    assert_eq!(rig.sh("ls"), "");
}
