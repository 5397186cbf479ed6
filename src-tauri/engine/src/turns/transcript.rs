//! The items of a running turn, and which of them have changed since they were last saved.

use std::collections::{BTreeSet, HashMap};

use respool_agents::{ApprovalState, Item, ItemId, ToolState};

use crate::api::TurnItem;
use crate::ids::RequestId;

#[derive(Default)]
pub struct Transcript {
    items: Vec<TurnItem>,
    positions: HashMap<ItemId, usize>,
    unsaved: BTreeSet<usize>,
}

impl Transcript {
    /// For a turn that can only be closed, because its agent is gone.
    pub fn of_saved(items: Vec<TurnItem>) -> Self {
        Self { items, ..Self::default() }
    }

    pub fn put(&mut self, id: ItemId, content: Item) {
        let position = *self.positions.entry(id).or_insert(self.items.len());
        if position == self.items.len() {
            let request_id = matches!(content, Item::Approval { .. }).then(RequestId::random);
            self.items.push(TurnItem { index: position as u32, revision: 0, request_id, content });
            self.unsaved.insert(position);
        } else {
            *self.change(position) = content;
        }
    }

    pub fn append(&mut self, id: &ItemId, more: &str) {
        if let Some(Item::Reply { text } | Item::Thinking { text } | Item::Output { text }) =
            self.positions.get(id).copied().map(|position| self.change(position))
        {
            text.push_str(more);
        }
    }

    /// Returns the agent's name for the approval, unless it is no longer pending.
    pub fn answer(&mut self, request: &RequestId, allow: bool) -> Option<ItemId> {
        let position = self.items.iter().position(|item| pending_request(item) == Some(request))?;
        if let Item::Approval { state, .. } = self.change(position) {
            *state = if allow { ApprovalState::Allowed } else { ApprovalState::Denied };
        }
        self.positions.iter().find(|(_, found)| **found == position).map(|(id, _)| id.clone())
    }

    /// Marks whatever the turn's end overtook.
    pub fn close(&mut self) {
        for position in 0..self.items.len() {
            match &mut self.items[position].content {
                Item::Tool { state: state @ ToolState::Running, .. } => *state = ToolState::Interrupted,
                Item::Approval { state: state @ ApprovalState::Pending, .. } => *state = ApprovalState::Withdrawn,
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
            Item::Reply { text } | Item::Thinking { text } | Item::Output { text } => text.len(),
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
    item.request_id.as_ref().filter(|_| matches!(item.content, Item::Approval { state: ApprovalState::Pending, .. }))
}
