//! JSON-RPC 2.0 on standard input and output, one object a line.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use respool_engine::Engine;
use respool_engine::api::{ApiError, ErrorCode};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;

const MAX_LINE_BYTES: u64 = 32_000_000;
/// How long the last answers may take to be read, once Respool was asked to quit.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub fn run() -> crate::Outcome {
    let runtime = Runtime::new()?;
    let (output, writer) = Output::start();
    let notifications = output.clone();
    let engine = Engine::open(runtime.handle().clone(), move |notification| notifications.send(json!(notification)))?;
    let mut running = JoinSet::new();
    let mut quit = Box::pin(crate::asked_to_quit());
    // At the end of the input, the calls that were made are still answered. Only a signal cuts them short.
    let (served, was_asked_to_quit) = runtime.block_on(async {
        tokio::select! {
            biased;
            asked = &mut quit => (asked, true),
            served = answer_calls(&engine, &output, &mut running) => (served, false),
        }
    });
    engine.shut_down();
    runtime.block_on(async {
        let last_words = async {
            let _ = tokio::time::timeout(LAST_WORDS / 2, running.join_all()).await;
            output.close();
            let _ = tokio::task::spawn_blocking(move || writer.join()).await;
        };
        let given_up = async {
            if !was_asked_to_quit {
                let _ = quit.await;
            }
            tokio::time::sleep(LAST_WORDS).await;
        };
        tokio::select! {
            () = last_words => {}
            () = given_up => {}
        }
    });
    runtime.shutdown_background();
    Ok(served?)
}

async fn answer_calls(engine: &Arc<Engine>, output: &Output, running: &mut JoinSet<()>) -> io::Result<()> {
    let (sender, mut requests) = tokio::sync::mpsc::channel(64);
    thread::spawn(move || {
        while let Some(request) = read_request(&mut io::stdin().lock()).transpose()
            && sender.blocking_send(request).is_ok()
        {}
    });
    let ended = loop {
        tokio::select! {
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
    while running.join_next().await.is_some() {}
    ended
}

enum Request {
    /// Without an id it is a notification, which gets no answer.
    Call {
        id: Option<Value>,
        method: String,
        params: Box<RawValue>,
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
    // The parameters stay text, since a tree of JSON values takes many times its memory.
    let fields: HashMap<String, &RawValue> = match serde_json::from_slice(line) {
        Ok(fields) => fields,
        Err(_) if serde_json::from_slice::<&RawValue>(line).is_ok() => {
            return invalid(Value::Null, ErrorCode::InvalidRequest, "the line is not a JSON object");
        }
        Err(error) => return invalid(Value::Null, ErrorCode::ParseError, &format!("the line is not JSON ({error})")),
    };
    let text = |name: &str| serde_json::from_str::<String>(fields.get(name)?.get()).ok();
    let plain = |id: &&RawValue| {
        let is_plain = !id.get().starts_with(['[', '{', 't', 'f']);
        is_plain.then(|| serde_json::from_str::<Value>(id.get()).ok()).flatten().ok_or(())
    };
    let Ok(id) = fields.get("id").map(plain).transpose() else {
        return invalid(Value::Null, ErrorCode::InvalidRequest, "`id` must be a number or a string");
    };
    if text("jsonrpc").as_deref() != Some("2.0") {
        return invalid(id.unwrap_or_default(), ErrorCode::InvalidRequest, r#"`jsonrpc` must be "2.0""#);
    }
    match text("method") {
        Some(method) => Request::Call {
            id,
            method,
            params: fields.get("params").map_or_else(Box::default, |&params| params.to_owned()),
        },
        None => invalid(id.unwrap_or_default(), ErrorCode::InvalidRequest, "`method` must be a string"),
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
