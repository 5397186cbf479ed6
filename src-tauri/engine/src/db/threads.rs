use std::sync::LazyLock;

use respool_agents::{AgentKind, Options, Position};
use rusqlite::{Connection, Row};

use super::columns::{Json, Word, json, word};
use super::{Queries, SlateId, Sql};
use crate::model::{
    ApiError, AttemptMark, ErrorCode, Lines, NamedThread, NewWorktree, PendingSetup, Result, ThreadId,
    ThreadMarkParams, ThreadStatus, ThreadSummary, Tie, TurnId, TurnStatus, Worktree, are_shared, now,
};

const UNTITLED: &str = "New thread";

/// Which queued prompts count.
/// The reports of a child that is cut off are passed over, and not dropped, since its turn can be brought back.
pub(super) const IS_SHOWN: &str =
    "NOT (started_by = 'report' AND (SELECT tie FROM threads WHERE id = sender_id) = 'cut')";

/// What Bring back turns can reverse, given the thread as `threads`. A rewind of files alone leaves it nothing once
/// the thread has moved on.
pub(super) const RETURNABLE: &str = "rewinds.thread_id = threads.id AND cause != 'restore' AND NOT returned
    AND (old_tip_id IS NOT new_tip_id OR new_tip_id IS threads.tip_id)";

pub(super) static SELECT: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT threads.*, tip.status AS tip_status, tip.waiting, tip.number, tip.lines_added, tip.lines_removed,
             (SELECT count(*) FROM queued_prompts WHERE thread_id = threads.id AND NOT ahead AND {IS_SHOWN}) AS behind,
             EXISTS (SELECT 1 FROM rewinds WHERE {RETURNABLE} AND old_tip_id IS NOT new_tip_id) AS has_cut_turns,
             (SELECT worktree FROM folders WHERE path = folder) AS worktree,
             EXISTS (SELECT 1 FROM rewinds WHERE thread_id = threads.id AND files = 'back') AS can_undo,
             EXISTS (SELECT 1 FROM rewinds WHERE {RETURNABLE}) AS can_bring_back
         FROM threads LEFT JOIN turns AS tip ON tip.id = tip_id WHERE NOT deleted"
    )
});

/// What a new thread is made of.
pub struct NewThread {
    /// Set if it takes over an agent that was started for it under this id.
    pub id: Option<ThreadId>,
    pub title: Option<String>,
    pub folder: String,
    pub agent: AgentKind,
    pub options: Options,
    pub parent_id: Option<ThreadId>,
    /// The parent's turn whose agent starts it.
    pub starting_turn: Option<TurnId>,
    /// Set if it runs in a new worktree of `folder`.
    pub worktree: Option<NewWorktree>,
    pub attempt: Option<AttemptMark>,
}

