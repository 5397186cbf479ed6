//! Reaches this computer's host, and starts one if none runs.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, io};

use respool_engine::{OpenError, environment};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;

use crate::place::{Place, Programs, without_console};
use crate::rpc;
use crate::socket::{self, Stream};

/// A host can stop between being found and being greeted.
const TRIES: u32 = 5;
const ANSWER_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[serde(rename_all = "camelCase")]
pub struct StartError {
    pub message: String,
    /// By a Respool that is no host, such as `respool serve`.
    pub is_in_use: bool,
}

impl From<OpenError> for StartError {
    fn from(error: OpenError) -> Self {
        Self { message: error.to_string(), is_in_use: matches!(error, OpenError::InUse(_)) }
    }
}

impl From<String> for StartError {
    fn from(message: String) -> Self {
        Self { message, is_in_use: false }
    }
}

pub async fn make_sure_of_host(programs: &Programs, data: &Path) -> Result<(), StartError> {
    reach(programs, data).await.map(drop)
}

/// The host that is returned has answered, and so does not stop for being idle.
pub async fn reach(programs: &Programs, data: &Path) -> Result<Stream, StartError> {
    let ssh_agent = env::var(environment::SSH_AGENT).ok().filter(|socket| Path::new(socket).is_absolute());
    let greet = async || {
        let mut stream = socket::connect(Place::in_data(data).socket()).await?;
        let answer = ask(&mut stream, "host/hello", json!({"sshAgent": ssh_agent})).await?;
        answer.map(|_| stream).map_err(io::Error::other)
    };
    let mut greeted = greet().await;
    for _ in 0..TRIES {
        match &greeted {
            Err(error) if error.kind() != io::ErrorKind::TimedOut => start(programs.host().await, data).await?,
            _ => break,
        }
        greeted = greet().await;
    }
    greeted.map_err(|error| unreachable(&Place::in_data(data), &error).into())
}

pub fn unreachable(place: &Place, error: &io::Error) -> String {
    let process = place.process().map_or("its process".into(), |id| format!("process {id}"));
    format!("the host does not answer ({error}); end {process} if it hangs, and try again")
}

/// Makes one call, passing over the notifications before its answer. A refusal is given as its message.
pub async fn ask(stream: &mut Stream, method: &str, params: Value) -> io::Result<Result<Value, String>> {
    stream.writer.write_all(format!("{}\n", rpc::call(0, method, params)).as_bytes()).await?;
    let answer = async {
        let mut lines = (&mut stream.reader).lines();
        loop {
            let line = lines.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == 0 {
                let refusal = message["error"]["message"].as_str().map(String::from);
                return Ok(refusal.map_or_else(|| Ok(message["result"].take()), Err));
            }
        }
    };
    tokio::time::timeout(ANSWER_PATIENCE, answer).await?
}

/// Returns once a host listens: this one, or one that another client started.
async fn start(program: PathBuf, data: &Path) -> Result<(), StartError> {
    let failed = |why: String| format!("could not start {} ({why}); install Respool again", program.display());
    let mut command = without_console(Command::new(&program));
    // Not in the client's folder, which could then not be unmounted.
    command.arg("--run-host").current_dir(data).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    if env::var_os("RESPOOL_HOME").is_some() {
        command.env("RESPOOL_HOME", data);
    }
    // It would hold what the client was handed, such as a pipe or a lock, for as long as it runs.
    #[cfg(unix)]
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    let mut host = command.spawn().map_err(|error| failed(error.to_string()))?;
    let mut said = String::new();
    if let Some(output) = host.stdout.take() {
        BufReader::new(output).read_line(&mut said).await.map_err(|error| failed(error.to_string()))?;
    }
    tokio::spawn(async move { host.wait().await });
    let refusal: Option<StartError> = serde_json::from_str(&said).map_err(|_| failed("it ended at once".into()))?;
    refusal.map_or(Ok(()), Err)
}
