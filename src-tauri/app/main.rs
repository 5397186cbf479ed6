//! The `respool` program: the window, and the same API on standard input and output.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod logging;
mod serve;
mod window;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Run coding agents in threads, and take a thread back to an earlier reply.
///
/// With no command, opens the window.
#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Environment:\n  RESPOOL_HOME  The directory for threads and checkpoints"
)]
struct Arguments {
    /// A folder to open, in the running window if there is one
    folder: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Offer the API as JSON-RPC 2.0 on standard input and output, one object a line
    Serve,
    /// Offer Respool's tools to the agent that starts this
    #[command(hide = true)]
    Mcp,
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    logging::start(arguments.command.is_none());
    let outcome = match arguments.command {
        Some(Command::Serve) => serve::run(),
        Some(Command::Mcp) => bridge_tools(),
        None => window::run(arguments.folder),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report(&error);
            ExitCode::FAILURE
        }
    }
}

fn bridge_tools() -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let bridged = runtime.block_on(respool_engine::bridge_tools());
    // A read of standard input may still be under way.
    runtime.shutdown_background();
    Ok(bridged?)
}

fn report(error: &dyn std::fmt::Display) {
    let _ = writeln!(io::stderr(), "respool: {error}");
}

/// Waits until the system or the terminal asks the program to end.
#[cfg(unix)]
async fn asked_to_quit() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    }
}

#[cfg(windows)]
async fn asked_to_quit() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
