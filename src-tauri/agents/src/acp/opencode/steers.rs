//! Messages that are steered into a turn. OpenCode stores one at once, and the model reads it only with its next request.

use reqwest::Method;
use serde_json::Value;

use super::OpenCode;
use crate::AgentError;
use crate::acp::turn::{Steer, Turn};
use crate::json::{list, string};

/// After a stored message that was never read come at most other such ones, and the request that a stop cut off.
const MESSAGES_A_STEER: usize = 2;

impl Turn<OpenCode> {
    /// Takes a part of one of this turn's prompts.
    pub(super) fn note_steer(&mut self, part: &Value) {
        let (message, unread) = (string(&part["messageID"]), &mut self.state.messages.unread);
        let is_known = |steer: &Steer| unread.iter().any(|(_, id)| *id == steer.id);
        let steer = self.steers.iter().find(|steer| part["text"] == steer.text && !is_known(steer));
        if let Some(steer) = steer.filter(|_| unread.iter().all(|(known, _)| known != message)) {
            unread.push((message.into(), steer.id.clone()));
        }
    }

    /// A request to the model answers the newest prompt, and holds those before it.
    pub(super) fn confirm_steers_up_to(&mut self, answered: &str) {
        let unread = &mut self.state.messages.unread;
        let read = unread.iter().position(|(message, _)| message == answered).filter(|_| !self.is_stopping);
        for (_, id) in unread.drain(..read.map_or(0, |last| last + 1)).collect::<Vec<_>>() {
            self.confirm_steer(|steer| steer.id == id);
        }
    }

    /// For the turn's end. What the model never got leaves the conversation, since it stays queued for a turn of its own.
    pub(super) async fn settle_steers(&mut self) -> Result<(), AgentError> {
        if self.steers.is_empty() {
            return Ok(());
        }
        let (http, path) = (self.server().http.clone(), format!("session/{}/message", self.place.session));
        let newest: Value = http.get(&format!("{path}?limit={}", self.steers.len() * MESSAGES_A_STEER + 1)).await?;
        let has_words = |message: &Value| {
            list(&message["parts"]).iter().any(|part| matches!(string(&part["type"]), "text" | "reasoning" | "tool"))
        };
        let (mut after, mut dropped) = (Vec::new(), Vec::new());
        for message in list(&newest).iter().rev() {
            let info = &message["info"];
            let is_it = |steer: &Steer| {
                let mut texts = list(&message["parts"]).iter().filter_map(|part| part["text"].as_str());
                if steer.text.trim().is_empty() {
                    texts.all(|text| text.trim().is_empty())
                } else {
                    texts.any(|text| text == steer.text)
                }
            };
            if info["role"] == "assistant" && !has_words(message) {
                after.push(string(&info["id"]));
            } else if let Some(index) = self.steers.iter().rposition(is_it).filter(|_| info["role"] == "user") {
                self.steers.remove(index);
                dropped.extend(after.drain(..).chain([string(&info["id"])]));
            } else {
                break;
            }
        }
        for message in dropped {
            http.send(Method::DELETE, &format!("{path}/{message}"), None).await?;
        }
        // A stop, or a lost call, may have kept the rest from being stored at all.
        let stored: Vec<_> = self.state.messages.unread.drain(..).map(|(_, id)| id).collect();
        let is_stopping = self.is_stopping;
        for _ in 0..self.steers.len() {
            self.confirm_steer(|steer| !(is_stopping || steer.may_be_lost) || stored.contains(&steer.id));
        }
        Ok(())
    }
}
