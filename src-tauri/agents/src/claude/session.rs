//! A running Claude Code, and what must be known of it from one turn to the next.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use super::access::{self, Verdict};
use super::cli::{CallError, Cli};
use super::conversation::{Start, Trail};
use super::grants::Grants;
use super::options::Applied;
use super::wire::{Ask, Call, Hook, Line, Request, System, Task};
use super::{FACTS, NAME};
use crate::process::{Exit, Scope};
use crate::report::Reporter;
use crate::resident::{Job, Shared};
use crate::stop::StopSignal;
use crate::{Access, Event, Options, Outcome, Position, TurnInput, text};

const END_LOST: &str = "Claude Code no longer has the end of this conversation, so it went on from an earlier point. \
                        It may not remember the latest turns above.";
const START_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Session {
    pub shared: Arc<Shared>,
    pub grants: Arc<Mutex<Grants>>,
    pub cli: Cli,
    pub applied: Applied,
    /// The position that the host knows this conversation by.
    pub position: Option<Position>,
    /// What waits for a turn.
    pub held: Vec<Incoming>,
    /// Empty while the model has heard nothing.
    pub trail: Trail,
    /// Taken anew from each turn, since `/clear` changes it.
    id: Option<String>,
}

/// What the program says that the session cannot settle alone.
pub enum Incoming {
    Line(Line),
    /// It waits for leave to send this prompt to the model.
    Prompt {
        request_id: String,
        text: String,
    },
    /// It waits for leave to go on with this call.
    Tool {
        request_id: String,
        call: Call,
    },
    /// It waits for the user's answer.
    Ask {
        request_id: String,
        ask: Ask,
    },
}

