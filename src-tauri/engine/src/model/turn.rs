//! Turns on the wire.

use respool_agents::{Item, Usage};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{IfHeld, ImageId, NamedThread, RequestId, Shortened, SkippedPath, ThreadId, TurnFiles, TurnId};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub id: TurnId,
    /// Its place in the conversation, from 1.
    pub number: u32,
    /// For a turn that the agent started, its reason.
    pub prompt: String,
    pub images: Vec<ImageId>,
    pub started_by: Starter,
    /// The thread that a report or a parent's message came from.
    pub sender: Option<NamedThread>,
    /// For a report or a press on the slate, the parts that `prompt` words for the model.
    pub message: Option<Message>,
    /// The text of the last reply.
    pub reply: String,
    /// With `shorten`, a long `reply` is empty, and this is the `index` of the item that has its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reply_index: Option<u32>,
    pub items: Vec<TurnItem>,
    pub status: TurnStatus,
    /// Why the turn failed or was interrupted, and the way out.
    pub error: Option<String>,
    /// Whether it failed on a limit of the user's plan, credit or rate, so that another agent could go on.
    pub failed_on_limit: bool,
    /// Null if the agent gave none, and for a turn that ran in a terminal or in the thread that this was forked from.
    pub usage: Option<Usage>,
    /// Whether the files can go back to the end of this turn.
    pub has_checkpoint: bool,
    #[serde(flatten)]
    pub files: TurnFiles,
    /// The first 20 of the files that `changes` counts, so that showing a thread takes no `diff/list` for each turn.
    /// Absent until they are counted, and in a turn of an earlier version.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub first_paths: Option<Vec<String>>,
    /// Set on a summary, whose reply stands for these turns.
    pub covered: Option<Covered>,
    /// Why a checkpoint of this turn could not be taken, or is no longer kept.
    pub checkpoint_problem: Option<String>,
    /// What the closing checkpoint left out, ignored paths apart. At most the first 100.
    pub skipped: Vec<SkippedPath>,
    /// Milliseconds since 1970.
    pub started_at: i64,
    pub ended_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Starter {
    User,
    /// The thread's own agent.
    Agent,
    /// The agent of a thread above.
    Parent,
    /// The end of a sub-thread's turn.
    Report,
    /// A button on the slate.
    Slate,
    /// Summarize from here, or up to here.
    Summary,
}

/// A prompt that Respool wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Message {
    /// How a sub-thread's turn ended. `reply` is empty if it gave none.
    Report { status: TurnStatus, error: Option<String>, reply: String },
    /// A button was pressed. `values` are what the user had entered, by block.
    Slate {
        label: String,
        text: String,
        #[ts(type = "Record<string, unknown>")]
        values: Map<String, Value>,
    },
}

/// Which turns a summary stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// The chosen one and those after it.
    FromHere,
    /// Those before the chosen one.
    UpToHere,
}

/// The turns that a summary stands for. `thread/read` gives them, with `lastTurnId` and `limit`.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Covered {
    pub part: Part,
    pub last_turn_id: TurnId,
    pub turns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum TurnStatus {
    Running,
    Completed,
    Stopped,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnItem {
    /// Its place in the turn, from 0.
    pub index: u32,
    /// Grows with every change, so that of two copies of an item the newer is known.
    pub revision: u32,
    /// Set on an approval or on questions, for `request/answer`.
    pub request_id: Option<RequestId>,
    /// For an approval, the `index` of the call that it is about, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub call_index: Option<u32>,
    /// Whether an approval was allowed for the whole project.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub kept_for_project: bool,
    /// Set if `content` is not whole, which is only so with `shorten`. `item/read` gives all of it.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub shortened: Option<Shortened>,
    pub content: Item,
}

impl TurnItem {
    pub fn new(index: u32, content: Item) -> Self {
        Self {
            index,
            revision: 0,
            request_id: None,
            call_index: None,
            kept_for_project: false,
            shortened: None,
            content,
        }
    }
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TurnStopParams {
    pub thread_id: ThreadId,
    /// Also stops the threads under it that work.
    pub tree: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TurnStartParams {
    pub thread_id: ThreadId,
    pub text: String,
    /// At most 20.
    pub images: Option<Vec<NewImage>>,
    /// True says that a user is there to answer. The `full` mode then asks about what the agent guards even in its own
    /// freest mode, and otherwise denies that. It holds from this prompt's turn until the next one's, also in the
    /// threads that the turn starts.
    pub attended: Option<bool>,
    /// Any text of up to 200 characters. The same id again in this thread gives the same turn, and runs nothing.
    pub prompt_id: Option<String>,
    /// Absent: `resume`.
    pub if_held: Option<IfHeld>,
    /// True has a turn that fails hold the queue, as Stop does. It lasts until the thread's next `turn/start`.
    pub hold_on_failure: Option<bool>,
    /// Names a thread that has no title yet. Absent: the start of the text.
    pub title: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PromptParams {
    pub thread_id: ThreadId,
    pub prompt_id: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FoundPrompt {
    /// Null if no prompt with that id has arrived.
    pub turn_id: Option<TurnId>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct NewImage {
    /// A PNG, JPEG, GIF or WebP of at most 10 MB, in base64.
    pub data: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImageReadParams {
    pub image_id: ImageId,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImageContent {
    pub media_type: String,
    /// In base64.
    pub data: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnStarted {
    pub turn_id: TurnId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RequestAnswerParams {
    pub request_id: RequestId,
    pub allow: bool,
    /// With `allow`, for an approval whose `always` is set.
    pub always: Option<bool>,
    /// With `always`, for an approval whose `forProject` is set: keeps it for the project, and not for the thread.
    pub project: Option<bool>,
    /// With a denial: what the agent should do instead.
    pub message: Option<String>,
    /// With `allow`, for questions: the labels picked or the words typed for each. Without it they are skipped.
    pub answers: Option<Vec<Vec<String>>>,
}
