//! Agents whose programs are started while the user types, and wait for the prompt.

use std::collections::VecDeque;
use std::sync::Arc;

use respool_agents::{Agent, AgentKind, Configuration, Options, TurnInput};

use super::{Agents, JobKind, Turns};
use crate::db::{self, ThreadRow};
use crate::model::{Cancel, Result, ThreadId};

/// Each holds from 100 to 600 MB.
const MOST_WAITING: usize = 2;

pub struct Waiting {
    id: ThreadId,
    agent: AgentKind,
    /// Set if its thread is yet to be made: the folder that it is for.
    spare_in: Option<String>,
    /// As they were just before its program started.
    surroundings: Surroundings,
}

/// What a program learns as it starts. Once they differ, it would not answer as one that is started at Send.
#[derive(PartialEq)]
struct Surroundings {
    head: Option<String>,
    configuration: Configuration,
}

impl Surroundings {
    fn read(agent: AgentKind, folder: &str) -> Self {
        let folder = folder.as_ref();
        Self { head: respool_checkpoints::head(folder), configuration: Configuration::read(agent, folder) }
    }
}

impl Waiting {
    fn is_spare_for(&self, agent: AgentKind, folder: &str) -> bool {
        self.agent == agent && self.spare_in.as_deref() == Some(folder)
    }
}

impl Turns {
    /// Starts the thread's agent for its next prompt, if that would run at once.
    pub fn warm(&self, thread: &ThreadId) -> Result<()> {
        let ThreadRow { agent, folder, .. } = self.db.thread(thread)?;
        // Asked again under the lock. Asking now spares reading the agent's files where nothing would start.
        if !self.may_warm(agent, &folder)? {
            return Ok(());
        }
        let surroundings = Surroundings::read(agent, &folder);
        // Held throughout, so that no turn begins before the agent knows of this.
        let running = self.running.lock();
        let thread = self.db.thread(thread)?;
        let is_busy = running.contains_key(&thread.id) || self.jobs.is_running(&thread.id, JobKind::Summary);
        if is_busy || thread.is_working() || thread.setup.is_some() || !self.may_warm(thread.agent, &thread.folder)? {
            return Ok(());
        }
        let tip = thread.tip.as_ref().map(|tip| self.db.read(|db| db::turns::get_even_if_cut(db, &thread, tip)));
        let input = TurnInput {
            options: thread.options.clone(),
            position: thread.position.clone(),
            anchor: tip.transpose()?.and_then(|tip| tip.anchor),
            ..TurnInput::default()
        };
        self.agents.warm(&thread, input, surroundings);
        Ok(())
    }

    /// Starts an agent for a thread that is yet to be made, and returns whether it may be.
    pub fn warm_spare(&self, agent: AgentKind, folder: &str, options: Options) -> Result<bool> {
        // A worktree gives its agents variables of its own.
        let is_worktree = self.db.read(db::folders::worktrees)?.iter().any(|(path, _)| path == folder);
        let may = !is_worktree && self.may_warm(agent, folder)?;
        if may {
            self.agents.warm_spare(agent, folder, TurnInput { options, ..TurnInput::default() });
        }
        Ok(may)
    }

    /// Starting an agent runs the folder's hooks. Typing alone is no permission for that in a new project, and what
    /// they wrote during another thread's turn would count as that turn's.
    fn may_warm(&self, agent: AgentKind, folder: &str) -> Result<bool> {
        self.db.read(|db| -> Result<_> {
            Ok(agent != AgentKind::Shell
                && db::grants::has_prompted(db, folder, agent)?
                && !db::threads::sharing(db, folder)?.iter().any(ThreadRow::has_running_turn))
        })
    }
}

impl Agents {
    /// The id that a new thread takes to get the spare for this agent and folder, if there is one.
    pub fn take_spare(&self, agent: AgentKind, folder: &str) -> Option<ThreadId> {
        let mut waiting = self.waiting.lock();
        let spare = waiting.iter_mut().find(|spare| spare.is_spare_for(agent, folder))?;
        spare.spare_in = None;
        Some(spare.id.clone())
    }

    /// Stops the waiting programs that are `unwanted`, by their thread and agent.
    pub fn stop_waiting(&self, unwanted: impl Fn(&ThreadId, AgentKind) -> bool) {
        self.waiting.lock().retain(|waiting| {
            let goes = unwanted(&waiting.id, waiting.agent);
            if goes {
                self.dismiss(waiting);
            }
            !goes
        });
    }

    /// Lets a start that is under way finish, so that the turn gets that program, and its opening checkpoint has what
    /// the start's hooks wrote. If this is cancelled, the start is given up.
    pub(super) fn claim(&self, thread: &ThreadRow, cancel: &Cancel) {
        let claimed = take(&mut self.waiting.lock(), &thread.id);
        if let Some(claimed) = claimed.filter(|it| it.surroundings != Surroundings::read(thread.agent, &thread.folder))
        {
            self.dismiss(&claimed);
        }
        let Some(agent) = self.live(&thread.id) else { return };
        if self.runtime.block_on(cancel.run_until_cancelled(agent.warmed())).is_none() {
            let _runtime = self.runtime.enter();
            agent.stop_waiting();
        }
    }

    fn warm(&self, thread: &ThreadRow, input: TurnInput, surroundings: Surroundings) {
        let newest = Waiting { id: thread.id.clone(), agent: thread.agent, spare_in: None, surroundings };
        self.start(&mut self.waiting.lock(), self.of(thread), newest, input);
    }

    fn warm_spare(&self, agent: AgentKind, folder: &str, input: TurnInput) {
        let (surroundings, mut waiting) = (Surroundings::read(agent, folder), self.waiting.lock());
        let spare = waiting.iter().find(|spare| spare.is_spare_for(agent, folder));
        let id = spare.map_or_else(ThreadId::random, |spare| spare.id.clone());
        let live = self.live_or_new(&id, agent, || self.setup(&id, folder));
        self.start(&mut waiting, live, Waiting { id, agent, spare_in: Some(folder.into()), surroundings }, input);
    }

    /// Also lets go of those that no longer wait, and of the oldest if there are too many.
    fn start(&self, waiting: &mut VecDeque<Waiting>, agent: Arc<dyn Agent>, newest: Waiting, input: TurnInput) {
        let _runtime = self.runtime.enter();
        if take(waiting, &newest.id).is_some_and(|earlier| earlier.surroundings != newest.surroundings) {
            agent.clone().stop_waiting();
        }
        agent.warm(input);
        for one in std::mem::take(waiting).into_iter().chain([newest]).rev() {
            if waiting.len() < MOST_WAITING && self.live(&one.id).is_some_and(|agent| agent.is_waiting()) {
                waiting.push_front(one);
            } else {
                self.dismiss(&one);
            }
        }
    }

    fn dismiss(&self, Waiting { id, spare_in, .. }: &Waiting) {
        let _runtime = self.runtime.enter();
        let agent = if spare_in.is_some() { self.live.lock().remove(id) } else { self.live(id) };
        agent.into_iter().for_each(|agent| agent.stop_waiting());
    }
}

fn take(waiting: &mut VecDeque<Waiting>, thread: &ThreadId) -> Option<Waiting> {
    waiting.remove(waiting.iter().position(|one| one.id == *thread)?)
}
