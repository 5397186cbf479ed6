//! Wording Claude Code's tool calls for people.

use std::path::Path;

use serde_json::Value;

use super::wire::Call;
use crate::text::{self, fields, plain};

pub const QUESTION: &str = "AskUserQuestion";
pub const PLAN: &str = "ExitPlanMode";
pub const EDITING: [&str; 4] = ["Edit", "MultiEdit", "NotebookEdit", "Write"];
/// The fields that say most about a call, best first.
const TELLING: [&str; 7] = ["command", "pattern", "url", "query", "skill", "description", "subject"];

pub fn summary(call: &Call, folder: &Path) -> String {
    let any_text = || call.input.as_object()?.values().find_map(Value::as_str);
    let telling = || TELLING.iter().find_map(|name| call.field(name));
    text::one_line(file(call, folder).or_else(telling).or_else(any_text).unwrap_or_default())
}

/// The question that an approval asks.
pub fn title(call: &Call, folder: &Path) -> String {
    let question = match (call.name.as_str(), file(call, folder)) {
        ("Bash", _) if call.input["dangerouslyDisableSandbox"] == true => {
            "Run this command outside the sandbox?".into()
        }
        ("Bash", _) if call.input["run_in_background"] == true => "Run this command in the background?".into(),
        ("Bash", _) => "Run this command?".into(),
        (PLAN, _) => "Go ahead with this plan?".into(),
        (name @ ("Read" | "Write" | "Edit"), Some(file)) => format!("{name} {file}?"),
        (name, _) => format!("Use {name}?"),
    };
    if call.agent_id.is_some() { format!("A subagent asks: {question}") } else { question }
}

/// Exactly what the call would run or change.
pub fn input(call: &Call) -> String {
    let worded = || match call.name.as_str() {
        "Bash" => Some(call.field("command")?.to_owned()),
        PLAN => Some(call.field("plan").unwrap_or_default().to_owned()),
        "Write" => Some(format!("{}\n{}", call.field("file_path")?, marked('+', call.field("content")?))),
        "Edit" => {
            let scope = if call.input["replace_all"] == true { " (every occurrence)" } else { "" };
            let (old, new) = (marked('-', call.field("old_string")?), marked('+', call.field("new_string")?));
            Some(format!("{}{scope}\n{old}{new}", call.field("file_path")?))
        }
        _ => None,
    };
    worded().unwrap_or_else(|| fields(&call.input))
}

/// The questions of a [`QUESTION`] call, in Markdown.
pub fn questions(call: &Call) -> String {
    let mut markdown = String::new();
    for question in call.input["questions"].as_array().into_iter().flatten() {
        let hint = if question["multiSelect"] == true { " (choose any)" } else { "" };
        markdown += &format!("**{}**{hint}\n\n", plain(&question["question"]).trim());
        for option in question["options"].as_array().into_iter().flatten() {
            markdown += &format!("- {}: {}\n", plain(&option["label"]), plain(&option["description"]));
        }
        markdown += "\n";
    }
    markdown.trim_end().into()
}

/// The file that the call is about, relative to `folder` if it is inside.
fn file<'a>(call: &'a Call, folder: &Path) -> Option<&'a str> {
    let file = call.field("file_path").or_else(|| call.field("notebook_path"))?;
    Some(text::relative(file, folder))
}

fn marked(sign: char, text: &str) -> String {
    text.lines().map(|line| format!("{sign} {line}\n")).collect()
}
