//! What only the tests of Claude Code need of a [`Rig`].

use std::path::PathBuf;

use respool_test_support::Cli;
pub use respool_test_support::{ENDLESS, Rig, call, text};
use serde_json::{Value, json};

pub const UNTIL_GO: &str = "until [ -e ../go ]; do sleep 0.05; done";

pub fn rig() -> Rig {
    crate::rig(Cli::Claude)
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

/// A step that writes `new` to a file in the project.
pub fn write(rig: &Rig, file: &str) -> String {
    call("Write", json!({"file_path": rig.folder.join(file), "content": "new\n"}))
}

#[track_caller]
pub fn configure(rig: &mut Rig, thread: &str, mut options: Value) {
    options["threadId"] = thread.into();
    rig.call("thread/configure", options);
}

/// A setting that runs `command` on each of the user's messages.
pub fn prompt_hook(command: &str) -> Value {
    json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}})
}
