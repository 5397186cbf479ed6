//! Puts what the user typed in Codex's terms. Its slash commands belong to its terminal, so they are carried out here.

use serde_json::{Value, json};

use crate::Prompt;

pub const COMMANDS: [(&str, &str); 3] = [
    ("compact", "Summarize the conversation to free up context"),
    ("init", "Write an AGENTS.md for this project"),
    ("review", "Review the uncommitted changes, or what you name after it"),
];
const INIT: &str = "Study this project and write an AGENTS.md at its root, or bring the one there up to date. Keep it \
                    short and specific: the layout, the commands to build, test and lint, and the conventions that \
                    the code and its history show.";

pub enum PromptKind<'a> {
    Say,
    Compact,
    Init,
    /// Holds the review's target.
    Review(Value),
    /// It is only said if the user has no skill of this name.
    Skill(&'a str),
}

impl<'a> PromptKind<'a> {
    pub fn of(prompt: &'a Prompt) -> Self {
        let Some(command) = prompt.text.trim().strip_prefix('/') else { return Self::Say };
        let (name, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        match (name, rest.trim()) {
            ("compact", _) => Self::Compact,
            ("init", _) => Self::Init,
            ("review", "") => Self::Review(json!({"type": "uncommittedChanges"})),
            ("review", instructions) => Self::Review(json!({"type": "custom", "instructions": instructions})),
            _ if name.contains('/') => Self::Say,
            _ => Self::Skill(name),
        }
    }

    /// Says what of `prompt` Codex has no room for.
    pub fn left_out(&self, prompt: &Prompt) -> Option<&'static str> {
        match self {
            Self::Compact if prompt.text.trim() != "/compact" || !prompt.images.is_empty() => {
                Some("Codex's /compact takes no instructions or images, so they were not sent.")
            }
            Self::Review(_) if !prompt.images.is_empty() => {
                Some("Codex's /review takes no images, so they were not sent.")
            }
            _ => None,
        }
    }
}

pub fn input(Prompt { text, images }: &Prompt) -> Vec<Value> {
    let url = |image: &crate::Image| format!("data:{};base64,{}", image.media_type, image.base64);
    let images = images.iter().map(|image| json!({"type": "image", "url": url(image)}));
    images.chain((!text.trim().is_empty()).then(|| block(text))).collect()
}

pub fn block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

pub fn init() -> Value {
    block(INIT)
}

pub fn skill(skill: &Value) -> Value {
    json!({"type": "skill", "name": skill["name"], "path": skill["path"]})
}

/// A text for the history, outside any turn. In the user's role, a later cut would take it for a stopped turn.
pub fn aside(text: &str) -> Value {
    json!({"type": "message", "role": "developer", "content": [{"type": "input_text", "text": text}]})
}
