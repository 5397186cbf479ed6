//! Full-text search of all threads.

use nucleo_matcher::chars::{normalize, to_lower_case};
use respool_agents::Item;
use rusqlite::Connection;

use crate::db::{self, Db, Tx};
use crate::model::*;

const MOST_MATCHES: usize = 50;
/// Looked at to find that many that are not cut.
const MOST_CANDIDATES: u32 = 1000;
const MAX_QUERY_CHARS: usize = 500;
const TURNS_A_TRANSACTION: u32 = 20;
const SNIPPET_CHARS: usize = 160;
const CHARS_BEFORE_HIT: usize = 30;

impl super::Threads {
    pub fn search(&self, SearchParams { query }: SearchParams) -> Result<SearchResults> {
        if query.chars().count() > MAX_QUERY_CHARS {
            return Err(ApiError::invalid(format!("the query is over {MAX_QUERY_CHARS} characters; shorten it")));
        }
        let words: Vec<String> = fold(&one_line(&query)).split_whitespace().map(String::from).collect();
        if words.is_empty() {
            return Ok(SearchResults { matches: Vec::new() });
        }
        index_turns(&self.db)?;
        Ok(SearchResults { matches: self.db.read(|db| find(db, &words))? })
    }
}

/// Done in a lull or before a search, so that no turn waits for it.
pub fn index_turns(db: &Db) -> Result<()> {
    let index_some = |tx: &Tx| {
        let turns = db::search::missing(tx, TURNS_A_TRANSACTION)?;
        for turn in &turns {
            db::search::add(tx, turn, &fold(&text_of(tx, turn)?))?;
        }
        Ok(!turns.is_empty())
    };
    while db.write_unsynced(index_some)? {}
    Ok(())
}

fn find(db: &Connection, words: &[String]) -> Result<Vec<SearchMatch>> {
    let mut matches = Vec::new();
    for (thread, turn_id) in db::search::find(db, words, MOST_CANDIDATES)? {
        let thread = db::threads::get(db, &thread)?;
        let turn_number = match db::turns::get(db, &thread, &turn_id) {
            Err(cut) if cut.data.code == ErrorCode::NotFound => continue,
            turn => turn?.number,
        };
        let snippet = snippet(&text_of(db, &turn_id)?, words);
        matches.push(SearchMatch { thread: thread.named(), turn_id, turn_number, snippet });
        if matches.len() == MOST_MATCHES {
            break;
        }
    }
    Ok(matches)
}

/// What was said in the turn, and what its tools were called on. What they printed would drown that.
fn text_of(db: &Connection, turn: &TurnId) -> Result<String> {
    let mut texts = Vec::new();
    for turn in db::turns::page(db, Some(turn), 1)? {
        texts.push(turn.prompt);
        texts.extend(turn.items.into_iter().filter_map(|item| match item.content {
            Item::Reply { text } | Item::Output { text } | Item::Message { text, .. } => Some(text),
            Item::Tool { summary, .. } => Some(summary),
            _ => None,
        }));
    }
    Ok(one_line(&texts.join(" ")))
}

fn one_line(text: &str) -> String {
    let words = text.split(|char: char| char.is_whitespace() || char.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// One character for each, so that a place in the result is the same place in the text.
fn fold(text: &str) -> String {
    text.chars().map(|char| to_lower_case(normalize(char))).collect()
}

fn snippet(text: &str, words: &[String]) -> Vec<SnippetPart> {
    let folded = fold(text);
    let first_hit = words.iter().filter_map(|word| folded.find(word)).min().unwrap_or(0);
    let start = folded[..first_hit].chars().count().saturating_sub(CHARS_BEFORE_HIT);
    let mut shown: String = text.chars().skip(start).take(SNIPPET_CHARS).collect();
    if start > 0 {
        shown.insert(0, '…');
    }
    let folded = fold(&shown);
    let hits: Vec<_> =
        words.iter().flat_map(|word| folded.match_indices(word).map(|(at, word)| at..at + word.len())).collect();
    let mut parts: Vec<SnippetPart> = Vec::new();
    for (char, (at, _)) in shown.chars().zip(folded.char_indices()) {
        let hit = hits.iter().any(|hit| hit.contains(&at));
        match parts.last_mut() {
            Some(part) if part.hit == hit => part.text.push(char),
            _ => parts.push(SnippetPart { text: char.into(), hit }),
        }
    }
    parts
}
