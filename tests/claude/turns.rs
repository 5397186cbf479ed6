//! What a turn shows, stopping it, and the life of the process.

use respool_test_support::wait_until;
use serde_json::{Value, json};

use crate::rig::{ENDLESS, Rig, call, in_background, text};

#[test]
fn a_turn_shows_thinking_tool_calls_and_the_reply_in_order() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("full");
    let file = rig.folder.join("notes.txt");
    let write = call("Write", json!({"file_path": file, "content": "héllo\n"}));
    rig.turn(&thread, &format!("one\nTHINK let me see\n{write}\nRUN cat notes.txt\nRUN exit 3"));

    let turn = rig.latest(&thread);
    let items: Vec<_> = turn["items"].as_array().unwrap().iter().map(|item| &item["content"]).collect();
    assert_eq!(items.len(), 5, "{items:?}");
    assert_eq!(items[0], &json!({"type": "thinking", "text": "let me see"}));
    assert_eq!([&items[1]["name"], &items[1]["summary"], &items[1]["state"]], ["Write", "notes.txt", "done"]);
    let cat = "cat notes.txt";
    assert_eq!(
        items[2],
        &json!({"type": "tool", "name": "Bash", "summary": cat, "input": cat, "output": "héllo", "state": "done"})
    );
    assert_eq!(items[3]["state"], "failed");
    assert_eq!(items[4], &json!({"type": "reply", "text": "done: one"}));
    assert_eq!(turn["reply"], "done: one");
}

#[test]
fn long_texts_are_clipped() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("edit");
    let write = call("Write", json!({"file_path": rig.folder.join("long"), "content": "é".repeat(50_000) + "end"}));
    rig.turn(&thread, &format!("one\n{write}"));
    let input = text(&rig.items(&thread, "tool")[0]["input"]).to_owned();
    assert!(input.len() < 31_000 && input.contains("kB left out") && input.ends_with("end\n"));
}

#[test]
fn one_process_serves_the_turns_and_a_restart_resumes_them() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    let programs = rig.programs();
    rig.turn(&thread, "two");
    assert!(programs.iter().any(|program| rig.programs().contains(program)));
    rig.quit();
    assert_eq!(rig.programs(), []);
    assert_eq!(rig.history(&thread, "three"), ["one", "two", "three"]);
}

#[test]
fn an_idle_process_is_stopped_and_the_thread_goes_on() {
    let mut rig = crate::rig::rig();
    rig.set("RESPOOL_AGENT_IDLE_SECONDS", "0");
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    wait_until("the idle process to end", || rig.programs().is_empty());
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn a_reply_streams_and_can_be_stopped() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.stop(&thread, &turn);
    assert_eq!(rig.items(&thread, "reply"), [json!({"type": "reply", "text": "still going"})]);
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn stop_returns_only_once_the_command_has_ended() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\nRUN trap '' TERM; {ENDLESS}"));
    wait_until("the command", || !rig.processes("300").is_empty() && !rig.items(&thread, "tool").is_empty());
    rig.stop(&thread, &turn);
    assert_eq!(rig.processes("300"), []);
    assert_eq!(rig.items(&thread, "tool")[0]["state"], "interrupted");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn stop_withdraws_an_open_approval() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, "one\nRUN touch made");
    rig.approval(&thread);
    rig.stop(&thread, &turn);
    assert_eq!(rig.items(&thread, "approval")[0]["state"], "withdrawn");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
    assert_eq!(rig.text("made"), None);
}

#[test]
fn stop_works_while_the_program_starts() {
    let mut rig = crate::rig::rig();
    rig.wrap_program(&rig.bin, &format!("[ -e ../started ] || {{ {ENDLESS}; }}"));
    let thread = rig.agent_thread("edit");
    let turn = rig.start(&thread, "one");
    rig.await_file("../started");
    rig.stop(&thread, &turn);
    assert_eq!([rig.programs(), rig.processes("300")], [[], []]);
    assert_eq!(rig.history(&thread, "two"), ["two"]);
}

#[test]
fn stop_works_right_after_sending() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("ask");
    rig.turn(&thread, "one");
    for _ in 0..10 {
        let turn = rig.start(&thread, "stopped\nHANG");
        rig.stop(&thread, &turn);
    }
    rig.turn(&thread, "two");
    assert_eq!(rig.latest(&thread)["reply"], "done: two");
    assert_eq!(rig.turns(&thread).len(), 12);
}

#[test]
fn quitting_and_deleting_the_thread_end_its_processes() {
    let mut rig = crate::rig::rig();
    let thread = rig.agent_thread("full");
    rig.start(&thread, &format!("one\nRUN {ENDLESS}"));
    rig.await_file("../started");
    rig.quit();
    assert_eq!([rig.programs(), rig.processes("300")], [[], []]);

    assert_eq!(rig.history(&thread, &format!("two\n{}", in_background(ENDLESS))), ["one", "two"]);
    rig.call("thread/delete", json!({"threadId": thread}));
    wait_until("everything to end", || rig.programs().is_empty() && rig.processes("300").is_empty());
}

#[test]
fn a_prompt_that_a_hook_of_the_user_blocks_says_why() {
    let mut rig = crate::rig::rig();
    let hook = json!({"type": "command", "command": "if grep -q blocked; then echo not today >&2; exit 2; fi"});
    crate::rig::settings(&rig, json!({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}));
    let thread = rig.agent_thread("edit");
    let [_, blocked] = ["one", "blocked"].map(|prompt| rig.turn(&thread, prompt));
    assert!(rig.latest(&thread)["items"].to_string().contains("not today"));
    rig.turn(&thread, "cut");
    rig.rewind(&thread, &blocked, "conversation");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
    assert_eq!(rig.items(&thread, "notice"), [] as [Value; 0]);
}

#[test]
fn unknown_lines_are_skipped() {
    let mut rig = crate::rig::rig();
    rig.wrap_program(&rig.bin, r#"printf '%s\n' 'a warning' '{"type":"novelty"}' '{"type":"assistant"}'"#);
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    assert_eq!(rig.latest(&thread)["reply"], "done: one");
}
