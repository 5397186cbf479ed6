//! The hook that holds each call for a checkpoint.

use respool_test_support::{Cli, Rig, call, wait_until};
use serde_json::{Value, json};

use super::configure;

respool_test_support::for_each_cli!(
    of Codex:
    a_subagents_calls_are_held_too,
    without_hooks_steps_end_at_the_calls_items,
);

fn labels(rig: &mut Rig, thread: &str, turn: &str) -> Vec<Value> {
    let steps = rig.call("history/steps", json!({"threadId": thread, "turnId": turn}));
    steps["steps"].as_array().unwrap().iter().map(|step| step["label"].clone()).collect()
}

fn a_subagents_calls_are_held_too(mut rig: Rig) {
    rig.sh("echo ignored >.gitignore");
    let config = rig.sh("cat ~/.codex/config.toml");
    let thread = rig.agent_thread("full");
    let script = "child\nRUN until [ -e ../go ]; do sleep 0.05; done\nRUN touch ran\nWRITE ignored hello";
    let turn = rig.start(&thread, &format!("parent\n{}", call("spawn_agent", json!({"message": script}))));
    // The older Codex does not wait for it, and the scripted model is quicker than any other.
    wait_until("the subagent's own bridge", || {
        let is_connected = |id| rig.sh(&format!("ls -l /proc/{id}/fd || true")).contains("socket:");
        rig.cli == Cli::Codex
            || rig.processes("mcp").iter().filter(|bridge| is_connected(bridge.as_raw_nonzero())).count() == 2
    });
    rig.sh("touch ../go");
    assert_eq!(rig.finish(&turn), "completed");
    assert_eq!(labels(&mut rig, &thread, &turn), ["Command touch ran", "Edit ignored"]);
    assert_eq!([rig.undo_edit(&thread), rig.undo_edit(&thread)], ["ignored", "ran"]);
    assert_eq!(rig.sh("cat ~/.codex/config.toml"), config);
    rig.turn(&thread, &format!("after\n{}", call("slate_read", json!({}))));
    assert!(rig.outputs(&thread)[0].contains("blocks"), "the subagent took the bridge with it");
}

fn without_hooks_steps_end_at_the_calls_items(mut rig: Rig) {
    configure(&rig, |config| config.replace("apps = false", "apps = false, hooks = false"));
    let thread = rig.agent_thread("ask");
    let turn = rig.start(&thread, &format!("one\nRUN touch a\n{}\nRUN touch b", call("slate_read", json!({}))));
    rig.answer(&thread, true);
    rig.answer(&thread, true);
    assert_eq!(rig.finish(&turn), "completed");
    assert!(rig.outputs(&thread)[1].contains("blocks"));
    assert_eq!(rig.undo_edit(&thread), "b");
    assert_eq!(labels(&mut rig, &thread, &turn).len(), 2);
}
