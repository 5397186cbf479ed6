//! Settings and disk use on the wire.

use respool_agents::AgentKind;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::GrantId;

/// How long the state from before a restore is kept, whatever the limits.
pub const SAVED_STATE_DAYS: u32 = 30;

/// A megabyte is 1,000,000 bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    /// How many of each thread's latest turns keep their checkpoints.
    pub turns_kept: u32,
    /// How long after a thread's last use its checkpoints are kept.
    pub days_kept: u32,
    /// Larger files are left out of checkpoints.
    pub max_file_mb: u32,
    /// Past this, the oldest checkpoints go first.
    pub max_total_mb: u32,
    /// How deep agents may nest sub-threads.
    pub sub_thread_depth: u32,
    /// How many sub-threads that agents started work at once. More wait.
    pub sub_threads_at_once: u32,
    /// Patterns for the ignored files and folders that are copied into a new worktree, matched with the name or the whole path.
    pub worktree_copies: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            turns_kept: 100,
            days_kept: 30,
            max_file_mb: 50,
            max_total_mb: 5000,
            sub_thread_depth: 3,
            sub_threads_at_once: 8,
            worktree_copies: vec![".env*".into()],
        }
    }
}

#[derive(Debug, Serialize, TS)]
pub struct SettingsView {
    pub settings: Settings,
    pub defaults: Settings,
}

/// An absent setting stays as it is.
#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SettingsWriteParams {
    pub turns_kept: Option<u32>,
    pub days_kept: Option<u32>,
    pub max_file_mb: Option<u32>,
    pub max_total_mb: Option<u32>,
    pub sub_thread_depth: Option<u32>,
    pub sub_threads_at_once: Option<u32>,
    pub worktree_copies: Option<Vec<String>>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    pub data_directory: String,
    pub total_bytes: u64,
    /// Largest first.
    pub projects: Vec<ProjectStorage>,
    /// Set when checkpoints are paused, or when what must be kept is over the limit.
    pub warning: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProjectStorage {
    pub folder: String,
    pub bytes: u64,
    /// Turns that still have checkpoints.
    pub turns: u32,
    /// Named checkpoints, and the states saved before a restore, which no limit removes.
    pub saved_states: u32,
}

/// What the user has allowed an agent for good in a project and its worktrees.
#[derive(Debug, Serialize, TS)]
pub struct Grant {
    pub id: GrantId,
    pub folder: String,
    pub agent: AgentKind,
    /// In words, such as "edits to README.md".
    pub covers: String,
    /// Milliseconds since 1970.
    pub at: i64,
}

#[derive(Debug, Serialize, TS)]
pub struct GrantList {
    /// By folder, then oldest first.
    pub grants: Vec<Grant>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct GrantParams {
    pub grant_id: GrantId,
}

impl Settings {
    pub(crate) fn max_file_bytes(&self) -> u64 {
        u64::from(self.max_file_mb) * 1_000_000
    }

    pub(crate) fn max_total_bytes(&self) -> u64 {
        u64::from(self.max_total_mb) * 1_000_000
    }
}
