//! What turns used up, and the limits of the user's plans.

use respool_agents::{AgentKind, PlanLimit, Usage};
use rusqlite::Connection;

use super::columns::{Json, Word, word};
use super::{Queries, Sql};
use crate::model::{AgentLimit, ThreadId, TurnId, now};

/// How long a limit that names no reset time is believed, in milliseconds.
const UNDATED_LIFETIME: i64 = 5 * 60 * 60 * 1000;

pub fn set_of_turn(db: &Connection, turn: &TurnId, usage: &Usage) -> Sql<()> {
    db.run("UPDATE turns SET usage = ? WHERE id = ?", (Json(usage), turn)).map(drop)
}

/// Cut turns count too, since a rewind gives nothing back.
pub fn of_thread(db: &Connection, thread: &ThreadId) -> Sql<Option<Usage>> {
    let sql = "SELECT usage FROM turns WHERE thread_id = ? AND usage IS NOT NULL ORDER BY rowid";
    let each: Vec<Usage> = db.all(sql, [thread], |row| row.get(0).map(|Json(usage)| usage))?;
    Ok(each.into_iter().reduce(|mut sum, usage| {
        sum += usage;
        sum
    }))
}

pub fn set_limit(db: &Connection, agent: AgentKind, limit: &PlanLimit) -> Sql<()> {
    let PlanLimit { name, used_percent, resets_at, state } = limit;
    let sql = "INSERT OR REPLACE INTO plan_limits VALUES (?, ?, ?, ?, ?, ?)";
    db.run(sql, (Word(agent), name, used_percent, resets_at, Word(state), now())).map(drop)
}

/// Forgets that a limit is used up, unless the agent has said so `since`. Returns whether there was any.
pub fn lift_limits(db: &Connection, agent: AgentKind, since: i64) -> Sql<bool> {
    let sql = "DELETE FROM plan_limits WHERE agent = ? AND state IN ('reached', 'overage') AND heard_at < ?";
    Ok(db.run(sql, (Word(agent), since))? > 0)
}

/// Those that have not been reset since they were heard of, soonest reset first.
pub fn limits(db: &Connection) -> Sql<Vec<AgentLimit>> {
    let sql = "SELECT * FROM plan_limits WHERE coalesce(resets_at, heard_at + ?) > ? ORDER BY agent, resets_at, name";
    db.all(sql, (UNDATED_LIFETIME, now()), |row| {
        let limit = PlanLimit {
            name: row.get("name")?,
            used_percent: row.get("used_percent")?,
            resets_at: row.get("resets_at")?,
            state: word(row, "state")?,
        };
        Ok(AgentLimit { agent: word(row, "agent")?, limit, heard_at: row.get("heard_at")? })
    })
}
