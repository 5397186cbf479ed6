//! What a way back does to the work that a thread's turns have left running.

use respool_agents::Leftover;

use super::Back;
use crate::db::ThreadRow;
use crate::model::{FilePlan, PlannedProcess, Process, Refusal, Result};
use crate::processes::has_begun_since;

/// Which mere processes go on. Subagents can edit, so they never do.
#[derive(Clone, Debug, Default)]
pub enum Sparing {
    /// Any process ends with a restore in its own thread, and stands in the way of one in another.
    #[default]
    None,
    /// None stands in the way, and only those with these ids end.
    AllBut(Vec<String>),
}

impl Sparing {
    pub const ALL: Self = Self::AllBut(Vec::new());

    pub fn of(keep_processes: Option<bool>, end_processes: Option<&Vec<String>>) -> Self {
        match (keep_processes, end_processes) {
            (_, Some(ids)) => Self::AllBut(ids.clone()),
            (Some(true), None) => Self::ALL,
            _ => Self::None,
        }
    }

    pub fn spares(&self) -> bool {
        matches!(self, Self::AllBut(_))
    }
}

#[derive(Default)]
pub struct Background {
    pub sparing: Sparing,
    /// Whether the agent goes on in another conversation.
    pub leaves_conversation: bool,
    /// When the first of the turns that leave began.
    pub leaving_since: Option<i64>,
}

impl From<Sparing> for Background {
    fn from(sparing: Sparing) -> Self {
        Self { sparing, ..Self::default() }
    }
}

/// What is to be ended by a call that spares processes.
pub struct Ends {
    ticked: Vec<Leftover>,
    program: bool,
}

impl Back {
    /// Says in `plan` what ends. `None` if the call spares nothing. `overwrites` is whether the thread's own files move.
    pub(super) fn foresee(
        &self,
        thread: &ThreadRow,
        background: &Background,
        overwrites: bool,
        plan: &mut FilePlan,
    ) -> Result<Option<Ends>> {
        let Sparing::AllBut(ids) = &background.sparing else { return Ok(None) };
        let (subagents, leftovers) = (self.agents.subagents(&thread.id), self.agents.leftovers(thread)?);
        let program = (overwrites && !subagents.is_empty())
            || (background.leaves_conversation && self.agents.ends_with_conversation(thread));
        let must_end = |leftover: &Leftover| program && leftover.needs_program;
        let planned = |leftover: &Leftover| PlannedProcess {
            process: Process::of(&thread.id, leftover),
            leaves: background.leaving_since.is_some_and(|time| has_begun_since(leftover, time)),
            must_end: must_end(leftover),
            restart: Some(leftover.script.clone()).filter(|script| must_end(leftover) && !script.is_empty()),
        };
        plan.processes = Some(leftovers.iter().map(planned).collect());
        let ending = leftovers.iter().filter(|leftover| must_end(leftover) || ids.contains(&leftover.id));
        plan.ends =
            subagents.into_iter().filter(|_| program).chain(ending.map(|leftover| leftover.command.clone())).collect();
        Ok(Some(Ends {
            ticked: leftovers.into_iter().filter(|leftover| ids.contains(&leftover.id)).collect(),
            program,
        }))
    }

    pub(super) fn end(&self, thread: &ThreadRow, Ends { ticked, program }: Ends) -> Result<()> {
        let ended = if ticked.is_empty() { Ok(()) } else { self.agents.end_leftovers(thread, ticked) };
        let ended = ended.and_then(|()| if program { self.agents.end_program(thread) } else { Ok(()) });
        Ok(ended.map_err(|error| Refusal::RestoreBlocked(error.0))?)
    }
}
