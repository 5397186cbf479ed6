//! Showing what the agent says that it is doing.

use serde_json::Value;

use super::calls::item_id;
use super::turn::Turn;
use super::{Profile, list, opencode, string, todo};
use crate::report::{NextCall, Prose};
use crate::{ContextUse, Event, Reach};

impl Turn<'_> {
    pub fn take_notification(&mut self, method: &str, params: &Value) {
        if method != "session/update" {
            self.take_cursor_report(method, params);
            return;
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
            // OpenCode waits only before edits and commands. It announces other calls while the model still writes them.
            if self.connection.server.is_some() && matches!(string(&update["kind"]), "other" | "think") {
                let (name, item) = (string(&update["title"]), Some(item_id(id)));
                let reach = if opencode::BOOKKEEPING.contains(&name) { Reach::Nothing } else { Reach::Anything };
                drop(self.reporter.pause(NextCall { name, summary: "", files: Vec::new(), reach, item }));
            }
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
        if self.connection.profile == Profile::Cursor && prose == Prose::Reply {
            self.cursor.read_reply(&text);
        }
        self.reporter.extend(prose, text);
    }
}

/// A content block in words.
pub fn content_text(block: &Value) -> String {
    match string(&block["type"]) {
        "text" => string(&block["text"]).into(),
        "resource" => string(&block["resource"]["text"]).into(),
        "resource_link" => string(&block["uri"]).into(),
        kind @ ("image" | "audio") => format!("[{kind}]"),
        _ => String::new(),
    }
}
