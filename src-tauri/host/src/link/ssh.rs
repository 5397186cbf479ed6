//! One login with the user's own `ssh`: it finds `respool-host` there, copies it if need be, and attaches.

use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;
use std::{env, io};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use semver::Version;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::sync::watch;
use tokio::time::timeout;

use super::askpass::{Askpass, GivenUp};
use super::failure::{Exit, Failure};
use super::state::Link;
use super::status::Status;
use super::{Setup, SshName};
use crate::place::{Place, own_version, version_in, without_console};
use crate::program::off_the_runtime;
use crate::socket::Stream;

/// Reports the system and the version in each place, then does as the next line says: `attach PLACE`, or `copy BYTES`
/// and again. A copy replaces nothing until it is whole and has run.
///
/// The login shell only passes it to `sh`, in single quotes. So that any shell does, it is joined into one line, and
/// has no single quote, backslash or exclamation mark.
const SCRIPT: &str = r#"
    bin=$HOME/.local/bin; new=$bin/.respool-host.$$;
    set -- "$bin/respool-host" respool-host "$HOME/.cargo/bin/respool-host" /usr/local/bin/respool-host;
    fail() { rm -f "$new"; exit "$1"; };
    while :; do
        found=$(for place; do printf ";%s" "$("$place" --version 2>/dev/null </dev/null)"; done);
        echo; echo "respool-found $(uname -sm)$found";
        read -r order number || exit 0;
        if [ "$order" = attach ]; then shift "$number"; exec "$1" attach; fi;
        mkdir -p "$bin" && head -c "$number" >"$new" && [ $(wc -c <"$new") -eq "$number" ] || fail 71;
        chmod 755 "$new" && "$new" --version >/dev/null </dev/null || fail 72;
        mv -f "$new" "$bin/respool-host" || fail 71;
    done"#;
const REPORT: &str = "respool-found ";
const NOT_WRITTEN: i32 = 71;
const DOES_NOT_RUN: i32 = 72;

/// What the user's settings for a terminal must not do here. Nor may this connection be the one that others share,
/// since it ends with the window.
const OPTIONS: [&str; 8] = [
    "RemoteCommand=none",
    "RequestTTY=no",
    "ClearAllForwardings=yes",
    "ForwardX11=no",
    "ControlMaster=no",
    "LogLevel=ERROR",
    "ServerAliveInterval=15",
    "ServerAliveCountMax=3",
];
/// An `ssh` before 8.7 refuses these, so each is given only to one that lists it.
const NEWER_OPTIONS: [&str; 3] = ["sessiontype=default", "stdinnull=no", "forkafterauthentication=no"];

/// For a login and the shell's start-up files, and again after one that hung. `ConnectTimeout` would also count the
/// time that the user takes over a jump host's password.
const LOGIN_PATIENCE: [Duration; 2] = [Duration::from_secs(30), Duration::from_secs(90)];
const COPY_PATIENCE: Duration = Duration::from_secs(60);
const EXIT_PATIENCE: Duration = Duration::from_secs(2);
const MOST_NOISE_BYTES: u64 = 16 << 20;
const MOST_SAID_BYTES: usize = 4000;
const COPY_CHUNK_BYTES: usize = 128 << 10;

/// Ends `ssh`, and a proxy that it started, when dropped.
pub struct Session {
    ssh: Box<dyn ChildWrapper>,
    said: watch::Receiver<Vec<u8>>,
}

struct Report {
    /// As `uname -sm` gives it.
    system: String,
    /// The newest `respool-host` there, with the number of its place.
    newest: Option<(Version, usize)>,
}

