//! The requests that Codex waits on: how each is put to the user, and how it is answered.

use serde_json::{Value, json};

use super::transcript::Transcript;
use super::{calls, questions};
use crate::elicitation::Elicitation;
use crate::json::{each, string};
use crate::rpc::Peer;
use crate::{Access, Answer, Format, Item, Options, ProjectGrant, text};

const GUARDED: &str =
    "Codex does not run this unasked in any mode: it holds it to be dangerous, or a rule of yours says to ask.";
const FOR_HOW_LONG: &str = "until Codex is next stopped, as it is when idle";

/// A request of Codex's.
pub struct Request {
    pub id: Value,
    pub params: Value,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Command,
    Edit,
    /// For a wider sandbox.
    Permissions,
    Questions,
    /// An MCP server's question, or Codex's own before it calls one.
    Elicitation,
}

/// Says no to a request that nobody can be asked about.
pub fn refuse(peer: &Peer, id: &Value, method: &str) {
    match Request::read(id.clone(), method, Value::Null) {
        Some(request) => peer.respond(id, request.result(&Answer::Deny(None))),
        None => peer.decline(id),
    }
}

impl Request {
    pub fn read(id: Value, method: &str, params: Value) -> Option<Self> {
        let kind = match method {
            "item/commandExecution/requestApproval" => Kind::Command,
            "item/fileChange/requestApproval" => Kind::Edit,
            "item/permissions/requestApproval" => Kind::Permissions,
            "item/tool/requestUserInput" => Kind::Questions,
            "mcpServer/elicitation/request" => Kind::Elicitation,
            _ => return None,
        };
        Some(Self { id, params, kind })
    }

    /// The answer that the access gives in the user's place, if it does. Questions are the user's in every mode.
    pub fn settled_by(&self, options: &Options) -> Option<Answer> {
        let is_for_leave = match self.kind {
            Kind::Command | Kind::Edit | Kind::Permissions => true,
            Kind::Questions => false,
            Kind::Elicitation => self.is_for_tool_call(),
        };
        match options.access {
            Access::Full if self.kind == Kind::Command => options.never_asks().then_some(Answer::Deny(None)),
            Access::Plan if is_for_leave => Some(Answer::Deny(None)),
            Access::Full if is_for_leave => Some(Answer::Allow),
            _ => None,
        }
    }

    /// Why the access has said no to a command in the full mode. Codex's own words would blame the user.
    pub fn denial(&self, access: Access) -> Option<String> {
        let command = text::one_line(&calls::command(string(&self.params["command"])));
        (access == Access::Full && self.kind == Kind::Command)
            .then(|| format!("`{command}` was denied, since nobody is there to ask. {GUARDED}"))
    }

    /// `None` if it cannot be shown for what it is.
    pub fn item(&self, transcript: &Transcript, access: Access, from_subagent: bool) -> Option<Item> {
        let params = &self.params;
        let (question, detail, format, always) = match self.kind {
            Kind::Questions => return Some(Item::questions(questions::of_tool(params))),
            Kind::Command => {
                let (question, detail) = self.command(transcript, access)?;
                (question, detail, Format::Text, Some("The same request"))
            }
            Kind::Edit => {
                let (files, diff) = transcript.running_call(string(&params["itemId"]))?;
                (format!("Edit {}?", text::one_line(files)), diff.into(), Format::Diff, Some("Edits to these files"))
            }
            Kind::Permissions => {
                let question = "Widen the sandbox for this turn?".into();
                (question, text::plain(&params["permissions"]), Format::Text, Some("These permissions"))
            }
            Kind::Elicitation if self.is_for_tool_call() => {
                let always = self.may_persist().then_some("This tool");
                let question = format!("Use this tool of {}?", string(&params["serverName"]));
                let detail = [string(&params["message"]), &text::fields(&params["_meta"]["tool_params"])].join("\n\n");
                (question, detail.trim_end().into(), Format::Text, always)
            }
            Kind::Elicitation => {
                return matches!(string(&params["mode"]), "form" | "url").then(|| self.elicitation().item());
            }
        };
        let asker = if from_subagent { "A subagent asks: " } else { "" };
        let reason = params["reason"].as_str().map(|reason| format!(" ({})", text::one_line(reason)));
        let title = format!("{asker}{question}{}", reason.unwrap_or_default());
        if access == Access::Full {
            return Some(Item::approval(title, detail, format, None).with_warning(Some(GUARDED.into())));
        }
        let item = Item::approval(title, detail, format, always.map(|what| format!("{what}, {FOR_HOW_LONG}")));
        Some(item.for_project(self.project_grant(transcript, access).map(|grant| grant.covers)))
    }

