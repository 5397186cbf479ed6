//! The chat-completions API, which OpenCode uses.

use std::io;

use serde_json::{Value, json};

use super::script::{Block, Call, HANGING, History, ends_in_call, tokens, tool_name, words};
use super::{Api, Stream, each, new_id, texts};

pub const API: Api = Api { path: "/v1/chat/completions", conversation: "messages", read, write };

fn read(message: &Value, history: &mut History) {
    history.calls += each(&message["tool_calls"]).count();
    for text in texts(message).filter(|_| message["role"] == "user") {
        // To compact a conversation, OpenCode quotes it in one message.
        text.lines().filter_map(|line| line.strip_prefix("[User]: ")).for_each(|quoted| history.hear(quoted));
        history.hear(text);
    }
}

fn write(stream: &mut Stream, request: &Value, blocks: Option<&[Block]>) -> io::Result<()> {
    let id = new_id("chatcmpl");
    let chunk = |delta: Value| json!({"id": id, "model": request["model"], "choices": [{"index": 0, "delta": delta}]});
    let Some(blocks) = blocks else { return stream.data(chunk(json!({"content": HANGING}))) };
    for block in blocks {
        match block {
            Block::Text(text) => words(text).try_for_each(|word| stream.data(chunk(json!({"content": word}))))?,
            Block::Thinking(text) => stream.data(chunk(json!({"reasoning_content": text})))?,
            Block::Call(call) => stream.data(chunk(json!({"tool_calls": [tool_call(request, call)]})))?,
        }
    }
    let (mut last, read) = (chunk(json!({})), stream.manner.tokens.unwrap_or(tokens(&request["messages"])));
    let reason = if ends_in_call(blocks) { "tool_calls" } else { "stop" };
    last["choices"][0]["finish_reason"] = stream.manner.ending.as_deref().unwrap_or(reason).into();
    last["usage"] = json!({"prompt_tokens": read, "completion_tokens": 10, "total_tokens": read + 10});
    stream.data(last)?;
    stream.data("[DONE]")
}

fn tool_call(request: &Value, call: &Call) -> Value {
    let (name, input) = match call {
        Call::Run(command) => ("bash", json!({"command": command, "description": "scripted"})),
        Call::Write { path, content } => ("write", json!({"filePath": path, "content": content})),
        Call::Named { tool, input } => {
            (tool_name(each(&request["tools"]).map(|tool| &tool["function"]["name"]), tool), input.clone())
        }
    };
    json!({"index": 0, "id": new_id("call"), "type": "function", "function": {"name": name, "arguments": input.to_string()}})
}
