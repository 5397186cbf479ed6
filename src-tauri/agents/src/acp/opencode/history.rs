//! OpenCode's stored conversations. The user's own are only ever read and copied.

use std::path::Path;

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Http;
use super::{COMPACT, launch, permission};
use crate::acp::calls::Calls;
use crate::acp::session::SessionPoint;
use crate::adapter::Probe;
use crate::json::{list, string};
use crate::{AgentError, Imported, ImportedTurn, Item, PastSession, text};

pub const COMPACTED: &str = "OpenCode compacted the conversation.";

const OWN_MARK: &str = "respool";
const MOST_SESSIONS: usize = 500;

/// A message without its content.
#[derive(Deserialize)]
struct Heading {
    info: Info,
}

#[derive(Deserialize)]
struct Info {
    id: String,
    role: String,
}

/// Copies the conversation up to the end of the anchor's turn, and returns the copy's id.
///
/// `None` if that turn is gone, or the copy cannot run in this folder.
pub async fn cut(http: &Http, anchor: &SessionPoint) -> Result<Option<String>, AgentError> {
    let messages = headings(http, &anchor.session).await?;
    let Some(kept) = count_kept(&messages, anchor) else { return Ok(None) };
    let before = messages.get(kept).map_or(json!({}), |first_cut| json!({"messageID": first_cut.info.id}));
    let copy = fork(http, &anchor.session, before).await?;
    // Given a message that it does not find, OpenCode copies everything without a word.
    let copied = headings(http, &copy).await?.len();
    if copied != kept {
        discard(http, &copy).await;
        return Err(AgentError(format!(
            "OpenCode copied {copied} messages instead of {kept}, so nothing was changed; try again, or rewind only \
             the files"
        )));
    }
    if !bring_here(http, &copy).await? {
        discard(http, &copy).await;
        return Ok(None);
    }
    Ok(Some(copy))
}

/// Whether `session`, which is the anchor's or a copy of it, has later turns, or turns that were undone.
pub async fn has_strayed(http: &Http, session: &str, anchor: &SessionPoint) -> Result<bool, AgentError> {
    let Some(about) = about(http, session).await? else { return Ok(false) };
    if about["revert"].is_object() {
        return Ok(true);
    }
    if newest(http, session).await?["id"].as_str() == anchor.message.as_deref() {
        return Ok(false);
    }
    // A copy's messages have new ids, so only their number can be compared.
    let Some(kept) = count_kept(&headings(http, &anchor.session).await?, anchor) else { return Ok(false) };
    Ok(headings(http, session).await?.len() > kept)
}

/// `None` if the session is gone.
pub async fn about(http: &Http, session: &str) -> Result<Option<Value>, AgentError> {
    http.find(Method::GET, &format!("session/{session}"), None).await
}

/// The newest message without its content. Null if there is none.
pub async fn newest(http: &Http, session: &str) -> Result<Value, AgentError> {
    Ok(http.get::<Value>(&format!("session/{session}/message?limit=1")).await?[0]["info"].clone())
}

/// The mark holds the id, since a copy that the user makes inherits it.
pub async fn claim(http: &Http, session: &str) -> Result<(), AgentError> {
    let mark = json!({"metadata": {OWN_MARK: session}});
    http.send(Method::PATCH, &format!("session/{session}"), Some(mark)).await.map(drop)
}

async fn headings(http: &Http, session: &str) -> Result<Vec<Heading>, AgentError> {
    Ok(http.find(Method::GET, &format!("session/{session}/message"), None).await?.unwrap_or_default())
}

/// How many of the messages come before the first prompt after the anchor.
fn count_kept(messages: &[Heading], anchor: &SessionPoint) -> Option<usize> {
    let after = 1 + messages.iter().position(|message| Some(&message.info.id) == anchor.message.as_ref())?;
    Some(after + messages[after..].iter().take_while(|message| message.info.role != "user").count())
}

/// A session runs its tools in the folder that it or its original began in, until it is moved. Returns whether it is
/// now in this one.
pub async fn bring_here(http: &Http, session: &str) -> Result<bool, AgentError> {
    let path = format!("session/{session}");
    let is_here = |about: Value| is_in_folder(http, &about);
    let Some(about) = http.find(Method::GET, &path, None).await? else { return Ok(false) };
    if is_here(about) {
        return Ok(true);
    }
    let moving = json!({"sessionID": session, "destination": {"directory": http.folder}, "moveChanges": false});
    if let Err(error) = http.send(Method::POST, "experimental/control-plane/move-session", Some(moving)).await {
        tracing::warn!(%error, "the turns will be retold, since their session could not be moved");
    }
    http.get(&path).await.map(is_here)
}

pub fn is_in_folder(http: &Http, about: &Value) -> bool {
    Path::new(string(&about["directory"])) == Path::new(&http.folder)
}

async fn discard(http: &Http, session: &str) {
    let _ = http.send(Method::DELETE, &format!("session/{session}"), None).await;
}

pub async fn sessions(probe: &Probe) -> Result<Vec<PastSession>, AgentError> {
    let (_running, http) = launch::start(probe, |_| {}).await?;
    sessions_in(&http, &probe.folder).await
}

