//! The live agents, one for each thread that has needed one. Blocking code reaches the async runtime through here.

use std::cell::LazyCell;
use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use respool_agents::{
    Agent, AgentError, AgentKind, Anchor, Control, Item, Leftover, Outcome, Position, Programs, Setup, Survey,
    ToolServer, TurnInput,
};
use tokio::runtime::Handle;
use tokio::sync::mpsc::unbounded_channel;

use super::waiting::Waiting;
use crate::db::ThreadRow;
use crate::model::{ApiError, Cancel, Event, Events, Result, ThreadId, variables_in};

type ToolServers = Box<dyn Fn(&ThreadId) -> io::Result<ToolServer> + Send + Sync>;

pub struct Agents {
    pub programs: Programs,
    pub runtime: Handle,
    events: Events,
    pub(super) live: Mutex<HashMap<ThreadId, Arc<dyn Agent>>>,
    /// Oldest first. It is locked before `live`.
    pub(super) waiting: Mutex<VecDeque<Waiting>>,
    tool_servers: OnceLock<ToolServers>,
}

impl Agents {
    pub fn new(programs: Programs, runtime: Handle, events: Events) -> Self {
        Self {
            programs,
            runtime,
            events,
            live: Mutex::default(),
            waiting: Mutex::default(),
            tool_servers: OnceLock::new(),
        }
    }

    /// Says what each agent is to start to reach Respool's tools. `server` is called within the runtime.
    pub fn offer_tools(&self, server: impl Fn(&ThreadId) -> io::Result<ToolServer> + Send + Sync + 'static) {
        self.tool_servers.get_or_init(|| Box::new(server));
    }

    pub fn of(&self, thread: &ThreadRow) -> Arc<dyn Agent> {
        self.live_or_new(&thread.id, thread.agent, || self.setup_for(thread))
    }

    pub(super) fn live_or_new(&self, id: &ThreadId, agent: AgentKind, setup: impl FnOnce() -> Setup) -> Arc<dyn Agent> {
        let create = || {
            let _runtime = self.runtime.enter();
            let server = self.tool_servers.get().filter(|_| agent != AgentKind::Shell);
            let tools = server.map(|server| server(id)).transpose();
            let tools = tools.inspect_err(|error| tracing::error!("this agent goes without Respool's tools: {error}"));
            agent.create(Setup { tools: tools.ok().flatten(), ..setup() })
        };
        self.live.lock().entry(id.clone()).or_insert_with(create).clone()
    }

    /// `None` if the thread has needed no agent since Respool started.
    pub fn live(&self, thread: &ThreadId) -> Option<Arc<dyn Agent>> {
        self.live.lock().get(thread).cloned()
    }

    pub fn setup_for(&self, thread: &ThreadRow) -> Setup {
        Setup { variables: variables_in(thread.worktree.as_ref()), ..self.setup(&thread.id, &thread.folder) }
    }

    pub fn setup(&self, thread: &ThreadId, folder: &str) -> Setup {
        let (events, id) = (self.events.clone(), thread.clone());
        let (late, of) = (events.clone(), id.clone());
        Setup {
            late_progress: Arc::new(move |call, line| late.send(Event::LateProgress(of.clone(), call, line))),
            thread_key: thread.to_string(),
            folder: folder.into(),
            programs: self.programs.clone(),
            tools: None,
            variables: Vec::new(),
            wake: Arc::new(move || events.send(Event::AgentWantsTurn(id.clone()))),
        }
    }

    /// Waits for an agent's program, unless it is cancelled first, which ends that program.
    pub fn wait<T>(&self, cancel: &Cancel, work: impl Future<Output = Result<T, AgentError>>) -> Result<T> {
        Ok(self.runtime.block_on(cancel.run_until_cancelled(work)).ok_or_else(ApiError::stopped)??)
    }

    /// A copy of the conversation up to `anchor`. `None` begins a new one.
    pub fn cut(&self, agent: &dyn Agent, anchor: Option<&Anchor>, cancel: &Cancel) -> Result<Option<Position>> {
        anchor.map_or(Ok(None), |anchor| self.wait(cancel, agent.cut(anchor)))
    }

