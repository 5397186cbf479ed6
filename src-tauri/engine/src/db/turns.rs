use std::convert::identity;
use std::ops::ControlFlow;

use respool_agents::{AgentKind, Anchor, ContextUse, ImportedTurn, Item, Todo};
use respool_checkpoints::CheckpointId;
use rusqlite::{Connection, Row};

use super::columns::{Json, Word, checkpoint, json, word};
use super::{BRANCH, Queries, SlateId, Sql, ThreadRow, history, images, messages, threads};
use crate::model::{
    ApiError, Covered, ErrorCode, Message, Outlook, Part, Result, SkippedPath, Starter, ThreadId, Turn, TurnId,
    TurnItem, TurnStatus, now,
};

/// The rows that [`read_turn`] reads, of the turns of a [`BRANCH`].
const TURNS: &str = "SELECT turns.*, before, after, changes, first_paths FROM branch JOIN turns USING (id)
                     LEFT JOIN ledger ON turn_id = turns.id";

/// What going back to a turn, or on from it, needs.
#[derive(Clone, Debug)]
pub struct TurnRow {
    pub parent: Option<TurnId>,
    pub number: u32,
    pub started_at: i64,
    /// Its prompt, if the user wrote it.
    pub typed: Option<String>,
    pub anchor: Option<Anchor>,
    /// The latest turn up to this one whose prompt reached the agent.
    pub heard: Option<TurnId>,
    pub start: Moment,
    pub end: Moment,
    pub checkpoint_problem: Option<String>,
}

/// How things stood as a turn began or ended. A turn that ran outside Respool has none of these.
#[derive(Clone, Debug)]
pub struct Moment {
    pub slate: Option<SlateId>,
    pub checkpoint: Option<CheckpointId>,
    /// From just before the checkpoint.
    pub tick: Option<i64>,
    /// Where the project's own git stood.
    pub head: Option<String>,
}

pub struct Ending<'a> {
    pub status: TurnStatus,
    pub error: Option<&'a str>,
    pub on_limit: bool,
    pub checkpoint_problem: Option<&'a str>,
    pub skipped: &'a [SkippedPath],
}

/// Finds a turn of the thread's conversation. A cut one is no longer in it.
pub fn get(db: &Connection, thread: &ThreadRow, id: &TurnId) -> Result<TurnRow> {
    let turn = get_even_if_cut(db, thread, id)?;
    let from_the_tip = (thread.turn_count + 1).saturating_sub(turn.number);
    let is_shown =
        db.exists(&format!("{BRANCH} SELECT 1 FROM branch WHERE id = ?3"), (&thread.tip, from_the_tip, id))?;
    if is_shown { Ok(turn) } else { Err(unknown(id)) }
}

/// When the first of the thread's last `turns` began.
pub fn start_of_last(db: &Connection, thread: &ThreadRow, turns: u32) -> Sql<Option<i64>> {
    let sql = format!("{BRANCH} SELECT min(started_at) FROM branch JOIN turns USING (id)");
    db.query_row(&sql, (&thread.tip, turns), |row| row.get(0))
}

pub fn get_even_if_cut(db: &Connection, thread: &ThreadRow, id: &TurnId) -> Result<TurnRow> {
    let sql = "SELECT turns.*, before, after, began, ended, head_before, head_after
               FROM turns LEFT JOIN ledger ON turn_id = turns.id WHERE turns.id = ? AND turns.thread_id = ?";
    let turn = db.first(sql, (id, &thread.id), |row| {
        let moment = |[slate, state, tick, head]: [&str; 4]| {
            Sql::Ok(Moment {
                slate: row.get(slate)?,
                checkpoint: checkpoint(row, state)?,
                tick: row.get(tick)?,
                head: row.get(head)?,
            })
        };
        Ok(TurnRow {
            parent: row.get("parent_id")?,
            number: row.get("number")?,
            started_at: row.get("started_at")?,
            typed: (word::<Starter>(row, "started_by")? == Starter::User).then_some(row.get("prompt")?),
            anchor: json(row, "anchor")?,
            heard: row.get("heard_id")?,
            start: moment(["slate_before_id", "before", "began", "head_before"])?,
            end: moment(["slate_id", "after", "ended", "head_after"])?,
            checkpoint_problem: row.get("checkpoint_problem")?,
        })
    })?;
    turn.ok_or_else(|| unknown(id))
}

/// The ids of the thread's turns that are not cut.
pub fn shown(db: &Connection, thread: &ThreadRow) -> Sql<Vec<TurnId>> {
    db.all(&format!("{BRANCH} SELECT id FROM branch"), (&thread.tip, -1), |row| row.get(0))
}

