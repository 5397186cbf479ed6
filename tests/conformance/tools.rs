//! Respool's own tools, as each agent calls them.

use std::fs;

use respool_test_support::{Cli, Rig, call, text};
use serde_json::{Value, json};

respool_test_support::for_each_cli!(
    the_slate_is_written_unasked_in_every_mode_and_a_rewind_takes_it_back,
    a_child_reports_to_its_parent_and_other_trees_are_out_of_reach,
    a_child_that_waited_for_a_slot_at_quit_is_held_and_starts_on_its_parents_resume,
    the_user_is_asked_before_every_restore_and_before_the_first_undo,
    a_server_that_fails_is_named_and_another_ones_form_is_asked,
    every_description_of_a_field_reaches_the_model,
);

fn slate(rig: &mut Rig, thread: &str) -> Value {
    rig.call("slate/read", json!({"threadId": thread}))["blocks"].take()
}

/// Gives the user an MCP server of their own, with the tool `order`.
fn add_own_server(rig: &mut Rig) {
    rig.write_in_home("server.cjs", include_str!("../codex/server.cjs"));
    let server = rig.home.join("server.cjs");
    match rig.cli {
        Cli::Claude => {
            let shop = json!({"command": "node", "args": [server], "alwaysLoad": true});
            rig.write_in_home(".claude.json", &json!({"mcpServers": {"shop": shop}}).to_string());
        }
        Cli::Codex | Cli::OldCodex => {
            rig.sh(&format!(
                "echo '[mcp_servers.shop]\ncommand = \"node\"\nargs = [{server:?}]' >>~/.codex/config.toml"
            ));
        }
        Cli::OpenCode => {
            let shop = json!({"type": "local", "command": ["node", server]});
            let config = json!({"mcp": {"shop": shop}, "permission": {"respool_*": "ask"}});
            rig.set("OPENCODE_CONFIG_CONTENT", &config.to_string());
        }
    }
}

