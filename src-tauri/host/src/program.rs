//! What `respool` and `respool-host` both need as programs.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub fn exit_code(program: &str, outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(program, &error);
            ExitCode::FAILURE
        }
    }
}

pub fn report(program: &str, error: &dyn Display) {
    let _ = writeln!(io::stderr(), "{program}: {error}");
}

/// For a command that only passes messages on.
pub(crate) fn run_briefly<T>(work: impl Future<Output = Outcome<T>>) -> Outcome<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(work);
    // A read of standard input may still be under way.
    runtime.shutdown_background();
    outcome
}

pub fn bridge_tools() -> Outcome {
    Ok(respool_engine::bridge_tools()?)
}

/// Waits until the system or the terminal asks the program to end.
#[cfg(unix)]
pub async fn asked_to_quit() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    }
}

#[cfg(windows)]
pub async fn asked_to_quit() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}

pub(crate) async fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other).flatten()
}
