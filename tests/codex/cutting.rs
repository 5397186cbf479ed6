//! Cuts at awkward turns, the version gate, and conversations that are out of reach.

use respool_test_support::{Cli, ENDLESS, Rig, text, wait_until};
use serde_json::json;

use super::configure;
use crate::conformance::BadEndings;

respool_test_support::for_each_cli!(
    of Codex:
    a_cut_keeps_a_stopped_a_failed_or_a_killed_turn,
    a_review_can_be_stopped_kept_and_cut,
    a_cut_leaves_the_old_conversation_as_it_was,
    a_refused_cut_changes_nothing,
    a_deleted_file_is_retold_and_an_archived_one_brought_back,
    a_conversation_that_is_open_elsewhere_goes_on_in_a_copy,
);

fn a_cut_keeps_a_stopped_a_failed_or_a_killed_turn(mut rig: Rig) {
    let (thread, endings) = BadEndings::begin(&mut rig);
    let [killed, killed_last] = ["killed", "killed-last"].map(|name| {
        let turn = rig.start(&thread, &format!("{name}\nRUN {ENDLESS}"));
        wait_until("the command", || !rig.processes("300").is_empty() && !rig.items(&thread, "tool").is_empty());
        rig.kill_program();
        rig.failure(&thread, &turn);
        turn
    });
    // This one never reaches Codex, so that the last of the killed turns stays the last of its conversation.
    rig.wrap_program(&rig.bin, "exit 1");
    let unsent = rig.start(&thread, "unsent");
    rig.failure(&thread, &unsent);
    rig.wrap_program(&rig.bin, "");
    endings.assert_cut_at_crashed(&mut rig, &killed_last, &["killed", "killed-last"]);
    endings.assert_cut_at_crashed(&mut rig, &killed, &["killed"]);
    endings.assert_cuts_at_failed_and_stopped(&mut rig);
}

fn a_review_can_be_stopped_kept_and_cut(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let [one, review] = ["one", "/review review-words"].map(|prompt| rig.turn(&thread, prompt));
    assert_eq!(rig.items(&thread, "reply"), [json!({"type": "reply", "text": "done: review-words"})]);
    let hanging = rig.start(&thread, "/review hanging\nHANG");
    wait_until("the request", || rig.model.heard().contains("HANG"));
    rig.stop(&thread, &hanging);
    rig.turn(&thread, "two");

    rig.rewind(&thread, &review, "conversation");
    rig.turn(&thread, "three");
    assert!(rig.model.heard().contains("done: review-words") && !rig.model.heard().contains("done: two"));
    rig.rewind(&thread, &one, "conversation");
    rig.turn(&thread, "four");
    assert!(!rig.model.heard().contains("review-words"));
}

fn a_cut_leaves_the_old_conversation_as_it_was(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let [one, _] = ["one", "two"].map(|prompt| rig.turn(&thread, prompt));
    rig.quit();
    rig.sh("find ~/.codex/sessions -type f -exec sha256sum {} + >../sums; test -s ../sums");
    rig.rewind(&thread, &one, "conversation");
    assert_eq!(rig.history(&thread, "three"), ["one", "three"]);
    rig.sh("sha256sum --check ../sums");

    let place = rig.place();
    assert_eq!(rig.call("session/list", place)["sessions"], json!([]), "Respool's own are no terminal's");
}

fn a_refused_cut_changes_nothing(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let [one, _] = ["one", "two\nWRITE made hello"].map(|prompt| rig.turn(&thread, prompt));
    configure(&rig, |config| format!("broken =\n{config}"));
    let refusal = rig.refusal("rewind/apply", json!({"threadId": thread, "turnId": one, "scope": "both"}));
    assert!(refusal.message.contains("config.toml"), "{}", refusal.message);
    assert_eq!((rig.sh("ls"), rig.turns(&thread).len()), ("made".into(), 2));
    configure(&rig, |config| config.replace("broken =\n", ""));
    assert_eq!(rig.history(&thread, "three"), ["one", "two", "three"]);
}

fn a_deleted_file_is_retold_and_an_archived_one_brought_back(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let one = rig.turn(&thread, "one");
    rig.quit();
    rig.sh(&format!("codex archive {ONLY_CONVERSATION} </dev/null"));
    assert_eq!(rig.history(&thread, "two"), ["one", "two"]);

    rig.quit();
    rig.sh("rm -r ~/.codex/sessions");
    assert_eq!(rig.history(&thread, "three"), ["three"]);
    rig.rewind(&thread, &one, "conversation");
    rig.turn(&thread, "/compact");
    assert!(rig.model.heard().contains("done: one") && !rig.model.heard().contains("done: two"));
}

/// A shell's word for the id of the only conversation.
const ONLY_CONVERSATION: &str = "$(find ~/.codex/sessions -name '*.jsonl' | sed 's/.jsonl$//' | tail -c 37)";

fn a_conversation_that_is_open_elsewhere_goes_on_in_a_copy(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "one");
    rig.quit();
    let resume = format!("exec codex exec --skip-git-repo-check resume {ONLY_CONVERSATION} 'terminal\nHANG'");
    let mut terminal = rig.command("sh");
    terminal.args(["-c", &format!("exec </dev/null >/dev/null 2>&1; {resume}")]).current_dir(&rig.folder);
    let mut terminal = terminal.spawn().unwrap();
    wait_until("the terminal's request", || rig.model.heard().contains("HANG"));
    let history = rig.history(&thread, "two");
    for process in rig.processes("resume") {
        let _ = rustix::process::kill_process(process, rustix::process::Signal::KILL);
    }
    terminal.wait().unwrap();
    assert_eq!(history, ["one", "two"]);
    rig.await_text(&thread, "notice", "in a copy");
}

#[test]
fn the_gate_goes_by_the_thread_after_an_upgrade_and_after_a_cut() {
    let mut rig = crate::rig(Cli::OldCodex);
    let old = rig.agent_thread("edit");
    let [one, _] = ["one", "two"].map(|prompt| rig.turn(&old, prompt));
    rig.quit();
    rig.install(Cli::Codex);
    let at = json!({"threadId": old, "turnId": one});
    for history in [&["one", "two", "next"][..], &["one", "next"]] {
        assert_eq!(rig.history(&old, "next"), history);
        let plan = rig.call("rewind/preview", at.clone());
        assert!(plan["scope"] == "files" && text(&plan["choices"]["reason"]).contains("0.151.0"), "{plan}");
        rig.rewind(&old, &one, "conversation");
    }

    let new = rig.agent_thread("edit");
    let [first, _] = ["first", "second"].map(|prompt| rig.turn(&new, prompt));
    assert_eq!(rig.call("rewind/preview", json!({"threadId": new, "turnId": first}))["scope"], "conversation");
}
