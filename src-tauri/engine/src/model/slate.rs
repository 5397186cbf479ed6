//! The slate on the wire. The comments on blocks are also what a model reads of them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value};
use ts_rs::TS;

use super::{ThreadId, TurnId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Slate {
    pub blocks: Vec<Block>,
    /// The ids of the buttons whose commands are running.
    pub running: Vec<String>,
}

/// Each block has an `id` of your choosing, unique in the slate. All text is shown as text: there is no HTML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub enum Block {
    Markdown {
        id: String,
        text: String,
    },
    /// Items that the user can tick.
    Checklist {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        items: Vec<ChecklistItem>,
    },
    /// A bar, filled to `value` of `max`, which is 100 if absent.
    Progress {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        #[ts(type = "number")]
        value: Number,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(as = "Option<f64>")]
        max: Option<Number>,
    },
    /// Key figures, shown large.
    Figures {
        id: String,
        items: Vec<Figure>,
    },
    /// Each row has a cell for each column.
    Table {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        columns: Vec<String>,
        rows: Vec<Vec<Option<Scalar>>>,
    },
    /// Each series has a value for each category.
    Chart {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        kind: ChartKind,
        categories: Vec<String>,
        series: Vec<Series>,
    },
    /// A PNG, JPEG, GIF, WebP or SVG file in the thread's folder. `path` is relative to that.
    Image {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        path: String,
    },
    /// The user picks one of `options`, which becomes `value`.
    Choice {
        id: String,
        label: String,
        options: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<String>,
    },
    /// The user types `value`.
    Input {
        id: String,
        label: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        multiline: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<String>,
    },
    Toggle {
        id: String,
        label: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<bool>,
    },
    Button {
        id: String,
        label: String,
        action: ButtonAction,
    },
    /// A command's output. `problem` says why the command failed.
    Output {
        id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        label: Option<String>,
        #[serde(default)]
        text: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        problem: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ChecklistItem {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Figure {
    pub label: String,
    pub value: Scalar,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(untagged, expecting = "expected a text, a number, true or false")]
pub enum Scalar {
    Text(String),
    Number(#[ts(type = "number")] Number),
    Flag(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChartKind {
    Line,
    Bar,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct Series {
    pub name: String,
    /// Null leaves a gap.
    #[ts(as = "Vec<Option<f64>>")]
    pub values: Vec<Option<Number>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub enum ButtonAction {
    /// Sends the agent `text` as a new prompt, with all that the user has ticked, typed and picked.
    Message { text: String },
    /// Puts `text` in the composer, for the user to edit and send.
    Compose { text: String },
    /// Runs a shell command in the thread's folder, once the user has approved that exact text.
    Command {
        command: String,
        /// The id of the output block to fill. Absent: one is added under the button.
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<String>,
        /// From 1 to 3600. Absent: 120.
        #[serde(skip_serializing_if = "Option::is_none")]
        timeout_seconds: Option<u32>,
    },
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SlateWriteParams {
    pub thread_id: ThreadId,
    /// The whole slate. A block that keeps its id and gives no value keeps the user's.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SlatePatchParams {
    pub thread_id: ThreadId,
    /// Each has an `id` and the fields to change, with null to clear one. A whole block with a new id is added last.
    #[ts(as = "Option<Vec<AnyFields>>")]
    pub blocks: Option<Vec<Map<String, Value>>>,
    /// Ids.
    pub remove: Option<Vec<String>>,
}

#[derive(TS)]
#[ts(type = "Record<string, unknown>")]
pub struct AnyFields;

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SlateInputParams {
    pub thread_id: ThreadId,
    pub id: String,
    /// For a checklist: the text of the item.
    pub item: Option<String>,
    /// A text for a choice or an input, and true or false for a toggle or an item.
    pub value: Scalar,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BlockParams {
    pub thread_id: ThreadId,
    pub id: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SlatePressParams {
    pub thread_id: ThreadId,
    pub id: String,
    /// The command that the user has just approved, word for word. The thread remembers it.
    pub approve: Option<String>,
    /// For a button that sends a prompt, as in `turn/start`.
    pub if_held: Option<super::IfHeld>,
}

/// What came of pressing a button.
#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Pressed {
    Sent {
        turn_id: TurnId,
    },
    /// Put this in the composer.
    Compose {
        text: String,
    },
    /// Nothing ran. Show the command, and press again with `approve`.
    NeedsApproval {
        command: String,
    },
    /// `slate/changed` tells when it has ended.
    Running,
}
