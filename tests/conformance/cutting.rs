//! What the model is sent after a rewind.

use respool_test_support::{Cli, Rig, text};
use serde_json::json;

respool_test_support::for_each_cli!(
    a_cut_reaches_across_a_compaction,
    the_model_is_told_which_files_moved_and_nothing_of_cut_turns,
    the_default_follows_the_agent_and_a_shared_folder_refuses_files_alone,
);

fn a_cut_reaches_across_a_compaction(mut rig: Rig) {
    let thread = rig.agent_thread("edit");
    let [alpha, _, _, charlie, _] =
        ["alpha", "bravo", "/compact", "charlie", "delta"].map(|name| rig.turn(&thread, name));
    rig.rewind(&thread, &charlie, "conversation");
    rig.turn(&thread, "echo");
    let heard = rig.model.heard();
    assert!(
        heard.contains("alpha+bravo") && heard.contains("done: charlie") && !heard.contains("done: delta"),
        "{heard}"
    );

    rig.rewind(&thread, &alpha, "conversation");
    assert_eq!(rig.history(&thread, "foxtrot"), ["alpha", "foxtrot"]);
    assert!(!rig.model.heard().contains("bravo"));
}

fn the_model_is_told_which_files_moved_and_nothing_of_cut_turns(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let one = rig.turn(&thread, "one");
    // The model never sees the file's name in the command.
    let writing = "secret-words\nRUN touch moved-$((6 * 7))";
    rig.turn(&thread, writing);
    rig.rewind(&thread, &one, "both");
    rig.turn(&thread, "two");
    assert!(!rig.model.heard().contains("moved-"), "the files are as the model knows them");

    rig.turn(&thread, writing);
    rig.rewind(&thread, &one, "both");
    rig.undo(&thread);
    rig.quit();
    assert_eq!(rig.history(&thread, "three"), ["one", "three"]);
    assert!(rig.model.heard().contains("moved-42") && !rig.model.heard().contains("secret-words"));

    rig.rewind(&thread, &one, "files");
    rig.turn(&thread, "four");
    assert_eq!(rig.history(&thread, "five"), ["one", "three", "four", "five"]);
    assert_eq!(rig.model.heard().matches("- moved-42").count(), 2, "told once for each move");
}

fn the_default_follows_the_agent_and_a_shared_folder_refuses_files_alone(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let [one, _] = ["one", "two\nRUN touch two"].map(|prompt| rig.turn(&thread, prompt));
    let at = json!({"threadId": thread, "turnId": one});
    let plan = rig.call("rewind/preview", at.clone());
    let other = rig.thread();
    rig.turn(&other, "true");
    if matches!(rig.cli, Cli::Claude | Cli::Codex) {
        assert_eq!([&plan["scope"], &plan["choices"]["type"]], ["conversation", "whatGoesBack"]);
        assert_eq!(rig.call("rewind/apply", at)["warnings"][0]["code"], "sharedFolder");
    } else {
        assert_eq!((&plan["scope"], &plan["choices"]["retold"]), (&json!("files"), &json!(false)));
        assert!(text(&plan["choices"]["reason"]).contains(if rig.cli == Cli::OldCodex {
            "0.151.0"
        } else {
            "OpenCode"
        }));
        assert_eq!(rig.refusal("rewind/apply", at).code, "sharedFolder");
    }
    assert_eq!(rig.sh("ls"), "two");
}
