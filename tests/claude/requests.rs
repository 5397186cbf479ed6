//! Diffs, allowing for good, questions and plan reviews.

use respool_test_support::wait_for;
use serde_json::{Value, json};

use super::rig::{Rig, call, configure, rig, settings, text, write};

/// Answers the next request, and returns its item.
#[track_caller]
fn answer(rig: &mut Rig, thread: &str, kind: &str, mut answer: Value) -> Value {
    answer["requestId"] = rig.notification("request/opened", |_| true)["requestId"].take();
    let item = wait_for("the request", || rig.items(thread, kind).pop());
    rig.call("request/answer", answer);
    item
}

/// Returns what that was said to cover.
#[track_caller]
fn allow_always(rig: &mut Rig, thread: &str) -> String {
    text(&answer(rig, thread, "approval", json!({"allow": true, "always": true}))["always"]).into()
}

#[test]
fn a_diff_is_against_the_file_as_it_is() {
    let mut rig = rig();
    rig.sh("printf 'a\\nold\\nb\\nold\\n' > notes");
    let (thread, notes) = (rig.agent_thread("ask"), rig.folder.join("notes"));
    let read = call("Read", json!({"file_path": notes}));
    let edit = call("Edit", json!({"file_path": notes, "old_string": "old", "new_string": "new", "replace_all": true}));
    let script = format!("one\n{read}\n{edit}\n{}\n{}", write(&rig, "notes"), write(&rig, "made"));
    let turn = rig.start(&thread, &script);
    let approvals = [true, false, true].map(|allow| rig.answer(&thread, allow)["detail"].take());
    rig.finish(&turn);
    let calls: Vec<_> = rig.items(&thread, "tool")[1..].iter().map(|call| call["input"].clone()).collect();
    assert_eq!(approvals[0], "--- notes\n+++ notes\n@@ -1,4 +1,4 @@\n a\n-old\n+new\n b\n-old\n+new\n");
    assert!(["@@ -1,4 +1 @@\n", "-a\n", "-b\n"].iter().all(|line| text(&approvals[1]).contains(line)), "{approvals:?}");
    assert_eq!(approvals[2], "--- /dev/null\n+++ made\n@@ -0,0 +1 @@\n+new\n");
    assert_eq!(calls, approvals);

    configure(&mut rig, &thread, json!({"access": "edit"}));
    rig.turn(&thread, "two\nWRITE made newer");
    assert_eq!(rig.items(&thread, "tool")[0]["input"], "--- made\n+++ made\n@@ -1 +1 @@\n-new\n+newer\n");
}

#[test]
fn always_covers_what_it_says_outlasts_the_process_and_writes_no_settings() {
    let mut rig = rig();
    rig.set("RESPOOL_AGENT_IDLE_SECONDS", "0");
    settings(&rig, json!({"permissions": {"allow": ["Bash(mkdir *)"]}}));
    let thread = rig.agent_thread("ask");
    let steps = "RUN git init a\nRUN git init b\nRUN mkdir -p c\nRUN mkdir -p c\nWRITE d one\nWRITE d two";
    let turn = rig.start(&thread, &format!("one\n{steps}"));
    for covered in ["commands that begin with “git init”", "this exact command", "edits to d"] {
        assert_eq!(allow_always(&mut rig, &thread), format!("Allows {covered} in this thread, until Respool quits"));
    }
    assert_eq!(rig.finish(&turn), "completed");
    wait_for("the program to be stopped", || rig.programs().is_empty().then_some(()));

    let turn =
        rig.start(&thread, "two\nRUN git init e\nRUN mkdir -p c\nRUN mkdir f\nRUN git init e && rm d\nWRITE g x");
    for title in ["Run this command?", "Run this command?", "Write g?"] {
        assert_eq!(rig.answer(&thread, false)["title"], title);
    }
    rig.finish(&turn);
    configure(&mut rig, &thread, json!({"access": "plan"}));
    rig.turn(&thread, "three\nRUN git init h\nRUN cat d\nWRITE d three");
    assert_eq!(rig.sh("ls -A; cat d"), "a\nb\nc\nd\ne\ntwo");
}

