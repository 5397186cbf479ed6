//! Wires the owners together, starts them, and shuts them down.
//!
//! Locks are taken in this order:
//!
//! 1. A folder's lock. A main folder's comes before its worktree's.
//! 2. The lock that pauses pruning.
//! 3. The lock on the ending turns, the one on the running turns, then those of `Agents`.
//! 4. A store's locks.
//! 5. The database's writer.
//!
//! None is held while waiting for a hook, for git or for an agent's turn. The exception is a folder's lock while git
//! moves that folder's files, and Stop can end that wait.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use respool_agents::{Programs, environment};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::runtime::Handle;

use crate::api::{Api, Effect, Handlers, Order};
use crate::attempts::Attempts;
use crate::back::Back;
use crate::bisect::Bisects;
use crate::changes::Commits;
use crate::db::{self, DataDirectory, Db};
use crate::folders::Folders;
use crate::history::TimeMachine;
use crate::housekeeping::{Housekeeping, Schedule};
use crate::ledger::Clock;
use crate::model::{Cancel, Event, Events, NamedThread, Notification, OpenError, Result};
use crate::processes::{Processes, Watch};
use crate::projects::Projects;
use crate::repository::GitSteps;
use crate::settings::{AgentSettings, Preferences};
use crate::ship::Ship;
use crate::slate::Slates;
use crate::terminals::Terminals;
use crate::threads::Threads;
use crate::tools::{self, Tools};
use crate::turns::{Agents, JobKind, Jobs, Turns};
use crate::viewer::Viewer;
use crate::worktrees::Worktrees;

/// From the start of quitting: when the calls that are still under way are cancelled, when they and the turns are no
/// longer waited for, and when nothing is. Whatever is cut short then is put right at the next start.
const QUIT_CANCELS: Duration = Duration::from_secs(1);
const QUIT_STOPS_WAITING: Duration = Duration::from_millis(4200);
const QUIT_RETURNS: Duration = Duration::from_millis(4600);
const POLL: Duration = Duration::from_millis(5);

/// Everything behind the API. Make one with [`Engine::open`], and use it through [`Engine::call`].
pub struct Engine {
    owners: Arc<Owners>,
    api: Api,
    schedule: Arc<Schedule>,
    _tools: Arc<Tools>,
    _data: DataDirectory,
}

pub struct Activity {
    /// Whether a call that changes something, such as a rewind, is under way.
    pub has_calls: bool,
    /// Those with a turn, a job or background work.
    pub threads: Vec<NamedThread>,
    /// How many terminals have a program.
    pub terminals: usize,
}

/// The floors below the features.
pub(crate) struct Owners {
    pub events: Events,
    pub quitting: Cancel,
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub turns: Arc<Turns>,
}

impl Engine {
    /// Takes the data directory. `listener` is called from any thread, and must not block.
    ///
    /// Returns at once. Calls wait until whatever a crash interrupted has been put right.
    pub fn open(
        runtime: Handle,
        listener: impl Fn(Notification) + Send + Sync + 'static,
    ) -> Result<Arc<Self>, OpenError> {
        let data = DataDirectory::lock(db::data_directory()?)?;
        let owners = Arc::new(Owners::new(data.path.clone(), runtime.clone())?);
        runtime.spawn(owners.quitting.clone().run_until_cancelled_owned(environment::read()));
        let (handlers, tools) = owners.features();
        let (order, schedule) = (Arc::new(Order::new(runtime, owners.quitting.clone())), Arc::new(Schedule::default()));

        let server = tools::Server::new(&tools);
        owners.agents.offer_tools(move |thread| server.for_thread(thread));
        let (due, calls, turns) = (schedule.clone(), order.clone(), Arc::downgrade(&owners.turns));
        owners.events.listen(move |event| match event {
            Event::Notification(notification) => listener(notification.clone()),
            Event::AgentWantsTurn(thread) => {
                let (turns, thread) = (turns.clone(), thread.clone());
                // In the thread's line, so that it does not begin in the middle of a rewind. It runs unawaited.
                drop(calls.run(thread.to_string(), Effect::Writes, move |_| {
                    let offered = turns.upgrade().map_or(Ok(()), |turns| turns.offer_turn(&thread));
                    offered.inspect_err(|error| tracing::error!("no turn for the agent: {error}"))
                }));
            }
            Event::LateProgress(thread, call, line) => {
                let (turns, (thread, call, line)) = (turns.clone(), (thread.clone(), call.clone(), line.clone()));
                // In the thread's line, which keeps them in order.
                drop(calls.run(thread.to_string(), Effect::Writes, move |_| {
                    let added = turns.upgrade().map_or(Ok(()), |turns| turns.add_late_progress(thread, call, line));
                    added.inspect_err(|error| tracing::warn!("a subagent's progress was not saved: {error}"))
                }));
            }
            _ => due.hear(event),
        });

        let (processes, terminals) = (handlers.processes.clone(), handlers.terminals.clone());
        let watch = Watch { processes, terminals, events: owners.events.clone(), quitting: owners.quitting.clone() };
        watch.start().map_err(OpenError::Thread)?;
        let background = (owners.clone(), order.clone(), handlers.housekeeping.clone(), schedule.clone());
        let projects = handlers.projects.clone();
        let start = move || {
            let (owners, order, housekeeping, schedule) = background;
            if let Err(error) = owners.folders.settle_all().and(owners.turns.recover()).and(projects.recover()) {
                tracing::error!("could not recover from the last run: {error}");
            }
            order.open();
            housekeeping.keep_running(&schedule);
        };
        thread::Builder::new().name("housekeeping".into()).spawn(start).map_err(OpenError::Thread)?;
        Ok(Arc::new(Self {
            owners,
            api: Api { handlers: Arc::new(handlers), order },
            schedule,
            _tools: tools,
            _data: data,
        }))
    }

