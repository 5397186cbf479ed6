//! Process groups and signals, which Linux and macOS share. Their process tables differ.

mod group;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, test_kill_process};

pub use self::group::Group;
pub use self::system::{empty_file, list};
use super::table::Process;

impl Process {
    /// Wakes it too, since a suspended process could not obey.
    pub fn ask_to_end(&self) {
        self.signal(Signal::TERM);
        self.signal(Signal::CONT);
    }

    /// As one does that runs as another user.
    pub fn refuses_signals(&self) -> bool {
        Pid::from_raw(self.id).is_some_and(|id| test_kill_process(id) == Err(Errno::PERM))
    }

    pub fn kill(&self) {
        self.signal(Signal::KILL);
    }
}

pub fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}
