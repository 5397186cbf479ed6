//! The product from outside. Every suite is a module of this one program, so that only one is linked.
//!
//! All but `portable` need `/proc`, GNU tools or WebKitWebDriver, and compile to nothing where there is no Linux.

mod acp;
mod claude;
mod codex;
mod conformance;
mod host;
mod portable;
mod running;
mod serve;
mod window;

use respool_test_support::Lab;
#[cfg(target_os = "linux")]
use respool_test_support::{Cli, Rig};

/// The program under test.
const RESPOOL: &str = env!("CARGO_BIN_EXE_respool");

fn lab() -> Lab {
    Lab::new(RESPOOL)
}

#[cfg(target_os = "linux")]
fn rig(cli: Cli) -> Rig {
    Rig::new(RESPOOL, cli)
}