#[test]
fn a_program_that_was_started_early_has_the_rules_of_the_access_at_send() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"allow": ["Bash(mkdir *)"]}}));
    let first = rig.agent_thread("full");
    rig.turn(&first, "one");
    for (early, at_send) in [("ask", "ask"), ("edit", "ask"), ("ask", "edit")] {
        let thread = rig.agent_thread(early);
        rig.call("thread/open", json!({"threadId": thread, "warm": true}));
        configure(&mut rig, &thread, json!({"access": at_send}));
        let turn = rig.start(&thread, &format!("two\nRUN mkdir {early}-{at_send}"));
        if at_send == "ask" {
            rig.answer(&thread, false);
        }
        assert_eq!(rig.finish(&turn), "completed");
    }
    assert_eq!(rig.sh("ls"), "ask-edit");
}

#[test]
fn always_is_not_offered_against_the_users_own_rule_and_a_denial_carries_its_message() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"ask": ["Bash(touch *)"]}}));
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one\nRUN touch made");
    let item = answer(&mut rig, &thread, "approval", json!({"allow": false, "message": "use-another-name"}));
    rig.finish(&turn);
    assert_eq!((&item["always"], rig.text("made")), (&Value::Null, None));
    assert!(rig.model.heard().contains("use-another-name"));
}

#[test]
fn questions_are_answered_skipped_or_withdrawn() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let choices = json!([{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cool"}]);
    let question =
        |text: &str, any: bool| json!({"question": text, "header": "H", "multiSelect": any, "options": choices});
    let asking = call("AskUserQuestion", json!({"questions": [question("Walls?", true), question("Door?", false)]}));
    let turn = rig.start(&thread, &format!("one\n{asking}\n{asking}\n{asking}"));

    let item = answer(&mut rig, &thread, "questions", json!({"allow": true, "answers": [["Red", "Blue"], ["Teal"]]}));
    assert_eq!(
        item["questions"][0],
        json!({"text": "Walls?", "choices": choices, "multiple": true, "takesText": true})
    );
    answer(&mut rig, &thread, "questions", json!({"allow": false}));
    rig.notification("request/opened", |_| true);
    rig.stop(&thread, &turn);

    let heard = rig.model.heard();
    assert!(["Red, Blue", "Teal", "skipped these questions"].iter().all(|words| heard.contains(words)), "{heard}");
    let states: Vec<_> = rig.items(&thread, "questions").iter().map(|item| item["state"].clone()).collect();
    assert_eq!(states, ["allowed", "denied", "withdrawn"]);
    assert!(rig.items(&thread, "tool").is_empty());
}

#[test]
fn a_plan_is_sent_back_and_then_approved_and_carried_out_at_once() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"allow": ["Bash(git init *)"]}}));
    let thread = rig.agent_thread("plan");
    rig.turn(&thread, "one");
    let (heard, plans) = (rig.model.heard(), rig.home.join(".claude/plans"));
    let file = heard[heard.find(plans.to_str().unwrap()).unwrap()..].split(' ').next().unwrap();
    let draft = call("Write", json!({"file_path": file, "content": "# The plan"}));
    let review = "CALL ExitPlanMode {}";
    let turn =
        rig.start(&thread, &format!("two\n{draft}\n{review}\nWRITE early x\n{review}\nWRITE a x\nRUN git init b"));

    let plan = answer(&mut rig, &thread, "approval", json!({"allow": false, "message": "make-it-shorter"}));
    assert_eq!(
        [&plan["detail"], &plan["format"], &plan["always"]],
        [&json!("# The plan"), &json!("plan"), &Value::Null]
    );
    rig.answer(&thread, true);
    assert_eq!(rig.finish(&turn), "completed");
    assert!(rig.model.heard().contains("make-it-shorter"));
    rig.turn(&thread, "three\nWRITE c x");
    assert_eq!(rig.sh("ls"), "a\nb\nc");
}

#[test]
fn a_thread_that_asks_still_asks_after_a_plan_of_the_models_own_accord() {
    let mut rig = rig();
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, "one\nCALL EnterPlanMode {}\nCALL ExitPlanMode {}\nRUN touch a");
    assert_eq!(rig.answer(&thread, true)["title"], "Go ahead with this plan?");
    assert_eq!(rig.answer(&thread, true)["detail"], "touch a");
    assert_eq!((rig.finish(&turn), rig.sh("ls")), ("completed".into(), "a".into()));
}
