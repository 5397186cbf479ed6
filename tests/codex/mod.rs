//! What is particular to Codex, run against the real program on both sides of its version gate.

#![cfg(target_os = "linux")]

mod access;
mod background;
mod cutting;
mod failures;
mod mcp;
mod steps;
mod turns;

use std::fs;

use respool_test_support::{Rig, call, wait_for};
use serde_json::{Value, json};

/// Rewrites the user's `config.toml`.
fn configure(rig: &Rig, change: impl FnOnce(String) -> String) {
    let config = fs::read_to_string(rig.home.join(".codex/config.toml")).unwrap();
    rig.write_in_home(".codex/config.toml", &change(config));
}

/// A step that leaves its command running.
fn in_background(command: &str) -> String {
    call("exec_command", json!({"cmd": command, "yield_time_ms": 250}))
}

/// Answers the next questions, and returns them.
#[track_caller]
fn answer_questions(rig: &mut Rig, thread: &str, answers: Value) -> Value {
    let id = rig.notification("request/opened", |opened| opened["threadId"] == thread)["requestId"].take();
    let mut item = wait_for("the questions", || rig.items(thread, "questions").pop());
    rig.call("request/answer", json!({"requestId": id, "allow": true, "answers": answers}));
    item["questions"].take()
}
