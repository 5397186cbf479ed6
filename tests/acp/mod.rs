//! The ACP client: against the real OpenCode, and against a scripted peer in place of Cursor and other agents.

#![cfg(target_os = "linux")]

mod cursor;
mod custom;
mod opencode;
mod opencode_set_up;
mod peer;

use respool_test_support::{Cli, Rig};
use serde_json::{Value, json};

fn rig() -> Rig {
    crate::rig(Cli::OpenCode)
}

/// Answers the thread's next request, of either kind.
#[track_caller]
fn respond(rig: &mut Rig, thread: &str, mut answer: Value) {
    answer["requestId"] = rig.notification("request/opened", |opened| opened["threadId"] == thread)["requestId"].take();
    rig.call("request/answer", answer);
}

#[track_caller]
fn configure(rig: &mut Rig, thread: &str, option: &str, value: Value) {
    rig.call("thread/configure", json!({"threadId": thread, option: value}));
}
