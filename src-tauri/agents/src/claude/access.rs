//! Keeping Claude Code to a thread's [`Access`].
//!
//! Its permission modes alone do not: in plan mode it runs whatever the user's settings allow, and it refuses to skip
//! permissions as root. So it is made to ask, and Respool answers where the user is not to be asked.

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::cli::Cli;
use super::tools::{self, EDITING, PLAN, QUESTION};
use super::wire::Call;
use crate::Access;
use crate::process::Exit;

const READING: [&str; 5] = ["Read", "Glob", "Grep", "WebFetch", "WebSearch"];
/// In seconds, and just under the most that the program's timers can hold.
const HOOK_TIMEOUT: u64 = 24 * 24 * 60 * 60;

const PLANS_ONLY: &str = "This thread is in plan mode, where nothing may be changed. Describe the change instead.";
const QUESTION_SHOWN: &str =
    "The user has been shown these questions and will answer in their next message. End your turn now, in a few words.";
const PLAN_SHOWN: &str = "The user has been shown this plan. This thread only plans, so do not carry the plan out. End \
                          your turn now, in a few words.";

pub enum Verdict {
    Allow,
    /// Holds the reason, for the model.
    Deny(&'static str),
    AskUser,
    /// The call is really a message to the user: show `reply`, and deny the call with `reason`.
    Relay {
        reply: String,
        notice: &'static str,
        reason: &'static str,
    },
}

pub fn arguments(access: Access) -> [String; 4] {
    let mode = match access {
        Access::Plan => "plan",
        Access::Ask => "default",
        Access::Edit | Access::Full => "acceptEdits",
    };
    let mut settings = json!({
        // Otherwise a classifier, not the host, decides which commands run while planning.
        "useAutoModeDuringPlan": false,
        // Otherwise starting the program deletes the conversations of threads that have rested for a month.
        "cleanupPeriodDays": 3650,
    });
    if is_strict(access) {
        settings["sandbox"] = json!({"autoAllowBashIfSandboxed": false});
    }
    ["--permission-mode".into(), mode.into(), "--settings".into(), settings.to_string()]
}

/// The points at which the program waits for Respool.
pub fn hooks(access: Access) -> Value {
    let hook = |name: &str| json!([{"hookCallbackIds": [name], "timeout": HOOK_TIMEOUT, "onFailure": "block"}]);
    let mut hooks = json!({"UserPromptSubmit": hook("prompt")});
    if is_strict(access) {
        hooks["PreToolUse"] = hook("tool");
    }
    hooks
}

/// Answers the hook before a tool. Edits must ask even in a subagent with a mode of its own, as must making a worktree.
pub fn guard(call: &Call) -> Value {
    if EDITING.contains(&&*call.name) || call.name == "EnterWorktree" || call.field("isolation").is_some() {
        json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}})
    } else {
        json!({})
    }
}

/// Overrides each rule that allows a change with one that asks. The settings can change, so this is for every turn.
pub async fn override_allow_rules(cli: &mut Cli, access: Access) -> Result<Result<(), String>, Exit> {
    if !is_strict(access) {
        return Ok(Ok(()));
    }
    let listed = cli.call(json!({"subtype": "list_permission_rules"})).await?.response;
    let rules: Vec<&str> = match listed["state"]["rules"].as_array() {
        Some(rules) => rules
            .iter()
            .filter(|rule| rule["behavior"] == "allow")
            .filter_map(|rule| rule["rule"].as_str())
            .filter(|rule| !READING.contains(&rule.split_once('(').map_or(rule, |(tool, _)| tool)))
            .collect(),
        // A version that cannot list its rules asks before every command.
        None => vec!["Bash"],
    };
    if rules.is_empty() {
        return Ok(Ok(()));
    }
    let applied = cli.call(json!({"subtype": "apply_flag_settings", "settings": {"permissions": {"ask": rules}}}));
    Ok(applied.await?.error.map_or(Ok(()), Err))
}

/// Decides a call that the program asks about.
pub fn decide(access: Access, call: &Call) -> Verdict {
    match (access, call.name.as_str()) {
        (_, QUESTION) => Verdict::Relay {
            reply: tools::questions(call),
            notice: "Claude Code asked a question. Answer it in your next message.",
            reason: QUESTION_SHOWN,
        },
        (Access::Plan, PLAN) => Verdict::Relay {
            reply: tools::input(call),
            notice: "This thread only plans. To carry the plan out, give it to a thread that may edit.",
            reason: PLAN_SHOWN,
        },
        (Access::Full, _) => Verdict::Allow,
        _ if writes_plan_file(call) => Verdict::Allow,
        (Access::Plan, name) if !READING.contains(&name) => Verdict::Deny(PLANS_ONLY),
        _ => Verdict::AskUser,
    }
}

pub fn allow(call: &Call) -> Value {
    json!({"behavior": "allow", "updatedInput": call.input})
}

pub fn deny(reason: &str) -> Value {
    json!({"behavior": "deny", "message": reason})
}

fn is_strict(access: Access) -> bool {
    matches!(access, Access::Plan | Access::Ask)
}

/// The program drafts its plan in a file among its own settings.
fn writes_plan_file(call: &Call) -> bool {
    let settings =
        env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".claude")));
    let (Some(settings), Some(file)) = (settings, call.field("file_path")) else { return false };
    EDITING.contains(&&*call.name) && file.ends_with(".md") && Path::new(file).parent() == Some(&settings.join("plans"))
}