impl Session {
    /// Starts the program where `input` says. An error is how the turn ends.
    pub async fn open(
        shared: &Arc<Shared>,
        grants: &Arc<Mutex<Grants>>,
        input: &TurnInput,
        reporter: &mut Reporter,
        stop: &StopSignal,
    ) -> Result<Self, Outcome> {
        let mut start = Start::new(input.position.as_ref(), input.anchor.as_ref())?;
        let access = input.options.access;
        loop {
            let mut cli = spawn(shared, access, &start, stop).await?;
            let hello = async {
                let greeting = cli.call(json!({"subtype": "initialize", "hooks": access::hooks()})).await?;
                if let (None, Some(tools)) = (&greeting.error, &shared.setup.tools)
                    && let Some(cause) = cli.add_tools(tools).await?
                {
                    reporter.without_tools(NAME, &cause);
                }
                Ok(greeting)
            };
            let failure = match stop.unless_raised(tokio::time::timeout(START_TIMEOUT, hello)).await {
                Some(Ok(Ok(response))) if response.error.is_none() => {
                    if start.has_lost_the_end() {
                        reporter.notice(END_LOST);
                    }
                    shared.started(Scope::AttachedTo(cli.group()));
                    let (shared, position, trail) = (shared.clone(), input.position.clone(), start.trail);
                    let (grants, applied) = (grants.clone(), Applied::at_start(access, trail.is_empty()));
                    return Ok(Self { shared, grants, cli, applied, position, held: Vec::new(), trail, id: None });
                }
                Some(Ok(Ok(response))) => Some(format!("refused: {}", response.error.unwrap_or_default())),
                Some(Ok(Err(Exit(cause)))) => Some(cause),
                Some(Err(_)) => Some(format!("did not answer in {} s", START_TIMEOUT.as_secs())),
                None => None,
            };
            shared.family.end_or_log(Scope::Offspring(cli.group())).await;
            let failure = failure.ok_or(Outcome::Stopped)?;
            if !start.step_back(&failure) {
                return Err(Outcome::Failed(format!(
                    "Claude Code could not start: it {failure}; check that `claude` runs in a terminal in this folder \
                     and is up to date, then send again"
                )));
            }
        }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Result<Incoming, Exit> {
        loop {
            let line = self.cli.next().await?;
            match &line {
                Line::ControlRequest { request_id, request } => {
                    match self.consider(request_id.clone(), Request::deserialize(request).ok()) {
                        Some(incoming) => return Ok(incoming),
                        None => continue,
                    }
                }
                Line::ControlCancelRequest { request_id } => {
                    self.held.retain(|incoming| incoming.request_id() != Some(request_id));
                }
                Line::System(System::Init { session_id }) => self.id = Some(session_id.clone()),
                Line::System(System::BackgroundTasksChanged { tasks }) => {
                    let job =
                        |task: &Task| Job { id: task.task_id.clone(), description: text::one_line(&task.description) };
                    self.shared.status.lock().jobs = tasks.iter().map(job).collect();
                }
                _ => {}
            }
            return Ok(Incoming::Line(line));
        }
    }

    /// Records that the conversation now ends with this message, and returns the word of it for the host.
    pub fn reach(&mut self, message: &str) -> Option<Event> {
        let position = self.trail.reach(self.id.as_ref()?, message)?;
        self.position = Some(position.clone());
        Some(Event::Reached { position, anchor: self.trail.anchor() })
    }

    /// Whether ending the program would lose a task, or a turn that it wants.
    pub fn is_needed(&self) -> bool {
        !self.held.is_empty() || !self.task_ids().is_empty()
    }

    /// Answers a request for permission and returns true, unless it is for the user to answer.
    pub fn settle(&self, request_id: &str, ask: &Ask) -> bool {
        let response = match access::decide(self.applied.access, &ask.call, self.shared.setup.tools.as_ref()) {
            Verdict::AskUser if !self.grants.lock().cover(ask) => return false,
            Verdict::Allow | Verdict::AskUser => access::allow(&ask.call),
            Verdict::Deny(reason) => access::deny(reason),
        };
        self.cli.answer(request_id, response);
        true
    }

    /// Answers [`Incoming::Tool`].
    pub fn admit(&self, request_id: &str, call: &Call) {
        self.cli.answer(request_id, access::guard(self.applied.access, call));
    }

    pub fn task_ids(&self) -> Vec<String> {
        self.shared.job_ids()
    }

    /// For every turn, since the user's settings can change too.
    pub async fn adopt(&mut self, options: &Options) -> Result<(), CallError> {
        self.pass_rules(options.access).await?;
        self.applied.change_to(options, &mut self.cli).await
    }

    pub async fn pass_rules(&mut self, access: Access) -> Result<(), CallError> {
        let granted = self.grants.lock().rules();
        let settings = access::settings(&mut self.cli, access, granted).await?;
        self.cli.apply_settings(settings).await
    }

    /// Answers the request, unless that takes a turn.
    fn consider(&self, request_id: String, request: Option<Request>) -> Option<Incoming> {
        match request {
            Some(Request::HookCallback { input: Hook::UserPromptSubmit { prompt } }) => {
                return Some(Incoming::Prompt { request_id, text: prompt });
            }
            Some(Request::HookCallback { input: Hook::PreToolUse(call) }) => {
                return Some(Incoming::Tool { request_id, call });
            }
            Some(Request::CanUseTool(ask)) => {
                return (!self.settle(&request_id, &ask)).then_some(Incoming::Ask { request_id, ask });
            }
            None => self.cli.decline(&request_id),
        }
        None
    }
}

impl Incoming {
    fn request_id(&self) -> Option<&String> {
        match self {
            Self::Line(_) => None,
            Self::Prompt { request_id, .. } | Self::Tool { request_id, .. } | Self::Ask { request_id, .. } => {
                Some(request_id)
            }
        }
    }
}

async fn spawn(shared: &Shared, access: Access, start: &Start, stop: &StopSignal) -> Result<Cli, Outcome> {
    let program = stop.unless_raised(shared.setup.programs.locate(&FACTS)).await.ok_or(Outcome::Stopped)??;
    let arguments = [vec!["--permission-mode".into(), access::mode(access).into()], start.arguments()].concat();
    // Otherwise a classifier, not the host, decides which commands run while planning.
    let settings = json!({"useAutoModeDuringPlan": false});
    Ok(Cli::start(&shared.family, &program, &shared.setup.folder, &arguments, settings).await?)
}
