//! The checkpoints between tool calls, as Undo last edit, blame and bisect find them.

use respool_test_support::{Cli, Rig, call, text};
use serde_json::json;

respool_test_support::for_each_cli!(
    undo_last_edit_steps_back_over_edits_commands_and_files_that_no_checkpoint_holds,
    blame_and_bisect_name_the_call_and_it_is_taken_back_alone,
);

fn undo_last_edit_steps_back_over_edits_commands_and_files_that_no_checkpoint_holds(mut rig: Rig) {
    rig.sh("echo .env >.gitignore; echo secret >.env");
    let (thread, outside) = (rig.agent_thread("full"), rig.root.join("outside"));
    // Claude Code writes over no file that it has not read.
    let read = if rig.cli == Cli::Claude { call("Read", json!({"file_path": ".env"})) } else { String::new() };
    let edits = format!("WRITE notes one\nRUN echo two >notes\nRUN echo three >notes\n{read}\nWRITE .env spoilt");
    let turn = rig.turn(&thread, &format!("one\n{edits}\nWRITE {} stray\nRUN echo four >notes", outside.display()));
    assert_eq!(rig.sh("cat notes .env ../outside"), "four\nspoilt\nstray", "{}", rig.latest(&thread));
    let steps = rig.call("history/steps", json!({"threadId": thread, "turnId": turn}))["steps"].take();
    let calls: Vec<_> =
        steps.as_array().unwrap().iter().map(|step| text(&step["label"]).split_once(' ').unwrap().1).collect();
    assert_eq!(calls, ["notes", "echo two >notes", "echo three >notes", "echo four >notes"]);

    rig.quit();
    for (path, left) in [
        ("notes", "three\nspoilt\nstray"),
        (outside.to_str().unwrap(), "three\nspoilt"),
        (".env", "three\nsecret"),
        ("notes", "two\nsecret"),
        ("notes", "one\nsecret"),
        ("notes", "secret"),
    ] {
        assert_eq!([rig.undo_edit(&thread), rig.sh("cat notes .env ../outside || true")], [path, left]);
    }
    assert_eq!(rig.refusal("edit/undo", json!({"threadId": thread})).code, "nothingToUndo");
}

fn blame_and_bisect_name_the_call_and_it_is_taken_back_alone(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let calls =
        "WRITE notes one\nRUN printf '\\ntwo\\nthree\\n' >>notes\nRUN sed -i 1ibug notes\nRUN echo four >>notes";
    let turn = rig.turn(&thread, &format!("one\n{calls}"));
    let blame = rig.call("history/blame", json!({"threadId": thread, "path": "notes"}));
    let (lines, items) = (blame["lines"].as_array().unwrap(), rig.latest(&thread)["items"].take());
    for (line, command) in [(lines.first(), "1ibug"), (lines.last(), "echo four")] {
        let author = &blame["authors"][line.unwrap()["author"].as_u64().unwrap() as usize];
        let call = &items[author["callIndex"].as_u64().unwrap() as usize]["content"];
        assert!(
            text(&author["label"]).contains(command) && text(&call["summary"]).contains(command),
            "{author} {call}"
        );
    }
    let found = rig.call("history/bisect", json!({"threadId": thread, "command": "! grep bug notes"}));
    assert_eq!([&found["turnId"], &found["stateId"]], [&json!(turn), &lines[0]["stateId"]]);
    rig.call("step/takeBack", json!({"threadId": thread, "stateId": found["stateId"]}));
    assert_eq!(rig.sh("xargs <notes"), "one two three four");
}
