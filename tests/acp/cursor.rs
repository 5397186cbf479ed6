//! Cursor's profile. The peer follows Cursor's manual and other hosts' reports, and not a run of Cursor.

use respool_test_support::{ENDLESS, Rig, text, wait_until};
use serde_json::{Value, json};

use super::peer::{self, PROGRAM, permission, request, script, selected, update};
use super::{configure, respond};

fn cursor(access: &str) -> (Rig, String) {
    let mut rig = super::rig();
    rig.sh(&format!("ln -s '{PROGRAM}' ../bin/cursor-agent"));
    let thread = rig.thread_with(json!({"agent": "cursor", "access": access}));
    (rig, thread)
}

fn command(id: &str, command: &str) -> Value {
    json!({"toolCallId": id, "kind": "execute", "title": format!("`{command}`"), "rawInput": {"command": command}})
}

#[test]
fn calls_are_shown_unknown_messages_are_skipped_and_every_request_is_answered() {
    let (mut rig, thread) = cursor("full");
    let diff =
        json!({"type": "diff", "path": rig.folder.join("new"), "oldText": "-- /dev/null", "newText": "++ b/new\nhi"});
    let ended = json!({"toolCallId": "a\nb", "status": "completed", "rawOutput": {"exitCode": 2, "stdout": "out", "stderr": "err"}});
    let steps = [
        update("agent_thought_chunk", json!({"content": {"type": "text", "text": "hmm"}})),
        json!({"print": "not JSON"}),
        update("yet_to_be_invented", json!({})),
        request("fs/write_text_file", json!({"path": "never", "content": ""})),
        update("tool_call", command("a\nb", "make")),
        permission(json!({"toolCallId": "a\nb"})),
        update("tool_call_update", ended),
        update("tool_call", json!({"toolCallId": "c", "kind": "edit", "status": "completed", "content": [diff]})),
        request("cursor/task", json!({"toolCallId": "d", "description": "look around"})),
        request("cursor/generate_image", json!({"toolCallId": "e", "description": "a cat", "filePath": "cat.png"})),
    ];
    rig.turn(&thread, &script("one", &steps));
    assert_eq!(peer::answers(&rig), [json!(-32601), selected("allow-once"), json!({}), json!({})]);
    assert_eq!(rig.items(&thread, "thinking")[0]["text"], "hmm");
    assert_eq!(rig.latest(&thread)["reply"], "done: one");
    let tools = rig.items(&thread, "tool");
    let shown: Vec<_> = tools.iter().map(|tool| [text(&tool["summary"]), text(&tool["state"])]).collect();
    assert_eq!(shown, [["make", "failed"], ["new", "done"], ["look around", "done"], ["a cat", "done"]]);
    assert_eq!(tools[0]["output"], "outerr");
    assert_eq!(tools[1]["input"], "--- /dev/null\n+++ new\n@@ -0,0 +1 @@\n+hi\n");
}

#[test]
fn approvals_questions_and_plans_are_put_to_the_user() {
    let (mut rig, thread) = cursor("edit");
    let options = json!([{"id": "r", "label": "Red"}, {"id": "b", "label": "Blue"}]);
    let steps = [
        permission(command("a", "rm -r build")),
        update("tool_call_update", json!({"toolCallId": "a", "status": "completed"})),
        permission(command("b", "make")),
        request("cursor/ask_question", json!({"questions": [{"id": "q", "prompt": "Which?", "options": options}]})),
        request("cursor/create_plan", json!({"plan": "# Steps"})),
        request("cursor/create_plan", json!({"plan": "# Fewer steps"})),
        json!({"hang": true}),
    ];
    let turn = rig.start(&thread, &script("one", &steps));
    assert_eq!(rig.answer(&thread, false)["detail"], "rm -r build");
    respond(&mut rig, &thread, json!({"allow": true, "always": true}));
    respond(&mut rig, &thread, json!({"allow": true, "answers": [["Blue"]]}));
    respond(&mut rig, &thread, json!({"allow": false, "message": "shorter"}));
    let (_, plan) = rig.approval(&thread);
    assert_eq!([&plan["format"], &plan["detail"]], ["plan", "# Fewer steps"]);
    rig.stop(&thread, &turn);
    assert_eq!(rig.items(&thread, "tool")[0]["state"], "failed");
    let expected = [
        selected("reject-once"),
        selected("allow-always"),
        json!({"outcome": {"outcome": "answered", "answers": [{"questionId": "q", "selectedOptionIds": ["b"]}]}}),
        json!({"outcome": {"outcome": "rejected", "reason": "shorter"}}),
        json!({"outcome": {"outcome": "cancelled"}}),
    ];
    assert_eq!(peer::answers(&rig), expected);
}