pub async fn import(probe: &Probe, session: &str) -> Result<Imported, AgentError> {
    let (_running, http) = launch::start(probe, |_| {}).await?;
    let Some(original) = sessions_in(&http, &probe.folder).await?.into_iter().find(|listed| listed.id == session)
    else {
        return Err(AgentError("OpenCode has no such session in this folder; pick one from the list".into()));
    };
    // The turns are read from the copy, so that they hold whatever becomes of the original.
    let undone = about(&http, &original.id).await?.unwrap_or_default()["revert"]["messageID"].clone();
    let before = if undone.is_string() { json!({"messageID": undone}) } else { json!({}) };
    let place = SessionPoint::of(&fork(&http, &original.id, before).await?);
    let messages: Vec<Value> = http.get(&format!("session/{}/message", place.session)).await?;
    let (position, folder) = (place.position(), probe.folder.clone());
    let turns = tokio::task::spawn_blocking(move || turns(&messages, &place, &folder)).await;
    let turns = turns.map_err(|error| AgentError(format!("could not read that session ({error}); pick another")))?;
    Ok(Imported { title: original.title, turns, position })
}

async fn sessions_in(http: &Http, folder: &Path) -> Result<Vec<PastSession>, AgentError> {
    let sessions: Vec<Value> = http.get(&format!("session?roots=true&limit={MOST_SESSIONS}")).await?;
    let session = |session: &Value| PastSession {
        id: string(&session["id"]).into(),
        title: text::one_line(string(&session["title"])),
        used_at: session["time"]["updated"].as_i64().unwrap_or_default(),
    };
    let is_the_users = |session: &&Value| {
        Path::new(string(&session["directory"])) == folder && session["metadata"][OWN_MARK] != session["id"]
    };
    Ok(sessions.iter().filter(is_the_users).map(session).collect())
}

async fn fork(http: &Http, session: &str, before: Value) -> Result<String, AgentError> {
    let copy = string(&http.post(&format!("session/{session}/fork"), before).await?["id"]).to_owned();
    claim(http, &copy).await.map(|()| copy)
}

fn turns(messages: &[Value], place: &SessionPoint, folder: &Path) -> Vec<ImportedTurn> {
    let mut turns: Vec<ImportedTurn> = Vec::new();
    for message in messages {
        let (info, parts) = (&message["info"], list(&message["parts"]));
        let anchor = place.anchor(info["id"].as_str());
        let is_from_user = info["role"] == "user";
        if let Some(prompt) = prompt(parts).filter(|_| is_from_user) {
            turns.push(ImportedTurn {
                prompt,
                items: Vec::new(),
                anchor,
                todos: None,
                started_at: info["time"]["created"].as_i64(),
            });
        } else if let Some(turn) = turns.last_mut() {
            turn.anchor = anchor;
            if info["summary"] == true && turn.prompt != format!("/{COMPACT}") {
                turn.items.extend(info["error"].is_null().then(|| Item::Notice { text: COMPACTED.into() }));
            } else if !is_from_user {
                turn.items.extend(parts.iter().filter_map(|part| item(part, folder)));
            }
        }
    }
    turns
}

/// `None` for a message that OpenCode wrote in the user's name.
fn prompt(parts: &[Value]) -> Option<String> {
    let words = |part: &Value| match string(&part["type"]) {
        "text" if part["synthetic"] != true => Some(string(&part["text"]).to_owned()),
        "file" => Some(format!("[{}]", part["filename"].as_str().unwrap_or("file"))),
        "subtask" => Some(string(&part["prompt"]).into()),
        "compaction" if part["auto"] != true => Some(format!("/{COMPACT}")),
        _ => None,
    };
    let words: Vec<_> = parts.iter().filter_map(words).collect();
    (!words.is_empty()).then(|| words.join("\n"))
}

fn item(part: &Value, folder: &Path) -> Option<Item> {
    let text = || Some(string(&part["text"]).to_owned()).filter(|text| !text.trim().is_empty());
    let item = match string(&part["type"]) {
        "text" => Item::Reply { text: text()? },
        "reasoning" => Item::Thinking { text: text()?, is_note: false },
        "tool" => call(string(&part["tool"]), &part["state"], folder),
        _ => return None,
    };
    Some(item.cut_down())
}

/// Words a stored call as it would have been shown live.
pub fn call(tool: &str, state: &Value, folder: &Path) -> Item {
    let kind = match tool {
        "bash" => "execute",
        "edit" | "write" | "apply_patch" => "edit",
        "grep" | "glob" => "search",
        "webfetch" => "fetch",
        other => other,
    };
    let (status, output) = match string(&state["status"]) {
        "error" => ("failed", &state["error"]),
        status => (status, &state["output"]),
    };
    let update = json!({
        "title": tool, "kind": kind, "status": status, "rawInput": state["input"],
        "rawOutput": {"metadata": {"exit": state["metadata"]["exit"]}},
        "content": [{"type": "content", "content": {"type": "text", "text": output}}],
    });
    let mut calls = Calls::new(folder);
    if kind == "edit" && state["metadata"]["files"].is_array() {
        calls.set_edit(tool, permission::edit(&state["metadata"], folder));
    }
    calls.update(tool, &update, true).1.interrupted_if_running()
}
