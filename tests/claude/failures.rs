//! The model, the sign-in, the program or Respool itself fails, and the thread goes on.

use respool_test_support::wait_until;
use serde_json::json;

use super::rig::{ENDLESS, Rig, in_background, rig, settings, text};

#[test]
fn retries_show_as_one_notice() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one\nFAIL 529 2");
    let notices = rig.items(&thread, "notice");
    assert_eq!(notices.len(), 1);
    assert!(text(&notices[0]["text"]).starts_with("The model is overloaded. Retry 2 of "), "{notices:?}");
    assert_eq!(rig.latest(&thread)["reply"], "done: one");
}

#[test]
fn stop_works_between_retries() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one\nFAIL 401");
    rig.await_text(&thread, "notice", "run `claude` in a terminal and sign in");
    rig.stop(&thread, &turn);
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn an_error_from_the_model_fails_the_turn_and_is_not_its_reply() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one\nFAIL 400");
    assert!(rig.failure(&thread, &turn).contains("scripted 400"));
    assert_eq!(rig.latest(&thread)["reply"], "");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn signed_out_says_how_to_sign_in_and_the_next_turn_sees_it() {
    let mut rig = rig();
    rig.env.remove("ANTHROPIC_API_KEY");
    let signed_in = |rig: &mut Rig| rig.call("agent/inspect", json!({"agent": "claude"}))["signedIn"].take();
    assert_eq!(signed_in(&mut rig), false);
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one");
    let error = rig.failure(&thread, &turn);
    assert!(error.starts_with("Claude Code is not signed in"), "{error}");
    assert!(error.contains("run `claude` in a terminal and sign in"), "{error}");
    settings(&rig, json!({"apiKeyHelper": "echo made-up"}));
    assert_eq!(signed_in(&mut rig), true);
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn a_program_that_dies_fails_the_turn_and_leaves_no_shell() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one");
    let turn = rig.start(&thread, &format!("two\nRUN {ENDLESS}"));
    wait_until("the command", || !rig.processes("300").is_empty());
    rig.kill_program();
    assert!(rig.failure(&thread, &turn).starts_with("Claude Code was killed by signal 9"));
    assert_eq!(rig.processes("300"), []);
    assert_eq!(rig.history(&thread, "three")[0], "one");
}

#[test]
fn a_program_that_dies_between_turns_takes_its_tasks_along() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(&thread, &format!("one\n{}", in_background(ENDLESS)));
    wait_until("the task", || !rig.processes("300").is_empty());
    rig.kill_program();
    wait_until("the task to end", || rig.processes("300").is_empty());
    rig.turn(&thread, "two");
    assert!(rig.model.heard().contains("done: one"));
}

#[test]
fn nothing_outlives_a_crash_of_respool_in_the_first_turn() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.start(&thread, &format!("one\nRUN touch made; {ENDLESS}"));
    wait_until("the command", || !rig.processes("300").is_empty() && !rig.items(&thread, "tool").is_empty());
    wait_until("the prompt to be saved", || rig.sh("cat ~/.claude/projects/*/*.jsonl || true").contains("tool_use"));
    rig.crash();
    wait_until("everything to end", || rig.programs().is_empty() && rig.processes("300").is_empty());

    let turn = rig.latest(&thread);
    assert_eq!((&turn["status"], &turn["hasCheckpoint"]), (&json!("stopped"), &json!(true)));
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn a_crash_before_the_model_answers_keeps_the_prompt() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    rig.start(&thread, "one\nFAIL 529");
    rig.await_text(&thread, "notice", "Retry 2");
    rig.crash();
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn a_limit_that_outlasts_the_retries_is_named() {
    let mut rig = rig();
    rig.set("CLAUDE_CODE_MAX_RETRIES", "1");
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one\nFAIL 429");
    let error = rig.failure(&thread, &turn);
    assert!(error.starts_with("Claude Code has reached a usage limit") && error.contains("scripted 429"), "{error}");
}
