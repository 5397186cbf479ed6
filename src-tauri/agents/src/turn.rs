//! What passes between the host and an agent for one turn.

use std::convert::Infallible;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::oneshot;
use ts_rs::TS;

use crate::{Access, AgentError, Anchor, Briefing, Item, ItemId, PlanLimit, Position, Usage};

#[derive(Default)]
pub struct TurnInput {
    /// `None` admits the [`Agent::wanted_turn`](crate::Agent::wanted_turn).
    pub prompt: Option<Prompt>,
    /// They can differ from one turn to the next.
    pub options: Options,
    /// `None` begins a new conversation, whatever the anchor.
    pub position: Option<Position>,
    /// Where the turn before this one ended.
    pub anchor: Option<Anchor>,
    /// The agent's plan as that turn left it.
    pub todos: Vec<Todo>,
    pub briefing: Briefing,
    /// The [`ProjectGrant::rule`]s that the user keeps for this agent in this project.
    pub grants: Vec<Value>,
}

/// What the user has allowed for good in a project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectGrant {
    /// In words, such as "edits to README.md".
    pub covers: String,
    /// Only its adapter reads it. It is stored, so its form never changes.
    pub rule: Value,
}

/// What the user typed or approved word for word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prompt {
    /// Blank only if there are images.
    pub text: String,
    pub images: Vec<Image>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub media_type: String,
    pub base64: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub access: Access,
    /// An id from the agent's [`Catalog`](crate::Catalog). `None` leaves the choice to the agent's own settings.
    pub model: Option<String>,
    pub effort: Option<String>,
    /// Whether [`Access::Full`] may ask about what the agent guards even in its own freest mode. Otherwise it denies.
    pub attended: bool,
    /// The access that the thread had when its agent went into plan mode by itself.
    pub before_plan: Option<Access>,
}

/// The host and the adapter each make these changes to their own copy, so that the two agree.
impl Options {
    /// The agent changed its mode by itself. See [`Event::Access`].
    pub fn follow(&mut self, access: Access) {
        if access != self.access {
            self.before_plan = (access == Access::Plan).then_some(self.access);
            self.access = access;
        }
    }

    /// Whether nobody is there to approve anything, also while a thread that has full access plans.
    pub(crate) fn never_asks(&self) -> bool {
        !self.attended && self.before_plan.unwrap_or(self.access) == Access::Full
    }

    /// Approving a plan is leave to carry it out.
    pub fn approve_plan(&mut self) {
        if self.access == Access::Plan {
            self.access = self.before_plan.take().unwrap_or(Access::Edit);
        }
    }
}

#[derive(Debug)]
pub enum Event {
    /// Adds an item to the turn, or replaces the one with this id.
    Item(ItemId, Item),
    /// Appends to an [`Item::Reply`], [`Item::Thinking`] or [`Item::Output`], by [`Item::append`].
    Text(ItemId, String),
    /// This [`Item::Approval`] is about this [`Item::Tool`], which can come later, or never.
    Concerns {
        request: ItemId,
        call: ItemId,
    },
    /// What an [`Answer::AllowInProject`] has allowed. The host keeps it for [`TurnInput::grants`].
    Granted(ProjectGrant),
    /// The conversation got this far. The host stores both at once, so that a crash keeps the turn's progress.
    ///
    /// Never sent before the agent has the prompt, since the host takes it to mean that the briefing arrived.
    Reached {
        position: Position,
        anchor: Anchor,
    },
    /// The agent took the [`Control::Steer`] with this id into the turn.
    Steered(String),
    /// The agent's whole plan.
    Todos(Vec<Todo>),
    Context(ContextUse),
    /// All that this turn has used so far.
    Usage(Usage),
    /// Where one limit of the user's plan stands. The host warns when it has got worse.
    Limit(PlanLimit),
    /// The agent goes on with another model, also in later turns. Holds an id that [`Options::model`] takes.
    Model(String),
    /// The agent goes on in another mode, also in later turns. The host calls [`Options::follow`].
    Access(Access),
    /// One line on what the built-in subagent behind this [`Item::Tool`] is doing.
    Progress(ItemId, String),
    /// Where the agent keeps the notes that it shares with its other sessions. Comes before any call writes there.
    MemoryFolder(PathBuf),
    /// A tool is about to run, and waits. Until an agent sends this, steps end at its tools' items.
    Pause(Pause),
}

/// The host takes a checkpoint, then drops this to let the tool run.
#[derive(Debug)]
pub struct Pause {
    /// The tool's name and the summary of its call.
    pub call: String,
    /// What an edit tool is about to change, absolute or from the thread's folder.
    pub files: Vec<PathBuf>,
    pub reach: Reach,
    /// The [`Item::Tool`] of the same call, which can come before or after this. The call has ended once that item
    /// has another state than running. With `None`, or if the item never ends, only the turn's end says so.
    pub item: Option<ItemId>,
    pub resume: oneshot::Sender<Infallible>,
}

/// Which files a tool call can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It reads, searches, fetches, plans or asks.
    Nothing,
    /// It is an edit tool, and [`Pause::files`] holds every file that it changes.
    NamedFiles,
    /// It is a command, an MCP tool, a subagent, or a tool that is not known.
    Anything,
}

impl Reach {
    /// For an edit tool. One whose files could not be read may change any.
    pub(crate) fn of_edit<T>(files: &[T]) -> Self {
        if files.is_empty() { Self::Anything } else { Self::NamedFiles }
    }
}

/// A step of the plan that an agent keeps for itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Todo {
    pub text: String,
    pub state: TodoState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum TodoState {
    Pending,
    Active,
    Done,
}

/// How full the model's context is, in tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ContextUse {
    pub used: u64,
    pub limit: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    Stop,
    /// The user's answer to a pending [`Item::Approval`] or [`Item::Questions`]. The host has marked the item.
    Answer {
        request: ItemId,
        answer: Answer,
    },
    /// A message for the running turn. Unless [`Event::Steered`] follows, the host gives it a turn of its own later.
    Steer {
        id: String,
        prompt: Prompt,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Allow,
    /// Only for an approval that offers it.
    AllowAlways,
    /// The same, for the whole project.
    AllowInProject,
    /// Holds what the user wants the agent to know. For questions, this skips them.
    Deny(Option<String>),
    /// For each question, the labels picked or the words typed.
    Chosen(Vec<Vec<String>>),
}

impl Answer {
    pub fn allows(&self) -> bool {
        matches!(self, Self::Allow | Self::AllowAlways | Self::AllowInProject)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Completed,
    Stopped,
    /// Holds the cause and the way out.
    Failed(String),
    /// It failed on a limit of the user's plan, credit or rate, so another agent could go on. Holds the same.
    Limited(String),
}

impl From<AgentError> for Outcome {
    fn from(error: AgentError) -> Self {
        Self::Failed(error.0)
    }
}
