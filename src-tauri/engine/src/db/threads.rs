use respool_agents::{AgentKind, Options, Position};
use rusqlite::{Connection, Row};

use super::columns::{Json, Word, json, word};
use super::slates::SlateId;
use super::{Queries, Sql};
use crate::Result;
use crate::api::{ApiError, ErrorCode, NamedThread, ThreadStatus, ThreadSummary, TurnStatus};
use crate::engine::now;
use crate::ids::{ThreadId, TurnId};

const UNTITLED: &str = "New thread";

const SELECT: &str = "
    SELECT threads.*, tip.status AS tip_status, tip.waiting, tip.number,
        EXISTS (SELECT 1 FROM rewinds WHERE thread_id = threads.id AND files = 'back') AS can_undo
    FROM threads LEFT JOIN turns AS tip ON tip.id = tip_id WHERE NOT deleted";

#[derive(Clone, Debug)]
pub struct ThreadRow {
    pub id: ThreadId,
    pub title: String,
    pub folder: String,
    pub agent: AgentKind,
    pub options: Options,
    pub parent_id: Option<ThreadId>,
    pub tip: Option<TurnId>,
    pub turn_count: u32,
    pub position: Option<Position>,
    pub slate: Option<SlateId>,
    pub status: ThreadStatus,
    can_undo_rewind: bool,
    used_at: i64,
}

pub struct NewThread<'a> {
    pub id: &'a ThreadId,
    pub title: Option<&'a str>,
    pub folder: &'a str,
    pub agent: AgentKind,
    pub options: &'a Options,
    pub parent_id: Option<&'a ThreadId>,
}

impl ThreadRow {
    pub fn is_working(&self) -> bool {
        matches!(self.status, ThreadStatus::Working | ThreadStatus::Waiting)
    }

    pub fn named(&self) -> NamedThread {
        NamedThread { id: self.id.clone(), title: self.title.clone() }
    }

    pub fn into_summary(self) -> ThreadSummary {
        ThreadSummary {
            working: self.is_working(),
            id: self.id,
            title: self.title,
            folder: self.folder,
            agent: self.agent,
            parent_id: self.parent_id,
            status: self.status,
            can_undo_rewind: self.can_undo_rewind,
            used_at: self.used_at,
        }
    }

    fn read(row: &Row) -> Sql<Self> {
        let NamedThread { id, title } = read_named(row)?;
        let status = match row.get("tip_status")? {
            Some(Word(TurnStatus::Running)) if row.get("waiting")? => ThreadStatus::Waiting,
            Some(Word(TurnStatus::Running)) => ThreadStatus::Working,
            Some(Word(TurnStatus::Failed)) => ThreadStatus::Failed,
            Some(Word(TurnStatus::Completed | TurnStatus::Stopped)) | None => ThreadStatus::Idle,
        };
        Ok(Self {
            id,
            title,
            folder: row.get("folder")?,
            agent: word(row, "agent")?,
            options: Options { access: word(row, "access")?, model: row.get("model")?, effort: row.get("effort")? },
            parent_id: row.get("parent_id")?,
            tip: row.get("tip_id")?,
            turn_count: row.get::<_, Option<u32>>("number")?.unwrap_or(0),
            position: json(row, "position")?,
            slate: row.get("slate_id")?,
            status,
            can_undo_rewind: row.get("can_undo")?,
            used_at: row.get("used_at")?,
        })
    }
}

pub(super) fn read_named(row: &Row) -> Sql<NamedThread> {
    let title: Option<String> = row.get("title")?;
    Ok(NamedThread { id: row.get("id")?, title: title.unwrap_or_else(|| UNTITLED.into()) })
}

pub fn get(db: &Connection, id: &ThreadId) -> Result<ThreadRow> {
    db.first(&format!("{SELECT} AND threads.id = ?"), [id], ThreadRow::read)?.ok_or_else(|| {
        let message =
            format!("there is no thread with the id {id}; it may have been deleted, so pick one from the list");
        ApiError::new(ErrorCode::NotFound, message)
    })
}

