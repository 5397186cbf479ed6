//! Who may be changing the folder at each moment of a turn, and so when a checkpoint is due.
//!
//! A change that is made while no call of the agent's runs, or to another file than the one that an edit tool named,
//! is the user's. One that is made while a command runs counts as the turn's.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use respool_agents::{AgentKind, ApprovalState, Item, ItemId, Pause, Reach, ToolState};

/// What the agent may have changed over some stretch of time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Writes {
    /// Absolute, or from the thread's folder. With none, it changed nothing.
    Only(Vec<PathBuf>),
    Anything,
}

impl Writes {
    pub const NOTHING: Self = Self::Only(Vec::new());

    fn add(&mut self, other: &Self) {
        match (self, other) {
            (Self::Only(files), Self::Only(more)) => files.extend(more.iter().cloned()),
            (this, _) => *this = Self::Anything,
        }
    }
}

/// The time since the last checkpoint.
pub struct Stretch {
    /// The call that its changes are put down to.
    pub call: String,
    pub item: Option<ItemId>,
    pub writes: Writes,
}

/// How soon a checkpoint must be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    No,
    /// The last call has ended, and the next will wait for a checkpoint.
    Soon,
    Now,
}

pub struct Writers {
    agent: AgentKind,
    has_paused: bool,
    stretch: Stretch,
    /// The calls that can change files, and that run. `None` stands for those that never say when they end.
    running: HashMap<Option<ItemId>, Writes>,
    /// The files that each of them named.
    named: HashMap<Option<ItemId>, Vec<PathBuf>>,
    /// The approvals that are pending. Each keeps one of the calls from running.
    waiting: HashSet<ItemId>,
    due: Due,
    /// The calls that wait for the checkpoint.
    paused: Vec<Pause>,
}

impl Writers {
    pub fn new(agent: AgentKind) -> Self {
        // Shell has no calls: the whole turn is one command.
        let writes = if agent == AgentKind::Shell { Writes::Anything } else { Writes::NOTHING };
        let (running, named, waiting, paused) = Default::default();
        Self {
            agent,
            has_paused: false,
            stretch: Stretch { call: String::new(), item: None, writes },
            running,
            named,
            waiting,
            due: Due::No,
            paused,
        }
    }

    pub fn pause(&mut self, pause: Pause) {
        self.has_paused = true;
        let writes = match pause.reach {
            // No file changes, so the call goes on at once.
            Reach::Nothing => return,
            Reach::NamedFiles => Writes::Only(pause.files.clone()),
            Reach::Anything => Writes::Anything,
        };
        if pause.resume.is_closed() {
            // It does not wait, so it may have done its work before the checkpoint is taken.
            self.stretch.writes.add(&writes);
        }
        // A subagent's call that has no item of its own lies within the call that started the subagent.
        if pause.item.is_some() || !self.running.values().any(|running| *running == Writes::Anything) {
            self.running.entry(pause.item.clone()).or_insert(Writes::NOTHING).add(&writes);
        }
        self.named.entry(pause.item.clone()).or_default().extend(pause.files.iter().cloned());
        self.due = Due::Now;
        self.paused.push(pause);
    }

    pub fn see(&mut self, id: &ItemId, item: &Item) {
        match item {
            Item::Tool { name, summary, state, .. } if self.goes_by_items() => {
                // The report can come after the work, so only a call's end tells its changes from later ones.
                self.stretch =
                    Stretch { call: format!("{name} {summary}"), item: Some(id.clone()), writes: Writes::Anything };
                if *state == ToolState::Running {
                    self.running.insert(Some(id.clone()), Writes::Anything);
                } else {
                    self.running.remove(&Some(id.clone()));
                    self.due = Due::Now;
                }
            }
            Item::Tool { state, .. } if *state != ToolState::Running => {
                self.named.remove(&Some(id.clone()));
                if self.running.remove(&Some(id.clone())).is_some() {
                    self.due = self.due.max(if self.running.is_empty() { Due::Soon } else { Due::Now });
                }
            }
            Item::Approval { state, .. } => {
                let is_pending = *state == ApprovalState::Pending;
                let has_changed = if is_pending { self.waiting.insert(id.clone()) } else { self.waiting.remove(id) };
                if has_changed && !self.running.is_empty() {
                    self.due = Due::Now;
                }
            }
            _ => {}
        }
    }

    /// The files that a call which has not ended may still write.
    pub fn named_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.named.values().flatten()
    }

    pub fn due(&self) -> Due {
        self.due
    }

    /// Whether a command is about to run, or has run since the last checkpoint.
    pub fn has_command(&self) -> bool {
        self.stretch.writes == Writes::Anything || self.paused.iter().any(|pause| pause.reach == Reach::Anything)
    }

    /// What the calls that have begun can write from here on.
    pub fn ongoing(&self) -> Writes {
        let mut writes = Writes::NOTHING;
        if self.running.len() > self.waiting.len() {
            self.running.values().for_each(|running| writes.add(running));
        }
        writes
    }

    /// For a checkpoint that is taken now: the stretch that it ends, and the calls that go on once they are dropped.
    /// `in_background` says whether work that the turn left running can write from here on.
    pub fn end_stretch(&mut self, in_background: bool) -> (Stretch, Vec<Pause>) {
        let writes = if in_background { Writes::Anything } else { self.ongoing() };
        let Stretch { call, item, .. } = &self.stretch;
        let (call, item) = self.paused.last().map_or((call, item), |pause| (&pause.call, &pause.item));
        let next = Stretch { call: call.clone(), item: item.clone(), writes };
        self.due = Due::No;
        (std::mem::replace(&mut self.stretch, next), std::mem::take(&mut self.paused))
    }

    /// For a stretch that got no checkpoint, and so runs on into the next.
    pub fn take_back(&mut self, stretch: &Stretch) {
        self.stretch.writes.add(&stretch.writes);
    }

    /// All since the last checkpoint, for the turn's end.
    pub fn last_stretch(&self) -> Stretch {
        let mut writes = self.stretch.writes.clone();
        writes.add(&Writes::Only(self.paused.iter().flat_map(|pause| pause.files.clone()).collect()));
        if self.has_command() {
            writes = Writes::Anything;
        }
        Stretch { call: self.stretch.call.clone(), item: self.stretch.item.clone(), writes }
    }

    /// For a turn that a crash cut short, of which only the items are known.
    pub fn assume_running(&mut self) {
        self.stretch.writes = Writes::Anything;
    }

    /// Codex pauses through hooks, which its user can turn off.
    fn goes_by_items(&self) -> bool {
        !self.agent.facts().pauses_before_calls || (self.agent == AgentKind::Codex && !self.has_paused)
    }
}
