//! Takes the files alone to the latest reply, a step, a named checkpoint or a saved state.

use std::path::Path;

use respool_checkpoints::{CheckpointId, Found, Returning};

use super::background::Sparing;
use super::facts::head_moved;
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::selection::Selection;
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::db::{self, ThreadRow};
use crate::folders::Failure;
use crate::history::unknown_state;
use crate::ledger::entries::{self, Author, Entry};
use crate::model::*;

const WAY_OUT: &str = "pick another point in the Time Machine";

/// A state of the files that can be restored.
struct State {
    checkpoint: CheckpointId,
    tick: i64,
    /// Where the project's own git stood.
    head: Option<String>,
    /// Names the state that is saved before going there.
    label: String,
    /// `None` for the latest reply.
    entry: Option<Entry>,
}

impl Back {
    pub fn preview_restore(&self, params: RestoreParams, cancel: &Cancel) -> Result<FilePlan> {
        self.restore_state(&params, Mode::Preview, Asker::User, cancel)
    }

    pub fn restore(&self, params: RestoreParams, cancel: &Cancel) -> Result<FilePlan> {
        self.restore_state(&params, Mode::Apply, Asker::User, cancel)
    }

    pub fn restore_state(&self, params: &RestoreParams, mode: Mode, asker: Asker, cancel: &Cancel) -> Result<FilePlan> {
        let mut planned =
            self.plan(mode, params.preview_id.as_deref(), cancel, || self.intend_restore(params, asker))?;
        if mode == Mode::Apply {
            self.carry_out(&mut planned, |tx, intent, entry| {
                Ok(db::rewinds::insert(tx, &intent.thread, Cause::Restore, 0, entry, self.clock.tick())?)
            })?;
        }
        Ok(planned.plan)
    }

    fn intend_restore(&self, params: &RestoreParams, asker: Asker) -> Result<Intent<()>> {
        let mut selection = Selection::new(params.paths.as_deref(), params.picks.as_ref())?;
        let despite_shared_folder = params.despite_shared_folder == Some(true);
        if despite_shared_folder && params.state_id.is_none() {
            return Err(ApiError::invalid(
                "`despiteSharedFolder` is for a step, a named checkpoint or a saved state; give a `stateId`",
            ));
        }
        let thread = self.db.thread(&params.thread_id)?;
        let state = self.find_state(&thread, params.state_id.as_ref())?;
        let since = state.as_ref().ok().map(|state| state.tick);
        let sparing = Sparing::of(params.keep_processes, params.end_processes.as_ref());
        let mut facts = self.facts(&thread, asker, &thread.folder, since, &sparing)?;
        let (mut spared, mut way_out) = (Vec::new(), "discard the rest, and leave the files that it changed");
        if let Some((others, tick)) = params.others.zip(since) {
            for (other, paths) in self.changed_by(&std::mem::take(&mut facts.others_since), &thread.folder, tick)? {
                if paths.is_none() {
                    way_out = "which files it changed is not known, so choose a point in the Time Machine";
                }
                match paths.filter(|_| others == Others::Keep) {
                    Some(paths) => {
                        selection.picks.extend(paths.into_iter().map(|path| (path, Pick::Keep)));
                        spared.push(other);
                    }
                    None => facts.others_since.push(other),
                }
            }
        }
        let (state, permit) =
            decide(Operation::Restore { despite_shared_folder }, &facts, state).map_err(|refusal| match refusal {
                Refusal::SharedSince(threads) if params.others.is_some() => Refusal::ChangedSince(threads, way_out),
                other => other,
            })?;
        if asker == Asker::Agent {
            // Ending them would end the agent too.
            let running =
                if sparing.spares() { self.agents.subagents(&thread.id) } else { self.agents.background_work(&thread) };
            if !running.is_empty() {
                let why = format!("{} could write over them; end that first", running.join(", "));
                return Err(Refusal::RestoreBlocked(why).into());
            }
        }
        let mut warnings = Vec::from_iter(head_moved(&thread.folder, state.head.as_deref()));
        if !facts.others_since.is_empty() {
            let message = format!("{}, and that work goes back too", refusal::worked_since(&facts.others_since));
            warnings.insert(0, Warning::shared_folder(message, facts.others_since));
        }
        if !spared.is_empty() {
            let message =
                format!("{}, and the files changed by that work are left as they are", refusal::worked_since(&spared));
            warnings.insert(0, Warning::shared_folder(message, spared));
        }
        let (folder, target) =
            (state.entry.as_ref().map_or(&thread.folder, |entry| &entry.folder), self.target_of(&state)?);
        if *folder != thread.folder {
            // A file's own store cannot tell whether the project that the file is in is away.
            self.folders.check(&thread.folder)?;
            if let Some(gone) = Path::new(folder).parent().filter(|above| !above.exists()) {
                return Err(
                    Refusal::RestoreBlocked(format!("the folder {} is gone; create it again", gone.display())).into()
                );
            }
        }
        let files = permit.map(|permit| FileMove {
            selection,
            warnings,
            ends_background_work: asker == Asker::User && *folder == thread.folder,
            ..FileMove::new(permit, folder, target, &state.label)
        });
        Ok(Intent {
            subject: format!("restore {}", state.checkpoint),
            thread,
            files,
            background: sparing.into(),
            details: (),
        })
    }

