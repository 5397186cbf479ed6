//! What the agent asks of the user, and the answers. Every request gets one.

use std::path::{Component, Path};

use serde_json::{Value, json};

use super::Turn;
use crate::acp::Dialect;
use crate::acp::calls::item_id;
use crate::acp::connection::{self, ELICITATION, PERMISSION};
use crate::elicitation::Elicitation;
use crate::json::{list, string};
use crate::{Access, Answer, Choice, Item, ItemId, Question};

/// What is written under these names gets run, so that an edit there is as good as a command.
const RUN_LATER: [&str; 5] = [".git", ".cursor", ".opencode", "opencode.json", "opencode.jsonc"];

/// A request that waits for the user.
pub struct Request<D: Dialect> {
    item: Item,
    to: ReplyTo<D>,
}

/// Where an answer goes, and what is needed to word it.
enum ReplyTo<D: Dialect> {
    Permission { id: Value, call: Value, options: Value },
    Form { id: Value, form: Elicitation },
    Dialect(D::ReplyTo),
}

impl<D: Dialect> Turn<D> {
    pub(super) async fn take_request(&mut self, id: Value, method: &str, params: &Value) {
        self.reach_once();
        match method {
            _ if D::take_request(self, &id, method, params) => {}
            PERMISSION => self.ask_permission(id, params).await,
            ELICITATION => {
                let form = Elicitation::new(
                    D::NAME,
                    string(&params["message"]),
                    &params["requestedSchema"],
                    params["url"].as_str(),
                );
                self.show_request(
                    format!("request-{id}"),
                    Request { item: form.item(), to: ReplyTo::Form { id, form } },
                );
            }
            _ => self.connection.dismiss_request(&id, method),
        }
    }

    /// Puts one of the dialect's own requests to the user.
    pub fn ask(&mut self, name: String, item: Item, to: D::ReplyTo) {
        self.show_request(name, Request { item, to: ReplyTo::Dialect(to) });
    }

    pub(super) fn answer(&mut self, request: &ItemId, answer: &Answer) {
        if let Some(request) = self.requests.remove(request) {
            self.reply(request.to, Some(answer));
        }
    }

    /// Shows that the agent no longer waits for this.
    pub fn withdraw(&mut self, name: &ItemId) {
        if let Some(request) = self.requests.remove(name) {
            self.reporter.put(name, request.item.withdrawn());
        }
    }

    pub(super) fn cancel_requests(&mut self) {
        for (name, Request { item, to }) in std::mem::take(&mut self.requests) {
            self.reporter.put(&name, item.withdrawn());
            self.reply(to, None);
        }
        D::cancel_held_requests(self);
    }

    fn show_request(&mut self, name: String, request: Request<D>) {
        self.reporter.close_drafts();
        self.reporter.put(&ItemId(name.clone()), request.item.clone());
        self.requests.insert(ItemId(name), request);
    }

    /// `None` cancels the request.
    fn reply(&mut self, to: ReplyTo<D>, answer: Option<&Answer>) {
        let (id, call, options) = match to {
            ReplyTo::Permission { id, call, options } => (id, call, options),
            ReplyTo::Form { id, form } => return self.connection.peer.respond(&id, form.result(answer)),
            ReplyTo::Dialect(to) => return D::reply(self, to, answer),
        };
        let chosen = answer.and_then(|answer| choose(&options, answer));
        if answer.is_some() && chosen.is_none_or(|option| string(&option["kind"]).starts_with("reject")) {
            // Some agents go on to report the call as completed.
            self.calls.deny(string(&call));
        }
        if matches!(answer, Some(Answer::Deny(Some(_)))) {
            self.reporter.notice(&format!("{} takes no words with a denial. Send them as a message.", D::NAME));
        }
        let selected = chosen.map(|option| json!({"outcome": "selected", "optionId": option["optionId"]}));
        self.connection.peer.respond(&id, connection::outcome(selected));
    }

    async fn ask_permission(&mut self, id: Value, params: &Value) {
        let (options, call_id) = (&params["options"], &params["toolCall"]["toolCallId"]);
        self.show_call(&params["toolCall"]);
        let (folder, unnamed) = (&self.connection.folder, Default::default());
        let call = self.calls.get(string(call_id)).unwrap_or(&unnamed);
        let is_allowed = match call.kind() {
            _ if self.options.access == Access::Full => true,
            "edit" => are_plain_files_in(folder, &call.files()).await,
            "other" | "" => self.connection.is_own_tool(call.title()),
            _ => false,
        };
        let name = format!("request-{id}");
        let to = ReplyTo::Permission { id, call: call_id.clone(), options: options.clone() };
        let answers = list(options).iter().filter(|option| option["kind"] == "allow_once").count();
        if is_allowed && answers == 1 {
            return self.reply(to, Some(&Answer::Allow));
        }
        let (detail, format) = call.input(folder);
        if answers > 1 {
            let text =
                if detail == call.title() { detail } else { format!("{}\n\n{detail}", call.title()).trim().into() };
            let item = Item::questions(vec![Question {
                text,
                choices: choices::<D>(options),
                multiple: false,
                takes_text: false,
            }]);
            return self.show_request(name, Request { item, to });
        }
        let title = match call.kind() {
            "execute" => "Run this command?".into(),
            "edit" => format!("Edit {}?", call.summary(folder)),
            _ => format!("Allow {}?", crate::text::one_line(&call.summary(folder))),
        };
        let always = option(options, "allow_always").map(D::describe_always);
        self.show_request(name.clone(), Request { item: Item::approval(title, detail, format, always), to });
        self.reporter.concerns(&ItemId(name), item_id(string(call_id)));
    }
}

/// For a request whose options are the answers to a question.
fn choices<D: Dialect>(options: &Value) -> Vec<Choice> {
    let choice = |option: &Value| {
        let description =
            if string(&option["kind"]).ends_with("always") { D::describe_always(option) } else { String::new() };
        Choice { label: label(options, option), description }
    };
    list(options).iter().map(choice).collect()
}

/// An answer names only the label, so no two options may share one.
fn label(options: &Value, option: &Value) -> String {
    let (name, id) = (string(&option["name"]), string(&option["optionId"]));
    let is_unique = !name.is_empty() && list(options).iter().filter(|other| other["name"] == name).count() == 1;
    if is_unique { name.into() } else { format!("{name} ({id})").trim().into() }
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
fn choose<'a>(options: &'a Value, answer: &Answer) -> Option<&'a Value> {
    match answer {
        Answer::Allow | Answer::AllowInProject => option(options, "allow_once"),
        Answer::AllowAlways => option(options, "allow_always"),
        Answer::Deny(_) => option(options, "reject_once"),
        Answer::Chosen(chosen) => list(options).iter().find(|option| chosen.concat().contains(&label(options, option))),
    }
}

fn option<'a>(options: &'a Value, kind: &str) -> Option<&'a Value> {
    list(options).iter().find(|option| option["kind"] == kind)
}
