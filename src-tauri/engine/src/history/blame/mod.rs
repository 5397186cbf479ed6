//! Who wrote each line of a file. The ledger's checkpoints are laid out in time, the file's versions are read off them,
//! and each version's new lines go to whoever the ledger says was at work.

mod lines;
mod timeline;
mod versions;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use bstr::ByteSlice;
use respool_checkpoints::{CheckpointId, Content, Found, LARGE_BYTES, State, is_binary, os};
use rusqlite::Connection;

use self::lines::Line;
use super::{TimeMachine, parse_checkpoint};
use crate::db::{self, Db, ThreadRow};
use crate::folders::{Failure, Folders, Purpose, unreadable};
use crate::ledger::entries::{Author, Entry};
use crate::model::*;
use crate::turns::read_whole;

/// Who wrote a line.
#[derive(Clone)]
struct Source {
    kind: AuthorKind,
    entry: Option<Rc<Entry>>,
    uncertain: bool,
}

impl Source {
    fn of(kind: AuthorKind) -> Self {
        Self { kind, entry: None, uncertain: false }
    }
}

struct Tracer<'a> {
    db: &'a Db,
    folders: &'a Folders,
    cancel: respool_checkpoints::Cancel,
}

impl TimeMachine {
    pub fn blame(&self, BlameParams { thread_id, path, checkpoint }: BlameParams, cancel: &Cancel) -> Result<Blame> {
        let thread = self.db.thread(&thread_id)?;
        let file = Path::new(&thread.folder).join(from_home(&path));
        let (file, then) = match checkpoint {
            Some(id) => (file, Some(parse_checkpoint(&id)?)),
            None => (self.folders.check(&thread.folder).map(|()| os::resolve_links(&file))?, None),
        };
        let (lines, problem) = match self.held(&thread.folder, &file, &path, then, cancel)? {
            Ok(checkpoint) => {
                let cancel = self.folders.limits(Purpose::Preview, cancel)?.cancel;
                let tracer = Tracer { db: &self.db, folders: &self.folders, cancel };
                (tracer.trace_to(&thread, &file, checkpoint, then.is_none())?, None)
            }
            Err(why) if then.is_some() => {
                return Err(ApiError::new(ErrorCode::NoCheckpoint, format!("{why}; pick a file of that diff")));
            }
            Err(why) => {
                let content = read_whole(&file, LARGE_BYTES).map_err(|error| {
                    ApiError::invalid(format!("{path} cannot be read ({error}); pick a text file of at most 4 MB"))
                })?;
                let count = count_lines(&path, &content.ok_or_else(|| no_file(&path))?)?;
                let line = Line { hash: 0, source: Source::of(AuthorKind::Unknown) };
                (vec![line; count], Some(format!("{why}, so its authors are not known")))
            }
        };
        self.db.read(|db| describe(db, &thread, &lines, problem))
    }

    /// The checkpoint that holds the file, or why none does.
    fn held(
        &self,
        folder: &str,
        file: &Path,
        path: &str,
        then: Option<CheckpointId>,
        cancel: &Cancel,
    ) -> Result<Result<CheckpointId, String>> {
        let Ok(inside) = file.strip_prefix(folder) else { return Ok(Err(format!("{path} is outside the folder"))) };
        let checkpoint = match then.map_or_else(|| self.folders.preview(folder, cancel).map(|now| now.id()), Ok) {
            Err(Failure::Checkpoint(why)) => return Ok(Err(format!("no checkpoint holds {path} ({why})"))),
            other => other.map_err(Failure::unavailable)?,
        };
        let (store, inside) = (self.folders.store(folder)?, os::as_bytes(inside));
        match store.find(checkpoint, &inside).map_err(unreadable)? {
            Found::State(state @ State::File { .. }) => match store.content(state, &path.into()).map_err(unreadable)? {
                Some(Content::Whole(content)) => count_lines(path, &content).map(|_| Ok(checkpoint)),
                _ => {
                    Err(ApiError::invalid(format!("{path} is over 4 MB, so its lines are not followed; pick another")))
                }
            },
            Found::Skipped(reason) => Ok(Err(format!("no checkpoint holds {path} ({reason})"))),
            Found::State(_) | Found::UnderFile => Err(no_file(path)),
        }
    }
}

fn no_file(path: &str) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("there is no file {path}; check its path"))
}

fn count_lines(path: &str, content: &[u8]) -> Result<usize> {
    if is_binary(content) {
        return Err(ApiError::invalid(format!(
            "{path} is binary or UTF-16, so its lines are not followed; pick another"
        )));
    }
    Ok(content.lines_with_terminator().count())
}

fn describe(db: &Connection, asker: &ThreadRow, lines: &[Line], problem: Option<String>) -> Result<Blame> {
    let (mut places, mut authors, mut blamed) = (HashMap::new(), Vec::<LineAuthor>::new(), Vec::new());
    let mut threads = HashMap::new();
    for Line { source, .. } in lines {
        let key = (source.kind, source.entry.as_ref().map(|entry| entry.id), source.uncertain);
        let place = *places.entry(key).or_insert(authors.len());
        if place == authors.len() {
            authors.push(author(db, asker, source, &mut threads)?);
        }
        let (entry, state_id) = (source.entry.as_deref(), authors[place].state_id.clone());
        let (thread_id, turn_id) = entry.map(|entry| (entry.thread.clone(), entry.turn.clone())).unwrap_or_default();
        blamed.push(BlamedLine { thread_id, turn_id, state_id, author: place as u32 });
    }
    Ok(Blame { lines: blamed, authors, problem })
}

/// What is read once for all of a thread's steps.
struct Known {
    thread: Option<NamedThread>,
    agent: Option<respool_agents::AgentKind>,
    shown: HashSet<TurnId>,
}

fn author(
    db: &Connection,
    asker: &ThreadRow,
    Source { kind, entry, uncertain }: &Source,
    threads: &mut HashMap<ThreadId, Known>,
) -> Result<LineAuthor> {
    let entry = entry.as_deref();
    let id = entry.and_then(|entry| entry.thread.as_ref());
    if let Some(id) = id.filter(|id| !threads.contains_key(*id)) {
        let present = db::threads::among(db, std::slice::from_ref(id))?;
        let known = Known {
            thread: db::threads::named(db, Some(id.clone()))?,
            agent: db::threads::place(db, id)?.map(|(_, agent)| agent),
            shown: present
                .first()
                .map(|thread| db::turns::shown(db, thread))
                .transpose()?
                .into_iter()
                .flatten()
                .collect(),
        };
        threads.insert(id.clone(), known);
    }
    let known = id.and_then(|id| threads.get(id));
    let turn = entry.and_then(|entry| entry.turn.as_ref()).zip(known);
    let turn = turn.map(|(id, known)| db::history::authors_turn(db, id, !known.shown.contains(id))).transpose()?;
    let step = entry.filter(|entry| entry.author == Author::Step);
    Ok(LineAuthor {
        kind: *kind,
        thread: known.and_then(|known| known.thread.clone()),
        agent: known.and_then(|known| known.agent),
        turn: turn.flatten(),
        state_id: step.map(|step| StateId::of(step.id)),
        label: step.map(|step| step.label.clone()).unwrap_or_default(),
        call_index: step.and_then(|step| step.call_index),
        span: entry.and_then(|entry| Some(Span::new(&entry.folder, entry.before?, entry.after?))),
        at: entry.map(|entry| entry.at),
        uncertain: *uncertain,
        can_take_back: step.is_some_and(|step| step.folder == asker.folder),
    })
}
