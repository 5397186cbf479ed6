//! Summarize from here and up to here. A copy of the conversation writes the summary, and a turn of its own holds it.

use std::sync::Arc;

use respool_agents::{Access, Anchor, Briefing, Item, Options, Outcome, Prompt, Setup, TurnInput, clip, run_alone};

use crate::api::*;
use crate::db::ThreadRow;
use crate::ids::{ThreadId, TurnId};
use crate::rewind::{Asker, at_rest};
use crate::{Engine, Result, db};

const QUOTED_BYTES: usize = 600;
const ASK: &str = "It will replace those turns in your context, so keep all that is needed to go on: what the user asked \
    for and decided, what was done and found, the files involved, and what is still open. Use no tools, and reply with \
    the summary alone.";

impl Engine {
    /// Answers once the summary is written. `turn/stop` gives it up.
    pub(crate) fn summarize(self: &Arc<Self>, params: SummarizeParams) -> Result<Summarized> {
        let SummarizeParams { thread_id, turn_id, part, instructions } = params;
        let db = self.db.read();
        let thread = at_rest(&db, &thread_id, Asker::User)?;
        let chosen = db::turns::get(&db, &thread, &turn_id)?;
        let anchor_of = |turn: Option<&TurnId>| {
            Result::<_>::Ok(
                turn.map(|turn| db::turns::get(&db, &thread, turn)).transpose()?.and_then(|turn| turn.anchor),
            )
        };
        let (first, last, number) = match part {
            Part::FromHere => (chosen.number, thread.tip.clone(), thread.turn_count),
            Part::UpToHere => (1, chosen.parent.clone(), chosen.number - 1),
        };
        let (end, kept) = (anchor_of(last.as_ref())?, anchor_of(chosen.parent.as_ref())?);
        let quoted = db::turns::page(&db, Some(&turn_id), 1)?
            .pop()
            .map(|turn| clip(&turn.prompt, QUOTED_BYTES))
            .unwrap_or_default();
        drop(db);
        if thread.agent == respool_agents::AgentKind::Shell {
            return Err(ApiError::invalid("Shell has no model, so there is nothing to shorten"));
        }
        let last_turn_id =
            last.ok_or_else(|| ApiError::invalid("no turn comes before the first; pick a later prompt"))?;
        let covered = Covered { part, last_turn_id, turns: number + 1 - first };

        let mut request = match part {
            Part::FromHere => format!(
                "Summarize the last {} turns of this conversation, from the prompt {quoted:?} on. {ASK}",
                covered.turns
            ),
            Part::UpToHere => format!("Summarize this conversation so far. {ASK}"),
        };
        request.extend(
            instructions.filter(|text| !text.trim().is_empty()).map(|text| format!("\n\nThe user adds: {text}")),
        );
        let summary = self.write_summary(&thread, &covered.last_turn_id, end, request)?;

        let agent = self.agent(&thread);
        let kept = kept.filter(|_| part == Part::FromHere);
        let position = kept.map_or(Ok(None), |anchor| self.runtime.block_on(agent.cut(&anchor)))?;
        let title = if first == number {
            format!("Summary of turn {first}")
        } else {
            format!("Summary of turns {first} to {number}")
        };
        self.db.write(|db| {
            self.commit_unless_overtaken(db, &thread, |db| {
                let parent = if part == Part::FromHere { &chosen.parent } else { &thread.tip };
                db::threads::set_tip(db, &thread.id, parent.as_ref())?;
                let id = TurnId::random();
                db::turns::insert_summary(db, &db::threads::get(db, &thread.id)?, &id, &title, &summary, &covered)?;
                db::ledger::stand_in(db, thread.tip.as_ref(), &id)?;
                db::threads::set_tip(db, &thread.id, Some(&id))?;
                db::threads::set_position(db, &thread.id, position.as_ref())?;
                Ok(db::rewinds::insert(db, &thread, Cause::Summary, covered.turns, None, self.tick())?)
            })
        })?;
        self.runtime.block_on(agent.leave_conversation());
        Ok(Summarized { prompt: chosen.typed.filter(|_| part == Part::FromHere) })
    }

    /// `anchor` is that of `last`, the newest turn that the writer is to know.
    fn write_summary(
        self: &Arc<Self>,
        thread: &ThreadRow,
        last: &TurnId,
        anchor: Option<Anchor>,
        request: String,
    ) -> Result<String> {
        let failed = |why: &str| {
            ApiError::new(ErrorCode::AgentUnavailable, format!("no summary was made, and nothing has changed: {why}"))
        };
        let (_job, stops) =
            self.summaries.begin(&thread.id, "").ok_or_else(|| failed("another is being written; let it end"))?;
        // An agent that cannot be made to ask before it edits works in an empty folder.
        let can_ask = thread.agent.facts().access_modes.contains(&Access::Ask);
        let empty = tempfile::tempdir().map_err(|error| failed(&error.to_string()))?;
        let setup = self.setup(&ThreadId::random(), &thread.folder);
        let writer = thread.agent.create(if can_ask { setup } else { Setup { folder: empty.path().into(), ..setup } });
        let position = anchor.as_ref().map_or(Ok(None), |anchor| self.runtime.block_on(writer.cut(anchor)));
        let input = TurnInput {
            prompt: Some(Prompt { text: request, images: Vec::new() }),
            options: Options { access: if can_ask { Access::Ask } else { Access::Edit }, ..thread.options.clone() },
            position: position.inspect_err(|_| self.runtime.block_on(writer.close()))?,
            anchor,
            todos: Vec::new(),
            briefing: Briefing { moved: Default::default(), ..self.brief(thread, Some(last), None)? },
        };
        let (outcome, items) = self.runtime.block_on(run_alone(&*writer, input, stops, |_| {}));
        let reply =
            items.into_iter().rev().find_map(|item| if let Item::Reply { text } = item { Some(text) } else { None });
        match outcome {
            Outcome::Completed => reply.ok_or_else(|| failed("the agent gave no reply; try again")),
            Outcome::Stopped => Err(failed("it was stopped")),
            Outcome::Failed(why) => Err(failed(&why)),
        }
    }
}
