//! What OpenCode's stored messages tell of a turn, and its ACP side does not: where to cut, what was used, what a
//! subagent does, and how a compaction went.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, SystemTime};

use reqwest::Method;
use serde_json::Value;
use tokio::time::timeout;

use super::history::COMPACTED;
use super::http::CALL_TIMEOUT;
use super::{OpenCode, history};
use crate::acp::calls::item_id;
use crate::acp::turn::Turn;
use crate::json::{list, string};
use crate::{AgentError, Item, ItemId, Usage};

/// How long the events may lag behind the answer to the prompt.
const EVENT_PATIENCE: Duration = Duration::from_millis(500);
/// How many messages are searched for a prompt. A lost one is refused at once, so few can have come after it.
const MOST_SEARCHED: usize = 10;

#[derive(Default)]
pub struct Messages {
    /// In milliseconds since 1970, as OpenCode dates its messages. Those of earlier turns are still updated.
    began: u64,
    /// The ids of this turn's messages from the user.
    prompts: HashSet<String>,
    /// Those of them by which OpenCode asks itself for a summary.
    automatic: HashSet<String>,
    /// The stored messages that the model has yet to read, each with the id that it was steered in by.
    pub(super) unread: Vec<(String, String)>,
    /// The ids of the model's finished messages, and of the subagents' calls that have been shown.
    seen: HashSet<String>,
    /// The call that started each subagent, by the subagent's session.
    callers: HashMap<String, ItemId>,
    /// The agent that works in each session.
    pub agents: HashMap<String, String>,
    /// The notice of the compaction that is under way.
    compaction: Option<ItemId>,
    /// Why a compaction failed, of which the ACP side says nothing.
    pub failure: Option<String>,
}

impl Messages {
    pub fn since(began: u64) -> Self {
        Self { began, ..Self::default() }
    }

    fn is_new(&self, message: &Value) -> bool {
        is_since(message, self.began)
    }
}

impl Turn<OpenCode> {
    pub fn take_message(&mut self, message: &Value) {
        let (id, is_own) = (string(&message["id"]), message["sessionID"] == self.place.session);
        let messages = &mut self.state.messages;
        if !messages.is_new(message) {
            return;
        }
        if let Some(agent) = message["agent"].as_str() {
            messages.agents.insert(string(&message["sessionID"]).into(), agent.into());
        }
        if message["role"] == "user" {
            // Steering and compaction add user messages too. A cut goes before the first one after the anchor.
            if is_own && messages.prompts.insert(id.into()) {
                self.reach(Some(id));
            }
            return;
        }
        if message["summary"] == true
            && messages.automatic.contains(string(&message["parentID"]))
            && self.unshown.insert(id.into())
        {
            // Its first words may have come ahead of this.
            let item = self.replies.get(id).cloned().unwrap_or_else(|| ItemId(id.into()));
            self.reporter.close_drafts();
            self.reporter
                .put(&item, Item::Notice { text: "OpenCode is summarizing the conversation to make room.".into() });
            messages.compaction = Some(item);
        }
        let is_finished = message["time"]["completed"].is_number() && messages.seen.insert(id.into());
        self.confirm_steers_up_to(string(&message["parentID"]));
        if is_finished {
            usage(message).into_iter().for_each(|usage| self.count(usage));
            if is_own && message["finish"] == "length" && message["summary"] != true {
                self.say_cut_off();
            }
        }
    }

    pub fn take_part(&mut self, part: &Value) {
        let (messages, state) = (&mut self.state.messages, &part["state"]);
        if messages.prompts.contains(string(&part["messageID"])) {
            messages.automatic.extend((part["auto"] == true).then(|| string(&part["messageID"]).into()));
            return self.note_steer(part);
        }
        let caller = messages.callers.get(string(&part["sessionID"])).cloned();
        if let Some(subagent) = state["metadata"]["sessionId"].as_str() {
            messages
                .callers
                .insert(subagent.into(), caller.clone().unwrap_or_else(|| item_id(string(&part["callID"]))));
        }
        // Until it runs, a call has no arguments.
        if let Some(caller) = caller.filter(|_| part["type"] == "tool" && state["status"] != "pending")
            && messages.seen.insert(string(&part["id"]).into())
            && let Item::Tool { name, summary, .. } =
                history::call(string(&part["tool"]), state, &self.connection.folder)
        {
            self.reporter.progress(caller, &format!("{name} {summary}"));
        }
    }