impl Session {
    /// The stream is that of `respool-host attach`. With `wants_update`, an older program there is replaced.
    pub async fn open(
        setup: &Arc<Setup>,
        name: &SshName,
        status: &Status,
        has_hung: bool,
        wants_update: bool,
    ) -> Result<(Self, Stream), Failure> {
        let (mut session, mut stream, mut report) = Self::log_in(setup, name, status, has_hung).await?;
        let name = name.as_str();
        if report.newest.as_ref().is_none_or(|(version, _)| wants_update && *version < own_version()) {
            let Some(program) = setup.programs.host_alone().await else {
                return Err(Failure::needs_installing(name, "this installation has none to copy there"));
            };
            if !is_like_this_system(&report.system) {
                let why = format!("this computer's is not made for that system ({})", report.system);
                return Err(Failure::needs_installing(name, &why));
            }
            if !wants_update && !offer_copy(name, status, &mut stream).await {
                return Err(Failure::of_start(name, &session.end().await));
            }
            report = session.copy(&program, name, status, &mut stream).await?;
            status.show(Link::Connecting { problem: None });
        }
        let Some((_, place)) = report.newest else {
            return Err(Failure::needs_installing(name, "the copy does not run there"));
        };
        // If the link is gone, reading from it says so.
        let _ = stream.writer.write_all(format!("attach {place}\n").as_bytes()).await;
        Ok((session, stream))
    }

    async fn log_in(
        setup: &Arc<Setup>,
        name: &SshName,
        status: &Status,
        has_hung: bool,
    ) -> Result<(Self, Stream, Report), Failure> {
        let (name, patience) = (name.as_str(), LOGIN_PATIENCE[usize::from(has_hung)]);
        let mut ssh = timeout(patience, command(setup, name, has_hung)).await.map_err(|_| Failure::hung(name))??;
        let askpass = Askpass::offer_to(&mut ssh, &setup.programs.own, &Place::in_data(&setup.data)).await;
        let askpass = askpass.map_err(|error| {
            let data = setup.data.display();
            Failure::lasting(format!("Respool could not write in {data} ({error}). Free some space, then try again."))
        })?;
        let (mut session, mut stream) = Self::spawn(ssh).map_err(not_started)?;
        let report = tokio::select! {
            report = read_report(&mut stream) => report,
            given_up = askpass.relay(status, patience) => return Err(match given_up {
                GivenUp::ByUser => Failure::lasting(format!("Signing in to {name} was cancelled. Connect to try again.")),
                GivenUp::Waiting => Failure::hung(name).with_words(&session.said()),
            }),
        };
        match report {
            Some(report) => Ok((session, stream, report)),
            None => Err(Failure::of_ssh(name, &session.exit().await)),
        }
    }

