//! The process table of macOS.

use std::fs::File;
use std::io;
use std::time::SystemTime;

use proc_pidinfo::{ProcBSDInfo, proc_pidinfo};
use rustix::process::{Pid, Signal, getsid, kill_process};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::process::MARKER;
use crate::process::table::{Moment, Process};

const ZOMBIE: u32 = 5;

impl Moment {
    /// In microseconds since 1970.
    pub fn now() -> Self {
        Self(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64)
    }

    pub fn milliseconds_since_1970(self) -> i64 {
        (self.0 / 1000).cast_signed()
    }
}

/// Every live process of the user's but Respool itself.
pub fn list() -> io::Result<Vec<Process>> {
    let (prefix, own_session) = (format!("{MARKER}="), getsid(None).ok());
    let mut system = System::new().map_err(|error| io::Error::other(error.to_string()))?;
    let facts = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, facts);
    let others = system.processes().values().filter(|process| process.pid().as_u32() != std::process::id());
    let row = |process: &sysinfo::Process| {
        let id = process.pid().as_u32().cast_signed();
        let (facts, started) = look_up(id)?;
        Some(Process {
            id,
            parent: facts.pbi_ppid.0.cast_signed(),
            group: facts.pbi_pgid.cast_signed(),
            left_session: getsid(Some(Pid::from_raw(id)?)).ok() != own_session,
            started,
            marker: process.environ().iter().find_map(|entry| Some(entry.to_str()?.strip_prefix(&prefix)?.to_owned())),
        })
    };
    Ok(others.filter_map(row).collect())
}

/// For what sysinfo lacks: the group, and a start that is finer than a second. `None` if the process has ended.
fn look_up(id: i32) -> Option<(ProcBSDInfo, Moment)> {
    let facts: ProcBSDInfo = proc_pidinfo(proc_pidinfo::Pid(id.cast_unsigned())).ok()??;
    let started = Moment(facts.pbi_start_tvsec * 1_000_000 + facts.pbi_start_tvusec);
    (facts.pbi_status != ZOMBIE).then_some((facts, started))
}

impl Process {
    /// Does nothing if the process has ended. Ids are given out in turn, so none is reused within this call.
    pub(super) fn signal(&self, signal: Signal) {
        if let Some(id) = Pid::from_raw(self.id)
            && look_up(self.id).is_some_and(|(_, started)| started == self.started)
        {
            let _ = kill_process(id, signal);
        }
    }
}

/// A file without a name.
pub fn empty_file() -> io::Result<File> {
    tempfile::tempfile()
}
