//! The index of the words in finished turns.

use rusqlite::Connection;

use super::columns::Json;
use super::{Queries, Sql};
use crate::model::{ThreadId, TurnId};

/// The index cannot find a shorter word, so the texts are read through for one.
const TRIGRAM_CHARS: usize = 3;

/// Some of the finished turns that are not in the index yet, oldest first.
pub fn missing(db: &Connection, limit: u32) -> Sql<Vec<TurnId>> {
    let sql = "SELECT id FROM turns INDEXED BY turns_unsearchable WHERE NOT searchable AND status != 'running'
               ORDER BY rowid LIMIT ?";
    db.all(sql, [limit], |row| row.get(0))
}

pub fn add(db: &Connection, turn: &TurnId, words: &str) -> Sql<()> {
    db.run("INSERT INTO search SELECT ?, id, thread_id FROM turns WHERE id = ?", (words, turn))?;
    db.run("UPDATE turns SET searchable = 1 WHERE id = ?", [turn]).map(drop)
}

/// The turns that have all of the words, cut ones too, newest first.
pub fn find(db: &Connection, words: &[String], thread: Option<&ThreadId>, limit: u32) -> Sql<Vec<(ThreadId, TurnId)>> {
    let (long, short): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.chars().count() >= TRIGRAM_CHARS);
    // Quoted, so that no word is taken for an operator.
    let phrases: Vec<_> = long.iter().map(|word| format!("\"{}\"", word.replace('"', "\"\""))).collect();
    let has_long = if long.is_empty() { "?1 = ''" } else { "search MATCH ?1" };
    let sql = format!(
        "SELECT thread_id, turn_id FROM search
         WHERE {has_long} AND NOT EXISTS (SELECT 1 FROM json_each(?2) WHERE NOT instr(words, value))
             AND thread_id = coalesce(?3, thread_id)
         ORDER BY search.rowid DESC LIMIT ?4"
    );
    db.all(&sql, (phrases.join(" "), Json(short), thread, limit), |row| row.try_into())
}
