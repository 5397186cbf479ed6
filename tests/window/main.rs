//! Drives the real window with WebDriver, on a display of its own.
//!
//! Needs `Xvfb`, `WebKitWebDriver` and `xdotool`. A test that fails leaves a screenshot in `target/tmp`.

#![cfg(target_os = "linux")]

mod desktop;
mod first_run;
mod markup;
mod rewind;
mod settings;
mod threads;
mod webdriver;
mod window;

use respool_test_support::Lab;

fn lab() -> Lab {
    Lab::new(env!("CARGO_BIN_EXE_respool"))
}
