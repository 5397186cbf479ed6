//! Showing what the agent says that it is doing.

use serde_json::Value;

use super::Turn;
use crate::acp::calls::content_text;
use crate::acp::{Dialect, todo};
use crate::json::{list, string};
use crate::report::Prose;
use crate::{ContextUse, Event};

impl<D: Dialect> Turn<D> {
    pub(super) fn take_notification(&mut self, method: &str, params: &Value) {
        if method != "session/update" {
            return D::take_notification(self, method, params);
        }
        if params["sessionId"] != self.place.session {
            return;
        }
        let update = &params["update"];
        match string(&update["sessionUpdate"]) {
            "agent_message_chunk" => self.stream(Prose::Reply, update),
            "agent_thought_chunk" => self.stream(Prose::Thinking, update),
            "tool_call" | "tool_call_update" => self.show_call(update),
            "plan" => self.reporter.send(Event::Todos(list(&update["entries"]).iter().filter_map(todo).collect())),
            "usage_update" => {
                // A request that was broken off counts as empty.
                if let (Some(used @ 1..), Some(limit @ 1..)) = (update["used"].as_u64(), update["size"].as_u64()) {
                    self.reporter.send(Event::Context(ContextUse { used, limit }));
                }
                return;
            }
            _ => return self.connection.remember(update),
        }
        self.reach_once();
    }

    pub fn show_call(&mut self, update: &Value) {
        let Some(id) = update["toolCallId"].as_str() else { return };
        if self.calls.get(id).is_none() {
            self.reporter.close_drafts();
            D::see_new_call(self, id, update);
        }
        // A command that was killed by the cancel is reported as completed.
        let (id, item) = self.calls.update(id, update, !self.is_stopping);
        self.reporter.put(&id, item);
    }

    fn stream(&mut self, prose: Prose, chunk: &Value) {
        let text = content_text(&chunk["content"]);
        // Without ids, a change between thinking and replying is the only sign of a new message.
        let message = chunk.get("messageId").cloned().unwrap_or_else(|| (prose == Prose::Reply).into());
        if std::mem::replace(&mut self.message, message) != self.message {
            self.reporter.close_drafts();
        }
        if prose == Prose::Reply {
            D::see_reply(&mut self.state, &text);
        }
        self.reporter.extend(prose, text);
    }
}
