//! Lists and copies the conversations that were held in a terminal.

use std::path::Path;

use serde_json::{Value, json};

use super::conversation::{self, Conversation};
use super::server::{CallError, Server};
use super::settings::Defaults;
use super::{calls, rollout, transcript};
use crate::json::{each, string};
use crate::{AgentError, Imported, ImportedTurn, Item, PastSession, text};

pub async fn sessions(server: &mut Server) -> Result<Vec<PastSession>, CallError> {
    let filter = json!({
        "cwd": server.folder.to_string_lossy(),
        "sourceKinds": ["cli", "exec", "vscode"],
        "modelProviders": [],
        "limit": 100,
    });
    let threads = server.list("thread/list", filter).await?;
    // Every app that drives Codex counts as `vscode`. An older Codex does not say which it was, and a copy names the
    // maker of its original.
    let is_foreign = |thread: &&Value| match string(&thread["originator"]) {
        "respool" => false,
        "" | "codex_exec" | "codex-tui" | "codex_cli_rs" => thread["source"] != "vscode",
        _ => true,
    };
    let session = |thread: &Value| PastSession {
        id: string(&thread["id"]).into(),
        title: text::one_line(thread["name"].as_str().unwrap_or(string(&thread["preview"]))),
        used_at: milliseconds(&thread["updatedAt"]).unwrap_or_default(),
    };
    Ok(threads.iter().filter(is_foreign).map(session).collect())
}

pub async fn import(server: &mut Server, id: &str) -> Result<Imported, AgentError> {
    let unknown = || AgentError("Codex has no such session in this folder; pick one from the list".into());
    let title = sessions(server).await?.into_iter().find(|session| session.id == id).ok_or_else(unknown)?.title;
    let defaults = Defaults::read(server).await?;
    // The copy is what is read, since the original may be going on in a terminal.
    let copy = conversation::copy(server, &defaults, id).await?;
    let mut turns = conversation::turns(server, &copy.id).await?;
    if copy.clone().gate().is_some() {
        let about = server.call("thread/read", json!({"threadId": copy.id})).await?;
        turns = rollout::with_calls(string(&about["thread"]["path"]).into(), turns).await?;
    }
    let turns = turns.iter().filter_map(|turn| imported_turn(turn, &copy, &server.folder)).collect();
    Ok(Imported { title, turns, position: copy.position() })
}

fn imported_turn(turn: &Value, copy: &Conversation, folder: &Path) -> Option<ImportedTurn> {
    let mut prompt = None;
    let mut items = Vec::new();
    for item in each(&turn["items"]) {
        match (string(&item["type"]), &prompt) {
            ("userMessage", None) => prompt = Some(calls::content(item)),
            ("userMessage", Some(_)) => items.push(Item::Message { text: calls::content(item), images: Vec::new() }),
            ("enteredReviewMode", None) => prompt = Some(format!("/review {}", string(&item["review"]))),
            ("agentMessage" | "plan", _) => items.push(Item::Reply { text: string(&item["text"]).into() }),
            ("reasoning", _) => {
                let text = transcript::thinking(item);
                items.extend((!text.is_empty()).then_some(Item::Thinking { text, is_note: false }));
            }
            ("contextCompaction", _) => items.push(Item::Notice { text: transcript::COMPACTED.into() }),
            _ => items.extend(calls::tool(item, folder, true)),
        }
    }
    let only_compacts = turn["items"][0]["type"] == "contextCompaction";
    let unprompted = || if only_compacts { "/compact" } else { "(Codex went on by itself)" }.to_owned();
    Some(ImportedTurn {
        prompt: prompt.or_else(|| (!items.is_empty()).then(unprompted))?,
        items: items.into_iter().map(|item| item.interrupted_if_running().cut_down()).collect(),
        anchor: copy.anchor(turn["id"].as_str()?),
        todos: None,
        started_at: milliseconds(&turn["startedAt"]),
    })
}

fn milliseconds(seconds: &Value) -> Option<i64> {
    seconds.as_i64()?.checked_mul(1000)
}
