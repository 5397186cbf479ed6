//! What turns have left running, on the wire.

use respool_agents::Leftover;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ThreadId;

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct OfThreadOrAll {
    /// Absent: those of all threads.
    pub thread_id: Option<ThreadId>,
}

/// A process with all that runs under it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Process {
    pub id: String,
    pub thread_id: ThreadId,
    /// One line.
    pub command: String,
    /// The TCP ports that it listens on.
    pub ports: Vec<u16>,
}

impl Process {
    pub(crate) fn of(thread: &ThreadId, Leftover { id, command, ports, .. }: &Leftover) -> Self {
        Self { id: id.clone(), thread_id: thread.clone(), command: command.clone(), ports: ports.clone() }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct ProcessList {
    pub processes: Vec<Process>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ProcessParams {
    pub thread_id: ThreadId,
    pub process_id: String,
}

#[derive(Debug, Serialize, TS)]
pub struct ProcessOutput {
    /// The last 64 KB. Null if it goes where it cannot be read.
    pub text: Option<String>,
    /// The same with its colours, if it has any.
    pub styled: Option<String>,
}

/// What a way back does to one of the thread's processes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlannedProcess {
    #[serde(flatten)]
    pub process: Process,
    /// Whether one of the turns that leave began it.
    pub leaves: bool,
    /// Whether it ends even if it is not among `endProcesses`, since the agent's program does.
    pub must_end: bool,
    /// For one that must end: what starts it again in a terminal, if that is known.
    pub restart: Option<String>,
}
