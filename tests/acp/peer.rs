//! Scripting `peer.mjs`, and reading what it heard.

use respool_test_support::Rig;
use serde_json::{Value, json};

pub const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/acp/peer.mjs");

pub fn script(name: &str, steps: &[Value]) -> String {
    steps.iter().fold(name.into(), |script, step| format!("{script}\n{step}"))
}

pub fn update(kind: &str, mut update: Value) -> Value {
    update["sessionUpdate"] = kind.into();
    json!({"update": update})
}

pub fn request(method: &str, params: Value) -> Value {
    json!({"request": method, "params": params})
}

pub fn permission(call: Value) -> Value {
    let option = |kind: &str| json!({"optionId": kind.replace('_', "-"), "name": kind, "kind": kind});
    let options = ["allow_always", "allow_once", "reject_once"].map(option);
    request("session/request_permission", json!({"toolCall": call, "options": options}))
}

/// The parameters of each call of `method`, oldest first.
pub fn calls(rig: &Rig, method: &str) -> Vec<Value> {
    heard(rig).into_iter().filter(|message| message["method"] == method).map(|mut call| call["params"].take()).collect()
}

/// The result or the error's code of each answer to a request of the peer's, oldest first.
pub fn answers(rig: &Rig) -> Vec<Value> {
    let answer = |message: Value| message.get("result").unwrap_or(&message["error"]["code"]).clone();
    heard(rig).into_iter().filter(|message| message["method"].is_null()).map(answer).collect()
}

pub fn selected(option: &str) -> Value {
    json!({"outcome": {"outcome": "selected", "optionId": option}})
}

/// The session and the texts of the newest prompt.
pub fn prompt(rig: &Rig) -> (Value, Vec<String>) {
    let mut prompt = calls(rig, "session/prompt").pop().unwrap();
    let texts = prompt["prompt"].as_array().unwrap().iter().filter_map(|block| block["text"].as_str());
    let texts = texts.map(String::from).collect();
    (prompt["sessionId"].take(), texts)
}

fn heard(rig: &Rig) -> Vec<Value> {
    rig.sh("cat ~/heard").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
