//! What goes with a prompt: the model, images, steering, and a conversation from a terminal.

use respool_test_support::{Cli, PNG, Rig, text, wait_until};
use serde_json::json;

respool_test_support::for_each_cli!(
    a_model_from_the_catalog_and_an_image_reach_the_request,
    a_queued_prompt_is_steered_into_the_turn,
    a_prompt_that_is_steered_just_before_stop_stays_queued_and_is_heard_once,
    a_terminal_session_is_copied_and_its_turns_can_be_cut,
);

fn a_model_from_the_catalog_and_an_image_reach_the_request(mut rig: Rig) {
    let place = rig.place();
    let catalog = rig.call("agent/catalog", place);
    assert!(catalog["commands"].as_array().unwrap().iter().any(|command| command["name"] == "compact"), "{catalog}");
    let thread = rig.agent_thread("edit");
    let start = json!({"threadId": thread, "text": "look", "images": [{"data": PNG}]});
    let turn = rig.call("turn/start", start)["turnId"].take();
    assert_eq!(rig.finish(text(&turn)), "completed");
    assert!(rig.model.heard().contains("image/png"));

    let usual = rig.model.request()["model"].take();
    let other = catalog["models"].as_array().unwrap().iter().rfind(|model| model["isDefault"] == false).unwrap();
    for model in [&other["id"], &json!(null)] {
        rig.call("thread/configure", json!({"threadId": thread, "model": model}));
        rig.turn(&thread, "again");
        assert_eq!(rig.model.request()["model"] == usual, model.is_null(), "{model}");
    }
}

fn a_queued_prompt_is_steered_into_the_turn(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, "first\nRUN touch ../waiting; until [ -e ../go ]; do sleep 0.1; done");
    rig.await_file("../waiting");
    let steered = rig.start(&thread, "steered-words");
    rig.call("queue/steer", json!({"threadId": thread, "turnId": steered}));
    rig.sh("touch ../go");
    assert_eq!(rig.finish(&turn), "completed");
    wait_until("the thread to rest", || rig.read(&thread)["working"] == false);
    assert_eq!((rig.turns(&thread).len(), &rig.read(&thread)["queue"]), (1, &json!([])));
    assert_eq!(rig.items(&thread, "message")[0]["text"], "steered-words");
    assert_eq!(rig.model.heard().matches("steered-words").count(), 1);
}

fn a_prompt_that_is_steered_just_before_stop_stays_queued_and_is_heard_once(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let turn = rig.start(&thread, "first\nRUN touch ../waiting; until [ -e ../go ]; do sleep 0.1; done");
    rig.await_file("../waiting");
    let steered = rig.start(&thread, "steered-words");
    rig.call("queue/steer", json!({"threadId": thread, "turnId": steered}));
    if rig.cli == Cli::OpenCode {
        wait_until("OpenCode to store it", || rig.has_opencode_stored("steered-words"));
    }
    rig.stop(&thread, &turn);
    assert_eq!(
        (rig.items(&thread, "message"), &rig.read(&thread)["queue"][0]["text"]),
        (vec![], &json!("steered-words"))
    );
    rig.call("queue/resume", json!({"threadId": thread}));
    assert_eq!(rig.finish(&steered), "completed");
    assert_eq!(rig.model.prompts(), ["first", "steered-words"]);
}

fn a_terminal_session_is_copied_and_its_turns_can_be_cut(mut rig: Rig) {
    rig.converse_in_a_terminal(&["alpha", "bravo"]);
    let mut place = rig.place();
    let sessions = rig.call("session/list", place.clone())["sessions"].take();
    assert_eq!(sessions.as_array().unwrap().len(), 1, "{sessions}");
    place["sessionId"] = sessions[0]["id"].clone();

    let imported = rig.call("session/import", place.clone());
    let (thread, first) = (text(&imported["id"]), &imported["turns"][0]);
    assert_eq!(
        [&first["prompt"], &first["reply"], &first["hasCheckpoint"]],
        [&json!("alpha"), &json!("done: alpha"), &json!(false)]
    );
    assert_eq!(rig.history(thread, "charlie"), ["alpha", "bravo", "charlie"]);
    let files = json!({"threadId": thread, "turnId": first["id"], "scope": "both"});
    assert_eq!(rig.refusal("rewind/apply", files).code, "noCheckpoint");
    rig.rewind(thread, text(&first["id"]), "conversation");
    assert_eq!(rig.history(thread, "delta"), ["alpha", "delta"]);

    let again = rig.call("session/import", place);
    assert_eq!(again["turns"].as_array().unwrap().len(), 2, "the original was changed");
}