/// No turn here is answered, so one that asked would never end.
fn the_slate_is_written_unasked_in_every_mode_and_a_rewind_takes_it_back(mut rig: Rig) {
    add_own_server(&mut rig);
    let thread = rig.agent_thread("plan");
    let blocks = |words: &str| json!([{"id": "note", "type": "markdown", "text": words}]);
    let [plan, .., full] = ["plan", "ask", "edit", "full"].map(|access| {
        rig.call("thread/configure", json!({"threadId": thread, "access": access}));
        let turn = rig.turn(&thread, &format!("{access}\n{}", call("slate_write", json!({"blocks": blocks(access)}))));
        assert_eq!(slate(&mut rig, &thread), blocks(access), "{}", rig.latest(&thread));
        (turn, rig.processes("mcp"))
    });
    assert_eq!((plan.1.len(), &plan.1), (1, &full.1), "one bridge serves every turn");
    assert_eq!(rig.processes(rig.home.join("server.cjs").to_str().unwrap()).len(), 1);
    assert!(rig.cli.agent() == "codex" || rig.model.request()["tools"].to_string().contains("shop_"));

    let bridge = fs::read_to_string(format!("/proc/{}/environ", plan.1[0].as_raw_nonzero())).unwrap();
    let secret = bridge.split('\0').find_map(|entry| entry.strip_prefix("RESPOOL_TOOLS_SECRET=")).unwrap();
    for program in rig.programs() {
        let arguments = fs::read_to_string(format!("/proc/{}/cmdline", program.as_raw_nonzero())).unwrap();
        assert!(!arguments.contains(secret));
    }
    rig.turn(&thread, &format!("bad\nRUN env >seen\n{}", call("slate_patch", json!({"remove": ["absent"]}))));
    assert!(!rig.text("seen").unwrap().contains(secret));
    let refused = rig.items(&thread, "tool").remove(1);
    assert!(refused["state"] == "failed" && text(&refused["output"]).contains("absent"), "{refused}");

    let hanging = rig.start(&thread, "hanging\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.stop(&thread, &hanging);
    let reading = format!("reading\n{}", call("slate_read", json!({})));
    rig.turn(&thread, &reading);
    assert!(rig.outputs(&thread)[0].contains("full"), "Stop ended the bridge: {}", rig.latest(&thread));

    assert_eq!(rig.rewind(&thread, &plan.0, "both")["ends"], json!([]), "the bridge is no background work");
    assert_eq!(slate(&mut rig, &thread), blocks("plan"));
    rig.turn(&thread, &reading);
    assert!(rig.outputs(&thread)[0].contains("plan"), "{}", rig.latest(&thread));
    rig.quit();
    assert_eq!(rig.processes("mcp"), []);
}

fn a_child_reports_to_its_parent_and_other_trees_are_out_of_reach(mut rig: Rig) {
    let stranger = rig.thread();
    let strangers_child = rig.thread_with(json!({"parentId": stranger}));
    let thread = rig.agent_thread("edit");
    let steps = [
        call("thread_start", json!({"prompt": "greedy", "access": "full"})),
        call("thread_send", json!({"threadId": strangers_child, "prompt": "touch trespassed"})),
        call("thread_start", json!({"prompt": "child\nWRITE by-child hello", "title": "Helper"})),
        call("thread_list", json!({})),
    ];
    rig.turn(&thread, &format!("parent\n{}", steps.join("\n")));
    let report = rig.await_turns(&thread, 2);
    assert_eq!([&report["startedBy"], &report["status"]], ["report", "completed"]);
    assert!(text(&report["prompt"]).contains("“Helper”") && rig.model.heard().contains("done: child"), "{report}");
    assert_eq!(rig.sh("ls"), "by-child");

    let items = rig.turns(&thread).remove(0)["items"].take();
    let outputs: Vec<_> =
        items.as_array().unwrap().iter().filter_map(|item| item["content"]["output"].as_str()).collect();
    assert!(outputs[0].contains("no more access") && outputs[1].contains("no thread under yours"), "{outputs:?}");
    assert!(outputs[3].contains("Helper") && !outputs[3].contains(&strangers_child), "{outputs:?}");
    let child = rig.read(text(&report["sender"]["id"]));
    assert_eq!([&child["parentId"], &child["agent"], &child["access"]], [&thread, rig.cli.agent(), "edit"]);
    assert_eq!((rig.turns(&strangers_child).len(), rig.turns(&thread).len()), (0, 2));
}

fn a_child_that_waited_for_a_slot_at_quit_is_held_and_starts_on_its_parents_resume(mut rig: Rig) {
    rig.call("settings/write", json!({"subThreadsAtOnce": 1}));
    let thread = rig.agent_thread("full");
    let [busy, waiting] = ["busy\nRUN sleep 300", "waiting\nWRITE by-child hello"]
        .map(|prompt| call("thread_start", json!({"prompt": prompt})));
    rig.turn(&thread, &format!("parent\n{busy}\n{waiting}"));
    rig.quit();
    let child = rig.call("thread/list", json!({}))["threads"][0].take();
    assert_eq!([&child["title"], &child["heldPrompts"]], [&json!("waiting"), &json!(1)]);
    let list =
        json!({"threadId": thread, "text": format!("look\n{}", call("thread_list", json!({}))), "ifHeld": "ahead"});
    let turn = rig.call("turn/start", list)["turnId"].take();
    rig.finish(text(&turn));
    assert!(rig.outputs(&thread)[0].contains(r#""status":"held""#), "{:?}", rig.outputs(&thread));
    rig.call("queue/resume", json!({"threadId": thread, "tree": true}));
    rig.await_file("by-child");
}

fn the_user_is_asked_before_every_restore_and_before_the_first_undo(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let [create, restore] = ["checkpoint_create", "checkpoint_restore"].map(|tool| call(tool, json!({"name": "safe"})));
    let turn = rig.start(
        &thread,
        &format!("one\nRUN touch kept\n{create}\nRUN touch risky\n{restore}\n{restore}\nWRITE after x"),
    );
    for allow in [false, true] {
        let (id, item) = rig.approval(&thread);
        assert!(text(&item["detail"]).starts_with("risky will be removed\n\n"), "{item}");
        assert_eq!(rig.sh("ls"), "kept\nrisky");
        rig.call("request/answer", json!({"requestId": id, "allow": allow}));
    }
    assert_eq!(rig.finish(&turn), "completed");
    let outputs = rig.outputs(&thread);
    assert!(outputs[3].contains("the user denied it") && outputs[4].contains("back at “safe”"), "{outputs:?}");
    assert_eq!(rig.sh("ls"), "after\nkept");

    let stopped = rig.start(&thread, &format!("two\n{restore}"));
    rig.approval(&thread);
    rig.stop(&thread, &stopped);
    assert_eq!(rig.items(&thread, "approval")[0]["state"], "withdrawn");

    let undo = call("undo_last_edit", json!({}));
    let turn = rig.start(&thread, &format!("three\nRUN touch slip\n{undo}\n{undo}"));
    rig.answer(&thread, true);
    assert_eq!(rig.finish(&turn), "completed");
    let outputs = rig.outputs(&thread);
    assert!(outputs[1].contains("slip is removed") && outputs[2].contains("after is removed"), "{outputs:?}");
    assert_eq!((rig.sh("ls"), rig.items(&thread, "approval").len()), ("kept".into(), 1));

    rig.call("thread/configure", json!({"threadId": thread, "access": "plan"}));
    rig.turn(&thread, &format!("four\n{undo}"));
    assert!(rig.outputs(&thread)[0].contains("only plans"));
    assert_eq!(rig.undo_edit(&thread), "kept", "the restore is no edit, and what it took back is passed over");
}

fn a_server_that_fails_is_named_and_another_ones_form_is_asked(mut rig: Rig) {
    add_own_server(&mut rig);
    let thread = rig.agent_thread("full");
    // OpenCode tells servers that it takes no forms.
    if rig.cli != Cli::OpenCode {
        let ordering = format!("ordering\n{}", call("order", json!({})));
        let stopped = rig.start(&thread, &ordering);
        rig.notification("request/opened", |_| true);
        rig.stop(&thread, &stopped);
        let turn = rig.start(&thread, &ordering);
        let asked = rig.answer_questions(&thread, json!([["3"], ["Leave blank"], ["Small"], ["Yes"]]));
        assert_eq!(asked[0]["text"], "shop asks: Your order\n\nHow many");
        assert_eq!(rig.finish(&turn), "completed");
        assert!(rig.outputs(&thread)[0].contains(r#""count":3"#));
    }
    rig.quit();
    rig.write_in_home("server.cjs", "process.exit(3)");
    rig.turn(&thread, "broken");
    assert_eq!(rig.notices(&thread).matches("The MCP server shop did not start").count(), 1);
    rig.turn(&thread, "still broken");
    assert_eq!(rig.notices(&thread), "");
}

fn every_description_of_a_field_reaches_the_model(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, &format!("one\n{}", call("slate_write", json!({"blocks": []}))));
    let request = rig.model.request().to_string();
    assert!(
        request.contains("The whole slate, top to bottom") && request.contains("Each row has a cell for each column")
    );
}
