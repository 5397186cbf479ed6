//! Wording Claude Code's tool calls for people.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::edits::{self, Before};
use super::wire::Call;
use crate::text::{self, fields, plain};
use crate::{Format, Reach, Todo, TodoState};

pub const QUESTION: &str = "AskUserQuestion";
pub const PLAN: &str = "ExitPlanMode";
pub const TODOS: &str = "TodoWrite";
pub const READING: [&str; 5] = ["Read", "Glob", "Grep", "WebFetch", "WebSearch"];
/// The other tools that change no file of the project.
const BOOKKEEPING: [&str; 10] = [
    QUESTION,
    PLAN,
    TODOS,
    "EnterPlanMode",
    "ToolSearch",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskUpdate",
];
/// The fields that say most about a call, best first.
const SUMMARY_FIELDS: [&str; 8] = ["command", "pattern", "url", "query", "skill", "description", "subject", "plan"];
const NO_PLAN: &str = "Claude Code wrote no plan of its own, so this is about what it said above.";

/// Questions, plans and to-do lists are shown in forms of their own.
pub fn has_item(call: &Call) -> bool {
    ![QUESTION, PLAN, TODOS].contains(&call.name.as_str())
}

pub fn reach(call: &Call) -> Reach {
    match call.name.as_str() {
        _ if call.edits() => Reach::of_edit(call.file().as_slice()),
        name if READING.contains(&name) || BOOKKEEPING.contains(&name) => Reach::Nothing,
        _ => Reach::Anything,
    }
}

/// What an edit tool changes, or the files in the `memory` folder that a command names.
pub fn named_files(call: &Call, memory: Option<&Path>) -> Vec<PathBuf> {
    if call.edits() {
        return Vec::from_iter(call.file().map(PathBuf::from));
    }
    let (Some(memory), Some(command)) = (memory, call.field("command")) else { return Vec::new() };
    let path = |word: &str| match (word.strip_prefix("~/").or(word.strip_prefix("$HOME/")), std::env::home_dir()) {
        (Some(in_home), Some(home)) => home.join(in_home),
        _ => PathBuf::from(word),
    };
    let words = shlex::Shlex::new(command).map(|word| path(word.trim_matches(['>', ';'])));
    words.filter(|file| file.starts_with(memory) && file != memory).collect()
}

pub fn name(call: &Call) -> String {
    if call.agent_id.is_some() { format!("Subagent: {}", call.name) } else { call.name.clone() }
}

pub fn summary(call: &Call, folder: &Path) -> String {
    let any_text = || call.input.as_object()?.values().find_map(Value::as_str);
    let summary_field = || SUMMARY_FIELDS.iter().find_map(|name| call.field(name));
    text::one_line(file(call, folder).or_else(summary_field).or_else(any_text).unwrap_or_default())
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
pub fn input(call: &Call, folder: &Path, before: &Before) -> (String, Format) {
    let worded = match call.name.as_str() {
        "Bash" => call.field("command").map(|command| (command.into(), Format::Text)),
        PLAN => Some((call.field("plan").unwrap_or(NO_PLAN).into(), Format::Plan)),
        _ => edits::diff(call, folder, before).map(|diff| (diff, Format::Diff)),
    };
    worded.unwrap_or_else(|| (fields(&call.input), Format::Text))
}

/// The list that a [`TODOS`] call sets.
pub fn todos(call: &Call) -> Vec<Todo> {
    let todo = |todo: &Value| Todo {
        text: text::one_line(&plain(&todo["content"])),
        state: match todo["status"].as_str() {
            Some("completed") => TodoState::Done,
            Some("in_progress") => TodoState::Active,
            _ => TodoState::Pending,
        },
    };
    call.input["todos"].as_array().into_iter().flatten().map(todo).collect()
}

/// The file that the call is about, relative to `folder` if it is inside.
fn file<'a>(call: &'a Call, folder: &Path) -> Option<&'a str> {
    Some(text::relative(call.file()?, folder))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_known_tools_have_a_narrow_reach() {
        for (name, input, expected) in [
            ("Write", json!({"file_path": "a"}), Reach::NamedFiles),
            ("NotebookEdit", json!({"notebook_path": "a"}), Reach::NamedFiles),
            ("Edit", json!({}), Reach::Anything),
            ("Read", json!({"file_path": "a"}), Reach::Nothing),
            (QUESTION, json!({}), Reach::Nothing),
            ("Bash", json!({"command": "ls"}), Reach::Anything),
            ("mcp__files__Read", json!({"file_path": "a"}), Reach::Anything),
        ] {
            assert_eq!(
                reach(&Call { id: "1".into(), name: name.into(), input, agent_id: None, cwd: None }),
                expected,
                "{name}"
            );
        }
    }
}
