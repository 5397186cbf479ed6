//! Turns the messages of one turn into items.

use std::collections::HashMap;
use std::path::PathBuf;

use tokio::sync::mpsc::UnboundedSender;

use super::tools::{self, PLAN, QUESTION};
use super::wire::{Block, Call, Content, Delta, Message, Retry, Stream};
use crate::plain::PlainText;
use crate::text::clip;
use crate::{ApprovalState, Event, Format, Item, ItemId, ToolState};

const PROSE_BYTES: usize = 500_000;
const TOOL_BYTES: usize = 30_000;
/// More than a model can write in one call, so that what is approved is shown whole.
const APPROVAL_BYTES: usize = 2_000_000;

pub const SIGN_IN: &str = "run `claude` in a terminal and sign in";

pub struct Transcript {
    events: UnboundedSender<Event>,
    folder: PathBuf,
    items: u32,
    /// Texts that are streaming. The message that follows has the last word.
    drafts: HashMap<Prose, Draft>,
    /// Calls that await their result, by id.
    calls: HashMap<String, Call>,
    /// The notice that the next retry replaces.
    retry: Option<ItemId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prose {
    Reply,
    Thinking,
}

struct Draft {
    id: ItemId,
    bytes: usize,
}

impl Transcript {
    pub fn new(events: UnboundedSender<Event>, folder: PathBuf) -> Self {
        Self { events, folder, items: 0, drafts: HashMap::new(), calls: HashMap::new(), retry: None }
    }

    pub fn send(&self, event: Event) {
        let _ = self.events.send(event);
    }

    pub fn notice(&mut self, text: &str) {
        let id = self.new_id();
        self.send(Event::Item(id, Item::Notice { text: clip(text, TOOL_BYTES) }));
    }

    pub fn reply(&mut self, text: &str) {
        self.settle(Prose::Reply, text);
    }

    pub fn retry(&mut self, retry: &Retry) {
        let cause = match retry.error_status {
            None => "The model could not be reached".into(),
            Some(401 | 403) => format!("Claude Code's sign-in was refused (to renew it, stop the turn, {SIGN_IN})"),
            Some(429) => "The model's rate limit was reached".into(),
            Some(529) => "The model is overloaded".into(),
            Some(status) => format!("The model's service answered with error {status}"),
        };
        let seconds = (retry.retry_delay_ms / 1000.0).ceil();
        let text = format!("{cause}. Retry {} of {}, after {seconds} s.", retry.attempt, retry.max_retries);
        let id = self.retry.take().unwrap_or_else(|| self.new_id());
        self.retry = Some(id.clone());
        self.send(Event::Item(id, Item::Notice { text }));
    }

    pub fn approval(&mut self, id: &ItemId, call: &Call, state: ApprovalState) {
        // A subagent's call may be from before this turn.
        self.calls.entry(call.id.clone()).or_insert_with(|| call.clone());
        let (title, detail) = (tools::title(call, &self.folder), clip(&tools::input(call), APPROVAL_BYTES));
        self.send(Event::Item(id.clone(), Item::Approval { title, detail, format: Format::Text, always: None, state }));
    }

    pub fn stream(&mut self, event: Stream) {
        match event {
            // A draft that is still here was broken off by a retry, and is written over.
            Stream::ContentBlockStart => self.drafts.values_mut().for_each(|draft| draft.bytes = 0),
            Stream::ContentBlockDelta { delta: Delta::TextDelta { text } } => self.extend(Prose::Reply, text),
            Stream::ContentBlockDelta { delta: Delta::ThinkingDelta { thinking } } => {
                self.extend(Prose::Thinking, thinking);
            }
        }
    }

    pub fn assistant(&mut self, message: Message) {
        let subagent = message.parent_tool_use_id;
        self.retry = None;
        for block in message.message.content.into_blocks() {
            match block {
                Block::Text { text } if subagent.is_none() => self.settle(Prose::Reply, &text),
                Block::Thinking { thinking } if subagent.is_none() => self.settle(Prose::Thinking, &thinking),
                Block::ToolUse(call) => {
                    // A subagent's call shows once it has ended: it may outlast the turn without being interrupted.
                    if subagent.is_none() {
                        self.tool(&call, "", ToolState::Running);
                    }
                    self.calls.insert(call.id.clone(), Call { agent_id: subagent.clone(), ..call });
                }
                _ => {}
            }
        }
    }

    pub fn user(&mut self, message: Message) {
        for block in message.message.content.into_blocks() {
            if let Block::ToolResult { tool_use_id, content, is_error } = block
                && let Some(call) = self.calls.remove(&tool_use_id)
            {
                let state = if is_error == Some(true) { ToolState::Failed } else { ToolState::Done };
                self.tool(&call, &content.map(Content::into_text).unwrap_or_default(), state);
            }
        }
    }

    /// Leaves the running calls as they are, whatever the program says of them while it stops.
    pub fn abandon_calls(&mut self) {
        self.calls.clear();
    }

    fn tool(&self, call: &Call, output: &str, state: ToolState) {
        // These show as a reply or an approval.
        if [QUESTION, PLAN].contains(&&*call.name) {
            return;
        }
        let item = Item::Tool {
            name: if call.agent_id.is_some() { format!("Subagent: {}", call.name) } else { call.name.clone() },
            summary: tools::summary(call, &self.folder),
            input: clip(&tools::input(call), TOOL_BYTES),
            format: Format::Text,
            output: PlainText::of(clip(output, TOOL_BYTES).as_bytes()),
            state,
        };
        self.send(Event::Item(ItemId(format!("tool-{}", call.id)), item));
    }

    fn extend(&mut self, prose: Prose, text: String) {
        if text.is_empty() {
            return;
        }
        let Draft { id, bytes } = self.take_draft(prose);
        self.drafts.insert(prose, Draft { id: id.clone(), bytes: bytes + text.len() });
        match bytes {
            0 => self.send(Event::Item(id, prose.item(&text))),
            1..PROSE_BYTES => self.send(Event::Text(id, text)),
            _ => {}
        }
    }

    fn settle(&mut self, prose: Prose, text: &str) {
        let Draft { id, .. } = self.take_draft(prose);
        if !text.trim().is_empty() {
            self.send(Event::Item(id, prose.item(text)));
        }
    }

    fn take_draft(&mut self, prose: Prose) -> Draft {
        self.drafts.remove(&prose).unwrap_or_else(|| Draft { id: self.new_id(), bytes: 0 })
    }

    fn new_id(&mut self) -> ItemId {
        self.items += 1;
        ItemId(format!("text-{}", self.items))
    }
}

impl Prose {
    fn item(self, text: &str) -> Item {
        let text = clip(text, PROSE_BYTES);
        match self {
            Self::Reply => Item::Reply { text },
            Self::Thinking => Item::Thinking { text },
        }
    }
}
