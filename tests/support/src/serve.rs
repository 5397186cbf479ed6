use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::{PATIENCE, wait_for};

/// A running `respool serve`, or `respool-host attach`. Dropping it kills the process.
pub struct Serve {
    child: Child,
    lines: Receiver<String>,
    /// Messages that arrived while another was awaited.
    unread: Vec<Value>,
    calls: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: String,
    pub message: String,
}

impl Serve {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // Through the test's own output, which is shown only if it fails.
        let log = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || log.lines().map_while(Result::ok).for_each(|line| eprintln!("{line}")));
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines, unread: Vec::new(), calls: 0 }
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn send_line(&mut self, line: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    /// Sends a call without waiting, and returns its id for [`Self::answer`].
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let call = json!({"jsonrpc": "2.0", "id": self.calls, "method": method, "params": params});
        self.send_line(call.to_string().as_bytes());
        self.calls
    }

    #[track_caller]
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let id = self.send(method, params);
        self.answer(id)
    }

    #[track_caller]
    pub fn answer(&mut self, id: u64) -> Result<Value, Refusal> {
        let mut response = self.take(|message| message["id"] == id);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        match response.get("error") {
            Some(error) => Err(Refusal { code: text(&error["data"]["code"]), message: text(&error["message"]) }),
            None => Ok(response["result"].take()),
        }
    }

    /// Removes and returns the oldest message that is `wanted`, waiting for it if need be.
    #[track_caller]
    pub fn take(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&wanted) {
            return self.unread.remove(index);
        }
        loop {
            let line = self.lines.recv_timeout(PATIENCE).expect("respool serve did not send the awaited message");
            let message = serde_json::from_str(&line).unwrap();
            if wanted(&message) {
                return message;
            }
            self.unread.push(message);
        }
    }

    /// Sends SIGTERM, as the system does when it shuts down.
    #[cfg(target_os = "linux")]
    pub fn terminate(&self) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), rustix::process::Signal::TERM)
            .unwrap();
    }

    /// Closes stdin, and checks that the process then exits cleanly.
    pub fn quit(mut self) {
        drop(self.child.stdin.take());
        let status = wait_for("respool serve to exit", || self.child.try_wait().unwrap());
        assert!(status.success(), "respool serve ended with {status}");
    }
}

impl Drop for Serve {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
