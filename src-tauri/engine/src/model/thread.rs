//! Threads on the wire.

use respool_agents::{Access, AgentKind, ContextUse, Todo, Usage};
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

use super::{ApiError, AttemptMark, Cut, PendingSetup, QueuedPrompt, Result, ThreadId, Turn, TurnId, Worktree};

const MAX_TITLE_CHARS: usize = 500;
/// For a title that is taken from a prompt.
const SHORT_TITLE_CHARS: usize = 60;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Thread {
    #[serde(flatten)]
    pub summary: ThreadSummary,
    pub access: Access,
    /// Null leaves it to the agent's own settings.
    pub model: Option<String>,
    pub effort: Option<String>,
    /// What the running turn goes by. The three above are for the next turn, and can have changed since it began.
    pub running: Option<InForce>,
    pub outlook: Outlook,
    /// Of all its turns, cut ones too.
    pub usage: Option<Usage>,
    /// Oldest first.
    pub turns: Vec<Turn>,
    pub has_older_turns: bool,
    /// Newest first.
    pub cuts: Vec<Cut>,
    /// Prompts that wait for their turn, in the order that they will run.
    pub queue: Vec<QueuedPrompt>,
    /// Why no turn can run in the folder just now, and the way out.
    pub folder_problem: Option<String>,
    /// Set if that is because the folder was moved or deleted, or its disk is not mounted.
    pub folder_away: Option<FolderAway>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct InForce {
    pub access: Access,
    pub model: Option<String>,
    pub effort: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Lines {
    pub added: i64,
    pub removed: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FolderAway {
    /// Where a symlink that was left on its path leads.
    pub found_at: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct LocateParams {
    pub thread_id: ThreadId,
    /// Where the thread's folder is now.
    pub folder: String,
    /// Goes on in spite of what a refusal with `needsConfirming` said.
    pub confirmed: Option<bool>,
    /// As for `thread/read`.
    pub shorten: Option<bool>,
}

/// Where the agent stands as of the thread's latest turn, so it follows a cut.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Outlook {
    /// The plan that the agent keeps for itself.
    pub todos: Vec<Todo>,
    pub context: Option<ContextUse>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ThreadSummary {
    pub id: ThreadId,
    pub title: String,
    /// Absolute, with symlinks resolved.
    pub folder: String,
    pub agent: AgentKind,
    pub parent_id: Option<ThreadId>,
    pub tie: Tie,
    /// Set if Respool made the folder as a git worktree.
    pub worktree: Option<Worktree>,
    /// Set until its worktree's setup has succeeded, or is skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub setup: Option<PendingSetup>,
    /// Set if it is one of several that try the same prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub attempt: Option<AttemptMark>,
    pub status: ThreadStatus,
    pub working: bool,
    pub can_undo_rewind: bool,
    pub can_bring_back: bool,
    /// Whether turns are among what can be brought back, and not only files or a slate.
    pub has_cut_turns: bool,
    /// How many of its queued prompts wait for the user.
    pub held_prompts: u32,
    /// The git branch of its folder, as of its latest turn.
    pub branch: Option<String>,
    /// What its turns changed, added up. Cut turns do not count.
    pub lines: Lines,
    pub pinned: bool,
    pub archived: bool,
    /// Set as a turn ends, until `thread/mark` clears it.
    pub unread: bool,
    /// Whether another thread that is not archived has this folder, or one above or in it.
    pub shares_folder: bool,
    /// Milliseconds since 1970.
    pub used_at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ThreadStatus {
    Idle,
    Working,
    /// A sub-thread that waits for a slot. It counts as working.
    Queued,
    /// Its turn waits for an approval or an answer.
    Waiting,
    /// Its latest turn failed.
    Failed,
}

/// How a thread stands to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Tie {
    /// The end of each of its turns is reported to the parent, if it has one.
    Reports,
    /// A rewind cut the turn that started it, so its reports do not reach the parent.
    Cut,
    /// Its own parent was deleted, and it reports to none.
    Loose,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadDeleteParams {
    pub thread_id: ThreadId,
    /// Also removes the thread's worktree, and its branch if that is merged.
    pub remove_worktree: Option<bool>,
    /// Those of `worktree/inspect`'s `unsaved` that the user gives up. Any other refuses the call.
    pub discard: Option<Vec<String>>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PreviewDeleteParams {
    pub thread_id: ThreadId,
    pub remove_worktree: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ClearParams {
    pub thread_id: ThreadId,
    /// As for a rewind.
    pub keep_processes: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct DeletePlan {
    /// What goes with the thread and what stays, in words.
    pub note: String,
}

/// What is absent stays as it is.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadMarkParams {
    pub thread_id: ThreadId,
    pub pinned: Option<bool>,
    pub archived: Option<bool>,
    pub unread: Option<bool>,
    /// With `archived`: the threads under it too.
    pub tree: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
pub struct Export {
    pub markdown: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadListParams {
    /// Only these, as far as they exist. Absent: all.
    pub thread_ids: Option<Vec<ThreadId>>,
}

#[derive(Debug, Serialize, TS)]
pub struct ThreadList {
    /// Newest first.
    pub threads: Vec<ThreadSummary>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ThreadParams {
    pub thread_id: ThreadId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadOpenParams {
    pub thread_id: ThreadId,
    /// Also starts the agent's program, for a prompt that is being typed.
    pub warm: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadCreateParams {
    pub folder: String,
    pub agent: AgentKind,
    /// Absent: the first prompt names the thread.
    pub title: Option<String>,
    pub parent_id: Option<ThreadId>,
    pub access: Option<Access>,
    /// An id from `agent/catalog`.
    pub model: Option<String>,
    pub effort: Option<String>,
    /// Runs the thread in a new git worktree of the folder, on a branch of its own. The rest is for that.
    pub worktree: Option<bool>,
    /// The local or remote branch to start from. Absent: HEAD.
    pub base: Option<String>,
    /// Starts from HEAD with the folder's uncommitted changes, in place of a `base`.
    pub uncommitted: Option<bool>,
    /// The new branch's name. Absent: it is named after the title.
    pub branch: Option<String>,
    /// Runs the `setup` of `respool.toml` before the first turn. Without `ask`, this approves the command.
    pub setup: Option<bool>,
    /// A setup that the user has not approved yet waits for `worktree/setUp`.
    pub ask: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadReadParams {
    pub thread_id: ThreadId,
    /// Absent: the page ends with the latest turn.
    pub before_turn_id: Option<TurnId>,
    /// Ends the page with this turn instead, which can be a cut one.
    pub last_turn_id: Option<TurnId>,
    /// The most turns to return. Absent: 200.
    pub limit: Option<u32>,
    /// Long output comes shortened, and the page has fewer turns if they would pass 2 MB, though not fewer than two.
    pub shorten: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ThreadRenameParams {
    pub thread_id: ThreadId,
    pub title: String,
}

/// What is absent stays as it is. A running turn goes on as it began.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ThreadConfigureParams {
    pub thread_id: ThreadId,
    pub access: Option<Access>,
    /// Null leaves it to the agent's own settings.
    #[serde(default, deserialize_with = "given")]
    pub model: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    pub effort: Option<Option<String>>,
}

/// Tells null from absent.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

#[derive(Debug, Serialize, TS)]
pub struct Sample {
    /// The scripts that `sample/create` runs, a turn each. Show them first: Shell runs only what the user approved.
    pub prompts: Vec<String>,
}

/// The start of the first line that is not blank.
pub fn title_from(text: &str) -> Option<String> {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty())?;
    Some(match line.char_indices().nth(SHORT_TITLE_CHARS) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line.to_owned(),
    })
}

pub fn check_title(title: &str) -> Result<&str> {
    match title.trim() {
        "" => Err(ApiError::invalid("the title is empty; give the thread a name")),
        title if title.chars().count() > MAX_TITLE_CHARS => {
            Err(ApiError::invalid(format!("the title is over {MAX_TITLE_CHARS} characters; shorten it")))
        }
        title => Ok(title),
    }
}
