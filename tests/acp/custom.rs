//! An agent that the user starts by a command, and that offers no more than the protocol demands.

use respool_test_support::{PNG, Rig, text};
use serde_json::json;

use super::peer::{self, PROGRAM, permission, request, script, selected, update};

fn custom(command: &str) -> (Rig, String) {
    let mut rig = super::rig();
    rig.call("agent/configure", json!({"agent": "acp", "command": command}));
    let thread = rig.thread_with(json!({"agent": "acp"}));
    (rig, thread)
}

#[test]
fn a_bare_agent_takes_turns_and_is_retold_them_after_a_restart() {
    let (mut rig, thread) = custom(&format!("node '{PROGRAM}' --plain"));
    assert_eq!(rig.call("agent/inspect", json!({"agent": "acp"}))["version"], "1.2.3");
    let steps = [
        update("plan", json!({"entries": [{"content": "look", "status": "in_progress"}]})),
        update("usage_update", json!({"used": 5, "size": 50})),
    ];
    rig.turn(&thread, &script("one", &steps));
    let outlook = json!({"todos": [{"text": "look", "state": "active"}], "context": {"used": 5, "limit": 50}});
    assert_eq!(rig.read(&thread)["outlook"], outlook);

    let refused =
        json!({"error": {"code": -32603, "message": "Internal error", "data": {"details": "quota exceeded"}}});
    let turn = rig.start(&thread, &script("two", &[refused]));
    assert!(rig.failure(&thread, &turn).contains("quota exceeded; wait for the limit"));
    let turn = rig.call("turn/start", json!({"threadId": thread, "text": "look", "images": [{"data": PNG}]}));
    assert!(rig.failure(&thread, text(&turn["turnId"])).contains("takes no images"));

    rig.quit();
    rig.turn(&thread, "three");
    assert!(peer::prompt(&rig).1[1].contains("done: one"));
    assert!(peer::calls(&rig, "session/load").is_empty());
}

#[test]
fn edit_mode_asks_only_for_edits_that_leave_the_folder_or_get_run() {
    let (mut rig, thread) = custom(&format!("node '{PROGRAM}' --plain"));
    rig.sh("ln -s .. link");
    let outside = ["../outside", "link/outside", "new/../../outside", ".git/hooks/pre-commit"];
    let edit = |file: &&str| {
        let diff = json!({"type": "diff", "path": rig.folder.join(file), "oldText": null, "newText": "hi\n"});
        permission(json!({"toolCallId": file, "kind": "edit", "content": [diff]}))
    };
    let steps: Vec<_> = ["new/inside"].iter().chain(&outside).map(edit).collect();
    let turn = rig.start(&thread, &script("one", &steps));
    for file in outside {
        let item = rig.answer(&thread, false);
        assert!(item["title"] == format!("Edit {file}?") && text(&item["detail"]).contains("+hi"), "{item}");
    }
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(peer::answers(&rig)[..2], [selected("allow-once"), selected("reject-once")]);
}

#[test]
fn a_command_that_is_no_agent_says_why() {
    let (mut rig, thread) = custom("sh -c 'echo unknown flag >&2; exit 2'");
    let turn = rig.start(&thread, "one");
    assert!(rig.failure(&thread, &turn).contains("exited with status 2: unknown flag"));
}

#[test]
fn several_ways_to_allow_and_a_form_are_questions_even_in_full() {
    let (mut rig, thread) = custom(&format!("node '{PROGRAM}' --plain"));
    super::configure(&mut rig, &thread, "access", "full".into());
    let option = |(id, name): (&str, &str)| json!({"optionId": id, "name": name, "kind": "allow_once"});
    let options = [("a", "Redis"), ("b", "SQLite"), ("c", "SQLite")].map(option);
    let choosing = request(
        "session/request_permission",
        json!({"toolCall": {"toolCallId": "1", "title": "Which store?"}, "options": options}),
    );
    let schema = json!({"properties": {"count": {"type": "integer"}}, "required": ["count"]});
    let form =
        request("elicitation/create", json!({"mode": "form", "message": "How many?", "requestedSchema": schema}));
    let turn = rig.start(&thread, &script("one", &[choosing, form]));
    let asked = rig.answer_questions(&thread, json!([["SQLite (c)"]]));
    assert_eq!([&asked[0]["text"], &asked[0]["choices"][0]["label"]], ["Which store?", "Redis"]);
    rig.answer_questions(&thread, json!([["2"]]));
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(peer::answers(&rig), [selected("c"), json!({"action": "accept", "content": {"count": 2}})]);
}

#[test]
fn a_passing_error_keeps_the_session_whose_cost_and_model_are_followed() {
    let mut rig = super::rig();
    rig.call("agent/configure", json!({"agent": "cursor", "command": PROGRAM}));
    let thread = rig.thread_with(json!({"agent": "cursor"}));
    let spending = |amount: f64| {
        let result = json!({"stopReason": "end_turn", "usage": {"inputTokens": 5, "cachedReadTokens": 3, "outputTokens": 2, "totalTokens": 10}});
        script(
            "spending",
            &[
                update("usage_update", json!({"cost": {"amount": amount, "currency": "USD"}})),
                json!({"result": result}),
            ],
        )
    };
    rig.turn(&thread, &spending(0.5));
    let session = peer::prompt(&rig).0;
    rig.quit();
    rig.sh("touch ~/busy");
    let refused = rig.start(&thread, "refused");
    assert!(rig.failure(&thread, &refused).contains("the store is locked; send again"));
    rig.sh("rm ~/busy");
    rig.turn(&thread, &spending(0.75));
    assert_eq!((peer::prompt(&rig).0, rig.notices(&thread)), (session, String::new()));
    let usage = json!({"inputTokens": 8, "cachedTokens": 3, "outputTokens": 2, "costUsd": 0.25, "models": []});
    assert_eq!(rig.latest(&thread)["usage"], usage);

    let options = json!([{"id": "model", "currentValue": "other", "options": [{"value": "other"}]}]);
    rig.turn(&thread, &script("switching", &[update("config_option_update", json!({"configOptions": options}))]));
    assert_eq!(rig.read(&thread)["model"], "other");
}
