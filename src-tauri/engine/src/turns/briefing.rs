//! What an agent is told along with a prompt: the files that moved behind its back, the summaries that it has yet to
//! hear, and if need be the turns so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use respool_agents::{AgentError, Briefing, Exchange, Item, MovedFiles, Record};
use respool_checkpoints::CheckpointId;

use crate::api::{ApiError, Covered, Part, Starter, Turn};
use crate::db::ThreadRow;
use crate::db::entries::{Author, Entry};
use crate::ids::TurnId;
use crate::{Engine, Result, db};

const MOST_NAMED: usize = 100;

impl Engine {
    /// For a prompt that follows `last`. `now` is its opening checkpoint.
    pub(crate) fn brief(
        self: &Arc<Self>,
        thread: &ThreadRow,
        last: Option<&TurnId>,
        now: Option<CheckpointId>,
    ) -> Result<Briefing> {
        let db = self.db.read();
        let Some((last, turn)) = last.zip(last.map(|last| db::turns::get_even_if_cut(&db, thread, last)).transpose()?)
        else {
            return Ok(Briefing::default());
        };
        if thread.agent == respool_agents::AgentKind::Shell {
            return Ok(Briefing::default());
        }
        let heard = turn.heard.as_ref().map(|heard| db::turns::get_even_if_cut(&db, thread, heard)).transpose()?;
        let unheard = db::turns::page(&db, Some(last), turn.number - heard.as_ref().map_or(0, |heard| heard.number))?;
        drop(db);
        let (unheard_ids, summaries): (Vec<_>, _) =
            unheard.into_iter().filter(|turn| turn.covered.is_some()).map(|turn| (turn.id, turn.reply)).unzip();
        let (engine, last) = (self.clone(), last.clone());
        let record: Record = Arc::new(move || {
            let turns = db::turns::page(&engine.db.read(), Some(&last), u32::MAX);
            let turns = shortened(turns.map_err(|error| AgentError(ApiError::from(error).message))?);
            Ok(turns.into_iter().filter(|turn| !unheard_ids.contains(&turn.id)).map(exchange).collect())
        });
        let Some(heard) = turn.heard else { return Ok(Briefing { summaries, ..Briefing::default() }) };
        let heard = db::entries::of_turn(&self.db.read(), &heard)?;
        let is_inherited = heard.as_ref().is_none_or(|heard| heard.author == Author::Inherited);
        Ok(Briefing {
            moved: heard.map(|heard| self.moved_since(thread, &heard, now)).transpose()?.unwrap_or_default(),
            new_folder: (is_inherited && thread.worktree.is_some()).then(|| thread.folder.clone()),
            summaries,
            record: Some(record),
        })
    }

    /// Goes by the checkpoints and not by what each rewind did, so that files which are back as they were go unnamed.
    fn moved_since(&self, thread: &ThreadRow, heard: &Entry, now: Option<CheckpointId>) -> Result<MovedFiles> {
        let db = self.db.read();
        // One that the agent asked for in that turn is no news to it.
        let restores = db::ledger::restores_since(&db, &thread.folder, heard.ended)?;
        if restores.is_empty()
            && heard.author != Author::Inherited
            && !db::rewinds::any_since(&db, &thread.id, heard.ended)?
        {
            return Ok(MovedFiles::default());
        }
        drop(db);
        let store = self.store(&thread.folder)?;
        let changes = |(from, to)| store.changes(from, to).inspect_err(|error| tracing::warn!("{error}")).ok();
        let own_restores = restores.into_iter().flatten();
        let changes = heard
            .after
            .zip(now)
            .and_then(changes)
            .unwrap_or_else(|| own_restores.filter_map(changes).flatten().collect());
        let paths: BTreeSet<String> =
            changes.iter().filter(|change| change.is_of_file()).map(|change| change.path.to_string()).collect();
        Ok(MovedFiles {
            more: paths.len().saturating_sub(MOST_NAMED),
            paths: paths.into_iter().take(MOST_NAMED).collect(),
        })
    }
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
            Item::Reply { text } | Item::Output { text } => exchange.replies.push(text),
            Item::Thinking { .. } | Item::Approval { .. } | Item::Questions { .. } | Item::Notice { .. } => {}
        }
    }
    exchange
}
