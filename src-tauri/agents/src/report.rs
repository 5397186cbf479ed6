//! Sends a turn's items to the host, each cut down to what is worth showing and storing.

use std::collections::HashMap;
use std::path::PathBuf;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::terminal::{Filter, drawn};
use crate::text::{clip, one_line};
use crate::{Event, Item, ItemId, Pause, Reach};

const PROSE_BYTES: usize = 500_000;
const TOOL_BYTES: usize = 30_000;
/// More than a model can write in one call, so that what is approved is shown whole.
const APPROVAL_BYTES: usize = 2_000_000;

pub struct Reporter {
    events: UnboundedSender<Event>,
    items: u32,
    /// Texts that are streaming.
    drafts: HashMap<Prose, Draft>,
    /// The notice that the next [`Self::status`] replaces.
    status: Option<ItemId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Prose {
    Reply,
    Thinking,
    /// Thinking that is meant for the user.
    Note,
}

/// A tool call that is about to run. See [`Pause`].
pub struct NextCall<'a> {
    pub name: &'a str,
    pub summary: &'a str,
    pub files: Vec<PathBuf>,
    pub reach: Reach,
    pub item: Option<ItemId>,
}

/// The notices of a start that came ahead of its turn.
pub struct EarlyNotices(UnboundedReceiver<Event>);

struct Draft {
    id: ItemId,
    bytes: usize,
}

impl Reporter {
    pub fn new(events: UnboundedSender<Event>) -> Self {
        Self { events, items: 0, drafts: HashMap::new(), status: None }
    }

    /// For when there is no turn yet to report to.
    pub fn early() -> (Self, EarlyNotices) {
        let (events, kept) = unbounded_channel();
        (Self::new(events), EarlyNotices(kept))
    }

    pub fn catch_up(&mut self, EarlyNotices(mut kept): EarlyNotices) {
        while let Ok(event) = kept.try_recv() {
            if let Event::Item(_, Item::Notice { text }) = event {
                self.notice(&text);
            }
        }
    }

    /// A host that no longer listens has stopped the turn.
    pub fn send(&self, event: Event) {
        let _ = self.events.send(event);
    }

    /// Adds a line to what the subagent behind this call has done.
    pub fn progress(&self, call: ItemId, line: &str) {
        if !line.trim().is_empty() {
            self.send(Event::Progress(call, one_line(line)));
        }
    }

    /// Has the host end a step before this call, and returns once it has.
    pub fn pause(&self, call: NextCall) -> impl Future<Output = ()> + use<> {
        let (NextCall { name, summary, files, reach, item }, (resume, resumed)) = (call, oneshot::channel());
        self.send(Event::Pause(Pause { call: one_line(&format!("{name} {summary}")), files, reach, item, resume }));
        async { drop(resumed.await) }
    }

    /// Adds the item, or replaces the one with this id.
    pub fn put(&mut self, id: &ItemId, item: Item) {
        self.status = None;
        self.send(Event::Item(id.clone(), item.cut_down()));
    }

    /// Says which call an approval is about.
    pub fn concerns(&self, request: &ItemId, call: ItemId) {
        self.send(Event::Concerns { request: request.clone(), call });
    }

    pub fn notice(&mut self, text: &str) {
        let id = self.new_id();
        self.put(&id, Item::Notice { text: text.into() });
    }

    /// A notice that takes the place of the last one of its sort, unless the turn has moved on since. For retries.
    pub fn status(&mut self, text: &str) {
        let id = self.status.take().unwrap_or_else(|| self.new_id());
        self.put(&id, Item::Notice { text: text.into() });
        self.status = Some(id);
    }

    /// Leaves the latest [`Self::status`] standing, so that the next is a notice of its own.
    pub fn keep_status(&mut self) {
        self.status = None;
    }

    /// Says that `agent` was given a retelling because its own record is gone.
    pub fn rebuilt(&mut self, agent: &str) {
        self.notice(&format!(
            "{agent} began a new conversation, since it has none to go on from here. It was given the turns above as \
             text, without their tool output."
        ));
    }

    pub fn without_tools(&mut self, agent: &str, cause: &str) {
        self.notice(&format!(
            "{agent} did not start Respool's tools ({}), so it has no slate and no sub-threads. Check that its settings \
             allow the MCP server `respool`.",
            one_line(cause)
        ));
    }

    /// One notice for each server, however often the agent tries it.
    pub fn server_failed(&mut self, server: &str, cause: &str) {
        let cause = Some(one_line(cause)).filter(|cause| !cause.is_empty()).map(|cause| format!(": {cause}"));
        let text = format!("The MCP server {} did not start{}", one_line(server), cause.as_deref().unwrap_or("."));
        self.put(&ItemId(format!("server:{server}")), Item::Notice { text });
    }

    /// Says that the conversation was continued elsewhere, as by "continue last" in a terminal.
    pub fn kept_apart(&mut self, agent: &str) {
        self.notice(&format!(
            "This conversation was changed in {agent} outside Respool. That stays there: the thread goes on in a copy \
             that holds only the turns above."
        ));
    }

    /// The item that is being streamed.
    pub fn draft(&self, prose: Prose) -> Option<ItemId> {
        self.drafts.get(&prose).map(|draft| draft.id.clone())
    }

    /// Streams more of a text.
    pub fn extend(&mut self, prose: Prose, text: String) {
        if text.is_empty() {
            return;
        }
        let Draft { id, bytes } = self.take_draft(prose);
        self.drafts.insert(prose, Draft { id: id.clone(), bytes: bytes + text.len() });
        match bytes {
            0 => self.put(&id, prose.item(text)),
            1..PROSE_BYTES => self.send(Event::Text(id, text)),
            _ => {}
        }
    }

    /// Ends a streamed text with its whole wording, or adds one that was not streamed.
    pub fn settle(&mut self, prose: Prose, text: &str) -> Option<ItemId> {
        let Draft { id, .. } = self.take_draft(prose);
        (!text.trim().is_empty()).then(|| self.put(&id, prose.item(text.into()))).and(Some(id))
    }

    /// Has the next streamed text write over the present one, which a retry broke off.
    pub fn restart_drafts(&mut self) {
        self.drafts.values_mut().for_each(|draft| draft.bytes = 0);
    }

    /// Leaves the streamed texts as they are, so that the next begin new items.
    pub fn close_drafts(&mut self) {
        self.drafts.clear();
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
    fn item(self, text: String) -> Item {
        match self {
            Self::Reply => Item::Reply { text },
            Self::Thinking | Self::Note => Item::Thinking { text, is_note: self == Self::Note },
        }
    }
}

impl Item {
    pub(crate) fn cut_down(mut self) -> Self {
        match &mut self {
            Self::Reply { text }
            | Self::Thinking { text, .. }
            | Self::Output { text, .. }
            | Self::Message { text, .. } => {
                *text = clip(text, PROSE_BYTES);
            }
            Self::Tool { summary, input, output, styled, .. } => {
                *summary = one_line(summary);
                *input = clip(input, TOOL_BYTES);
                let (text, with_colours) = drawn(&Filter::new().convert(clip(output, TOOL_BYTES).as_bytes(), true));
                (*output, *styled) = (text, with_colours.or(styled.take()));
            }
            Self::Approval { detail, .. } => *detail = clip(detail, APPROVAL_BYTES),
            Self::Notice { text } => *text = clip(text, TOOL_BYTES),
            Self::Questions { .. } => {}
        }
        self
    }
}
