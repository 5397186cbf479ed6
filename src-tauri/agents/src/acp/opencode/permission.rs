//! Deciding what OpenCode asks leave for, by the thread's access mode or by asking the user.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::guard::Rule;
use super::{OpenCode, ReplyTo};
use crate::acp::calls::{Edit, item_id, relative_names};
use crate::acp::turn::{Turn, are_plain_files_in};
use crate::json::{list, string};
use crate::report::NextCall;
use crate::{Access, Answer, Event, Format, Item, ItemId, ProjectGrant, Reach, text};

const BY_RULE: &str = "A rule in your OpenCode settings says to ask about this.";
const ONLY_PLANNING: &str =
    "This thread is in plan mode, so nothing may be changed or run. Read, and reply with a plan.";

/// What the user has allowed for good. OpenCode's own "always" would outrank the user's denials and plan mode, and
/// would be forgotten whenever it is stopped for being idle.
#[derive(Clone, Default)]
pub struct Grants(Arc<Mutex<Vec<Rule>>>);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Permission {
    id: String,
    #[serde(rename = "sessionID")]
    session: String,
    #[serde(rename = "permission")]
    kind: String,
    /// What is asked about: each command of a line, or each file.
    patterns: Vec<String>,
    /// What "always" would cover.
    always: Vec<String>,
    metadata: Value,
    tool: Value,
}

impl Permission {
    fn rules(&self) -> Vec<Rule> {
        self.always.iter().map(|pattern| Rule::new(&self.kind, pattern, "allow")).collect()
    }

    /// What "always" covers, in words.
    fn covers(&self) -> String {
        let patterns = self.always.iter().map(|pattern| format!("“{pattern}”")).collect::<Vec<_>>().join(", ");
        match (self.kind.as_str(), self.always.iter().any(|pattern| pattern == "*")) {
            ("edit", true) => "every edit".into(),
            (kind, true) => format!("every use of {kind}"),
            ("bash", _) => format!("commands that match {patterns}"),
            ("external_directory", _) => format!("work outside the folder, in {patterns}"),
            (kind, _) => format!("{kind} for {patterns}"),
        }
    }
}

impl Turn<OpenCode> {
    pub async fn consider_permission(&mut self, asked: &Value) {
        let id = string(&asked["id"]).to_owned();
        let Ok(permission) = Permission::deserialize(asked) else {
            return self.reply_to_permission(&Permission { id, ..Permission::default() }, None);
        };
        let edit = (permission.kind == "edit").then(|| edit(&permission.metadata, &self.connection.folder));
        let call = permission.tool["callID"].as_str();
        // A subagent's calls get no items.
        let item = call.filter(|_| permission.session == self.place.session).map(item_id);
        let concerned = item.clone();
        let pause = if let Some(edit) = &edit {
            self.calls.set_edit(call.unwrap_or_default(), edit.clone());
            let summary = &relative_names(&edit.files, &self.connection.folder);
            let (files, reach) = (edit.files.iter().map(PathBuf::from).collect(), Reach::of_edit(&edit.files));
            Some(self.reporter.pause(NextCall { name: "Edit", summary, files, reach, item }))
        } else if permission.kind == "bash" {
            let command = permission.metadata["command"].as_str().map(String::from);
            let summary = &command.unwrap_or_else(|| permission.patterns.join("; "));
            Some(self.reporter.pause(NextCall {
                name: "Run",
                summary,
                files: Vec::new(),
                reach: Reach::Anything,
                item,
            }))
        } else {
            None
        };
        if let Some(pause) = pause
            && self.stop.unless_raised(pause).await.is_none()
        {
            return self.reply_to_permission(&permission, None);
        }
        let agent = self.state.messages.agents.get(&permission.session).map(String::as_str);
        let is_ruled = |subject: &String| self.server().settings.asks(agent, &permission.kind, subject);
        let is_guarded = permission.patterns.iter().any(is_ruled);
        if let Some(answer) = self.verdict(&permission, edit.as_ref(), is_guarded).await {
            return self.reply_to_permission(&permission, Some(&answer));
        }
        let item = self.approval(&permission, edit, is_guarded).with_warning(is_guarded.then(|| BY_RULE.into()));
        self.ask(id.clone(), item, ReplyTo::Permission(permission));
        concerned.into_iter().for_each(|call| self.reporter.concerns(&ItemId(id.clone()), call));
    }

    pub fn reply_to_permission(&mut self, permission: &Permission, answer: Option<&Answer>) {
        match answer {
            Some(Answer::AllowAlways) => self.state.grants.0.lock().extend(permission.rules()),
            Some(Answer::AllowInProject) => {
                let grant = ProjectGrant { covers: permission.covers(), rule: json!(permission.rules()) };
                self.reporter.send(Event::Granted(grant));
                self.state.project_grants.extend(permission.rules());
            }
            _ => {}
        }
        let reply = match answer {
            Some(answer) if answer.allows() => json!({"reply": "once"}),
            Some(Answer::Deny(Some(message))) => json!({"reply": "reject", "message": message}),
            _ => json!({"reply": "reject"}),
        };
        self.server().reply_to_permission(&permission.id, reply);
    }

