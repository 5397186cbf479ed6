//! Keeping Claude Code to a thread's [`Access`].
//!
//! Its permission modes alone do not: in plan mode it runs whatever the user's settings allow, and it refuses to skip
//! permissions as root. So it is made to ask, and Respool answers where the user is not to be asked.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::tools::{PLAN, QUESTION, READING, reach};
use super::wire::{Ask, Call};
use crate::{Access, Options, Reach, ToolServer, environment};

/// The source that the program gives for the rules that Respool passes to it.
pub const OWN_RULES: &str = "flagSettings";
/// The reason that Respool's own hook gives for making the program ask.
pub const OWN_HOOK: &str = "This thread's access asks about changes.";
/// Checkpoints hold the thread's folder, and these would take the work elsewhere.
pub const LEAVES_FOLDER: &str = "EnterWorktree";
const STAY: &str = "All work must stay in this thread's folder, so no other worktree can be used. Do it in place, and \
                    give subagents no isolation.";
const PLANS_ONLY: &str = "This thread is in plan mode, where nothing may be changed. Describe the change instead.";

pub enum Verdict {
    Allow,
    /// Holds the reason, for the model.
    Deny(String),
    AskUser,
}

/// The program's permission mode.
pub fn mode(access: Access) -> &'static str {
    match access {
        Access::Plan => "plan",
        Access::Ask => "default",
        Access::Edit | Access::Full => "acceptEdits",
        Access::Reviewed => "auto",
    }
}

/// The access that the program has taken by itself, if `reported` is not the mode of `access`.
pub fn changed(access: Access, reported: &str) -> Option<Access> {
    Access::ALL.into_iter().find(|&other| mode(other) == reported).filter(|_| mode(access) != reported)
}

/// Why the user's or their company's `settings` rule full access out, if they do.
pub fn ban_on_full(settings: &Value) -> Option<&'static str> {
    (settings["permissions"]["disableBypassPermissionsMode"] == "disable")
        .then_some("Claude Code's settings forbid skipping its approvals (disableBypassPermissionsMode).")
}

/// The points at which the program waits for Respool. They cannot be changed later, so they serve every mode.
pub fn hooks() -> Value {
    let timeout = ToolServer::TIMEOUT.as_secs();
    let hook = |name: &str| json!([{"hookCallbackIds": [name], "timeout": timeout, "onFailure": "block"}]);
    json!({"UserPromptSubmit": hook("prompt"), "PreToolUse": hook("tool")})
}

/// Answers the hook before a tool.
///
/// Edits must ask even in a subagent with a mode of its own. What a hook allows, the program asks about only where it
/// would in its own freest mode, or for a sensitive file.
pub fn admit(access: Access, call: &Call, folder: &Path) -> Value {
    let is_in_a_worktree = call.cwd.as_ref().is_some_and(|cwd| worktrees_in(cwd) > worktrees_in(folder));
    match access {
        _ if call.field("isolation") == Some("worktree") => hook_decision("deny", STAY),
        // A subagent whose own settings isolate it. The main agent gets there only by `cd`, and must be able to leave.
        _ if is_in_a_worktree && call.agent_id.is_some() && reach(call) != Reach::Nothing => {
            hook_decision("deny", STAY)
        }
        Access::Plan | Access::Ask if call.edits() || call.field("isolation").is_some() => {
            hook_decision("ask", OWN_HOOK)
        }
        Access::Full if ![QUESTION, PLAN].contains(&call.name.as_str()) => hook_decision("allow", ""),
        _ => json!({}),
    }
}

pub fn hook_decision(decision: &str, reason: &str) -> Value {
    let output =
        json!({"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason});
    json!({"hookSpecificOutput": output})
}

/// The settings that keep the program to `access`, with the rules that the user has `granted` in this thread.
///
/// In the strict modes, each of the user's `rules` that allows a change is overridden with one that asks.
pub fn settings(rules: Option<&Vec<Value>>, access: Access, mut granted: Vec<String>) -> Value {
    if !matches!(access, Access::Plan | Access::Ask) {
        return json!({"permissions": {"allow": granted}, "sandbox": null});
    }
    granted.retain(|rule| access != Access::Plan || only_reads(rule));
    let overridden: Vec<&str> = match rules {
        Some(rules) => rules
            .iter()
            .filter(|rule| rule["behavior"] == "allow" && rule["source"] != OWN_RULES)
            .filter_map(|rule| rule["rule"].as_str())
            .filter(|rule| !only_reads(rule))
            .collect(),
        // A version that cannot list its rules asks before every command.
        None => vec!["Bash"],
    };
    json!({"permissions": {"allow": granted, "ask": overridden}, "sandbox": {"autoAllowBashIfSandboxed": false}})
}

/// Decides a call that the program asks about.
pub fn decide(options: &Options, Ask { call, warning, .. }: &Ask, own: Option<&ToolServer>) -> Verdict {
    match (options.access, call.name.as_str(), warning) {
        (_, QUESTION, _) => Verdict::AskUser,
        (_, name, _) if own.is_some_and(|server| server.has_tool(name)) => Verdict::Allow,
        _ if writes_plan_file(call) => Verdict::Allow,
        (Access::Plan, name, _) if name != PLAN && !READING.contains(&name) => Verdict::Deny(PLANS_ONLY.into()),
        (_, _, Some(warning)) if options.never_asks() => Verdict::Deny(format!(
            "{warning}\nThis needs the user's approval, and nobody is there to give it. Do not try to do the same in \
             another way."
        )),
        (Access::Full, _, None) => Verdict::Allow,
        _ if options.never_asks() => Verdict::Allow,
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

/// How many of the program's own worktrees the path leads through.
fn worktrees_in(path: &Path) -> usize {
    path.ancestors().filter(|above| above.ends_with(".claude/worktrees")).count()
}

fn only_reads(rule: &str) -> bool {
    READING.contains(&rule.split_once('(').map_or(rule, |(tool, _)| tool))
}

/// The program drafts its plan in a file among its own settings.
fn writes_plan_file(call: &Call) -> bool {
    let (Some(settings), Some(file)) = (settings_folder(), call.field("file_path")) else { return false };
    call.edits() && file.ends_with(".md") && Path::new(file).parent() == Some(&settings.join("plans"))
}
