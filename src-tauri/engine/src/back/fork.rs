//! Fork from here: a new thread with the turns, slate and checkpoints up to a turn. The original is untouched.

use respool_agents::{Access, Options};
use respool_checkpoints::{Checkpoint, CheckpointId};

use super::background::Sparing;
use super::plan::{IN_NEW_WORKTREE, Operation, Permit, decide};
use super::restorer::FileMove;
use super::target::Target;
use super::{Asker, Back};
use crate::db::{self, NewThread, Tx};
use crate::folders::{Failure, Git, Purpose};
use crate::ledger::inherit;
use crate::model::*;

impl Back {
    pub fn fork(&self, params: ForkParams, cancel: &Cancel) -> Result<Thread> {
        let shorten = params.shorten;
        self.threads.read_latest(self.fork_with(params, cancel, Ok, |_, _| Ok(()))?.id, shorten)
    }

    /// `adjust` has the last word on the new thread. `also` runs in the transaction that makes it, and is given its id.
    pub fn fork_with(
        &self,
        params: ForkParams,
        cancel: &Cancel,
        adjust: impl FnOnce(NewThread) -> Result<NewThread>,
        also: impl Fn(&Tx, &ThreadId) -> Result<()>,
    ) -> Result<ThreadSummary> {
        let (original, with_files) = (self.db.thread(&params.thread_id)?, params.worktree == Some(true));
        let turn = self.db.read(|db| db::turns::get_even_if_cut(db, &original, &params.turn_id))?;
        let files = match turn.end.checkpoint.zip(turn.end.tick) {
            None if with_files => Err(Refusal::NoFiles(turn.checkpoint_problem, "fork it in the same folder")),
            files => Ok(files.filter(|_| with_files)),
        };
        let facts = self.facts(&original, Asker::User, &original.folder, None, &Sparing::ALL)?;
        let (files, permit) = decide(Operation::Fork { with_files }, &facts, files)?;
        self.folders.check(&original.folder)?;
        let agent = params.agent.unwrap_or(original.agent);
        let (same_agent, modes) = (agent == original.agent, agent.facts().access_modes);
        // The nearest mode that the other agent can keep to, a lesser one if there is any.
        let nearest = |access: Access| {
            let lesser = modes.iter().copied().filter(|&mode| mode <= access).max();
            lesser.or(modes.iter().copied().min()).unwrap_or(Access::Plan)
        };
        let access = nearest(original.options.access);
        let before_plan = original.options.before_plan.map(nearest).filter(|_| access == Access::Plan);
        let fork = NewThread {
            title: Some(format!("{} (fork)", original.title.trim_end_matches(" (fork)"))),
            options: if same_agent {
                original.options.clone()
            } else {
                Options { access, before_plan, attended: original.options.attended, ..Options::default() }
            },
            worktree: with_files.then(|| NewWorktree {
                // At today's HEAD, the commits made since that turn would show as deletions.
                base: turn.end.head.clone().map_or(Base::Head, Base::Then),
                branch: None,
                setup: SetupWish::of(params.setup, params.ask),
            }),
            ..NewThread::new(original.folder.clone(), agent)
        };
        self.threads.create_with(
            adjust(fork)?,
            cancel,
            |id, folder| {
                let give_files = |(permit, (files, _))| {
                    let inherited = self.db.read(|db| inherit::checkpoints_up_to(db, &params.turn_id))?;
                    self.give_files(permit, [&original.folder, folder], &inherited, files, cancel)
                };
                let held = permit.zip(files).map(give_files).transpose()?;
                // By an agent in the fork's own folder, which is where the copy is to run.
                let copier = agent.create(self.agents.setup(id, folder));
                let copy = self.agents.cut(&*copier, turn.anchor.as_ref().filter(|_| same_agent), cancel);
                self.agents.runtime.block_on(copier.close());
                Ok((folder.to_owned(), copy?, held))
            },
            |tx, id, (folder, position, _)| {
                let copies = db::forks::copy(tx, &params.turn_id, id, same_agent)?;
                inherit::turns(tx, &copies, id, folder)?;
                if let Some((_, tick)) = files {
                    inherit::changes(tx, &copies, id, [&original.folder, folder], tick)?;
                }
                db::threads::set_position(tx, id, position.as_ref())?;
                also(tx, id)
            },
        )
    }

    /// Gives a worktree that has no thread yet the `files` that its origin had.
    pub fn fill_new_worktree(
        &self,
        folders: [&str; 2],
        files: CheckpointId,
        cancel: &Cancel,
    ) -> Result<Vec<Checkpoint>> {
        self.give_files(IN_NEW_WORKTREE, folders, &[files], files, cancel)
    }

    /// Gives a new worktree's store the `inherited` checkpoints, and the worktree the `files` of one of them.
    fn give_files(
        &self,
        permit: Permit,
        [origin, worktree]: [&str; 2],
        inherited: &[CheckpointId],
        files: CheckpointId,
        cancel: &Cancel,
    ) -> Result<Vec<Checkpoint>> {
        let (source, limits) = (self.folders.store(origin)?, self.folders.limits(Purpose::Restore, cancel)?);
        let held = self.folders.store(worktree)?.adopt(&source, inherited, &limits).map_err(Failure::from)?;
        // A checkout hook can leave files that git does not have.
        let status = Git::new(worktree, cancel).run(["status", "--porcelain", "--untracked-files=normal", "."]);
        let has_own_files = !status.bytes("git could not look over the worktree")?.is_empty();
        // As of now, so that all that the inherited turns did counts as still in effect.
        let target = Target::checkpoint(files, self.clock.tick());
        self.fill_worktree(
            &FileMove::new(permit, worktree, target, "Before the worktree got its files"),
            has_own_files,
            cancel,
        )?;
        Ok(held)
    }
}
