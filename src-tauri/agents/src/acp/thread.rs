//! One thread's agent: a program that a turn starts, and that is stopped when idle.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc::UnboundedSender;

use super::connection::Connection;
use super::session::SessionPoint;
use super::turn::Turn;
use super::{Dialect, prompt};
use crate::process::{Exit, Group, Moment, Scope};
use crate::report::Reporter;
use crate::resident::{Driver, Idle, Running, Shared};
use crate::stop::Controls;
use crate::{AgentError, Anchor, Cutting, Event, Outcome, Position, Prompt, TurnInput};

pub struct Thread<D: Dialect>(pub D::ThreadState);

/// A connection that belongs to a thread.
pub struct ThreadProgram<D> {
    shared: Arc<Shared>,
    connection: Connection<D>,
    first_prompt: Option<Moment>,
}

#[async_trait]
impl<D: Dialect> Driver for Thread<D> {
    type Session = ThreadProgram<D>;

    async fn run_turn(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<ThreadProgram<D>>,
        input: TurnInput,
        events: UnboundedSender<Event>,
        mut controls: Controls,
    ) -> Outcome {
        let stop = controls.stop.clone();
        let Some(prompt) = input.prompt.as_ref().filter(|_| !stop.is_raised()) else { return Outcome::Stopped };
        let mut reporter = Reporter::new(events);
        let prepared = stop.unless_raised(async {
            let mut program = connect(shared, idle).await?;
            let prepared = prepare(&mut program.connection, &input, prompt, &mut reporter).await?;
            Ok::<_, AgentError>((program, prepared))
        });
        let (mut program, (place, message)) = match prepared.await {
            Some(Ok(prepared)) => prepared,
            unprepared => {
                let failure = unprepared.and_then(Result::err);
                shared.end_failed_start().await;
                return failure.map_or(Outcome::Stopped, Outcome::from);
            }
        };
        let began = Moment::now();
        program.first_prompt.get_or_insert(began);
        shared.started(program.scope());
        let state = D::new_turn(&self.0, &input);
        let mut turn = Turn::new(program.connection, reporter, place, input.options.clone(), stop, state);
        let (outcome, is_at_rest) = turn.run(message, &mut controls).await;
        program.connection = turn.connection;
        let ended = match (is_at_rest, &outcome) {
            (true, Outcome::Stopped) => shared.family.end_turn(vec![Scope::DetachedSince(began)]).await,
            (true, _) => Ok(()),
            (false, _) => shared.family.end_turn(vec![program.scope(), Scope::DetachedSince(began)]).await,
        };
        if is_at_rest {
            idle.put(program);
        }
        ended.map_or_else(Outcome::from, |()| outcome)
    }

    async fn start_early(&self, shared: &Arc<Shared>, input: &TurnInput) -> Result<ThreadProgram<D>, Outcome> {
        let mut program = start(shared).await?;
        prepare_early(&mut program.connection, input).await?;
        Ok(program)
    }

    /// After a rewind the program is there, and has yet to open the copy.
    async fn keep_warm(&self, program: &mut ThreadProgram<D>, input: &TurnInput) {
        // The turn tries again, and tells of what fails.
        let _ = prepare_early(&mut program.connection, input).await;
    }

    fn cutting(&self, _position: Option<&Position>, _anchor: Option<&Anchor>) -> Cutting {
        let why = if D::CAN_CUT { "cuts a conversation only when you ask" } else { "has no way to cut a conversation" };
        Cutting { stays_whole: Some(format!("{} {why}", D::NAME)), retold: !D::CAN_CUT, ends_background_work: false }
    }

    async fn cut(
        &self,
        shared: &Arc<Shared>,
        idle: &Idle<ThreadProgram<D>>,
        anchor: &Anchor,
    ) -> Result<Option<Position>, AgentError> {
        if !D::CAN_CUT {
            return Ok(None);
        }
        let place: SessionPoint = anchor.read()?;
        // Unless it is idle, the thread's program is a running turn's, and not the one that this uses.
        let kept = shared.status.lock().program.clone().filter(|_| !idle.is_empty());
        let cleanup = shared.family.cleanup(Vec::from_iter(kept));
        let program = match connect(shared, idle).await {
            Ok(program) => program,
            Err(error) => {
                shared.end_failed_start().await;
                return Err(error);
            }
        };
        let copy = program.connection.dialect.cut(&place).await;
        cleanup.cancel();
        idle.put(program);
        Ok(copy?.map(|session| SessionPoint { session, ..place }.position()))
    }
}

