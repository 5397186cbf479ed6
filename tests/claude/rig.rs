//! What only the tests of Claude Code need of a [`Rig`].

use std::path::PathBuf;

use respool_test_support::Cli;
pub use respool_test_support::{ENDLESS, Rig, call, text};
use serde_json::{Value, json};

pub fn rig() -> Rig {
    Rig::new(env!("CARGO_BIN_EXE_respool"), Cli::Claude)
}

/// Writes the user's own Claude Code settings.
pub fn settings(rig: &Rig, settings: Value) {
    rig.write_in_home(".claude/settings.json", &settings.to_string());
}

/// Claude Code's own records of its conversations.
pub fn session_files(rig: &Rig) -> Vec<PathBuf> {
    rig.sh("ls ~/.claude/projects/*/*.jsonl").lines().map(PathBuf::from).collect()
}

/// A step that runs a command as a background task named `job`.
pub fn in_background(command: &str) -> String {
    call("Bash", json!({"command": command, "description": "job", "run_in_background": true}))
}

/// A step that gives a subagent in the background this script.
pub fn subagent(script: &str) -> String {
    call("Agent", json!({"description": "helper", "subagent_type": "general-purpose", "prompt": script}))
}
