//! Any agent that the user starts by a command. That may well be Cursor, so Cursor's own requests are served too.

use async_trait::async_trait;
use serde_json::Value;

use super::connection::Connection;
use super::turn::Turn;
use super::{Dialect, cursor};
use crate::adapter::Probe;
use crate::{AgentError, AgentKind, Answer, Facts, Health, TurnInput};

pub struct Custom;

#[async_trait]
impl Dialect for Custom {
    const FACTS: Facts = Facts {
        kind: AgentKind::Acp,
        name: "ACP agent",
        programs: &[],
        install: "give the command that starts it in Settings, such as `gemini --acp`",
        sign_in: "run it in a terminal and sign in there",
        ..cursor::Cursor::FACTS
    };
    const NAME: &str = "The ACP agent";

    type ThreadState = ();
    type TurnState = cursor::TurnState;
    type ReplyTo = cursor::ReplyTo;

    async fn start(probe: &Probe) -> Result<Connection<Self>, AgentError> {
        Connection::greet(Self, probe.program.command(&probe.folder), probe).await
    }

    /// What `--version` would do to an unknown command is unknown.
    async fn health(probe: &Probe) -> Result<Health, AgentError> {
        let greeting = Self::start(probe).await?.greeting;
        Ok(Health { version: greeting["agentInfo"]["version"].as_str().map(String::from), signed_in: None })
    }

    fn unasked_response(method: &str) -> Option<Value> {
        cursor::Cursor::unasked_response(method)
    }

    fn new_turn(thread: &(), input: &TurnInput) -> cursor::TurnState {
        cursor::Cursor::new_turn(thread, input)
    }

    fn take_notification(turn: &mut Turn<Self>, method: &str, params: &Value) {
        cursor::take_report(turn, method, params);
    }

    fn take_request(turn: &mut Turn<Self>, id: &Value, method: &str, params: &Value) -> bool {
        cursor::take_request(turn, id, method, params)
    }

    fn reply(turn: &mut Turn<Self>, to: cursor::ReplyTo, answer: Option<&Answer>) {
        cursor::reply(turn, to, answer);
    }
}
