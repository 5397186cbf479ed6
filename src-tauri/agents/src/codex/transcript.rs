//! Turns what Codex says of its work into the turn's items.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use super::hooked::{Hooked, UNREPORTED};
use super::{calls, failure, tools, usage};
use crate::json::{each, string};
use crate::report::{Prose, Reporter};
use crate::{ContextUse, Event, Item, ItemId, Todo, TodoState, ToolState};

pub const COMPACTED: &str = "The conversation was compacted.";
/// How much of a running command's newest output is shown. All of it comes with its end.
const LIVE_OUTPUT_BYTES: usize = 8000;
const IN_BACKGROUND: &str = "\n[goes on in the background]";

pub struct Transcript {
    pub reporter: Reporter,
    pub folder: PathBuf,
    /// The calls that have yet to end, by id.
    running: HashMap<String, Item>,
    /// The call that last gave each subagent work, by the subagent's conversation.
    callers: HashMap<String, ItemId>,
    hooked: Hooked,
    /// Those of the running calls that only the hook has told of, by id.
    unreported: HashMap<String, Unreported>,
}

struct Unreported {
    conversation: String,
    /// Whether the answer of the model's that made the call has ended.
    is_past: bool,
}

impl Transcript {
    pub fn new(events: UnboundedSender<Event>, folder: PathBuf, hooked: Hooked) -> Self {
        let (running, callers, unreported) = Default::default();
        Self { reporter: Reporter::new(events), folder, running, callers, hooked, unreported }
    }

    /// Of a subagent's work only the calls are shown, since its words are for the agent that started it.
    pub fn hear(&mut self, method: &str, params: &Value, from_subagent: bool) {
        let (item, delta) = (&params["item"], string(&params["delta"]));
        self.follow_subagents(method, params);
        self.follow_hooked(method, params, from_subagent);
        match (method, string(&item["type"])) {
            ("item/commandExecution/outputDelta", _) => self.add_output(string(&params["itemId"]), delta),
            ("item/started", _) if self.begin_call(item, from_subagent) => {}
            ("item/completed", _) if self.end_call(item, from_subagent) => {}
            _ if from_subagent => {}

            ("item/agentMessage/delta", _) => self.reporter.extend(Prose::Reply, delta.into()),
            ("item/completed", "agentMessage") => drop(self.reporter.settle(Prose::Reply, string(&item["text"]))),
            ("item/reasoning/summaryTextDelta" | "item/reasoning/textDelta", _) => {
                self.reporter.extend(Prose::Thinking, delta.into());
            }
            ("item/reasoning/summaryPartAdded", _) if params["summaryIndex"] != 0 => {
                self.reporter.extend(Prose::Thinking, "\n\n".into());
            }
            ("item/completed", "reasoning") => drop(self.reporter.settle(Prose::Thinking, &thinking(item))),
            ("account/rateLimits/updated", _) => {
                usage::limits(&params["rateLimits"])
                    .into_iter()
                    .for_each(|limit| self.reporter.send(Event::Limit(limit)));
            }
            ("mcpServer/startupStatus/updated", _) if params["status"] == "failed" => {
                self.reporter.server_failed(string(&params["name"]), string(&params["error"]));
            }
            ("item/started", "contextCompaction") => self.reporter.status("Compacting the conversation…"),
            ("item/completed", "contextCompaction") => {
                self.reporter.status(COMPACTED);
                self.reporter.keep_status();
            }
            ("turn/plan/updated", _) => self.reporter.send(Event::Todos(each(&params["plan"]).map(todo).collect())),
            ("thread/tokenUsage/updated", _) => {
                let usage = &params["tokenUsage"];
                if let Some((used, limit)) =
                    usage["last"]["totalTokens"].as_u64().zip(usage["modelContextWindow"].as_u64())
                {
                    self.reporter.send(Event::Context(ContextUse { used, limit }));
                }
            }
            ("error", _) if params["willRetry"] == true => {
                self.reporter.restart_drafts();
                self.reporter.status(&failure::retrying(&params["error"]));
            }
            _ => notice(method, params).into_iter().for_each(|text| self.reporter.notice(&text)),
        }
    }

    /// The summary and the input of a call that has yet to end.
    pub fn running_call(&self, id: &str) -> Option<(&str, &str)> {
        match self.running.get(id)? {
            Item::Tool { summary, input, .. } => Some((summary, input)),
            _ => None,
        }
    }

    pub fn has_running_calls(&self) -> bool {
        !self.running.is_empty()
    }

    /// Settles the calls that Codex left open. Those not among the `terminals` were blocked, of which it says nothing.
    pub fn close_calls(&mut self, terminals: &[String]) {
        self.close_unreported(|_| true);
        for (id, mut call) in std::mem::take(&mut self.running) {
            if let Item::Tool { output, state, .. } = &mut call {
                *state = if terminals.contains(&id) { ToolState::Done } else { ToolState::Failed };
                if *state == ToolState::Done {
                    *output = format!("{}{IN_BACKGROUND}", output.trim_end()).trim_start_matches('\n').into();
                }
            }
            self.reporter.put(&ItemId(id), call);
        }
    }