pub fn unknown(id: &TurnId) -> ApiError {
    let message = format!(
        "this thread has no turn with the id {id}; a rewind may have cut it, so pick one that the thread shows"
    );
    ApiError::new(ErrorCode::NotFound, message)
}

/// Up to `limit` turns that end with `last`, oldest first.
pub fn page(db: &Connection, last: Option<&TurnId>, limit: u32) -> Sql<Vec<Turn>> {
    db.all(&format!("{BRANCH} {TURNS} ORDER BY number"), (last, limit), |row| read_turn(db, row, identity))
}

/// Hands `visit` the turns of [`page`], newest first, until it breaks. `shape` gets each item as it is read, and
/// whether its turn runs.
pub fn walk_back(
    db: &Connection,
    last: Option<&TurnId>,
    limit: u32,
    shape: impl Fn(TurnItem, bool) -> TurnItem,
    mut visit: impl FnMut(Turn) -> ControlFlow<()>,
) -> Sql<()> {
    let mut statement = db.prepare_cached(&format!("{BRANCH} {TURNS} ORDER BY number DESC"))?;
    let mut rows = statement.query((last, limit))?;
    while let Some(row) = rows.next()? {
        let runs = word::<TurnStatus>(row, "status")? == TurnStatus::Running;
        if visit(read_turn(db, row, |item| shape(item, runs))?).is_break() {
            break;
        }
    }
    Ok(())
}

fn read_turn(db: &Connection, row: &Row, shape: impl Fn(TurnItem) -> TurnItem) -> Sql<Turn> {
    let (id, prompt): (_, String) = (row.get("id")?, row.get("prompt")?);
    let items = shaped_items(db, &id, shape)?;
    let reply = items.iter().rev().find_map(|item| match &item.content {
        Item::Reply { text } | Item::Output { text, .. } => Some(text.clone()),
        _ => None,
    });
    Ok(Turn {
        images: images::ids(db, &id)?,
        id,
        number: row.get("number")?,
        message: messages::read(row, &prompt)?,
        prompt,
        started_by: word(row, "started_by")?,
        sender: threads::named(db, row.get("sender_id")?)?,
        reply: reply.unwrap_or_default(),
        reply_index: None,
        items,
        status: word(row, "status")?,
        error: row.get("error")?,
        failed_on_limit: row.get("failed_on_limit")?,
        usage: json(row, "usage")?,
        has_checkpoint: checkpoint(row, "after")?.is_some(),
        first_paths: json(row, "first_paths")?,
        files: history::read_files(row)?,
        covered: json(row, "covered")?,
        checkpoint_problem: row.get("checkpoint_problem")?,
        skipped: json(row, "skipped")?.unwrap_or_default(),
        started_at: row.get("started_at")?,
        ended_at: row.get("ended_at")?,
    })
}

pub fn items(db: &Connection, turn: &TurnId) -> Sql<Vec<TurnItem>> {
    shaped_items(db, turn, identity)
}

fn shaped_items(db: &Connection, turn: &TurnId, shape: impl Fn(TurnItem) -> TurnItem) -> Sql<Vec<TurnItem>> {
    db.all("SELECT item FROM items WHERE turn_id = ? ORDER BY position", [turn], |row| {
        row.get(0).map(|Json(item)| shape(item))
    })
}

pub fn item(db: &Connection, turn: &TurnId, index: u32) -> Sql<Option<TurnItem>> {
    db.first("SELECT item FROM items WHERE turn_id = ? AND position = ?", (turn, index), |row| {
        row.get(0).map(|Json(item)| item)
    })
}

pub fn running(db: &Connection) -> Sql<Vec<(ThreadId, TurnId)>> {
    db.all("SELECT thread_id, id FROM turns WHERE status = 'running'", (), |row| row.try_into())
}

/// Adds a running turn after the thread's tip. Until its agent gets further, it ends where the tip did.
pub fn insert(
    db: &Connection,
    thread: &ThreadRow,
    id: &TurnId,
    prompt: &str,
    started_by: Starter,
    sender: Option<&ThreadId>,
) -> Sql<()> {
    let sql = "
        INSERT INTO turns (id, thread_id, parent_id, number, prompt, started_by, status, slate_before_id, started_at,
                           sender_id, anchor, heard_id, todos, context, lines_added, lines_removed)
        SELECT ?1, ?2, ?3, ?4, ?5, ?6, 'running', ?7, ?8, ?9, anchor, heard_id, todos, context,
               coalesce(lines_added, 0), coalesce(lines_removed, 0)
        FROM (SELECT 1) LEFT JOIN turns ON id = ?3";
    let number = thread.turn_count + 1;
    db.run(sql, (id, &thread.id, &thread.tip, number, prompt, Word(started_by), thread.slate, now(), sender)).map(drop)
}

