use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::thread;
use std::time::SystemTime;

use parking_lot::Mutex;
use respool_agents::{Agent, AgentKind, Programs, Setup};
use tokio::runtime::Handle;

use crate::agents::Catalogs;
use crate::api::Notification;
use crate::data_directory::{DataDirectory, OpenError};
use crate::db::{self, Db, ThreadRow};
use crate::dispatch::Order;
use crate::folders::Folders;
use crate::housekeeping::Housekeeping;
use crate::ids::ThreadId;
use crate::jobs::Jobs;
use crate::tools;
use crate::turns::Turns;

/// Everything behind the API. Make one with [`Engine::open`], and use it through [`Engine::call`].
pub struct Engine {
    pub(crate) db: Db,
    pub(crate) data: DataDirectory,
    pub(crate) runtime: Handle,
    pub(crate) order: Order,
    pub(crate) folders: Folders,
    pub(crate) turns: Turns,
    pub(crate) housekeeping: Housekeeping,
    pub(crate) agents: Mutex<HashMap<ThreadId, Arc<dyn Agent>>>,
    pub(crate) programs: Programs,
    pub(crate) catalogs: Catalogs,
    pub(crate) tools: tools::Server,
    /// Those of slates' buttons, by the button's id.
    pub(crate) commands: Jobs,
    pub(crate) summaries: Jobs,
    pub(crate) listener: Arc<dyn Fn(Notification) + Send + Sync>,
    clock: AtomicI64,
}

impl Engine {
    /// Takes the data directory. `listener` is called from any thread, and must not block.
    ///
    /// Returns at once. Calls wait until whatever a crash interrupted has been put right.
    pub fn open(
        runtime: Handle,
        listener: impl Fn(Notification) + Send + Sync + 'static,
    ) -> Result<Arc<Self>, OpenError> {
        let data = DataDirectory::lock()?;
        let db = Db::open(&data.path)?;
        let latest_tick = db::ledger::latest_tick(&db.read()).map_err(|source| db.open_error(source))?;
        let programs = Programs::default();
        let commands = db::settings::agent_commands(&db.read()).map_err(|source| db.open_error(source))?;
        commands.into_iter().for_each(|(agent, command)| programs.set_command(agent, Some(command)));
        let (order, starting) = Order::held();
        let engine = Arc::new(Self {
            db,
            data,
            runtime,
            order,
            folders: Folders::default(),
            turns: Turns::default(),
            housekeeping: Housekeeping::default(),
            agents: Mutex::default(),
            programs,
            catalogs: Catalogs::default(),
            tools: tools::Server::default(),
            commands: Jobs::default(),
            summaries: Jobs::default(),
            listener: Arc::new(listener),
            clock: AtomicI64::new(latest_tick),
        });
        let background = engine.clone();
        let start = move || {
            if let Err(error) = background.settle_restores().and(background.close_interrupted_turns()) {
                tracing::error!("could not recover from the last run: {error}");
            }
            drop(starting);
            background.keep_house();
        };
        thread::Builder::new().name("housekeeping".into()).spawn(start).map_err(OpenError::Thread)?;
        Ok(engine)
    }

    /// Stops the running turns, saves them, and ends the agents. Call it from outside the async runtime.
    pub fn shut_down(&self) {
        self.housekeeping.stop();
        self.runtime.block_on(self.order.close());
        self.turns.stop_all();
        self.commands.stop_all();
        self.summaries.stop_all();
        let agents: Vec<_> = self.agents.lock().drain().map(|(_, agent)| agent).collect();
        let closing: Vec<_> =
            agents.into_iter().map(|agent| self.runtime.spawn(async move { agent.close().await })).collect();
        self.db.close();
        self.folders.rest_all();
        closing.into_iter().for_each(|agent| drop(self.runtime.block_on(agent)));
    }

    pub(crate) fn notify(&self, notification: Notification) {
        (self.listener)(notification);
    }

    pub(crate) fn notify_changed<'a>(&self, threads: impl IntoIterator<Item = &'a ThreadId>) {
        threads.into_iter().for_each(|thread| self.notify(Notification::ThreadChanged { thread_id: thread.clone() }));
    }

    /// A number greater than any before it. Unlike the time of day, it never steps back or repeats.
    /// The one just below it is never given out, and so stands for the moment before.
    pub(crate) fn tick(&self) -> i64 {
        self.clock.fetch_add(2, Ordering::SeqCst) + 2
    }

    pub(crate) fn agent(self: &Arc<Self>, thread: &ThreadRow) -> Arc<dyn Agent> {
        let create = || {
            let _runtime = self.runtime.enter();
            let tools = (thread.agent != AgentKind::Shell).then(|| self.tool_server(&thread.id)).transpose();
            let tools = tools.inspect_err(|error| tracing::error!("this agent goes without Respool's tools: {error}"));
            thread.agent.create(Setup { tools: tools.ok().flatten(), ..self.setup(&thread.id, &thread.folder) })
        };
        self.agents.lock().entry(thread.id.clone()).or_insert_with(create).clone()
    }

    pub(crate) fn setup(self: &Arc<Self>, thread: &ThreadId, folder: &str) -> Setup {
        let (engine, id) = (Arc::downgrade(self), thread.clone());
        Setup {
            thread_key: thread.to_string(),
            folder: folder.into(),
            programs: self.programs.clone(),
            tools: None,
            wake: Arc::new(move || engine.upgrade().iter().for_each(|engine| engine.offer_turn(&id))),
        }
    }
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
