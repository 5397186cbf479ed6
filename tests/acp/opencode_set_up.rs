//! OpenCode does as its own terminal would, and what it keeps to itself over ACP is shown.

use respool_test_support::{Rig, text};
use serde_json::{Value, json};

use super::{configure, rig};

/// Rewrites the user's `opencode.json`, and has the next turn start the program anew.
fn set_up(rig: &mut Rig, change: impl FnOnce(&mut Value)) {
    let mut config = serde_json::from_str(&rig.sh("cat ~/.config/opencode/opencode.json")).unwrap();
    change(&mut config);
    rig.write_in_home(".config/opencode/opencode.json", &config.to_string());
    rig.quit();
}

/// The id of the model that the catalog names as the default, if any.
fn default_model(rig: &mut Rig) -> Value {
    let place = rig.place();
    let catalog = rig.call("agent/catalog", place);
    let model = catalog["models"].as_array().unwrap().iter().find(|model| model["isDefault"] == true);
    assert_eq!(catalog["needsModel"], model.is_none());
    model.map(|model| model["id"].clone()).unwrap_or_default()
}

#[test]
fn the_default_model_is_the_terminals_or_has_to_be_chosen() {
    let mut rig = rig();
    set_up(&mut rig, |config| {
        config.as_object_mut().unwrap().remove("model");
        config["provider"]["other"] = config["provider"]["scripted"].clone();
        config["enabled_providers"] = json!(["scripted", "other"]);
    });
    let thread = rig.agent_thread("edit");
    let unsent = rig.start(&thread, "unsent");
    assert!(rig.failure(&thread, &unsent).contains("pick one for this thread") && rig.model.request().is_null());
    assert_eq!(default_model(&mut rig), Value::Null);

    let picks =
        json!({"recent": [{"providerID": "gone", "modelID": "second"}, {"providerID": "other", "modelID": "first"}]});
    rig.write_in_home(".local/state/opencode/model.json", &picks.to_string());
    for (own, expected) in [(None, "other/first"), (Some("scripted/second"), "scripted/second")] {
        set_up(&mut rig, |config| own.into_iter().for_each(|own| config["agent"]["build"]["model"] = own.into()));
        rig.converse_in_a_terminal(&["terminal"]);
        assert!(expected.ends_with(text(&rig.model.request()["model"])));
        rig.turn(&thread, "sent");
        assert_eq!([rig.latest(&thread)["usage"]["models"][0].take(), default_model(&mut rig)], [expected; 2]);
    }
    assert_eq!(
        rig.notices(&thread),
        "OpenCode's default model for this turn is scripted/second. For the last it was other/first."
    );
}

#[test]
fn a_cut_off_reply_and_each_way_that_a_compaction_goes_are_told() {
    let mut rig = rig();
    let thread = rig.agent_thread("edit");
    rig.turn(&thread, "long\nEND length");
    assert!(rig.notices(&thread).starts_with("The reply was cut off"));

    rig.turn(&thread, "full\nTOKENS 99000");
    assert_eq!(rig.notices(&thread), "OpenCode compacted the conversation.");
    assert!(rig.model.heard().contains("<summary>") && !rig.latest(&thread)["items"].to_string().contains("<summary>"));

    rig.call("thread/clear", json!({"threadId": thread}));
    rig.turn(&thread, "unsummable");
    let compacting = rig.start(&thread, "/compact");
    assert!(rig.failure(&thread, &compacting).contains("was not compacted: scripted 400"));
    rig.turn(&thread, "next");
    assert_eq!((rig.latest(&thread)["reply"].take(), rig.notices(&thread)), (json!("done: next"), String::new()));
}

#[test]
fn a_rule_that_asks_holds_in_edit_and_in_full() {
    let mut rig = rig();
    rig.set("OPENCODE_CONFIG_CONTENT", r#"{"permission": {"bash": {"mkdir *": "ask"}, "edit": {"*guarded": "ask"}}}"#);
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "unattended\nRUN mkdir denied\nRUN touch free");
    let turn = rig.start_attended(&thread, "attended\nRUN mkdir allowed");
    assert!(text(&rig.answer(&thread, true)["warning"]).starts_with("A rule in your"));
    assert_eq!(rig.finish(&turn), "completed");
    configure(&mut rig, &thread, "access", "edit".into());
    let turn = rig.start(&thread, "editing\nWRITE guarded x");
    assert_eq!(rig.answer(&thread, false)["title"], "Edit guarded?");
    assert_eq!((rig.finish(&turn), rig.sh("ls")), ("completed".into(), "allowed\nfree".into()));
}

#[test]
fn so_does_one_about_reading_and_one_of_a_subagents_own() {
    let mut rig = rig();
    let helper = json!({"mode": "subagent", "description": "helps", "permission": {"edit": {"*guarded": "ask"}}});
    let config = json!({"permission": {"read": {"*secret": "ask"}}, "agent": {"helper": helper}});
    rig.set("OPENCODE_CONFIG_CONTENT", &config.to_string());
    rig.sh("echo key-$((6 * 7)) >secret; echo env-$((6 * 7)) >.env");
    let thread = rig.agent_thread("full");
    let read = |name: &str| format!("CALL read {}", json!({"filePath": rig.folder.join(name)}));
    let task = json!({"description": "help", "subagent_type": "helper", "prompt": "sub\nWRITE guarded x"});
    let script = format!("one\n{}\n{}\nCALL task {task}\nWRITE own-guarded x", read("secret"), read(".env"));
    rig.turn(&thread, &script);
    let outputs = rig.outputs(&thread).concat();
    assert!(outputs.contains("env-42") && !outputs.contains("key-42"), "{outputs}");
    assert_eq!(rig.sh("ls"), "own-guarded\nsecret");
}

#[test]
fn turns_that_the_user_undid_stay_out_of_an_import() {
    let mut rig = rig();
    rig.converse_in_a_terminal(&["kept", "undone"]);
    // As `/undo` records it.
    let database = rusqlite::Connection::open(rig.sh("echo ~/.local/share/opencode/opencode*.db")).unwrap();
    let newest_prompt = "SELECT max(id) FROM message WHERE data ->> 'role' = 'user'";
    database.execute(&format!("UPDATE session SET revert = json_object('messageID', ({newest_prompt}))"), ()).unwrap();
    let imported = rig.import_newest();
    assert_eq!(imported["turns"].as_array().unwrap().len(), 1);
    assert_eq!(rig.history(text(&imported["id"]), "next"), ["kept", "next"]);
}
