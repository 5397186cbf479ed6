//! Listing and bringing in the conversations that were held in a terminal.

use std::fs;

use serde_json::{Value, json};

use super::rig::{rig, session_files, text};

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry.pointer(pointer).map_or("", text)).collect()
}

#[test]
fn a_compacted_conversation_comes_in_whole_and_can_be_cut_on_either_side() {
    let mut rig = rig();
    rig.write_in_home(".claude/settings.json", r#"{"permissions": {"defaultMode": "acceptEdits"}}"#);
    rig.converse_in_a_terminal(&["alpha\nRUN echo out\nWRITE made hello", "bravo", "/compact", "charlie", "delta"]);
    let file = session_files(&rig).remove(0);
    let original = fs::read(&file).unwrap();
    let imported = rig.import_newest();
    let (thread, turns) = (text(&imported["id"]), &imported["turns"]);
    assert_eq!(each(turns, "/prompt")[1..], ["bravo", "/compact", "charlie", "delta"]);
    let items = &turns[0]["items"];
    assert_eq!((each(items, "/content/state"), each(items, "/content/output")[0]), (vec!["done", "done", ""], "out"));
    assert_eq!(items[1]["content"]["input"], "--- /dev/null\n+++ made\n@@ -0,0 +1 @@\n+hello\n");

    rig.rewind(thread, text(&turns[3]["id"]), "conversation");
    rig.turn(thread, "echo");
    let heard = rig.model.heard();
    assert!(heard.contains("alpha+bravo") && heard.contains("done: charlie") && !heard.contains("done: delta"));
    rig.rewind(thread, text(&turns[0]["id"]), "conversation");
    assert_eq!(rig.history(thread, "foxtrot"), ["alpha", "foxtrot"]);
    assert!(fs::read(&file).unwrap() == original, "the original was changed");
    assert_eq!(rig.sessions().len(), 1, "Respool's own copies are listed");
}

#[test]
fn the_live_branch_is_read_from_a_large_damaged_file() {
    let mut rig = rig();
    rig.converse_in_a_terminal(&["replaced"]);
    let row = |kind: &str, id: &str, parent: Option<&str>, content: Value| {
        let message = json!({"content": content});
        json!({"type": kind, "uuid": id, "parentUuid": parent, "cwd": rig.folder, "message": message})
    };
    let call = |id: &str| json!([{"type": "tool_use", "id": id, "name": "Bash", "input": {"command": id}}]);
    let result = |id: &str, output: &str| json!([{"type": "tool_result", "tool_use_id": id, "content": output}]);
    let steered = json!({"type": "queued_command", "prompt": "steered"});
    let rows = [
        row("user", "1", None, json!("first")),
        row("assistant", "2", Some("1"), call("a")),
        row("assistant", "3", Some("2"), call("b")),
        row("user", "4", Some("2"), result("a", "off the branch")),
        row("user", "5", Some("3"), result("b", &"x".repeat(10_000_000))),
        json!({"type": "attachment", "uuid": "6", "parentUuid": "5", "attachment": steered}),
        row("user", "7", Some("6"), json!("dead branch")),
        row("user", "8", Some("6"), json!("second")),
        json!("not a row"),
        row("assistant", "9", Some("lost"), call("unanswered")),
        row("user", "10", Some("9"), json!("rewound")),
        json!({"type": "last-prompt", "leafUuid": "9", "explicit": true}),
        json!({"type": "custom-title", "customTitle": "Named by the user"}),
    ];
    let content = rows.map(|row| format!("{row}\n")).concat() + r#"{"type":"user","uuid":"half-writ"#;
    fs::write(&session_files(&rig)[0], content).unwrap();
    // Old enough for the program to delete, if listing gave it the chance.
    rig.sh("touch -d '90 days ago' ~/.claude/projects/*/*.jsonl");

    let imported = rig.import_newest();
    assert_eq!(
        (text(&imported["title"]), each(&imported["turns"], "/prompt")),
        ("Named by the user", vec!["first", "second"])
    );
    let [first, second] = [0, 1].map(|turn| &imported["turns"][turn]["items"]);
    let outputs = each(first, "/content/output");
    assert!(outputs[0] == "off the branch" && outputs[1].contains("MB left out"));
    assert_eq!(first[2]["content"]["text"], "steered");
    assert_eq!(each(second, "/content/state"), ["interrupted"]);
}

#[test]
fn only_the_folders_own_conversations_are_listed_however_long_its_name() {
    let mut rig = rig();
    assert_eq!(rig.sessions(), [] as [Value; 0]);
    for name in ["é-b".to_owned(), "é_b".into(), "long".repeat(55) + "1", "long".repeat(55) + "2"] {
        rig.folder = rig.root.join(&name);
        fs::create_dir(&rig.folder).unwrap();
        rig.converse_in_a_terminal(&[&format!("in {}", name.len())]);
        assert_eq!(each(&json!(rig.sessions()), "/title"), [format!("in {}", name.len())]);
    }
    let mut place = rig.place();
    place["sessionId"] = json!("../no-such");
    assert!(rig.refusal("session/import", place).message.contains("has no conversation"));
}

#[test]
fn calls_side_by_side_plans_and_typed_words_come_in_also_after_the_folder_is_renamed() {
    let mut rig = rig();
    rig.converse_in_a_terminal(&["replaced"]);
    let row = |kind: &str, id: &str, parent: Option<&str>, content: Value| {
        let message = json!({"id": (kind == "assistant").then_some("response"), "content": content});
        json!({"type": kind, "uuid": id, "parentUuid": parent, "cwd": rig.folder, "message": message})
    };
    let call = |name: &str, input: Value| json!([{"type": "tool_use", "id": name, "name": name, "input": input}]);
    let result = |id: &str| json!([{"type": "tool_result", "tool_use_id": id, "content": "out"}]);
    let texts = ["<ide_opened_file>a.rs</ide_opened_file>", "<ide_selection>b</ide_selection>\n<b>typed</b>"];
    let rows = [
        row("user", "1", None, texts.map(|text| json!({"type": "text", "text": text})).into()),
        row("assistant", "2", Some("1"), call("Bash", json!({"command": "ls"}))),
        row(
            "assistant",
            "3",
            Some("2"),
            call("TodoWrite", json!({"todos": [{"content": "look", "status": "completed"}]})),
        ),
        row("user", "4", Some("3"), result("TodoWrite")),
        row("user", "5", Some("2"), result("Bash")),
    ];
    fs::write(&session_files(&rig)[0], rows.map(|row| format!("{row}\n")).concat()).unwrap();
    rig.sh(
        "cd ..; mv project renamed; cd ~/.claude/projects; mv -- * \"$(echo *-project | sed 's/project$/renamed/')\"",
    );
    rig.folder = rig.root.join("renamed");

    let imported = rig.import_newest();
    assert_eq!((text(&imported["title"]), each(&imported["turns"], "/prompt")), ("<b>typed</b>", vec!["<b>typed</b>"]));
    assert_eq!(each(&imported["turns"][0]["items"], "/content/input"), ["ls", "[x] look"]);
    assert_eq!(imported["outlook"]["todos"], json!([{"text": "look", "state": "done"}]));
}
