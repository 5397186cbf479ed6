//! A turn from its opening checkpoint until its agent is done.

use std::sync::Arc;
use std::time::Duration;

use respool_agents::{AgentKind, Control, Item, ItemId, Outcome, Prompt, TurnInput};
use respool_checkpoints::{Checkpoint, CheckpointId, Scan};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until};

use super::progress::{Progress, Unsaved};
use super::requests::OpenRequest;
use super::transcript::Transcript;
use super::{Begun, Command};
use crate::api::{ApiError, Notification};
use crate::db::ledger::Sight;
use crate::folders::Failure;
use crate::{Engine, Result, db, images};

/// Changes are gathered for this long, then saved and shown together.
const FRAME: Duration = Duration::from_millis(40);
/// A changed item is saved and sent whole, so a long one waits a frame more for each of these.
const BYTES_A_FRAME: usize = 50_000;

impl Engine {
    pub(super) fn run_turn(
        self: &Arc<Self>,
        turn: &Begun,
        commands: UnboundedSender<Command>,
        mut inbox: UnboundedReceiver<Command>,
    ) {
        let mut progress = Progress::new(turn, Transcript::default());
        if turn.prompt.is_none() && turn.thread.agent == AgentKind::Shell {
            let text = "Shell runs only what you type or approve, so this was not run.".into();
            progress.transcript.put(ItemId("respool: not run".into()), Item::Notice { text });
        }
        let opened = self
            .open_turn(turn)
            .and_then(|before| self.input(turn, before.as_ref().map(Checkpoint::id)).map_err(|error| error.message));
        let mut early =
            std::iter::from_fn(|| inbox.try_recv().ok()).filter_map(|command| progress.control_for(command));
        let stopped = early.any(|control| control == Control::Stop);
        let reaches_agent = opened.is_ok() && !stopped;
        let outcome = match opened {
            Err(why) => Outcome::Failed(why),
            Ok(_) if stopped => Outcome::Stopped,
            Ok(input) => self.converse(input, &mut progress, &commands, &mut inbox),
        };
        self.turns.requests.lock().retain(|request, _| !progress.open_requests.contains(request));
        self.finish_turn(progress, &outcome);
        // Otherwise it still wants the turn that was just stopped, or that cannot run.
        if reaches_agent {
            self.offer_turn(&turn.thread.id);
        }
    }

    /// Takes the opening checkpoint. A turn can run without one, but not without its folder.
    fn open_turn(&self, Begun { thread, id, .. }: &Begun) -> Result<Option<Checkpoint>, String> {
        let lock = self.lock_to_capture(&thread.folder);
        let tick = self.tick();
        let before = self.capture(&lock, Scan::WhereChanged);
        drop(lock);
        if let Err(Failure::Folder(why)) = before {
            return Err(why);
        }
        // What nothing else names must be on disk before the agent can change it. The rest is synced once it runs.
        let (checkpoint, head) =
            (before.as_ref().ok().map(Checkpoint::id), respool_checkpoints::head(thread.folder.as_ref()));
        let is_known = checkpoint.is_some() && db::ledger::seen(&self.db.read(), &thread.folder) == Ok(checkpoint);
        let saved = self.db.transact(!is_known, |db| {
            if let Err(why) = &before {
                db::turns::set_checkpoint_problem(db, id, &format!("no checkpoint was taken before this turn: {why}"))?;
            }
            Ok(db::ledger::set_turn_before(db, thread, id, Sight { checkpoint, head: head.as_deref(), tick })?)
        });
        self.notify_changed(before.is_err().then_some(&thread.id));
        saved.map(|()| before.ok()).map_err(|error| error.message)
    }

    fn input(
        self: &Arc<Self>,
        Begun { thread, id, prompt }: &Begun,
        before: Option<CheckpointId>,
    ) -> Result<TurnInput> {
        let db = self.db.read();
        let turn = db::turns::get(&db, &db::threads::get(&db, &thread.id)?, id)?;
        let (images, todos) = (images::of(&db, id)?, db::turns::outlook(&db, Some(id))?.todos);
        drop(db);
        Ok(TurnInput {
            prompt: prompt.clone().map(|text| Prompt { text, images }),
            options: thread.options.clone(),
            position: thread.position.clone(),
            anchor: turn.anchor,
            todos,
            briefing: self.brief(thread, thread.tip.as_ref(), before)?,
        })
    }

