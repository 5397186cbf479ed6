//! One prompt, from when it is sent until the agent has answered it and all that was steered in.

mod requests;
mod updates;

use std::collections::{HashMap, HashSet};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use self::requests::Request;
pub use self::requests::are_plain_files_in;
use super::Dialect;
use super::calls::Calls;
use super::connection::{self, Connection, Heard, MOST_TRIES};
use super::prompt::{self, Message};
use super::session::SessionPoint;
use crate::json::string;
use crate::report::Reporter;
use crate::rpc::{Incoming, Refusal};
use crate::stop::{Controls, StopSignal};
use crate::{AgentError, Control, Event, ItemId, Options, Outcome, Prompt, Usage};

/// A cancel that comes before the agent has begun on the prompt is lost.
const CANCEL_AGAIN: Duration = Duration::from_millis(250);

pub struct Turn<D: Dialect> {
    pub connection: Connection<D>,
    pub reporter: Reporter,
    pub place: SessionPoint,
    pub options: Options,
    pub calls: Calls,
    pub stop: StopSignal,
    /// Whether the agent has been told of the stop.
    pub is_stopping: bool,
    pub state: D::TurnState,
    requests: HashMap<ItemId, Request<D>>,
    pub steers: Vec<Steer>,
    /// The message that the streaming text belongs to, if the agent says.
    message: Value,
    /// The prompts that have yet to be answered, by the ids of their requests.
    unanswered: HashMap<u64, Sent>,
    /// The item of each message's reply, for the messages that have ids.
    pub replies: HashMap<String, ItemId>,
    /// The messages whose text is not for the user.
    pub unshown: HashSet<String>,
    usage: Usage,
    has_reached: bool,
    failure: Option<Outcome>,
}

pub struct Sent {
    pub blocks: Vec<Value>,
    /// Just before its first try.
    pub at: SystemTime,
    tries: usize,
}

/// A message that was sent into the turn, and that the agent has yet to take.
pub struct Steer {
    pub id: String,
    pub text: String,
    /// Whether the agent's answer leaves it open that it never came.
    pub may_be_lost: bool,
    request: u64,
}

impl<D: Dialect> Turn<D> {
    pub fn new(
        connection: Connection<D>,
        reporter: Reporter,
        place: SessionPoint,
        options: Options,
        stop: StopSignal,
        state: D::TurnState,
    ) -> Self {
        Self {
            calls: Calls::new(&connection.folder),
            connection,
            reporter,
            place,
            options,
            stop,
            is_stopping: false,
            state,
            requests: HashMap::new(),
            steers: Vec::new(),
            message: Value::Null,
            unanswered: HashMap::new(),
            replies: HashMap::new(),
            unshown: HashSet::new(),
            usage: Usage::default(),
            has_reached: false,
            failure: None,
        }
    }

    /// Also returns whether the program is at rest, and so fit for another turn.
    pub async fn run(&mut self, message: Message, controls: &mut Controls) -> (Outcome, bool) {
        if let Err(error) = D::store_preface(self, message.preface).await {
            return (error.into(), false);
        }
        self.send(message.blocks);
        let mut cancel_again = Instant::now();
        while !self.unanswered.is_empty() {
            tokio::select! {
                control = controls.next(), if !self.is_stopping => match control {
                    Control::Stop => cancel_again = self.cancel(),
                    Control::Answer { request, answer } => self.answer(&request, &answer),
                    Control::Steer { id, prompt } => self.steer(id, prompt),
                },
                () = sleep_until(cancel_again), if self.is_stopping => cancel_again = self.cancel(),
                heard = self.connection.next() => match heard {
                    Ok(heard) => self.hear(heard).await,
                    Err(_) if self.stop.is_raised() => return (Outcome::Stopped, false),
                    Err(exit) => return (self.connection.lost(exit).into(), false),
                },
            }
        }
        self.cancel_requests();
        let is_fit = D::finish_turn(self).await;
        if self.is_stopping {
            return (Outcome::Stopped, is_fit && (D::ENDS_CANCELLED_COMMANDS || !self.calls.any_running()));
        }
        let in_reply = D::failure_in_reply(&self.state).map(|cause| failed(cause, self.connection.failure(cause)));
        (self.failure.take().or(in_reply).unwrap_or(Outcome::Completed), is_fit)
    }

