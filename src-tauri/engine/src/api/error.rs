//! Errors on the wire, in the shape of JSON-RPC's.

use serde::Serialize;
use ts_rs::TS;

use super::NamedThread;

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

    ParseError,
    InvalidRequest,
    UnknownMethod,
    InvalidParams,
    NotFound,
    FolderUnavailable,
    AgentUnavailable,
    GitFailed,
    UnsavedWork,
    DiskFull,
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

    pub(crate) fn bug(cause: impl std::fmt::Display) -> Self {
        Self::new(
            ErrorCode::Internal,
            format!("Respool ran into a fault of its own ({cause}); try again, or restart it"),
        )
    }

    pub(crate) fn naming(mut self, threads: &[NamedThread]) -> Self {
        self.data.threads = threads.to_vec();
        self
    }
}
