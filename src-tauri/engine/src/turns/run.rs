//! A turn from its opening checkpoint until its agent is done.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use respool_agents::{AgentKind, Control, Item, ItemId, Outcome, Prompt, TurnInput};
use respool_checkpoints::{Checkpoint, CheckpointId, Scan};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep, sleep_until};

use super::agent_events::AgentEvents;
use super::progress::{Progress, Unsaved};
use super::transcript::Transcript;
use super::writers::Due;
use super::{Command, OpenRequest, RunningTurn, Turns, briefing};
use crate::db;
use crate::folders::{Failure, Snapshot};
use crate::ledger::{self, FolderState};
use crate::model::{ApiError, Cancel, Event, Notification, Result};

/// Changes are gathered for this long, then saved and shown together.
const FRAME: Duration = Duration::from_millis(40);
/// A changed item is saved and sent whole, so a long one waits a frame more for each of these.
const BYTES_A_FRAME: usize = 50_000;
/// After a call, an agent is busy for about this long sending its result to the model. A checkpoint would slow that.
const HEAD_START: Duration = Duration::from_millis(6);
/// How long after Stop the opening checkpoint, or a step's, is given up. A small folder's is done by then.
const CHECKPOINT_PATIENCE: Duration = Duration::from_millis(500);
/// The same for the closing checkpoint, so that the turn has ended within five seconds.
const CLOSING_PATIENCE: Duration = Duration::from_secs(4);

/// The way to a running turn, from both ends.
struct Mailbox {
    commands: UnboundedSender<Command>,
    inbox: UnboundedReceiver<Command>,
}

impl Turns {
    pub(super) fn run(
        self: &Arc<Self>,
        turn: &RunningTurn,
        commands: UnboundedSender<Command>,
        inbox: UnboundedReceiver<Command>,
        stop: Cancel,
    ) {
        let (checkpoints, closing) = (Cancel::new(), Cancel::new());
        let deadlines =
            [(checkpoints.clone(), CHECKPOINT_PATIENCE), (closing.clone(), CLOSING_PATIENCE - CHECKPOINT_PATIENCE)];
        let stopped = stop.clone().cancelled_owned();
        let timer = self.agents.runtime.spawn(async move {
            stopped.await;
            for (work, patience) in deadlines {
                sleep(patience).await;
                work.cancel();
            }
        });
        let mut progress = Progress::new(turn, Transcript::default());
        let work = || {
            self.agents.claim(&turn.thread, &stop);
            self.open_and_converse(&mut progress, Mailbox { commands, inbox }, &checkpoints, &closing)
        };
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let outcome = outcome.unwrap_or_else(|_| Outcome::Failed(ApiError::bug("a turn panicked").message));
        self.requests.lock().retain(|request, _| !progress.open_requests.contains(request));
        let reached_agent = progress.reached_agent;
        self.finish(progress, &outcome, &closing);
        timer.abort();
        // Otherwise it still wants the turn that was just stopped, or that cannot run.
        if reached_agent {
            self.events.send(Event::AgentWantsTurn(turn.thread.id.clone()));
        }
    }

    fn open_and_converse(
        &self,
        progress: &mut Progress,
        mut mailbox: Mailbox,
        cancel: &Cancel,
        closing: &Cancel,
    ) -> Outcome {
        let turn = progress.turn;
        if turn.prompt.is_none() && turn.thread.agent == AgentKind::Shell {
            let text = "Shell runs only what you type or approve, so this was not run.".into();
            progress.transcript.put(ItemId("respool: not run".into()), Item::Notice { text });
        }
        let before = self.open(turn, cancel);
        if let Err(Failure::Stopped) = before {
            // The closing one would take as long, and nothing has run.
            closing.cancel();
            self.folders.warm_up(&turn.thread.folder);
            return Outcome::Stopped;
        }
        let input = before.and_then(|before| Ok(self.input(turn, before.as_ref().map(Checkpoint::id))?));
        let early = std::iter::from_fn(|| mailbox.inbox.try_recv().ok());
        let stopped = early.filter_map(|command| progress.control_for(command)).any(|control| control == Control::Stop);
        match input {
            Err(why) => Outcome::Failed(why.to_string()),
            Ok(_) if stopped => Outcome::Stopped,
            Ok(input) => self.converse(input, progress, mailbox, cancel),
        }
    }

    /// Takes the opening checkpoint. A turn can run without one, but not without its folder.
    fn open(
        &self,
        RunningTurn { thread, id, .. }: &RunningTurn,
        cancel: &Cancel,
    ) -> Result<Option<Checkpoint>, Failure> {
        let Snapshot { tick, checkpoint: before } = self.folders.snapshot(&thread.folder, Scan::WhereChanged, cancel);
        if let Err(failure @ (Failure::Folder(_) | Failure::Stopped)) = before {
            return Err(failure);
        }
        // What nothing else names must be on disk before the agent can change it. The rest is synced once it runs.
        let (checkpoint, head) =
            (before.as_ref().ok().map(Checkpoint::id), respool_checkpoints::head(thread.folder.as_ref()));
        let is_known =
            checkpoint.is_some() && self.db.read(|db| ledger::entries::seen(db, &thread.folder)) == Ok(checkpoint);
        self.db.transact(!is_known, |tx| {
            if let Err(why) = &before {
                db::turns::set_checkpoint_problem(tx, id, &format!("no checkpoint was taken before this turn: {why}"))?;
                tx.changed([&thread.id]);
            }
            tx.changed(db::threads::set_branch(tx, &thread.id, head.as_deref())?.then_some(&thread.id));
            Ok(ledger::set_turn_before(tx, thread, id, FolderState { checkpoint, head: head.as_deref(), tick })?)
        })?;
        Ok(before.ok())
    }

