//! The `respool` program: the window, and the same API on standard input and output.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use respool_host as host;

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
    /// Be the host, for the window that starts this. A command would hide a folder of its name.
    #[arg(long, hide = true, conflicts_with = "folder")]
    run_host: bool,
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

const PROGRAM: &str = "respool";

fn main() -> ExitCode {
    // Its one argument is then a question, and no folder.
    if host::link::is_askpass() {
        return host::exit_code(PROGRAM, host::link::answer_ssh());
    }
    if respool_engine::is_gits_askpass() {
        return host::exit_code(PROGRAM, respool_engine::ask_for_git().map_err(Into::into));
    }
    let arguments = Arguments::parse();
    host::logging::start(arguments.command.is_none());
    let outcome = match arguments.command {
        Some(Command::Serve) => host::serve(),
        Some(Command::Mcp) => host::bridge_tools(),
        None if arguments.run_host => host::run_in_background(),
        None => window::run(arguments.folder),
    };
    host::exit_code(PROGRAM, outcome)
}
