//! The calls in a conversation of the legacy form. Codex lists its turns without them, and has them only in its file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{calls, tools};
use crate::json::{self, each, list, string};
use crate::{AgentError, process, text};

/// What followed one message of the user's.
struct Exchange {
    said: String,
    /// Each with the number of replies that came before it.
    calls: Vec<(usize, Value)>,
    replies: usize,
}

/// Puts each call that `turns` lack in its place among their items.
pub async fn with_calls(file: PathBuf, mut turns: Vec<Value>) -> Result<Vec<Value>, AgentError> {
    let place = file.display().to_string();
    let adding = process::blocking(move || {
        let mut exchanges = read(&file)?;
        turns.iter_mut().for_each(|turn| turn["items"] = merge(list(&turn["items"]), &mut exchanges).into());
        Ok(turns)
    });
    adding.await.map_err(|error| {
        AgentError(format!("could not read Codex's record {place} ({error}); check that you can open it"))
    })
}

/// Takes the exchanges that it uses off `exchanges`, with those before them, which the user took back.
fn merge(items: &[Value], exchanges: &mut Vec<Exchange>) -> Vec<Value> {
    let (mut merged, mut waiting, mut replies) = (Vec::new(), Vec::<(usize, Value)>::new(), 0);
    for item in items {
        match string(&item["type"]) {
            "userMessage" => {
                merged.extend(waiting.drain(..).map(|(_, call)| call));
                let said = calls::content(item);
                let found = exchanges.iter().position(|exchange| said.contains(exchange.said.trim()));
                waiting = found
                    .and_then(|at| exchanges.drain(..=at).next_back())
                    .map(|exchange| exchange.calls)
                    .unwrap_or_default();
                waiting.retain(|(_, call)| items.iter().all(|listed| listed["id"] != call["id"]));
                replies = 0;
            }
            "agentMessage" => {
                merged.extend(waiting.extract_if(.., |(after, _)| *after <= replies).map(|(_, call)| call));
                replies += 1;
            }
            _ => {}
        }
        merged.push(item.clone());
    }
    merged.extend(waiting.into_iter().map(|(_, call)| call));
    merged
}

fn read(file: &Path) -> io::Result<Vec<Exchange>> {
    let (mut exchanges, mut outputs) = (Vec::<Exchange>::new(), HashMap::new());
    for line in BufReader::new(File::open(file)?).split(b'\n') {
        let row: Value = json::parse(&line?).unwrap_or_default();
        let payload = &row["payload"];
        match (string(&payload["type"]), exchanges.last_mut()) {
            ("user_message", _) => {
                exchanges.push(Exchange { said: string(&payload["message"]).into(), calls: Vec::new(), replies: 0 })
            }
            ("thread_rolled_back", _) => {
                exchanges.truncate(
                    exchanges.len().saturating_sub(payload["num_turns"].as_u64().unwrap_or_default() as usize),
                );
            }
            ("agent_message", Some(exchange)) => exchange.replies += 1,
            ("function_call" | "custom_tool_call" | "local_shell_call", Some(exchange))
                if !tools::UNLISTED[1..].contains(&string(&payload["name"])) =>
            {
                exchange.calls.push((exchange.replies, call(payload)));
            }
            ("function_call_output" | "custom_tool_call_output", _) => {
                outputs.insert(string(&payload["call_id"]).to_owned(), output(&payload["output"]));
            }
            _ => {}
        }
    }
    for (_, call) in exchanges.iter_mut().flat_map(|exchange| &mut exchange.calls) {
        let (output, status) = outputs.remove(string(&call["id"])).unwrap_or((String::new(), "interrupted"));
        (call["output"], call["status"]) = (output.into(), status.into());
    }
    Ok(exchanges)
}

fn call(payload: &Value) -> Value {
    let arguments = json::parse(string(&payload["arguments"]).as_bytes()).unwrap_or_else(|| payload["action"].clone());
    let command = match arguments.get("cmd").unwrap_or(&arguments["command"]) {
        Value::Array(words) => match words.iter().map(string).collect::<Vec<_>>()[..] {
            ["bash" | "zsh" | "sh", "-lc" | "-c", script] => Some(script.into()),
            ref words => shlex::try_join(words.iter().copied()).ok(),
        },
        line => line.as_str().map(String::from),
    };
    let input = payload["input"].as_str().or(arguments["input"].as_str());
    let (name, summary, input) = match (string(&payload["name"]), command, input) {
        ("apply_patch", _, Some(patch)) => ("Edit", tools::patched_files(patch).join(", "), patch.into()),
        (_, Some(command), _) => ("Command", command.clone(), command),
        (name, _, input) => (name, String::new(), input.map_or_else(|| text::fields(&arguments), String::from)),
    };
    json!({"type": calls::STORED, "id": payload["call_id"], "name": name, "summary": summary, "input": input})
}

/// The text and the status. A command's comes wrapped in JSON, or behind a heading that ends in `Output:`.
fn output(output: &Value) -> (String, &'static str) {
    let whole = output.as_str().map_or_else(|| each(output).map(|part| string(&part["text"])).collect(), String::from);
    let wrapped: Value = json::parse(whole.as_bytes()).unwrap_or_default();
    let (text, code) = match (wrapped["output"].as_str(), whole.split_once("\nOutput:\n")) {
        (Some(text), _) => (text, wrapped["metadata"]["exit_code"].as_i64()),
        (None, Some((heading, text))) => {
            let code = |line: &str| {
                line.strip_prefix("Exit code: ").or(line.strip_prefix("Process exited with code "))?.parse().ok()
            };
            (text, heading.lines().find_map(code))
        }
        (None, None) => (&*whole, None),
    };
    (text.into(), if code.unwrap_or_default() == 0 { "completed" } else { "failed" })
}