    /// False if that cannot be told. The events may lag, so OpenCode is asked.
    pub async fn has_stored_no_prompt_since(&self, time: SystemTime) -> bool {
        let path = format!("session/{}/message?limit={MOST_SEARCHED}", self.place.session);
        let Ok(Ok(newest)) = timeout(CALL_TIMEOUT, self.server().http.get::<Value>(&path)).await else { return false };
        let newest = list(&newest).iter().map(|message| &message["info"]);
        let since: Vec<_> = newest.filter(|message| is_since(message, millis(time))).collect();
        since.len() < MOST_SEARCHED && since.iter().all(|message| message["role"] != "user")
    }

    pub fn say_compacted(&mut self) {
        match self.state.messages.compaction.take() {
            Some(item) => self.reporter.put(&item, Item::Notice { text: COMPACTED.into() }),
            None => self.reporter.notice(COMPACTED),
        }
    }

    /// Takes the events that are still on their way, and anchors the turn at its last message. Returns whether OpenCode
    /// answered.
    pub async fn close_messages(&mut self) -> bool {
        if !matches!(timeout(CALL_TIMEOUT, self.settle_steers()).await, Ok(Ok(()))) {
            return false;
        }
        let Ok(Ok(newest)) = timeout(CALL_TIMEOUT, history::newest(&self.server().http, &self.place.session)).await
        else {
            return false;
        };
        if !self.state.messages.is_new(&newest) {
            return true;
        }
        while newest["time"]["completed"].is_number()
            && !self.state.messages.seen.contains(string(&newest["id"]))
            && let Ok(Ok(event)) = timeout(EVENT_PATIENCE, self.connection.dialect.server.next()).await
        {
            self.take_event(&event).await;
        }
        self.take_message(&newest);
        self.reach(newest["id"].as_str());
        if newest["summary"] == true && newest["error"].is_object() {
            return matches!(timeout(CALL_TIMEOUT, self.drop_compaction(&newest)).await, Ok(Ok(())));
        }
        true
    }

    /// For one that failed or was stopped. Left there, OpenCode would make it again in place of answering the next prompt.
    async fn drop_compaction(&mut self, summary: &Value) -> Result<(), AgentError> {
        let cause = summary["error"]["data"]["message"].as_str().unwrap_or(string(&summary["error"]["name"]));
        self.state.messages.failure = Some(format!("the conversation was not compacted: {cause}"));
        if let Some(item) = self.state.messages.compaction.take() {
            self.reporter.put(&item, Item::Notice { text: "OpenCode could not compact the conversation.".into() });
        }
        let (http, session) = (self.server().http.clone(), self.place.session.clone());
        for message in [&summary["id"], &summary["parentID"]] {
            http.send(Method::DELETE, &format!("session/{session}/message/{}", string(message)), None).await?;
        }
        self.reach(history::newest(&http, &session).await?["id"].as_str());
        Ok(())
    }
}

/// Since 1970, as OpenCode dates things.
pub fn millis(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

fn is_since(message: &Value, millis: u64) -> bool {
    message["time"]["created"].as_u64().is_some_and(|created| created >= millis)
}

/// `None` for a request that was not answered.
fn usage(message: &Value) -> Option<Usage> {
    let tokens = &message["tokens"];
    let sum = |parts: &[&Value]| parts.iter().filter_map(|part| part.as_u64()).fold(0, u64::saturating_add);
    let usage = Usage {
        input_tokens: sum(&[&tokens["input"], &tokens["cache"]["read"], &tokens["cache"]["write"]]),
        cached_tokens: sum(&[&tokens["cache"]["read"]]),
        output_tokens: sum(&[&tokens["output"], &tokens["reasoning"]]),
        // A model that has no price costs nothing to OpenCode.
        cost_usd: message["cost"].as_f64().filter(|cost| *cost > 0.0),
        models: vec![format!("{}/{}", string(&message["providerID"]), string(&message["modelID"]))],
    };
    (usage.input_tokens > 0).then_some(usage)
}
