//! Conversations as Codex 0.93 and 0.104 stored them, the first without ids for its turns.

use respool_test_support::{Rig, text};
use serde_json::{Value, json};

respool_test_support::for_each_cli!(of Codex: their_calls_come_in_and_a_turn_without_an_id_is_retold);

fn store(rig: &Rig, id: &str, has_turn_ids: bool) {
    let (event, item) = (|payload: Value| ("event_msg", payload), |payload: Value| ("response_item", payload));
    let message = |role: &str, kind: &str, text: &str| json!({"type": "message", "role": role, "content": [{"type": kind, "text": text}]});
    let mut rows = vec![(
        "session_meta",
        json!({
            "id": id, "timestamp": "2026-01-01T00:00:00.000Z", "cwd": rig.folder, "originator": "codex_exec",
            "cli_version": "0.93.0", "source": "exec", "model_provider": "scripted",
        }),
    )];
    for (number, prompt) in ["one", "two"].into_iter().enumerate() {
        let (turn, reply) = (format!("01a2c2ef-0000-7000-8000-00000000000{number}"), format!("done: {prompt}"));
        let [command, patch] = ["command", "patch"].map(|call| format!("{call}-{prompt}"));
        rows.extend(
            has_turn_ids.then(|| event(json!({"type": "task_started", "turn_id": turn, "model_context_window": 1000}))),
        );
        rows.extend([
            item(message("user", "input_text", prompt)),
            event(json!({"type": "user_message", "message": prompt, "images": []})),
            item(json!({"type": "function_call", "name": "shell_command", "call_id": command, "arguments": json!({"command": command}).to_string()})),
            item(json!({"type": "function_call_output", "call_id": command, "output": "Exit code: 1\nWall time: 0 seconds\nOutput:\nout"})),
            item(json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": patch, "input": "*** Begin Patch\n*** Add File: a\n+b\n*** End Patch"})),
            item(json!({"type": "custom_tool_call_output", "call_id": patch, "output": r#"{"output":"A a","metadata":{"exit_code":0}}"#})),
            event(json!({"type": "agent_message", "message": reply})),
            item(message("assistant", "output_text", &reply)),
        ]);
        rows.extend(
            has_turn_ids.then(|| event(json!({"type": "task_complete", "turn_id": turn, "last_agent_message": reply}))),
        );
    }
    let line = |(kind, payload): &(&str, Value)| {
        format!("{}\n", json!({"timestamp": "2026-01-01T00:00:00.000Z", "type": kind, "payload": payload}))
    };
    rig.write_in_home(
        &format!(".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl"),
        &rows.iter().map(line).collect::<String>(),
    );
}

fn their_calls_come_in_and_a_turn_without_an_id_is_retold(mut rig: Rig) {
    let records = [("01a2c2ef-0f3b-7571-b307-70c111270441", false), ("01a2c2ef-0f3b-7571-b307-70c111270442", true)];
    records.iter().for_each(|(id, has_turn_ids)| store(&rig, id, *has_turn_ids));
    for (id, has_turn_ids) in records {
        let mut place = rig.place();
        place["sessionId"] = id.into();
        let imported = rig.call("session/import", place);
        let (thread, first) = (text(&imported["id"]), &imported["turns"][0]["id"]);
        let calls = rig.items(thread, "tool");
        let shown: Vec<_> =
            calls.iter().map(|call| ["summary", "output", "state"].map(|field| text(&call[field]))).collect();
        assert_eq!(shown, [["command-two", "out", "failed"], ["a", "A a", "done"]]);
        assert_eq!(imported["turns"][1]["items"][2]["content"]["text"], "done: two");

        assert_eq!(rig.history(thread, "three"), ["one", "two", "three"]);
        let plan = rig.call("rewind/preview", json!({"threadId": thread, "turnId": first, "scope": "conversation"}));
        assert_eq!(plan["choices"]["retold"], !has_turn_ids);
        rig.rewind(thread, text(first), "conversation");
        assert_eq!(rig.history(thread, "four"), ["one", "four"][usize::from(!has_turn_ids)..]);
        assert!(rig.model.heard().contains("done: one") && !rig.model.heard().contains("done: two"));
    }
}