#[test]
fn a_session_keeps_its_todos_and_model_over_a_restart_and_is_not_replayed() {
    let (mut rig, thread) = cursor("edit");
    let place = json!({"agent": "cursor", "folder": rig.folder});
    let catalog = rig.call("agent/catalog", place);
    assert_eq!([&catalog["models"][1]["id"], &catalog["commands"][0]["name"]], ["composer[fast=true]", "review"]);
    configure(&mut rig, &thread, "model", catalog["models"][1]["id"].clone());
    let todo = |id: &str, status: &str| json!({"id": id, "content": format!("step {id}"), "status": status});
    let todos = |todos: &[Value], merge: bool| request("cursor/update_todos", json!({"todos": todos, "merge": merge}));
    rig.turn(&thread, &script("one", &[todos(&[todo("1", "in_progress"), todo("2", "pending")], false)]));
    configure(&mut rig, &thread, "model", Value::Null);
    rig.turn(&thread, "two");
    let picked: Vec<_> =
        peer::calls(&rig, "session/set_config_option").iter().map(|set| set["value"].clone()).collect();
    assert_eq!(picked, ["composer[fast=true]", "default[]"]);

    let (session, _) = peer::prompt(&rig);
    rig.quit();
    assert_eq!(rig.programs(), []);
    rig.turn(&thread, &script("three", &[todos(&[todo("1", "completed")], true)]));
    assert_eq!((peer::prompt(&rig).0, rig.items(&thread, "reply").len()), (session, 1));
    assert_eq!(rig.latest(&thread)["reply"], "done: three");
    let expected = json!([{"text": "step 1", "state": "done"}, {"text": "step 2", "state": "pending"}]);
    assert_eq!(rig.read(&thread)["outlook"]["todos"], expected);
}

#[test]
fn files_go_back_by_default_and_a_cut_or_a_lost_session_is_retold() {
    let (mut rig, thread) = cursor("full");
    let one = rig.turn(&thread, "one");
    rig.sh("touch moved");
    rig.turn(&thread, "secret-words");
    let (first_session, _) = peer::prompt(&rig);
    let plan = rig.call("rewind/apply", json!({"threadId": thread, "turnId": one}));
    assert_eq!((&plan["scope"], &plan["choices"]["retold"]), (&json!("files"), &json!(true)));
    assert!(text(&plan["choices"]["reason"]).contains("Cursor"));
    // A command may drop what comes with it, so the next prompt has it again.
    for (prompt, is_told) in [("/review", true), ("two", true), ("three", false)] {
        rig.turn(&thread, prompt);
        let (session, texts) = peer::prompt(&rig);
        assert_eq!((&session, &*texts[0]), (&first_session, prompt));
        assert_eq!(texts[1..].concat().contains("- moved"), is_told, "{texts:?}");
    }

    rig.rewind(&thread, &one, "conversation");
    rig.turn(&thread, "four");
    let (session, texts) = peer::prompt(&rig);
    assert!(session != first_session && texts[1].contains("done: one") && !texts.concat().contains("secret-words"));

    rig.quit();
    rig.sh("rm -r ~/sessions");
    rig.turn(&thread, "five");
    assert!(peer::prompt(&rig).1[1].contains("done: four"));
    rig.await_text(&thread, "notice", "as text");
}

#[test]
fn stop_ends_the_turns_commands_and_spares_background_work() {
    let (mut rig, thread) = cursor("full");
    let one = rig.turn(&thread, "one");
    rig.sh("touch moved");
    rig.turn(&thread, &script("job", &[json!({"spawn": "exec sleep 301", "detached": true})]));
    wait_until("the background work", || !rig.processes("301").is_empty());
    assert_eq!(rig.call("rewind/preview", json!({"threadId": thread, "turnId": one}))["ends"], json!(["sleep 301"]));
    for deaf in [false, true] {
        let steps = [
            update("tool_call", command("a", ENDLESS)),
            json!({"spawn": ENDLESS}),
            json!({"hang": true, "deaf": deaf}),
        ];
        let turn = rig.start(&thread, &script("running", &steps));
        wait_until("the command", || !rig.processes("300").is_empty());
        rig.stop(&thread, &turn);
        assert_eq!((rig.processes("300").len(), rig.processes("301").len()), (0, 1));
    }
    rig.turn(&thread, "two");
    assert_eq!((peer::calls(&rig, "initialize").len(), peer::prompt(&rig).1), (3, vec!["two".into()]));
    rig.call("turn/stop", json!({"threadId": thread}));
    assert_eq!(rig.processes("301"), []);
}

