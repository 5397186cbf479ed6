//! Pages of shortened turns, and the calls that reach what those leave out.

use std::ops::ControlFlow;

use respool_agents::Item;
use rusqlite::Connection;

use super::Threads;
use super::shorten::{SHORT_BYTES, long_texts, shorten};
use crate::db::{self, Sql};
use crate::model::*;

/// For a page's turns as JSON.
const PAGE_BYTES: usize = 2_000_000;
/// However large they are. A change can be to the turn before the latest, and pages of cut turns overlap by one.
const LEAST_PAGE_TURNS: usize = 2;

/// Up to `limit` turns that end with `last`, oldest first. Only one item at a time is held whole.
pub fn shortened_page(db: &Connection, last: Option<&TurnId>, limit: u32) -> Sql<Vec<Turn>> {
    let (mut turns, mut bytes) = (Vec::new(), 0);
    db::turns::walk_back(db, last, limit, shorten, |mut turn| {
        leave_out_long_reply(&mut turn);
        bytes += serde_json::to_vec(&turn).map_or(0, |json| json.len());
        if bytes > PAGE_BYTES && turns.len() >= LEAST_PAGE_TURNS {
            return ControlFlow::Break(());
        }
        turns.push(turn);
        ControlFlow::Continue(())
    })?;
    turns.reverse();
    Ok(turns)
}

fn leave_out_long_reply(turn: &mut Turn) {
    let reply = turn.items.iter().rfind(|item| matches!(item.content, Item::Reply { .. } | Item::Output { .. }));
    if let Some(item) = reply.filter(|item| item.shortened.is_some() || turn.reply.len() > SHORT_BYTES) {
        (turn.reply, turn.reply_index) = (String::new(), Some(item.index));
    }
}

impl Threads {
    pub fn read_item(&self, ItemReadParams { thread_id, turn_id, index }: ItemReadParams) -> Result<TurnItem> {
        self.db.thread(&thread_id)?;
        // Not only of this thread's turns, since a fork's summary stands for turns of the original.
        self.db.read(|db| db::turns::item(db, &turn_id, index))?.ok_or_else(|| {
            let message = format!("the turn {turn_id} has no item {index}; its thread may have been deleted");
            ApiError::new(ErrorCode::NotFound, message)
        })
    }

    pub fn find_items(&self, params: ItemFindParams, cancel: &Cancel) -> Result<FoundItems> {
        self.db.thread(&params.thread_id)?;
        let words: Vec<_> = params.query.split_whitespace().map(fold_case).collect();
        let mut found = Vec::new();
        for place in params.among {
            if cancel.is_cancelled() {
                return Err(ApiError::stopped());
            }
            let Some(item) = self.db.read(|db| db::turns::item(db, &place.turn_id, place.index))? else { continue };
            let text = fold_case(&long_texts(&item.content).join("\n"));
            if words.iter().all(|word| text.contains(word)) {
                found.push(place);
            }
        }
        Ok(FoundItems { found })
    }
}

/// Both ways, since a letter can have two forms in either case, as sigma has.
fn fold_case(text: &str) -> String {
    text.to_lowercase().to_uppercase()
}
