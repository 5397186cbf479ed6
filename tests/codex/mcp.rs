//! The user's own MCP servers.

use respool_test_support::{Rig, call, text};
use serde_json::{Value, json};

use super::configure;

respool_test_support::for_each_cli!(
    of Codex:
    a_tool_is_approved_and_its_form_filled_in_also_after_a_stop,
);

fn a_tool_is_approved_and_its_form_filled_in_also_after_a_stop(mut rig: Rig) {
    let server = rig.home.join("server.cjs");
    rig.write_in_home("server.cjs", include_str!("server.cjs"));
    configure(&rig, |config| {
        format!("{config}[mcp_servers.shop]\ncommand = 'node'\nargs = [{server:?}]\nrequired = true")
    });
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    let hanging = rig.start(&thread, "hanging\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.stop(&thread, &hanging);

    let ordering = format!("ordering\n{}", call("order", json!({"what": "thread"})));
    let turn = rig.start(&thread, &ordering);
    let (id, approval) = rig.approval(&thread);
    assert!(text(&approval["detail"]).contains("what: thread"), "{approval}");
    rig.call("request/answer", json!({"requestId": id, "allow": true, "always": true}));
    let answers = json!([["3"], ["Leave blank"], ["Small"], ["Yes"]]);
    let asked = rig.answer_questions(&thread, answers.clone());
    assert_eq!(asked[0]["text"], "shop asks: Your order\n\nHow many");
    assert_eq!(rig.finish(&turn), "completed");
    let tool = rig.items(&thread, "tool").remove(0);
    assert_eq!([&tool["name"], &tool["summary"], &tool["state"]], ["shop: order", "thread", "done"]);
    let filled: Value = serde_json::from_str(text(&tool["output"])).unwrap();
    assert_eq!(filled, json!({"count": 3, "size": "s", "sure": true}));

    let again = rig.start(&thread, &ordering);
    rig.answer_questions(&thread, answers);
    assert_eq!(rig.finish(&again), "completed");
    rig.quit();
    assert_eq!(rig.processes(server.to_str().unwrap()), []);
}
