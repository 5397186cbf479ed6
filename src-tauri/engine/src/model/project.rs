//! A project's `respool.toml` on the wire.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{TerminalId, ThreadId};

#[derive(Debug, Serialize, TS)]
pub struct Project {
    /// Absolute. Where the file is, or would be made.
    pub path: String,
    /// With plain line ends. Null if there is no file, or it cannot be read.
    pub text: Option<String>,
    /// A first text, from the project's lockfiles.
    pub suggested: String,
    /// Why the file gives no commands, with its line, and the way out.
    pub problem: Option<String>,
    pub setup: Option<ProjectCommand>,
    /// In the file's order.
    pub run: Vec<ProjectCommand>,
}

#[derive(Debug, Serialize, TS)]
pub struct ProjectCommand {
    pub name: String,
    pub command: String,
    /// Whether the user has approved this very text in this project.
    pub approved: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProjectWriteParams {
    pub thread_id: ThreadId,
    pub text: String,
    /// The `text` that was read. The call is refused if the file is another by now. Absent: there was no file.
    pub was: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProjectRunParams {
    pub thread_id: ThreadId,
    /// A key under `[run]`.
    pub name: String,
    /// The command word for word, which approves it for good in this project.
    pub approve: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SetUpParams {
    pub thread_id: ThreadId,
    /// The command word for word. That approves it for good in this project, unless the setup `asksEachTime`.
    pub approve: Option<String>,
}

/// A setup that has not succeeded yet. The thread's prompts wait for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PendingSetup {
    pub state: SetupState,
    /// Null if `respool.toml` could not be read.
    pub command: Option<String>,
    /// Set if an earlier approval of the command does not count here, with the reason.
    pub asks_each_time: Option<Doubt>,
    /// Where it runs, or ran.
    pub terminal_id: Option<TerminalId>,
    /// Why it failed.
    pub problem: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SetupState {
    /// It waits for the user's approval.
    Asks,
    Running,
    Failed,
}

/// The same command can run other code, as `npm ci` runs that of the files that it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Doubt {
    /// An agent made the worktree.
    Agent,
    /// It starts from a remote branch.
    RemoteBase,
}

/// Whether a command with this in it could read as another, so that approving it would mean nothing.
pub fn hides_text(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        // Those that Unicode lets draw nothing, but for the joiners and selectors that some scripts and emoji need.
        || matches!(character, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}')
        || matches!(character, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}')
        || matches!(character, '\u{feff}' | '\u{ffa0}' | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e00ff}')
}
