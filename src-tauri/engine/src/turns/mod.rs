//! The calls that start and stop turns.

mod briefing;
mod finish;
mod progress;
mod queue;
mod requests;
mod run;
mod transcript;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use respool_agents::{Answer, Image};
use rusqlite::Connection;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::api::*;
use crate::db::ThreadRow;
use crate::dispatch::Effect;
use crate::ids::{RequestId, ThreadId, TurnId};
use crate::threads::title_from;
use crate::{Engine, Result, db, images};

/// A turn that takes longer than this to stop is closed at the next start instead, as after a crash.
const QUIT_PATIENCE: Duration = Duration::from_secs(10);

/// The turns that are running.
#[derive(Default)]
pub struct Turns {
    /// Held across the transaction that starts or ends a turn, so that it always agrees with the database.
    running: Mutex<HashMap<ThreadId, Running>>,
    ended: Condvar,
    requests: Mutex<HashMap<RequestId, requests::OpenRequest>>,
}

struct Running {
    commands: UnboundedSender<Command>,
    /// Set by Stop, and cleared by a send.
    holds_queue: bool,
}

enum Command {
    Stop,
    Answer { request: RequestId, answer: Answer },
    Steer { queued: QueuedPrompt, images: Vec<Image> },
}

/// A turn that the database has as running.
struct Begun {
    /// As it stood before the turn.
    thread: ThreadRow,
    id: TurnId,
    /// `None` if the agent started it.
    prompt: Option<String>,
}

impl Turns {
    pub fn stop_all(&self) {
        let mut running = self.running.lock();
        running.values_mut().for_each(Running::stop);
        self.ended.wait_while_for(&mut running, |running| !running.is_empty(), QUIT_PATIENCE);
    }
}

impl Running {
    fn stop(&mut self) {
        self.holds_queue = true;
        // A turn that no longer listens is ending anyway.
        let _ = self.commands.send(Command::Stop);
    }
}

impl Engine {
    pub(crate) fn start_turn(self: &Arc<Self>, params: TurnStartParams) -> Result<TurnStarted> {
        let TurnStartParams { thread_id, text, images } = params;
        let agent = db::threads::get(&self.db.read(), &thread_id)?.agent;
        let images = images::decode(agent, &images.unwrap_or_default())?;
        check_not_empty(&text, images.len())?;
        let (turn_id, title) = (TurnId::random(), title_from(&text));
        self.advance_queue(&thread_id, |db| {
            title.iter().try_for_each(|title| db::threads::name_if_untitled(db, &thread_id, title))?;
            images.iter().try_for_each(|image| db::images::insert(db, &thread_id, &turn_id, image))?;
            Ok(db::queue::push(db, &thread_id, &turn_id, &text)?)
        })?;
        Ok(TurnStarted { turn_id })
    }

    /// With no turn to stop, ends what earlier turns left running.
    pub(crate) fn stop_turn(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        let thread = db::threads::get(&self.db.read(), &params.thread_id)?;
        let was_running = self.turns.running.lock().get_mut(&thread.id).map(Running::stop).is_some();
        if !was_running {
            self.runtime.block_on(self.agent(&thread).end_background_work())?;
        }
        Ok(Empty {})
    }

    /// Gives the thread's agent a turn of its own, if it wants one and the thread is free. Does not block.
    pub(crate) fn offer_turn(self: &Arc<Self>, thread: &ThreadId) {
        let id = thread.clone();
        let offered = self.in_order(thread.to_string(), Effect::Writes, move |engine| {
            let mut running = engine.turns.running.lock();
            let agent = engine.agents.lock().get(&id).cloned().filter(|_| !running.contains_key(&id));
            let Some(reason) = agent.and_then(|agent| agent.wanted_turn()) else { return Ok(()) };
            let begun = engine.db.write(|db| engine.begin(db, &id, TurnId::random(), &reason, Starter::Agent))?;
            engine.launch(&mut running, begun);
            engine.notify_changed([&id]);
            Ok(())
        });
        self.runtime
            .spawn(async { offered.await.inspect_err(|error| tracing::error!("no turn for the agent: {error}")) });
    }

    /// Runs `change`, lifts any hold on the queue, and starts its oldest prompt if the thread is free.
    fn advance_queue(self: &Arc<Self>, thread: &ThreadId, change: impl Fn(&Connection) -> Result<()>) -> Result<()> {
        let mut running = self.turns.running.lock();
        // A turn that begins is synced as its agent starts, so that Send does not wait for the disk.
        let begun = self.db.transact(running.contains_key(thread), |db| {
            let is_working = db::threads::get(db, thread)?.is_working();
            change(db)?;
            if is_working { Ok(None) } else { self.begin_next(db, thread) }
        })?;
        running.entry(thread.clone()).and_modify(|turn| turn.holds_queue = false);
        begun.into_iter().for_each(|begun| self.launch(&mut running, begun));
        drop(running);
        self.notify_changed([thread]);
        Ok(())
    }

    fn begin_next(&self, db: &Connection, thread: &ThreadId) -> Result<Option<Begun>> {
        db::queue::pop(db, thread)?
            .map(|next| self.begin(db, thread, next.turn_id, &next.text, Starter::User))
            .transpose()
    }

    fn begin(&self, db: &Connection, thread: &ThreadId, id: TurnId, text: &str, started_by: Starter) -> Result<Begun> {
        let thread = db::threads::get(db, thread)?;
        db::turns::insert(db, &thread, &id, text, started_by)?;
        db::ledger::begin_turn(db, &thread, &id, self.tick())?;
        db::threads::set_tip(db, &thread.id, Some(&id))?;
        Ok(Begun { thread, id, prompt: (started_by == Starter::User).then(|| text.to_owned()) })
    }

    fn launch(self: &Arc<Self>, running: &mut HashMap<ThreadId, Running>, turn: Begun) {
        let (commands, inbox) = unbounded_channel();
        running.insert(turn.thread.id.clone(), Running { commands: commands.clone(), holds_queue: false });
        let engine = self.clone();
        // A thread of its own, because a turn can last for hours.
        std::thread::spawn(move || engine.run_turn(&turn, commands, inbox));
    }
}

fn check_not_empty(text: &str, images: usize) -> Result<()> {
    if text.trim().is_empty() && images == 0 {
        return Err(ApiError::invalid("the prompt is empty; type something to send"));
    }
    Ok(())
}
