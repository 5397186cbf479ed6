//! Servers and terminals, for the tests of several suites.

#![cfg(target_os = "linux")]

use base64::prelude::{BASE64_STANDARD, Engine};
use respool_test_support::{Lab, wait_for};
use serde_json::{Value, json};

/// Answers with the file `page` and its own process id, and logs each request.
const SERVER: &str = "require('http').createServer((request, response) => {
    console.log('asked for ' + request.url);
    response.end(require('fs').readFileSync('page', 'utf8').trim() + ' from ' + process.pid);
}).listen(Number(process.env.RESPOOL_PORT ?? 0), '127.0.0.1', () => console.log('listening'));";

/// Returns the command that starts it.
pub fn add_server(lab: &Lab) -> String {
    let file = lab.root.join("server.cjs");
    std::fs::write(&file, SERVER).unwrap();
    format!("node {}", file.display())
}

pub fn fetch(port: &Value) -> Option<String> {
    ureq::get(format!("http://127.0.0.1:{port}/")).call().ok()?.body_mut().read_to_string().ok()
}

pub fn processes(lab: &mut Lab, thread: &str) -> Vec<Value> {
    lab.call("process/list", json!({"threadId": thread}))["processes"].as_array().unwrap().clone()
}

/// Waits until so many of the thread's processes listen, and returns those.
pub fn servers<const N: usize>(lab: &mut Lab, thread: &str) -> [Value; N] {
    wait_for("the servers to listen", || {
        let listening = processes(lab, thread).into_iter().filter(|process| process["ports"] != json!([]));
        listening.collect::<Vec<_>>().try_into().ok()
    })
}

pub fn open_terminal(lab: &mut Lab, thread: &str, command: Option<&str>) -> Value {
    lab.call("terminal/open", json!({"threadId": thread, "command": command}))["terminalId"].take()
}

pub fn terminals(lab: &mut Lab, thread: &str) -> Vec<Value> {
    lab.call("terminal/list", json!({"threadId": thread}))["terminals"].as_array().unwrap().clone()
}

pub fn type_in(lab: &mut Lab, terminal: &Value, keys: &str) {
    lab.call("terminal/write", json!({"terminalId": terminal, "data": BASE64_STANDARD.encode(keys)}));
}

pub fn decoded(data: &Value) -> String {
    String::from_utf8_lossy(&BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap()).into()
}

/// Waits for the words, and returns all that the terminal has kept.
pub fn await_output(lab: &mut Lab, terminal: &Value, words: &str) -> String {
    wait_for(words, || {
        Some(decoded(&lab.call("terminal/read", json!({"terminalId": terminal}))["data"]))
            .filter(|all| all.contains(words))
    })
}

pub fn await_exit(lab: &mut Lab, terminal: &Value) -> Value {
    wait_for("the terminal to end", || {
        Some(lab.call("terminal/read", json!({"terminalId": terminal}))["exit"].take()).filter(|exit| !exit.is_null())
    })
}