    /// Runs one turn that nobody watches, and closes the agent. `watch` is shown the items as they grow.
    pub fn run_alone(
        &self,
        agent: &dyn Agent,
        input: TurnInput,
        cancel: &Cancel,
        watch: impl FnMut(&[Item]),
    ) -> (Outcome, Vec<Item>) {
        let (stop, stops) = unbounded_channel();
        let stopping = async {
            cancel.cancelled().await;
            let _ = stop.send(Control::Stop);
            std::future::pending().await
        };
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                never = stopping => never,
                ended = respool_agents::run_alone(agent, input, stops, watch) => ended,
            }
        })
    }

    pub fn background_work(&self, thread: &ThreadRow) -> Vec<String> {
        self.runtime.block_on(self.of(thread).background_work())
    }

    pub fn end_background_work(&self, thread: &ThreadRow) -> Result<(), AgentError> {
        self.ending(self.of(thread).end_background_work())
    }

    pub fn subagents(&self, thread: &ThreadId) -> Vec<String> {
        self.live(thread).map(|agent| agent.subagents()).unwrap_or_default()
    }

    pub fn leftovers(&self, thread: &ThreadRow) -> Result<Vec<Leftover>> {
        Ok(self.of(thread).leftovers(&survey()?))
    }

    pub fn end_leftovers(&self, thread: &ThreadRow, leftovers: Vec<Leftover>) -> Result<(), AgentError> {
        self.ending(self.of(thread).end_leftovers(leftovers))
    }

    /// Ends the subagents with it, and spares the processes that can do without it.
    pub fn end_program(&self, thread: &ThreadRow) -> Result<(), AgentError> {
        let leftovers = self.leftovers(thread).map_err(|error| AgentError(error.message))?;
        self.ending(self.of(thread).end_program(leftovers))
    }

    fn ending<T>(&self, work: impl Future<Output = T>) -> T {
        let ended = self.runtime.block_on(work);
        self.events.send(Event::ProcessesStirred);
        ended
    }

    /// Tells whether a thread has any. One look at the process table spares asking hundreds of idle threads.
    pub fn background_work_check(&self) -> impl Fn(&ThreadRow) -> bool {
        let with_processes = LazyCell::new(|| self.runtime.block_on(respool_agents::threads_with_processes()));
        move |thread| {
            (self.live(&thread.id).is_some() || with_processes.contains(&thread.id.to_string()))
                && !self.background_work(thread).is_empty()
        }
    }

    /// Whether the agent's program holds one conversation only, and so ends with it.
    pub fn ends_with_conversation(&self, thread: &ThreadRow) -> bool {
        self.of(thread).cutting(thread.position.as_ref(), None).ends_background_work
    }

    pub fn leave_conversation(&self, thread: &ThreadRow, keeps_processes: bool) {
        if !keeps_processes {
            self.ending(self.of(thread).leave_conversation());
        } else if self.ends_with_conversation(thread)
            && let Err(error) = self.end_program(thread)
        {
            tracing::warn!("an agent's program was left running: {error}");
        }
    }

    /// The thread's next use of an agent makes a new one.
    pub fn close(&self, thread: &ThreadId) {
        let agent = self.live.lock().remove(thread);
        agent.inspect(|agent| self.runtime.block_on(agent.close()));
    }

    /// One that is not closed by the deadline is ended by the keeper of its processes, once Respool has gone.
    pub fn close_all(&self, deadline: Instant) {
        let close = |(_, agent): (_, Arc<dyn Agent>)| self.runtime.spawn(async move { agent.close().await });
        let closing: Vec<_> = self.live.lock().drain().map(close).collect();
        self.runtime.block_on(async {
            for agent in closing {
                let _ = tokio::time::timeout_at(deadline.into(), agent).await;
            }
        });
    }
}

pub fn survey() -> Result<Survey> {
    Survey::take().map_err(|error| AgentError(format!("could not list the processes ({error}); try again")).into())
}