impl<D: Dialect> Running for ThreadProgram<D> {
    fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }

    fn group(&self) -> Arc<Group> {
        self.connection.peer.group()
    }

    fn scope(&self) -> Scope {
        match self.first_prompt {
            Some(moment) => Scope::Program(self.group(), moment),
            None => Scope::AttachedTo(self.group()),
        }
    }

    async fn listen(&mut self) -> Result<(), Exit> {
        self.connection.dismiss_next().await
    }

    async fn has_work(&mut self) -> bool {
        !D::JOBS_OUTLIVE_PROGRAM && !self.shared.family.jobs(Some(self.scope())).await.is_empty()
    }
}

async fn connect<D: Dialect>(
    shared: &Arc<Shared>,
    idle: &Idle<ThreadProgram<D>>,
) -> Result<ThreadProgram<D>, AgentError> {
    match idle.take().await {
        Some(program) => Ok(program),
        None => start(shared).await,
    }
}

async fn start<D: Dialect>(shared: &Arc<Shared>) -> Result<ThreadProgram<D>, AgentError> {
    let mut connection = D::start(&shared.locate(&D::FACTS).await?).await?;
    connection.tools.clone_from(&shared.setup.tools);
    let program = ThreadProgram { shared: shared.clone(), connection, first_prompt: None };
    shared.started(program.scope());
    Ok(program)
}

/// Does the part of [`prepare`] that leaves no trace. An agent saves a new session at once, so that is left to the turn.
async fn prepare_early<D: Dialect>(connection: &mut Connection<D>, input: &TurnInput) -> Result<(), AgentError> {
    if connection.session.is_none() {
        if let Some(tools) = &connection.tools {
            connection.dialect.add_tools(tools).await?;
        }
        connection.dialect.preload().await;
    }
    if let Some(SessionPoint { session, .. }) = input.position.as_ref().map(Position::read).transpose()?
        && connection.dialect.is_here(&session).await?
    {
        connection.reopen_session(&session).await?;
    }
    Ok(())
}

/// Does all that comes before the prompt is sent.
async fn prepare<D: Dialect>(
    connection: &mut Connection<D>,
    input: &TurnInput,
    prompt: &Prompt,
    reporter: &mut Reporter,
) -> Result<(SessionPoint, prompt::Message), AgentError> {
    for (server, cause) in connection.dialect.newly_failed_servers().await? {
        reporter.server_failed(&server, &cause);
    }
    if let Some(tools) = &connection.tools
        && let Some(cause) = connection.dialect.add_tools(tools).await?
    {
        reporter.without_tools(D::NAME, &cause);
    }
    let mut known: Option<SessionPoint> = input.position.as_ref().map(Position::read).transpose()?;
    if let (Some(place), Some(anchor)) = (known.clone(), input.anchor.as_ref().map(Anchor::read).transpose()?)
        && connection.dialect.has_strayed(&place.session, &anchor).await?
    {
        reporter.kept_apart(D::NAME);
        known = connection.dialect.cut(&anchor).await?.map(|session| SessionPoint { session, ..place });
    }
    if let (Some(place), Some(_)) = (&known, &input.briefing.new_folder)
        && !connection.dialect.bring_here(&place.session).await?
    {
        known = None;
    }
    let (mut place, retelling) = match known {
        Some(place) if connection.reopen_session(&place.session).await? => (place, None),
        _ => (SessionPoint::of(&connection.begin_session().await?), input.briefing.retelling().await?),
    };
    connection.apply(&input.options, &mut place, reporter).await?;
    let is_retold = retelling.is_some();
    let briefings = retelling.into_iter().chain(input.briefing.note()).collect();
    let message = prompt::compose(connection, &mut place, prompt, briefings).await?;
    if is_retold {
        reporter.rebuilt(D::NAME);
    }
    Ok((place, message))
}
