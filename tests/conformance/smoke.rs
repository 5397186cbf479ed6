//! The main job with each real agent: a turn, Stop and a rewind. The quick run takes these, and no others of this suite.

use respool_test_support::{ENDLESS, Rig, text, wait_until};
use serde_json::json;

respool_test_support::for_each_cli!(
    a_turn_streams_and_calls_tools_and_stop_ends_it_with_its_command,
    the_model_has_the_kept_turns_after_one_cut_two_cuts_and_a_cut_before_the_first,
);

fn a_turn_streams_and_calls_tools_and_stop_ends_it_with_its_command(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "tools\nRUN echo out-$((6 * 7)) | tee ran\nWRITE written hello");
    assert_eq!((rig.text("ran").as_deref(), rig.text("written").as_deref()), (Some("out-42"), Some("hello")));
    assert_eq!(rig.latest(&thread)["reply"], "done: tools");
    let [ran, wrote] = &rig.items(&thread, "tool")[..] else { panic!("not two calls: {}", rig.latest(&thread)) };
    assert!(text(&ran["summary"]).contains("echo out-") && text(&ran["output"]).contains("out-42"), "{ran}");
    assert!(text(&wrote["summary"]) == "written" && text(&wrote["input"]).contains("+hello"), "{wrote}");
    assert_eq!([&ran["state"], &wrote["state"], &wrote["format"]], ["done", "done", "diff"]);

    let hanging = rig.start(&thread, "hanging\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.stop(&thread, &hanging);

    let running = rig.start(&thread, &format!("running\nRUN {ENDLESS}"));
    wait_until("the command", || !rig.processes("300").is_empty() && !rig.items(&thread, "tool").is_empty());
    rig.stop(&thread, &running);
    assert_eq!(rig.processes("300"), []);
    assert_eq!(rig.items(&thread, "tool")[0]["state"], "interrupted");
    assert_eq!(rig.history(&thread, "next"), ["tools", "hanging", "running", "next"]);
    rig.quit();
    assert_eq!(rig.programs(), []);
}

fn the_model_has_the_kept_turns_after_one_cut_two_cuts_and_a_cut_before_the_first(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let [one, two, _] =
        ["one", "two", "cut"].map(|name| rig.turn(&thread, &format!("{name}\nRUN echo output-of-{name} | tee {name}")));
    let used = rig.context_used(&thread);
    rig.rewind(&thread, &two, "both");
    assert_eq!(rig.sh("ls"), "one\ntwo");
    assert!(rig.context_used(&thread) < used);
    rig.quit();
    assert_eq!(rig.history(&thread, "three"), ["one", "two", "three"]);
    assert!(rig.model.heard().contains("done: two") && !rig.model.heard().contains("output-of-cut"));

    rig.rewind(&thread, &two, "conversation");
    rig.rewind(&thread, &one, "conversation");
    assert_eq!(rig.history(&thread, "four"), ["one", "four"]);

    rig.call("rewind/apply", json!({"threadId": thread, "turnId": one, "before": true, "scope": "both"}));
    assert_eq!((rig.sh("ls"), rig.turns(&thread)), (String::new(), Vec::new()));
    assert_eq!(rig.history(&thread, "five"), ["five"]);
    assert!(!rig.model.heard().contains("output-of"));
}
