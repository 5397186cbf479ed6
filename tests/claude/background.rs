//! Work that outlasts its turn, and turns that Claude Code begins by itself.

use respool_test_support::wait_until;
use serde_json::json;

use super::rig::{ENDLESS, Rig, UNTIL_GO, configure, in_background, rig, settings, subagent, text, write};

#[test]
fn a_turn_that_the_program_begins_is_a_real_turn() {
    let mut rig = rig();
    // A process with a task is not idle.
    rig.set("RESPOOL_AGENT_IDLE_SECONDS", "1");
    let thread = rig.agent_thread("full");
    let one = rig.turn(&thread, &format!("one\n{}\nLATER RUN touch reported", in_background(UNTIL_GO)));
    rig.sh("sleep 1.5; touch ../go");

    let turn = rig.await_turns(&thread, 2);
    assert_eq!([&turn["startedBy"], &turn["status"], &turn["reply"]], ["agent", "completed", "done: report"]);
    assert!(text(&turn["prompt"]).contains("\"job\" completed"), "{turn}");
    assert_eq!(rig.sh("ls"), "reported");
    rig.rewind(&thread, &one, "both");
    assert_eq!(rig.sh("ls"), "");
    rig.turn(&thread, "two");
    assert!(!rig.model.heard().contains("done: report"));
}

#[test]
fn a_turn_that_the_program_begins_lifts_no_hold() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let wait = "RUN until [ -e ../held ]; do sleep 0.05; done";
    let one = rig.start(&thread, &format!("one\n{}\n{wait}", in_background(UNTIL_GO)));
    let two = rig.start(&thread, "two");
    rig.call("queue/hold", json!({"threadId": thread}));
    rig.sh("touch ../held");
    rig.finish(&one);
    rig.sh("touch ../go");

    assert_eq!(rig.await_turns(&thread, 2)["startedBy"], "agent");
    assert_eq!(rig.read(&thread)["queue"][0]["turnId"], two);
}

#[test]
fn a_queued_prompt_admits_the_turn_that_the_program_wants() {
    let mut rig = rig();
    // Keeps a turn open past its last reply until the task has reported, too late to be part of it.
    let wait = "touch ../replied; until grep -q '<status>completed' ~/.claude/projects/*/*.jsonl; do sleep 0.05; done";
    settings(&rig, json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": wait}]}]}}));
    let thread = rig.agent_thread("full");
    rig.start(&thread, &format!("one\n{}\nLATER RUN touch reported", in_background(UNTIL_GO)));
    let two = rig.start(&thread, "two");
    rig.await_file("../replied");
    rig.sh("touch ../go");

    assert_eq!(rig.finish(&two), "completed");
    let heard = rig.model.heard();
    assert!(heard.contains("<status>completed") && heard.contains("two"));
    assert_eq!(rig.await_turns(&thread, 2)["prompt"], "two");
    assert_eq!((rig.turns(&thread).len(), rig.sh("ls")), (2, "reported".into()));
}

#[test]
fn a_restore_lists_and_ends_tasks_and_what_commands_left_running() {
    let mut rig = rig();
    let (other, thread) = (rig.thread(), rig.agent_thread("full"));
    let [others, _] = ["true", "touch other"].map(|script| rig.turn(&other, script));
    rig.rewind(&other, &others, "both");
    let one = rig.turn(&thread, "one");
    rig.turn(&thread, &format!("two\n{}\nRUN touch made; nohup sleep 301 >/dev/null 2>&1 &", in_background(ENDLESS)));
    wait_until("both to run", || rig.processes("300").len() + rig.processes("301").len() == 2);

    let plan = rig.call("rewind/preview", json!({"threadId": thread, "turnId": one, "scope": "both"}));
    assert_eq!(plan["ends"], json!(["job", "sleep 301"]), "{plan}");
    rig.rewind(&thread, &one, "both");
    assert_eq!([rig.processes("300"), rig.processes("301")], [[], []]);
    assert_eq!(rig.history(&thread, "three"), ["one", "three"]);
}

#[test]
fn a_task_keeps_other_threads_from_restoring_until_it_is_stopped() {
    let mut rig = rig();
    let (thread, other) = (rig.agent_thread("full"), rig.thread());
    rig.turn(&thread, &format!("one\n{}", in_background(ENDLESS)));
    let [first, _] = ["true", "touch made"].map(|script| rig.turn(&other, script));
    let rewind = json!({"threadId": other, "turnId": first, "scope": "both"});
    assert_eq!(rig.refusal("rewind/apply", rewind.clone()).code, "folderBusy");

    rig.call("turn/stop", json!({"threadId": thread}));
    wait_until("the restore to go through", || rig.try_call("rewind/apply", rewind.clone()).is_ok());
    assert_eq!((rig.processes("300"), rig.text("made")), (vec![], None));
    assert_eq!(rig.turns(&thread).len(), 1);
}

#[test]
fn an_idle_program_is_not_background_work() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let [one, _] = ["one", "two\nRUN touch made"].map(|prompt| rig.turn(&thread, prompt));
    let plan = rig.call("rewind/preview", json!({"threadId": thread, "turnId": one, "scope": "both"}));
    assert_eq!(plan["ends"], json!([]));
}

