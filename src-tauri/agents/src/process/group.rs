use std::io;
use std::process::Stdio;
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
    pub(super) name: String,
    id: Pid,
    _keeper: Child,
}

impl Group {
    pub(super) fn start(head_start: Duration) -> io::Result<Self> {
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
        Ok(Self { name: uuid::Uuid::new_v4().simple().to_string(), id, _keeper: keeper })
    }

    /// The id of both the group and its keeper.
    pub(super) fn id(&self) -> i32 {
        self.id.as_raw_pid()
    }

    /// Kills all members at once, so that none escapes by forking.
    pub(super) fn kill(&self) {
        let _ = kill_process_group(self.id, Signal::KILL);
    }

    /// Ends the keeper alone.
    pub(super) fn dismiss_keeper(&self) {
        let _ = kill_process(self.id, Signal::KILL);
    }
}
