//! Brings what git and ssh ask to the user. Both run Respool as their `SSH_ASKPASS`, which passes the question on over
//! loopback, behind a secret that lasts for one step, and prints the answer.

use std::env;
use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Handle;
use tokio::task::AbortHandle;

use crate::model::QuestionKind;

/// The port and, after a space, the secret.
const ADDRESS: &str = "RESPOOL_GIT_ASKPASS";
const MOST_QUESTION_BYTES: u64 = 16_000;
/// Questions are taken one at a time, so a stranger who says nothing must not hold the line.
const QUESTION_PATIENCE: Duration = Duration::from_secs(2);

/// An upgrade replaces the file, after which Linux gives its path with a remark.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = env::current_exe().unwrap_or_default();
    program.to_str().and_then(|path| path.strip_suffix(" (deleted)")).map_or(program.clone(), PathBuf::from)
});

/// Listens until it is dropped.
pub struct Askpass {
    address: String,
    listening: AbortHandle,
}

impl Askpass {
    pub fn start<F>(
        runtime: &Handle,
        ask: impl Fn(QuestionKind, String) -> F + Send + Sync + 'static,
    ) -> io::Result<Self>
    where
        F: Future<Output = Option<String>> + Send,
    {
        let (listener, _within) = (std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, runtime.enter());
        listener.set_nonblocking(true)?;
        let secret = uuid::Uuid::new_v4().simple().to_string();
        let (address, listener) =
            (format!("{} {secret}", listener.local_addr()?.port()), TcpListener::from_std(listener)?);
        let listen = async move {
            while let Ok((asker, _)) = listener.accept().await {
                // The asking program then fails, and git says why.
                let _ = relay(asker, &secret, &ask).await;
            }
        };
        Ok(Self { address, listening: runtime.spawn(listen).abort_handle() })
    }

    /// Git asks the same program, unless the user has given it one of their own.
    pub fn variables(&self) -> [(&'static str, OsString); 3] {
        [
            ("SSH_ASKPASS", PROGRAM.clone().into()),
            ("SSH_ASKPASS_REQUIRE", "force".into()),
            (ADDRESS, (&self.address).into()),
        ]
    }
}

impl Drop for Askpass {
    fn drop(&mut self) {
        self.listening.abort();
    }
}

async fn relay<F>(mut asker: TcpStream, secret: &str, ask: &impl Fn(QuestionKind, String) -> F) -> io::Result<()>
where
    F: Future<Output = Option<String>>,
{
    let ((reader, mut writer), mut line) = (asker.split(), String::new());
    let mut reader = BufReader::new(reader.take(MOST_QUESTION_BYTES));
    tokio::time::timeout(QUESTION_PATIENCE, reader.read_line(&mut line)).await??;
    let [given, hint, text]: [String; 3] = serde_json::from_str(&line)?;
    if given != secret {
        return Ok(());
    }
    let answer = tokio::select! {
        answer = ask(QuestionKind::of(&hint, &text), text.trim().replace('\r', "")) => answer,
        // ssh ends the asking program once it no longer needs an answer.
        _ = reader.read_u8() => None,
    };
    writer.write_all(format!("{}\n", json!(answer)).as_bytes()).await
}

/// Whether git or ssh has started this process to ask something. A hook that runs Respool has the variable too.
pub fn is_gits_askpass() -> bool {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    env::var_os(ADDRESS).is_some()
        && matches!(&arguments[..], [question] if question.to_string_lossy().contains([' ', ':']))
}

/// The whole of such a process.
pub fn ask_for_git() -> io::Result<()> {
    let address = env::var(ADDRESS).map_err(io::Error::other)?;
    let (port, secret) = address.split_once(' ').ok_or(io::ErrorKind::InvalidInput)?;
    let mut host = std::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port.parse().map_err(io::Error::other)?))?;
    let (hint, text) = (env::var("SSH_ASKPASS_PROMPT").unwrap_or_default(), env::args_os().nth(1).unwrap_or_default());
    host.write_all(format!("{}\n", json!([secret, hint, text.to_string_lossy()])).as_bytes())?;
    let line = io::BufReader::new(host).lines().next().transpose()?.unwrap_or_default();
    let answer: String = serde_json::from_str(&line).map_err(|_| io::Error::other("the question got no answer"))?;
    writeln!(io::stdout(), "{answer}")
}
