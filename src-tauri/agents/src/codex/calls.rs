//! Words Codex's tool calls for people.

use std::path::Path;

use serde_json::Value;

use crate::json::{each, string};
use crate::text::{self, fields, plain};
use crate::{Format, Item, ToolState};

/// The type given to a call that was read from a rollout, because Codex itself left it out.
pub const STORED: &str = "storedCall";

/// `None` if the item is no call, or one of an unknown sort. `ended` counts for those that have no status.
pub fn tool(item: &Value, folder: &Path, ended: bool) -> Option<Item> {
    let field = |name: &str| string(&item[name]).to_owned();
    let kind = string(&item["type"]);
    let (name, summary, input, output) = match kind {
        "commandExecution" => {
            let command = command(string(&item["command"]));
            ("Command".into(), command.clone(), command, command_output(item))
        }
        "fileChange" => ("Edit".into(), files(item, folder), diff(item, folder), String::new()),
        "mcpToolCall" => {
            let first_text = item["arguments"].as_object().and_then(|all| all.values().find_map(Value::as_str));
            let name = format!("{}: {}", field("server"), field("tool"));
            (name, first_text.unwrap_or_default().into(), fields(&item["arguments"]), mcp_output(item))
        }
        "webSearch" => {
            let summary = item["action"]["url"].as_str().map_or_else(|| field("query"), String::from);
            ("Web search".into(), summary, fields(&item["action"]), String::new())
        }
        "imageView" => {
            ("View image".into(), text::relative(&field("path"), folder).into(), field("path"), String::new())
        }
        "imageGeneration" => ("Make image".into(), field("revisedPrompt"), field("revisedPrompt"), field("savedPath")),
        "collabAgentToolCall" => {
            let states = item["agentsStates"].as_object().into_iter().flat_map(|states| states.values());
            let reports: Vec<_> = states.filter_map(|state| state["message"].as_str()).collect();
            let summary = item["prompt"].as_str().map_or_else(|| field("tool"), String::from);
            ("Subagent".into(), summary, field("prompt"), reports.join("\n\n"))
        }
        "subAgentActivity" => {
            ("Subagent".into(), format!("{} {}", field("agentPath"), field("kind")), String::new(), String::new())
        }
        "sleep" => ("Wait".into(), format!("{} s", item["durationMs"].as_u64()? / 1000), String::new(), String::new()),
        STORED => (field("name"), field("summary"), field("input"), field("output")),
        _ => return None,
    };
    let state = match string(&item["status"]) {
        "failed" | "declined" => ToolState::Failed,
        "interrupted" => ToolState::Interrupted,
        "inProgress" => ToolState::Running,
        _ if ended => ToolState::Done,
        _ => ToolState::Running,
    };
    let format = if kind == "fileChange" { Format::Diff } else { Format::Text };
    Some(Item::Tool { name, summary, input, format, output, state, styled: None, progress: Vec::new() })
}

/// The script inside Codex's `bash -lc '…'`. A shell that the model brought along stays in sight.
pub fn command(line: &str) -> String {
    let is_system_shell = |program: &str| {
        let shell = ["/bin/", "/usr/bin/", "/usr/local/bin/"].iter().find_map(|folder| program.strip_prefix(folder));
        matches!(shell, Some("bash" | "zsh" | "sh"))
    };
    match shlex::split(line).as_deref() {
        Some([program, flag, script]) if is_system_shell(program) && (flag == "-lc" || flag == "-c") => script.clone(),
        _ => line.into(),
    }
}

fn command_output(item: &Value) -> String {
    let output = string(&item["aggregatedOutput"]);
    match item["exitCode"].as_i64() {
        Some(code @ 1..) => {
            format!("{}\n[exited with status {code}]", output.trim_end()).trim_start_matches('\n').into()
        }
        _ => output.into(),
    }
}

/// The text of a message or a result, with a word in place of each other part.
pub fn content(holder: &Value) -> String {
    let part =
        |part: &Value| part["text"].as_str().map_or_else(|| format!("[{}]", string(&part["type"])), String::from);
    each(&holder["content"]).map(part).collect::<Vec<_>>().join("\n")
}

fn mcp_output(item: &Value) -> String {
    let content = content(&item["result"]);
    match item["error"]["message"].as_str() {
        Some(error) => error.into(),
        None if content.is_empty() => plain(&item["result"]["structuredContent"]),
        None => content,
    }
}

fn files(item: &Value, folder: &Path) -> String {
    each(&item["changes"]).map(|change| text::relative(string(&change["path"]), folder)).collect::<Vec<_>>().join(", ")
}

/// Codex gives a new or removed file's whole text, and only the hunks of a changed one.
fn diff(item: &Value, folder: &Path) -> String {
    let of_change = |change: &Value| {
        let (file, body) = (text::relative(string(&change["path"]), folder), string(&change["diff"]));
        match (string(&change["kind"]["type"]), change["kind"]["move_path"].as_str()) {
            ("add", _) => text::diff(file, None, Some(body)),
            ("delete", _) => text::diff(file, Some(body), None),
            (_, None) => format!("--- {file}\n+++ {file}\n{body}"),
            (_, Some(moved)) => {
                let hunks = body.strip_suffix(&format!("\n\nMoved to: {moved}")).unwrap_or(body);
                format!("--- {file}\n+++ {}\n{hunks}", text::relative(moved, folder))
            }
        }
    };
    each(&item["changes"]).map(of_change).map(|diff| if diff.ends_with('\n') { diff } else { diff + "\n" }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_usual_wrapper_is_taken_off() {
        assert_eq!(command(r#"/bin/bash -lc "echo 'a b'; ls""#), "echo 'a b'; ls");
        for kept in ["./bash -lc ls", "/bin/bash -lc ls extra", "/bin/bash -lc 'unclosed", "python3 -c pass"] {
            assert_eq!(command(kept), kept);
        }
    }
}
