//! A process that takes and prints JSON, one value a line.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::{Family, Group};
use crate::terminal::plain;
use crate::{AgentError, json};

/// How long to read on after the exit, in case another process holds the pipes open.
const LINGER: Duration = Duration::from_secs(1);
const STDERR_KEPT: usize = 1500;

/// Lines that cannot be read as a `T` are skipped.
pub struct Lines<T> {
    pub group: Arc<Group>,
    input: UnboundedSender<Value>,
    output: UnboundedReceiver<Result<T, Exit>>,
}

/// How the process ended, in words that follow its name.
#[derive(Clone, Debug)]
pub struct Exit(pub String);

impl<T: DeserializeOwned + Send + 'static> Lines<T> {
    /// `command` must have its input and both outputs piped. `name` is for the error.
    pub async fn start(name: &str, family: &Family, command: Command) -> Result<Self, AgentError> {
        let folder = command.as_std().get_current_dir().unwrap_or(".".as_ref()).to_owned();
        match Self::spawn(family, command).await {
            Ok(lines) => Ok(lines),
            Err(error) => Err(AgentError(super::start_failure(name, &folder, &error).await)),
        }
    }

    async fn spawn(family: &Family, command: Command) -> io::Result<Self> {
        let (mut child, group) = family.spawn(command).await?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (input, to_write) = unbounded_channel();
        let (lines, output) = unbounded_channel();
        tokio::spawn(write_lines(stdin, to_write));
        tokio::spawn(supervise(child, stdout, stderr, lines));
        Ok(Self { group, input, output })
    }

    /// A process that has gone shows as an [`Exit`] on the reading side.
    pub fn send(&self, line: Value) {
        let _ = self.input.send(line);
    }

    /// Safe to cancel.
    pub async fn receive(&mut self) -> Result<T, Exit> {
        self.output.recv().await.unwrap_or_else(|| Err(Exit("has ended".into())))
    }
}

async fn write_lines(mut stdin: ChildStdin, mut lines: UnboundedReceiver<Value>) -> io::Result<()> {
    while let Some(line) = lines.recv().await {
        stdin.write_all(format!("{line}\n").as_bytes()).await?;
    }
    Ok(())
}

async fn supervise<T: DeserializeOwned>(
    mut child: Child,
    stdout: ChildStdout,
    stderr: ChildStderr,
    lines: UnboundedSender<Result<T, Exit>>,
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
    let ending = status.map_or_else(|error| format!("was lost ({error})"), super::describe_exit);
    let _ = lines.send(Err(Exit(match plain(&last_words).trim() {
        "" => ending,
        words => format!("{ending}: {words}"),
    })));
}

async fn read_lines<T: DeserializeOwned>(stdout: ChildStdout, lines: &UnboundedSender<Result<T, Exit>>) {
    let mut segments = BufReader::new(stdout).split(b'\n');
    while let Ok(Some(bytes)) = segments.next_segment().await {
        if let Some(line) = json::parse(&bytes) {
            let _ = lines.send(Ok(line));
        }
    }
}

async fn read_tail(mut stderr: ChildStderr, tail: &mut Vec<u8>) {
    while let Ok(1..) = stderr.read_buf(tail).await {
        tail.drain(..tail.len().saturating_sub(STDERR_KEPT));
    }
}
