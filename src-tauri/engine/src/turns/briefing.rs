//! What an agent is told along with a prompt: the files that moved behind its back, and if need be the turns so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use respool_agents::{AgentError, Briefing, Exchange, Item, MovedFiles, Record};
use respool_checkpoints::CheckpointId;

use crate::api::{Starter, Turn};
use crate::db::ThreadRow;
use crate::ids::TurnId;
use crate::{Engine, Result, db};

const MOST_NAMED: usize = 100;

impl Engine {
    /// `heard` is the latest turn that reached the agent, and `now` the new turn's opening checkpoint.
    pub(super) fn brief(
        self: &Arc<Self>,
        thread: &ThreadRow,
        heard: &TurnId,
        now: Option<CheckpointId>,
    ) -> Result<Briefing> {
        let (engine, tip) = (self.clone(), thread.tip.clone());
        let record: Record = Arc::new(move || {
            let turns = db::turns::page(&engine.db.read(), tip.as_ref(), u32::MAX);
            let unread = |error| AgentError(crate::api::ApiError::from(error).message);
            Ok(turns.map_err(unread)?.into_iter().map(exchange).collect())
        });
        Ok(Briefing { moved: self.moved_since(thread, heard, now)?, record: Some(record) })
    }

    /// Goes by the checkpoints and not by what each rewind did, so that files which are back as they were go unnamed.
    fn moved_since(&self, thread: &ThreadRow, heard: &TurnId, now: Option<CheckpointId>) -> Result<MovedFiles> {
        let db = self.db.read();
        let Some((then, tick)) = db::ledger::end_of_turn(&db, heard)? else { return Ok(MovedFiles::default()) };
        let restores = db::ledger::restores_since(&db, &thread.folder, tick)?;
        if restores.is_empty() && !db::rewinds::any_since(&db, &thread.id, tick)? {
            return Ok(MovedFiles::default());
        }
        drop(db);
        let store = self.store(&thread.folder)?;
        let changes = |(from, to)| store.changes(from, to).inspect_err(|error| tracing::warn!("{error}")).ok();
        let own_restores = restores.into_iter().flatten();
        let changes =
            then.zip(now).and_then(changes).unwrap_or_else(|| own_restores.filter_map(changes).flatten().collect());
        let files = changes.into_iter().filter(|change| change.from.is_file() || change.to.is_file());
        let paths: BTreeSet<String> = files.map(|change| change.path.to_string()).collect();
        Ok(MovedFiles {
            more: paths.len().saturating_sub(MOST_NAMED),
            paths: paths.into_iter().take(MOST_NAMED).collect(),
        })
    }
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
