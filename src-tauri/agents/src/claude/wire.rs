//! The lines that Claude Code prints. Whatever is not described here is skipped.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Line {
    System(System),
    StreamEvent {
        event: Stream,
        parent_tool_use_id: Option<String>,
        thinking_display: Option<String>,
    },
    RateLimitEvent {
        rate_limit_info: Value,
    },
    Assistant(Message),
    User(Message),
    Result(Summary),
    CommandLifecycle {
        command_uuid: String,
        state: String,
    },
    /// From `/clear`.
    ConversationReset,
    /// `request` is read apart, since even one that cannot be read must be answered.
    ControlRequest {
        request_id: String,
        request: Value,
    },
    ControlResponse {
        response: Response,
    },
    ControlCancelRequest {
        request_id: String,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum System {
    /// Opens each turn.
    Init(Init),
    ApiRetry(Retry),
    BackgroundTasksChanged {
        tasks: Vec<Task>,
    },
    Status {
        status: Option<String>,
        #[serde(default)]
        user_message_uuids: Vec<String>,
        #[serde(rename = "permissionMode")]
        permission_mode: Option<String>,
    },
    /// The model could not be reached, so another answers.
    ModelFallback(Fallback),
    /// The model refused, so another answers.
    ModelRefusalFallback(Fallback),
    TaskStarted {
        tool_use_id: String,
        task_type: String,
    },
    TaskProgress {
        tool_use_id: String,
        description: String,
        summary: Option<String>,
    },
    TaskNotification {
        tool_use_id: String,
        status: String,
    },
    CompactBoundary {
        #[serde(default)]
        compact_metadata: Value,
    },
    Informational {
        content: String,
    },
}

#[derive(Debug, Deserialize)]
pub struct Init {
    pub session_id: String,
    #[serde(rename = "permissionMode")]
    pub permission_mode: Option<String>,
    #[serde(default)]
    pub mcp_servers: Value,
    #[serde(default)]
    pub memory_paths: Value,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Fallback {
    pub original_model: String,
    pub fallback_model: String,
    /// The program's own words for it.
    pub content: String,
    /// `local` if it is only a subagent's.
    pub scope: Option<String>,
    pub retracted_message_uuids: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Retry {
    pub attempt: u64,
    pub max_retries: u64,
    pub retry_delay_ms: f64,
    pub error_status: Option<u16>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Task {
    pub task_id: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub task_type: String,
    /// Set on a watcher or a chore of the program's own, which is no work of the thread's.
    #[serde(default)]
    pub ambient: bool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Stream {
    MessageStart { message: Opening },
    ContentBlockStart,
    ContentBlockDelta { delta: Delta },
    MessageDelta { usage: Usage },
}

#[derive(Debug, Deserialize)]
pub struct Opening {
    pub usage: Usage,
}

#[derive(Debug, Default, Deserialize)]
pub struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Delta {
    TextDelta { text: String },
    ThinkingDelta { thinking: String },
}

#[derive(Debug, Deserialize)]
pub struct Message {
    pub uuid: Option<String>,
    /// Set on a subagent's lines.
    pub parent_tool_use_id: Option<String>,
    pub message: Body,
    /// Details of the result that the message holds, in a form that depends on the tool.
    #[serde(default)]
    pub tool_use_result: Value,
    /// Set where the text is the program's report of a failure, not the model's.
    pub error: Option<String>,
    /// The earlier messages that it takes the place of.
    #[serde(default)]
    pub supersedes: Vec<String>,
    pub thinking_display: Option<String>,
    /// The blocks of thinking that are words for the user.
    #[serde(default)]
    pub narration_block_indexes: Vec<usize>,
}

#[derive(Debug, Deserialize)]
pub struct Body {
    pub content: Content,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    ToolUse(Call),
    ToolResult {
        tool_use_id: String,
        content: Option<Content>,
        is_error: Option<bool>,
    },
    Image,
    #[serde(other)]
    Unknown,
}

/// A tool call, as the model makes it and as a request for permission repeats it.
#[derive(Clone, Debug, Deserialize)]
pub struct Call {
    #[serde(default, alias = "tool_use_id")]
    pub id: String,
    #[serde(alias = "tool_name")]
    pub name: String,
    #[serde(default, alias = "tool_input")]
    pub input: Value,
    /// The subagent that asks. For one in the background, this is its task's id.
    pub agent_id: Option<String>,
    /// Where it would run. Only a hook is told.
    pub cwd: Option<PathBuf>,
}

/// A request for permission.
#[derive(Debug, Deserialize)]
pub struct Ask {
    #[serde(flatten)]
    pub call: Call,
    pub permission_suggestions: Option<Vec<Suggestion>>,
    pub decision_reason: Option<String>,
    pub decision_reason_type: Option<String>,
    pub decision_reason_rule_source: Option<String>,
    #[serde(default)]
    pub suppress_always_allow_rule: bool,
    /// False if a safety check of the program's leaves it to a person.
    pub classifier_approvable: Option<bool>,
    #[serde(default)]
    pub auto_mode_unchecked: bool,
    /// Its own tools for questions and plans have it, and an MCP tool can.
    #[serde(default)]
    pub requires_user_interaction: bool,
    pub matched_ask_rule: Option<Value>,
    /// What the program guards it for, even in its freest mode. See [`Guard`](super::guard::Guard).
    #[serde(skip)]
    pub warning: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Suggestion {
    pub behavior: String,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Deserialize, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub tool_name: String,
    pub rule_content: Option<String>,
}

/// Closes each turn, and reports a failure to start.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub is_error: bool,
    pub result: Option<String>,
    pub errors: Vec<String>,
    pub user_message_uuids: Vec<String>,
    /// Set if the program began the turn by itself.
    pub origin: Option<Value>,
    /// By model.
    pub model_usage_since_last_result: Value,
    /// Without subagents or cost.
    pub usage: Value,
}

#[derive(Debug, Deserialize)]
pub struct Response {
    pub request_id: String,
    #[serde(default)]
    pub response: Value,
    pub error: Option<String>,
    pub error_code: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Request {
    CanUseTool(Box<Ask>),
    HookCallback {
        input: Hook,
    },
    Elicitation {
        mcp_server_name: String,
        message: String,
        url: Option<String>,
        #[serde(default)]
        requested_schema: Value,
        #[serde(default)]
        property_order: Vec<String>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "hook_event_name")]
pub enum Hook {
    UserPromptSubmit {
        #[serde(default)]
        prompt: String,
    },
    PreToolUse(Call),
}

impl Content {
    pub fn into_blocks(self) -> Vec<Block> {
        match self {
            Self::Text(text) => vec![Block::Text { text }],
            Self::Blocks(blocks) => blocks,
        }
    }

    pub fn into_text(self) -> String {
        let texts = self.into_blocks().into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(text),
            Block::Image => Some("[an image]".into()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}

impl Call {
    pub fn field(&self, name: &str) -> Option<&str> {
        self.input.get(name)?.as_str()
    }

    pub fn edits(&self) -> bool {
        matches!(self.name.as_str(), "Edit" | "MultiEdit" | "NotebookEdit" | "Write")
    }

    pub fn file(&self) -> Option<&str> {
        self.field("file_path").or_else(|| self.field("notebook_path"))
    }
}

impl Usage {
    /// A response's closing figures leave out those that have not changed, or give them as zero.
    pub fn or(self, opening: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.max(opening.input_tokens),
            cache_creation_input_tokens: self.cache_creation_input_tokens.max(opening.cache_creation_input_tokens),
            cache_read_input_tokens: self.cache_read_input_tokens.max(opening.cache_read_input_tokens),
            output_tokens: self.output_tokens.max(opening.output_tokens),
        }
    }

    pub fn tokens(&self) -> crate::Usage {
        let [cached_tokens, output_tokens] =
            [self.cache_read_input_tokens, self.output_tokens].map(Option::unwrap_or_default);
        crate::Usage { input_tokens: self.total() - output_tokens, cached_tokens, output_tokens, ..Default::default() }
    }

    pub fn total(&self) -> u64 {
        let parts =
            [self.input_tokens, self.cache_creation_input_tokens, self.cache_read_input_tokens, self.output_tokens];
        parts.into_iter().flatten().fold(0, u64::saturating_add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json;

    #[test]
    fn lines_that_are_not_understood_are_skipped() {
        for line in ["", "warning", "[1]", "{\"type\":\"new\"}", "{\"type\":\"system\",\"subtype\":\"new\"}", "\"\\"] {
            assert!(json::parse::<Line>(line.as_bytes()).is_none(), "{line}");
        }
    }

    #[test]
    fn an_unknown_block_or_half_an_emoji_does_not_lose_the_line() {
        let line =
            br#"{"type":"user","message":{"content":[{"type":"new"},{"type":"text","text":"\\ud83e\n\ud83e"}]}}"#;
        let Some(Line::User(user)) = json::parse(line) else { panic!("the line was lost") };
        assert_eq!(user.message.content.into_text(), "\\ud83e\n\u{fffd}");
    }
}
