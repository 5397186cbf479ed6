//! Runs each turn from its start until it is saved. Also holds the queue, the slots that limit how many sub-threads
//! work at once, the running agents, and other jobs.

mod agent_events;
mod agents;
mod backups;
mod briefing;
mod finish;
mod jobs;
mod limits;
mod progress;
mod queue;
mod report;
mod requests;
mod run;
mod script;
mod start;
mod steps;
mod subagents;
mod transcript;
mod waiting;
mod writers;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, RwLock};
use respool_agents::{Answer, Image, Item, ItemId, Options};
use rusqlite::Connection;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

pub use self::agents::{Agents, survey};
pub use self::backups::read_whole;
pub use self::briefing::brief;
pub use self::jobs::{Job, JobKind, Jobs};
pub use self::script::Ran;
use crate::db::queue::NewPrompt;
use crate::db::{self, Db, ThreadRow};
use crate::folders::Folders;
use crate::ledger::Clock;
use crate::model::*;

/// How long Stop waits for a turn whose end could not be saved to try again.
const RETRY_PATIENCE: Duration = Duration::from_secs(2);
const MAX_PROMPT_ID_CHARS: usize = 200;

pub struct Turns {
    db: Arc<Db>,
    clock: Arc<Clock>,
    folders: Arc<Folders>,
    agents: Arc<Agents>,
    jobs: Arc<Jobs>,
    events: Events,
    /// Held across the transaction that starts or ends a turn, so that it always agrees with the database.
    running: Mutex<HashMap<ThreadId, Running>>,
    /// What each running turn goes by. Apart from `running`, so that a reader never waits for the disk.
    in_force: Mutex<HashMap<ThreadId, Options>>,
    /// Signalled when a turn has ended, and when one is to try its saving again.
    changed: Condvar,
    /// Shared by the turns that are saving their ends or counting their changes. It is locked before `running`.
    ending: RwLock<()>,
    /// Once set, no turn begins.
    quitting: AtomicBool,
    requests: Mutex<HashMap<RequestId, OpenRequest>>,
    /// Where the calls of built-in subagents are among the items of turns that have ended. Filled under `running`.
    subagent_calls: Mutex<HashMap<(ThreadId, ItemId), (TurnId, u32)>>,
}

struct Running {
    commands: UnboundedSender<Command>,
    stop: Cancel,
    /// Set by Stop and `queue/hold` until the hold is lifted, and saved as the turn ends. It has the prompts that have been
    /// put ahead since.
    hold: Option<Vec<TurnId>>,
    /// How often its end could not be saved.
    failed_saves: u32,
    /// Lines on its subagents that came after its agent was done, and wait for its end to be saved.
    late_progress: Vec<(ItemId, String)>,
}

/// An approval or questions that wait for the user.
struct OpenRequest {
    turn: UnboundedSender<Command>,
    item: Item,
}

enum Command {
    Stop,
    Answer {
        request: RequestId,
        answer: Answer,
    },
    Steer {
        queued: QueuedPrompt,
        images: Vec<Image>,
    },
    /// Respool's own question, for one of its tools.
    Ask {
        id: ItemId,
        item: Item,
        answer: oneshot::Sender<Answer>,
    },
    Withdraw(ItemId),
}

/// A turn that the database has as running.
struct RunningTurn {
    /// As it stood before the turn.
    thread: ThreadRow,
    id: TurnId,
    /// `None` if the agent started it, or is not to be given the text.
    prompt: Option<String>,
}

impl Running {
    fn new(commands: UnboundedSender<Command>) -> Self {
        Self { commands, stop: Cancel::new(), hold: None, failed_saves: 0, late_progress: Vec::new() }
    }

    fn stop(&mut self) {
        self.hold = Some(Vec::new());
        // A turn that no longer listens is ending anyway.
        let _ = self.commands.send(Command::Stop);
        self.stop.cancel();
    }
}

impl Turns {
    pub fn new(
        db: Arc<Db>,
        clock: Arc<Clock>,
        folders: Arc<Folders>,
        agents: Arc<Agents>,
        jobs: Arc<Jobs>,
        events: Events,
    ) -> Self {
        let (running, in_force, changed, ending, quitting, requests, subagent_calls) = Default::default();
        Self {
            db,
            clock,
            folders,
            agents,
            jobs,
            events,
            running,
            in_force,
            changed,
            ending,
            quitting,
            requests,
            subagent_calls,
        }
    }

