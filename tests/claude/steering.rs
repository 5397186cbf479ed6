//! A steered message is taken into the turn or left in the queue: never both, and never neither.

use respool_test_support::{wait_for, wait_until};
use serde_json::json;

use super::rig::{ENDLESS, Rig, UNTIL_GO, prompt_hook, rig, settings};

/// Returns once the program has the message in its own queue.
#[track_caller]
fn steer(rig: &mut Rig, thread: &str, message: &str) {
    let offered = |rig: &Rig| rig.sh("cat ~/.claude/projects/*/*.jsonl || true").matches("\"enqueue\"").count();
    let before = wait_for("the prompt to be saved", || Some(offered(rig)).filter(|count| *count > 0));
    let queued = rig.start(thread, message);
    rig.call("queue/steer", json!({"threadId": thread, "turnId": queued}));
    wait_until(message, || offered(rig) > before);
}

#[test]
fn messages_that_come_after_the_last_reply_are_answered_in_the_same_turn() {
    let mut rig = rig();
    let wait = format!("touch ../replied; {UNTIL_GO}");
    settings(&rig, json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": wait}]}]}}));
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, "one");
    rig.await_file("../replied");
    for name in ["late-1", "late-2"] {
        steer(&mut rig, &thread, name);
    }
    rig.sh("touch ../go");
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!((rig.items(&thread, "message").len(), &rig.read(&thread)["queue"]), (2, &json!([])));

    rig.turn(&thread, "cut");
    rig.rewind(&thread, &turn, "conversation");
    rig.turn(&thread, "two");
    assert_eq!(rig.model.prompts().join("+"), "one+late-1+late-2+two");
}

#[test]
fn stop_leaves_a_message_that_was_not_taken_in_the_queue_alone() {
    for is_in_hook in [false, true] {
        let mut rig = rig();
        settings(&rig, prompt_hook(&format!("if grep -q untaken && [ ! -e ../started ]; then {ENDLESS}; fi")));
        let thread = rig.agent_thread("full");
        let turn = rig.start(&thread, &format!("one\nRUN {UNTIL_GO}"));
        wait_until("the command", || !rig.items(&thread, "tool").is_empty());
        steer(&mut rig, &thread, "untaken");
        if is_in_hook {
            rig.sh("touch ../go");
            rig.await_file("../started");
        }
        rig.stop(&thread, &turn);
        assert!(rig.items(&thread, "message").is_empty());
        assert_eq!(rig.read(&thread)["queue"][0]["text"], "untaken");

        rig.sh("touch ../started");
        assert_eq!(rig.history(&thread, "two"), ["one", "untaken", "two"]);
    }
}

#[test]
fn stop_keeps_a_message_that_was_taken_in_the_turn() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\nRUN {UNTIL_GO}"));
    wait_until("the command", || !rig.items(&thread, "tool").is_empty());
    steer(&mut rig, &thread, "taken\nFAIL 529");
    rig.sh("touch ../go");
    rig.await_text(&thread, "notice", "Retry");
    rig.stop(&thread, &turn);
    assert_eq!((rig.items(&thread, "message").len(), &rig.read(&thread)["queue"]), (1, &json!([])));

    rig.turn(&thread, "cut");
    rig.rewind(&thread, &turn, "conversation");
    assert_eq!(rig.history(&thread, "two"), ["one", "taken", "two"]);
}

#[test]
fn a_steered_slash_command_runs_once_and_a_blocked_message_does_not_hang_the_turn() {
    let mut rig = rig();
    settings(&rig, prompt_hook("if grep -q blocked; then exit 2; fi"));
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\nRUN {UNTIL_GO}"));
    steer(&mut rig, &thread, "blocked");
    steer(&mut rig, &thread, "/context");
    rig.sh("touch ../go");
    assert_eq!(rig.finish(&turn), "completed");
    rig.turn(&thread, "two");
    let turns = json!(rig.turns(&thread)).to_string();
    assert_eq!(["\"/context\"", "\"blocked\""].map(|message| turns.matches(message).count()), [1, 1], "{turns}");
    assert_eq!(rig.model.prompts(), ["one", "two"]);
}
