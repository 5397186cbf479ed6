//! What a turn shows, stopping it, and the life of the process.

use respool_test_support::wait_until;
use serde_json::{Value, json};

use super::rig::{ENDLESS, call, in_background, prompt_hook, rig, settings, text};

/// Prints a PNG of 1300 by 1300 random pixels, in base64.
const NOISE: &str = r#"
    const side = 1300, word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
    const chunk = (name, data) => {
        const body = Buffer.concat([Buffer.from(name), data]);
        return [word(data.length), body, zlib.gzipSync(body, {level: 0}).subarray(-8, -4).reverse()];
    };
    const row = () => Buffer.from([0, ...require("crypto").randomBytes(side * 3)]);
    console.log(Buffer.concat([
        Buffer.from("89504e470d0a1a0a", "hex"),
        ...chunk("IHDR", Buffer.concat([word(side), word(side), Buffer.from([8, 2, 0, 0, 0])])),
        ...chunk("IDAT", zlib.deflateSync(Buffer.concat(Array.from({length: side}, row)), {level: 0})),
        ...chunk("IEND", Buffer.alloc(0)),
    ]).toString("base64"));
"#;

#[test]
fn a_turn_shows_thinking_tool_calls_and_the_reply_in_order() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let file = rig.folder.join("notes.txt");
    let write = call("Write", json!({"file_path": file, "content": "héllo\n"}));
    rig.turn(&thread, &format!("one\nTHINK let me see\n{write}\nRUN cat notes.txt\nRUN exit 3"));

    let turn = rig.latest(&thread);
    let items: Vec<_> = turn["items"].as_array().unwrap().iter().map(|item| &item["content"]).collect();
    assert_eq!(items.len(), 5, "{items:?}");
    assert_eq!(items[0], &json!({"type": "thinking", "text": "let me see", "isNote": true}));
    assert_eq!([&items[1]["name"], &items[1]["summary"], &items[1]["state"]], ["Write", "notes.txt", "done"]);
    let cat = "cat notes.txt";
    assert_eq!(
        items[2],
        &json!({"type": "tool", "name": "Bash", "summary": cat, "input": cat, "format": "text",
                "output": "héllo", "state": "done"})
    );
    assert_eq!(items[3]["state"], "failed");
    assert_eq!(items[4], &json!({"type": "reply", "text": "done: one"}));
    assert_eq!(turn["reply"], "done: one");
}

#[test]
fn long_texts_are_clipped() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let write = call("Write", json!({"file_path": rig.folder.join("long"), "content": "é".repeat(50_000) + "end"}));
    rig.turn(&thread, &format!("one\n{write}"));
    let input = text(&rig.items(&thread, "tool")[0]["input"]).to_owned();
    assert!(input.len() < 31_000 && input.contains("kB left out") && input.ends_with("end\n"));
}

#[test]
fn one_process_serves_the_turns_and_a_restart_resumes_them() {
    let mut rig = rig();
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
fn stop_returns_only_once_the_command_has_ended() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\nRUN trap '' TERM; {ENDLESS}"));
    wait_until("the command", || !rig.processes("300").is_empty() && !rig.items(&thread, "tool").is_empty());
    rig.stop(&thread, &turn);
    assert_eq!(rig.processes("300"), []);
    assert_eq!(rig.items(&thread, "tool")[0]["state"], "interrupted");
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
}

#[test]
fn stop_works_while_the_program_starts() {
    let mut rig = rig();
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
    let mut rig = rig();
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
    let mut rig = rig();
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
    let mut rig = rig();
    settings(&rig, prompt_hook("if grep -q blocked; then echo not today >&2; exit 2; fi"));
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
    let mut rig = rig();
    rig.wrap_program(&rig.bin, r#"printf '%s\n' 'a warning' '{"type":"novelty"}' '{"type":"assistant"}'"#);
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    assert_eq!(rig.latest(&thread)["reply"], "done: one");
}

#[test]
fn the_plan_is_shown_and_follows_a_cut() {
    let mut rig = rig();
    let thread = rig.agent_thread("ask");
    let plan = |first: &str, second: &str| {
        let step = |text: &str, status: &str| json!({"content": text, "status": status, "activeForm": text});
        format!("plan\n{}", call("TodoWrite", json!({"todos": [step("Dig", first), step("Plant", second)]})))
    };
    let one = rig.turn(&thread, &plan("in_progress", "pending"));
    rig.turn(&thread, &plan("completed", "in_progress"));
    let todos =
        |first: &str, second: &str| json!([{"text": "Dig", "state": first}, {"text": "Plant", "state": second}]);
    assert_eq!(rig.read(&thread)["outlook"]["todos"], todos("done", "active"));
    assert_eq!(rig.items(&thread, "tool"), [] as [Value; 0]);
    rig.rewind(&thread, &one, "conversation");
    rig.turn(&thread, "two");
    assert_eq!(rig.read(&thread)["outlook"]["todos"], todos("active", "pending"));
    rig.turn(&thread, "/clear");
    assert_eq!(rig.read(&thread)["outlook"]["todos"], json!([]));
}

#[test]
fn the_context_meter_moves_within_a_turn_and_falls_with_a_compaction() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, &format!("one\nRUN {ENDLESS}\n{}", "ballast ".repeat(40_000)));
    wait_until("the meter", || rig.read(&thread)["outlook"]["context"]["used"].as_u64() > Some(80_000));
    rig.stop(&thread, &turn);
    rig.turn(&thread, "two");
    rig.turn(&thread, "/context");
    rig.turn(&thread, "/compact");
    assert!(rig.context_used(&thread) < 40_000);
    assert!(rig.read(&thread)["outlook"]["context"]["limit"].as_u64() >= Some(200_000));
    assert_eq!(rig.latest(&thread)["reply"], "", "a message that the compaction kept was shown again");
}

#[test]
fn an_image_too_large_for_the_model_is_scaled_down_and_needs_no_text() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    let data = rig.sh(&format!("node -e '{NOISE}'"));
    assert!(data.len() > 6_000_000);
    let turn = rig.call("turn/start", json!({"threadId": thread, "text": "", "images": [{"data": data}]}));
    assert_eq!(rig.finish(text(&turn["turnId"])), "completed");
    let heard = rig.model.heard();
    assert!(heard.contains("\"type\":\"image\"") && heard.len() < 5_000_000);
}