#[test]
fn stop_ends_the_tasks_of_its_own_turn_alone() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(&thread, &format!("one\n{}", in_background("sleep 301")));
    let steps = format!("{}\n{}", in_background(ENDLESS), subagent("sub\nRUN sleep 302"));
    let turn = rig.start(&thread, &format!("two\n{steps}\nHANG"));
    let running = |rig: &Rig| ["301", "300", "302"].map(|seconds| rig.processes(seconds).len());
    wait_until("all three to run", || running(&rig) == [1, 1, 1]);
    rig.stop(&thread, &turn);
    assert_eq!(running(&rig), [1, 0, 0]);
    rig.turn(&thread, "three");
    assert_eq!(rig.turns(&thread).len(), 3);
}

#[test]
fn a_subagent_can_ask_after_its_turn_and_never_speaks_for_the_main_agent() {
    let mut rig = rig();
    settings(&rig, json!({"permissions": {"allow": ["Bash(sh ../wait)"]}}));
    rig.sh(&format!("echo '{UNTIL_GO}' > ../wait"));
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, &format!("one\n{}", subagent("sub\nRUN sh ../wait\nRUN git init a\nRUN git init b")));
    assert_eq!(rig.latest(&thread)["reply"], "done: one");
    rig.sh("touch ../go");

    let approval = rig.answer(&thread, true);
    assert_eq!([&approval["title"], &approval["detail"]], ["A subagent asks: Run this command?", "git init a"]);
    rig.answer(&thread, false);
    assert_eq!(rig.await_turns(&thread, 3)["reply"], "done: report");
    let asking = rig.turns(&thread).remove(1);
    assert_eq!([&asking["startedBy"], &asking["status"], &asking["reply"]], ["agent", "completed", ""]);
    assert!(asking["items"].to_string().contains("Subagent: Bash"));
    assert_eq!(rig.sh("ls"), "a");
}

#[test]
fn a_task_outlives_a_change_of_access_model_and_effort_and_reports_once() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    configure(&mut rig, &thread, json!({"effort": "low"}));
    rig.turn(&thread, &format!("one\n{}", in_background(UNTIL_GO)));
    configure(&mut rig, &thread, json!({"access": "ask", "model": "haiku", "effort": null}));
    rig.turn(&thread, "two\nLATER RUN touch refused");
    configure(&mut rig, &thread, json!({"access": "plan", "model": "sonnet"}));
    rig.sh("touch ../go");

    assert_eq!(rig.await_turns(&thread, 3)["reply"], "done: report");
    assert!(text(&rig.model.request()["model"]).contains("sonnet"));
    assert_eq!(rig.items(&thread, "tool")[0]["state"], "failed");
    rig.turn(&thread, "three");
    assert_eq!((rig.turns(&thread).len(), rig.sh("ls")), (4, String::new()));
}

#[test]
fn a_stopped_turn_of_the_program_is_not_offered_again() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(&thread, &format!("one\n{}\nLATER HANG", in_background(UNTIL_GO)));
    rig.sh("touch ../go");
    rig.await_text(&thread, "reply", "still going");
    let turn = rig.latest(&thread);
    rig.stop(&thread, text(&turn["id"]));
    assert_eq!(rig.history(&thread, "two").last().unwrap(), "two");
    assert_eq!(rig.turns(&thread).len(), 3);
}

#[test]
fn an_edit_by_a_subagent_after_its_turn_gets_a_turn_and_can_be_undone() {
    let mut rig = rig();
    rig.sh("echo ignored >.gitignore");
    let thread = rig.agent_thread("full");
    let script = format!("sub\nRUN {UNTIL_GO}\n{}\nRUN touch ran", write(&rig, "ignored"));
    rig.turn(&thread, &format!("one\n{}", subagent(&script)));
    rig.sh("touch ../go");
    wait_until("the report", || {
        rig.latest(&thread)["reply"] == "done: report" && rig.read(&thread)["working"] == false
    });
    assert_eq!(rig.turns(&thread)[1]["prompt"], "A subagent in the background edits files");
    assert_eq!([rig.undo_edit(&thread), rig.undo_edit(&thread)], ["ran", "ignored"]);
    assert_eq!(rig.sh("ls"), "");
}
