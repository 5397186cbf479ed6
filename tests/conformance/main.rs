//! What holds for every agent, run against each real program and the scripted model.

#![cfg(target_os = "linux")]

mod access;
mod composing;
mod cutting;
mod forks;
mod steps;
mod tools;
mod turns;

use respool_test_support::{Cli, Rig};

/// Makes a test of each function for each program, named as in `codex::stop_ends_a_reply`.
macro_rules! for_each_cli {
    ($($test:ident),* $(,)?) => {
        $crate::for_each_cli!(@ claude Claude $($test)*);
        $crate::for_each_cli!(@ codex Codex $($test)*);
        $crate::for_each_cli!(@ old_codex OldCodex $($test)*);
        $crate::for_each_cli!(@ opencode OpenCode $($test)*);
    };
    (@ $module:ident $cli:ident $($test:ident)*) => {
        mod $module {$(
            #[test]
            fn $test() {
                super::$test($crate::rig(respool_test_support::Cli::$cli));
            }
        )*}
    };
}
use for_each_cli;

fn rig(cli: Cli) -> Rig {
    Rig::new(env!("CARGO_BIN_EXE_respool"), cli)
}
