//! Putting a prompt and its briefings into content blocks.

use serde_json::{Value, json};

use super::connection::Connection;
use super::opencode;
use super::session::Place;
use crate::{AgentError, Prompt};

/// OpenCode drops a prompt that begins with a slash and is no command. It trims every other blank.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub struct Message {
    pub blocks: Vec<Value>,
    /// What OpenCode is to store first, in its own form, because it reads nothing but the text of a command.
    pub preface: Vec<Value>,
}

pub async fn compose(
    connection: &mut Connection,
    place: &mut Place,
    prompt: &Prompt,
    briefings: Vec<String>,
) -> Result<Message, AgentError> {
    if !prompt.images.is_empty() && connection.greeting["agentCapabilities"]["promptCapabilities"]["image"] != true {
        return Err(AgentError(format!(
            "{} takes no images; send the message without them",
            connection.profile.name()
        )));
    }
    let mut prompt = prompt.clone();
    let is_command = match command_name(&prompt.text) {
        Some(name) if connection.server.is_some() => {
            if name == opencode::COMPACT || connection.commands().await?.iter().any(|command| command.name == name) {
                let preface = opencode::parts(&std::mem::take(&mut prompt.images), &briefings);
                return Ok(Message { blocks: blocks(&prompt), preface });
            }
            prompt.text.insert(0, ZERO_WIDTH_SPACE);
            false
        }
        name => name.is_some(),
    };
    place.owed.extend(briefings);
    // On a line of its own, for an agent that joins the blocks.
    let briefing =
        |text| json!({"type": "text", "text": format!("\n{text}"), "annotations": {"audience": ["assistant"]}});
    let blocks = blocks(&prompt).into_iter().chain(place.owed.iter().map(briefing)).collect();
    if !is_command {
        place.owed.clear();
    }
    Ok(Message { blocks, preface: Vec::new() })
}

pub fn blocks(prompt: &Prompt) -> Vec<Value> {
    let text = (!prompt.text.trim().is_empty()).then(|| json!({"type": "text", "text": prompt.text}));
    let images = prompt.images.iter();
    let images = images.map(|image| json!({"type": "image", "mimeType": image.media_type, "data": image.base64}));
    text.into_iter().chain(images).collect()
}

/// What follows a leading slash, whether or not the agent has such a command.
pub fn command_name(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix('/')?.split(char::is_whitespace).next()
}