    /// The call takes its place in line at once, and runs to its end even if the future is dropped.
    pub fn call(&self, method: &str, params: Box<RawValue>) -> impl Future<Output = Result<Value>> + use<> {
        self.api.call(method, params)
    }

    /// What quitting now would cut short. Call it from outside the async runtime.
    pub fn activity(&self) -> Result<Activity> {
        // In this order, since a call can start a turn.
        let has_calls = self.api.order.is_writing();
        let Handlers { threads, terminals, .. } = &*self.api.handlers;
        Ok(Activity { has_calls, threads: threads.busy()?, terminals: terminals.count_live() })
    }

    /// Whether a thread's agent started this process. Call it from outside the async runtime.
    pub fn is_an_agents(&self, process: i32) -> Result<bool> {
        self.api.handlers.processes.is_an_agents(process)
    }

    /// Stops all work, saves it, and ends the agents, within five seconds. Call it from outside the async runtime.
    pub fn shut_down(&self) {
        let (began, Owners { quitting, db, folders, agents, jobs, turns, .. }) = (Instant::now(), &*self.owners);
        self.schedule.stop();
        self.api.order.close();
        turns.stop_all();
        jobs.stop(|_, kind| *kind != JobKind::Commit);
        self.api.handlers.terminals.hang_up_all();
        self.api.order.wait(began + QUIT_CANCELS);
        quitting.cancel();
        self.api.order.wait(began + QUIT_STOPS_WAITING);
        turns.wait(began + QUIT_STOPS_WAITING);
        jobs.wait(began + QUIT_STOPS_WAITING);

        let (db, folders, turns) = (db.clone(), folders.clone(), turns.clone());
        let saving = thread::spawn(move || {
            if let Err(error) = turns.mark_subagents_stopped() {
                tracing::warn!("could not save that the subagents have stopped: {error}");
            }
            db.close();
            // A first checkpoint that was cancelled removes what it had written.
            while folders.is_warming_up() {
                thread::sleep(POLL);
            }
            folders.rest_all();
        });
        agents.close_all(began + QUIT_RETURNS);
        while !saving.is_finished() && began.elapsed() < QUIT_RETURNS {
            thread::sleep(POLL);
        }
    }
}

impl Owners {
    /// `data` must have its symlinks resolved.
    pub fn new(data: PathBuf, runtime: Handle) -> Result<Self, OpenError> {
        let (events, quitting) = (Events::default(), Cancel::new());
        let db = Arc::new(Db::open(&data, events.clone())?);
        let clock = Arc::new(db.read_at_start(Clock::resume)?);
        let folders =
            Arc::new(Folders::new(db.clone(), clock.clone(), events.clone(), runtime.clone(), data, quitting.clone()));
        let programs = Programs::default();
        for (agent, command) in db.read_at_start(db::settings::agent_commands)? {
            programs.set_command(agent, Some(command));
        }
        let (agents, jobs) =
            (Arc::new(Agents::new(programs, runtime, events.clone())), Arc::new(Jobs::new(quitting.clone())));
        let turns = Arc::new(Turns::new(
            db.clone(),
            clock.clone(),
            folders.clone(),
            agents.clone(),
            jobs.clone(),
            events.clone(),
        ));
        Ok(Self { events, quitting, db, clock, folders, agents, jobs, turns })
    }

    /// Gives each feature the owners that it needs, and no other.
    pub fn features(&self) -> (Handlers, Arc<Tools>) {
        /// `Type { a, b; c: value }`, where `a` and `b` are shared from the variables of those names.
        macro_rules! with {
            ($name:ident { $($owner:ident),* $(; $field:ident: $value:expr)* }) => {
                $name { $($owner: $owner.clone(),)* $($field: $value,)* }
            };
        }
        let Self { events, db, clock, folders, agents, jobs, turns, .. } = self;
        let worktrees = Arc::new(with!(Worktrees { db, clock, folders }));
        let runtime = &agents.runtime;
        let terminals = Arc::new(with!(Terminals { db, folders, events, runtime; open: Default::default() }));
        let projects = Arc::new(with!(Projects { db, folders, jobs, turns, terminals }));
        let threads =
            Arc::new(with!(Threads { db, clock, folders, agents, jobs, worktrees, turns, projects, terminals }));
        let time_machine = Arc::new(with!(TimeMachine { db, folders }));
        let back = Arc::new(with!(Back { db, clock, folders, agents, jobs, threads }));
        let slates = Arc::new(with!(Slates { db, folders, agents, jobs, turns, events }));
        let tools = Arc::new(with!(Tools { db, agents, jobs, turns, threads, slates, time_machine, back }));
        let steps = Arc::new(
            with!(GitSteps { db, folders, jobs, events, runtime; running: Default::default(); ended: Default::default() }),
        );
        let handlers = Handlers {
            agents: with!(AgentSettings { db, folders, agents; catalogs: Default::default() }),
            attempts: with!(Attempts { db, folders, agents, jobs, turns, worktrees, threads, time_machine, back }),
            bisects: with!(Bisects { db, folders, agents, jobs, events; latest: Default::default() }),
            commits: with!(Commits { db, clock, folders, steps, events }),
            ship: with!(Ship { db, clock, folders, agents, jobs, steps }),
            housekeeping: Arc::new(Housekeeping::new(db.clone(), folders.clone(), events.clone())),
            preferences: with!(Preferences { db, folders, turns }),
            processes: Arc::new(with!(Processes { db, agents })),
            viewer: with!(Viewer { db, folders }),
            turns: turns.clone(),
            projects,
            steps,
            terminals,
            back,
            slates,
            threads,
            time_machine,
            worktrees,
        };
        (handlers, tools)
    }
}
