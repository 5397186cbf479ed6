//! When a queued prompt gets its turn.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use respool_agents::AgentKind;
use rusqlite::Connection;
use tokio::sync::mpsc::unbounded_channel;

use super::{Begun, Running};
use crate::api::*;
use crate::db::images::StoredImage;
use crate::dispatch::Effect;
use crate::ids::{ThreadId, TurnId};
use crate::threads::title_from;
use crate::{Engine, Result, db};

pub struct NewPrompt {
    pub turn_id: TurnId,
    pub text: String,
    pub images: Vec<StoredImage>,
    pub started_by: Starter,
    /// The thread that it comes from.
    pub sender: Option<ThreadId>,
}

impl NewPrompt {
    pub fn new(text: String, started_by: Starter) -> Self {
        Self { turn_id: TurnId::random(), text, images: Vec::new(), started_by, sender: None }
    }
}

impl Engine {
    /// Queues a prompt, and starts the oldest if the thread is free. One from the user lifts any hold on the queue.
    pub(crate) fn send(self: &Arc<Self>, thread: &ThreadId, prompt: &NewPrompt) -> Result<TurnId> {
        self.advance_queue(thread, prompt.sender.is_none(), |db| {
            title_from(&prompt.text).iter().try_for_each(|title| db::threads::name_if_untitled(db, thread, title))?;
            Ok(db::queue::push(db, thread, prompt)?)
        })?;
        Ok(prompt.turn_id.clone())
    }

    /// Runs `change`, and starts the thread's oldest prompt if it may.
    pub(super) fn advance_queue(
        self: &Arc<Self>,
        thread: &ThreadId,
        lift_hold: bool,
        change: impl Fn(&Connection) -> Result<()>,
    ) -> Result<()> {
        let mut running = self.turns.running.lock();
        // A turn that begins is synced as its agent starts, so that Send does not wait for the disk.
        let begun = self.db.transact(running.contains_key(thread), |db| {
            db::threads::get(db, thread)?;
            change(db)?;
            if lift_hold {
                db::tree::set_held(db, thread, false)?;
            }
            self.begin_next(db, thread)
        })?;
        running.entry(thread.clone()).and_modify(|turn| turn.holds_queue &= !lift_hold);
        self.launch(&mut running, begun);
        drop(running);
        self.notify_changed([thread]);
        Ok(())
    }

    /// Gives the thread's agent a turn of its own, if it wants one and the thread is free. Does not block.
    pub(crate) fn offer_turn(self: &Arc<Self>, thread: &ThreadId) {
        let id = thread.clone();
        let offered = self.in_order(thread.to_string(), Effect::Writes, move |engine| {
            let mut running = engine.turns.running.lock();
            let agent = engine.agents.lock().get(&id).cloned().filter(|_| !running.contains_key(&id));
            let Some(text) = agent.and_then(|agent| agent.wanted_turn()) else { return Ok(()) };
            let reason = QueuedPrompt {
                turn_id: TurnId::random(),
                text,
                images: Vec::new(),
                started_by: Starter::Agent,
                sender: None,
            };
            let begun = engine.db.write(|db| engine.begin(db, db::threads::get(db, &id)?, &reason))?;
            engine.launch(&mut running, [begun]);
            Ok(())
        });
        self.runtime
            .spawn(async { offered.await.inspect_err(|error| tracing::error!("no turn for the agent: {error}")) });
    }

    /// Begins the sub-threads that waited, as far as there are slots for them.
    pub(crate) fn fill_slots(self: &Arc<Self>) -> Result<()> {
        let mut running = self.turns.running.lock();
        let begun = self.db.write(|db| self.begin_waiting(db))?;
        self.launch(&mut running, begun);
        Ok(())
    }

    pub(super) fn begin_waiting(&self, db: &Connection) -> Result<Vec<Begun>> {
        db::tree::waiting_for_slots(db)?.iter().filter_map(|thread| self.begin_next(db, thread).transpose()).collect()
    }

    pub(super) fn begin_next(&self, db: &Connection, thread: &ThreadId) -> Result<Option<Begun>> {
        let thread = db::threads::get(db, thread)?;
        if thread.has_running_turn() || thread.held || self.turns.closing.load(Ordering::SeqCst) {
            return Ok(None);
        }
        let next = db::queue::oldest(db, &thread.id)?;
        let waits = next.is_some()
            && thread.starting_turn.is_some()
            && db::tree::slots_taken(db)? >= db::settings::get(db)?.sub_threads_at_once;
        db::tree::set_waits(db, &thread.id, waits)?;
        let Some(next) = next.filter(|_| !waits) else { return Ok(None) };
        db::queue::remove(db, &next)?;
        self.begin(db, thread, &next).map(Some)
    }

    fn begin(&self, db: &Connection, thread: db::ThreadRow, prompt: &QueuedPrompt) -> Result<Begun> {
        let QueuedPrompt { turn_id: id, text, started_by, sender, .. } = prompt;
        db::turns::insert(db, &thread, id, text, *started_by, sender.as_ref().map(|sender| &sender.id))?;
        db::ledger::begin_turn(db, &thread, id, self.tick())?;
        db::threads::set_tip(db, &thread.id, Some(id))?;
        let is_for_the_agent = match started_by {
            // A parent's message to Shell was approved word for word before it was queued.
            Starter::User | Starter::Parent => true,
            Starter::Report | Starter::Slate => thread.agent != AgentKind::Shell,
            Starter::Agent | Starter::Summary => false,
        };
        Ok(Begun { thread, id: id.clone(), prompt: is_for_the_agent.then(|| text.clone()) })
    }

    pub(super) fn launch(
        self: &Arc<Self>,
        running: &mut HashMap<ThreadId, Running>,
        turns: impl IntoIterator<Item = Begun>,
    ) {
        for turn in turns {
            let (commands, inbox) = unbounded_channel();
            // A turn that the agent starts by itself lifts no hold.
            let holds_queue = turn.thread.held;
            running.insert(turn.thread.id.clone(), Running { commands: commands.clone(), holds_queue });
            self.notify_changed([&turn.thread.id]);
            let engine = self.clone();
            // A thread of its own, because a turn can last for hours.
            std::thread::spawn(move || engine.run_turn(&turn, commands, inbox));
        }
    }
}
