//! What the agent asks of the user, and the answers. Every request gets one.

use std::path::{Component, Path};

use serde_json::{Value, json};

use super::opencode::Permission;
use super::turn::Turn;
use super::{Profile, cursor, list, string};
use crate::rpc::Peer;
use crate::{Access, Answer, ApprovalState, Format, Item, ItemId};

const PERMISSION: &str = "session/request_permission";
/// What is written under these names gets run, so that an edit there is as good as a command.
const RUN_LATER: [&str; 5] = [".git", ".cursor", ".opencode", "opencode.json", "opencode.jsonc"];

pub struct Request {
    pub item: Item,
    pub asker: Asker,
}

/// Where an answer goes, and what is needed to word it.
pub enum Asker {
    Permission { id: Value, call: Value, options: Value },
    CursorQuestions { id: Value, questions: Value },
    CursorPlan { id: Value },
    OpenCodePermission(Permission),
    OpenCodeQuestions { id: String },
}

impl Turn<'_> {
    pub async fn take_request(&mut self, id: Value, method: &str, params: &Value) {
        self.reach_once();
        match method {
            PERMISSION if self.connection.server.is_some() => self.opencode.hold(id),
            PERMISSION => self.ask_permission(id, params).await,
            cursor::QUESTIONS => self.ask(format!("request-{id}"), cursor::questions(id, params)),
            cursor::PLAN => self.ask(format!("request-{id}"), cursor::plan(id, params)),
            _ => {
                self.take_cursor_report(method, params);
                dismiss(&self.connection.peer, &id, method);
            }
        }
    }

    pub fn ask(&mut self, name: String, request: Request) {
        self.reporter.close_drafts();
        self.reporter.put(&ItemId(name.clone()), request.item.clone());
        self.requests.insert(ItemId(name), request);
    }

    pub fn answer(&mut self, request: &ItemId, answer: &Answer) {
        if let Some(request) = self.requests.remove(request) {
            self.reply(request.asker, Some(answer));
        }
    }

    /// Shows that the agent no longer waits for this.
    pub fn withdraw(&mut self, name: &ItemId) -> Option<Asker> {
        let Request { mut item, asker } = self.requests.remove(name)?;
        if let Item::Approval { state, .. } | Item::Questions { state, .. } = &mut item {
            *state = ApprovalState::Withdrawn;
        }
        self.reporter.put(name, item);
        Some(asker)
    }

    pub fn withdraw_requests(&mut self) {
        for name in self.requests.keys().cloned().collect::<Vec<_>>() {
            self.withdraw(&name).into_iter().for_each(|asker| self.reply(asker, None));
        }
        self.opencode.release().iter().for_each(|id| dismiss(&self.connection.peer, id, PERMISSION));
    }

    /// `None` cancels the request.
    pub fn reply(&mut self, asker: Asker, answer: Option<&Answer>) {
        let (id, outcome) = match asker {
            Asker::Permission { id, call, options } => {
                if matches!(answer, Some(Answer::Deny(_))) {
                    // Cursor goes on to report the call as completed.
                    self.calls.deny(string(&call));
                }
                if matches!(answer, Some(Answer::Deny(Some(_)))) {
                    let name = self.connection.profile.name();
                    self.reporter.notice(&format!("{name} takes no words with a denial. Send them as a message."));
                }
                (id, answer.and_then(|answer| choose(&options, answer)))
            }
            Asker::CursorQuestions { id, questions } => (id, answer.map(|answer| cursor::answers(&questions, answer))),
            Asker::CursorPlan { id } => (id, answer.map(cursor::verdict)),
            Asker::OpenCodePermission(permission) => return self.reply_to_permission(&permission, answer),
            Asker::OpenCodeQuestions { id } => return self.reply_to_questions(&id, answer),
        };
        self.connection.peer.respond(&id, outcome.map_or_else(cancelled, |outcome| json!({"outcome": outcome})));
    }

    async fn ask_permission(&mut self, id: Value, params: &Value) {
        let (options, call_id) = (&params["options"], &params["toolCall"]["toolCallId"]);
        self.show_call(&params["toolCall"]);
        let (folder, unnamed) = (&self.connection.folder, Default::default());
        let call = self.calls.get(string(call_id)).unwrap_or(&unnamed);
        let is_allowed = match call.kind() {
            _ if self.access == Access::Full => true,
            "edit" => are_plain_files_in(folder, &call.files()).await,
            "other" | "" => self.connection.is_own_tool(call.title()),
            _ => false,
        };
        let name = format!("request-{id}");
        let asker = Asker::Permission { id, call: call_id.clone(), options: options.clone() };
        if is_allowed && option(options, "allow_once").is_some() {
            return self.reply(asker, Some(&Answer::Allow));
        }
        let (detail, format) = call.input(folder);
        let title = match call.kind() {
            "execute" => "Run this command?".into(),
            "edit" => format!("Edit {}?", call.summary(folder)),
            _ => format!("Allow {}?", crate::text::one_line(&call.summary(folder))),
        };
        let always = option(options, "allow_always").map(|option| match self.connection.profile {
            Profile::Cursor => "Cursor saves this in its own settings, for every use of the program or tool".into(),
            _ => format!("The agent decides what this covers. It calls it “{}”", string(&option["name"])),
        });
        self.ask(name, Request { item: approval(title, detail, format, always), asker });
    }
}

/// Answers a request that nobody will be asked about.
pub fn dismiss(peer: &Peer, id: &Value, method: &str) {
    match method {
        PERMISSION | cursor::QUESTIONS | cursor::PLAN => peer.respond(id, cancelled()),
        cursor::TODOS | cursor::TASK | cursor::IMAGE => peer.respond(id, json!({})),
        _ => peer.decline(id),
    }
}

pub fn approval(title: String, detail: String, format: Format, always: Option<String>) -> Item {
    Item::Approval { title, detail, format, always, state: ApprovalState::Pending }
}

/// Whether an edit of `files` stays in the folder, wherever links lead, and changes nothing that gets run.
pub async fn are_plain_files_in(folder: &Path, files: &[String]) -> bool {
    let (folder, files) = (folder.to_owned(), files.to_vec());
    let check = move || {
        let folder = folder.canonicalize()?;
        let is_plain = |part: Component| matches!(part, Component::Normal(name) if !RUN_LATER.iter().any(|run| name.eq_ignore_ascii_case(run)));
        let is_inside = |file: &String| {
            let file = folder.join(file);
            let existing = file.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
            let real = existing.canonicalize().ok()?.join(file.strip_prefix(existing).ok()?);
            Some(real.strip_prefix(&folder).ok()?.components().all(is_plain))
        };
        Ok(!files.is_empty() && files.iter().all(|file| is_inside(file) == Some(true)))
    };
    crate::process::blocking(check).await.unwrap_or(false)
}

/// Never picks an option that lasts longer than the user's answer.
fn choose(options: &Value, answer: &Answer) -> Option<Value> {
    let kind = match answer {
        Answer::Allow => "allow_once",
        Answer::AllowAlways => "allow_always",
        Answer::Deny(_) | Answer::Chosen(_) => "reject_once",
    };
    Some(json!({"outcome": "selected", "optionId": option(options, kind)?["optionId"]}))
}

fn option<'a>(options: &'a Value, kind: &str) -> Option<&'a Value> {
    list(options).iter().find(|option| option["kind"] == kind)
}

fn cancelled() -> Value {
    json!({"outcome": {"outcome": "cancelled"}})
}