    fn spawn(mut ssh: Command) -> io::Result<(Self, Stream)> {
        ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut ssh = CommandWrap::from(ssh);
        // With no terminal, it cannot ask on the one that Respool was started from.
        #[cfg(unix)]
        ssh.wrap(process_wrap::tokio::ProcessSession);
        let (words, said) = watch::channel(Vec::new());
        let mut session = Self { ssh: ssh.spawn()?, said };
        let pipes = session.ssh.stdout().take().zip(session.ssh.stdin().take()).zip(session.ssh.stderr().take());
        let (pipes, errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        tokio::spawn(keep_the_end(errors, words));
        Ok((session, Stream::new(pipes)))
    }

    async fn copy(
        &mut self,
        program: &Path,
        name: &str,
        status: &Status,
        stream: &mut Stream,
    ) -> Result<Report, Failure> {
        let bytes = tokio::fs::read(program).await.map_err(|error| {
            Failure::needs_installing(name, &format!("{} could not be read ({error})", program.display()))
        })?;
        let (mut sent, total) = (0, bytes.len() as u64);
        let order = format!("copy {total}\n");
        for chunk in [order.as_bytes()].into_iter().chain(bytes.chunks(COPY_CHUNK_BYTES)) {
            status.show(Link::Copying { sent, total });
            if timeout(COPY_PATIENCE, stream.writer.write_all(chunk)).await.map_err(|_| Failure::hung(name))?.is_err() {
                break;
            }
            sent = total.min(sent + chunk.len() as u64);
        }
        if let Some(report) = timeout(COPY_PATIENCE, read_report(stream)).await.map_err(|_| Failure::hung(name))? {
            return Ok(report);
        }
        let exit = self.exit().await;
        Err(match exit.code {
            Some(DOES_NOT_RUN) => {
                Failure::needs_installing(name, "this computer's does not run there").with_words(&exit.said)
            }
            Some(NOT_WRITTEN) => Failure::lasting(format!(
                "respool-host could not be written to ~/.local/bin on {name}. It takes {} MB: free some space if the \
                 disk is full, check that the folder is writable, and try again.",
                total.div_ceil(1_000_000)
            ))
            .with_words(&exit.said),
            _ => Failure::of_start(name, &exit),
        })
    }

    pub async fn end(mut self) -> Exit {
        self.exit().await
    }

    async fn exit(&mut self) -> Exit {
        let status = timeout(EXIT_PATIENCE, self.ssh.wait()).await.ok().and_then(Result::ok);
        // A job that it left may hold its output open.
        let _ = timeout(EXIT_PATIENCE, self.said.wait_for(|_| false)).await;
        Exit { code: status.and_then(|status| status.code()), said: self.said() }
    }

    fn said(&self) -> String {
        String::from_utf8_lossy(&self.said.borrow()).into_owned()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Once it has been waited for, its number may be another's.
        if self.ssh.id().is_some() {
            let _ = self.ssh.start_kill();
        }
    }
}

async fn command(setup: &Arc<Setup>, name: &str, has_hung: bool) -> Result<Command, Failure> {
    let ssh = async || {
        let setup = setup.clone();
        off_the_runtime(move || Ok(without_console((setup.ssh)().into()))).await.map_err(not_started)
    };
    let mut asking = ssh().await?;
    asking.args(["-G", "--", name]).stdin(Stdio::null()).kill_on_drop(true);
    let settings = asking.output().await.map_err(not_started)?;
    if !settings.status.success() {
        let message = format!("ssh does not accept {name} or its settings. Correct the name, or ~/.ssh/config.");
        return Err(Failure::lasting(message).with_words(&String::from_utf8_lossy(&settings.stderr)));
    }
    let settings = String::from_utf8_lossy(&settings.stdout);
    let is_known = |option: &&str| settings.lines().any(|line| line.split(' ').next() == option.split('=').next());
    let options = OPTIONS.into_iter().chain(NEWER_OPTIONS.into_iter().filter(is_known));
    let mut command = ssh().await?;
    command.args(options.chain(has_hung.then_some("ControlPath=none")).flat_map(|option| ["-o", option]));
    command.args(["--", name, &format!("sh -c '{}'", SCRIPT.split_whitespace().collect::<Vec<_>>().join(" "))]);
    Ok(command)
}

fn not_started(error: io::Error) -> Failure {
    Failure::lasting(format!("Respool could not run ssh ({error}). Install OpenSSH's client, then try again."))
}

/// Passes over banners, and whatever the shell's start-up files print. `None` if the login has ended.
async fn read_report(stream: &mut Stream) -> Option<Report> {
    let mut lines = (&mut stream.reader).take(MOST_NOISE_BYTES).split(b'\n');
    loop {
        let line = lines.next_segment().await.ok()??;
        let Some(report) = line.strip_prefix(REPORT.as_bytes()).map(String::from_utf8_lossy) else { continue };
        let mut parts = report.split(';');
        let system = parts.next()?.to_owned();
        let found = parts.enumerate().filter_map(|(place, said)| Some((version_in(said)?, place)));
        return Some(Report { system, newest: found.min_by(|(a, _), (b, _)| b.cmp(a)) });
    }
}

/// Waits for the user to accept. False if the login ends first.
async fn offer_copy(name: &str, status: &Status, stream: &mut Stream) -> bool {
    let accepted = status.copy_now.notified();
    let message = format!(
        "{name} has no respool-host, the program that runs threads there. Respool can copy its own to ~/.local/bin \
         there, which needs no root."
    );
    status.show(Link::Missing { message });
    let mut noise = tokio::io::sink();
    tokio::select! {
        () = accepted => true,
        _ = tokio::io::copy_buf(&mut stream.reader, &mut noise) => false,
    }
}

fn is_like_this_system(system: &str) -> bool {
    let system = system.to_lowercase().replace("darwin", "macos").replace("arm64", "aarch64");
    system == format!("{} {}", env::consts::OS, env::consts::ARCH)
}

async fn keep_the_end(mut output: impl AsyncRead + Unpin, said: watch::Sender<Vec<u8>>) {
    let mut chunk = [0; MOST_SAID_BYTES];
    while let Ok(read @ 1..) = output.read(&mut chunk).await {
        said.send_modify(|said| {
            said.extend(&chunk[..read]);
            said.drain(..said.len().saturating_sub(MOST_SAID_BYTES));
        });
    }
}
