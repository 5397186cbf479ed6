//! Fork from here: a new thread with the turns, slate and checkpoints up to a turn. The original is untouched.

use std::sync::Arc;

use respool_agents::{Access, Options};
use respool_checkpoints::{Checkpoint, CheckpointId};
use rusqlite::Connection;

use crate::api::*;
use crate::folders::Failure;
use crate::ids::ThreadId;
use crate::refusal::Refusal;
use crate::rewind::{Asker, at_rest};
use crate::threads::Founding;
use crate::{Engine, Result, db};

impl Engine {
    pub(crate) fn fork_thread(self: &Arc<Self>, params: ForkParams) -> Result<Thread> {
        self.fork_with(params, |_, _| Ok(()))
    }

    /// `also` runs in the transaction that makes the fork, and is given its id.
    pub(crate) fn fork_with(
        self: &Arc<Self>,
        params: ForkParams,
        also: impl Fn(&Connection, &ThreadId) -> Result<()>,
    ) -> Result<Thread> {
        let db = self.db.read();
        let original = at_rest(&db, &params.thread_id, Asker::User)?;
        let turn = db::turns::get_even_if_cut(&db, &original, &params.turn_id)?;
        let inherited = db::turns::checkpoints_up_to(&db, &params.turn_id)?;
        drop(db);
        let files = (params.worktree == Some(true))
            .then(|| turn.end.checkpoint.ok_or(Refusal::NoFiles(turn.checkpoint_problem, "fork it in the same folder")))
            .transpose()?;
        let agent = params.agent.unwrap_or(original.agent);
        let (same_agent, modes) = (agent == original.agent, agent.facts().access_modes);
        // The nearest mode that the other agent can keep to, a lesser one if there is any.
        let lesser = modes.iter().copied().filter(|&mode| mode <= original.options.access).max();
        let access = lesser.or(modes.iter().copied().min()).unwrap_or(Access::Plan);
        let founding = Founding {
            title: Some(format!("{} (fork)", original.title.trim_end_matches(" (fork)"))),
            options: if same_agent { original.options.clone() } else { Options { access, ..Options::default() } },
            worktree: files.is_some(),
            ..Founding::new(original.folder.clone(), agent)
        };
        self.found_thread_with(
            founding,
            |id, folder| {
                let held = files.map(|files| self.furnish(folder, &original.folder, &inherited, files)).transpose()?;
                // By an agent in the fork's own folder, which is where the copy is to run.
                let copier = agent.create(self.setup(id, folder));
                let anchor = turn.anchor.as_ref().filter(|_| same_agent);
                let copy = anchor.map_or(Ok(None), |anchor| self.runtime.block_on(copier.cut(anchor)));
                self.runtime.block_on(copier.close());
                Ok((folder.to_owned(), copy?, held))
            },
            |db, id, (folder, position, _)| {
                db::forks::copy(db, &params.turn_id, id, folder, same_agent)?;
                db::threads::set_position(db, id, position.as_ref())?;
                also(db, id)
            },
        )
    }

    /// Gives a new worktree's store the inherited checkpoints, and the worktree the files of one of them.
    fn furnish(
        &self,
        worktree: &str,
        origin: &str,
        inherited: &[CheckpointId],
        files: CheckpointId,
    ) -> Result<Vec<Checkpoint>, Failure> {
        let source = self.store(origin)?;
        self.with_store_to_restore(&self.lock_to_restore(worktree), |store, limits| {
            let held = store.adopt(&source, inherited, limits)?;
            store.prepare_restore(files, limits)?.apply("fork")?;
            store.settle(true).map(|()| held)
        })
    }
}
