//! Terminals on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{TerminalId, ThreadId};

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TerminalOpenParams {
    pub thread_id: ThreadId,
    /// For the user's shell. The terminal ends when it does. Absent: the shell itself.
    pub command: Option<String>,
    /// A program and its arguments, in place of `command`. No shell reads them.
    pub arguments: Option<Vec<String>>,
    /// Absent: 80.
    pub columns: Option<u16>,
    /// Absent: 24.
    pub rows: Option<u16>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TerminalOpened {
    pub terminal_id: TerminalId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TerminalParams {
    pub terminal_id: TerminalId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TerminalWriteParams {
    pub terminal_id: TerminalId,
    /// In base64.
    pub data: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TerminalResizeParams {
    pub terminal_id: TerminalId,
    pub columns: u16,
    pub rows: u16,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TerminalReadParams {
    pub terminal_id: TerminalId,
    /// The `next` of an earlier read, which then gives at most 256 KB. Absent: all that is kept.
    pub from: Option<u64>,
}

/// Places count the bytes that the terminal has ever printed.
#[derive(Debug, Serialize, TS)]
pub struct TerminalOutput {
    /// In base64.
    pub data: String,
    /// Later than was asked for if the bytes between are no longer kept.
    pub from: u64,
    pub next: u64,
    /// How far the terminal has got.
    pub end: u64,
    pub exit: Option<TerminalExit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TerminalExit {
    /// Null if a signal ended it.
    pub code: Option<u32>,
    /// In words, such as "Interrupt".
    pub signal: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Terminal {
    pub id: TerminalId,
    pub folder: String,
    /// The shell's name, the start of the command, or the name that `respool.toml` gives it.
    pub title: String,
    pub kind: TerminalKind,
    /// What it was opened to run.
    pub command: Option<String>,
    /// What runs in the foreground. Null at a shell's prompt, and once it has ended.
    pub running: Option<String>,
    /// The TCP ports that something in it listens on.
    pub ports: Vec<u16>,
    pub columns: u16,
    pub rows: u16,
    /// An ended terminal stays, with its output, until it is closed.
    pub exit: Option<TerminalExit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum TerminalKind {
    Shell,
    Command,
    /// One of the project's `[run]` commands. `title` is its name.
    Run,
    Setup,
}

#[derive(Debug, Serialize, TS)]
pub struct TerminalList {
    /// Oldest first.
    pub terminals: Vec<Terminal>,
}
