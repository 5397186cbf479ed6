//! When a queued prompt gets its turn.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use respool_agents::AgentKind;
use tokio::sync::mpsc::unbounded_channel;

use super::{Running, RunningTurn, Turns};
use crate::db::queue::NewPrompt;
use crate::db::{self, ThreadRow, Tx};
use crate::ledger;
use crate::model::*;

impl Turns {
    /// Queues a prompt, and starts the next if the thread is free.
    pub fn send(self: &Arc<Self>, id: &ThreadId, prompt: &NewPrompt) -> Result<TurnId> {
        let mut running = self.running.lock();
        let is_about_to_hold = running.get(id).is_some_and(|turn| turn.hold.is_some());
        self.advance_queue(&mut running, id, |tx, thread| {
            let title = prompt.title.clone().or_else(|| title_from(&prompt.text));
            title.iter().try_for_each(|title| db::threads::name_if_untitled(tx, id, title))?;
            prompt.hold_on_failure.iter().try_for_each(|&holds| db::threads::set_hold_on_failure(tx, id, holds))?;
            let goes_ahead = prompt.if_held == IfHeld::Ahead && (keep_waiting(tx, thread)? || is_about_to_hold);
            db::queue::push(tx, id, prompt)?;
            if goes_ahead {
                db::queue::put_ahead(tx, &prompt.turn_id)?;
            } else if prompt.if_held == IfHeld::Resume {
                db::tree::lift_hold(tx, id)?;
            }
            Ok(())
        })?;
        match (running.get_mut(id).filter(|_| is_about_to_hold).map(|turn| &mut turn.hold), prompt.if_held) {
            (Some(hold), IfHeld::Resume) => *hold = None,
            (Some(Some(ahead)), IfHeld::Ahead) => ahead.push(prompt.turn_id.clone()),
            _ => {}
        }
        Ok(prompt.turn_id.clone())
    }

    /// Runs `change`, and starts the thread's next prompt if it may.
    pub(super) fn advance_queue(
        self: &Arc<Self>,
        running: &mut HashMap<ThreadId, Running>,
        thread: &ThreadId,
        change: impl Fn(&Tx, &ThreadRow) -> Result<()>,
    ) -> Result<()> {
        // A turn that begins is synced as its agent starts, so that Send does not wait for the disk.
        let begun = self.db.transact(running.contains_key(thread), |tx| {
            change(tx, &db::threads::get(tx, thread)?)?;
            let begun = self.begin_next(tx, thread)?;
            tx.changed(begun.is_none().then_some(thread));
            Ok(begun)
        })?;
        self.launch(running, begun);
        Ok(())
    }

    /// Lets the prompts run that have waited for the worktree's setup.
    pub fn end_setup(self: &Arc<Self>, thread: &ThreadId) -> Result<()> {
        self.advance_queue(&mut self.running.lock(), thread, |tx, _| Ok(db::threads::set_setup(tx, thread, None)?))
    }

    /// Gives the thread's agent a turn of its own, if it wants one and the thread is free.
    pub fn offer_turn(self: &Arc<Self>, thread: &ThreadId) -> Result<()> {
        let mut running = self.running.lock();
        let is_free = !running.contains_key(thread) && !self.quitting.load(Ordering::SeqCst);
        let agent = self.agents.live(thread).filter(|_| is_free);
        let Some(text) = agent.and_then(|agent| agent.wanted_turn()) else { return Ok(()) };
        let (images, sender, message, waits_for, held) = Default::default();
        let reason = QueuedPrompt {
            turn_id: TurnId::random(),
            text,
            images,
            started_by: Starter::Agent,
            sender,
            message,
            waits_for,
            held,
        };
        let begun = self.db.write(|tx| self.begin(tx, db::threads::get(tx, thread)?, &reason))?;
        self.launch(&mut running, [begun]);
        Ok(())
    }

    /// Begins the sub-threads that waited, as far as there are slots for them.
    pub fn fill_slots(self: &Arc<Self>) -> Result<()> {
        let mut running = self.running.lock();
        let begun = self.db.write(|tx| self.begin_waiting(tx))?;
        self.launch(&mut running, begun);
        Ok(())
    }

    pub(super) fn begin_waiting(&self, tx: &Tx) -> Result<Vec<RunningTurn>> {
        db::tree::waiting_for_slots(tx)?.iter().filter_map(|thread| self.begin_next(tx, thread).transpose()).collect()
    }

    pub(super) fn begin_next(&self, tx: &Tx, thread: &ThreadId) -> Result<Option<RunningTurn>> {
        let mut thread = db::threads::get(tx, thread)?;
        if thread.has_running_turn() || self.quitting.load(Ordering::SeqCst) {
            return Ok(None);
        }
        let next = db::queue::next(tx, &thread)?;
        let waits = next.is_some()
            && thread.starting_turn.is_some()
            && db::tree::slots_taken(tx)? >= db::settings::get(tx)?.sub_threads_at_once;
        db::tree::set_waits(tx, &thread.id, waits)?;
        let Some(next) = next.filter(|_| !waits) else { return Ok(None) };
        if let Some(attended) = db::queue::attended(tx, &next.turn_id)? {
            thread.options.attended = attended;
            db::threads::set_attended(tx, &thread.id, attended)?;
        }
        db::queue::remove(tx, &next)?;
        // A prompt that goes ahead of nothing ends the hold, or no report would be heard again.
        if thread.held && !db::queue::has_any_behind(tx, &thread.id)? {
            db::tree::lift_hold(tx, &thread.id)?;
        }
        self.begin(tx, thread, &next).map(Some)
    }

    fn begin(&self, tx: &Tx, thread: ThreadRow, prompt: &QueuedPrompt) -> Result<RunningTurn> {
        let QueuedPrompt { turn_id: id, text, started_by, sender, message, .. } = prompt;
        db::turns::insert(tx, &thread, id, text, *started_by, sender.as_ref().map(|sender| &sender.id))?;
        message.iter().try_for_each(|message| db::turns::set_message(tx, id, message))?;
        ledger::begin_turn(tx, &thread, id, self.clock.tick())?;
        db::threads::set_tip(tx, &thread.id, Some(id))?;
        tx.changed([&thread.id]);
        let is_for_the_agent = match started_by {
            // A parent's message to Shell was approved word for word before it was queued.
            Starter::User | Starter::Parent => true,
            Starter::Report | Starter::Slate => thread.agent != AgentKind::Shell,
            Starter::Agent | Starter::Summary => false,
        };
        Ok(RunningTurn { thread, id: id.clone(), prompt: is_for_the_agent.then(|| text.clone()) })
    }

    pub(super) fn launch(
        self: &Arc<Self>,
        running: &mut HashMap<ThreadId, Running>,
        turns: impl IntoIterator<Item = RunningTurn>,
    ) {
        for turn in turns {
            let (commands, inbox) = unbounded_channel();
            let entry = Running::new(commands.clone());
            self.in_force.lock().insert(turn.thread.id.clone(), turn.thread.options.clone());
            let (turns, stop) = (self.clone(), entry.stop.clone());
            running.insert(turn.thread.id.clone(), entry);
            // A thread of its own, because a turn can last for hours.
            std::thread::spawn(move || turns.run(&turn, commands, inbox, stop));
        }
    }
}

/// Makes sure that what waits for the user goes on waiting. Returns whether the queue is held.
pub(super) fn keep_waiting(tx: &Tx, thread: &ThreadRow) -> Result<bool> {
    let rests = !thread.held && db::queue::rests(tx, thread)?;
    if rests {
        db::tree::hold(tx, &thread.id)?;
    }
    Ok(thread.held || rests)
}
