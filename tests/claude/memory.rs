//! What cut turns wrote to the program's memory, outside the folder.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::rig::{Rig, call, rig, text};

/// Once a turn has run.
pub fn memory_folder(rig: &Rig) -> PathBuf {
    rig.sh("echo ~/.claude/projects/*/memory").into()
}

#[test]
fn it_is_named_in_every_scope_and_taken_back_only_if_asked_leaving_what_others_wrote() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    rig.turn(&thread, "one");
    let [index, topic, reworded] = ["MEMORY.md", "topic.md", "unsure.md"].map(|name| memory_folder(&rig).join(name));
    let write = |file: &PathBuf, content: &str| call("Write", json!({"file_path": file, "content": content}));
    let two = rig.turn(&thread, &format!("two\n{}", write(&index, "kept-note\n")));
    let adding = format!("RUN echo cut-$((6 * 7)) >>{}", index.display());
    rig.turn(&thread, &format!("three\n{}\n{}\n{adding}", write(&topic, "cut\n"), write(&reworded, "cut\n")));
    rig.sh(&format!("echo other-note >>{}; echo reworded >{}", index.display(), reworded.display()));

    let mut params = json!({"threadId": thread, "turnId": two});
    let named = [(&index, false), (&topic, false), (&reworded, true)]
        .map(|(path, collides)| json!({"path": path, "collides": collides}));
    for scope in ["files", "both", "conversation"] {
        params["scope"] = scope.into();
        let plan = rig.call("rewind/preview", params.clone());
        assert_eq!(plan["memory"], json!(named));
        assert!(text(&plan["note"]).ends_with("still reads it: MEMORY.md, topic.md, unsure.md."));
    }
    rig.call("rewind/apply", params.clone());
    assert!(topic.exists());
    rig.call("rewind/bringBack", json!({"threadId": thread}));

    params["takeBackMemory"] = true.into();
    params["previewId"] = rig.call("rewind/preview", params.clone())["previewId"].take();
    assert_eq!(rig.call("rewind/apply", params)["warnings"], json!([]));
    let content = |file: &PathBuf| fs::read_to_string(file).ok();
    assert_eq!(
        [&index, &topic, &reworded].map(content),
        [Some("kept-note\nother-note\n".into()), None, Some("reworded\n".into())]
    );
    rig.turn(&thread, "four");
    let heard = rig.model.request().to_string();
    assert!(heard.contains("other-note") && !heard.contains("cut-42"));

    let history = rig.call("history/read", json!({"threadId": thread}));
    let states = history["states"].as_array().unwrap();
    let saved = states.iter().find(|state| text(&state["label"]).ends_with("topic.md")).expect("no saved state");
    rig.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"]}));
    assert_eq!(content(&topic).unwrap(), "cut\n");
}
