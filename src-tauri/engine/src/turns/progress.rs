//! What the agent has done so far in a turn, and how much of it is saved.

use std::collections::HashMap;
use std::path::PathBuf;

use respool_agents::{
    Access, Anchor, Answer, ContextUse, Control, Event, Format, Item, ItemId, Options, PlanLimit, Position,
    ProjectGrant, Prompt, Todo, Usage,
};
use tokio::sync::oneshot;

use super::transcript::Transcript;
use super::writers::Writers;
use super::{Command, RunningTurn, limits};
use crate::db::{self, Tx};
use crate::model::{AgentLimit, Notification, QueuedPrompt, RequestId, Result, now};

pub(super) struct Progress<'a> {
    pub turn: &'a RunningTurn,
    pub reached_agent: bool,
    pub failed_on_limit: bool,
    pub is_completed: bool,
    /// Whether a model has answered, which a command of the agent's own can do without.
    has_usage: bool,
    began: i64,
    /// What the agent runs with now.
    pub options: Options,
    /// The limits as the user was last told of them.
    pub limits: Vec<AgentLimit>,
    pub transcript: Transcript,
    pub unsaved: Unsaved,
    pub writers: Writers,
    /// Where the agent keeps the notes that its sessions share.
    pub memory: Option<PathBuf>,
    /// What ran in the background before the turn's first command, and so is not of its making.
    pub earlier_background_work: Option<Vec<String>>,
    pub open_requests: Vec<RequestId>,
    /// Prompts that were offered to the agent for this turn, and that it has yet to take.
    steering: HashMap<String, QueuedPrompt>,
    /// Those of them that wait until the agent has the turn's own prompt. `None` once it has.
    held: Option<Vec<Control>>,
    /// Respool's own requests, whose answers are not for the agent.
    asked: HashMap<ItemId, oneshot::Sender<Answer>>,
}

/// What is not in the transcript.
#[derive(Default)]
pub(super) struct Unsaved {
    pub reached: Option<(Position, Anchor)>,
    pub todos: Option<Vec<Todo>>,
    pub context: Option<ContextUse>,
    pub steered: Vec<QueuedPrompt>,
    pub usage: Option<Usage>,
    pub limits: Vec<PlanLimit>,
    pub switches: Vec<Switch>,
    pub grants: Vec<ProjectGrant>,
}

/// A change to the thread's options that comes from within a turn.
pub(super) enum Switch {
    PlanApproved,
    Access { from: Access, to: Access },
    Model { from: Option<String>, to: String },
}

impl Switch {
    /// What the user has picked for the next turn meanwhile stands.
    fn apply(&self, options: &mut Options) {
        match self {
            Self::PlanApproved => options.approve_plan(),
            Self::Access { from, to } if options.access == *from => options.follow(*to),
            Self::Model { from, to } if options.model == *from => options.model = Some(to.clone()),
            Self::Access { .. } | Self::Model { .. } => {}
        }
    }
}

impl<'a> Progress<'a> {
    pub fn new(turn: &'a RunningTurn, transcript: Transcript) -> Self {
        Self {
            turn,
            reached_agent: false,
            failed_on_limit: false,
            is_completed: false,
            has_usage: false,
            began: now(),
            options: turn.thread.options.clone(),
            limits: Vec::new(),
            transcript,
            unsaved: Unsaved::default(),
            writers: Writers::new(turn.thread.agent),
            memory: None,
            earlier_background_work: None,
            open_requests: Vec::new(),
            steering: HashMap::new(),
            held: Some(Vec::new()),
            asked: HashMap::new(),
        }
    }

    pub fn save(&self, db: &Tx) -> Result<()> {
        let (
            RunningTurn { thread, id, .. },
            Unsaved { reached, todos, context, steered, usage, limits, switches, grants },
        ) = (self.turn, &self.unsaved);
        db::turns::save_items(db, id, &self.transcript.unsaved(), !self.transcript.pending_requests().is_empty())?;
        if let Some((position, anchor)) = reached {
            db::threads::set_position(db, &thread.id, Some(position))?;
            db::turns::set_anchor(db, id, anchor)?;
        }
        if todos.is_some() || context.is_some() {
            db::turns::set_outlook(db, id, todos.as_deref(), *context)?;
        }
        grants.iter().try_for_each(|grant| db::grants::add(db, thread, grant))?;
        usage.iter().try_for_each(|usage| db::usage::set_of_turn(db, id, usage))?;
        limits.iter().try_for_each(|limit| db::usage::set_limit(db, thread.agent, limit))?;
        // The user may have changed plan, account or model, of which no agent tells.
        let is_lifted = self.is_completed && self.has_usage && db::usage::lift_limits(db, thread.agent, self.began)?;
        if is_lifted || !limits.is_empty() {
            db.send(Notification::LimitsChanged {});
        }
        if !switches.is_empty() {
            let mut options = db::threads::get(db, &thread.id)?.options;
            switches.iter().for_each(|switch| switch.apply(&mut options));
            db::threads::set_options(db, &thread.id, &options)?;
        }
        Ok(steered.iter().try_for_each(|prompt| db::queue::remove(db, prompt))?)
    }

