//! Summarize from here and up to here. A copy of the conversation writes the summary, and a turn of its own holds it.

use respool_agents::clip;

use super::Back;
use super::restorer::commit_unless_overtaken;
use crate::db;
use crate::ledger;
use crate::model::*;
use crate::turns::{JobKind, idle_thread};

const QUOTED_BYTES: usize = 600;
const ASK: &str = "It will replace those turns in your context, so keep all that is needed to go on: what the user asked \
    for and decided, what was done and found, the files involved, and what is still open. Use no tools, and reply with \
    the summary alone.";

impl Back {
    /// Answers once the summary is written. `turn/stop` gives it up.
    pub fn summarize(&self, params: SummarizeParams) -> Result<Summarized> {
        let SummarizeParams { thread_id, turn_id, part, instructions, keep_processes } = params;
        let thread = self.db.read(|db| idle_thread(db, &thread_id))?;
        let turn = |turn| self.db.read(|db| db::turns::get(db, &thread, turn));
        let chosen = turn(&turn_id)?;
        let (first, last, number) = match part {
            Part::FromHere => (chosen.number, thread.tip.clone(), thread.turn_count),
            Part::UpToHere => (1, chosen.parent.clone(), chosen.number - 1),
        };
        let anchor_of = |id: Option<_>| Result::<_>::Ok(id.map(turn).transpose()?.and_then(|turn| turn.anchor));
        let (end, kept) = (anchor_of(last.as_ref())?, anchor_of(chosen.parent.as_ref())?);
        let quoted = self.db.read(|db| db::turns::page(db, Some(&turn_id), 1))?.pop();
        let quoted = quoted.map(|turn| clip(&turn.prompt, QUOTED_BYTES)).unwrap_or_default();
        if thread.agent == respool_agents::AgentKind::Shell {
            return Err(ApiError::invalid("Shell has no model, so there is nothing to shorten"));
        }
        let last_turn_id =
            last.clone().ok_or_else(|| ApiError::invalid("no turn comes before the first; pick a later prompt"))?;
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
        let job = self
            .jobs
            .begin(&thread.id, JobKind::Summary)
            .ok_or_else(|| failed("another is being written; let it end"))?;
        let summary = self.ask_a_copy(&thread, Some(&covered.last_turn_id), end, request, &job.cancel, failed)?;
        let kept = kept.filter(|_| part == Part::FromHere);
        let position = self.agents.cut(&*self.agents.of(&thread), kept.as_ref(), &job.cancel)?;
        let title = if first == number {
            format!("Summary of turn {first}")
        } else {
            format!("Summary of turns {first} to {number}")
        };
        self.db.write(|tx| {
            commit_unless_overtaken(tx, &thread, || {
                let parent = if part == Part::FromHere { &chosen.parent } else { &thread.tip };
                db::threads::set_tip(tx, &thread.id, parent.as_ref())?;
                let id = TurnId::random();
                db::turns::insert_summary(tx, &db::threads::get(tx, &thread.id)?, &id, &title, &summary, &covered)?;
                ledger::stand_in(tx, thread.tip.as_ref(), &id)?;
                db::threads::set_tip(tx, &thread.id, Some(&id))?;
                db::threads::set_position(tx, &thread.id, position.as_ref())?;
                Ok(db::rewinds::insert(tx, &thread, Cause::Summary, covered.turns, None, self.clock.tick())?)
            })
        })?;
        self.agents.leave_conversation(&thread, keep_processes == Some(true));
        Ok(Summarized { prompt: chosen.typed.filter(|_| part == Part::FromHere) })
    }
}

fn failed(why: &str) -> ApiError {
    ApiError::new(ErrorCode::AgentUnavailable, format!("no summary was made, and nothing has changed: {why}"))
}
