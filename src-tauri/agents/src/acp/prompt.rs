//! Putting a prompt and its briefings into content blocks.

use serde_json::{Value, json};

use super::Dialect;
use super::connection::Connection;
use super::session::SessionPoint;
use crate::{AgentError, Prompt};

pub struct Message {
    pub blocks: Vec<Value>,
    /// For [`Dialect::store_preface`], in the dialect's own form.
    pub preface: Vec<Value>,
}

/// How to send a prompt that begins with a slash.
pub enum SlashPrompt {
    /// As it is. The agent may drop the briefings with it, so they go with the next prompt too.
    Command,
    /// It is no command, and goes as this.
    Text(Prompt),
    /// The briefings are in its preface.
    Prefaced(Message),
}

pub async fn compose<D: Dialect>(
    connection: &mut Connection<D>,
    place: &mut SessionPoint,
    prompt: &Prompt,
    briefings: Vec<String>,
) -> Result<Message, AgentError> {
    if !prompt.images.is_empty() && connection.greeting["agentCapabilities"]["promptCapabilities"]["image"] != true {
        return Err(AgentError(format!("{} takes no images; send the message without them", D::NAME)));
    }
    let (prompt, is_command) = match command_name(&prompt.text) {
        None => (prompt.clone(), false),
        Some(name) => match D::slash_prompt(connection, name, prompt, &briefings).await? {
            SlashPrompt::Command => (prompt.clone(), true),
            SlashPrompt::Text(prompt) => (prompt, false),
            SlashPrompt::Prefaced(message) => return Ok(message),
        },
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
