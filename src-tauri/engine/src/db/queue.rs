use rusqlite::{Connection, Row};

use super::columns::{Json, Word, word};
use super::threads::IS_SHOWN;
use super::{Queries, Sql, ThreadRow, images, messages, threads};
use crate::model::images::StoredImage;
use crate::model::{IfHeld, Message, QueuedPrompt, Starter, ThreadId, TurnId, WaitsFor};

const SELECT: &str = "SELECT * FROM queued_prompts WHERE thread_id = ?1";
const IN_ORDER: &str = "ORDER BY ahead DESC, position";

pub struct NewPrompt {
    pub turn_id: TurnId,
    pub text: String,
    pub images: Vec<StoredImage>,
    pub started_by: Starter,
    /// The thread that it comes from.
    pub sender: Option<ThreadId>,
    pub message: Option<Message>,
    /// `None` leaves it as in the turn before.
    pub attended: Option<bool>,
    /// The client's own name for it.
    pub prompt_id: Option<String>,
    pub if_held: IfHeld,
    /// `None` leaves the thread's as it is.
    pub hold_on_failure: Option<bool>,
    /// For a thread that has none. `None` takes it from the text.
    pub title: Option<String>,
}

impl NewPrompt {
    pub fn new(text: String, started_by: Starter) -> Self {
        Self {
            turn_id: TurnId::random(),
            text,
            images: Vec::new(),
            started_by,
            sender: None,
            message: None,
            attended: None,
            prompt_id: None,
            if_held: IfHeld::default(),
            hold_on_failure: None,
            title: None,
        }
    }
}

/// In the order that they will run.
pub fn of(db: &Connection, thread: &ThreadRow) -> Sql<Vec<QueuedPrompt>> {
    let is_held = thread.held || rests(db, thread)?;
    db.all(&format!("{SELECT} AND {IS_SHOWN} {IN_ORDER}"), [&thread.id], |row| read(db, row, thread, is_held))
}

/// The first, unless it waits for the user.
pub fn next(db: &Connection, thread: &ThreadRow) -> Sql<Option<QueuedPrompt>> {
    let first = db.first(&format!("{SELECT} AND {IS_SHOWN} {IN_ORDER}"), [&thread.id], |row| {
        read(db, row, thread, thread.held)
    })?;
    Ok(first.filter(|first| first.waits_for.is_none()))
}

/// Whether prompts lie in the queue of a thread that is free, as the report of a child that was stopped does.
pub fn rests(db: &Connection, thread: &ThreadRow) -> Sql<bool> {
    Ok(!thread.is_working() && next(db, thread)?.is_some())
}

/// Whether a hold would keep any prompt from running.
pub fn has_any_behind(db: &Connection, thread: &ThreadId) -> Sql<bool> {
    db.exists(&format!("{SELECT} AND {IS_SHOWN} AND NOT ahead"), [thread])
}

pub fn get(db: &Connection, thread: &ThreadRow, turn: &TurnId) -> Sql<Option<QueuedPrompt>> {
    db.first(&format!("{SELECT} AND {IS_SHOWN} AND turn_id = ?2"), (&thread.id, turn), |row| {
        read(db, row, thread, thread.held)
    })
}

pub fn put_ahead(db: &Connection, turn: &TurnId) -> Sql<()> {
    db.run("UPDATE queued_prompts SET ahead = 1 WHERE turn_id = ?", [turn]).map(drop)
}

pub fn set_paused(db: &Connection, turn: &TurnId, paused: bool) -> Sql<()> {
    db.run("UPDATE queued_prompts SET paused = ? WHERE turn_id = ?", (paused, turn)).map(drop)
}

pub fn unpause_all(db: &Connection, thread: &ThreadId) -> Sql<()> {
    db.run("UPDATE queued_prompts SET paused = 0 WHERE thread_id = ? AND paused", [thread]).map(drop)
}

pub fn push(db: &Connection, thread: &ThreadId, prompt: &NewPrompt) -> Sql<()> {
    let NewPrompt { turn_id, text, images, started_by, sender, message, attended, prompt_id, .. } = prompt;
    if let Some(prompt_id) = prompt_id {
        db.run(
            "INSERT INTO prompt_ids (thread_id, prompt_id, turn_id) VALUES (?, ?, ?)",
            (thread, prompt_id, turn_id),
        )?;
    }
    images.iter().try_for_each(|image| images::insert(db, thread, turn_id, image))?;
    let sql = "INSERT INTO queued_prompts (thread_id, turn_id, text, started_by, sender_id, message, attended)
               VALUES (?, ?, ?, ?, ?, ?, ?)";
    db.run(sql, (thread, turn_id, text, Word(started_by), sender, message.as_ref().map(Json), attended)).map(drop)
}

/// Whatever has become of the prompt since.
pub fn turn_of_prompt(db: &Connection, thread: &ThreadId, prompt_id: &str) -> Sql<Option<TurnId>> {
    db.first("SELECT turn_id FROM prompt_ids WHERE thread_id = ? AND prompt_id = ?", (thread, prompt_id), |row| {
        row.get(0)
    })
}

pub fn attended(db: &Connection, turn: &TurnId) -> Sql<Option<bool>> {
    Ok(db.first("SELECT attended FROM queued_prompts WHERE turn_id = ?", [turn], |row| row.get(0))?.flatten())
}

pub fn set_text(db: &Connection, turn: &TurnId, text: &str) -> Sql<()> {
    db.run("UPDATE queued_prompts SET text = ?, message = NULL, paused = 0 WHERE turn_id = ?", (text, turn)).map(drop)
}

/// Leaves the prompt if it has been edited since it was read.
pub fn remove(db: &Connection, prompt: &QueuedPrompt) -> Sql<()> {
    db.run("DELETE FROM queued_prompts WHERE turn_id = ? AND text = ?", (&prompt.turn_id, &prompt.text)).map(drop)
}

fn read(db: &Connection, row: &Row, thread: &ThreadRow, is_held: bool) -> Sql<QueuedPrompt> {
    let (turn_id, text): (_, String) = (row.get("turn_id")?, row.get("text")?);
    Ok(QueuedPrompt {
        images: images::ids(db, &turn_id)?,
        turn_id,
        message: messages::read(row, &text)?,
        text,
        started_by: word(row, "started_by")?,
        sender: threads::named(db, row.get("sender_id")?)?,
        held: is_held && !row.get::<_, bool>("ahead")?,
        waits_for: match (row.get("paused")?, row.get("ahead")?) {
            (true, _) => Some(WaitsFor::Edit),
            (_, false) if is_held => Some(WaitsFor::Resume),
            _ => thread.setup.as_ref().map(|_| WaitsFor::Setup),
        },
    })
}