    /// What allowing it in the whole project would cover. Respool keeps that, since Codex's own rules hold everywhere.
    pub fn project_grant(&self, transcript: &Transcript, access: Access) -> Option<ProjectGrant> {
        let params = &self.params;
        let (covers, rule) = match self.kind {
            _ if access == Access::Full => return None,
            Kind::Command => {
                let is_plain = params["networkApprovalContext"].is_null()
                    && params["additionalPermissions"].is_null()
                    && params["kind"].as_str().is_none_or(|kind| kind == "command");
                let (_, command) = self.command(transcript, access).filter(|_| is_plain)?;
                let covers = format!("the command “{}”, outside the sandbox too", text::one_line(&command));
                (covers, json!({"command": command}))
            }
            Kind::Edit if params["grantRoot"].is_null() => {
                let (files, diff) = transcript.running_call(string(&params["itemId"]))?;
                // They name where a file moves to as well.
                let written: Vec<_> = diff.lines().filter(|line| line.starts_with("+++ ")).collect();
                (format!("edits to {}", text::one_line(files)), json!({"edit": files, "written": written}))
            }
            Kind::Elicitation if self.is_for_tool_call() && self.may_persist() => {
                let (server, question) = (string(&params["serverName"]), string(&params["message"]));
                let covers = format!("every use of the tool of {server} that asks “{}”", text::one_line(question));
                (covers, json!({"server": server, "question": question}))
            }
            _ => return None,
        };
        Some(ProjectGrant { covers, rule })
    }

    fn may_persist(&self) -> bool {
        let lasts = &self.params["_meta"]["persist"];
        lasts == "session" || each(lasts).any(|span| span == "session")
    }

    pub fn result(&self, answer: &Answer) -> Value {
        let params = &self.params;
        match (self.kind, answer) {
            (Kind::Command | Kind::Edit, Answer::Allow | Answer::AllowInProject) => json!({"decision": "accept"}),
            (Kind::Command | Kind::Edit, Answer::AllowAlways) => json!({"decision": "acceptForSession"}),
            (Kind::Command | Kind::Edit, _) => json!({"decision": "decline"}),
            (Kind::Permissions, Answer::Allow) => json!({"permissions": params["permissions"], "scope": "turn"}),
            (Kind::Permissions, Answer::AllowAlways) => {
                json!({"permissions": params["permissions"], "scope": "session"})
            }
            (Kind::Permissions, _) => json!({"permissions": {}}),
            (Kind::Questions, Answer::Chosen(chosen)) => json!({"answers": questions::tool_answers(params, chosen)}),
            (Kind::Questions, _) => json!({"answers": {}}),
            (Kind::Elicitation, Answer::AllowAlways) => {
                json!({"action": "accept", "content": {}, "_meta": {"persist": "session"}})
            }
            (Kind::Elicitation, _) => self.elicitation().result(Some(answer)),
        }
    }

    fn elicitation(&self) -> Elicitation {
        let params = &self.params;
        let (server, message) = (string(&params["serverName"]), string(&params["message"]));
        Elicitation::new(server, message, &params["requestedSchema"], params["url"].as_str())
    }

    fn is_for_tool_call(&self) -> bool {
        self.params["_meta"]["codex_approval_kind"] == "mcp_tool_call"
    }

    /// The question, and exactly what would run and where.
    fn command(&self, transcript: &Transcript, access: Access) -> Option<(String, String)> {
        let params = &self.params;
        let host = params["networkApprovalContext"]["host"].as_str();
        let of_call = || Some(transcript.running_call(string(&params["itemId"]))?.1.to_owned());
        let mut detail = params["command"].as_str().map(calls::command).or_else(of_call).or(host.map(String::from))?;
        if let Some(place) = params["cwd"].as_str().filter(|place| *transcript.folder != **place) {
            detail += &format!("\n\nIn {place}");
        }
        let widens = !params["additionalPermissions"].is_null();
        if widens {
            detail += &format!("\n\nWith these permissions:\n{}", text::fields(&params["additionalPermissions"]));
        }
        let question = match host {
            Some(host) => format!("Let this command reach {host}?"),
            None if params["kind"].as_str().is_some_and(|kind| kind != "command") => {
                "Send this to a running command?".into()
            }
            None if matches!(access, Access::Edit | Access::Reviewed) && !widens => {
                "Run this command? It may act outside the sandbox.".into()
            }
            None => "Run this command?".into(),
        };
        Some((question, detail))
    }
}
