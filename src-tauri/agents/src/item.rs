use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Names an item within its turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemId(pub String);

/// One piece of what an agent did in a turn. Adapters cut long texts down, and say so in the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Item {
    /// A reply, in Markdown.
    Reply {
        text: String,
    },
    /// A reply that is a program's output, to be shown as it is.
    Output {
        text: String,
    },
    Thinking {
        text: String,
    },
    /// `summary` is one line, such as the command or the path. `input` and `output` are plain text.
    Tool {
        name: String,
        summary: String,
        input: String,
        output: String,
        state: ToolState,
    },
    /// `title` is the question. `detail` is plain text that shows exactly what would run or change.
    Approval {
        title: String,
        detail: String,
        state: ApprovalState,
    },
    /// A word from Respool or the agent's program, not from the model.
    Notice {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ToolState {
    Running,
    Done,
    Failed,
    /// The turn ended first.
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ApprovalState {
    Pending,
    Allowed,
    Denied,
    /// The agent stopped waiting for an answer.
    Withdrawn,
}