    /// Returns what the agent is to be sent now.
    pub fn take(&mut self, event: Event) -> Vec<Control> {
        match event {
            Event::Item(id, item) => {
                self.writers.see(&id, &item);
                self.transcript.put(id, item);
            }
            Event::MemoryFolder(folder) => self.memory = Some(folder),
            Event::Pause(pause) => self.writers.pause(pause),
            Event::Text(id, more) => self.transcript.append(&id, &more),
            Event::Concerns { request, call } => self.transcript.link(&request, call),
            Event::Granted(grant) => self.unsaved.grants.push(grant),
            Event::Todos(todos) => self.unsaved.todos = Some(todos),
            Event::Context(context) => self.unsaved.context = Some(context),
            Event::Usage(usage) => (self.unsaved.usage, self.has_usage) = (Some(usage), true),
            Event::Limit(limit) => self.hear_limit(limit),
            Event::Model(to) => {
                let from = self.options.model.replace(to.clone());
                self.unsaved.switches.push(Switch::Model { from, to });
            }
            Event::Access(to) => {
                let from = self.options.access;
                self.options.follow(to);
                self.unsaved.switches.push(Switch::Access { from, to });
            }
            Event::Progress(id, line) => self.transcript.add_progress(&id, line),
            Event::Steered(id) => {
                if let Some(prompt) = self.steering.remove(&id) {
                    let images = prompt.images.iter().map(ToString::to_string).collect();
                    self.transcript.put(ItemId(id), Item::Message { text: prompt.text.clone(), images });
                    self.unsaved.steered.push(prompt);
                }
            }
            Event::Reached { position, anchor } => {
                self.unsaved.reached = Some((position, anchor));
                return self.held.take().unwrap_or_default();
            }
        }
        Vec::new()
    }

    fn hear_limit(&mut self, limit: PlanLimit) {
        let agent = self.turn.thread.agent;
        if let Some(text) = limits::warning(agent, &limit, &self.limits) {
            self.transcript.put(ItemId(format!("respool: {} limit", limit.name)), Item::Notice { text });
        }
        self.limits.retain(|known| known.agent != agent || known.limit.name != limit.name);
        self.limits.push(AgentLimit { agent, limit: limit.clone(), heard_at: now() });
        self.unsaved.limits.push(limit);
    }

    pub fn control_for(&mut self, command: Command) -> Option<Control> {
        match command {
            Command::Stop => Some(Control::Stop),
            Command::Answer { request, answer } => {
                let (request, item) = self.transcript.answer(&request, &answer)?;
                if matches!(item, Item::Approval { format: Format::Plan, .. }) && answer.allows() {
                    self.options.approve_plan();
                    self.unsaved.switches.push(Switch::PlanApproved);
                }
                if let Some(asker) = self.asked.remove(&request) {
                    return asker.send(answer).ok().and(None);
                }
                self.writers.see(&request, item);
                Some(Control::Answer { request, answer })
            }
            Command::Ask { id, item, answer } => {
                self.transcript.put(id.clone(), item);
                self.asked.insert(id, answer);
                None
            }
            Command::Withdraw(id) => {
                self.asked.remove(&id).inspect(|_| self.transcript.withdraw(&id));
                None
            }
            Command::Steer { queued, images } => {
                let id = queued.turn_id.to_string();
                if self.steering.contains_key(&id) || self.transcript.has(&ItemId(id.clone())) {
                    return None;
                }
                let steer = Control::Steer { id: id.clone(), prompt: Prompt { text: queued.text.clone(), images } };
                self.steering.insert(id, queued);
                let Some(held) = &mut self.held else { return Some(steer) };
                held.push(steer);
                None
            }
        }
    }
}
