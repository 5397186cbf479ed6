//! Runs a button's command, between two checkpoints.
//!
//! Its processes carry the thread's mark, so the rules treat it as that thread's background work.

use std::sync::Arc;

use respool_agents::{AgentKind, Outcome};
use respool_checkpoints::{Checkpoint, Scan};

use super::{Slates, blocks};
use crate::db::ThreadRow;
use crate::folders::Snapshot;
use crate::ledger;
use crate::model::*;
use crate::turns::{JobKind, Ran};

const TIMEOUT_SECONDS: u32 = 120;
const STOPPED: &str = "the command was stopped";
/// Stored for as long as a command runs, so that it is there if nothing more gets stored.
const UNFINISHED: &str = "the command did not get to its end here; press the button to run it again";

impl Slates {
    pub fn stop_command(&self, BlockParams { thread_id, id }: BlockParams) -> Result<Empty> {
        self.db.thread(&thread_id)?;
        let command = JobKind::Command(id);
        self.jobs.stop(|thread, kind| *thread == thread_id && *kind == command);
        Ok(Empty {})
    }

    /// A command that runs has no problem yet. `running` may be from before the blocks were read.
    pub(super) fn as_shown(&self, thread: &ThreadId, mut blocks: Vec<Block>, running: Vec<String>) -> Slate {
        let started_since = self.jobs.commands(thread);
        let being_filled = |block: &Block| match block {
            Block::Button { id, action, .. } if running.contains(id) || started_since.contains(id) => {
                output_of(id, action)
            }
            _ => None,
        };
        let filling: Vec<_> = blocks.iter().filter_map(being_filled).collect();
        for block in &mut blocks {
            if let Block::Output { id, problem, .. } = block {
                problem.take_if(|problem| problem == UNFINISHED && filling.contains(id));
            }
        }
        Slate { blocks, running }
    }

    /// Does nothing if the button's command is running already.
    pub(super) fn start_command(
        self: &Arc<Self>,
        thread_id: ThreadId,
        button: String,
        action: ButtonAction,
    ) -> Result<()> {
        let thread = self.db.thread(&thread_id)?;
        if let Some((problem, Some(_away))) = self.folders.problem(&thread.folder)? {
            return Err(ApiError::folder_unavailable(problem));
        }
        let Some(job) = self.jobs.begin(&thread_id, JobKind::Command(button.clone())) else { return Ok(()) };
        // The last run's output goes at once, and a command whose output would have no place does not run.
        self.show_output(&thread_id, &button, &action, "", Some(UNFINISHED))?;
        let slates = self.clone();
        std::thread::spawn(move || {
            if let Err(error) = slates.run_command(&thread, &button, &action, &job.cancel) {
                tracing::error!("the result of a slate's command is lost: {error}");
            }
            drop(job);
            slates.events.send(Event::ProcessesStirred);
            slates.events.send(Notification::SlateChanged { thread_id: thread.id });
        });
        Ok(())
    }

    fn run_command(&self, thread: &ThreadRow, button: &str, action: &ButtonAction, cancel: &Cancel) -> Result<()> {
        let ButtonAction::Command { command, timeout_seconds, .. } = action else { return Ok(()) };
        let Snapshot { tick, checkpoint: before } = self.folders.snapshot(&thread.folder, Scan::WhereChanged, cancel);
        if cancel.is_cancelled() {
            return self.show_output(&thread.id, button, action, "", Some(STOPPED));
        }
        let entry = self
            .db
            .write(|tx| Ok(ledger::begin_command(tx, thread, before.as_ref().ok().map(Checkpoint::id), tick)?))?;

        let seconds = timeout_seconds.unwrap_or(TIMEOUT_SECONDS);
        let shell = AgentKind::Shell.create(self.agents.setup_for(thread));
        // Whatever keeps it from being shown is met again, and told, at the end.
        let show = |text: &str| drop(self.show_output(&thread.id, button, action, text, Some(UNFINISHED)));
        let Ran { outcome, timed_out, output } = self.agents.run_script(&*shell, command, seconds, cancel, show);
        let mut problems = Vec::from_iter(match outcome {
            Outcome::Completed => None,
            Outcome::Stopped if timed_out => Some(format!("the command was stopped at its limit of {seconds} s")),
            Outcome::Stopped => Some(STOPPED.into()),
            Outcome::Failed(why) | Outcome::Limited(why) => Some(why),
        });

        // What a stopped command did must be saved too.
        let Snapshot { tick, checkpoint: after } =
            self.folders.snapshot(&thread.folder, Scan::Everywhere, &Cancel::new());
        self.db.write(|tx| {
            tx.send(Event::CheckpointsChanged);
            Ok(ledger::end_entry(tx, entry, &thread.folder, after.as_ref().ok().map(Checkpoint::id), tick)?)
        })?;
        problems.extend(before.and(after).err().map(|why| format!("it has no checkpoint: {why}")));

        let problem = (!problems.is_empty()).then(|| problems.join("; "));
        let show = |text: &str| self.show_output(&thread.id, button, action, text, problem.as_deref());
        show(&output).or_else(|_| show("[The slate has no room for the output.]"))
    }

    fn show_output(
        &self,
        thread: &ThreadId,
        button: &str,
        action: &ButtonAction,
        text: &str,
        problem: Option<&str>,
    ) -> Result<()> {
        let Some(id) = output_of(button, action) else { return Ok(()) };
        let is_pressed =
            |block: &Block| matches!(block, Block::Button { id, action: now, .. } if id == button && now == action);
        let changed = self.change(thread.clone(), |slate| {
            // A rewind or the agent may have taken the button away meanwhile, and left its output.
            let place = slate.iter().position(is_pressed);
            let (text, problem) = (text.to_owned(), problem.map(String::from));
            match blocks::position(slate, &id).map(|found| &mut slate[found]) {
                Ok(Block::Output { text: shown, problem: told, .. })
                    if place.is_some() || told.as_deref() == Some(UNFINISHED) =>
                {
                    (*shown, *told) = (text, problem)
                }
                _ if let Some(place) = place => {
                    slate.insert(place + 1, Block::Output { id: id.clone(), label: None, text, problem })
                }
                _ => {}
            }
            Ok(())
        });
        changed.map(drop)
    }
}

/// The id of the block that a button's command fills.
fn output_of(button: &str, action: &ButtonAction) -> Option<String> {
    let ButtonAction::Command { output, .. } = action else { return None };
    Some(output.clone().unwrap_or_else(|| format!("{button}-output")))
}
