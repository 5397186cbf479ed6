//! The calls that start, queue, stop and answer turns.

mod finish;
mod run;
mod transcript;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rusqlite::Connection;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::api::*;
use crate::db::ThreadRow;
use crate::dispatch::Effect;
use crate::ids::{RequestId, ThreadId, TurnId};
use crate::{Engine, Result, db};

/// A turn that takes longer than this to stop is closed at the next start instead, as after a crash.
const QUIT_PATIENCE: Duration = Duration::from_secs(10);
const TITLE_CHARS: usize = 60;

/// The turns that are running.
#[derive(Default)]
pub struct Turns {
    /// Held across the transaction that starts or ends a turn, so that it always agrees with the database.
    running: Mutex<HashMap<ThreadId, Running>>,
    ended: Condvar,
    requests: Mutex<HashMap<RequestId, UnboundedSender<Command>>>,
}

struct Running {
    commands: UnboundedSender<Command>,
    /// Set by Stop, and cleared by a send.
    holds_queue: bool,
}

enum Command {
    Stop,
    Answer { request: RequestId, allow: bool },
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
    pub(crate) fn start_turn(
        self: &Arc<Self>,
        TurnStartParams { thread_id, text }: TurnStartParams,
    ) -> Result<TurnStarted> {
        let first_line = text.lines().map(str::trim).find(|line| !line.is_empty());
        let title =
            title_from(first_line.ok_or_else(|| ApiError::invalid("the prompt is empty; type something to send"))?);
        let turn_id = TurnId::random();
        self.advance_queue(&thread_id, |db| {
            db::threads::name_if_untitled(db, &thread_id, &title)?;
            Ok(db::queue::push(db, &thread_id, &turn_id, &text)?)
        })?;
        Ok(TurnStarted { turn_id })
    }

    pub(crate) fn resume_queue(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        self.advance_queue(&params.thread_id, |_| Ok(())).map(|()| Empty {})
    }

    pub(crate) fn remove_queued(&self, QueueRemoveParams { thread_id, turn_id }: QueueRemoveParams) -> Result<Empty> {
        if !self.db.write(|db| Ok(db::queue::remove(db, &db::threads::get(db, &thread_id)?.id, &turn_id)?))? {
            let message = format!("the prompt {turn_id} is not in the queue; if its turn has started, stop that");
            return Err(ApiError::new(ErrorCode::NotFound, message));
        }
        self.notify_changed([&thread_id]);
        Ok(Empty {})
    }

    /// With no turn to stop, ends what earlier turns left running.
    pub(crate) fn stop_turn(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        let thread = db::threads::get(&self.db.read(), &params.thread_id)?;
        let was_running = self.turns.running.lock().get_mut(&thread.id).map(Running::stop).is_some();
        if !was_running {
            let ended = self.runtime.block_on(self.agent(&thread).end_background_work());
            ended.map_err(|error| ApiError::new(ErrorCode::AgentUnavailable, error.0))?;
        }
        Ok(Empty {})
    }

    pub(crate) fn answer_request(
        &self,
        RequestAnswerParams { request_id, allow }: RequestAnswerParams,
    ) -> Result<Empty> {
        let gone =
            format!("no approval with the id {request_id} is open; it may have been answered, or its turn has ended");
        let turn = self.turns.requests.lock().remove(&request_id);
        let answered = turn.and_then(|turn| turn.send(Command::Answer { request: request_id, allow }).ok());
        answered.map(|()| Empty {}).ok_or_else(|| ApiError::new(ErrorCode::NotFound, gone))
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
        db::threads::set_tip(db, &thread.id, &id)?;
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

fn title_from(line: &str) -> String {
    match line.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line.to_owned(),
    }
}
