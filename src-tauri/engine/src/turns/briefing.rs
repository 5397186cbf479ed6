//! What an agent is told along with a prompt: the files that moved behind its back, the processes that a rewind left
//! running, the summaries that it has yet to hear, and if need be the turns so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use respool_agents::{AgentError, AgentKind, Briefing, Exchange, Item, Leftover, MovedFiles, Record};
use respool_checkpoints::CheckpointId;

use super::Agents;
use crate::db::{self, Db, ThreadRow};
use crate::folders::Folders;
use crate::ledger::entries::{self, Author, Entry};
use crate::model::{Covered, Part, Result, Starter, Turn, TurnId};

const MOST_NAMED: usize = 100;

/// For a prompt that follows `last`. `now` is its opening checkpoint.
pub fn brief(
    db: &Arc<Db>,
    folders: &Folders,
    agents: &Agents,
    thread: &ThreadRow,
    last: Option<&TurnId>,
    now: Option<CheckpointId>,
) -> Result<Briefing> {
    let Some(last) = last.filter(|_| thread.agent != AgentKind::Shell) else { return Ok(Briefing::default()) };
    let (heard, unheard) = db.read(|db| -> Result<_> {
        let turn = db::turns::get_even_if_cut(db, thread, last)?;
        let heard = turn.heard.as_ref().map(|heard| db::turns::get_even_if_cut(db, thread, heard)).transpose()?;
        Ok((turn.heard, db::turns::page(db, Some(last), turn.number - heard.map_or(0, |heard| heard.number))?))
    })?;
    let (unheard_ids, summaries): (Vec<_>, _) =
        unheard.into_iter().filter(|turn| turn.covered.is_some()).map(|turn| (turn.id, turn.reply)).unzip();
    let Some(heard) = heard else { return Ok(Briefing { summaries, ..Briefing::default() }) };
    let (reader, last) = (db.clone(), last.clone());
    let record: Record = Arc::new(move || {
        let turns = reader.read(|db| db::turns::page(db, Some(&last), u32::MAX));
        let turns = shortened(turns.map_err(|error| AgentError(error.message))?);
        Ok(turns.into_iter().filter(|turn| !unheard_ids.contains(&turn.id)).map(exchange).collect())
    });
    let heard = db.read(|db| entries::of_turn(db, &heard))?;
    let located = db.read(|db| db::folders::get(db, &thread.folder))?.map_or(0, |folder| folder.located_tick);
    let is_new_worktree =
        thread.worktree.is_some() && heard.as_ref().is_none_or(|heard| heard.author == Author::Inherited);
    let has_moved = located > heard.as_ref().map_or(0, |heard| heard.ended);
    let has_gone_back = heard.as_ref().map(|heard| db.read(|db| db::rewinds::any_since(db, &thread.id, heard.ended)));
    // Without them the turn can run all the same.
    let running = if has_gone_back.transpose()? == Some(true) {
        agents.leftovers(thread).unwrap_or_default()
    } else {
        Vec::new()
    };
    Ok(Briefing {
        running: running
            .into_iter()
            .map(|Leftover { command, ports, .. }| format!("{command} (ports {ports:?})"))
            .collect(),
        moved: heard.map(|heard| moved_since(db, folders, thread, &heard, now)).transpose()?.unwrap_or_default(),
        new_folder: (is_new_worktree || has_moved).then(|| thread.folder.clone()),
        is_worktree: thread.worktree.is_some(),
        summaries,
        record: Some(record),
    })
}

/// Goes by the checkpoints and not by what each rewind did, so that files which are back as they were go unnamed.
fn moved_since(
    db: &Db,
    folders: &Folders,
    thread: &ThreadRow,
    heard: &Entry,
    now: Option<CheckpointId>,
) -> Result<MovedFiles> {
    // One that the agent asked for in that turn is no news to it.
    let restores = db.read(|db| entries::restores_since(db, &thread.folder, heard.ended))?;
    if restores.is_empty()
        && heard.author != Author::Inherited
        && !db.read(|db| db::rewinds::any_since(db, &thread.id, heard.ended))?
    {
        return Ok(MovedFiles::default());
    }
    let store = folders.store(&thread.folder)?;
    let changes = |(from, to)| store.changes(from, to).inspect_err(|error| tracing::warn!("{error}")).ok();
    let own_restores = restores.into_iter().flatten();
    let changes =
        heard.after.zip(now).and_then(changes).unwrap_or_else(|| own_restores.filter_map(changes).flatten().collect());
    let paths: BTreeSet<String> =
        changes.iter().filter(|change| change.is_of_file()).map(|change| change.path.to_string()).collect();
    Ok(MovedFiles { more: paths.len().saturating_sub(MOST_NAMED), paths: paths.into_iter().take(MOST_NAMED).collect() })
}

/// Puts each summary of the turns up to some point in their place.
fn shortened(turns: Vec<Turn>) -> Vec<Turn> {
    let mut kept: Vec<Turn> = Vec::new();
    for turn in turns {
        if let Some(Covered { part: Part::UpToHere, turns: covered, .. }) = turn.covered {
            kept.retain(|earlier| earlier.number > covered);
            kept.insert(0, turn);
        } else {
            kept.push(turn);
        }
    }
    kept
}

fn exchange(turn: Turn) -> Exchange {
    let said = (turn.started_by != Starter::Agent).then_some(turn.prompt).into_iter().collect();
    let mut exchange = Exchange { said, calls: Vec::new(), replies: Vec::new() };
    for item in turn.items {
        match item.content {
            Item::Message { text, .. } => exchange.said.push(text),
            Item::Tool { name, summary, .. } => exchange.calls.push(format!("{name}: {summary}")),
            Item::Reply { text } | Item::Output { text, .. } => exchange.replies.push(text),
            Item::Thinking { .. } | Item::Approval { .. } | Item::Questions { .. } | Item::Notice { .. } => {}
        }
    }
    exchange
}
