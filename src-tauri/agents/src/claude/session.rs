//! A running Claude Code, and what must be known of it from one turn to the next.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::{self, Verdict};
use super::cli::{CallError, Cli};
use super::conversation::{Start, Trail};
use super::grants::Grants;
use super::guard::Guard;
use super::history::{self, Approach};
use super::options::Applied;
use super::subagents::Subagents;
use super::tools::PLAN;
use super::wire::{Ask, Call, Hook, Line, Request, System, Task};
use super::{FACTS, NAME};
use crate::adapter::Probe;
use crate::elicitation::Elicitation;
use crate::process::{Exit, Scope};
use crate::report::{EarlyNotices, Reporter};
use crate::resident::{Job, Shared};
use crate::stop::StopSignal;
use crate::{Access, Event, Options, Outcome, PlanLimit, Position, TurnInput, json, text};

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
    /// The folder of the notes that the program's sessions share.
    pub memory: Option<PathBuf>,
    /// The MCP servers that the user has been told did not start.
    pub failed_servers: HashSet<String>,
    guard: Guard,
    pub subagents: Subagents,
    /// The limits that the program last said are being paid past. It tells of limits only when they change.
    pub overage: Vec<PlanLimit>,
    /// Set from a start ahead of its turn until that turn.
    pub early: Option<EarlyNotices>,
    /// The rules that it was given ahead of its turn, until that turn.
    early_rules: Option<Value>,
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
        ask: Box<Ask>,
    },
    /// An MCP server waits for the user's answer.
    Form {
        request_id: String,
        form: Elicitation,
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
        // Started in a mode that it does not have, the program takes another without a word. Set later, it refuses.
        let access = if input.options.access == Access::Reviewed { Access::Ask } else { input.options.access };
        // Set later, a model's full name would cost a request to check it.
        let model = input.options.model.clone();
        let probe = stop.unless_raised(shared.locate(&FACTS)).await.ok_or(Outcome::Stopped)??;
        loop {
            let approach = stop.unless_raised(history::approach(&probe, &start)).await.ok_or(Outcome::Stopped)??;
            let mut cli = spawn(&probe, access, model.as_deref(), &start, &approach).await?;
            let hello = async {
                let hello =
                    json!({"subtype": "initialize", "hooks": access::hooks(), "askWhenAutoModeCannotCheck": true});
                let greeting = cli.call(hello).await?;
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
                    if approach.went_on_elsewhere {
                        reporter.kept_apart(NAME);
                    }
                    shared.started(Scope::AttachedTo(cli.group()));
                    let (shared, position, trail) = (shared.clone(), input.position.clone(), start.trail);
                    let (grants, applied) = (grants.clone(), Applied::at_start(access, model, trail.is_empty()));
                    let (held, memory, failed_servers, guard, overage, early, early_rules, id) = Default::default();
                    let subagents = Subagents::new(shared.clone());
                    return Ok(Self {
                        shared,
                        grants,
                        cli,
                        applied,
                        position,
                        held,
                        trail,
                        memory,
                        failed_servers,
                        guard,
                        subagents,
                        overage,
                        early,
                        early_rules,
                        id,
                    });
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
                Line::System(System::Init(init)) => {
                    self.id = Some(init.session_id.clone());
                    self.memory = init.memory_paths["auto"].as_str().map(PathBuf::from);
                }
                Line::System(System::BackgroundTasksChanged { tasks }) => {
                    let job = |task: &Task| Job {
                        id: task.task_id.clone(),
                        description: text::one_line(&task.description),
                        is_command: task.task_type == "local_bash",
                        script: None,
                        folder: None,
                    };
                    self.shared.status.lock().jobs = tasks.iter().filter(|task| !task.ambient).map(job).collect();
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
        let response = match access::decide(&self.applied.options, ask, self.shared.setup.tools.as_ref()) {
            Verdict::AskUser if !self.grants.lock().cover(ask, &self.shared.setup.folder) => return false,
            Verdict::Allow | Verdict::AskUser => access::allow(&ask.call),
            Verdict::Deny(reason) => access::deny(&reason),
        };
        self.cli.answer(request_id, response);
        true
    }

    /// Answers [`Incoming::Tool`].
    pub fn admit(&self, request_id: &str, call: &Call) {
        self.cli.answer(request_id, access::admit(self.applied.options.access, call, &self.shared.setup.folder));
    }

    pub fn task_ids(&self) -> Vec<String> {
        self.shared.job_ids()
    }

    /// For every turn, since the user's settings can change too.
    pub async fn adopt(&mut self, options: &Options) -> Result<(), CallError> {
        if options.access == Access::Full {
            let settings = self.cli.call(json!({"subtype": "get_settings"})).await?.response;
            access::ban_on_full(&settings["effective"]).map_or(Ok(()), |ban| Err(CallError::Refused(ban.into())))?;
        }
        self.pass_rules(options.access).await?;
        self.applied.change_to(options, &mut self.cli).await
    }

    pub async fn pass_rules(&mut self, access: Access) -> Result<(), CallError> {
        let (early, rules) = (self.early_rules.take(), self.rules_for(access).await?);
        if early.as_ref() == Some(&rules) { Ok(()) } else { self.cli.apply_settings(rules).await }
    }

    /// The program is slow to take rules, so one that waits is given those that its first turn is likely to have.
    pub async fn pass_rules_early(&mut self, access: Access) -> Result<(), CallError> {
        let rules = self.rules_for(access).await?;
        self.cli.apply_settings(rules.clone()).await?;
        self.early_rules = Some(rules);
        Ok(())
    }

    async fn rules_for(&mut self, access: Access) -> Result<Value, Exit> {
        let granted = self.grants.lock().rules();
        let listed = self.cli.call(json!({"subtype": "list_permission_rules"})).await?.response;
        self.guard = Guard::new(json::list(&listed["state"]["rules"]));
        Ok(access::settings(listed["state"]["rules"].as_array(), access, granted))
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
            Some(Request::CanUseTool(mut ask)) => {
                ask.warning = self.guard.warning(&ask);
                // A plan that is approved changes the thread's access, which only a turn can tell of.
                let is_settled = ask.call.name != PLAN && self.settle(&request_id, &ask);
                return (!is_settled).then_some(Incoming::Ask { request_id, ask });
            }
            Some(Request::Elicitation { mcp_server_name, message, url, requested_schema, property_order }) => {
                let form = Elicitation::new(&mcp_server_name, &message, &requested_schema, url.as_deref());
                return Some(Incoming::Form { request_id, form: form.in_order(&property_order) });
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
            Self::Prompt { request_id, .. }
            | Self::Tool { request_id, .. }
            | Self::Ask { request_id, .. }
            | Self::Form { request_id, .. } => Some(request_id),
        }
    }
}

async fn spawn(
    probe: &Probe,
    access: Access,
    model: Option<&str>,
    start: &Start,
    approach: &Approach,
) -> Result<Cli, Outcome> {
    let limits = ["--disallowedTools", access::LEAVES_FOLDER, "--permission-mode", access::mode(access)];
    let arguments = [
        limits.map(String::from).into(),
        Vec::from_iter(model.map(|model| format!("--model={model}"))),
        start.arguments(approach.must_copy, approach.shortened.as_deref()),
    ]
    .concat();
    // Otherwise a classifier, not the host, decides which commands run while planning.
    let settings = json!({"useAutoModeDuringPlan": false});
    Ok(Cli::start(&probe.family, &probe.program, &probe.folder, &arguments, settings).await?)
}
