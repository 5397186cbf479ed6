//! The items of a running turn, and which of them have changed since they were last saved.

use std::collections::{BTreeSet, HashMap};

use respool_agents::{Answer, ApprovalState, Item, ItemId, ToolState};

use crate::model::{RequestId, TurnItem};

#[derive(Default)]
pub struct Transcript {
    items: Vec<TurnItem>,
    positions: HashMap<ItemId, usize>,
    unsaved: BTreeSet<usize>,
    /// The positions of approvals whose calls have yet to come.
    awaited_calls: Vec<(ItemId, usize)>,
}

impl Transcript {
    /// For a turn that can only be closed, because its agent is gone.
    pub fn of_saved(items: Vec<TurnItem>) -> Self {
        Self { items, ..Self::default() }
    }

    pub fn put(&mut self, id: ItemId, content: Item) {
        let position = *self.positions.entry(id.clone()).or_insert(self.items.len());
        if position == self.items.len() {
            let request_id = matches!(content, Item::Approval { .. } | Item::Questions { .. }).then(RequestId::random);
            self.items.push(TurnItem { request_id, ..TurnItem::new(position as u32, content) });
            self.unsaved.insert(position);
            self.link_awaited(&id);
        } else {
            self.change(position).replace(content);
        }
    }

    /// Has an approval point at its call.
    pub fn link(&mut self, request: &ItemId, call: ItemId) {
        self.awaited_calls.extend(self.positions.get(request).map(|&position| (call.clone(), position)));
        self.link_awaited(&call);
    }

    fn link_awaited(&mut self, call: &ItemId) {
        let Some(&index) = self.positions.get(call) else { return };
        let linked: Vec<_> = self.awaited_calls.extract_if(.., |(awaited, _)| awaited == call).collect();
        for (_, approval) in linked {
            self.change(approval);
            self.items[approval].call_index = Some(index as u32);
        }
    }

    pub fn append(&mut self, id: &ItemId, more: &str) {
        if let Some(&position) = self.positions.get(id) {
            self.change(position).append(more);
        }
    }

    pub fn add_progress(&mut self, id: &ItemId, line: String) {
        if let Some(&position) = self.positions.get(id) {
            self.change(position).add_progress(line);
        }
    }

    /// Each with its index.
    pub fn calls_with_progress(&self) -> impl Iterator<Item = (&ItemId, u32)> {
        let has_progress = |position: usize| matches!(&self.items[position].content, Item::Tool { progress, .. } if !progress.is_empty());
        self.positions
            .iter()
            .filter(move |(_, position)| has_progress(**position))
            .map(|(id, position)| (id, *position as u32))
    }

    pub fn index_of(&self, id: Option<&ItemId>) -> Option<u32> {
        self.positions.get(id?).map(|&position| position as u32)
    }

    pub fn has(&self, id: &ItemId) -> bool {
        self.positions.contains_key(id)
    }

    /// Returns the agent's name for the request, and its item, unless it is no longer pending.
    pub fn answer(&mut self, request: &RequestId, answer: &Answer) -> Option<(ItemId, &Item)> {
        let position = self.items.iter().position(|item| pending_request(item) == Some(request))?;
        let id = self.positions.iter().find(|(_, found)| **found == position)?.0.clone();
        self.items[position].kept_for_project = *answer == Answer::AllowInProject;
        let item = self.change(position);
        if let Item::Approval { state, .. } | Item::Questions { state, .. } = item {
            *state = match answer {
                Answer::Allow | Answer::Chosen(_) => ApprovalState::Allowed,
                Answer::AllowAlways | Answer::AllowInProject => ApprovalState::AllowedAlways,
                Answer::Deny(_) => ApprovalState::Denied,
            };
        }
        if let (Item::Questions { answers, .. }, Answer::Chosen(chosen)) = (&mut *item, answer) {
            answers.clone_from(chosen);
        }
        Some((id, item))
    }

    pub fn withdraw(&mut self, id: &ItemId) {
        if let Some(Item::Approval { state, .. }) =
            self.positions.get(id).copied().map(|position| self.change(position))
        {
            *state = ApprovalState::Withdrawn;
        }
    }

    pub fn request(&self, request: &RequestId) -> Option<&Item> {
        self.items.iter().find(|item| pending_request(item) == Some(request)).map(|item| &item.content)
    }

    /// Marks whatever the turn's end overtook.
    pub fn close(&mut self) {
        for position in 0..self.items.len() {
            match &mut self.items[position].content {
                Item::Tool { state: state @ ToolState::Running, .. } => *state = ToolState::Interrupted,
                Item::Approval { state: state @ ApprovalState::Pending, .. }
                | Item::Questions { state: state @ ApprovalState::Pending, .. } => *state = ApprovalState::Withdrawn,
                _ => continue,
            }
            self.change(position);
        }
    }

    pub fn pending_requests(&self) -> Vec<RequestId> {
        self.items.iter().filter_map(pending_request).cloned().collect()
    }

    pub fn unsaved(&self) -> Vec<TurnItem> {
        self.unsaved.iter().map(|&position| self.items[position].clone()).collect()
    }

    /// How much streamed text a save would write again.
    pub fn unsaved_text_bytes(&self) -> usize {
        let text_bytes = |&position: &usize| match &self.items[position].content {
            Item::Reply { text } | Item::Thinking { text, .. } => text.len(),
            Item::Output { text, styled } => text.len() + styled.as_ref().map_or(0, String::len),
            _ => 0,
        };
        self.unsaved.iter().map(text_bytes).sum()
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
    }

    fn change(&mut self, position: usize) -> &mut Item {
        self.unsaved.insert(position);
        self.items[position].revision += 1;
        &mut self.items[position].content
    }
}

fn pending_request(item: &TurnItem) -> Option<&RequestId> {
    match item.content {
        Item::Approval { state, .. } | Item::Questions { state, .. } if state == ApprovalState::Pending => {
            item.request_id.as_ref()
        }
        _ => None,
    }
}
