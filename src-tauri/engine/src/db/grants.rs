//! What the user has allowed for good in a project.

use respool_agents::{AgentKind, ProjectGrant};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::columns::{Json, Word, word};
use super::{Queries, Sql, ThreadRow};
use crate::model::{Grant, GrantId, now};

/// `?1`, or if that is a worktree the first folder that it goes back to and that is none.
const PROJECT: &str = "(WITH RECURSIVE made (path, depth) AS (
        SELECT ?1, 0 UNION ALL
        SELECT worktree ->> 'origin', depth + 1 FROM made JOIN folders USING (path) WHERE worktree IS NOT NULL AND depth < 100)
    SELECT path FROM made ORDER BY depth DESC LIMIT 1)";

pub fn add(db: &Connection, thread: &ThreadRow, grant: &ProjectGrant) -> Sql<()> {
    insert(db, &thread.folder, thread.agent, grant)
}

/// The commands of a `respool.toml` are kept as Shell's grants, so that they are listed and removed with the rest.
pub fn approve_command(db: &Connection, folder: &str, command: &str) -> Sql<()> {
    let grant = ProjectGrant { covers: format!("`{command}` from respool.toml"), rule: json!({"command": command}) };
    insert(db, folder, AgentKind::Shell, &grant)
}

pub fn is_command_approved(db: &Connection, folder: &str, command: &str) -> Sql<bool> {
    let sql = format!("SELECT 1 FROM grants WHERE folder = {PROJECT} AND agent = ?2 AND rule ->> 'command' = ?3");
    db.exists(&sql, (folder, Word(AgentKind::Shell), command))
}

/// Whether a prompt of the user's has reached this agent in the folder's project. A turn that was handed over from
/// another agent has no anchor.
pub fn has_prompted(db: &Connection, folder: &str, agent: AgentKind) -> Sql<bool> {
    let sql = format!(
        "SELECT 1 FROM threads JOIN folders ON path = folder
         WHERE agent = ?2 AND (folder = ?1 OR {PROJECT} IN (folder, worktree ->> 'origin'))
           AND EXISTS (SELECT 1 FROM turns WHERE thread_id = threads.id AND started_by = 'user' AND anchor IS NOT NULL)"
    );
    db.exists(&sql, (folder, Word(agent)))
}

fn insert(db: &Connection, folder: &str, agent: AgentKind, grant: &ProjectGrant) -> Sql<()> {
    let sql = format!(
        "INSERT OR IGNORE INTO grants (folder, agent, id, covers, rule, at) VALUES ({PROJECT}, ?2, ?3, ?4, ?5, ?6)"
    );
    db.run(&sql, (folder, Word(agent), GrantId::random(), &grant.covers, Json(&grant.rule), now())).map(drop)
}

pub fn rules_for(db: &Connection, thread: &ThreadRow) -> Sql<Vec<Value>> {
    let sql = format!("SELECT rule FROM grants WHERE folder = {PROJECT} AND agent = ?2");
    db.all(&sql, (&thread.folder, Word(thread.agent)), |row| row.get(0).map(|Json(rule)| rule))
}

pub fn all(db: &Connection) -> Sql<Vec<Grant>> {
    db.all("SELECT * FROM grants ORDER BY folder, rowid", (), |row| {
        Ok(Grant {
            id: row.get("id")?,
            folder: row.get("folder")?,
            agent: word(row, "agent")?,
            covers: row.get("covers")?,
            at: row.get("at")?,
        })
    })
}

pub fn remove(db: &Connection, id: &GrantId) -> Sql<()> {
    db.run("DELETE FROM grants WHERE id = ?", [id]).map(drop)
}