impl NewThread {
    pub fn new(folder: String, agent: AgentKind) -> Self {
        Self {
            id: None,
            title: None,
            folder,
            agent,
            options: Options::default(),
            parent_id: None,
            starting_turn: None,
            worktree: None,
            attempt: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct ThreadRow {
    pub id: ThreadId,
    pub title: String,
    pub folder: String,
    pub agent: AgentKind,
    pub options: Options,
    pub parent_id: Option<ThreadId>,
    /// The parent's turn whose agent started it.
    pub starting_turn: Option<TurnId>,
    pub tie: Tie,
    pub worktree: Option<Worktree>,
    pub setup: Option<PendingSetup>,
    pub attempt: Option<AttemptMark>,
    /// Whether its queue waits for the user.
    pub held: bool,
    pub tip: Option<TurnId>,
    pub turn_count: u32,
    pub position: Option<Position>,
    pub slate: Option<SlateId>,
    pub status: ThreadStatus,
    /// Whether the user has let its agent undo edits.
    pub may_undo: bool,
    can_undo_rewind: bool,
    /// Whether a turn that fails holds its queue.
    pub hold_on_failure: bool,
    /// How many of its queued prompts a hold keeps from running.
    behind: u32,
    branch: Option<String>,
    lines: Lines,
    can_bring_back: bool,
    has_cut_turns: bool,
    pinned: bool,
    pub archived: bool,
    unread: bool,
    used_at: i64,
}

impl ThreadRow {
    pub fn is_working(&self) -> bool {
        self.has_running_turn() || self.status == ThreadStatus::Queued
    }

    pub fn has_running_turn(&self) -> bool {
        matches!(self.status, ThreadStatus::Working | ThreadStatus::Waiting)
    }

    pub fn held_prompts(&self) -> u32 {
        if self.held || !(self.is_working() || self.setup.is_some()) { self.behind } else { 0 }
    }

    pub fn named(&self) -> NamedThread {
        NamedThread { id: self.id.clone(), title: self.title.clone() }
    }

    pub fn into_summary(self, crowd: &Crowd) -> ThreadSummary {
        let beside = crowd.0.iter().filter(|(folder, _)| are_shared(folder, &self.folder));
        ThreadSummary {
            shares_folder: beside.map(|(_, threads)| threads).sum::<u32>() > u32::from(!self.archived),
            working: self.is_working(),
            held_prompts: self.held_prompts(),
            has_cut_turns: self.has_cut_turns,
            branch: self.branch,
            lines: self.lines,
            id: self.id,
            title: self.title,
            folder: self.folder,
            agent: self.agent,
            parent_id: self.parent_id,
            tie: self.tie,
            worktree: self.worktree,
            setup: self.setup,
            attempt: self.attempt,
            status: self.status,
            can_undo_rewind: self.can_undo_rewind,
            can_bring_back: self.can_bring_back,
            pinned: self.pinned,
            archived: self.archived,
            unread: self.unread,
            used_at: self.used_at,
        }
    }

    pub(super) fn read(row: &Row) -> Sql<Self> {
        let NamedThread { id, title } = read_named(row)?;
        let status = match row.get("tip_status")? {
            Some(Word(TurnStatus::Running)) if row.get("waiting")? => ThreadStatus::Waiting,
            Some(Word(TurnStatus::Running)) => ThreadStatus::Working,
            _ if row.get("waits")? => ThreadStatus::Queued,
            Some(Word(TurnStatus::Failed)) => ThreadStatus::Failed,
            Some(Word(TurnStatus::Completed | TurnStatus::Stopped)) | None => ThreadStatus::Idle,
        };
        let count = |column| row.get::<_, Option<i64>>(column).map(Option::unwrap_or_default);
        Ok(Self {
            id,
            title,
            folder: row.get("folder")?,
            agent: word(row, "agent")?,
            options: Options {
                access: word(row, "access")?,
                model: row.get("model")?,
                effort: row.get("effort")?,
                attended: row.get("attended")?,
                before_plan: row.get::<_, Option<_>>("access_before_plan")?.map(|Word(access)| access),
            },
            parent_id: row.get("parent_id")?,
            starting_turn: row.get("starting_turn_id")?,
            tie: word(row, "tie")?,
            worktree: json(row, "worktree")?,
            setup: json(row, "setup")?,
            attempt: json(row, "attempt")?,
            held: row.get("held")?,
            tip: row.get("tip_id")?,
            turn_count: row.get::<_, Option<u32>>("number")?.unwrap_or(0),
            position: json(row, "position")?,
            slate: row.get("slate_id")?,
            status,
            can_undo_rewind: row.get("can_undo")?,
            can_bring_back: row.get("can_bring_back")?,
            has_cut_turns: row.get("has_cut_turns")?,
            hold_on_failure: row.get("hold_on_failure")?,
            behind: row.get("behind")?,
            branch: row.get("branch")?,
            lines: Lines { added: count("lines_added")?, removed: count("lines_removed")? },
            may_undo: row.get("may_undo")?,
            pinned: row.get("pinned")?,
            archived: row.get("archived")?,
            unread: row.get("unread")?,
            used_at: row.get("used_at")?,
        })
    }
}

/// How many threads that are not archived each folder has.
pub struct Crowd(Vec<(String, u32)>);

pub fn crowd(db: &Connection) -> Sql<Crowd> {
    let sql = "SELECT folder, count(*) FROM threads WHERE NOT deleted AND NOT archived GROUP BY folder";
    db.all(sql, (), |row| row.try_into()).map(Crowd)
}

pub fn read_named(row: &Row) -> Sql<NamedThread> {
    let title: Option<String> = row.get("title")?;
    Ok(NamedThread { id: row.get("id")?, title: title.unwrap_or_else(|| UNTITLED.into()) })
}

pub fn get(db: &Connection, id: &ThreadId) -> Result<ThreadRow> {
    db.first(&format!("{} AND threads.id = ?", *SELECT), [id], ThreadRow::read)?.ok_or_else(|| {
        let message =
            format!("there is no thread with the id {id}; it may have been deleted, so pick one from the list");
        ApiError::new(ErrorCode::NotFound, message)
    })
}

/// Newest first.
pub fn all(db: &Connection) -> Sql<Vec<ThreadRow>> {
    db.all(&format!("{} ORDER BY threads.rowid DESC", *SELECT), (), ThreadRow::read)
}

pub fn among(db: &Connection, ids: &[ThreadId]) -> Sql<Vec<ThreadRow>> {
    let sql = format!("{} AND threads.id IN (SELECT value FROM json_each(?)) ORDER BY threads.rowid DESC", *SELECT);
    db.all(&sql, [Json(ids)], ThreadRow::read)
}

/// The threads whose folder is shared with this one.
pub fn sharing(db: &Connection, folder: &str) -> Sql<Vec<ThreadRow>> {
    db.all(&format!("{} AND shared(folder, ?)", *SELECT), [folder], ThreadRow::read)
}

/// The same, without `thread`.
pub fn neighbours(db: &Connection, thread: &ThreadId, folder: &str) -> Sql<Vec<ThreadRow>> {
    Ok(sharing(db, folder)?.into_iter().filter(|other| other.id != *thread).collect())
}

/// Finds a deleted one too.
pub fn named(db: &Connection, id: Option<ThreadId>) -> Sql<Option<NamedThread>> {
    id.map_or(Ok(None), |id| db.first("SELECT id, title FROM threads WHERE id = ?", [id], read_named))
}

/// Its folder and its agent. Finds a deleted one too.
pub fn place(db: &Connection, id: &ThreadId) -> Sql<Option<(String, AgentKind)>> {
    db.first("SELECT folder, agent FROM threads WHERE id = ?", [id], |row| Ok((row.get(0)?, word(row, "agent")?)))
}

pub fn insert(db: &Connection, id: &ThreadId, thread: &NewThread) -> Sql<()> {
    let NewThread {
        title,
        folder,
        agent,
        options: Options { access, model, effort, attended, before_plan },
        parent_id,
        starting_turn,
        attempt,
        ..
    } = thread;
    let sql = "
        INSERT INTO threads (id, title, folder, agent, access, model, effort, parent_id, starting_turn_id, attended,
                             access_before_plan, created_at, used_at, attempt)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?12, ?13)";
    let (agent, access, before_plan) = (Word(agent), Word(access), before_plan.map(Word));
    db.run(
        sql,
        (
            id,
            title,
            folder,
            agent,
            access,
            model,
            effort,
            parent_id,
            starting_turn,
            attended,
            before_plan,
            now(),
            attempt.as_ref().map(Json),
        ),
    )
    .map(drop)
}

pub fn set_options(db: &Connection, id: &ThreadId, options: &Options) -> Sql<()> {
    let Options { access, model, effort, attended, before_plan } = options;
    let sql = "UPDATE threads SET access = ?, model = ?, effort = ?, attended = ?, access_before_plan = ? WHERE id = ?";
    db.run(sql, (Word(access), model, effort, attended, before_plan.map(Word), id)).map(drop)
}

pub fn set_setup(db: &Connection, id: &ThreadId, setup: Option<&PendingSetup>) -> Sql<()> {
    db.run("UPDATE threads SET setup = ? WHERE id = ?", (setup.map(Json), id)).map(drop)
}

pub fn being_set_up(db: &Connection) -> Sql<Vec<ThreadRow>> {
    db.all(&format!("{} AND setup ->> 'state' = 'running'", *SELECT), (), ThreadRow::read)
}

pub fn set_attended(db: &Connection, id: &ThreadId, attended: bool) -> Sql<()> {
    db.run("UPDATE threads SET attended = ? WHERE id = ?", (attended, id)).map(drop)
}

pub fn set_hold_on_failure(db: &Connection, id: &ThreadId, holds: bool) -> Sql<()> {
    db.run("UPDATE threads SET hold_on_failure = ?1 WHERE id = ?2 AND hold_on_failure != ?1", (holds, id)).map(drop)
}

/// `head` is where the project's own git stands. Returns whether the branch is another than before.
pub fn set_branch(db: &Connection, id: &ThreadId, head: Option<&str>) -> Sql<bool> {
    let branch = head.and_then(respool_checkpoints::branch_of);
    Ok(db.run("UPDATE threads SET branch = ?1 WHERE id = ?2 AND branch IS NOT ?1", (branch, id))? > 0)
}

pub fn set_archived(db: &Connection, id: &ThreadId, archived: bool) -> Sql<()> {
    db.run("UPDATE threads SET archived = ? WHERE id = ?", (archived, id)).map(drop)
}

pub fn rename(db: &Connection, id: &ThreadId, title: &str) -> Sql<()> {
    db.run("UPDATE threads SET title = ? WHERE id = ?", (title, id)).map(drop)
}

pub fn name_if_untitled(db: &Connection, id: &ThreadId, title: &str) -> Sql<()> {
    db.run("UPDATE threads SET title = ? WHERE id = ? AND title IS NULL", (title, id)).map(drop)
}

pub fn mark(
    db: &Connection,
    ThreadMarkParams { thread_id, pinned, archived, unread, .. }: &ThreadMarkParams,
) -> Sql<()> {
    let sql = "UPDATE threads SET pinned = coalesce(?, pinned), archived = coalesce(?, archived), unread = coalesce(?, unread)
               WHERE id = ?";
    db.run(sql, (pinned, archived, unread, thread_id)).map(drop)
}

pub fn mark_unread(db: &Connection, id: &ThreadId) -> Sql<()> {
    db.run("UPDATE threads SET unread = 1 WHERE id = ?", [id]).map(drop)
}

/// How many turns it has had, cut ones too.
pub fn turns_ever(db: &Connection, id: &ThreadId) -> Sql<u32> {
    db.query_row("SELECT count(*) FROM turns WHERE thread_id = ?", [id], |row| row.get(0))
}

pub fn allow_undo(db: &Connection, id: &ThreadId) -> Sql<()> {
    db.run("UPDATE threads SET may_undo = 1 WHERE id = ?", [id]).map(drop)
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
    db.run("UPDATE threads SET attempt = NULL, attempt_check = NULL WHERE id = ?", [id])?;
    db.run("DELETE FROM queued_prompts WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM approved_commands WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM images WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM rewinds WHERE thread_id = ?", [id])?;
    // A step is labelled with its call, or with the start of its prompt.
    db.run("UPDATE ledger SET label = '' WHERE thread_id = ? AND author = 'step'", [id])?;
    db.run("DELETE FROM search WHERE thread_id = ?", [id])?;
    db.run("DELETE FROM turns WHERE thread_id = ?", [id])?;
    db.run(
        "DELETE FROM slates WHERE thread_id = ? AND id NOT IN (SELECT slate_id FROM ledger WHERE slate_id IS NOT NULL)",
        [id],
    )?;
    db.all(
        "UPDATE threads SET parent_id = ?, tie = 'loose' WHERE parent_id = ? RETURNING id",
        (&thread.parent_id, id),
        |row| row.get(0),
    )
}
