//! Codex's own threads, here called conversations: beginning, resuming and copying them. None is ever cut in place.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::server::{CallError, Server};
use super::settings::Defaults;
use crate::json::{each, string};
use crate::{Anchor, Position};

/// How Codex says that a conversation's file is gone, or that of the one it was copied from.
const VANISHED: [&str; 3] = ["no rollout found", "missing source rollout", "failed to resolve rollout path"];

/// What a [`Position`] holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    pub id: String,
    /// Settled when the conversation begins. Neither an upgrade nor a copy changes it.
    history_mode: Option<String>,
}

/// What an [`Anchor`] holds: the last of Codex's turns that is kept.
#[derive(Deserialize)]
pub struct CutPoint {
    conversation: String,
    turn: String,
}

impl CutPoint {
    /// An old Codex gave its turns no ids. A newer one makes them up when it reads them, and cannot cut there.
    pub fn is_made_up(&self) -> bool {
        self.turn.starts_with("rollout-")
    }
}

impl Conversation {
    pub fn position(&self) -> Position {
        Position(json!(self))
    }

    pub fn anchor(&self, turn: &str) -> Anchor {
        Anchor(json!({"conversation": self.id, "turn": turn}))
    }

    /// The version gate: why a rewind leaves this conversation whole by default, if it does.
    pub fn gate(self) -> Option<String> {
        (self.history_mode.as_deref() != Some("paginated")).then(|| {
            "This thread is in the history form of a Codex older than 0.151.0, which Codex cannot rewind, even after \
             an upgrade."
                .into()
        })
    }
}

pub async fn begin(server: &mut Server, defaults: &Defaults) -> Result<Conversation, CallError> {
    load(server, "thread/start", defaults.opening()).await
}

/// `None` if Codex no longer has it.
pub async fn resume(server: &mut Server, defaults: &Defaults, id: &str) -> Result<Option<Conversation>, CallError> {
    unless_vanished(load_stored(server, "thread/resume", id, defaults.opening()).await)
}

/// Copies all of a conversation, even one that another process has open.
pub async fn copy(server: &mut Server, defaults: &Defaults, id: &str) -> Result<Conversation, CallError> {
    load_stored(server, "thread/fork", id, defaults.opening()).await
}

/// Copies a conversation up to a point. `None` if Codex no longer has that much of it.
pub async fn cut(server: &mut Server, point: &CutPoint) -> Result<Option<Conversation>, CallError> {
    let (CutPoint { conversation, turn }, defaults) = (point, Defaults::read(server).await?);
    if point.is_made_up() {
        let is_whole = newest_turn(server, conversation).await.is_ok_and(|newest| newest.as_ref() == Some(turn));
        return if is_whole { copy(server, &defaults, conversation).await.map(Some) } else { Ok(None) };
    }
    let mut through = defaults.opening();
    through["lastTurnId"] = json!(turn);
    match unless_vanished(load_stored(server, "thread/fork", conversation, through).await) {
        Err(CallError::Refused(_)) => {}
        settled => return settled,
    }
    // A turn whose process was killed counts as running for ever, so the cut is made from its other side.
    let turns = turns(server, conversation).await?;
    let Some(kept) = turns.iter().position(|other| other["id"] == *turn) else { return Ok(None) };
    let mut before = defaults.opening();
    before["beforeTurnId"] = json!(turns.iter().skip(kept + 1).find(|next| !is_frame(next)).map(|next| &next["id"]));
    load_stored(server, "thread/fork", conversation, before).await.map(Some)
}

/// Whether the conversation has turns after `point`, as when a terminal has continued it.
pub async fn went_on(server: &mut Server, id: &str, point: &CutPoint) -> Result<bool, CallError> {
    match newest_turn(server, id).await {
        Ok(newest) if newest.as_ref().is_some_and(|newest| *newest != point.turn) => {}
        // Resuming it says why.
        Ok(_) | Err(CallError::Refused(_)) => return Ok(false),
        Err(lost) => return Err(lost),
    }
    let turns = turns(server, id).await?;
    let mut later = turns.iter().skip_while(|turn| turn["id"] != point.turn).skip(1);
    Ok(later.any(|turn| turn["items"][0].is_object() && !is_frame(turn)))
}

/// Oldest first.
pub async fn turns(server: &mut Server, id: &str) -> Result<Vec<Value>, CallError> {
    let listing = json!({"threadId": id, "sortDirection": "asc", "itemsView": "full", "limit": 100});
    server.list("thread/turns/list", listing).await
}

/// The legacy form lists a review's start and end as a turn, which holds nothing for the model and cannot be cut at.
fn is_frame(turn: &Value) -> bool {
    turn["items"][0].is_object() && each(&turn["items"]).all(|item| string(&item["type"]).ends_with("ReviewMode"))
}

async fn load_stored(
    server: &mut Server,
    method: &str,
    id: &str,
    mut params: Value,
) -> Result<Conversation, CallError> {
    params["threadId"] = id.into();
    params["excludeTurns"] = true.into();
    match load(server, method, params.clone()).await {
        // Respool's conversations show in Codex's own lists, where the user may well tidy them away.
        Err(CallError::Refused(why)) if why.contains("is archived") => {
            server.call("thread/unarchive", json!({"threadId": id})).await?;
            load(server, method, params).await
        }
        settled => settled,
    }
}

async fn load(server: &mut Server, method: &str, mut params: Value) -> Result<Conversation, CallError> {
    params["cwd"] = server.folder.to_string_lossy().into();
    server.added_config.iter().for_each(|(key, value)| params["config"][key] = value.clone());
    let loaded = server.call(method, params).await?;
    Conversation::deserialize(&loaded["thread"])
        .map_err(|error| CallError::Lost(format!("answered {method} in a form that Respool cannot read ({error})")))
}

fn unless_vanished(loaded: Result<Conversation, CallError>) -> Result<Option<Conversation>, CallError> {
    match loaded {
        Err(CallError::Refused(why)) if VANISHED.iter().any(|sign| why.contains(sign)) => Ok(None),
        loaded => loaded.map(Some),
    }
}

/// The id of the newest turn as it is stored.
pub async fn newest_turn(server: &mut Server, id: &str) -> Result<Option<String>, CallError> {
    let listing = json!({"threadId": id, "sortDirection": "desc", "itemsView": "notLoaded", "limit": 1});
    Ok(server.call("thread/turns/list", listing).await?["data"].get(0).map(|turn| string(&turn["id"]).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_paginated_form_passes_the_gate() {
        for (mode, gated) in [(json!("paginated"), false), (json!("legacy"), true), (Value::Null, true)] {
            let conversation: Conversation = Position(json!({"id": "a", "historyMode": mode})).read().unwrap();
            assert_eq!(conversation.gate().is_some(), gated, "{mode}");
        }
    }
}
