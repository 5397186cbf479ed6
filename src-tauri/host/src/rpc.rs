//! JSON-RPC 2.0, one object a line.

use std::collections::HashMap;
use std::io;

use respool_engine::api::{ApiError, ErrorCode};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

/// The host's last notification to a client that has detached, once all its calls are answered.
pub const DETACHED: &str = "host/detached";
/// A longer one is read, and then parsed off the async runtime.
const SHORT_LINE_BYTES: usize = 100_000;

pub enum Request {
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
pub async fn read_request(input: &mut (impl AsyncBufRead + Unpin), max_mb: u64) -> io::Result<Option<Request>> {
    let (mut line, max_bytes) = (Vec::new(), max_mb * 1_000_000);
    while line.trim_ascii().is_empty() {
        line.clear();
        if input.take(max_bytes + 1).read_until(b'\n', &mut line).await? == 0 {
            return Ok(None);
        }
        if line.len() as u64 > max_bytes && !line.ends_with(b"\n") {
            while !line.is_empty() && !line.ends_with(b"\n") {
                line.clear();
                input.take(max_bytes).read_until(b'\n', &mut line).await?;
            }
            let message = format!("the line is over {max_mb} MB; send a shorter one");
            let error = ApiError::new(ErrorCode::InvalidRequest, message);
            return Ok(Some(Request::Invalid { id: Value::Null, error }));
        }
    }
    parse_line(line, parse).await.map(Some)
}

pub async fn parse_line<T: Send + 'static>(line: Vec<u8>, parse: fn(&[u8]) -> T) -> io::Result<T> {
    if line.len() <= SHORT_LINE_BYTES {
        return Ok(parse(&line));
    }
    crate::program::off_the_runtime(move || Ok(parse(&line))).await
}

pub fn call(id: u64, method: &str, params: Value) -> Value {
    let mut call = json!({"jsonrpc": "2.0", "id": id, "method": method});
    call["params"] = params;
    call
}

pub fn answer(id: Value, result: Result<Value, ApiError>) -> Value {
    let mut answer = json!({"jsonrpc": "2.0", "id": id});
    match result {
        Ok(result) => answer["result"] = result,
        Err(error) => answer["error"] = json!(error),
    }
    answer
}

/// `notification` is written as `method` and `params`.
pub fn notification(notification: impl Serialize) -> Value {
    let mut message = json!(notification);
    message["jsonrpc"] = json!("2.0");
    message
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