    fn target_of(&self, &State { checkpoint, tick, ref entry, .. }: &State) -> Result<Target> {
        match entry {
            Some(entry) if entry.author == Author::Restore => self.saved_state(&entry.folder, checkpoint, tick),
            Some(entry) if !entry.ignored.is_empty() => {
                let (store, mut returning) = (self.folders.store(&entry.folder)?, Returning::new());
                for path in &entry.ignored {
                    if let Found::State(state) = store.find(checkpoint, path.as_bytes()).map_err(Failure::from)? {
                        returning.insert(path.as_str().into(), state);
                    }
                }
                Ok(Target::Checkpoint { checkpoint, tick, returning })
            }
            _ => Ok(Target::checkpoint(checkpoint, tick)),
        }
    }

    /// The inner error says why it has no checkpoint.
    fn find_state(&self, thread: &ThreadRow, id: Option<&StateId>) -> Result<Result<State, Refusal>> {
        let Some(id) = id else {
            let Some(tip) = &thread.tip else {
                return Ok(Err(Refusal::NoFiles(Some("the thread has no reply yet".into()), WAY_OUT)));
            };
            let turn = self.db.read(|db| db::turns::get(db, thread, tip))?;
            let label = format!("Before discarding the changes since turn {}", turn.number);
            let found =
                turn.end.checkpoint.zip(turn.end.tick).ok_or(Refusal::NoFiles(turn.checkpoint_problem, WAY_OUT));
            return Ok(found.map(|(checkpoint, tick)| State {
                checkpoint,
                tick,
                head: turn.end.head,
                label,
                entry: None,
            }));
        };
        let entry = self.db.read(|db| entries::get(db, &thread.folder, id))?.ok_or_else(|| unknown_state(id))?;
        let (checkpoint, tick, name) = match entry.author {
            Author::Step | Author::Named => (entry.after, entry.ended, format!("“{}”", entry.label)),
            Author::Restore => (entry.before, entry.ended - 1, "a saved state".into()),
            Author::Saved => (entry.after, entry.ended, "a saved state".into()),
            _ => return Err(unknown_state(id)),
        };
        let (head, label) = (entry.head.clone(), format!("Before restoring {name}"));
        let found = checkpoint.ok_or(Refusal::NoFiles(Some("it is no longer kept".into()), WAY_OUT));
        Ok(found.map(|checkpoint| State { checkpoint, tick, head, label, entry: Some(entry) }))
    }
}
