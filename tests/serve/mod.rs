//! The product from outside, through `respool serve`, on real folders.

#![cfg(target_os = "linux")]

mod attempts;
mod away;
mod bad_input;
mod bisect;
mod blame;
mod bring_back;
mod bring_in;
mod changes;
mod changes_against_git;
mod composing;
mod costs;
mod crashes;
mod diffs;
mod discard;
mod environment;
mod fidelity;
mod forks;
mod full_disk;
mod history;
mod holds;
mod ignore_rules;
mod limits;
mod long_output;
mod model;
mod own_changes;
mod pins;
mod processes;
mod projects;
mod protocol;
mod pull_requests;
mod refusal_order;
mod refusals;
mod releases;
mod reports;
mod rewind;
mod selection;
mod shared_folders;
mod ship;
mod slate;
mod stopping;
mod take_back;
mod terminals;
mod thread_list;
mod turns;
mod undo;
mod undo_edit;
mod viewer;
mod ways_to_lose;
mod worktree_making;
mod worktrees;

use std::fs;

use respool_test_support::{Lab, Refusal, wait_until};
use serde_json::{Value, json};

use crate::running::*;

/// The calls that preview and apply each way back.
const REWIND: [&str; 2] = ["rewind/preview", "rewind/apply"];
const UNDO: [&str; 2] = ["rewind/previewUndo", "rewind/undo"];
const BRING_BACK: [&str; 2] = ["rewind/previewBringBack", "rewind/bringBack"];
const RESTORE: [&str; 2] = ["restore/preview", "restore/apply"];
const BRING_IN: [&str; 2] = ["worktree/previewBringIn", "worktree/bringIn"];

/// A lab whose project is a repository with `a` and `b` committed, each holding "1".
fn repository() -> Lab {
    let lab = empty_lab();
    lab.sh("git init -q; echo 1 >a; echo 1 >b; git add .; git commit -qm start");
    lab
}

fn empty_lab() -> Lab {
    crate::lab()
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

fn add_hook(lab: &Lab, name: &str, script: &str) {
    lab.sh(&format!("cat >.git/hooks/{name} <<'END'\n#!/bin/sh\n{script}\nEND\nchmod +x .git/hooks/{name}"));
}

fn at(thread: &str, turn: &str, scope: &str) -> Value {
    json!({"threadId": thread, "turnId": turn, "scope": scope})
}

fn of(thread: &str) -> Value {
    json!({"threadId": thread})
}

/// `params` with these added or replaced.
fn with(mut params: Value, extra: Value) -> Value {
    params.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    params
}

/// A rewind of only the thread's own changes.
fn own(thread: &str, turn: &str, scope: &str) -> Value {
    with(at(thread, turn, scope), json!({"ownChangesOnly": true}))
}

fn id_of(thing: &Value) -> String {
    thing["id"].as_str().unwrap().to_owned()
}

/// Previews a call, applies it with the preview's id, and checks that the two say the same.
#[track_caller]
fn as_previewed(lab: &mut Lab, [preview, apply]: [&str; 2], params: Value) -> Value {
    let files = lab.files();
    let promised = lab.call(preview, params.clone());
    assert_eq!(lab.files(), files, "a preview moved files");
    assert_eq!(lab.call(apply, with(params, json!({"previewId": promised["previewId"]}))), promised);
    promised
}

/// The named checkpoints and saved states of the thread's folder, oldest first.
fn states(lab: &mut Lab, thread: &str) -> Vec<Value> {
    lab.call("history/read", of(thread))["states"].as_array().unwrap().clone()
}

/// The id of a Shell turn's one step.
fn step_of(lab: &mut Lab, thread: &str, turn: &str) -> String {
    id_of(&lab.call("history/steps", json!({"threadId": thread, "turnId": turn}))["steps"][0])
}

/// The lines of a file in the project, with a space between them.
#[track_caller]
fn lines(lab: &Lab, path: &str) -> String {
    lab.text(path).unwrap().replace('\n', " ")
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
