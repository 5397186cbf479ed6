use respool_agents::AgentKind;
use rusqlite::Connection;

use super::columns::{Word, word};
use super::{Queries, Sql};
use crate::api::{Settings, SettingsWriteParams};

pub const DEFAULTS: Settings = Settings { turns_kept: 100, days_kept: 30, max_file_mb: 50, max_total_mb: 5000 };

pub fn get(db: &Connection) -> Sql<Settings> {
    let get = |name, default| {
        Sql::Ok(db.first("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0))?.unwrap_or(default))
    };
    Ok(Settings {
        turns_kept: get("turnsKept", DEFAULTS.turns_kept)?,
        days_kept: get("daysKept", DEFAULTS.days_kept)?,
        max_file_mb: get("maxFileMb", DEFAULTS.max_file_mb)?,
        max_total_mb: get("maxTotalMb", DEFAULTS.max_total_mb)?,
    })
}

/// The given settings, by their names in the API.
pub fn given(changes: &SettingsWriteParams) -> impl Iterator<Item = (&'static str, u32)> {
    let all = [
        ("turnsKept", changes.turns_kept),
        ("daysKept", changes.days_kept),
        ("maxFileMb", changes.max_file_mb),
        ("maxTotalMb", changes.max_total_mb),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?)))
}

pub fn set(db: &Connection, changes: &SettingsWriteParams) -> Sql<()> {
    given(changes).try_for_each(|setting| db.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", setting).map(drop))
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
