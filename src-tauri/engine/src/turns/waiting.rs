//! Agents whose programs are started while the user types, and wait for the prompt.

use std::collections::VecDeque;

use respool_agents::{AgentKind, Options, TurnInput};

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
}

impl Waiting {
    fn is_spare_for(&self, agent: AgentKind, folder: &str) -> bool {
        self.agent == agent && self.spare_in.as_deref() == Some(folder)
    }
}

impl Turns {
    /// Starts the thread's agent for its next prompt, if that would run at once.
    pub fn warm(&self, thread: &ThreadId) -> Result<()> {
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
        self.agents.warm(&thread, input);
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

    /// Starting an agent runs the folder's hooks, which typing alone is no leave for.
    fn may_warm(&self, agent: AgentKind, folder: &str) -> Result<bool> {
        Ok(agent != AgentKind::Shell && self.db.read(|db| db::grants::has_prompted(db, folder, agent))?)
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

    /// For when the agent's program is another from now on.
    pub fn stop_waiting(&self, agent: AgentKind) {
        self.waiting.lock().retain(|waiting| {
            let goes = waiting.agent == agent;
            if goes {
                self.dismiss(waiting);
            }
            !goes
        });
    }

    /// Lets a start that is under way finish, so that the turn gets that program, and its opening checkpoint has what
    /// the start's hooks wrote. If this is cancelled, the start is given up.
    pub(super) fn claim(&self, thread: &ThreadId, cancel: &Cancel) {
        self.waiting.lock().retain(|waiting| waiting.id != *thread);
        let Some(agent) = self.live(thread) else { return };
        if self.runtime.block_on(cancel.run_until_cancelled(agent.warmed())).is_none() {
            let _runtime = self.runtime.enter();
            agent.stop_waiting();
        }
    }

    fn warm(&self, thread: &ThreadRow, input: TurnInput) {
        let (mut waiting, _runtime) = (self.waiting.lock(), self.runtime.enter());
        self.of(thread).warm(input);
        self.admit(&mut waiting, Waiting { id: thread.id.clone(), agent: thread.agent, spare_in: None });
    }

    fn warm_spare(&self, agent: AgentKind, folder: &str, input: TurnInput) {
        let (mut waiting, _runtime) = (self.waiting.lock(), self.runtime.enter());
        let spare = waiting.iter().find(|spare| spare.is_spare_for(agent, folder));
        let id = spare.map_or_else(ThreadId::random, |spare| spare.id.clone());
        self.live_or_new(&id, agent, || self.setup(&id, folder)).warm(input);
        self.admit(&mut waiting, Waiting { id, agent, spare_in: Some(folder.into()) });
    }

    /// Lets go of those that no longer wait, and of the oldest if there are too many.
    fn admit(&self, waiting: &mut VecDeque<Waiting>, newest: Waiting) {
        let earlier = std::mem::take(waiting).into_iter().filter(|other| other.id != newest.id).collect::<Vec<_>>();
        for one in earlier.into_iter().chain([newest]).rev() {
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