    pub fn start(
        self: &Arc<Self>,
        TurnStartParams { thread_id, text, images, attended, prompt_id, if_held, hold_on_failure, title }: TurnStartParams,
    ) -> Result<TurnStarted> {
        // The calls on a thread run in order, so no twin can come between this and the queueing.
        if let Some(turn_id) = prompt_id.as_deref().map(|id| self.turn_of(&thread_id, id)).transpose()?.flatten() {
            return Ok(TurnStarted { turn_id });
        }
        let images = images::decode(self.db.thread(&thread_id)?.agent, &images.unwrap_or_default())?;
        check_not_empty(&text, images.len())?;
        let prompt = NewPrompt {
            images,
            prompt_id,
            attended: Some(attended == Some(true)),
            if_held: if_held.unwrap_or_default(),
            hold_on_failure: Some(hold_on_failure == Some(true)),
            title: title.as_deref().map(check_title).transpose()?.map(String::from),
            ..NewPrompt::new(text, Starter::User)
        };
        Ok(TurnStarted { turn_id: self.send(&thread_id, &prompt)? })
    }

    pub fn in_force(&self, thread: &ThreadRow) -> Option<InForce> {
        // A turn is told of just before it is launched, with the thread's options.
        let Options { access, model, effort, .. } =
            self.in_force.lock().get(&thread.id).unwrap_or(&thread.options).clone();
        thread.has_running_turn().then_some(InForce { access, model, effort })
    }

    pub fn find_prompt(&self, PromptParams { thread_id, prompt_id }: PromptParams) -> Result<FoundPrompt> {
        Ok(FoundPrompt { turn_id: self.turn_of(&thread_id, &prompt_id)? })
    }

    fn turn_of(&self, thread: &ThreadId, prompt_id: &str) -> Result<Option<TurnId>> {
        if !(1..=MAX_PROMPT_ID_CHARS).contains(&prompt_id.chars().count()) {
            return Err(ApiError::invalid(format!(
                "`promptId` takes 1 to {MAX_PROMPT_ID_CHARS} characters; use a UUID"
            )));
        }
        let thread = self.db.thread(thread)?;
        self.db.read(|db| db::queue::turn_of_prompt(db, &thread.id, prompt_id))
    }

    /// With no turn to stop, ends the thread's jobs, and what earlier turns left running.
    pub fn stop(&self, TurnStopParams { thread_id, tree }: TurnStopParams) -> Result<Empty> {
        // Giving a summary up is all that Stop means while one is being written.
        let summarizing = self.jobs.is_running(&thread_id, JobKind::Summary);
        self.jobs.stop(|other, kind| *other == thread_id && matches!(kind, JobKind::Summary | JobKind::Tool(_)));
        let (thread, was_idle) = self.stop_or_hold(&thread_id, tree == Some(true))?;
        if was_idle && !summarizing {
            self.jobs.stop(|other, _| *other == thread_id);
            self.agents.end_background_work(&thread)?;
        }
        Ok(Empty {})
    }

    /// Also returns whether the thread itself had no turn to stop.
    fn stop_or_hold(&self, id: &ThreadId, with_those_below: bool) -> Result<(ThreadRow, bool)> {
        let mut running = self.running.lock();
        let thread = self.db.thread(id)?;
        let below =
            if with_those_below { self.db.read(|db| db::tree::descendants(db, id, false))? } else { Vec::new() };
        let stopped = below.iter().map(|thread| &thread.id).chain([id]);
        // A running turn's hold is saved as it ends, so that Stop never waits for the disk or fails with it.
        let idle: Vec<_> = stopped.filter(|id| running.get_mut(id).map(Running::stop).is_none()).collect();
        if !idle.is_empty() {
            self.db.write(|tx| {
                tx.changed(idle.iter().copied());
                Ok(idle.iter().try_for_each(|id| db::tree::hold(tx, id))?)
            })?;
        }
        let failed_saves = |running: &HashMap<_, Running>| running.get(id).map_or(0, |turn| turn.failed_saves);
        if let failed @ 1.. = failed_saves(&running) {
            self.changed.notify_all();
            self.changed.wait_while_for(&mut running, |running| failed_saves(running) == failed, RETRY_PATIENCE);
        }
        Ok((thread, idle.contains(&id)))
    }

    /// Stops every turn, and lets no other begin.
    pub fn stop_all(&self) {
        let mut running = self.running.lock();
        self.quitting.store(true, Ordering::SeqCst);
        running.values_mut().for_each(Running::stop);
        self.changed.notify_all();
    }

    /// A turn that is not saved by the deadline is closed at the next start instead, as after a crash.
    pub fn wait(&self, deadline: Instant) {
        self.changed.wait_while_until(&mut self.running.lock(), |running| !running.is_empty(), deadline);
        drop(self.ending.try_write_until(deadline));
    }
}

/// Refuses a thread that works.
pub fn idle_thread(db: &Connection, thread: &ThreadId) -> Result<ThreadRow> {
    let thread = db::threads::get(db, thread)?;
    if thread.is_working() { Err(Refusal::ThreadWorking(thread.named()).into()) } else { Ok(thread) }
}

pub fn check_not_empty(text: &str, images: usize) -> Result<()> {
    if text.trim().is_empty() && images == 0 {
        return Err(ApiError::invalid("the prompt is empty; type something to send"));
    }
    Ok(())
}
