//! Showing what the agent says that it is doing.

use serde_json::Value;

use super::Turn;
use crate::acp::calls::content_text;
use crate::acp::options::{ConfigOptions, MODEL};
use crate::acp::{Dialect, todo};
use crate::json::{list, string};
use crate::report::Prose;
use crate::{Access, ContextUse, Event, Usage};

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
                if !D::COUNTS_USAGE && update["cost"]["currency"] == "USD" {
                    update["cost"]["amount"].as_f64().into_iter().for_each(|spent| self.count_cost(spent));
                }
                return;
            }
            "config_option_update" => return self.follow_options(update),
            "current_mode_update" if !D::FACTS.access_modes.contains(&Access::Plan) => {
                self.reporter.notice(&format!(
                    "{} is now in its mode “{}”.",
                    D::NAME,
                    string(&update["currentModeId"])
                ));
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

    pub(super) fn count_tokens(&mut self, usage: &Value) {
        let [fresh, cached, written, output, thought, total] =
            ["inputTokens", "cachedReadTokens", "cachedWriteTokens", "outputTokens", "thoughtTokens", "totalTokens"]
                .map(|name| usage[name].as_u64().unwrap_or_default());
        // Agents differ in whether the first and the fourth hold the others, which their total tells.
        let apart = |more: u64| if total > fresh.saturating_add(output) { more } else { 0 };
        let input_tokens = fresh.saturating_add(apart(cached.saturating_add(written)));
        if input_tokens > 0 {
            let output_tokens = output.saturating_add(apart(thought));
            self.count(Usage { input_tokens, cached_tokens: cached, output_tokens, ..Usage::default() });
        }
    }

    /// `spent` is the session's total, which some agents begin anew when they start.
    fn count_cost(&mut self, spent: f64) {
        let before = self.place.spent.replace(spent).filter(|before| *before <= spent).unwrap_or_default();
        self.count(Usage { cost_usd: Some(spent - before), ..Usage::default() });
        if self.has_reached {
            self.reach(None);
        }
    }

    fn follow_options(&mut self, update: &Value) {
        let model = |options: &ConfigOptions| options.get(MODEL).map(|select| select.current().to_owned());
        let before = model(&self.connection.options);
        self.connection.remember(update);
        if let Some((before, now)) = before.zip(model(&self.connection.options)).filter(|(before, now)| before != now) {
            self.reporter.notice(&format!("{now} answers in place of {before} from here on."));
            self.reporter.send(Event::Model(now));
        }
    }

    fn stream(&mut self, prose: Prose, chunk: &Value) {
        if self.unshown.contains(string(&chunk["messageId"])) {
            return;
        }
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
        self.replies.extend(chunk["messageId"].as_str().map(String::from).zip(self.reporter.draft(Prose::Reply)));
    }
}
