//! Going on after a crash, a lost session, a refusal or a rest.

use respool_test_support::{ENDLESS, Rig, text, wait_until};
use serde_json::json;

respool_test_support::for_each_cli!(
    a_thread_goes_on_after_its_program_or_respool_is_killed,
    a_vanished_session_is_rebuilt_from_the_record,
    a_refused_request_is_told_and_the_thread_goes_on,
    an_idle_program_is_stopped_and_started_again,
);

fn a_thread_goes_on_after_its_program_or_respool_is_killed(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one");
    let doomed = rig.start(&thread, &format!("doomed\nRUN {ENDLESS}"));
    wait_until("the command", || !rig.processes("300").is_empty());
    rig.kill_program();
    assert!(rig.failure(&thread, &doomed).contains("send a message"));
    assert_eq!(rig.processes("300"), []);
    rig.turn(&thread, "two");

    rig.start(&thread, "crashed\nHANG");
    rig.await_text(&thread, "reply", "still going");
    rig.crash();
    wait_until("the program to end with Respool", || rig.programs().is_empty());
    assert_eq!(rig.latest(&thread)["status"], "stopped");
    // Whether a program had saved the prompt that it died on is up to it.
    let mut history = rig.history(&thread, "three");
    history.retain(|name| name != "doomed" && name != "crashed");
    assert_eq!(history, ["one", "two", "three"]);
}

fn a_vanished_session_is_rebuilt_from_the_record(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let [alpha, _] = ["alpha\nRUN echo once >>count", "bravo"].map(|prompt| rig.turn(&thread, prompt));
    rig.quit();
    rig.sh(&format!("cd; rm -rf {}", rig.cli.records()));
    assert_eq!(rig.history(&thread, "charlie"), ["charlie"]);
    assert!(rig.model.heard().contains("done: alpha") && rig.model.heard().contains("done: bravo"));
    rig.await_text(&thread, "notice", "as text");
    assert_eq!(rig.text("count").unwrap(), "once");

    rig.rewind(&thread, &alpha, "conversation");
    rig.turn(&thread, "delta");
    let heard = rig.model.heard();
    assert!(heard.contains("done: alpha") && !heard.contains("bravo") && !heard.contains("charlie"), "{heard}");
}

fn a_refused_request_is_told_and_the_thread_goes_on(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let refused = rig.start(&thread, "refused\nFAIL 400");
    assert!(rig.failure(&thread, &refused).contains("scripted 400"));

    let retrying = rig.start(&thread, "retrying\nFAIL 500");
    rig.await_text(&thread, "notice", "Retry");
    rig.stop(&thread, &retrying);
    rig.turn(&thread, "next");
}

fn an_idle_program_is_stopped_and_started_again(mut rig: Rig) {
    rig.set("RESPOOL_AGENT_IDLE_SECONDS", "0");
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    wait_until("the program to be stopped", || rig.programs().is_empty());
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);
    let health = json!({"agent": rig.cli.agent()});
    let health = rig.call("agent/inspect", health);
    assert!(text(&health["version"]).starts_with(char::is_numeric) && health["problem"].is_null(), "{health}");
}
