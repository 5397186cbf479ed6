//! The `respool-host` program, which needs no display and none of the window's libraries.

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use respool_host as host;

/// Run Respool's threads in the background, for windows on this computer and on others.
#[derive(Parser)]
#[command(
    version,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    after_help = "Environment:\n  RESPOOL_HOME  The directory for threads and checkpoints"
)]
struct Arguments {
    /// Be the host, for the client that starts this
    #[arg(long, hide = true)]
    run_host: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Relay the API between standard input and output and the host, starting one if none runs
    Attach,
    /// Say whether a host runs, and what it works on. Exits with 0 if one runs
    Status,
    /// Stop the turns, save them, and end the host
    Stop,
    /// Offer the API on standard input and output with no host. The turns stop when the input closes
    Serve,
    /// Offer Respool's tools to the agent that starts this
    #[command(hide = true)]
    Mcp,
}

fn main() -> ExitCode {
    if respool_engine::is_gits_askpass() {
        return host::exit_code("respool-host", respool_engine::ask_for_git().map_err(Into::into));
    }
    let arguments = Arguments::parse();
    host::logging::start(arguments.run_host);
    let outcome = match arguments.command {
        Some(Command::Attach) => host::attach(),
        Some(Command::Status) => match host::status() {
            Ok(false) => return ExitCode::FAILURE,
            outcome => outcome.map(drop),
        },
        Some(Command::Stop) => host::stop(),
        Some(Command::Serve) => host::serve(),
        Some(Command::Mcp) => host::bridge_tools(),
        None => host::run_in_background(),
    };
    host::exit_code("respool-host", outcome)
}
