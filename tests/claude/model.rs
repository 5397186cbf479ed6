//! A stand-in for Anthropic's Messages API.
//!
//! The newest prompt is its script. The first line names the prompt, and each further line is a step:
//!
//! | Step | The model |
//! |---|---|
//! | `RUN <command>` | calls the Bash tool |
//! | `CALL <tool> <json>` | calls any tool |
//! | `THINK <text>` | thinks before it goes on |
//! | `HANG` | begins a reply and never ends it |
//! | `FAIL <status> [times]` | answers with that HTTP error, always or so many times |
//! | `LATER <step>` | takes the step when a background task reports back |
//!
//! After the last step it replies `done: <name>`. A task's report is a prompt named `report`.

use std::io::{self, Write};
use std::mem::replace;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use respool_test_support::PATIENCE;
use serde_json::{Value, json};
use tiny_http::{Request, Response, Server};

pub struct Model {
    server: Arc<Server>,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Model {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let model = Self { server: server.clone(), requests: Arc::default() };
        let requests = model.requests.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let requests = requests.clone();
                std::thread::spawn(move || serve(request, &requests));
            }
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Everything in the newest request's conversation, as JSON.
    pub fn heard(&self) -> String {
        self.requests.lock().unwrap().last().map(|body| body["messages"].to_string()).unwrap_or_default()
    }

