//! OpenAI's Responses API, which Codex uses.

use std::io;

use serde_json::{Value, json};

use super::script::{Block, Call, HANGING, History, tokens, words};
use super::{Api, Stream, each, new_id, texts};

pub const API: Api = Api { path: "/v1/responses", conversation: "input", read, write };

fn read(item: &Value, history: &mut History) {
    history.calls += usize::from(item["type"] == "function_call" || item["type"] == "custom_tool_call");
    texts(item).filter(|_| item["role"] == "user").for_each(|text| history.hear(text));
}

fn write(stream: &mut Stream, request: &Value, blocks: Option<&[Block]>) -> io::Result<()> {
    let id = new_id("resp");
    stream.event("response.created", json!({"response": {"id": id}}))?;
    let Some(blocks) = blocks else { return say(stream, HANGING).map(drop) };
    for block in blocks {
        let item = match block {
            Block::Text(text) => say(stream, text)?,
            Block::Thinking(text) => think(stream, text)?,
            Block::Call(Call::Run(command)) => call(request, "exec_command", json!({"cmd": command})),
            Block::Call(Call::Write { path, content }) => {
                let patch = format!("*** Begin Patch\n*** Add File: {path}\n+{content}*** End Patch\n");
                call(request, "apply_patch", patch.into())
            }
            Block::Call(Call::Named { tool, input }) => call(request, tool, input.clone()),
        };
        stream.event("response.output_item.done", json!({"item": item}))?;
    }
    let read = stream.manner.tokens.unwrap_or(tokens(&request["input"]));
    let usage = json!({"input_tokens": read, "output_tokens": 10, "total_tokens": read + 10});
    stream.event("response.completed", json!({"response": {"id": id, "usage": usage}}))
}

/// Streams a message, and returns it whole.
fn say(stream: &mut Stream, text: &str) -> io::Result<Value> {
    let mut item = json!({"type": "message", "id": new_id("msg"), "role": "assistant", "content": []});
    stream.event("response.output_item.added", json!({"item": item}))?;
    words(text).try_for_each(|word| {
        stream.event("response.output_text.delta", json!({"item_id": item["id"], "delta": word}))
    })?;
    item["content"] = json!([{"type": "output_text", "text": text}]);
    Ok(item)
}

/// Streams a summary of reasoning, and returns it whole.
fn think(stream: &mut Stream, text: &str) -> io::Result<Value> {
    let mut item = json!({"type": "reasoning", "id": new_id("rs"), "summary": []});
    stream.event("response.output_item.added", json!({"item": item}))?;
    words(text).try_for_each(|word| {
        let delta = json!({"item_id": item["id"], "summary_index": 0, "delta": word});
        stream.event("response.reasoning_summary_text.delta", delta)
    })?;
    item["summary"] = json!([{"type": "summary_text", "text": text}]);
    Ok(item)
}

/// Newer models call most tools from JavaScript. The others search for those that Codex holds back until then.
fn call(request: &Value, wanted: &str, input: Value) -> Value {
    let offered = each(&request["tools"]).chain(each(&request["input"]).flat_map(|item| each(&item["tools"])));
    let tools = offered
        .flat_map(|outer| each(&outer["tools"]).map(|inner| (Some(&outer["name"]), inner)).chain([(None, outer)]));
    let tools: Vec<_> = tools.collect();
    let find =
        |wanted: &str| tools.iter().find(|(_, tool)| tool["name"].as_str().is_some_and(|name| name.ends_with(wanted)));
    let (found, input) = match (find(wanted), find("exec")) {
        (None, Some(exec)) => {
            let tool = format!("tools[ALL_TOOLS.find(tool => tool.name.endsWith('{wanted}')).name]");
            (Some(exec), format!("text(await {tool}({input}));").into())
        }
        (found, _) => (found, input),
    };
    let searched = each(&request["input"]).last().is_some_and(|item| item["type"] == "tool_search_output");
    let mut item = match found {
        None if !searched => json!({"type": "tool_search_call", "execution": "client", "arguments": {"query": wanted}}),
        None => json!({"type": "function_call", "name": wanted, "arguments": input.to_string()}),
        Some((namespace, tool)) if tool["type"] == "custom" => {
            json!({"type": "custom_tool_call", "namespace": namespace, "name": tool["name"], "input": input})
        }
        Some((namespace, tool)) => {
            json!({"type": "function_call", "namespace": namespace, "name": tool["name"], "arguments": input.to_string()})
        }
    };
    item["call_id"] = new_id("call").into();
    item
}
