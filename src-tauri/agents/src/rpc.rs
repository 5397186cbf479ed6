//! JSON-RPC with a child process, in both directions. Messages stay untyped, so that unknown ones can be skipped.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::AgentError;
use crate::process::{Exit, Family, Group, Lines};

const UNKNOWN_METHOD: i64 = -32601;

pub struct Peer {
    lines: Lines<Value>,
    /// What arrived while a response was awaited.
    unread: VecDeque<Incoming>,
    requests: u64,
}

#[derive(Debug)]
pub enum Incoming {
    /// It waits for [`Peer::respond`] or [`Peer::decline`].
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    Response {
        id: u64,
        result: Result<Value, Refusal>,
    },
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Refusal {
    pub code: i64,
    pub message: String,
    pub data: Value,
}

/// How Respool names itself in a greeting.
pub fn client_info() -> Value {
    json!({"name": "respool", "title": "Respool", "version": env!("CARGO_PKG_VERSION")})
}

impl Peer {
    pub async fn start(name: &str, family: &Family, command: Command) -> Result<Self, AgentError> {
        Ok(Self { lines: Lines::start(name, family, command).await?, unread: VecDeque::new(), requests: 0 })
    }

    pub fn group(&self) -> Arc<Group> {
        self.lines.group.clone()
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Incoming, Exit> {
        match self.unread.pop_front() {
            Some(incoming) => Ok(incoming),
            None => self.receive().await,
        }
    }

    /// Waits for one more message, and keeps it for [`Self::next`]. Safe to cancel.
    pub async fn keep_next(&mut self) -> Result<Option<&Incoming>, Exit> {
        let incoming = self.receive().await?;
        self.unread.push_back(incoming);
        Ok(self.unread.back())
    }

    /// The next of what arrived during [`Self::response_to`], without waiting for more.
    pub fn take_unread(&mut self) -> Option<Incoming> {
        self.unread.pop_front()
    }

    /// Waits for the response to a [`Self::request`]. All else that comes meanwhile is kept for [`Self::next`].
    pub async fn response_to(&mut self, sent: u64) -> Result<Result<Value, Refusal>, Exit> {
        let came = self.unread.iter().position(|it| matches!(it, Incoming::Response { id, .. } if *id == sent));
        if let Some(Incoming::Response { result, .. }) = came.and_then(|position| self.unread.remove(position)) {
            return Ok(result);
        }
        loop {
            match self.receive().await? {
                Incoming::Response { id, result } if id == sent => return Ok(result),
                other => self.unread.push_back(other),
            }
        }
    }

    /// Sends a request, and returns the id that its response will have.
    pub fn request(&mut self, method: &str, params: Value) -> u64 {
        self.requests += 1;
        self.lines.send(json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}));
        self.requests
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.lines.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn respond(&self, id: &Value, result: Value) {
        self.lines.send(json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }

    pub fn decline(&self, id: &Value) {
        let error = json!({"code": UNKNOWN_METHOD, "message": "Respool does not support this"});
        self.lines.send(json!({"jsonrpc": "2.0", "id": id, "error": error}));
    }

    async fn receive(&mut self) -> Result<Incoming, Exit> {
        loop {
            if let Some(incoming) = Incoming::read(self.lines.receive().await?) {
                return Ok(incoming);
            }
        }
    }
}

impl Incoming {
    /// Both sides count their requests from the start, so only `method` tells a request from a response.
    fn read(message: Value) -> Option<Self> {
        let Value::Object(mut message) = message else { return None };
        let mut take = |name: &str| message.remove(name).filter(|value| !value.is_null());
        let params = take("params").unwrap_or_default();
        match (take("method"), take("id")) {
            (Some(Value::String(method)), Some(id)) => Some(Self::Request { id, method, params }),
            (Some(Value::String(method)), None) => Some(Self::Notification { method, params }),
            (_, id) => {
                let refusal = take("error").map(|error| Refusal::deserialize(error).unwrap_or_default());
                Some(Self::Response {
                    id: id?.as_u64()?,
                    result: refusal.map_or(Ok(take("result").unwrap_or_default()), Err),
                })
            }
        }
    }
}