#[test]
fn a_missing_sign_in_and_a_spent_quota_fail_with_the_way_out() {
    let (mut rig, thread) = cursor("edit");
    rig.sh("touch ~/signed-out");
    let health = rig.call("agent/inspect", json!({"agent": "cursor"}));
    assert_eq!((&health["version"], &health["signedIn"]), (&json!("2026.10.14-abc"), &json!(false)));
    let turn = rig.start(&thread, "one");
    assert!(rig.failure(&thread, &turn).contains("not signed in; run `agent login`"));
    assert_eq!(rig.programs(), []);

    rig.sh("rm ~/signed-out");
    let turn = rig.start(&thread, &script("two", &[json!({"lastWords": "\n\nUpgrade your plan to continue"})]));
    assert!(rig.failure(&thread, &turn).contains("Upgrade your plan to continue; wait for the limit"));
    rig.turn(&thread, "three");
}

#[test]
fn a_program_named_agent_is_run_only_if_it_is_cursors() {
    let mut rig = super::rig();
    rig.sh("printf '#!/bin/sh\\ntouch ~/ran\\n' >../bin/agent; chmod +x ../bin/agent");
    let health = rig.call("agent/inspect", json!({"agent": "cursor"}));
    assert!(text(&health["problem"]).contains("Cursor was not found"), "{health}");
    assert!(!rig.home.join("ran").exists());

    rig.sh(&format!(
        "mkdir ~/cursor-agent; cp '{PROGRAM}' ~/cursor-agent; ln -sf ~/cursor-agent/peer.mjs ../bin/agent"
    ));
    let thread = rig.thread_with(json!({"agent": "cursor"}));
    rig.turn(&thread, "one");
}

#[test]
fn respools_tools_come_with_every_session_need_no_approval_and_take_only_the_threads_secret() {
    let (mut rig, thread) = cursor("edit");
    let blocks = |words: &str| json!([{"id": "note", "type": "markdown", "text": words}]);
    let write = |words: &str| json!({"tool": {"name": "slate_write", "arguments": {"blocks": blocks(words)}}});
    let asking = |kind: &str, title: &str| permission(json!({"toolCallId": title, "kind": kind, "title": title}));
    let steps = [
        asking("other", "respool-slate_write: slate_write"),
        write("new"),
        asking("other", "shop-slate_write: slate_write"),
        asking("execute", "respool slate_write"),
    ];
    let one = rig.start(&thread, &script("one", &steps));
    assert_eq!(rig.answer(&thread, false)["title"], "Allow shop-slate_write: slate_write?");
    assert_eq!(rig.answer(&thread, false)["title"], "Run this command?");
    assert_eq!(rig.finish(&one), "completed");
    let slate = |rig: &mut Rig| rig.call("slate/read", json!({"threadId": thread}))["blocks"].take();
    assert_eq!(slate(&mut rig), blocks("new"));

    rig.quit();
    let mut mistaken = write("mistaken");
    mistaken["env"] = json!({"RESPOOL_TOOLS_SECRET": "made-up"});
    rig.turn(&thread, &script("two", &[write("loaded"), mistaken]));
    assert!(text(&rig.latest(&thread)["reply"]).contains("that is no thread's secret"));
    assert_eq!(slate(&mut rig), blocks("loaded"));
    assert_eq!(peer::calls(&rig, "session/load")[0]["sessionId"], peer::prompt(&rig).0);
    rig.rewind(&thread, &one, "files");
    assert_eq!(slate(&mut rig), blocks("new"));
}

#[test]
fn with_no_pause_a_step_ends_where_a_call_is_reported_to() {
    let (mut rig, thread) = cursor("edit");
    // The answer holds the peer back, as a model's next request would.
    let held = permission(command("held", "true"));
    let ended = update("tool_call_update", json!({"toolCallId": "a", "status": "completed"}));
    let [first, second] = ["one", "two"].map(|text| json!({"write": "notes", "text": text}));
    let turn =
        rig.start(&thread, &script("one", &[update("tool_call", command("a", "make")), first, ended, held, second]));
    rig.answer(&thread, true);
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!([rig.undo_edit(&thread), rig.sh("cat notes")], ["notes", "one"]);
}
