//! The calls that make, read and change threads.

mod activity;
mod browse;
mod delete;
mod export;
mod import;
mod items;
mod locate;
mod sample;
pub mod search;
mod shorten;

use std::sync::Arc;

use respool_agents::{Access, AgentKind, Options};
use respool_checkpoints::Scan;

use crate::db::{self, Db, NewThread, Tx};
use crate::folders::Folders;
use crate::ledger::{self, Clock};
use crate::model::*;
use crate::projects::Projects;
use crate::terminals::Terminals;
use crate::turns::{Agents, Jobs, Turns};
use crate::worktrees::{self, Worktrees};

const PAGE_TURNS: u32 = 200;
const MAX_OPTION_CHARS: usize = 200;

pub struct Threads {
    pub db: Arc<Db>,
    pub clock: Arc<Clock>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub worktrees: Arc<Worktrees>,
    pub turns: Arc<Turns>,
    pub projects: Arc<Projects>,
    pub terminals: Arc<Terminals>,
}

impl Threads {
    pub fn create(&self, params: ThreadCreateParams, cancel: &Cancel) -> Result<Thread> {
        let worktree = worktree_in(&params)?;
        let ThreadCreateParams { folder, agent, title, parent_id, access, model, effort, .. } = params;
        let mut thread = NewThread {
            title: title.as_deref().map(check_title).transpose()?.map(String::from),
            options: check_options(
                agent,
                Options { access: access.unwrap_or_default(), model, effort, ..Options::default() },
            )?,
            parent_id,
            worktree,
            ..NewThread::new(folder, agent)
        };
        if thread.worktree.is_none() {
            thread.id = self.agents.take_spare(agent, &self.folders.resolve(&thread.folder)?);
        }
        self.create_empty(thread, cancel)
    }

    pub fn warm_spare(&self, AgentWarmParams { folder, agent, access, model }: AgentWarmParams) -> Result<Empty> {
        let options =
            check_options(agent, Options { access: access.unwrap_or_default(), model, ..Options::default() })?;
        let folder = self.folders.resolve(&folder)?;
        if self.turns.warm_spare(agent, &folder, options)? {
            self.wake(&folder);
        }
        Ok(Empty {})
    }

    pub fn create_empty(&self, thread: NewThread, cancel: &Cancel) -> Result<Thread> {
        self.read_latest(self.create_with(thread, cancel, |_, _| Ok(()), |_, _, ()| Ok(()))?.id, None)
    }

    /// `prepare` is given the thread's id and folder, and `fill` runs in the transaction that makes the thread.
    pub fn create_with<T>(
        &self,
        mut thread: NewThread,
        cancel: &Cancel,
        prepare: impl FnOnce(&ThreadId, &str) -> Result<T>,
        fill: impl Fn(&Tx, &ThreadId, &T) -> Result<()>,
    ) -> Result<ThreadSummary> {
        thread.folder = self.folders.resolve(&thread.folder)?;
        self.agents.wait(cancel, thread.agent.locate(&self.agents.programs))?;
        let (mut worktree, mut wish) = (None, SetupWish::Skip);
        if let Some(wanted) = &thread.worktree {
            let mut made = self.worktrees.add(&thread.folder, thread.title.as_deref(), wanted, cancel)?;
            made.worktree.notes.extend(self.projects.note_on_missing_file(&made.folder, &thread.folder));
            (thread.folder, worktree, wish) = (made.folder, Some(made.worktree), made.setup);
        }
        let (id, folder) = (thread.id.clone().unwrap_or_else(ThreadId::random), &thread.folder);
        let head = respool_checkpoints::head(folder.as_ref());
        let saved = self.db.write_unsynced(|tx| Ok(db::folders::add(tx, folder)?)).and_then(|()| {
            let prepared = prepare(&id, folder)?;
            let setup = worktree
                .as_ref()
                .map(|made| self.projects.setup_for(folder, &made.origin, wish))
                .transpose()?
                .flatten();
            // Without it the worktree still works, and only its changes cannot be brought in.
            let base =
                worktree.as_ref().and_then(|_| self.folders.snapshot(folder, Scan::Everywhere, cancel).checkpoint.ok());
            if cancel.is_cancelled() {
                return Err(ApiError::stopped());
            }
            self.db.write(|tx| {
                thread.parent_id.as_ref().map(|parent| db::threads::get(tx, parent)).transpose()?;
                worktree.iter().try_for_each(|made| worktrees::register(tx, folder, made))?;
                base.iter().try_for_each(|base| ledger::add_base(tx, folder, base.id(), self.clock.tick()))?;
                db::threads::insert(tx, &id, &thread)?;
                db::threads::set_branch(tx, &id, head.as_deref())?;
                db::threads::set_setup(tx, &id, setup.as_ref())?;
                tx.changed([&id]);
                fill(tx, &id, &prepared)
            })
        });
        saved.inspect_err(|_| worktree.iter().for_each(worktrees::discard_unused))?;
        self.folders.warm_up(folder);
        self.projects.begin_setup(&id)?;
        self.db.read(|db| -> Result<_> { Ok(db::threads::get(db, &id)?.into_summary(&db::threads::crowd(db)?)) })
    }