    fn converse(
        self: &Arc<Self>,
        input: TurnInput,
        progress: &mut Progress,
        commands: &UnboundedSender<Command>,
        inbox: &mut UnboundedReceiver<Command>,
    ) -> Outcome {
        let ((events_in, mut events), (controls, controls_out)) = (unbounded_channel(), unbounded_channel());
        let agent = self.agent(&progress.turn.thread);
        let mut working = self.runtime.spawn(async move { agent.run_turn(input, events_in, controls_out).await });
        if let Err(error) = self.db.write(|db| Ok(db::threads::mark_used(db, &progress.turn.thread.id)?)) {
            tracing::error!("a power cut before this turn ends could lose its prompt: {error}");
        }
        // An agent that no longer listens is about to end the turn.
        let send = |control| drop(controls.send(control));
        loop {
            let ended = self.runtime.block_on(async {
                let mut first_change: Option<Instant> = None;
                loop {
                    let frames = 1 + (progress.transcript.unsaved_text_bytes() / BYTES_A_FRAME) as u32;
                    let due = first_change.map(|first| first + FRAME * frames);
                    tokio::select! {
                        ended = &mut working => return Some(ended),
                        () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => return None,
                        Some(command) = inbox.recv() => progress.control_for(command).into_iter().for_each(send),
                        Some(event) = events.recv() => progress.take(event).into_iter().for_each(send),
                    }
                    if progress.unsaved.reached.is_some() || progress.steps.is_due() {
                        return None;
                    }
                    first_change.get_or_insert_with(Instant::now);
                }
            });
            if let Some(ended) = ended {
                std::iter::from_fn(|| events.try_recv().ok()).for_each(|event| drop(progress.take(event)));
                return ended.unwrap_or_else(|panic| Outcome::Failed(ApiError::bug(panic).message));
            }
            if let Some(why) = progress.steps.take(self, &progress.turn.thread, &progress.turn.id) {
                let text =
                    format!("Some tool calls got no checkpoint of their own, so they are undone together: {why}");
                progress.transcript.put(ItemId("respool: no step".into()), Item::Notice { text });
            }
            self.publish(progress, commands);
        }
    }

    /// Saves what changed, then tells of it, so that a read which follows the word finds it.
    fn publish(&self, progress: &mut Progress, commands: &UnboundedSender<Command>) {
        let (items, pending) = (progress.transcript.unsaved(), progress.transcript.pending_requests());
        let (thread_id, turn_id) = (&progress.turn.thread.id, progress.turn.id.clone());
        let mut saved = Unsaved::default();
        match self.db.write_unsynced(|db| progress.save(db)) {
            Ok(()) => {
                progress.transcript.mark_saved();
                saved = std::mem::take(&mut progress.unsaved);
            }
            Err(error) => tracing::error!("could not save a running turn, and will try again: {error}"),
        }
        let was_pending = std::mem::replace(&mut progress.open_requests, pending.clone());
        let opened: Vec<_> = pending.iter().filter(|request| !was_pending.contains(request)).cloned().collect();
        let mut requests = self.turns.requests.lock();
        requests.retain(|request, _| pending.contains(request) || !was_pending.contains(request));
        requests.extend(opened.iter().filter_map(|request| {
            let item = progress.transcript.request(request)?.clone();
            Some((request.clone(), OpenRequest { turn: commands.clone(), item }))
        }));
        drop(requests);

        if (saved.todos.is_some() || saved.context.is_some())
            && let Ok(outlook) = db::turns::outlook(&self.db.read(), Some(&turn_id))
        {
            self.notify(Notification::OutlookChanged { thread_id: thread_id.clone(), outlook });
        }
        if !items.is_empty() {
            self.notify(Notification::TurnUpdated { thread_id: thread_id.clone(), turn_id, items });
        }
        let changed = pending.is_empty() != was_pending.is_empty() || saved.plan_approved || !saved.steered.is_empty();
        self.notify_changed(changed.then_some(thread_id));
        for request_id in opened {
            self.notify(Notification::RequestOpened { thread_id: thread_id.clone(), request_id });
        }
    }
}
