//! What is particular to Codex, run against the real program on both sides of its version gate.

#![cfg(target_os = "linux")]

mod access;
mod background;
mod cutting;
mod failures;
mod mcp;
mod old_records;
mod policy;
mod steps;
mod turns;

use std::fs;

use respool_test_support::{Rig, call};
use serde_json::json;

/// Rewrites the user's `config.toml`.
fn configure(rig: &Rig, change: impl FnOnce(String) -> String) {
    let config = fs::read_to_string(rig.home.join(".codex/config.toml")).unwrap();
    rig.write_in_home(".codex/config.toml", &change(config));
}

/// A step that leaves its command running.
fn in_background(command: &str) -> String {
    call("exec_command", json!({"cmd": command, "yield_time_ms": 250}))
}
