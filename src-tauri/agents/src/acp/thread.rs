//! One thread's agent: a program that a turn starts, and that is stopped when idle.

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use super::connection::Connection;
use super::opencode::{self, Grants};
use super::session::Place;
use super::turn::Turn;
use super::{Profile, prompt};
use crate::idle::{Idle, Resting};
use crate::process::{Family, Moment, Scope};
use crate::report::Reporter;
use crate::{Agent, AgentError, Anchor, Control, Cutting, Event, Outcome, Position, Prompt, Setup, TurnInput};

pub struct Thread {
    profile: Profile,
    setup: Setup,
    family: Family,
    idle: Idle<Connection>,
    /// The newest program, which is no background work.
    program: Mutex<Option<Scope>>,
    grants: Grants,
}

#[async_trait]
impl Agent for Thread {
    async fn run_turn(
        &self,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: UnboundedReceiver<Control>,
    ) -> Outcome {
        let Some(prompt) = input.prompt.as_ref().filter(|_| !Control::has_stop(&mut controls)) else {
            return Outcome::Stopped;
        };
        let mut reporter = Reporter::new(events);
        let prepared = Control::unless_stopped(&mut controls, self.prepare(&input, prompt, &mut reporter)).await;
        let (mut connection, place, message) = match prepared {
            Some(Ok(prepared)) => prepared,
            unprepared => {
                self.family.end_or_log(Scope::Attached).await;
                return unprepared.and_then(Result::err).map_or(Outcome::Stopped, Outcome::from);
            }
        };
        let began = Moment::now();
        connection.first_prompt.get_or_insert(began);
        *self.program.lock() = Some(connection.scope());
        let turn = Turn::new(&mut connection, reporter, place, &input, &self.grants);
        let (outcome, is_at_rest) = turn.run(message, &mut controls).await;
        let ends_commands = outcome == Outcome::Stopped || !is_at_rest;
        if is_at_rest {
            self.idle.put(connection);
        } else {
            connection.quit().await;
        }
        if ends_commands && let Err(error) = self.family.end(Scope::DetachedSince(began)).await {
            return error.into();
        }
        outcome
    }

    fn cutting(&self, _position: Option<&Position>) -> Cutting {
        let retold = self.profile != Profile::OpenCode;
        let why = if retold { "has no way to cut a conversation" } else { "cuts a conversation only when you ask" };
        Cutting { stays_whole: Some(format!("{} {why}", self.profile.name())), retold, ends_background_work: false }
    }

    async fn cut(&self, anchor: &Anchor) -> Result<Option<Position>, AgentError> {
        if self.profile != Profile::OpenCode {
            return Ok(None);
        }
        let place: Place = anchor.read()?;
        let connection = match self.connect().await {
            Ok(connection) => connection,
            Err(error) => {
                self.family.end_or_log(Scope::Attached).await;
                return Err(error);
            }
        };
        let http = connection.server.as_ref().map(|server| server.http.clone());
        self.idle.put(connection);
        let Some(http) = http else { return Ok(None) };
        Ok(opencode::cut(&http, &place).await?.map(|session| Place { session, ..place }.position()))
    }

    /// The program can hold any number of sessions, so it stays for the next.
    async fn leave_conversation(&self) {}

    async fn background_work(&self) -> Vec<String> {
        let program = self.program.lock().clone();
        self.family.jobs(program).await
    }

    async fn end_background_work(&self) -> Result<(), AgentError> {
        self.idle.quit().await;
        self.family.end(Scope::All).await
    }

    async fn close(&self) {
        self.idle.quit().await;
        self.family.end_or_log(Scope::Attached).await;
    }
}

impl Thread {
    pub fn new(profile: Profile, setup: Setup) -> Self {
        let (family, idle) = (Family::new(&setup.thread_key), Idle::default());
        Self { profile, setup, family, idle, program: Mutex::default(), grants: Grants::default() }
    }

    async fn connect(&self) -> Result<Connection, AgentError> {
        if let Some(connection) = self.idle.take().await {
            return Ok(connection);
        }
        let program = self.setup.programs.locate(self.profile.kind()).await?;
        let mut connection = Connection::start(self.profile, &program, &self.setup.folder, &self.family).await?;
        connection.tools.clone_from(&self.setup.tools);
        *self.program.lock() = Some(connection.scope());
        Ok(connection)
    }

    /// Does all that comes before the prompt is sent.
    async fn prepare(
        &self,
        input: &TurnInput,
        prompt: &Prompt,
        reporter: &mut Reporter,
    ) -> Result<(Connection, Place, prompt::Message), AgentError> {
        let mut connection = self.connect().await?;
        if let (Some(server), Some(tools)) = (&connection.server, &connection.tools)
            && let Some(cause) = server.add_tools(tools).await?
        {
            reporter.without_tools(self.profile.name(), &cause);
        }
        let known: Option<Place> = input.position.as_ref().map(Position::read).transpose()?;
        let (mut place, retelling) = match known {
            Some(place) if connection.reopen_session(&place.session).await? => (place, None),
            _ => (Place::of(&connection.begin_session().await?), input.briefing.retelling().await?),
        };
        connection.apply(&input.options, &mut place, reporter).await?;
        let is_retold = retelling.is_some();
        let briefings = retelling.into_iter().chain(input.briefing.note()).collect();
        let message = prompt::compose(&mut connection, &mut place, prompt, briefings).await?;
        if is_retold {
            reporter.rebuilt(self.profile.name());
        }
        Ok((connection, place, message))
    }
}
