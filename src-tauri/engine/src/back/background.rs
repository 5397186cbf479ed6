//! What a way back does to the work that a thread's turns have left running.

use std::path::Path;

use respool_agents::{Leftover, Survey};
use respool_checkpoints::os::as_path;
use respool_checkpoints::{Change, Restore};

use super::Back;
use crate::db::{Db, ThreadRow};
use crate::model::{FilePlan, PlannedProcess, Process, Refusal, Result, SkippedPath, ThreadId};
use crate::processes::has_begun_since;
use crate::turns::survey;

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

/// What a call that spares processes does to the thread's background work.
pub struct Ends {
    survey: Survey,
    processes: Vec<PlannedProcess>,
    ending: Vec<Leftover>,
    /// Whether the agent's program ends, and with it these subagents.
    program: Option<Vec<String>>,
}

impl Ends {
    pub fn describe(&self, plan: &mut FilePlan) {
        plan.processes = Some(self.processes.clone());
        plan.ends = self
            .program
            .iter()
            .flatten()
            .chain(self.ending.iter().map(|leftover| &leftover.command))
            .cloned()
            .collect();
    }

    /// Those of the files that a process which goes on has open for writing, such as its log. Were one replaced, all that
    /// is written from then on would be lost.
    pub fn files_in_use(&self, db: &Db, thread: &ThreadId, folder: &str, restore: &Restore) -> Vec<SkippedPath> {
        let moving: Vec<_> =
            restore.changes.iter().map(|(change, _)| change).filter(|change| change.from.is_file()).collect();
        let written = if moving.is_empty() {
            Default::default()
        } else {
            self.survey.written_in(Path::new(folder), &self.ending)
        };
        let in_use = moving
            .iter()
            .filter_map(|change| Some((change, written.get(&Path::new(folder).join(as_path(&change.path)))?)));
        let skipped = |(change, (command, key)): (&&Change, &(String, Option<String>))| {
            let owner = key.as_deref().and_then(|key| db.thread(&ThreadId::of_key(key)).ok());
            let place = match owner {
                Some(owner) if owner.id == *thread => String::new(),
                Some(owner) => format!(", in the thread “{}”,", owner.title),
                None => ", which no turn started,".into(),
            };
            SkippedPath {
                path: change.path.to_string(),
                reason: format!("“{command}”{place} still writes to it; stop that to restore this file"),
            }
        };
        in_use.map(skipped).collect()
    }
}

impl Back {
    /// `None` if the call spares nothing. `overwrites` is whether the thread's own files move.
    pub(super) fn foresee(
        &self,
        thread: &ThreadRow,
        background: &Background,
        overwrites: bool,
    ) -> Result<Option<Ends>> {
        let Sparing::AllBut(ids) = &background.sparing else { return Ok(None) };
        let (subagents, survey) = (self.agents.subagents(&thread.id), survey()?);
        let program = (overwrites && !subagents.is_empty())
            || (background.leaves_conversation && self.agents.ends_with_conversation(thread));
        let must_end = |leftover: &Leftover| program && leftover.needs_program;
        let planned = |leftover: &Leftover| PlannedProcess {
            process: Process::of(&thread.id, leftover),
            leaves: background.leaving_since.is_some_and(|time| has_begun_since(leftover, time)),
            must_end: must_end(leftover),
            restart: Some(leftover.script.clone()).filter(|script| must_end(leftover) && !script.is_empty()),
        };
        let mut ending = self.agents.of(thread).leftovers(&survey);
        let processes = ending.iter().map(planned).collect();
        ending.retain(|leftover| must_end(leftover) || ids.contains(&leftover.id));
        Ok(Some(Ends { survey, processes, ending, program: program.then_some(subagents) }))
    }

    pub(super) fn end(&self, thread: &ThreadRow, Ends { ending, program, .. }: Ends) -> Result<()> {
        let ended = if ending.is_empty() { Ok(()) } else { self.agents.end_leftovers(thread, ending) };
        let ended = ended.and_then(|()| if program.is_some() { self.agents.end_program(thread) } else { Ok(()) });
        Ok(ended.map_err(|error| Refusal::RestoreBlocked(error.0))?)
    }
}
