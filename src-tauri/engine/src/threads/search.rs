//! Full-text search of all threads.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};

use nucleo_matcher::chars::{normalize, to_lower_case};
use respool_agents::Item;
use rusqlite::Connection;

use crate::db::{self, Db, ThreadRow, Tx};
use crate::model::*;

const MOST_MATCHES: usize = 50;
/// Looked at to find that many that are not cut.
const MOST_CANDIDATES: u32 = 10_000;
const MAX_QUERY_CHARS: usize = 500;
const TURNS_A_TRANSACTION: u32 = 20;
const SNIPPET_CHARS: usize = 160;
const CHARS_BEFORE_HIT: usize = 30;

impl super::Threads {
    pub fn search(&self, SearchParams { query, per_thread, thread_id }: SearchParams) -> Result<SearchResults> {
        if per_thread == Some(0) {
            return Err(ApiError::invalid("`perThread` must be at least 1"));
        }
        if query.chars().count() > MAX_QUERY_CHARS {
            return Err(ApiError::invalid(format!("the query is over {MAX_QUERY_CHARS} characters; shorten it")));
        }
        let words: Vec<String> = fold(&one_line(&query)).split_whitespace().map(String::from).collect();
        if words.is_empty() {
            return Ok(SearchResults { matches: Vec::new(), has_more: false });
        }
        index_turns(&self.db)?;
        self.db.read(|db| find(db, &words, thread_id.as_ref(), per_thread))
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

fn find(
    db: &Connection,
    words: &[String],
    thread: Option<&ThreadId>,
    per_thread: Option<u32>,
) -> Result<SearchResults> {
    let candidates = db::search::find(db, words, thread, MOST_CANDIDATES)?;
    let mut results = SearchResults { matches: Vec::new(), has_more: candidates.len() == MOST_CANDIDATES as usize };
    let mut threads: HashMap<ThreadId, (ThreadRow, HashSet<TurnId>)> = HashMap::new();
    for (id, turn_id) in candidates {
        let is_full = results.matches.len() == MOST_MATCHES;
        let (thread, shown) = match threads.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(_) if is_full && results.has_more => continue,
            Entry::Vacant(new) => {
                let thread = db::threads::get(db, new.key())?;
                let shown = db::turns::shown(db, &thread)?.into_iter().collect();
                new.insert((thread, shown))
            }
        };
        if !shown.contains(&turn_id) {
            continue;
        }
        let listed: Vec<_> = results.matches.iter_mut().filter(|other| other.thread.id == thread.id).collect();
        let has_its_share = per_thread == Some(listed.len() as u32);
        if has_its_share || is_full {
            results.has_more |= !has_its_share;
            listed.into_iter().for_each(|other| other.more_in_thread = true);
            continue;
        }
        let turn = db::turns::get_even_if_cut(db, thread, &turn_id)?;
        results.matches.push(SearchMatch {
            snippet: snippet(&text_of(db, &turn_id)?, words),
            thread: thread.named(),
            turn_id,
            turn_number: turn.number,
            at: turn.started_at,
            more_in_thread: false,
        });
    }
    Ok(results)
}

/// What was said in the turn, and what its tools were called on. What they printed would drown that.
fn text_of(db: &Connection, turn: &TurnId) -> Result<String> {
    let mut texts = Vec::new();
    for turn in db::turns::page(db, Some(turn), 1)? {
        texts.push(turn.prompt);
        texts.extend(turn.items.into_iter().filter_map(|item| match item.content {
            Item::Reply { text } | Item::Output { text, .. } | Item::Message { text, .. } => Some(text),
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
