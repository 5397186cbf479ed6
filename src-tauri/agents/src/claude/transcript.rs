//! Turns the messages of one turn into items.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use super::NAME;
use super::edits::Before;
use super::requests::Request;
use super::tools::{self, PLAN, QUESTION, TODOS};
use super::wire::{Block, Call, Content, Delta, Message};
use crate::report::{NextCall, Prose, Reporter};
use crate::{Event, Item, ItemId, ToolState};

pub struct Transcript {
    pub reporter: Reporter,
    folder: PathBuf,
    /// Calls that await their result, by id.
    calls: HashMap<String, (Call, Before)>,
    shown: HashSet<ItemId>,
    /// The texts that each message of the model's became.
    texts: HashMap<String, Vec<ItemId>>,
}

impl Transcript {
    pub fn new(events: UnboundedSender<Event>, folder: PathBuf) -> Self {
        Self {
            reporter: Reporter::new(events),
            folder,
            calls: HashMap::new(),
            texts: HashMap::new(),
            shown: HashSet::new(),
        }
    }

    pub fn request(&mut self, id: &ItemId, request: &Request) {
        let call = &request.ask.call;
        if [QUESTION, PLAN].contains(&&*call.name) {
            // The request says all there is to say.
            self.calls.remove(&call.id);
        } else {
            self.calls.insert(call.id.clone(), (call.clone(), request.before.clone()));
        }
        self.reporter.put(id, request.item(&self.folder));
        if self.calls.contains_key(&call.id) {
            self.reporter.concerns(id, item_id(&call.id));
        }
    }

    pub async fn pause(&mut self, call: &Call, memory: Option<&Path>) {
        let files = tools::named_files(call, memory);
        let item = tools::has_item(call).then(|| item_id(&call.id));
        if item.is_some() {
            // A subagent may have announced the call before the turn began, and its result must still end the item.
            self.calls.entry(call.id.clone()).or_insert_with(|| (call.clone(), Before::Unknown));
        }
        let (name, summary) = (&tools::name(call), &tools::summary(call, &self.folder));
        self.reporter.pause(NextCall { name, summary, files, reach: tools::reach(call), item }).await;
    }

    pub fn stream(&mut self, delta: Delta, display: Option<&str>) {
        match delta {
            Delta::TextDelta { text } => self.reporter.extend(Prose::Reply, text),
            Delta::ThinkingDelta { thinking } => self.reporter.extend(thinking_as(display), thinking),
        }
    }

    pub fn assistant(&mut self, message: Message) {
        self.retract(&message.supersedes);
        let (subagent, mut texts) = (message.parent_tool_use_id, Vec::new());
        for (index, block) in message.message.content.into_blocks().into_iter().enumerate() {
            match block {
                Block::Text { text } if subagent.is_none() => texts.extend(self.reporter.settle(Prose::Reply, &text)),
                Block::Thinking { thinking } if subagent.is_none() => {
                    let id = self.reporter.settle(thinking_as(message.thinking_display.as_deref()), &thinking);
                    if let Some(id) = id.as_ref().filter(|_| message.narration_block_indexes.contains(&index)) {
                        self.reporter.put(id, Item::Thinking { text: thinking, is_note: true });
                    }
                    texts.extend(id);
                }
                Block::ToolUse(call) => {
                    // A subagent's call shows once it has ended: it may outlast the turn without being interrupted.
                    if subagent.is_none() && tools::has_item(&call) {
                        self.tool(&call, &Before::Unknown, String::new(), ToolState::Running);
                    }
                    let call = Call { agent_id: subagent.clone(), ..call };
                    self.calls.entry(call.id.clone()).or_insert((call, Before::Unknown));
                }
                _ => {}
            }
        }
        self.texts.extend(message.uuid.map(|id| (id, texts)));
    }

    /// For messages that the model is no longer sent.
    pub fn retract(&mut self, messages: &[String]) {
        for id in messages.iter().filter_map(|message| self.texts.remove(message)).flatten() {
            self.reporter.put(&id, Item::Notice { text: format!("{NAME} withdrew what the model wrote here.") });
        }
    }

    pub fn shows(&self, call: &ItemId) -> bool {
        self.shown.contains(call)
    }

    pub fn user(&mut self, message: Message) {
        for block in message.message.content.into_blocks() {
            if let Block::ToolResult { tool_use_id, content, is_error } = block {
                let state = if is_error == Some(true) { ToolState::Failed } else { ToolState::Done };
                let output = content.map(Content::into_text).unwrap_or_default();
                self.result(&tool_use_id, output, &message.tool_use_result, state);
            }
        }
    }

    pub fn compacted(&mut self) {
        self.reporter.notice("From here on, the model has a summary of the above.");
    }

    /// Leaves the running calls as they are, whatever the program says of them while it stops.
    pub fn abandon_calls(&mut self) {
        self.calls.clear();
    }

    fn result(&mut self, id: &str, output: String, details: &Value, state: ToolState) {
        let Some((mut call, before)) = self.calls.remove(id) else { return };
        if call.name == TODOS && state == ToolState::Done {
            if call.agent_id.is_none() {
                self.reporter.send(Event::Todos(tools::todos(&call)));
            }
            return;
        }
        // The model's own call holds no plan, since it drafts that in a file.
        if call.name == PLAN && details["plan"].is_string() {
            call.input = details.clone();
        }
        self.tool(&call, &Before::reported(details).unwrap_or(before), output, state);
    }

    fn tool(&mut self, call: &Call, before: &Before, output: String, state: ToolState) {
        let (summary, (input, format)) = (tools::summary(call, &self.folder), tools::input(call, &self.folder, before));
        let item = Item::Tool {
            name: tools::name(call),
            summary,
            input,
            format,
            output,
            state,
            styled: None,
            progress: Vec::new(),
        };
        self.reporter.put(&item_id(&call.id), item);
        self.shown.insert(item_id(&call.id));
    }
}

pub fn item_id(call: &str) -> ItemId {
    ItemId(format!("tool-{call}"))
}

/// In this display the model's reasoning is left out, and what remains is its notes on how the work goes.
fn thinking_as(display: Option<&str>) -> Prose {
    if display == Some("updates") { Prose::Note } else { Prose::Thinking }
}
