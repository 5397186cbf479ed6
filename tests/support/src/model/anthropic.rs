//! Anthropic's Messages API, which Claude Code uses.

use std::io;

use serde_json::{Value, json};

use super::script::{Block, Call, HANGING, History, ends_in_call, tokens, tool_name, words};
use super::{Api, Stream, each, new_id, texts};

pub const API: Api = Api { path: "/v1/messages", conversation: "messages", read, write };
const STEERED: &str = "The user sent a new message while you were working:";

fn read(message: &Value, history: &mut History) {
    history.calls += each(&message["content"]).filter(|block| block["type"] == "tool_use").count();
    for text in texts(message).filter(|_| message["role"] == "user") {
        history.hear(text.strip_prefix(STEERED).unwrap_or(text));
    }
}

fn write(stream: &mut Stream, request: &Value, blocks: Option<&[Block]>) -> io::Result<()> {
    let message = json!({
        "id": new_id("msg"), "type": "message", "role": "assistant", "model": request["model"], "content": [],
        "stop_reason": null, "usage": {"input_tokens": stream.manner.tokens.unwrap_or(tokens(&request["messages"])), "output_tokens": 0},
    });
    stream.event("message_start", json!({"message": message}))?;
    let Some(blocks) = blocks else { return fill(stream, request, 0, &Block::Text(HANGING.into())) };
    for (index, block) in blocks.iter().enumerate() {
        fill(stream, request, index, block)?;
        stream.event("content_block_stop", json!({"index": index}))?;
    }
    let reason = if ends_in_call(blocks) { "tool_use" } else { "end_turn" };
    let mut delta = json!({"stop_reason": stream.manner.ending.as_deref().unwrap_or(reason)});
    if delta["stop_reason"] == "refusal" {
        delta["stop_details"] = json!({"type": "refusal", "category": "cyber"});
    }
    stream.event("message_delta", json!({"delta": delta, "usage": {"output_tokens": 10}}))?;
    stream.event("message_stop", json!({}))
}

/// Opens the block empty, and fills it a word at a time.
fn fill(stream: &mut Stream, request: &Value, index: usize, block: &Block) -> io::Result<()> {
    let (empty, delta, field, text) = match block {
        Block::Text(text) => (json!({"type": "text", "text": ""}), "text_delta", "text", text.clone()),
        Block::Thinking(text) => (
            json!({"type": "thinking", "thinking": "", "signature": "made-up"}),
            "thinking_delta",
            "thinking",
            text.clone(),
        ),
        Block::Call(call) => {
            let (name, input) = match call {
                Call::Run(command) => ("Bash", json!({"command": command})),
                Call::Write { path, content } => ("Write", json!({"file_path": path, "content": content})),
                Call::Named { tool, input } => {
                    (tool_name(each(&request["tools"]).map(|tool| &tool["name"]), tool), input.clone())
                }
            };
            let empty = json!({"type": "tool_use", "id": new_id("toolu"), "name": name, "input": {}});
            (empty, "input_json_delta", "partial_json", input.to_string())
        }
    };
    stream.event("content_block_start", json!({"index": index, "content_block": empty}))?;
    words(&text).try_for_each(|word| {
        stream.event("content_block_delta", json!({"index": index, "delta": {"type": delta, field: word}}))
    })
}
