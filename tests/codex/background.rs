//! Commands that outlast their turn.

use respool_test_support::{ENDLESS, Rig, wait_until};
use serde_json::json;

use super::in_background;

respool_test_support::for_each_cli!(
    of Codex:
    a_terminal_is_background_work_until_it_ends_or_a_restore_ends_it,
    stop_spares_the_commands_of_earlier_turns,
    no_command_outlives_respool,
);

fn a_terminal_is_background_work_until_it_ends_or_a_restore_ends_it(mut rig: Rig) {
    // A process with a terminal is not idle.
    rig.set("RESPOOL_AGENT_IDLE_SECONDS", "0");
    let (thread, other) = (rig.agent_thread("edit"), rig.thread());
    let brief = "until [ -e go ]; do sleep 0.05; done";
    let one = rig.turn(&thread, &format!("one\n{}", in_background(brief)));
    assert_eq!(rig.items(&thread, "tool")[0]["output"], "[goes on in the background]");
    rig.turn(&thread, &format!("two\nWRITE made hello\n{}", in_background("sleep 300")));

    let preview = json!({"threadId": thread, "turnId": one, "scope": "both"});
    let ends = |rig: &mut Rig| rig.call("rewind/preview", preview.clone())["ends"].take();
    assert_eq!(ends(&mut rig).as_array().unwrap().len(), 2);
    rig.sh("touch go");
    wait_until("the first to end", || ends(&mut rig) == json!(["sleep 300"]));

    let [first, _] = ["true", "touch other"].map(|script| rig.turn(&other, script));
    let restore = json!({"threadId": other, "turnId": first, "scope": "both"});
    assert_eq!(rig.refusal("rewind/apply", restore.clone()).code, "folderBusy");
    rig.call("rewind/apply", json!({"threadId": thread, "turnId": one, "scope": "conversation"}));
    assert_eq!(rig.processes("300"), []);
    rig.call("rewind/apply", restore);
}

fn stop_spares_the_commands_of_earlier_turns(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, &format!("one\n{}", in_background("sleep 301")));
    let running = rig.start(&thread, "two\nRUN sleep 0.3; echo live-words; sleep 300; true");
    wait_until("the output", || rig.items(&thread, "tool").iter().any(|tool| tool["output"] == "live-words\n"));
    rig.stop(&thread, &running);
    assert_eq!(rig.processes("300"), []);
    assert_ne!(rig.processes("301"), []);
}

fn no_command_outlives_respool(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    for crashes in [false, true] {
        rig.turn(&thread, &format!("one\n{}", in_background(&format!("{ENDLESS}; true"))));
        wait_until("the command", || !rig.processes("300").is_empty());
        if crashes {
            rig.crash()
        } else {
            rig.quit()
        }
        wait_until("all to end", || rig.processes("300").is_empty() && rig.programs().is_empty());
    }
}
