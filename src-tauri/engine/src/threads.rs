//! The calls that make, read and change threads.

use std::path::Path;
use std::sync::Arc;

use respool_agents::{Access, AgentKind, Options};
use respool_checkpoints::Scan;
use rusqlite::Connection;

use crate::api::*;
use crate::ids::{ThreadId, TurnId};
use crate::{Engine, Result, db, worktrees};

const PAGE_TURNS: u32 = 200;
const MAX_TITLE_CHARS: usize = 500;
/// For a title that is taken from a prompt.
const SHORT_TITLE_CHARS: usize = 60;
const MAX_OPTION_CHARS: usize = 200;

/// What a new thread is made of.
pub struct Founding {
    pub title: Option<String>,
    pub folder: String,
    pub agent: AgentKind,
    pub options: Options,
    pub parent_id: Option<ThreadId>,
    /// The parent's turn whose agent starts it.
    pub starting_turn: Option<TurnId>,
    /// Whether it runs in a new worktree of `folder`.
    pub worktree: bool,
}

impl Founding {
    pub fn new(folder: String, agent: AgentKind) -> Self {
        Self {
            title: None,
            folder,
            agent,
            options: Options::default(),
            parent_id: None,
            starting_turn: None,
            worktree: false,
        }
    }
}

impl Engine {
    pub(crate) fn create_thread(self: &Arc<Self>, params: ThreadCreateParams) -> Result<Thread> {
        let ThreadCreateParams { folder, agent, title, parent_id, access, model, effort, worktree } = params;
        self.found_thread(Founding {
            title: title.as_deref().map(check_title).transpose()?.map(String::from),
            options: check_options(agent, Options { access: access.unwrap_or_default(), model, effort })?,
            parent_id,
            worktree: worktree == Some(true),
            ..Founding::new(folder, agent)
        })
    }

    pub(crate) fn found_thread(self: &Arc<Self>, founding: Founding) -> Result<Thread> {
        self.found_thread_with(founding, |_, _| Ok(()), |_, _, ()| Ok(()))
    }

    /// `prepare` is given the thread's id and folder, and `fill` runs in the transaction that makes the thread.
    pub(crate) fn found_thread_with<T>(
        self: &Arc<Self>,
        mut founding: Founding,
        prepare: impl FnOnce(&ThreadId, &str) -> Result<T>,
        fill: impl Fn(&Connection, &ThreadId, &T) -> Result<()>,
    ) -> Result<Thread> {
        founding.folder = self.resolve_folder(&founding.folder)?;
        self.runtime.block_on(founding.agent.locate(&self.programs))?;
        let mut worktree = None;
        if founding.worktree {
            let (folder, made) = self.add_worktree(&founding.folder, founding.title.as_deref())?;
            (founding.folder, worktree) = (folder, Some(made));
        }
        let id = ThreadId::random();
        let folder = &founding.folder;
        let saved = self.db.write_unsynced(|db| Ok(db::folders::add(db, folder)?)).and_then(|()| {
            let prepared = prepare(&id, folder)?;
            // Without it the worktree still works, and only its changes cannot be brought in.
            let base =
                worktree.as_ref().and_then(|_| self.capture(&self.lock_to_capture(folder), Scan::Everywhere).ok());
            self.db.write(|db| {
                founding.parent_id.as_ref().map(|parent| db::threads::get(db, parent)).transpose()?;
                worktree.iter().try_for_each(|made| db::folders::set_worktree(db, folder, Some(made)))?;
                base.iter().try_for_each(|base| db::ledger::add_base(db, folder, base.id(), self.tick()))?;
                db::threads::insert(db, &id, &founding)?;
                fill(db, &id, &prepared)
            })
        });
        saved.inspect_err(|_| worktree.iter().for_each(|unused| drop(worktrees::remove(unused))))?;
        self.notify_changed([&id]);
        self.warm_up(&founding.folder);
        self.read_whole_thread(id)
    }

    pub(crate) fn list_threads(&self, ThreadListParams { thread_ids }: ThreadListParams) -> Result<ThreadList> {
        let db = self.db.read();
        let threads = thread_ids.map_or_else(|| db::threads::all(&db), |ids| db::threads::among(&db, &ids))?;
        let crowd = db::threads::crowd(&db)?;
        drop(db);
        Ok(ThreadList { threads: threads.into_iter().map(|thread| thread.into_summary(&crowd)).collect() })
    }

    pub(crate) fn read_whole_thread(&self, thread_id: ThreadId) -> Result<Thread> {
        self.read_thread(ThreadReadParams { thread_id, before_turn_id: None, last_turn_id: None, limit: None })
    }