    pub fn list(&self, ThreadListParams { thread_ids }: ThreadListParams) -> Result<ThreadList> {
        self.db.read(|db| -> Result<_> {
            let threads = thread_ids.map_or_else(|| db::threads::all(db), |ids| db::threads::among(db, &ids))?;
            let crowd = db::threads::crowd(db)?;
            Ok(ThreadList { threads: threads.into_iter().map(|thread| thread.into_summary(&crowd)).collect() })
        })
    }

    pub fn read_latest(&self, thread_id: ThreadId, shorten: Option<bool>) -> Result<Thread> {
        self.read(ThreadReadParams { thread_id, before_turn_id: None, last_turn_id: None, limit: None, shorten })
    }

    pub fn read(&self, params: ThreadReadParams) -> Result<Thread> {
        if params.limit == Some(0) {
            return Err(ApiError::invalid("`limit` must be at least 1"));
        }
        let (folder_problem, folder_away) = self.folders.problem(&self.db.thread(&params.thread_id)?.folder)?.unzip();
        self.db.read(|db| {
            let thread = db::threads::get(db, &params.thread_id)?;
            let last = match (&params.before_turn_id, &params.last_turn_id) {
                (Some(_), Some(_)) => return Err(ApiError::invalid("give `beforeTurnId` or `lastTurnId`, not both")),
                (Some(turn), None) => db::turns::get(db, &thread, turn)?.parent,
                // Not only this thread's, since a fork's summary stands for turns of the original.
                (None, last) => last.clone().or(thread.tip.clone()),
            };
            let page = if params.shorten == Some(true) { items::shortened_page } else { db::turns::page };
            let turns = page(db, last.as_ref(), params.limit.unwrap_or(PAGE_TURNS))?;
            if let (Some(missing), []) = (&last, &turns[..]) {
                return Err(db::turns::unknown(missing));
            }
            let Options { access, model, effort, .. } = thread.options.clone();
            Ok(Thread {
                access,
                model,
                effort,
                running: self.turns.in_force(&thread),
                outlook: db::turns::outlook(db, thread.tip.as_ref())?,
                usage: db::usage::of_thread(db, &thread.id)?,
                has_older_turns: turns.first().is_some_and(|oldest| oldest.number > 1),
                turns,
                cuts: db::rewinds::cuts(db, &thread.id)?,
                queue: db::queue::of(db, &thread)?,
                folder_problem,
                folder_away: folder_away.flatten(),
                summary: thread.into_summary(&db::threads::crowd(db)?),
            })
        })
    }

    pub fn read_image(&self, ImageReadParams { image_id }: ImageReadParams) -> Result<ImageContent> {
        let gone = || format!("there is no image with the id {image_id}; its thread may have been deleted");
        let image = self.db.read(|db| db::images::get(db, &image_id))?;
        image.map(ImageContent::from).ok_or_else(|| ApiError::new(ErrorCode::NotFound, gone()))
    }

