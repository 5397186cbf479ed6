//! Windows has job objects in place of groups, and no signals.
//!
//! No process can leave its job, so the jobs alone say whose a process is. One counts as detached once the line of
//! its parents no longer leads to the program that Respool started.

mod group;

use std::collections::HashMap;
use std::fs::File;
use std::process::ExitStatus;
use std::{io, iter};

use winsafe::guard::CloseHandleGuard;
use winsafe::{HPROCESS, HPROCESSLIST, co};

pub use self::group::Group;
use super::table::{Moment, Process};

const STILL_ACTIVE: u32 = 259;
const MILLISECONDS_FROM_1601_TO_1970: i64 = 11_644_473_600_000;
/// What Windows adds to a job to serve its hidden console.
const CONSOLE_HOST: &str = "conhost.exe";

impl Moment {
    pub fn now() -> Self {
        Self(winsafe::GetSystemTimeAsFileTime().into())
    }

    pub fn milliseconds_since_1970(self) -> i64 {
        (self.0 / 10_000).cast_signed() - MILLISECONDS_FROM_1601_TO_1970
    }
}

/// Every live process in a group of this Respool's. Those of an earlier one ended with it.
pub fn list() -> io::Result<Vec<Process>> {
    let os_error = |code: co::ERROR| io::Error::from_raw_os_error(code.raw().cast_signed());
    let groups = Group::all();
    // Before the table is read, so that a member is missing from that only if it has ended.
    let members = groups.iter().map(|group| group.members()).collect::<io::Result<Vec<_>>>()?;
    let mut snapshot = HPROCESSLIST::CreateToolhelp32Snapshot(co::TH32CS::SNAPPROCESS, None).map_err(os_error)?;
    let mut parents = HashMap::new();
    for entry in snapshot.iter_processes() {
        let entry = entry.map_err(os_error)?;
        if !entry.szExeFile().eq_ignore_ascii_case(CONSOLE_HOST) {
            parents.insert(entry.th32ProcessID, entry.th32ParentProcessID);
        }
    }
    let mut found = Vec::new();
    for (group, members) in groups.iter().zip(members) {
        let listed = members.into_iter().filter(|id| parents.contains_key(id));
        let live: HashMap<u32, Moment> =
            listed.filter_map(|id| Some((id, open(id, co::PROCESS::default())?.1))).collect();
        // A parent's id stays on record after its end, and may since have gone to a younger process.
        let parent_of =
            |id: &u32| Some(parents[id]).filter(|parent| live.get(parent).is_some_and(|older| *older <= live[id]));
        found.extend(live.iter().map(|(&id, &started)| {
            let mut line = iter::successors(Some(id), parent_of).take(live.len());
            let is_attached = line.any(|id| parents[&id] == std::process::id());
            Process {
                id: id.cast_signed(),
                parent: parent_of(&id).unwrap_or_default().cast_signed(),
                group: if is_attached { group.id() } else { 0 },
                left_session: !is_attached,
                started,
                marker: Some(group.marker.clone()),
            }
        }));
    }
    found.sort_unstable_by_key(|process| process.started);
    Ok(found)
}

/// With the moment that it started. `None` if it has ended.
fn open(id: u32, rights: co::PROCESS) -> Option<(CloseHandleGuard<HPROCESS>, Moment)> {
    let process = HPROCESS::OpenProcess(rights | co::PROCESS::QUERY_LIMITED_INFORMATION, false, id).ok()?;
    let started = Moment(process.GetProcessTimes().ok()?.0.into());
    (process.GetExitCodeProcess() == Ok(STILL_ACTIVE)).then_some((process, started))
}

impl Process {
    /// A program without a window cannot be asked.
    pub fn ask_to_end(&self) {
        self.kill();
    }

    /// As one does that runs with more rights.
    pub fn refuses_signals(&self) -> bool {
        let can_open = |rights| open(self.id.cast_unsigned(), rights).is_some();
        !can_open(co::PROCESS::TERMINATE) && can_open(co::PROCESS::default())
    }

    /// Does nothing if the process has ended, whoever has its id now.
    pub fn kill(&self) {
        if let Some((process, started)) = open(self.id.cast_unsigned(), co::PROCESS::TERMINATE)
            && started == self.started
        {
            let _ = process.TerminateProcess(1);
        }
    }
}

pub fn fatal_signal(_status: ExitStatus) -> Option<i32> {
    None
}

/// A file that goes when it is closed.
pub fn empty_file() -> io::Result<File> {
    tempfile::tempfile()
}