    fn input(
        &self,
        RunningTurn { thread, id, prompt }: &RunningTurn,
        before: Option<CheckpointId>,
    ) -> Result<TurnInput> {
        let briefing = briefing::brief(&self.db, &self.folders, &self.agents, thread, thread.tip.as_ref(), before)?;
        self.db.read(|db| -> Result<_> {
            let images = db::images::of(db, id)?;
            Ok(TurnInput {
                prompt: prompt.clone().map(|text| Prompt { text, images }),
                options: thread.options.clone(),
                position: thread.position.clone(),
                anchor: db::turns::get_even_if_cut(db, thread, id)?.anchor,
                todos: db::turns::outlook(db, Some(id))?.todos,
                briefing,
                grants: db::grants::rules_for(db, thread)?,
            })
        })
    }

    fn converse(&self, input: TurnInput, progress: &mut Progress, mut mailbox: Mailbox, cancel: &Cancel) -> Outcome {
        let ((events_in, mut events), (controls, controls_out)) = (AgentEvents::channel(), unbounded_channel());
        let (agent, runtime) = (self.agents.of(&progress.turn.thread), &self.agents.runtime);
        progress.reached_agent = true;
        // At worst a warning is given again.
        progress.limits = self.db.read(db::usage::limits).unwrap_or_default();
        let mut working = runtime.spawn(async move { agent.run_turn(input, events_in, controls_out).await });
        if let Err(error) = self.db.write(|tx| Ok(db::threads::mark_used(tx, &progress.turn.thread.id)?)) {
            tracing::error!("a power cut before this turn ends could lose its prompt: {error}");
        }
        // An agent that no longer listens is about to end the turn.
        let send = |control| drop(controls.send(control));
        loop {
            // An answer lets a call run, so it waits for the checkpoint that is due before that.
            let mut after_the_checkpoint = Vec::new();
            let ended = runtime.block_on(async {
                let (mut first_change, mut has_reply) = (None::<Instant>, false);
                loop {
                    // A reply's first words and its whole wording are what the user waits for.
                    let frames = u32::from(!has_reply) + (progress.transcript.unsaved_text_bytes() / BYTES_A_FRAME) as u32;
                    let due = first_change.map(|first| first + FRAME * frames);
                    tokio::select! {
                        ended = &mut working => return Some(ended),
                        () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => return None,
                        Some(command) = mailbox.inbox.recv() => after_the_checkpoint.extend(progress.control_for(command)),
                        Some(event) = events.next() => {
                            has_reply |= matches!(event, respool_agents::Event::Item(_, Item::Reply { .. }));
                            progress.take(event).into_iter().for_each(send);
                        }
                    }
                    if progress.writers.due() == Due::Soon {
                        events.wait_for_next_call(HEAD_START).await;
                    }
                    if progress.unsaved.reached.is_some() || progress.writers.due() != Due::No {
                        return None;
                    }
                    after_the_checkpoint.drain(..).for_each(send);
                    first_change.get_or_insert_with(Instant::now);
                }
            });
            if let Some(ended) = ended {
                events.rest().for_each(|event| drop(progress.take(event)));
                return ended.unwrap_or_else(|panic| Outcome::Failed(ApiError::bug(panic).message));
            }
            if let Err(why @ (Failure::Folder(_) | Failure::Checkpoint(_))) = self.take_due_step(progress, cancel) {
                let text =
                    format!("Some tool calls got no checkpoint of their own, so they are undone together: {why}");
                progress.transcript.put(ItemId("respool: no step".into()), Item::Notice { text });
            }
            after_the_checkpoint.into_iter().for_each(send);
            self.publish(progress, &mailbox.commands);
        }
    }

    /// Saves what changed, then tells of it. It is told even if it could not be saved, so that the turn goes on.
    fn publish(&self, progress: &mut Progress, commands: &UnboundedSender<Command>) {
        let (items, pending) = (progress.transcript.unsaved(), progress.transcript.pending_requests());
        let (thread_id, turn_id) = (&progress.turn.thread.id, progress.turn.id.clone());
        let mut saved = Unsaved::default();
        match self.db.write_unsynced(|tx| progress.save(tx)) {
            Ok(()) => {
                progress.transcript.mark_saved();
                saved = std::mem::take(&mut progress.unsaved);
            }
            Err(error) => tracing::error!("could not save a running turn, and will try again: {error}"),
        }
        let was_pending = std::mem::replace(&mut progress.open_requests, pending.clone());
        let opened: Vec<_> = pending.iter().filter(|request| !was_pending.contains(request)).cloned().collect();
        {
            let mut requests = self.requests.lock();
            requests.retain(|request, _| pending.contains(request) || !was_pending.contains(request));
            requests.extend(opened.iter().filter_map(|request| {
                let item = progress.transcript.request(request)?.clone();
                Some((request.clone(), OpenRequest { turn: commands.clone(), item }))
            }));
        }
        if (saved.todos.is_some() || saved.context.is_some())
            && let Ok(outlook) = self.db.read(|db| db::turns::outlook(db, Some(&turn_id)))
        {
            self.events.send(Notification::OutlookChanged { thread_id: thread_id.clone(), outlook });
        }
        if !items.is_empty() {
            self.events.send(Notification::TurnUpdated { thread_id: thread_id.clone(), turn_id, items });
        }
        if !saved.switches.is_empty() {
            self.in_force.lock().insert(thread_id.clone(), progress.options.clone());
        }
        if pending.is_empty() != was_pending.is_empty() || !saved.switches.is_empty() || !saved.steered.is_empty() {
            self.events.send(Notification::ThreadChanged { thread_id: thread_id.clone() });
        }
        for request_id in opened {
            self.events.send(Notification::RequestOpened { thread_id: thread_id.clone(), request_id });
        }
    }
}
