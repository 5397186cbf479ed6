//! The product from outside, through `respool serve`, on real folders.

#![cfg(target_os = "linux")]

mod bad_input;
mod changes;
mod composing;
mod crashes;
mod fidelity;
mod full_disk;
mod limits;
mod protocol;
mod refusals;
mod reports;
mod rewind;
mod shared_folders;
mod slate;
mod thread_list;
mod turns;
mod undo;
mod worktrees;

use std::fs;

use respool_test_support::{Lab, Refusal, wait_until};
use serde_json::{Value, json};

/// A lab whose project is a repository with `a` and `b` committed, each holding "1".
fn repository() -> Lab {
    let lab = empty_lab();
    lab.sh("git init -q; echo 1 >a; echo 1 >b; git add .; git commit -qm start");
    lab
}

fn empty_lab() -> Lab {
    Lab::new(env!("CARGO_BIN_EXE_respool"))
}

/// A thread whose first turn changes nothing and whose second is `change`. Returns the thread and its first turn.
fn two_turns(lab: &mut Lab, change: &str) -> (String, String) {
    let thread = lab.thread();
    let first = lab.turn(&thread, "true");
    lab.turn(&thread, change);
    (thread, first)
}

/// Starts a turn, and returns once it runs. It goes on until [`release`].
fn hold(lab: &mut Lab, thread: &str) -> String {
    let (running, gate) = (lab.root.join(format!("running-{thread}")), lab.root.join(format!("gate-{thread}")));
    let _ = fs::remove_file(&running);
    let script = format!("touch {running:?}; until rm {gate:?} 2>/dev/null; do sleep 0.02; done");
    let turn = lab.start(thread, &script);
    wait_until("the held turn to run", || running.exists());
    turn
}

fn release(lab: &mut Lab, thread: &str, turn: &str) {
    fs::write(lab.root.join(format!("gate-{thread}")), "").unwrap();
    assert_eq!(lab.finish(turn), "completed");
}

fn at(thread: &str, turn: &str, scope: &str) -> Value {
    json!({"threadId": thread, "turnId": turn, "scope": scope})
}

fn of(thread: &str) -> Value {
    json!({"threadId": thread})
}

/// One field of each element.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|element| element[field].clone()).collect()
}

fn prompts(lab: &mut Lab, thread: &str) -> Value {
    each(&lab.read(thread)["turns"], "prompt")
}

fn write_slate(lab: &mut Lab, thread: &str, text: &str) {
    lab.call("slate/write", json!({"threadId": thread, "blocks": [{"id": "n", "type": "markdown", "text": text}]}));
}

fn slate(lab: &mut Lab, thread: &str) -> Value {
    each(&lab.call("slate/read", of(thread))["blocks"], "text")
}

/// Checks the refusal's code, and that the call changed neither the files, nor the turns, nor the slate.
#[track_caller]
fn refused(lab: &mut Lab, method: &str, params: Value, code: &str) -> String {
    let thread = params["threadId"].as_str().unwrap().to_owned();
    let state = |lab: &mut Lab| (lab.files(), prompts(lab, &thread), slate(lab, &thread));
    let before = state(lab);
    let Refusal { code: given, message } = lab.refusal(method, params);
    assert_eq!(given, code, "{message}");
    assert_eq!(state(lab), before, "a refusal changed something");
    message
}

#[track_caller]
fn assert_says(text: impl ToString, words: &[&str]) {
    let text = text.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{text:?} does not say all of {words:?}");
}
