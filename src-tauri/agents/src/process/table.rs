//! A row of the process table, which each system fills in its own way.

/// A live process.
#[derive(Clone, Debug)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    /// Whether it is outside Respool's own process session, as after `setsid`.
    pub left_session: bool,
    /// Tells the process from a later one that is given the same id.
    pub started: Moment,
    /// The value that [`super::MARKER`] had when the process started.
    pub marker: Option<String>,
}

/// A time on the clock that the starts of processes are stamped with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub(super) u64);

impl Process {
    pub fn is(&self, other: &Self) -> bool {
        (self.id, self.started) == (other.id, other.started)
    }

    pub fn thread_key(&self) -> Option<&str> {
        Some(self.marker.as_ref()?.rsplit_once('/')?.0)
    }
}

#[cfg(not(target_os = "linux"))]
impl Process {
    pub fn writes_in(&self, _folder: &std::path::Path) -> Vec<std::path::PathBuf> {
        Vec::new()
    }

    pub fn output_name(&self) -> Option<String> {
        None
    }

    /// Only Linux lets one process open another's files.
    pub fn output_file(&self) -> Option<std::fs::File> {
        None
    }

    /// The program and its arguments. Empty if the process has ended.
    pub fn arguments(&self) -> Vec<String> {
        use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

        let id = Pid::from_u32(self.id.cast_unsigned());
        let Ok(mut system) = System::new() else { return Vec::new() };
        let facts = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, facts);
        match system.process(id) {
            Some(process) if process.cmd().is_empty() => vec![process.name().to_string_lossy().into()],
            Some(process) => process.cmd().iter().map(|argument| argument.to_string_lossy().into()).collect(),
            None => Vec::new(),
        }
    }
}
