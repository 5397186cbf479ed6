//! A turn from its opening checkpoint until its agent is done.

use std::sync::Arc;
use std::time::Duration;

use respool_agents::{Anchor, Control, Event, Outcome, Position, TurnInput};
use respool_checkpoints::{Checkpoint, Look};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until};

use super::transcript::Transcript;
use super::{Begun, Command};
use crate::api::{ApiError, Notification};
use crate::folders::Failure;
use crate::ids::RequestId;
use crate::{Engine, Result, db};

/// Changes are gathered for this long, then saved and shown together.
const FRAME: Duration = Duration::from_millis(40);
/// A changed item is saved and sent whole, so a long one waits a frame more for each of these.
const BYTES_A_FRAME: usize = 50_000;

/// What the agent has done so far.
pub(super) struct Progress<'a> {
    turn: &'a Begun,
    pub transcript: Transcript,
    /// Not saved yet.
    pub reached: Option<(Position, Anchor)>,
    open_requests: Vec<RequestId>,
}

impl Engine {
    pub(super) fn run_turn(
        self: &Arc<Self>,
        turn: &Begun,
        commands: UnboundedSender<Command>,
        mut inbox: UnboundedReceiver<Command>,
    ) {
        let mut progress = Progress::new(turn, Transcript::default());
        let outcome = match self.open_turn(turn) {
            Err(why) => Outcome::Failed(why),
            // Nothing but Stop can have been sent yet.
            Ok(_) if inbox.try_recv().is_ok() => Outcome::Stopped,
            Ok(input) => self.converse(input, &mut progress, &commands, &mut inbox),
        };
        self.turns.requests.lock().retain(|request, _| !progress.open_requests.contains(request));
        self.finish_turn(progress, &outcome);
    }

    /// Takes the opening checkpoint. A turn can run without one, but not without its folder.
    fn open_turn(&self, Begun { thread, id, prompt }: &Begun) -> Result<TurnInput, String> {
        let lock = self.lock_to_capture(&thread.folder);
        let before = self.capture(&lock, Look::WhereChanged);
        drop(lock);
        if let Err(Failure::Folder(why)) = before {
            return Err(why);
        }
        // What nothing else names must be on disk before the agent can change it. The rest is synced once it runs.
        let is_known =
            |before: &Checkpoint| db::ledger::has_seen(&self.db.read(), &thread.folder, before.id()) == Ok(true);
        let saved = self.db.transact(!before.as_ref().is_ok_and(is_known), |db| {
            match &before {
                Ok(before) => db::ledger::set_turn_before(db, thread, id, before.id(), self.tick())?,
                Err(why) => db::turns::set_checkpoint_problem(
                    db,
                    id,
                    &format!("no checkpoint was taken before this turn: {why}"),
                )?,
            }
            Ok(db::turns::get(db, &db::threads::get(db, &thread.id)?, id)?.anchor)
        });
        self.notify_changed(before.is_err().then_some(&thread.id));
        Ok(TurnInput {
            prompt: prompt.clone(),
            position: thread.position.clone(),
            anchor: saved.map_err(|error| error.message)?,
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
        loop {
            let ended = self.runtime.block_on(async {
                let mut first_change: Option<Instant> = None;
                loop {
                    let frames = 1 + (progress.transcript.unsaved_text_bytes() / BYTES_A_FRAME) as u32;
                    let due = first_change.map(|first| first + FRAME * frames);
                    tokio::select! {
                        ended = &mut working => return Some(ended),
                        () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => return None,
                        Some(command) = inbox.recv() => {
                            // An agent that no longer listens is about to end the turn.
                            progress.control_for(command).into_iter().for_each(|control| drop(controls.send(control)));
                        }
                        Some(event) = events.recv() => progress.take(event),
                    }
                    if progress.reached.is_some() {
                        return None;
                    }
                    first_change.get_or_insert_with(Instant::now);
                }
            });
            if let Some(ended) = ended {
                std::iter::from_fn(|| events.try_recv().ok()).for_each(|event| progress.take(event));
                return ended.unwrap_or_else(|panic| Outcome::Failed(ApiError::bug(panic).message));
            }
            self.publish(progress, commands);
        }
    }

    /// Saves what changed, then tells of it, so that a read which follows the word finds it.
    fn publish(&self, progress: &mut Progress, commands: &UnboundedSender<Command>) {
        let (items, pending) = (progress.transcript.unsaved(), progress.transcript.pending_requests());
        match self.db.write_unsynced(|db| progress.save(db)) {
            Ok(()) => {
                progress.transcript.mark_saved();
                progress.reached = None;
            }
            Err(error) => tracing::error!("could not save a running turn, and will try again: {error}"),
        }
        let was_pending = std::mem::replace(&mut progress.open_requests, pending.clone());
        let opened: Vec<_> = pending.iter().filter(|request| !was_pending.contains(request)).cloned().collect();
        let mut requests = self.turns.requests.lock();
        requests.retain(|request, _| pending.contains(request) || !was_pending.contains(request));
        requests.extend(opened.iter().map(|request| (request.clone(), commands.clone())));
        drop(requests);

        let (thread_id, turn_id) = (&progress.turn.thread.id, progress.turn.id.clone());
        if !items.is_empty() {
            self.notify(Notification::TurnUpdated { thread_id: thread_id.clone(), turn_id, items });
        }
        self.notify_changed((pending.is_empty() != was_pending.is_empty()).then_some(thread_id));
        for request_id in opened {
            self.notify(Notification::RequestOpened { thread_id: thread_id.clone(), request_id });
        }
    }
}

impl<'a> Progress<'a> {
    pub fn new(turn: &'a Begun, transcript: Transcript) -> Self {
        Self { turn, transcript, reached: None, open_requests: Vec::new() }
    }

    pub fn turn(&self) -> &'a Begun {
        self.turn
    }

    pub fn save(&self, db: &rusqlite::Connection) -> Result<()> {
        let waiting = !self.transcript.pending_requests().is_empty();
        db::turns::save_items(db, &self.turn.id, &self.transcript.unsaved(), waiting)?;
        if let Some((position, anchor)) = &self.reached {
            db::threads::set_position(db, &self.turn.thread.id, Some(position))?;
            db::turns::set_anchor(db, &self.turn.id, anchor)?;
        }
        Ok(())
    }

    fn take(&mut self, event: Event) {
        match event {
            Event::Item(id, item) => self.transcript.put(id, item),
            Event::Text(id, more) => self.transcript.append(&id, &more),
            Event::Reached { position, anchor } => self.reached = Some((position, anchor)),
        }
    }

    fn control_for(&mut self, command: Command) -> Option<Control> {
        match command {
            Command::Stop => Some(Control::Stop),
            Command::Answer { request, allow } => {
                self.transcript.answer(&request, allow).map(|approval| Control::Answer { approval, allow })
            }
        }
    }
}