    /// Tells the host that the conversation has got to `message`.
    pub fn reach(&mut self, message: Option<&str>) {
        self.has_reached = true;
        self.reporter.send(Event::Reached { position: self.place.position(), anchor: self.place.anchor(message) });
    }

    pub fn count(&mut self, more: Usage) {
        self.usage += more;
        self.reporter.send(Event::Usage(self.usage.clone()));
    }

    /// Says it once, however many ways the agent has of telling.
    pub fn say_cut_off(&mut self) {
        let text = "The reply was cut off at the model's limit. Send a message to go on.".into();
        self.reporter.put(&ItemId("cut off".into()), crate::Item::Notice { text });
    }

    /// For any sign that the agent has the prompt.
    fn reach_once(&mut self) {
        if !self.has_reached && !D::REPORTS_PROGRESS {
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
            Heard::Acp(Incoming::Response { id, result }) if self.unanswered.contains_key(&id) => {
                let sent = self.unanswered.remove(&id).filter(|sent| sent.tries < MOST_TRIES && !self.stop.is_raised());
                match sent {
                    Some(sent) if result.as_ref().is_err_and(D::may_be_lost) && D::never_took(self, &sent).await => {
                        self.send_again(id, sent);
                    }
                    _ => self.conclude(id, result),
                }
            }
            Heard::Acp(Incoming::Notification { method, params }) => self.take_notification(&method, &params),
            Heard::Acp(Incoming::Request { id, method, params }) if !self.is_stopping => {
                self.take_request(id, &method, &params).await;
            }
            Heard::Event(event) => D::take_event(self, &event).await,
            other => self.connection.dismiss(other),
        }
    }

    fn conclude(&mut self, id: u64, result: Result<Value, Refusal>) {
        let result = match result {
            Ok(result) => result,
            Err(refusal) => {
                match self.steers.iter_mut().find(|steer| steer.request == id) {
                    // The turn goes on without it.
                    Some(steer) if D::may_be_lost(&refusal) => steer.may_be_lost = true,
                    _ => self.failure = Some(failed(&connection::cause(&refusal), self.connection.explain(&refusal))),
                }
                return;
            }
        };
        if !D::COUNTS_USAGE {
            self.count_tokens(&result["usage"]);
        }
        if self.is_stopping {
            return;
        }
        self.reach_once();
        if !D::REPORTS_PROGRESS {
            self.confirm_steer(|steer| steer.request == id);
        }
        match string(&result["stopReason"]) {
            _ if !self.unanswered.is_empty() => {}
            "cancelled" => self.failure = Some(Outcome::Stopped),
            "max_tokens" => self.say_cut_off(),
            "max_turn_requests" => {
                self.reporter.notice("The turn reached its limit of steps. Send a message to go on.")
            }
            "refusal" => self.reporter.notice("The model refused to go on."),
            _ => {}
        }
    }

    fn send(&mut self, blocks: Vec<Value>) -> u64 {
        self.request(Sent { blocks, at: SystemTime::now(), tries: 1 })
    }

    fn send_again(&mut self, lost: u64, sent: Sent) {
        let request = self.request(Sent { tries: sent.tries + 1, ..sent });
        self.steers.iter_mut().filter(|steer| steer.request == lost).for_each(|steer| steer.request = request);
    }

    fn request(&mut self, sent: Sent) -> u64 {
        let params = json!({"sessionId": self.place.session, "prompt": sent.blocks});
        let request = self.connection.peer.request("session/prompt", params);
        self.unanswered.insert(request, sent);
        request
    }

    /// A second prompt joins the turn only if the agent can steer, and else cancels it. A command needs a turn of its own.
    fn steer(&mut self, id: String, prompt: Prompt) {
        if D::FACTS.can_steer && prompt::command_name(&prompt.text).is_none() {
            let request = self.send(prompt::blocks(&prompt));
            self.steers.push(Steer { id, text: prompt.text, may_be_lost: false, request });
        }
    }

    /// Returns when to say it again.
    fn cancel(&mut self) -> Instant {
        self.is_stopping = true;
        self.connection.peer.notify("session/cancel", json!({"sessionId": self.place.session}));
        self.cancel_requests();
        Instant::now() + CANCEL_AGAIN
    }
}

fn failed(cause: &str, AgentError(explained): AgentError) -> Outcome {
    if connection::is_about_a_limit(cause) { Outcome::Limited(explained) } else { Outcome::Failed(explained) }
}