/// Newest first.
pub fn all(db: &Connection) -> Sql<Vec<ThreadRow>> {
    db.all(&format!("{SELECT} ORDER BY threads.rowid DESC"), (), ThreadRow::read)
}

/// The other threads whose folder is shared with this one's.
pub fn neighbours(db: &Connection, thread: &ThreadRow) -> Sql<Vec<ThreadRow>> {
    db.all(
        &format!("{SELECT} AND threads.id != ? AND shared(folder, ?)"),
        (&thread.id, &thread.folder),
        ThreadRow::read,
    )
}

/// At any depth.
pub fn working_descendants(db: &Connection, id: &ThreadId) -> Sql<Vec<NamedThread>> {
    let sql = "
        WITH RECURSIVE below AS (
            SELECT id FROM threads WHERE parent_id = ?
            UNION ALL SELECT threads.id FROM threads JOIN below ON parent_id = below.id)
        SELECT threads.id, title FROM below JOIN threads USING (id) JOIN turns ON turns.id = tip_id
        WHERE status = 'running' ORDER BY threads.rowid";
    db.all(sql, [id], read_named)
}

pub fn insert(db: &Connection, thread: &NewThread) -> Sql<()> {
    let NewThread { id, title, folder, agent, options: Options { access, model, effort }, parent_id } = thread;
    let sql = "INSERT INTO threads (id, title, folder, agent, access, model, effort, parent_id, created_at, used_at)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9)";
    db.run(sql, (id, title, folder, Word(agent), Word(access), model, effort, parent_id, now())).map(drop)
}

pub fn set_options(db: &Connection, id: &ThreadId, Options { access, model, effort }: &Options) -> Sql<()> {
    db.run("UPDATE threads SET access = ?, model = ?, effort = ? WHERE id = ?", (Word(access), model, effort, id))
        .map(drop)
}

pub fn rename(db: &Connection, id: &ThreadId, title: &str) -> Sql<()> {
    db.run("UPDATE threads SET title = ? WHERE id = ?", (title, id)).map(drop)
}

pub fn name_if_untitled(db: &Connection, id: &ThreadId, title: &str) -> Sql<()> {
    db.run("UPDATE threads SET title = ? WHERE id = ? AND title IS NULL", (title, id)).map(drop)
}

pub fn mark_used(db: &Connection, id: &ThreadId) -> Sql<()> {
    db.run("UPDATE threads SET used_at = ? WHERE id = ?", (now(), id)).map(drop)
}

pub fn set_tip(db: &Connection, id: &ThreadId, tip: Option<&TurnId>) -> Sql<()> {
    db.run("UPDATE threads SET tip_id = ? WHERE id = ?", (tip, id)).map(drop)
}

pub fn set_position(db: &Connection, id: &ThreadId, position: Option<&Position>) -> Sql<()> {
    db.run("UPDATE threads SET position = ? WHERE id = ?", (position.map(Json), id)).map(drop)
}

pub fn set_slate(db: &Connection, id: &ThreadId, slate: Option<SlateId>) -> Sql<()> {
    db.run("UPDATE threads SET slate_id = ? WHERE id = ?", (slate, id)).map(drop)
}

/// Removes the conversation, and hands the children to the thread's own parent. Returns the children.
pub fn delete(db: &Connection, thread: &ThreadRow) -> Sql<Vec<ThreadId>> {
    let id = &thread.id;
    db.run("UPDATE threads SET deleted = 1, parent_id = NULL, tip_id = NULL, position = NULL, slate_id = NULL WHERE id = ?", [id])?;
    db.run("DELETE FROM queued_prompts WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM images WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM rewinds WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM turns WHERE thread_id = ?", [id])?;
    db.run(
        "DELETE FROM slates WHERE thread_id = ? AND id NOT IN (SELECT slate_id FROM ledger WHERE slate_id IS NOT NULL)",
        [id],
    )?;
    db.all("UPDATE threads SET parent_id = ? WHERE parent_id = ? RETURNING id", (&thread.parent_id, id), |row| {
        row.get(0)
    })
}
