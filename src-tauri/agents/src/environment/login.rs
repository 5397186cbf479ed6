//! Asking the user's login shell for its variables, on Linux and macOS.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs, io};

use process_wrap::tokio::{ChildWrapper, CommandWrap, ProcessSession};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::ChildStdout;

use super::Variables;
use crate::process::blocking;

/// They tell the answer from whatever the shell's start-up files print.
const BEGIN: &str = "RESPOOL_VARIABLES=follow";
const END: &str = "RESPOOL_VARIABLES=end";
const SHELL_TIMEOUT: Duration = Duration::from_secs(5);
const MOST_OUTPUT: u64 = 4 << 20;

/// Kills the shell and its group, also when the caller stops waiting for the answer.
struct KilledOnDrop(Box<dyn ChildWrapper>);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        let _ = self.0.start_kill();
    }
}

pub fn shell() -> PathBuf {
    env::var_os("SHELL").filter(|shell| !shell.is_empty()).map_or_else(|| "/bin/sh".into(), PathBuf::from)
}

/// With the reason, if some or all are missing. Those of an `earlier` reading are better than some or none.
pub async fn variables(earlier: Option<&Variables>) -> (Variables, Option<String>) {
    let problem = |error: io::Error, result: &str| {
        let way_out = "Check that it starts without a prompt, then have it read again.";
        Some(format!("Your shell, {}, {error}, so agents and git {result}. {way_out}", shell().display()))
    };
    // Many set their variables only for interactive shells. Others make those wait, or start another program instead.
    let error = match ask(true).await {
        Ok(variables) => return (variables, None),
        Err(error) => error,
    };
    if let Some(earlier) = earlier {
        return (earlier.clone(), problem(error, "keep the variables that it gave before"));
    }
    match ask(false).await {
        Ok(variables) => {
            (variables, problem(error, "run without the variables that it sets only when it is interactive"))
        }
        Err(error) => (Variables::new(), problem(error, "run without the variables that it sets")),
    }
}

/// An error is in words that follow the shell's name.
async fn ask(interactive: bool) -> io::Result<Variables> {
    let start = move || {
        let (shell, home) = (shell(), env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| "/".into()));
        let first = if interactive && skips_bashrc(&shell, &home) { ". ~/.bashrc; " } else { "" };
        // `env` prints the same in every shell, and with NULs a value may hold any text.
        let script = format!("{first}/usr/bin/env -i -0 {BEGIN}; /usr/bin/env -0; /usr/bin/env -i -0 {END}");
        let mut command = CommandWrap::with_new(shell, |command| {
            command.arg("-l").args(interactive.then_some("-i")).args(["-c", &script]).current_dir(&home);
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        });
        // In a session of its own, an interactive shell cannot take over the terminal that Respool was started from.
        command.wrap(ProcessSession).spawn().map(KilledOnDrop)
    };
    let mut shell = blocking(start).await.map_err(|error| io::Error::other(format!("did not start ({error})")))?;
    let stdout = shell.0.stdout().take().ok_or(io::ErrorKind::BrokenPipe)?;
    let late = |_| io::Error::other(format!("did not answer in {} s", SHELL_TIMEOUT.as_secs()));
    let answer = tokio::time::timeout(SHELL_TIMEOUT, read_answer(stdout)).await.map_err(late)?;
    answer.ok_or_else(|| io::Error::other("ended without an answer"))
}

/// A terminal on Linux reads `.bashrc`, but a login shell does so only if its profile says to.
fn skips_bashrc(shell: &Path, home: &Path) -> bool {
    let profile = [".bash_profile", ".bash_login", ".profile"].iter().find_map(|name| fs::read(home.join(name)).ok());
    let profile = String::from_utf8_lossy(&profile.unwrap_or_default()).into_owned();
    let reads_it = profile.lines().any(|line| line.contains(".bashrc") && !line.trim_start().starts_with('#'));
    cfg!(target_os = "linux") && shell.ends_with("bash") && home.join(".bashrc").is_file() && !reads_it
}

/// Does not wait for the end of the output, which a daemon begun by the start-up files may hold open.
async fn read_answer(stdout: ChildStdout) -> Option<Variables> {
    let mut entries = BufReader::new(stdout.take(MOST_OUTPUT)).split(0);
    while !entries.next_segment().await.ok()??.ends_with(BEGIN.as_bytes()) {}
    let mut variables = Variables::new();
    loop {
        let entry = entries.next_segment().await.ok()??;
        if entry.ends_with(END.as_bytes()) {
            return Some(variables);
        }
        if let Some(equals @ 1..) = entry.iter().position(|byte| *byte == b'=') {
            variables
                .insert(OsStr::from_bytes(&entry[..equals]).into(), OsStr::from_bytes(&entry[equals + 1..]).into());
        }
    }
}
