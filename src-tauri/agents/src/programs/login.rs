//! The PATH of the user's login shell, on Linux and macOS.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::process::Stdio;
use std::time::Duration;
use std::{env, io};

use process_wrap::tokio::{ChildWrapper, CommandWrap, ProcessSession};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::ChildStdout;

use crate::process::blocking;

/// Tells the answer from whatever the shell's start-up files print.
const MARK: &str = "respool-path-follows";
const SHELL_TIMEOUT: Duration = Duration::from_secs(5);
const MOST_NOISE: u64 = 1 << 20;

/// Kills the shell and its group, also when the caller stops waiting for the answer.
struct KilledOnDrop(Box<dyn ChildWrapper>);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.start_kill();
    }
}

/// Empty if the shell does not say.
pub async fn path() -> OsString {
    // Many set their PATH only for interactive shells. Others make those wait, or replace them with another program.
    match ask_shell(&["-l", "-i"]).await {
        Ok(path) => path,
        Err(_) => {
            ask_shell(&["-l"]).await.inspect_err(|error| tracing::warn!(%error, "no login PATH")).unwrap_or_default()
        }
    }
}

async fn ask_shell(options: &'static [&str]) -> io::Result<OsString> {
    let program = env::var_os("SHELL").unwrap_or_else(|| "/bin/sh".into());
    let mut shell = blocking(move || {
        let mut command = CommandWrap::with_new(program, |command| {
            // `printenv` prints the same in every shell, which `echo $PATH` does not.
            command.args(options).args(["-c", &format!("echo {MARK}; /usr/bin/printenv PATH")]);
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        });
        // In a session of its own, an interactive shell cannot take over the terminal that Respool was started from.
        command.wrap(ProcessSession).spawn().map(KilledOnDrop)
    })
    .await?;
    let stdout = shell.0.stdout().take().ok_or(io::ErrorKind::BrokenPipe)?;
    tokio::time::timeout(SHELL_TIMEOUT, read_answer(stdout)).await?
}

/// Does not wait for the end of the output, which a daemon begun by the start-up files may hold open.
async fn read_answer(stdout: ChildStdout) -> io::Result<OsString> {
    let mut lines = BufReader::new(stdout.take(MOST_NOISE)).split(b'\n');
    let mut marked = false;
    while let Some(line) = lines.next_segment().await? {
        if marked {
            return Ok(OsString::from_vec(line));
        }
        marked = line.ends_with(MARK.as_bytes());
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}
