//! The engine behind JSON-RPC: on standard input and output, and as a background process with a socket. Also the
//! client's side of that, on this computer and through `ssh`.

mod background;
mod client;
mod deltas;
pub mod link;
pub mod logging;
mod place;
mod program;
mod rpc;
mod serve;
mod socket;

pub use background::run as run_in_background;
pub use client::{CallError, StartError, attach, make_sure_of_host, status, stop};
pub use place::Programs;
pub use program::{Outcome, asked_to_quit, bridge_tools, exit_code, report};
pub use serve::run as serve;

const VERSION: &str = env!("CARGO_PKG_VERSION");