    pub(crate) fn read_thread(&self, params: ThreadReadParams) -> Result<Thread> {
        if params.limit == Some(0) {
            return Err(ApiError::invalid("`limit` must be at least 1"));
        }
        let db = self.db.read();
        let thread = db::threads::get(&db, &params.thread_id)?;
        let last = match (&params.before_turn_id, &params.last_turn_id) {
            (Some(_), Some(_)) => return Err(ApiError::invalid("give `beforeTurnId` or `lastTurnId`, not both")),
            (Some(turn), None) => db::turns::get(&db, &thread, turn)?.parent,
            // Not only this thread's, since a fork's summary stands for turns of the original.
            (None, last) => last.clone().or(thread.tip.clone()),
        };
        let turns = db::turns::page(&db, last.as_ref(), params.limit.unwrap_or(PAGE_TURNS))?;
        if let (Some(missing), []) = (&last, &turns[..]) {
            return Err(db::turns::unknown(missing));
        }
        let cuts = db::rewinds::cuts(&db, &thread.id)?;
        let queue = db::queue::of(&db, &thread.id)?;
        let outlook = db::turns::outlook(&db, thread.tip.as_ref())?;
        let crowd = db::threads::crowd(&db)?;
        drop(db);
        let Options { access, model, effort } = thread.options.clone();
        Ok(Thread {
            access,
            model,
            effort,
            outlook,
            has_older_turns: turns.first().is_some_and(|oldest| oldest.number > 1),
            turns,
            cuts,
            queue,
            folder_problem: respool_checkpoints::check_folder(Path::new(&thread.folder))
                .err()
                .map(|error| error.to_string()),
            summary: thread.into_summary(&crowd),
        })
    }

    pub(crate) fn open_thread(self: &Arc<Self>, params: ThreadParams) -> Result<Empty> {
        let thread = db::threads::get(&self.db.read(), &params.thread_id)?;
        if !self.folders.is_awake(&thread.folder) {
            self.warm_up(&thread.folder);
        }
        Ok(Empty {})
    }

    pub(crate) fn rename_thread(&self, params: ThreadRenameParams) -> Result<Empty> {
        let title = check_title(&params.title)?;
        self.db.write(|db| Ok(db::threads::rename(db, &db::threads::get(db, &params.thread_id)?.id, title)?))?;
        self.notify_changed([&params.thread_id]);
        Ok(Empty {})
    }

    pub(crate) fn mark_thread(&self, params: ThreadMarkParams) -> Result<Empty> {
        self.db.write_unsynced(|db| {
            db::threads::get(db, &params.thread_id)?;
            Ok(db::threads::mark(db, &params)?)
        })?;
        self.notify_changed([&params.thread_id]);
        Ok(Empty {})
    }

    pub(crate) fn configure_thread(&self, params: ThreadConfigureParams) -> Result<Empty> {
        self.db.write(|db| {
            let db::ThreadRow { id, agent, options, .. } = db::threads::get(db, &params.thread_id)?;
            let options = Options {
                access: params.access.unwrap_or(options.access),
                model: params.model.clone().unwrap_or(options.model),
                effort: params.effort.clone().unwrap_or(options.effort),
            };
            Ok(db::threads::set_options(db, &id, &check_options(agent, options)?)?)
        })?;
        self.notify_changed([&params.thread_id]);
        Ok(Empty {})
    }
}

pub fn check_title(title: &str) -> Result<&str> {
    match title.trim() {
        "" => Err(ApiError::invalid("the title is empty; give the thread a name")),
        title if title.chars().count() > MAX_TITLE_CHARS => {
            Err(ApiError::invalid(format!("the title is over {MAX_TITLE_CHARS} characters; shorten it")))
        }
        title => Ok(title),
    }
}

/// The start of the first line that is not blank.
pub fn title_from(text: &str) -> Option<String> {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty())?;
    Some(match line.char_indices().nth(SHORT_TITLE_CHARS) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line.to_owned(),
    })
}

pub fn check_access(agent: AgentKind, access: Access) -> Result<Access> {
    let facts = agent.facts();
    let unkept = || ApiError::invalid(format!("{} cannot keep to that access mode; pick another", facts.name));
    facts.access_modes.contains(&access).then_some(access).ok_or_else(unkept)
}

/// Only the agent knows which models there are, so a name is checked for no more than being fit to pass to it.
fn check_options(agent: AgentKind, options: Options) -> Result<Options> {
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
