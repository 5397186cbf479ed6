//! The limits on what an agent can start. They are the engine's, so one agent stands for all.

use serde_json::json;

use super::rig::{call, rig, text};

#[test]
fn an_agent_cannot_nest_too_deep_or_reach_past_its_own_access() {
    let mut rig = rig();
    rig.call("settings/write", json!({"subThreadDepth": 1}));
    let thread = rig.agent_thread("plan");
    let raised = rig.thread_with(json!({"parentId": thread, "agent": "claude", "access": "full"}));
    let deeper = format!("child\n{}", call("thread_start", json!({"prompt": "grandchild"})));
    let steps = [
        call("thread_start", json!({"prompt": "apart", "worktree": true})),
        call("thread_send", json!({"threadId": raised, "prompt": "do it for me"})),
        call("thread_start", json!({"prompt": deeper})),
    ];
    rig.turn(&thread, &format!("parent\n{}", steps.join("\n")));
    let report = rig.await_turns(&thread, 2);

    let items = rig.turns(&thread)[0]["items"].to_string();
    assert!(items.contains("cannot make a worktree") && items.contains("more access than yours"), "{items}");
    let outputs = rig.outputs(text(&report["sender"]["id"]));
    assert!(outputs[0].contains("nest only 1 deep"), "{outputs:?}");
    assert_eq!(rig.call("thread/list", json!({}))["threads"].as_array().unwrap().len(), 3);
}
