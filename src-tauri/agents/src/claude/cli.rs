//! One Claude Code process, as lines in and lines out.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::locate::Program;
use super::wire::{Line, Response};
use crate::plain::PlainText;
use crate::process::{self, Family, Group};

const PROTOCOL: &str = "--print --input-format stream-json --output-format stream-json --verbose \
                        --include-partial-messages --replay-user-messages --permission-prompt-tool stdio";
/// How long to read on after the exit, in case another process holds the pipes open.
const LINGER: Duration = Duration::from_secs(1);
const STDERR_KEPT: usize = 1500;

pub struct Cli {
    pub group: Arc<Group>,
    input: UnboundedSender<Value>,
    output: UnboundedReceiver<Result<Line, Exit>>,
    /// Lines that arrived while a response was awaited.
    unread: VecDeque<Line>,
    requests: u64,
}

/// How the process ended, in words that follow its name.
pub struct Exit(pub String);

impl Cli {
    /// This blocks.
    pub fn start(family: &Family, program: Program, folder: &Path, arguments: &[String]) -> io::Result<Self> {
        let mut command = Command::new(program.file);
        command
            .args(PROTOCOL.split_whitespace())
            .args(arguments)
            .current_dir(folder)
            .env("PATH", program.path)
            // Inherited if Respool was started from within Claude Code, and makes the program think it is nested.
            .env_remove("CLAUDECODE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (mut child, group) = family.spawn(command)?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (input, to_write) = unbounded_channel();
        let (lines, output) = unbounded_channel();
        tokio::spawn(write_lines(stdin, to_write));
        tokio::spawn(supervise(child, stdout, stderr, lines));
        Ok(Self { group, input, output, unread: VecDeque::new(), requests: 0 })
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Line, Exit> {
        match self.unread.pop_front() {
            Some(line) => Ok(line),
            None => self.receive().await,
        }
    }

    /// Sends a request and waits for its response.
    pub async fn call(&mut self, request: Value) -> Result<Response, Exit> {
        let id = self.request(request);
        loop {
            match self.receive().await {
                Ok(Line::ControlResponse { response }) if response.request_id == id => return Ok(response),
                Ok(line) => self.unread.push_back(line),
                Err(exit) => return Err(self.explain(exit)),
            }
        }
    }

    /// Sends a request, and returns the id that its response will have.
    pub fn request(&mut self, request: Value) -> String {
        self.requests += 1;
        let id = self.requests.to_string();
        self.send(json!({"type": "control_request", "request_id": id, "request": request}));
        id
    }

    /// Sends a prompt, and returns its id.
    pub fn prompt(&self, text: &str) -> String {
        let id = uuid::Uuid::new_v4().to_string();
        let message = json!({"role": "user", "content": text});
        self.send(json!({"type": "user", "uuid": id, "parent_tool_use_id": null, "message": message}));
        id
    }

    pub fn answer(&self, request_id: &str, answer: Value) {
        self.respond(json!({"subtype": "success", "request_id": request_id, "response": answer}));
    }

    pub fn decline(&self, request_id: &str) {
        self.respond(json!({"subtype": "error", "request_id": request_id, "error": "Respool does not support this"}));
    }

    fn respond(&self, response: Value) {
        self.send(json!({"type": "control_response", "response": response}));
    }

    /// A process that has gone shows as an [`Exit`] on the reading side.
    fn send(&self, line: Value) {
        let _ = self.input.send(line);
    }

    async fn receive(&mut self) -> Result<Line, Exit> {
        self.output.recv().await.unwrap_or_else(|| Err(Exit("has ended".into())))
    }

    /// Adds the reasons that the program gave on stdout alone.
    fn explain(&self, Exit(mut cause): Exit) -> Exit {
        for line in &self.unread {
            let Line::Result(summary) = line else { continue };
            for error in &summary.errors {
                if !cause.contains(error) {
                    cause = format!("{cause}: {error}");
                }
            }
        }
        Exit(cause)
    }
}

async fn write_lines(mut stdin: ChildStdin, mut lines: UnboundedReceiver<Value>) -> io::Result<()> {
    while let Some(line) = lines.recv().await {
        stdin.write_all(format!("{line}\n").as_bytes()).await?;
    }
    Ok(())
}

async fn supervise(
    mut child: Child,
    stdout: ChildStdout,
    stderr: ChildStderr,
    lines: UnboundedSender<Result<Line, Exit>>,
) {
    let mut last_words = Vec::new();
    let status = {
        let reading = async { tokio::join!(read_lines(stdout, &lines), read_tail(stderr, &mut last_words)) };
        tokio::pin!(reading);
        tokio::select! {
            _ = &mut reading => child.wait().await,
            status = child.wait() => {
                let _ = tokio::time::timeout(LINGER, reading).await;
                status
            }
        }
    };
    let ending = status.map_or_else(|error| format!("was lost ({error})"), process::ending);
    let _ = lines.send(Err(Exit(match PlainText::of(&last_words).trim() {
        "" => ending,
        words => format!("{ending}: {words}"),
    })));
}

async fn read_lines(stdout: ChildStdout, lines: &UnboundedSender<Result<Line, Exit>>) {
    let mut segments = BufReader::new(stdout).split(b'\n');
    while let Ok(Some(bytes)) = segments.next_segment().await {
        if let Some(line) = Line::parse(&bytes) {
            let _ = lines.send(Ok(line));
        }
    }
}

async fn read_tail(mut stderr: ChildStderr, tail: &mut Vec<u8>) {
    while let Ok(1..) = stderr.read_buf(tail).await {
        tail.drain(..tail.len().saturating_sub(STDERR_KEPT));
    }
}