    /// The names of the prompts in the newest request, oldest first.
    pub fn prompts(&self) -> Vec<String> {
        let prompts = self.requests.lock().unwrap().last().map(|body| History::of(body).prompts).unwrap_or_default();
        prompts.iter().map(|prompt| name(prompt).to_owned()).collect()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

#[derive(Default, PartialEq)]
struct History {
    prompts: Vec<String>,
    /// Tool calls since the newest prompt.
    calls: usize,
}

impl History {
    fn of(body: &Value) -> Self {
        let mut history = Self::default();
        for message in body["messages"].as_array().into_iter().flatten() {
            let text = [json!({"text": message["content"]})];
            for block in message["content"].as_array().map_or(&text[..], Vec::as_slice) {
                if block["type"] == "tool_use" {
                    history.calls += 1;
                } else if let (Some(text), true) = (block["text"].as_str(), message["role"] == "user") {
                    history.hear(text.trim());
                }
            }
        }
        history
    }

    fn hear(&mut self, text: &str) {
        if text.contains("<task-notification>") {
            let script = self.prompts.last().map(String::as_str).unwrap_or_default();
            let later = script.lines().filter_map(|line| line.strip_prefix("LATER "));
            self.prompts.push(later.fold("report".into(), |script, step| format!("{script}\n{step}")));
        } else if text.starts_with(['<', '[']) {
            // A reminder or a note of an interrupt, which Claude Code adds by itself.
            return;
        } else {
            self.prompts.push(text.into());
        }
        self.calls = 0;
    }
}

fn name(prompt: &str) -> &str {
    prompt.lines().next().unwrap_or_default()
}

enum Answer {
    Blocks(Vec<Value>),
    Hang,
    Fail(u16),
}

/// `attempt` counts the requests with this history, from 1.
fn answer(history: &History, attempt: usize) -> Answer {
    let script = history.prompts.last().map(String::as_str).unwrap_or_default();
    if script.contains("create a detailed summary") {
        let names: Vec<_> = history.prompts.iter().rev().skip(1).rev().map(|prompt| name(prompt)).collect();
        return Answer::Blocks(vec![
            json!({"type": "text", "text": format!("<summary>{}</summary>", names.join("+"))}),
        ]);
    }
    let mut blocks = Vec::new();
    let mut made = history.calls;
    let call = |tool: &str, input: Value| json!({"type": "tool_use", "id": format!("toolu_{:x}", fastrand::u64(..)), "name": tool, "input": input});
    for step in script.lines().skip(1) {
        let (verb, rest) = step.split_once(' ').unwrap_or((step, ""));
        let (first, second) = rest.split_once(' ').unwrap_or((rest, ""));
        match verb {
            "RUN" | "CALL" if made > 0 => made -= 1,
            _ if made > 0 => {}
            "RUN" => blocks.push(call("Bash", json!({"command": rest}))),
            "CALL" => blocks.push(call(first, serde_json::from_str(second).unwrap())),
            "THINK" => blocks.push(json!({"type": "thinking", "thinking": rest, "signature": "made-up"})),
            "HANG" => return Answer::Hang,
            "FAIL" if attempt <= second.parse().unwrap_or(usize::MAX) => return Answer::Fail(first.parse().unwrap()),
            _ => {}
        }
        if blocks.last().is_some_and(|block| block["type"] == "tool_use") {
            return Answer::Blocks(blocks);
        }
    }
    blocks.push(json!({"type": "text", "text": format!("done: {}", name(script))}));
    Answer::Blocks(blocks)
}

fn serve(mut request: Request, requests: &Mutex<Vec<Value>>) -> io::Result<()> {
    if request.url().split('?').next() != Some("/v1/messages") {
        return fail(request, 404);
    }
    let body: Value = serde_json::from_reader(request.as_reader())?;
    let history = History::of(&body);
    let attempt = {
        let mut requests = requests.lock().unwrap();
        requests.push(body.clone());
        requests.iter().filter(|earlier| History::of(earlier) == history).count()
    };
    match answer(&history, attempt) {
        Answer::Fail(status) => fail(request, status),
        Answer::Hang => Stream::begin(request, &body["model"])?.hang(),
        Answer::Blocks(blocks) => Stream::begin(request, &body["model"])?.finish(&blocks),
    }
}

fn fail(request: Request, status: u16) -> io::Result<()> {
    let error = json!({"type": "error", "error": {"type": "api_error", "message": format!("scripted {status}")}});
    request.respond(Response::from_string(error.to_string()).with_status_code(status))
}

/// Server-sent events. Written by hand, since a [`Response`] would be buffered.
struct Stream(Box<dyn Write + Send>);

impl Stream {
    fn begin(request: Request, model: &Value) -> io::Result<Self> {
        let mut stream = Self(request.into_writer());
        let headers = "Content-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\nConnection: close";
        write!(stream.0, "HTTP/1.1 200 OK\r\n{headers}\r\n\r\n")?;
        let message = json!({
            "id": format!("msg_{:x}", fastrand::u64(..)), "type": "message", "role": "assistant", "model": model,
            "content": [], "stop_reason": null, "usage": {"input_tokens": 100, "output_tokens": 0},
        });
        stream.send("message_start", json!({"message": message}))?;
        Ok(stream)
    }

    fn hang(mut self) -> io::Result<()> {
        self.block(0, &json!({"type": "text", "text": "still going"}))?;
        for _ in 0..PATIENCE.as_secs() {
            std::thread::sleep(Duration::from_secs(1));
            self.send("ping", json!({}))?;
        }
        Ok(())
    }

    fn finish(mut self, blocks: &[Value]) -> io::Result<()> {
        for (index, block) in blocks.iter().enumerate() {
            self.block(index, block)?;
            self.send("content_block_stop", json!({"index": index}))?;
        }
        let reason = if blocks.iter().any(|block| block["type"] == "tool_use") { "tool_use" } else { "end_turn" };
        self.send("message_delta", json!({"delta": {"stop_reason": reason}, "usage": {"output_tokens": 10}}))?;
        self.send("message_stop", json!({}))?;
        self.chunk("")
    }

    /// Opens the block empty, and fills it a word at a time.
    fn block(&mut self, index: usize, block: &Value) -> io::Result<()> {
        let kind = block["type"].as_str().unwrap();
        let mut empty = block.clone();
        let (delta, field, text) = match kind {
            "tool_use" => {
                ("input_json_delta".into(), "partial_json", replace(&mut empty["input"], json!({})).to_string())
            }
            _ => (format!("{kind}_delta"), kind, replace(&mut empty[kind], json!("")).as_str().unwrap().into()),
        };
        self.send("content_block_start", json!({"index": index, "content_block": empty}))?;
        text.split_inclusive(' ').try_for_each(|word| {
            self.send("content_block_delta", json!({"index": index, "delta": {"type": delta, field: word}}))
        })
    }

    fn send(&mut self, kind: &str, mut event: Value) -> io::Result<()> {
        event["type"] = kind.into();
        self.chunk(&format!("event: {kind}\ndata: {event}\n\n"))
    }

    fn chunk(&mut self, text: &str) -> io::Result<()> {
        write!(self.0, "{:x}\r\n{text}\r\n", text.len())?;
        self.0.flush()
    }
}