    fn follow_hooked(&mut self, method: &str, params: &Value, from_subagent: bool) {
        let (conversation, item) = (string(&params["threadId"]), &params["item"]);
        match (method, string(&item["type"])) {
            ("hook/completed", _) if let Some(item) = self.hooked.take_item(&params["run"]) => {
                self.begin_call(&item, from_subagent);
                let call = Unreported { conversation: conversation.into(), is_past: false };
                self.unreported.insert(string(&item["id"]).into(), call);
            }
            ("thread/tokenUsage/updated", _) => {
                self.unreported.values_mut().for_each(|call| call.is_past |= call.conversation == conversation);
            }
            ("item/started", "agentMessage" | "reasoning") => {
                self.close_unreported(|call| call.is_past && call.conversation == conversation);
            }
            ("item/started" | "item/completed", _) => drop(self.unreported.remove(string(&item["id"]))),
            _ => {}
        }
    }

    fn close_unreported(&mut self, has_ended: impl Fn(&Unreported) -> bool) {
        for (id, _) in self.unreported.extract_if(|_, call| has_ended(call)) {
            let Some(mut call) = self.running.remove(&id) else { continue };
            if let Item::Tool { output, state, .. } = &mut call {
                (*output, *state) = (UNREPORTED.into(), ToolState::Failed);
            }
            self.reporter.put(&ItemId(id), call);
        }
    }

    fn follow_subagents(&mut self, method: &str, params: &Value) {
        let item = &params["item"];
        if !matches!(string(&item["tool"]), "wait" | "closeAgent") && item["kind"] != "completed" {
            let subagents = each(&item["receiverThreadIds"]).chain([&item["agentThreadId"]]).filter_map(Value::as_str);
            self.callers.extend(subagents.map(|subagent| (subagent.into(), ItemId(string(&item["id"]).into()))));
        }
        let Some(caller) = self.callers.get(string(&params["threadId"])).cloned() else { return };
        match (method, string(&item["type"])) {
            ("item/completed", "agentMessage") => self.reporter.progress(caller, string(&item["text"])),
            ("item/started", _)
                if let Some(Item::Tool { name, summary, .. }) = calls::tool(item, &self.folder, false) =>
            {
                self.reporter.progress(caller, &format!("{name} {summary}"));
            }
            _ => {}
        }
    }

    fn begin_call(&mut self, item: &Value, from_subagent: bool) -> bool {
        let call = self.show_call(item, from_subagent, false);
        call.map(|call| self.running.insert(string(&item["id"]).into(), call)).is_some()
    }

    fn end_call(&mut self, item: &Value, from_subagent: bool) -> bool {
        self.running.remove(string(&item["id"]));
        self.show_call(item, from_subagent, true).is_some()
    }

    fn show_call(&mut self, item: &Value, from_subagent: bool, ended: bool) -> Option<Item> {
        let mut call = calls::tool(item, &self.folder, ended)?;
        if let (Item::Tool { name, .. }, true) = (&mut call, from_subagent) {
            name.push_str(" (subagent)");
        }
        self.reporter.put(&ItemId(string(&item["id"]).into()), call.clone());
        Some(call)
    }

    fn add_output(&mut self, id: &str, more: &str) {
        let Some(call) = self.running.get_mut(id) else { return };
        if let Item::Tool { output, .. } = call {
            output.push_str(more);
            output.drain(..output.ceil_char_boundary(output.len().saturating_sub(LIVE_OUTPUT_BYTES)));
        }
        self.reporter.put(&ItemId(id.into()), call.clone());
    }
}

/// A reasoning item's summary, or the reasoning itself from a model that shows it.
pub fn thinking(item: &Value) -> String {
    let joined = |field: &str| each(&item[field]).map(string).collect::<Vec<_>>().join("\n\n");
    Some(joined("summary")).filter(|summary| !summary.is_empty()).unwrap_or_else(|| joined("content"))
}

fn todo(step: &Value) -> Todo {
    let state = match string(&step["status"]) {
        "completed" => TodoState::Done,
        "inProgress" => TodoState::Active,
        _ => TodoState::Pending,
    };
    Todo { text: string(&step["step"]).into(), state }
}

fn notice(method: &str, params: &Value) -> Option<String> {
    let field = |name: &str| string(&params[name]);
    match method {
        "warning" | "guardianWarning" => Some(field("message").into()),
        "configWarning" => Some(format!("{} {}", field("summary"), field("details")).trim_end().into()),
        "model/rerouted" => Some(format!("{} answers in place of {}.", field("toModel"), field("fromModel"))),
        "hook/completed" if params["run"]["source"] == tools::OWN_HOOK => None,
        "hook/completed" if matches!(string(&params["run"]["status"]), "blocked" | "stopped" | "failed") => {
            let reasons: Vec<_> = each(&params["run"]["entries"]).map(|entry| string(&entry["text"])).collect();
            Some(format!("A hook of yours {}: {}", string(&params["run"]["status"]), reasons.join(" ")))
        }
        _ => None,
    }
}
