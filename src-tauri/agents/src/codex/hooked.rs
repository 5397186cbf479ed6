//! The commands that Codex has told the hook of. One that its sandbox refuses at once gets no item of Codex's, though it
//! may have changed files by then.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::tools;
use crate::json::string;

pub const UNREPORTED: &str =
    "Codex gave no output for this command. That happens when its sandbox, a rule or a hook refuses something at once.";

/// Each command by its call's id, from when the hook is called until Codex says that it has answered.
#[derive(Clone, Default)]
pub struct Hooked(Arc<Mutex<HashMap<String, String>>>);

impl Hooked {
    pub fn add(&self, hook: &Value) {
        if hook["tool"] == "Bash" {
            self.0.lock().insert(string(&hook["id"]).into(), string(&hook["input"]["command"]).into());
        }
    }

    /// The item that Codex would begin for the call that this `run` of a hook was for.
    pub fn take_item(&self, run: &Value) -> Option<Value> {
        let id = string(&run["id"]).rsplit(':').next().filter(|_| run["source"] == tools::OWN_HOOK)?;
        let command = self.0.lock().remove(id)?;
        Some(json!({"type": "commandExecution", "id": id, "command": command, "status": "inProgress"}))
    }
}
