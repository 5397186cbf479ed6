//! What the tests share: a scratch home with a project folder, a client of the API, a scripted model, and an `sshd`.

mod github;
mod lab;
mod model;
#[cfg(target_os = "linux")]
mod mounts;
#[cfg(target_os = "linux")]
mod rig;
mod scratch;
mod serve;
#[cfg(target_os = "linux")]
mod server;
mod system;

use std::time::{Duration, Instant};

pub use github::GitHub;
pub use lab::Lab;
pub use model::Model;
#[cfg(target_os = "linux")]
pub use mounts::after_mounting;
#[cfg(target_os = "linux")]
pub use rig::{Cli, ENDLESS, PNG, Rig, call, text};
pub use scratch::{Scratch, Snapshot, snapshot};
pub use serve::{Refusal, Serve};
#[cfg(target_os = "linux")]
pub use server::{Relay, Server};

/// Long enough for a loaded machine. Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Asks `probe` until it answers.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        let waited = start.elapsed();
        assert!(waited < PATIENCE, "gave up waiting for {what}");
        // A long wait asks less often, since a probe takes processor time from what it waits for.
        std::thread::sleep((waited / 10).clamp(Duration::from_millis(10), Duration::from_millis(100)));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// A socket's file is there a moment before its program listens.
#[cfg(unix)]
#[track_caller]
pub fn wait_for_socket(path: &std::path::Path) {
    let listens = || std::os::unix::net::UnixStream::connect(path).is_ok();
    wait_until(&format!("a listener at {}", path.display()), listens);
}
