use respool_agents::AgentKind;
use rusqlite::Connection;
use serde_json::Value;

use super::columns::{Json, Word, word};
use super::{Queries, Sql};
use crate::model::Settings;

pub fn get(db: &Connection) -> Sql<Settings> {
    db.query_row("SELECT json_group_object(name, json(value)) FROM settings", (), |row| row.get(0).map(|Json(all)| all))
}

/// `name` is the setting's in the API.
pub fn set(db: &Connection, name: &str, value: &Value) -> Sql<()> {
    db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, Json(value))).map(drop)
}

pub fn agent_commands(db: &Connection) -> Sql<Vec<(AgentKind, String)>> {
    db.all("SELECT * FROM agent_commands", (), |row| Ok((word(row, "agent")?, row.get("command")?)))
}

pub fn set_agent_command(db: &Connection, agent: AgentKind, command: Option<&str>) -> Sql<()> {
    match command {
        Some(command) => {
            db.run("INSERT OR REPLACE INTO agent_commands VALUES (?, ?)", (Word(agent), command)).map(drop)
        }
        None => db.run("DELETE FROM agent_commands WHERE agent = ?", [Word(agent)]).map(drop),
    }
}
