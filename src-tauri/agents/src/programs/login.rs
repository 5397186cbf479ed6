//! Searching the inherited PATH, and then that of the user's login shell.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use process_wrap::tokio::{CommandWrap, ProcessSession};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::Mutex;

use crate::process::blocking;

/// Where the agents' own installers put them, from the home folder.
const INSTALL_FOLDERS: [&str; 3] = [".local/bin", ".claude/local", ".opencode/bin"];
/// Tells the answer from whatever the shell's start-up files print.
const MARK: &str = "respool-path-follows";
const SHELL_TIMEOUT: Duration = Duration::from_secs(5);
const MOST_NOISE: u64 = 1 << 20;
/// How long a search that found nothing is believed, since a login shell can be slow.
const MISS_LIFETIME: Duration = Duration::from_secs(3);

/// When the login shell was last asked, and the PATH that came of it.
static FALLBACK: Mutex<Option<(Instant, OsString)>> = Mutex::const_new(None);

/// Returns the first of `names` that is found, and the PATH that it is to run with.
pub async fn search(names: Vec<PathBuf>) -> Option<(PathBuf, OsString)> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let found = find_on(&names, inherited.clone()).await;
    // A full path is found on any PATH. If it is not in one of this PATH's folders, nor may its interpreter be.
    if found.as_ref().is_some_and(|(file, path)| env::split_paths(path).any(|folder| file.parent() == Some(&folder))) {
        return found;
    }
    let mut fallback = FALLBACK.lock().await;
    if let Some((asked, path)) = fallback.clone() {
        let program = find_on(&names, path).await;
        if program.is_some() || asked.elapsed() < MISS_LIFETIME {
            return program;
        }
    }
    // Many set their PATH only for interactive shells. Others make those wait, or replace them with another program.
    let login = match ask_shell(&["-l", "-i"]).await {
        Ok(path) => path,
        Err(_) => {
            ask_shell(&["-l"]).await.inspect_err(|error| tracing::warn!(%error, "no login PATH")).unwrap_or_default()
        }
    };
    let path = merge(&login, &inherited);
    *fallback = Some((Instant::now(), path.clone()));
    find_on(&names, path).await
}

async fn find_on(names: &[PathBuf], path: OsString) -> Option<(PathBuf, OsString)> {
    let names = names.to_vec();
    let find = move || {
        let found = names.iter().filter_map(|name| which::which_in_global(name, Some(&path)).ok());
        let file = found.flatten().find(|file| file.is_absolute() && goes_by(file, &names[0]))?;
        Some((file, path))
    };
    blocking(|| Ok(find())).await.ok().flatten()
}

/// Tells an agent's short name from an unrelated program's, without running it.
fn goes_by(file: &Path, name: &Path) -> bool {
    file.ends_with(name) || file.canonicalize().is_ok_and(|real| real.iter().any(|part| part == name))
}

fn merge(login: &OsStr, inherited: &OsStr) -> OsString {
    let installed = env::home_dir().into_iter().flat_map(|home| INSTALL_FOLDERS.map(|folder| home.join(folder)));
    let mut folders = Vec::new();
    for folder in env::split_paths(login).chain(env::split_paths(inherited)).chain(installed) {
        if folder.is_absolute() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    env::join_paths(folders).unwrap_or_else(|_| login.into())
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
        command.wrap(ProcessSession).spawn()
    })
    .await?;
    let stdout = shell.stdout().take().ok_or(io::ErrorKind::BrokenPipe)?;
    let answer = tokio::time::timeout(SHELL_TIMEOUT, read_answer(stdout)).await;
    let _ = shell.start_kill();
    answer?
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
