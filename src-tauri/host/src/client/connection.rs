//! Calls and notifications over one stream to a host. Nothing that the host sends is trusted to be well made.

use std::collections::HashMap;
use std::convert::Infallible;
use std::time::Duration;

use parking_lot::Mutex;
use respool_engine::api::{ApiError, ErrorCode};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};
use tokio::sync::{mpsc, oneshot};

use crate::deltas::Unpacker;
use crate::rpc;
use crate::socket::{Reader, Stream, Writer};

const MAX_MESSAGE_BYTES: usize = 500_000_000;

type Answer = Result<Value, CallError>;

/// An [`ApiError`] as JSON, since a newer host may have codes that this version lacks.
#[derive(Debug, Serialize)]
pub struct CallError(Value);

impl CallError {
    pub fn code(&self) -> &str {
        self.0["data"]["code"].as_str().unwrap_or_default()
    }

    pub fn message(&self) -> &str {
        self.0["message"].as_str().unwrap_or_default()
    }

    fn from_host(error: Value) -> Self {
        let data = &error["data"];
        if error["message"].is_string()
            && data["code"].is_string()
            && data["threads"].is_array()
            && data["paths"].is_array()
        {
            return Self(error);
        }
        ApiError::bug("the host's refusal could not be read").into()
    }
}

impl From<ApiError> for CallError {
    fn from(error: ApiError) -> Self {
        Self(json!(error))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Closed,
    Silent,
    Garbled,
    /// The user had the host stop, so it is not to be started again unasked.
    Stopped,
}

pub struct Connection {
    lines: mpsc::UnboundedSender<Value>,
    calls: Mutex<Calls>,
    /// Whom a lost call's message names.
    name: String,
}

#[derive(Default)]
struct Calls {
    made: u64,
    waiting: HashMap<u64, oneshot::Sender<Answer>>,
}

pub struct Outgoing(mpsc::UnboundedReceiver<Value>);

/// Fails the calls that wait, however the connection ends.
struct FailsCalls<'a>(&'a Connection, Outgoing);

impl Drop for FailsCalls<'_> {
    fn drop(&mut self) {
        self.1.0.close();
        self.0.calls.lock().waiting.clear();
    }
}

impl Connection {
    pub fn new(name: String) -> (Self, Outgoing) {
        let (lines, outgoing) = mpsc::unbounded_channel();
        (Self { lines, calls: Mutex::default(), name }, Outgoing(outgoing))
    }

    /// Takes its place in line at once. `None` if the connection has ended, so that nothing was sent.
    pub fn call(&self, method: &str, params: Value) -> Option<impl Future<Output = Answer> + use<>> {
        let ((answerer, answer), mut calls) = (oneshot::channel(), self.calls.lock());
        calls.made += 1;
        let id = calls.made;
        self.lines.send(rpc::call(id, method, params)).ok()?;
        calls.waiting.insert(id, answerer);
        let name = self.name.clone();
        let lost = move |_| {
            let message = format!("the link to {name} broke before the answer came; see what happened once it is back");
            ApiError::new(ErrorCode::LinkLost, message)
        };
        Some(async move { answer.await.map_err(lost)? })
    }

    /// Carries the messages until the connection ends, or the host has sent nothing for as long as `silences` allow:
    /// before its first message, and after it.
    pub async fn run(
        &self,
        outgoing: Outgoing,
        stream: Stream,
        silences: [Duration; 2],
        hear: impl Fn(Value),
    ) -> Ending {
        let mut guard = FailsCalls(self, outgoing);
        tokio::select! {
            never = write(&mut guard.1, stream.writer) => match never {},
            ending = self.read(stream.reader, silences, hear) => ending,
        }
    }

    async fn read(&self, mut reader: Reader, [mut silence, later]: [Duration; 2], hear: impl Fn(Value)) -> Ending {
        let (mut unpacker, mut is_stopping) = (Unpacker::default(), false);
        loop {
            let line = match read_line(&mut reader, silence).await {
                Ok(line) => line,
                Err(_) if is_stopping => return Ending::Stopped,
                Err(ending) => return ending,
            };
            let room = MAX_MESSAGE_BYTES.saturating_sub(line.len());
            let mut message = match rpc::parse_line(line, parse).await {
                Ok(Ok(Some(message))) => message,
                Ok(Ok(None)) => continue,
                _ => return Ending::Garbled,
            };
            silence = later;
            if unpacker.unpack(&mut message, room).is_none() {
                return Ending::Garbled;
            }
            if message["method"] == "host/stopping" {
                is_stopping = true;
            } else if message["method"].is_string() && message["params"].is_object() {
                hear(message);
            } else if let Some(answerer) = message["id"].as_u64().and_then(|id| self.calls.lock().waiting.remove(&id)) {
                let _ = answerer.send(match message["error"].take() {
                    Value::Null => Ok(message["result"].take()),
                    error => Err(CallError::from_host(error)),
                });
            }
        }
    }
}

/// If writing fails, reading finds out why, after what the host still had to say.
async fn write(outgoing: &mut Outgoing, mut writer: Writer) -> Infallible {
    while let Some(call) = outgoing.0.recv().await
        && let Ok(line) = tokio::task::spawn_blocking(move || format!("{call}\n")).await
        && writer.write_all(line.as_bytes()).await.is_ok()
    {}
    std::future::pending().await
}

/// `None` for a heartbeat, and for what a job from a shell's start-up files prints between the messages.
fn parse(line: &[u8]) -> serde_json::Result<Option<Value>> {
    match serde_json::from_slice::<Value>(line) {
        Ok(message) => Ok(Some(message).filter(|message| message["jsonrpc"] == "2.0")),
        Err(error) if String::from_utf8_lossy(line).contains("\"jsonrpc\"") => Err(error),
        Err(_) => Ok(None),
    }
}

/// Any byte is a sign of life, since a long line can take minutes on a slow link.
async fn read_line(reader: &mut Reader, silence: Duration) -> Result<Vec<u8>, Ending> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        let read = tokio::time::timeout(silence, reader.fill_buf()).await.map_err(|_| Ending::Silent)?;
        let mut arrived = read.ok().filter(|arrived| !arrived.is_empty()).ok_or(Ending::Closed)?;
        let taken = std::io::BufRead::read_until(&mut arrived, b'\n', &mut line).map_err(|_| Ending::Closed)?;
        reader.consume(taken);
        if line.len() > MAX_MESSAGE_BYTES {
            return Err(Ending::Garbled);
        }
    }
    Ok(line)
}
