//! Keeping Claude Code to a thread's [`Access`].
//!
//! Its permission modes alone do not: in plan mode it runs whatever the user's settings allow, and it refuses to skip
//! permissions as root. So it is made to ask, and Respool answers where the user is not to be asked.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::cli::{CallError, Cli};
use super::tools::{PLAN, QUESTION, READING};
use super::wire::Call;
use crate::{Access, ToolServer, environment};

/// The source that the program gives for the rules that Respool passes to it.
pub const OWN_RULES: &str = "flagSettings";
const PLANS_ONLY: &str = "This thread is in plan mode, where nothing may be changed. Describe the change instead.";

pub enum Verdict {
    Allow,
    /// Holds the reason, for the model.
    Deny(&'static str),
    AskUser,
}

/// The program's permission mode.
pub fn mode(access: Access) -> &'static str {
    match access {
        Access::Plan => "plan",
        Access::Ask => "default",
        Access::Edit | Access::Reviewed | Access::Full => "acceptEdits",
    }
}

/// The points at which the program waits for Respool. They cannot be changed later, so they serve every mode.
pub fn hooks() -> Value {
    let timeout = ToolServer::TIMEOUT.as_secs();
    let hook = |name: &str| json!([{"hookCallbackIds": [name], "timeout": timeout, "onFailure": "block"}]);
    json!({"UserPromptSubmit": hook("prompt"), "PreToolUse": hook("tool")})
}

/// Answers the hook before a tool. Edits must ask even in a subagent with a mode of its own, as must making a worktree.
pub fn guard(access: Access, call: &Call) -> Value {
    let changes = call.edits() || call.name == "EnterWorktree" || call.field("isolation").is_some();
    if changes && is_strict(access) { hook_decision("ask") } else { json!({}) }
}

pub fn hook_decision(decision: &str) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision}})
}

/// The settings that keep the program to `access`, with the rules that the user has `granted` in this thread.
///
/// In the strict modes, each rule of the user's settings that allows a change is overridden with one that asks.
pub async fn settings(cli: &mut Cli, access: Access, mut granted: Vec<String>) -> Result<Value, CallError> {
    if !is_strict(access) {
        return Ok(json!({"permissions": {"allow": granted}, "sandbox": null}));
    }
    granted.retain(|rule| access != Access::Plan || only_reads(rule));
    let listed = cli.call(json!({"subtype": "list_permission_rules"})).await?.response;
    let overridden: Vec<&str> = match listed["state"]["rules"].as_array() {
        Some(rules) => rules
            .iter()
            .filter(|rule| rule["behavior"] == "allow" && rule["source"] != OWN_RULES)
            .filter_map(|rule| rule["rule"].as_str())
            .filter(|rule| !only_reads(rule))
            .collect(),
        // A version that cannot list its rules asks before every command.
        None => vec!["Bash"],
    };
    Ok(json!({"permissions": {"allow": granted, "ask": overridden}, "sandbox": {"autoAllowBashIfSandboxed": false}}))
}

/// Decides a call that the program asks about.
pub fn decide(access: Access, call: &Call, own: Option<&ToolServer>) -> Verdict {
    match (access, call.name.as_str()) {
        (_, QUESTION) => Verdict::AskUser,
        (Access::Full, _) => Verdict::Allow,
        (_, name) if own.is_some_and(|server| server.has_tool(name)) => Verdict::Allow,
        _ if writes_plan_file(call) => Verdict::Allow,
        (Access::Plan, name) if name != PLAN && !READING.contains(&name) => Verdict::Deny(PLANS_ONLY),
        _ => Verdict::AskUser,
    }
}

pub fn allow(call: &Call) -> Value {
    json!({"behavior": "allow", "updatedInput": call.input})
}

pub fn deny(reason: &str) -> Value {
    json!({"behavior": "deny", "message": reason})
}

/// Where the program keeps its settings, unless a script that wraps it says otherwise.
pub fn settings_folder() -> Option<PathBuf> {
    environment::variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".claude")))
}

fn is_strict(access: Access) -> bool {
    matches!(access, Access::Plan | Access::Ask)
}

fn only_reads(rule: &str) -> bool {
    READING.contains(&rule.split_once('(').map_or(rule, |(tool, _)| tool))
}

/// The program drafts its plan in a file among its own settings.
fn writes_plan_file(call: &Call) -> bool {
    let (Some(settings), Some(file)) = (settings_folder(), call.field("file_path")) else { return false };
    call.edits() && file.ends_with(".md") && Path::new(file).parent() == Some(&settings.join("plans"))
}
