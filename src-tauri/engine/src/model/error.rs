//! Errors on the wire, in the shape of JSON-RPC's, and the reasons why the engine cannot start.

use std::io;
use std::path::PathBuf;

use respool_agents::{AgentError, own_name};
use serde::Serialize;
use ts_rs::TS;

use super::NamedThread;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    /// JSON-RPC's number. Programs branch on `data.code`.
    pub code: i32,
    /// The cause, then the way out.
    pub message: String,
    pub data: ErrorData,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ErrorData {
    pub code: ErrorCode,
    /// The threads that are in the way.
    pub threads: Vec<NamedThread>,
    /// For a `conflict`, the files.
    pub paths: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ErrorCode {
    ThreadWorking,
    SubThreadsWorking,
    LatestReply,
    NoCheckpoint,
    NothingToUndo,
    SharedFolder,
    FolderBusy,
    RestoreBlocked,
    Conflict,
    StalePreview,
    /// Only ever a warning.
    HeadMoved,
    /// Only ever a warning.
    NoLongerIgnored,
    /// Only ever a warning.
    RepositoryLeftBehind,
    /// Only ever a warning.
    RepositoryMissing,

    ParseError,
    InvalidRequest,
    UnknownMethod,
    InvalidParams,
    NotFound,
    FolderUnavailable,
    AgentUnavailable,
    GitFailed,
    /// The remote has commits that the branch lacks.
    PushRejected,
    UnsavedWork,
    /// A terminal could not start, or takes no more input.
    TerminalFailed,
    /// The call is the user's alone, and an agent's process made it.
    NotForAgents,
    /// The call may not be what the user means. The message says why, and `confirmed` goes on.
    NeedsConfirming,
    DiskFull,
    /// `turn/stop` or quitting ended the call before it had changed anything.
    Stopped,
    /// The host would not stop, since something works or another client is attached.
    HostBusy,
    /// The host is stopping, or the window has no link to it, so nothing was done.
    Unreachable,
    /// The window's link broke after the call was sent, so it may or may not have been carried out.
    LinkLost,
    Internal,
}

impl ApiError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let number = match code {
            ErrorCode::ParseError => -32700,
            ErrorCode::InvalidRequest => -32600,
            ErrorCode::UnknownMethod => -32601,
            ErrorCode::InvalidParams => -32602,
            ErrorCode::Internal => -32603,
            _ => -32000,
        };
        Self { code: number, message: message.into(), data: ErrorData { code, threads: Vec::new(), paths: Vec::new() } }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidParams, message)
    }

    pub(crate) fn folder_unavailable(why: impl ToString) -> Self {
        Self::new(ErrorCode::FolderUnavailable, why.to_string())
    }

    pub(crate) fn stopped() -> Self {
        Self::new(ErrorCode::Stopped, "it was stopped, and nothing was changed; try again")
    }

    pub fn bug(cause: impl std::fmt::Display) -> Self {
        Self::new(
            ErrorCode::Internal,
            format!("{} ran into a fault of its own ({cause}); try again, or restart it", own_name()),
        )
    }

    pub(crate) fn naming(mut self, threads: &[NamedThread]) -> Self {
        self.data.threads = threads.to_vec();
        self
    }
}

impl From<AgentError> for ApiError {
    fn from(error: AgentError) -> Self {
        Self::new(ErrorCode::AgentUnavailable, error.0)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("there is no home directory to keep data in; set RESPOOL_HOME to a directory")]
    NoHome,
    #[error("could not use the data directory {} ({source}); free some space if the disk is full, make it writable, or set RESPOOL_HOME to another", path.display())]
    Directory { path: PathBuf, source: io::Error },
    #[error("another Respool is already using {}; quit that one, or set RESPOOL_HOME to another directory", .0.display())]
    InUse(PathBuf),
    #[error("{} was written by a newer Respool, and has been left untouched; install that version or a later one", .0.display())]
    Newer(PathBuf),
    #[error("{} is damaged ({why}), and has been left untouched; put back a backup, or move the whole directory away to start afresh", path.display())]
    Damaged { path: PathBuf, why: String },
    #[error("could not open {} ({source}); free some space if the disk is full, and check that the file is writable", path.display())]
    Database { path: PathBuf, source: rusqlite::Error },
    #[error("could not start a thread ({0}); close some programs and try again")]
    Thread(io::Error),
}
