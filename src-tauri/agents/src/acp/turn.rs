//! One prompt, from when it is sent until the agent has answered it and all that was steered in.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep_until};

use super::calls::Calls;
use super::connection::{Connection, Heard};
use super::cursor;
use super::opencode::{Grants, Watch};
use super::prompt::{self, Message};
use super::requests::Request;
use super::session::Place;
use super::string;
use crate::report::Reporter;
use crate::rpc::{Incoming, Refusal};
use crate::{Access, Control, Event, ItemId, Outcome, Prompt, TurnInput};

/// How long an agent has to obey a cancel before it is ended.
const STOP_PATIENCE: Duration = Duration::from_secs(2);
/// A cancel that comes before the agent has begun on the prompt is lost.
const CANCEL_AGAIN: Duration = Duration::from_millis(250);

pub struct Turn<'a> {
    pub connection: &'a mut Connection,
    pub reporter: Reporter,
    pub place: Place,
    pub access: Access,
    pub calls: Calls,
    /// Those that wait for the user.
    pub requests: HashMap<ItemId, Request>,
    pub steers: Vec<Steer>,
    pub is_stopping: bool,
    /// The message that the streaming text belongs to, if the agent says.
    pub message: Value,
    pub opencode: Watch<'a>,
    pub cursor: cursor::Watch,
    /// The ids of the prompts that have yet to be answered.
    unanswered: Vec<u64>,
    has_reached: bool,
    failure: Option<Outcome>,
}

/// A message that was sent into the turn, and that the agent has yet to take.
pub struct Steer {
    pub id: String,
    pub text: String,
    request: u64,
}

impl<'a> Turn<'a> {
    pub fn new(
        connection: &'a mut Connection,
        reporter: Reporter,
        place: Place,
        input: &TurnInput,
        grants: &'a Grants,
    ) -> Self {
        Self {
            calls: Calls::new(&connection.folder),
            connection,
            reporter,
            place,
            access: input.options.access,
            requests: HashMap::new(),
            steers: Vec::new(),
            is_stopping: false,
            message: Value::Null,
            opencode: Watch::new(grants),
            cursor: cursor::Watch::new(&input.todos),
            unanswered: Vec::new(),
            has_reached: false,
            failure: None,
        }
    }

    /// Also returns whether the program is at rest, and so fit for another turn.
    pub async fn run(mut self, message: Message, controls: &mut UnboundedReceiver<Control>) -> (Outcome, bool) {
        if let Err(error) = self.store_preface(message.preface).await {
            return (error.into(), false);
        }
        self.send(message.blocks);
        let (mut cancel_again, mut give_up) = (Instant::now(), Instant::now());
        while !self.unanswered.is_empty() {
            tokio::select! {
                control = controls.recv(), if !self.is_stopping => match control.unwrap_or(Control::Stop) {
                    Control::Stop => {
                        (self.is_stopping, give_up) = (true, Instant::now() + STOP_PATIENCE);
                        self.cancel();
                        cancel_again = Instant::now() + CANCEL_AGAIN;
                    }
                    Control::Answer { request, answer } => self.answer(&request, &answer),
                    Control::Steer { id, prompt } => self.steer(id, prompt),
                },
                () = sleep_until(cancel_again), if self.is_stopping => {
                    if cancel_again >= give_up {
                        self.settle().await;
                        return (Outcome::Stopped, false);
                    }
                    self.cancel();
                    cancel_again += CANCEL_AGAIN;
                }
                heard = self.connection.next() => match heard {
                    Ok(heard) => self.hear(heard).await,
                    Err(_) if self.is_stopping => return (Outcome::Stopped, false),
                    Err(exit) => return (self.connection.lost(exit).into(), false),
                },
            }
        }
        self.withdraw_requests();
        let is_settled = self.settle().await;
        if self.is_stopping {
            // Only OpenCode is known to end a command that it was told to give up.
            return (Outcome::Stopped, is_settled && (self.connection.server.is_some() || !self.calls.any_running()));
        }
        let in_words = self.cursor.failure.map(|cause| self.connection.failure(&cause).into());
        (self.failure.or(in_words).unwrap_or(Outcome::Completed), is_settled)
    }

    /// Tells the host that the conversation has got to `message`.
    pub fn reach(&mut self, message: Option<&str>) {
        self.has_reached = true;
        self.reporter.send(Event::Reached { position: self.place.position(), anchor: self.place.anchor(message) });
    }

    /// For any sign that the agent has the prompt. OpenCode gives a better one, which names the message.
    pub fn reach_once(&mut self) {
        if !self.has_reached && self.connection.server.is_none() {
            self.reach(None);
        }
    }

    pub fn confirm_steer(&mut self, is_it: impl Fn(&Steer) -> bool) {
        if let Some(index) = self.steers.iter().position(is_it) {
            self.reporter.close_drafts();
            self.reporter.send(Event::Steered(self.steers.remove(index).id));
        }
    }

    async fn hear(&mut self, heard: Heard) {
        match heard {
            Heard::Acp(Incoming::Response { id, result }) if self.unanswered.contains(&id) => self.conclude(id, result),
            Heard::Acp(Incoming::Notification { method, params }) => self.take_notification(&method, &params),
            Heard::Acp(Incoming::Request { id, method, params }) if !self.is_stopping => {
                self.take_request(id, &method, &params).await;
            }
            Heard::Server(event) => self.take_event(&event).await,
            other => self.connection.dismiss(other),
        }
    }

    fn conclude(&mut self, id: u64, result: Result<Value, Refusal>) {
        self.unanswered.retain(|other| *other != id);
        let result = match result {
            Ok(result) => result,
            Err(refusal) => return self.failure = Some(self.connection.explain(&refusal).into()),
        };
        if self.is_stopping {
            return;
        }
        self.reach_once();
        self.confirm_steer(|steer| steer.request == id);
        match string(&result["stopReason"]) {
            _ if !self.unanswered.is_empty() => {}
            "cancelled" => self.failure = Some(Outcome::Stopped),
            "max_tokens" => {
                self.reporter.notice("The reply was cut off at the model's limit. Send a message to go on.")
            }
            "max_turn_requests" => {
                self.reporter.notice("The turn reached its limit of steps. Send a message to go on.")
            }
            "refusal" => self.reporter.notice("The model refused to go on."),
            _ => {}
        }
    }

    fn send(&mut self, blocks: Vec<Value>) -> u64 {
        let params = json!({"sessionId": self.place.session, "prompt": blocks});
        let request = self.connection.peer.request("session/prompt", params);
        self.unanswered.push(request);
        request
    }

    /// A second prompt joins OpenCode's turn, and would cancel another agent's. A command needs a turn of its own.
    fn steer(&mut self, id: String, prompt: Prompt) {
        if self.connection.server.is_some() && prompt::command_name(&prompt.text).is_none() {
            let request = self.send(prompt::blocks(&prompt));
            self.steers.push(Steer { id, text: prompt.text, request });
        }
    }

    fn cancel(&mut self) {
        self.connection.peer.notify("session/cancel", json!({"sessionId": self.place.session}));
        self.withdraw_requests();
    }
}
