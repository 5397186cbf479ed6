use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::process::{Child, Command};

/// Waits for its input to close, which the kernel does however Respool ends, and then ends its own group.
const KEEPER: &str =
    "trap '' HUP INT TERM TSTP TTIN TTOU; read -r _; [ $1 = 0 ] || sleep $1; kill -TERM 0; sleep 1; kill -KILL 0";

/// A process group that cannot outlive this value or Respool.
///
/// A tiny keeper process leads it. The keeper is not waited for while this value lives, so the group's id cannot
/// pass to anyone else, even if a script kills the keeper.
pub struct Group {
    /// Unlike the id, never used again.
    pub(in crate::process) marker: String,
    id: Pid,
    _keeper: Child,
}

impl Group {
    /// Starts `command` in a new group.
    pub(in crate::process) fn spawn(
        mut command: Command,
        marker: String,
        head_start: Duration,
    ) -> io::Result<(Child, Arc<Self>)> {
        let keeper = Command::new("/bin/sh")
            .args(["-c", KEEPER, "respool-keeper", &head_start.as_secs().to_string()])
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let id = keeper.id().and_then(|id| Pid::from_raw(id.cast_signed())).ok_or(io::ErrorKind::NotFound)?;
        let group = Self { marker, id, _keeper: keeper };
        let child = command.process_group(group.id()).spawn().inspect_err(|_| group.dismiss_keeper())?;
        Ok((child, Arc::new(group)))
    }

    /// The id of both the group and its keeper.
    pub(in crate::process) fn id(&self) -> i32 {
        self.id.as_raw_pid()
    }

    /// Kills all members at once, so that none escapes by forking.
    pub(in crate::process) fn kill(&self) {
        let _ = kill_process_group(self.id, Signal::KILL);
    }

    /// Ends the keeper alone.
    pub(in crate::process) fn dismiss_keeper(&self) {
        let _ = kill_process(self.id, Signal::KILL);
    }
}