    pub fn open(&self, ThreadOpenParams { thread_id, warm }: ThreadOpenParams) -> Result<Empty> {
        self.wake(&self.db.thread(&thread_id)?.folder);
        if warm == Some(true) {
            self.turns.warm(&thread_id)?;
        }
        Ok(Empty {})
    }

    fn wake(&self, folder: &str) {
        if !self.folders.is_awake(folder) {
            self.folders.warm_up(folder);
        }
    }

    pub fn rename(&self, params: ThreadRenameParams) -> Result<Empty> {
        let title = check_title(&params.title)?;
        self.change(&params.thread_id, true, |tx, thread| Ok(db::threads::rename(tx, &thread.id, title)?))
    }

    pub fn mark(&self, params: ThreadMarkParams) -> Result<Empty> {
        if params.archived == Some(true) {
            let below = match params.tree {
                Some(true) => self.db.read(|db| db::tree::descendants(db, &params.thread_id, false))?,
                _ => Vec::new(),
            };
            self.agents.stop_waiting(|id, _| *id == params.thread_id || below.iter().any(|thread| thread.id == *id));
        }
        self.change(&params.thread_id, false, |tx, thread| {
            if let (Some(archived), Some(true)) = (params.archived, params.tree) {
                for below in db::tree::descendants(tx, &thread.id, false)? {
                    db::threads::set_archived(tx, &below.id, archived)?;
                    tx.changed([&below.id]);
                }
            }
            Ok(db::threads::mark(tx, &params)?)
        })
    }

    pub fn configure(&self, params: ThreadConfigureParams) -> Result<Empty> {
        self.change(&params.thread_id, true, |tx, db::ThreadRow { id, agent, options, .. }| {
            let options = Options {
                access: params.access.unwrap_or(options.access),
                model: params.model.clone().unwrap_or(options.model),
                effort: params.effort.clone().unwrap_or(options.effort),
                attended: options.attended,
                before_plan: options.before_plan.filter(|_| params.access.is_none()),
            };
            Ok(db::threads::set_options(tx, &id, &check_options(agent, options)?)?)
        })
    }

    fn change(&self, id: &ThreadId, synced: bool, change: impl Fn(&Tx, db::ThreadRow) -> Result<()>) -> Result<Empty> {
        self.db.transact(synced, |tx| {
            change(tx, db::threads::get(tx, id)?)?;
            tx.changed([id]);
            Ok(Empty {})
        })
    }
}

fn worktree_in(params: &ThreadCreateParams) -> Result<Option<NewWorktree>> {
    let base = match (&params.base, params.uncommitted == Some(true)) {
        (Some(_), true) => return Err(ApiError::invalid("give `base` or `uncommitted`, not both")),
        (Some(branch), false) => Base::Branch(branch.clone()),
        (None, true) => Base::Uncommitted,
        (None, false) => Base::Head,
    };
    let is_wanted = params.worktree == Some(true);
    if !is_wanted && (base != Base::Head || params.branch.is_some()) {
        return Err(ApiError::invalid("`base`, `uncommitted` and `branch` are for a new worktree; set `worktree`"));
    }
    let setup = SetupWish::of(params.setup, params.ask);
    Ok(is_wanted.then(|| NewWorktree { base, branch: params.branch.clone(), setup }))
}

pub fn check_access(agent: AgentKind, access: Access) -> Result<Access> {
    let facts = agent.facts();
    let unkept = || ApiError::invalid(format!("{} cannot keep to that access mode; pick another", facts.name));
    facts.access_modes.contains(&access).then_some(access).ok_or_else(unkept)
}

/// Only the agent knows which models there are, so a name is checked for no more than being fit to pass to it.
pub fn check_options(agent: AgentKind, options: Options) -> Result<Options> {
    check_access(agent, options.access)?;
    for name in options.model.iter().chain(&options.effort) {
        if agent == AgentKind::Shell {
            return Err(ApiError::invalid("Shell has no model; leave `model` and `effort` out"));
        }
        if !(1..=MAX_OPTION_CHARS).contains(&name.chars().count())
            || name.starts_with('-')
            || name.contains(char::is_control)
        {
            return Err(ApiError::invalid(format!("{name:?} names no model or effort; pick one from `agent/catalog`")));
        }
    }
    Ok(options)
}
