//! The rows of a stored conversation.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::claude::wire::{Block, Body, Content, Message};
use crate::json;

/// How the tags begin in which the program or an editor, and not the user, puts text into a message of the user's.
const ADDED: [&str; 7] = [
    "system-reminder",
    "local-command-",
    "bash-std",
    "task-notification",
    "ide_",
    "user-prompt-submit-hook",
    "session-start-hook",
];
const INTERRUPTED: &str = "[Request interrupted by user";
pub const IMAGE: &str = "[an image]";

/// Skips what cannot be read, such as a line that is still being written.
pub fn read<T: DeserializeOwned>(file: &File) -> impl Iterator<Item = io::Result<T>> {
    BufReader::new(file).split(b'\n').filter_map(|line| line.map(|line| json::parse(&line)).transpose())
}

/// Just enough of a row to place it in the tree.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Link {
    #[serde(rename = "type")]
    pub kind: String,
    pub uuid: Option<String>,
    pub parent_uuid: Option<String>,
    /// Leads across a compaction.
    pub logical_parent_uuid: Option<String>,
    pub is_sidechain: bool,
    pub leaf_uuid: Option<String>,
    /// Set where the user moved the leaf, as by rewinding.
    pub explicit: bool,
    pub subtype: Option<String>,
    pub message: Option<Heading>,
    /// Set on a prompt.
    pub prompt_source: Option<IgnoredAny>,
    /// Set while the session works in a worktree of its own.
    pub worktree_session: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Heading {
    pub id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Row {
    #[serde(rename = "type")]
    pub kind: String,
    pub subtype: Option<String>,
    pub uuid: Option<String>,
    pub cwd: Option<PathBuf>,
    pub is_api_error_message: bool,
    timestamp: Option<String>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    message: Option<Body>,
    tool_use_result: Value,
    attachment: Value,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Title {
    custom_title: Option<String>,
    ai_title: Option<String>,
}

impl Row {
    /// What the user typed, if this row begins a turn.
    pub fn prompt(&self) -> Option<String> {
        if self.kind != "user" || self.uuid.is_none() || self.is_sidechain || self.is_meta || self.is_compact_summary {
            return None;
        }
        typed(&self.message.as_ref()?.content)
    }

    /// What the user typed in the middle of a turn.
    pub fn steered(&self) -> Option<String> {
        let content = Content::deserialize(&self.attachment["prompt"]).ok()?;
        typed(&content).filter(|_| self.attachment["type"] == "queued_command")
    }

    pub fn time(&self) -> Option<i64> {
        let time = humantime::parse_rfc3339(self.timestamp.as_ref()?).ok()?;
        Some(time.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64)
    }

    pub fn into_message(self) -> Option<Message> {
        let Self { uuid, message, tool_use_result, .. } = self;
        let (parent_tool_use_id, error, supersedes, thinking_display, narration_block_indexes) = Default::default();
        let message = message?;
        Some(Message {
            uuid,
            parent_tool_use_id,
            message,
            tool_use_result,
            error,
            supersedes,
            thinking_display,
            narration_block_indexes,
        })
    }
}

impl Title {
    pub fn then(self, later: Self) -> Self {
        Self { custom_title: later.custom_title.or(self.custom_title), ai_title: later.ai_title.or(self.ai_title) }
    }

    pub fn best(self) -> Option<String> {
        [self.custom_title, self.ai_title].into_iter().flatten().find(|title| !title.trim().is_empty())
    }
}

fn typed(content: &Content) -> Option<String> {
    let mut texts = Vec::new();
    match content {
        Content::Text(text) => texts.push(text.as_str()),
        Content::Blocks(blocks) => {
            for block in blocks {
                match block {
                    Block::Text { text } => texts.push(text),
                    Block::Image => texts.push(IMAGE),
                    Block::ToolResult { .. } => return None,
                    _ => {}
                }
            }
        }
    }
    // What follows a report is the program's too.
    texts.retain(|text| ![INTERRUPTED, "<task-notification>"].iter().any(|start| text.trim_start().starts_with(start)));
    let texts = texts.into_iter().map(without_added).filter(|text| !text.is_empty());
    texts.map(untagged).reduce(|all, text| all + "\n" + &text)
}

fn without_added(mut text: &str) -> &str {
    let tag = |text: &str| Some(text.trim_start().strip_prefix('<')?.split(['>', ' ']).next()?.to_owned());
    while let Some(tag) = tag(text).filter(|tag| ADDED.iter().any(|start| tag.starts_with(start))) {
        text = text.split_once(&format!("</{tag}>")).map_or("", |(_, rest)| rest.trim_start());
    }
    text
}

/// A slash command or a shell command is stored in tags.
fn untagged(text: &str) -> String {
    let inside = |tag: &str| Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0);
    match (text.starts_with('<'), inside("command-name"), inside("bash-input")) {
        (true, Some(name), _) => format!("{name} {}", inside("command-args").unwrap_or_default()).trim_end().into(),
        (true, _, Some(command)) => format!("!{command}"),
        _ => text.into(),
    }
}
