//! What the model is sent after a fork, a summary, `/clear` and Bring back turns.

use std::path::Path;

use respool_test_support::{Cli, Rig, call, text};
use serde_json::{Value, json};

respool_test_support::for_each_cli!(
    a_fork_goes_on_in_the_same_folder_in_a_worktree_or_with_another_agent,
    bring_back_reverses_a_rewind_and_a_clearing,
    a_summary_stands_for_its_turns_until_they_are_brought_back,
);

#[track_caller]
fn fork(rig: &mut Rig, thread: &str, turn: &str, mut params: Value) -> String {
    (params["threadId"], params["turnId"]) = (thread.into(), turn.into());
    text(&rig.call("thread/fork", params)["id"]).into()
}

#[track_caller]
fn bring_back(rig: &mut Rig, thread: &str) -> String {
    text(&rig.call("rewind/bringBack", json!({"threadId": thread}))["threadId"]).into()
}

#[track_caller]
fn assert_heard(rig: &Rig, present: &[&str], absent: &[&str]) {
    let heard = rig.model.heard();
    present.iter().for_each(|words| assert!(heard.contains(words), "{words} is not in {heard}"));
    absent.iter().for_each(|words| assert!(!heard.contains(words), "{words} is in {heard}"));
}

fn a_fork_goes_on_in_the_same_folder_in_a_worktree_or_with_another_agent(mut rig: Rig) {
    let other = if rig.cli == Cli::Claude { Cli::Codex } else { Cli::Claude };
    rig.install(other);
    rig.sh("git init -q; git commit -q --allow-empty -m first");
    let thread = rig.agent_thread("full");
    let alpha = rig.turn(&thread, "alpha\nRUN echo out-$((6 * 7)) | tee early");
    rig.turn(&thread, "bravo\nRUN touch late-$((6 * 7))");

    let beside = fork(&mut rig, &thread, &alpha, json!({}));
    assert_eq!(rig.history(&beside, "beside"), ["alpha", "beside"]);
    assert_heard(&rig, &["out-42", "- late-42"], &["done: bravo", "goes on in the git worktree"]);

    let apart = fork(&mut rig, &thread, &alpha, json!({"worktree": true}));
    let worktree = text(&rig.read(&apart)["folder"]).to_owned();
    let slate = call("slate_write", json!({"blocks": [{"id": "a", "type": "markdown", "text": "apart"}]}));
    assert_eq!(
        rig.history(&apart, &format!("apart\nRUN pwd >place\nWRITE written hello\n{slate}")),
        ["alpha", "apart"]
    );
    assert_heard(&rig, &["out-42", "goes on in the git worktree"], &["late-42"]);
    assert_eq!(rig.sh(&format!("cd '{worktree}'; ls; cat place")), format!("early\nplace\nwritten\n{worktree}"));
    let blocks =
        [&apart, &thread].map(|id| rig.call("slate/read", json!({"threadId": id}))["blocks"][0]["text"].clone());
    assert_eq!(blocks, [json!("apart"), Value::Null]);

    // An inherited turn ran in the original's conversation, and so in its folder.
    let inherited = rig.turns(&apart).remove(0);
    rig.rewind(&apart, text(&inherited["id"]), "both");
    rig.quit();
    rig.call("thread/configure", json!({"threadId": apart, "access": "edit"}));
    assert_eq!(rig.history(&apart, "again\nWRITE again hello"), ["alpha", "again"]);
    assert!(Path::new(&worktree).join("again").exists());
    assert_eq!(rig.sh("ls"), "early\nlate-42");

    let retold = fork(&mut rig, &thread, &alpha, json!({"agent": other.agent()}));
    assert_eq!(rig.history(&retold, "retold"), ["retold"]);
    assert_heard(&rig, &["done: alpha", "tee early"], &["done: bravo"]);
    rig.await_text(&retold, "notice", "as text");

    assert_eq!(rig.history(&thread, "charlie"), ["alpha", "bravo", "charlie"]);
}

fn bring_back_reverses_a_rewind_and_a_clearing(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let [alpha, _] = ["alpha", "bravo\nRUN touch made-$((6 * 7))"].map(|prompt| rig.turn(&thread, prompt));
    rig.rewind(&thread, &alpha, "both");
    assert_eq!((bring_back(&mut rig, &thread), rig.sh("ls")), (thread.clone(), "made-42".into()));
    rig.call("thread/clear", json!({"threadId": thread}));
    bring_back(&mut rig, &thread);
    assert_eq!(rig.history(&thread, "charlie"), ["alpha", "bravo", "charlie"]);
    assert_heard(&rig, &[], &["- made-42"]);

    rig.call("thread/clear", json!({"threadId": thread}));
    assert_eq!(rig.history(&thread, "afresh"), ["afresh"]);
    assert_heard(&rig, &[], &["done: alpha", "made-42"]);
    let previous = bring_back(&mut rig, &thread);
    assert_eq!(rig.history(&previous, "delta"), ["alpha", "bravo", "charlie", "delta"]);
    assert_eq!(rig.history(&thread, "echo"), ["afresh", "echo"]);
}

fn a_summary_stands_for_its_turns_until_they_are_brought_back(mut rig: Rig) {
    let thread = rig.agent_thread("full");
    let [_, bravo, charlie] = ["alpha", "bravo", "charlie"].map(|prompt| rig.turn(&thread, prompt));
    // The instructions end the request, so their lines are the model's script.
    let summarize = |rig: &mut Rig, turn: &str, part: &str, script: &str| {
        let params = json!({"threadId": thread, "turnId": turn, "part": part, "instructions": format!("\n{script}")});
        rig.call("thread/summarize", params)["prompt"].take()
    };
    summarize(&mut rig, &charlie, "upToHere", "SAY dropped-gist");
    assert_heard(&rig, &["done: alpha", "done: bravo"], &["charlie"]);
    bring_back(&mut rig, &thread);
    let delta = rig.turn(&thread, "delta");
    assert_eq!(rig.model.prompts(), ["alpha", "bravo", "charlie", "delta"]);
    assert_heard(&rig, &[], &["dropped-gist", "Summarize this"]);

    assert_eq!(summarize(&mut rig, &delta, "fromHere", "SAY late-gist"), "delta");
    assert_heard(&rig, &["done: delta"], &[]);
    assert_eq!(rig.history(&thread, "echo"), ["alpha", "bravo", "charlie", "echo"]);
    assert_heard(&rig, &["late-gist"], &["done: delta", "Summarize the last"]);

    summarize(&mut rig, &bravo, "upToHere", "SAY early-gist");
    rig.turn(&thread, "foxtrot");
    assert_eq!(rig.history(&thread, "golf"), ["foxtrot", "golf"]);
    assert_heard(&rig, &["done: bravo", "late-gist", "done: echo"], &["done: alpha", "done: delta"]);
    assert_eq!(rig.model.heard().matches("early-gist").count(), 1);

    // In a fork, it stands for the fork's own copies of the turns.
    let golf = rig.latest(&thread)["id"].take();
    let forked = rig.call("thread/fork", json!({"threadId": thread, "turnId": golf}))["turns"].take();
    let mut summaries = forked.as_array().unwrap().iter().map(|turn| &turn["covered"]);
    assert_eq!(summaries.find(|covered| covered["part"] == "upToHere").unwrap()["lastTurnId"], forked[0]["id"]);
}
