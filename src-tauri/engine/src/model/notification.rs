//! What the engine says without being asked.

use serde::Serialize;
use ts_rs::TS;

use super::{GitStep, Outlook, TurnItem, TurnStatus};
use super::{RequestId, TerminalId, ThreadId, TurnId};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
pub enum Notification {
    /// The thread was made or deleted, or something in it other than an item changed: read it again.
    #[serde(rename = "thread/changed")]
    ThreadChanged { thread_id: ThreadId },
    /// These items of a running turn are new or changed.
    #[serde(rename = "turn/updated")]
    TurnUpdated { thread_id: ThreadId, turn_id: TurnId, items: Vec<TurnItem> },
    /// The agent's plan or its use of context has changed.
    #[serde(rename = "thread/outlookChanged")]
    OutlookChanged { thread_id: ThreadId, outlook: Outlook },
    /// Sent once the turn and its checkpoint are saved.
    #[serde(rename = "turn/ended")]
    TurnEnded { thread_id: ThreadId, turn_id: TurnId, status: TurnStatus },
    #[serde(rename = "request/opened")]
    RequestOpened { thread_id: ThreadId, request_id: RequestId },
    #[serde(rename = "slate/changed")]
    SlateChanged { thread_id: ThreadId },
    /// A folder's first checkpoint has got this far. `total` is null while the files are being counted.
    #[serde(rename = "checkpoint/progress")]
    CheckpointProgress { folder: String, done: u64, total: Option<u64> },
    /// The checkpoint whose progress was reported is over. `problem` says why it failed.
    #[serde(rename = "checkpoint/ended")]
    CheckpointEnded { folder: String, problem: Option<String> },
    /// Something in the folder has changed, at most once a second. A hint: not every folder or change can be watched.
    #[serde(rename = "folder/changed")]
    FolderChanged { folder: String },
    /// Git has begun a step for the thread, has got further or asks something. Null once the step has ended.
    #[serde(rename = "git/step")]
    GitStep { thread_id: ThreadId, step: Option<GitStep> },
    /// `bisect/read` may answer differently.
    #[serde(rename = "bisect/changed")]
    BisectChanged { thread_id: ThreadId },
    /// `process/list` may answer differently.
    #[serde(rename = "process/changed")]
    ProcessChanged { thread_id: ThreadId },
    /// `terminal/list` may answer differently for the threads in this folder.
    #[serde(rename = "terminal/changed")]
    TerminalChanged { folder: String },
    /// The terminal has printed the bytes from `from` up to `next`. If they are many, `data` is null: read them.
    #[serde(rename = "terminal/output")]
    TerminalOutput { terminal_id: TerminalId, from: u64, next: u64, data: Option<String> },
    /// `agent/limits` may answer differently.
    #[serde(rename = "agent/limitsChanged")]
    LimitsChanged {},
    /// Pruning has run, so `storage/read` may answer differently.
    #[serde(rename = "storage/changed")]
    StorageChanged {},
}
