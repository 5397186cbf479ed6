//! The process table of Linux.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use procfs::process::{FDPermissions, FDTarget, Stat, StatFlags};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;
use rustix::process::{Pid, PidfdFlags, Signal, kill_process, pidfd_open, pidfd_send_signal};
use rustix::time::{ClockId, clock_gettime};

use crate::process::MARKER;
use crate::process::table::{Moment, Process};

impl Moment {
    pub fn now() -> Self {
        Self((uptime().as_secs_f64() * procfs::ticks_per_second() as f64) as u64)
    }

    pub fn milliseconds_since_1970(self) -> i64 {
        let boot = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(uptime());
        (boot.as_millis() as u64 + self.0 * 1000 / procfs::ticks_per_second()).cast_signed()
    }
}

fn uptime() -> Duration {
    Duration::try_from(clock_gettime(ClockId::Boottime)).unwrap_or_default()
}

/// Every live process but Respool itself.
pub fn list() -> io::Result<Vec<Process>> {
    let prefix = format!("{MARKER}=");
    let own_session = procfs::process::Process::myself().and_then(|own| own.stat()).ok().map(|stat| stat.session);
    let mut environment = Vec::new();
    let mut found = Vec::new();
    let kernels = kernel_threads().unwrap_or_default();
    let listed = std::fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse::<u32>().ok());
    let ids = listed.filter(|id| !kernels.contains(id));
    for process in ids.filter_map(|id| procfs::process::Process::new(id.cast_signed()).ok()) {
        let Ok(stat) = process.stat() else { continue };
        if !is_live_program(&stat) || stat.pid.cast_unsigned() == std::process::id() {
            continue;
        }
        environment.clear();
        // Another user's environment cannot be read, and then has no marker.
        if let Ok(mut file) = process.open_relative("environ") {
            let _ = file.read_to_end(&mut environment);
        }
        let marker = environment.split(|&byte| byte == 0).find_map(|entry| entry.strip_prefix(prefix.as_bytes()));
        found.push(Process {
            id: stat.pid,
            parent: stat.ppid,
            group: stat.pgrp,
            left_session: Some(stat.session) != own_session,
            started: Moment(stat.starttime),
            marker: marker.map(|value| String::from_utf8_lossy(value).into_owned()),
        });
    }
    Ok(found)
}

/// They can be most of the table, and are named here in one read. `None` in a container, which sees none of them.
fn kernel_threads() -> Option<HashSet<u32>> {
    let is_kernels = |process: &procfs::process::Process| process.stat().is_ok_and(|stat| is_kernel_thread(&stat));
    let parent = procfs::process::Process::new(2).ok().filter(is_kernels)?;
    Some(parent.task_main_thread().ok()?.children().ok()?.into_iter().collect())
}

fn is_kernel_thread(stat: &Stat) -> bool {
    stat.flags & StatFlags::PF_KTHREAD.bits() != 0
}

fn is_live_program(stat: &Stat) -> bool {
    // A process whose first thread has exited reads as a zombie while its other threads run on.
    let dead = matches!(stat.state, 'Z' | 'X') && stat.num_threads <= 1;
    !dead && !is_kernel_thread(stat)
}

impl Process {
    /// Does nothing if the process has ended, whoever has its id now.
    pub(super) fn signal(&self, signal: Signal) {
        let Some(id) = Pid::from_raw(self.id) else { return };
        // Opened before the check, so that what is checked is what is signalled.
        let handle = pidfd_open(id, PidfdFlags::empty());
        if self.open().and_then(|process| process.stat().ok()).is_none_or(|stat| stat.starttime != self.started.0) {
            return;
        }
        let _ = match handle {
            Ok(handle) => pidfd_send_signal(handle, signal),
            Err(Errno::SRCH) => Ok(()),
            Err(_) => kill_process(id, signal),
        };
    }

    /// The program and its arguments. Empty if the process has ended.
    pub fn arguments(&self) -> Vec<String> {
        let Some(process) = self.open() else { return Vec::new() };
        let arguments = process.cmdline().ok().filter(|arguments| !arguments.is_empty());
        arguments.unwrap_or_else(|| process.stat().map(|stat| stat.comm).into_iter().collect())
    }

    /// What it prints to, if that is a plain file. Reading from anything else would take the output away.
    pub fn output_file(&self) -> Option<File> {
        let path = format!("/proc/{}/fd/1", self.id);
        std::fs::metadata(&path).ok().filter(|found| found.is_file()).and_then(|_| File::open(path).ok())
    }

    /// That of the file that it prints to, without its extension.
    pub fn output_name(&self) -> Option<String> {
        Some(std::fs::read_link(format!("/proc/{}/fd/1", self.id)).ok()?.file_stem()?.to_str()?.to_owned())
    }

    /// The files under `folder` that it has open for writing.
    pub fn writes_in(&self, folder: &Path) -> Vec<PathBuf> {
        let open = self.open().and_then(|process| process.fd().ok()).into_iter().flatten().flatten();
        let written = open.filter(|file| file.mode().contains(FDPermissions::WRITE));
        written
            .filter_map(|file| if let FDTarget::Path(path) = file.target { Some(path) } else { None })
            .filter(|path| path.starts_with(folder))
            .collect()
    }

    fn open(&self) -> Option<procfs::process::Process> {
        procfs::process::Process::new(self.id).ok()
    }
}

/// A file that needs no room on any disk.
pub fn empty_file() -> io::Result<File> {
    Ok(memfd_create("respool", MemfdFlags::CLOEXEC)?.into())
}
