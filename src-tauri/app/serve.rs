//! JSON-RPC 2.0 on standard input and output, one object a line.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, mpsc};
use std::thread;

use respool_engine::Engine;
use respool_engine::api::{ApiError, ErrorCode};
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

const MAX_LINE_BYTES: u64 = 32_000_000;

pub fn run() -> crate::Outcome {
    let runtime = Runtime::new()?;
    let (output, writer) = Output::start();
    let notifications = output.clone();
    let engine = Engine::open(runtime.handle().clone(), move |notification| notifications.send(json!(notification)))?;
    let served = runtime.block_on(answer_calls(&engine, &output));
    engine.shut_down();
    output.close();
    let _ = writer.join();
    runtime.shutdown_background();
    Ok(served?)
}

async fn answer_calls(engine: &Arc<Engine>, output: &Output) -> io::Result<()> {
    let (sender, mut requests) = tokio::sync::mpsc::channel(64);
    thread::spawn(move || {
        while let Some(request) = read_request(&mut io::stdin().lock()).transpose()
            && sender.blocking_send(request).is_ok()
        {}
    });
    let mut running = JoinSet::new();
    let mut quit = std::pin::pin!(crate::asked_to_quit());
    let ended = loop {
        tokio::select! {
            asked = &mut quit => break asked,
            Some(_) = running.join_next() => {}
            request = requests.recv() => match request {
                None => break Ok(()),
                Some(Err(error)) => break Err(error),
                Some(Ok(Request::Invalid { id, error })) => output.answer(id, Err(error)),
                Some(Ok(Request::Call { id, method, params })) => {
                    let (call, output) = (engine.call(&method, params), output.clone());
                    running.spawn(async move {
                        let result = call.await;
                        if let Some(id) = id {
                            output.answer(id, result);
                        }
                    });
                }
            },
        }
    };
    running.join_all().await;
    ended
}

enum Request {
    /// Without an id it is a notification, which gets no answer.
    Call {
        id: Option<Value>,
        method: String,
        params: Value,
    },
    Invalid {
        id: Value,
        error: ApiError,
    },
}

/// Returns `None` at the end of the input.
fn read_request(input: &mut impl BufRead) -> io::Result<Option<Request>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        if input.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() as u64 > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            let message = format!("the line is over {} MB; send a shorter one", MAX_LINE_BYTES / 1_000_000);
            let error = ApiError::new(ErrorCode::InvalidRequest, message);
            return Ok(Some(Request::Invalid { id: Value::Null, error }));
        }
    }
    Ok(Some(parse(&line)))
}

fn parse(line: &[u8]) -> Request {
    let invalid = |id, code, cause: &str| {
        let way_out = r#"send one object a line, such as {"jsonrpc":"2.0","id":1,"method":"thread/list"}"#;
        Request::Invalid { id, error: ApiError::new(code, format!("{cause}; {way_out}")) }
    };
    let mut fields = match serde_json::from_slice(line) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return invalid(Value::Null, ErrorCode::InvalidRequest, "the line is not a JSON object"),
        Err(error) => return invalid(Value::Null, ErrorCode::ParseError, &format!("the line is not JSON ({error})")),
    };
    let id = fields.remove("id");
    if !matches!(id, None | Some(Value::Null | Value::Number(_) | Value::String(_))) {
        return invalid(Value::Null, ErrorCode::InvalidRequest, "`id` must be a number or a string");
    }
    if fields.get("jsonrpc") != Some(&json!("2.0")) {
        return invalid(id.unwrap_or_default(), ErrorCode::InvalidRequest, r#"`jsonrpc` must be "2.0""#);
    }
    match fields.remove("method") {
        Some(Value::String(method)) => {
            Request::Call { id, method, params: fields.remove("params").unwrap_or_default() }
        }
        _ => invalid(id.unwrap_or_default(), ErrorCode::InvalidRequest, "`method` must be a string"),
    }
}

/// Writes on a thread of its own, so that a slow reader holds up no turn.
#[derive(Clone)]
struct Output(mpsc::Sender<Option<Value>>);

impl Output {
    fn start() -> (Self, thread::JoinHandle<io::Result<()>>) {
        let (sender, messages) = mpsc::channel::<Option<Value>>();
        let writer = thread::spawn(move || {
            messages.iter().map_while(|message| message).try_for_each(|message| {
                let line = format!("{message}\n");
                io::stdout().write_all(line.as_bytes())
            })
        });
        (Self(sender), writer)
    }

    fn answer(&self, id: Value, result: Result<Value, ApiError>) {
        self.send(match result {
            Ok(result) => json!({"id": id, "result": result}),
            Err(error) => json!({"id": id, "error": error}),
        });
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        // If the reader has gone, nobody is left to tell.
        let _ = self.0.send(Some(message));
    }

    fn close(&self) {
        let _ = self.0.send(None);
    }
}
