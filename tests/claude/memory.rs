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

#[test]
fn only_what_the_leaving_turns_wrote_and_the_files_still_hold_is_named_also_in_a_fork() {
    let mut rig = rig();
    let thread = rig.agent_thread("full");
    let one = rig.turn(&thread, "one");
    let [index, topic] = ["MEMORY.md", "topic.md"].map(|name| memory_folder(&rig).join(name));
    let named = |rig: &mut Rig, thread: &str| {
        let first = rig.turns(thread)[0]["id"].take();
        let mut plan = rig.call("rewind/preview", json!({"threadId": thread, "turnId": first}));
        plan["memory"].take()
    };
    let just_topic = json!([{"path": topic, "collides": false}]);
    rig.sh(&format!("echo first >{}", index.display()));
    // The second command stands for another session: it writes while the turn runs, and names no memory file.
    let elsewhere = "RUN cd ~/.claude/projects/*/memory && echo other >>MEMORY.md";
    let write = call("Write", json!({"file_path": topic, "content": "cut\n"}));
    let two = rig.turn(&thread, &format!("two\nRUN cat {}\n{elsewhere}\n{write}", index.display()));
    assert_eq!(fs::read_to_string(&index).unwrap(), "first\nother\n");
    assert_eq!(named(&mut rig, &thread), just_topic);
    let fork = rig.call("thread/fork", json!({"threadId": thread, "turnId": two}));
    let fork = text(&fork["id"]);
    assert_eq!(named(&mut rig, fork), just_topic);

    rig.sh(&format!("echo other >>{}", topic.display()));
    rig.call("rewind/apply", json!({"threadId": thread, "turnId": one, "takeBackMemory": true}));
    assert_eq!(named(&mut rig, fork), json!([]));
    let history = rig.call("history/read", json!({"threadId": thread}));
    let states = history["states"].as_array().unwrap();
    let saved = states.iter().find(|state| text(&state["label"]).ends_with("topic.md")).expect("no saved state");
    rig.call("restore/apply", json!({"threadId": thread, "stateId": saved["id"]}));
    assert_eq!(named(&mut rig, fork), just_topic);

    rig.turn(&thread, "another two");
    assert_eq!(named(&mut rig, &thread), json!([]));
}