pub fn set_message(db: &Connection, turn: &TurnId, message: &Message) -> Sql<()> {
    db.run("UPDATE turns SET message = ? WHERE id = ?", (Json(message), turn)).map(drop)
}

/// Adds a turn that ran outside Respool after the thread's tip.
pub fn insert_past(db: &Connection, thread: &ThreadRow, id: &TurnId, turn: &ImportedTurn, problem: &str) -> Sql<()> {
    insert(db, thread, id, &turn.prompt, Starter::User, None)?;
    let number = |(content, index): (&Item, u32)| TurnItem::new(index, content.clone());
    save_items(db, id, &turn.items.iter().zip(0..).map(number).collect::<Vec<_>>(), false)?;
    set_anchor(db, id, &turn.anchor)?;
    set_outlook(db, id, turn.todos.as_deref(), None)?;
    let sql =
        "UPDATE turns SET status = 'completed', checkpoint_problem = ?1, started_at = ?2, ended_at = ?2 WHERE id = ?3";
    db.run(sql, (problem, turn.started_at.unwrap_or_else(now), id)).map(drop)
}

/// Adds a finished turn after the thread's tip. After a summary of the start, the agent's conversation begins afresh.
pub fn insert_summary(
    db: &Connection,
    thread: &ThreadRow,
    id: &TurnId,
    title: &str,
    summary: &str,
    covered: &Covered,
) -> Sql<()> {
    insert(db, thread, id, title, Starter::Summary, None)?;
    let content = Item::Reply { text: summary.into() };
    save_items(db, id, &[TurnItem::new(0, content)], false)?;
    let sql =
        "UPDATE turns SET covered = ?1, anchor = iif(?2, NULL, anchor), context = iif(?2, NULL, context) WHERE id = ?3";
    db.run(sql, (Json(covered), covered.part == Part::UpToHere, id))?;
    finish(
        db,
        id,
        &Ending { status: TurnStatus::Completed, error: None, on_limit: false, checkpoint_problem: None, skipped: &[] },
    )
}

pub fn save_items(db: &Connection, turn: &TurnId, items: &[TurnItem], waiting: bool) -> Sql<()> {
    for item in items {
        db.run("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", (turn, item.index, Json(item)))?;
    }
    db.run("UPDATE turns SET waiting = ?1 WHERE id = ?2 AND waiting != ?1", (waiting, turn)).map(drop)
}

pub fn set_anchor(db: &Connection, turn: &TurnId, anchor: &Anchor) -> Sql<()> {
    db.run("UPDATE turns SET anchor = ?, heard_id = id WHERE id = ?", (Json(anchor), turn)).map(drop)
}

/// What is `None` stays as it is.
pub fn set_outlook(db: &Connection, turn: &TurnId, todos: Option<&[Todo]>, context: Option<ContextUse>) -> Sql<()> {
    let sql = "UPDATE turns SET todos = coalesce(?, todos), context = coalesce(?, context) WHERE id = ?";
    db.run(sql, (todos.map(Json), context.map(Json), turn)).map(drop)
}

pub fn outlook(db: &Connection, turn: Option<&TurnId>) -> Sql<Outlook> {
    let read =
        |row: &Row| Ok(Outlook { todos: json(row, "todos")?.unwrap_or_default(), context: json(row, "context")? });
    Ok(db.first("SELECT todos, context FROM turns WHERE id = ?", [turn], read)?.unwrap_or_default())
}

pub fn set_checkpoint_problem(db: &Connection, turn: &TurnId, problem: &str) -> Sql<()> {
    db.run("UPDATE turns SET checkpoint_problem = ? WHERE id = ?", (problem, turn)).map(drop)
}

/// Also takes note of the thread's slate as it stands.
pub fn finish(db: &Connection, turn: &TurnId, ending: &Ending) -> Sql<()> {
    let sql =
        "UPDATE turns SET status = ?, error = ?, checkpoint_problem = coalesce(?, checkpoint_problem), skipped = ?,
                   failed_on_limit = ?, ended_at = ?, slate_id = (SELECT slate_id FROM threads WHERE id = thread_id)
               WHERE id = ?";
    db.run(
        sql,
        (
            Word(ending.status),
            ending.error,
            ending.checkpoint_problem,
            Json(ending.skipped),
            ending.on_limit,
            now(),
            turn,
        ),
    )
    .map(drop)
}

/// Every position and anchor that is stored for the agent's threads.
pub fn places(db: &Connection, agent: AgentKind) -> Sql<Vec<serde_json::Value>> {
    let sql = "SELECT position FROM threads WHERE agent = ?1 AND position IS NOT NULL
               UNION SELECT anchor FROM turns JOIN threads ON threads.id = thread_id WHERE agent = ?1 AND anchor IS NOT NULL";
    db.all(sql, [Word(agent)], |row| row.get(0).map(|Json(place)| place))
}