    /// `None` leaves it to the user. `is_guarded` says that a rule of theirs asks about it.
    async fn verdict(&mut self, permission: &Permission, edit: Option<&Edit>, is_guarded: bool) -> Option<Answer> {
        let Permission { kind, patterns, metadata, .. } = permission;
        let is_allowed = match (self.options.access, edit) {
            _ if is_guarded && self.options.never_asks() => {
                return Some(Answer::Deny(Some(format!(
                    "{BY_RULE} Nobody is there to ask, so do not try it in another way."
                ))));
            }
            (Access::Edit | Access::Full, _) if is_guarded => false,
            (Access::Full, _) => true,
            (Access::Plan, _) if edit.is_some() || kind == "bash" || metadata["command"].is_string() => {
                return Some(Answer::Deny(Some(ONLY_PLANNING.into())));
            }
            (Access::Edit, Some(edit)) => are_plain_files_in(&self.connection.folder, &edit.files).await,
            _ => self.connection.is_own_tool(kind),
        };
        // The rules at hand are those of the thread's own agent, and a subagent's can be stricter.
        let heeds_rules = self.options.access == Access::Edit && permission.session == self.place.session;
        let settings = heeds_rules.then_some(&self.server().settings);
        let grants = self.state.grants.0.lock();
        let of_project = if self.heeds_project(is_guarded) { &self.state.project_grants[..] } else { &[] };
        let is_granted = |subject: &String| {
            grants.iter().chain(of_project).any(|rule| rule.covers(kind, subject))
                || settings.is_some_and(|settings| settings.allows(kind, subject))
        };
        (is_allowed || (!patterns.is_empty() && patterns.iter().all(is_granted))).then_some(Answer::Allow)
    }

    /// What was allowed in another thread outranks neither plan mode nor a rule of the user's that asks.
    fn heeds_project(&self, is_guarded: bool) -> bool {
        !is_guarded && self.options.access != Access::Plan
    }

    fn approval(&self, permission: &Permission, edit: Option<Edit>, is_guarded: bool) -> Item {
        let Permission { kind, patterns, always, metadata, .. } = permission;
        let (folder, subjects) = (&self.connection.folder, patterns.join("\n"));
        let call = self.calls.get(string(&permission.tool["callID"]));
        let format = if edit.is_some() { Format::Diff } else { Format::Text };
        let (question, detail) = match (kind.as_str(), edit) {
            (_, Some(edit)) => (format!("Edit {}?", relative_names(&edit.files, folder)), edit.diff),
            ("bash", _) => {
                let command = metadata["command"].as_str().map(String::from);
                let command = command.or_else(|| call.map(|call| call.input(folder).0)).unwrap_or(subjects);
                ("Run this command?".into(), command)
            }
            ("external_directory", _) => ("Work outside the folder?".into(), text::fields(metadata)),
            ("doom_loop", _) => ("Make the same call yet again?".into(), text::fields(metadata)),
            _ => {
                let input = call.map_or_else(|| text::fields(metadata), |call| call.input(folder).0);
                (format!("Use {kind}?"), if input.is_empty() { subjects } else { input })
            }
        };
        let covered = match (kind.as_str(), always.iter().any(|pattern| pattern == "*")) {
            ("edit", true) => "Every edit".into(),
            (_, true) => format!("Every use of {kind}"),
            _ => always.join(", "),
        };
        let for_project = (!always.is_empty() && self.heeds_project(is_guarded)).then(|| permission.covers());
        let always =
            (!always.is_empty()).then(|| format!("{covered}, in this thread until {} quits", crate::own_name()));
        let title =
            if permission.session == self.place.session { question } else { format!("A subagent asks: {question}") };
        Item::approval(title, detail, format, always).for_project(for_project)
    }
}

/// Reads the diff that OpenCode keeps with an edit, a write or a patch.
pub fn edit(metadata: &Value, folder: &Path) -> Edit {
    let mut edit = Edit { files: Vec::new(), diff: String::new() };
    let mut add = |old: &str, new: Option<&str>, patch: &Value| {
        let patch = string(patch);
        let hunks = patch.find("\n@@").map_or("", |start| &patch[start + 1..]);
        let name = |file, is_none| if is_none { "/dev/null" } else { text::relative(file, folder) };
        let (from, to) = (name(old, hunks.starts_with("@@ -0,0 ")), name(new.unwrap_or(old), new.is_none()));
        edit.diff += &format!("--- {from}\n+++ {to}\n{hunks}");
        edit.files.extend([Some(old), new.filter(|new| *new != old)].into_iter().flatten().map(String::from));
    };
    for file in list(&metadata["files"]) {
        let old = string(&file["filePath"]);
        add(old, (file["type"] != "delete").then(|| file["movePath"].as_str().unwrap_or(old)), &file["patch"]);
    }
    if let (Some(file), []) = (metadata["filepath"].as_str(), list(&metadata["files"])) {
        add(file, Some(file), &metadata["diff"]);
    }
    edit
}
