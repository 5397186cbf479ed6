//! The user's terminals. What runs in one counts as the user's own work: it is not a turn, and never blocks a rewind.

mod ends;
mod launch;
mod pty;
mod scrollback;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::Mutex;
use portable_pty::PtySize;
use respool_agents::{Survey, environment};
use tokio::runtime::Handle;

pub use self::launch::{Launch, Program};
use self::pty::{NotTyped, Pty};
use self::scrollback::{News, Scrollback};
use crate::db::{self, Db, ThreadRow};
use crate::folders::Folders;
use crate::model::*;
use crate::turns::survey;

const MOST_TERMINALS: usize = 50;
const MOST_CELLS_ACROSS: u16 = 2000;
const READ_BYTES: usize = 256_000;
/// Between two notifications of one terminal's output.
const FRAME: Duration = Duration::from_millis(16);

pub struct Terminals {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub events: Events,
    pub runtime: Handle,
    /// Oldest first.
    pub open: Mutex<Vec<Arc<Session>>>,
}

pub struct Session {
    /// What does not change.
    shown: Terminal,
    opened_by: ThreadId,
    folder: Mutex<String>,
    size: Mutex<PtySize>,
    output: Arc<Mutex<Scrollback>>,
    pub pty: Arc<Pty>,
}

impl Terminals {
    pub fn open(&self, params: TerminalOpenParams) -> Result<TerminalOpened> {
        let program = match (params.command, params.arguments) {
            (None, None) => Program::LoginShell,
            (Some(command), None) if !command.trim().is_empty() => Program::Typed(command),
            (None, Some(words)) if !words.is_empty() => Program::Arguments(words),
            _ => {
                return Err(ApiError::invalid(
                    "give a `command` or `arguments` that is not empty, or neither for a shell",
                ));
            }
        };
        let size = size(params.columns.unwrap_or(80), params.rows.unwrap_or(24))?;
        let session = self.start(&self.db.thread(&params.thread_id)?, Launch { program, size })?;
        Ok(TerminalOpened { terminal_id: session.id() })
    }

    pub fn start(&self, thread: &ThreadRow, Launch { program, size }: Launch) -> Result<Arc<Session>> {
        if program.command().is_some_and(|command| command.contains('\0')) {
            return Err(ApiError::invalid("a command cannot hold a NUL character; remove it"));
        }
        self.folders.check(&thread.folder)?;
        let user = self.runtime.block_on(environment::settled());
        let mut open = self.open.lock();
        if open.len() >= MOST_TERMINALS {
            let ended = open.iter().position(|session| session.pty.exit().is_some());
            open.remove(
                ended.ok_or_else(|| ApiError::invalid(format!("{MOST_TERMINALS} terminals are open; close one")))?,
            );
        }
        let shown = Terminal {
            id: TerminalId::random(),
            folder: thread.folder.clone(),
            title: program.title(),
            kind: program.kind(),
            command: program.command(),
            running: None,
            ports: Vec::new(),
            columns: size.cols,
            rows: size.rows,
            exit: None,
        };
        let (output, events, folder) =
            (Arc::new(Mutex::new(Scrollback::new())), self.events.clone(), thread.folder.clone());
        let pty = program
            .builder(&thread.folder, thread.worktree.as_ref(), &user)
            .and_then(|command| {
                Pty::start(command, size, self.printer(&shown.id, &output), move || announce(&events, folder))
            })
            .map_err(|error| {
                let why = error.to_string().replace('\n', " ");
                ApiError::new(
                    ErrorCode::TerminalFailed,
                    format!("could not start {} ({why}); check that it is installed", shown.title),
                )
            })?;
        let session = Arc::new(Session {
            shown,
            opened_by: thread.id.clone(),
            folder: Mutex::new(thread.folder.clone()),
            size: Mutex::new(size),
            output,
            pty,
        });
        open.push(session.clone());
        announce(&self.events, thread.folder.clone());
        Ok(session)
    }

    pub fn write(&self, TerminalWriteParams { terminal_id, data }: TerminalWriteParams) -> Result<Empty> {
        let bytes = BASE64_STANDARD
            .decode(data)
            .map_err(|error| ApiError::invalid(format!("`data` is not base64 ({error})")))?;
        let may_start_or_stop = bytes.iter().any(|byte| b"\r\n\x03\x04\x1a".contains(byte));
        self.get(&terminal_id)?.pty.type_in(bytes).map_err(|why| {
            let message = match why {
                NotTyped::Ended => "the terminal has ended; open another",
                NotTyped::Full => {
                    "the terminal takes at most 4 MB that its program has not read yet; type less at once"
                }
            };
            ApiError::new(ErrorCode::TerminalFailed, message)
        })?;
        if may_start_or_stop {
            self.events.send(Event::ProcessesStirred);
        }
        Ok(Empty {})
    }

    pub fn read(&self, TerminalReadParams { terminal_id, from }: TerminalReadParams) -> Result<TerminalOutput> {
        let session = self.get(&terminal_id)?;
        // First, so that an exit never comes without the last output.
        let (exit, output) = (session.pty.exit(), session.output.lock());
        let ((from, bytes), end) =
            (output.read(from.unwrap_or(0), from.map_or(usize::MAX, |_| READ_BYTES)), output.end);
        drop(output);
        Ok(TerminalOutput { from, next: from + bytes.len() as u64, end, data: BASE64_STANDARD.encode(bytes), exit })
    }

    pub fn resize(&self, TerminalResizeParams { terminal_id, columns, rows }: TerminalResizeParams) -> Result<Empty> {
        let (session, size) = (self.get(&terminal_id)?, size(columns, rows)?);
        session.pty.resize(size).map_err(ApiError::bug)?;
        *session.size.lock() = size;
        Ok(Empty {})
    }

    pub fn list(&self, OfThreadOrAll { thread_id }: OfThreadOrAll) -> Result<TerminalList> {
        let sessions = match thread_id {
            Some(id) => self.of(&self.db.thread(&id)?),
            None => self.open.lock().clone(),
        };
        let survey = (!sessions.is_empty()).then(survey).transpose()?;
        Ok(TerminalList {
            terminals: survey.iter().flat_map(|survey| sessions.iter().map(|one| one.describe(survey))).collect(),
        })
    }

    /// One that is closed already is no error.
    pub fn close(&self, TerminalParams { terminal_id }: TerminalParams) -> Result<Empty> {
        self.close_where(|session| session.shown.id == terminal_id);
        Ok(Empty {})
    }

    pub fn all(&self, survey: &Survey) -> Vec<Terminal> {
        let sessions = self.open.lock().clone();
        sessions.iter().map(|session| session.describe(survey)).collect()
    }

    /// For when folders have been found at a new place.
    pub fn follow_threads(&self) {
        let sessions = self.open.lock().clone();
        for (session, thread) in
            sessions.iter().filter_map(|session| Some((session, self.db.thread(&session.opened_by).ok()?)))
        {
            session.folder.lock().clone_from(&thread.folder);
            announce(&self.events, thread.folder);
        }
    }

    pub fn of(&self, thread: &ThreadRow) -> Vec<Arc<Session>> {
        self.open.lock().iter().filter(|session| session.is_of(thread)).cloned().collect()
    }

    pub fn count_live(&self) -> usize {
        self.open.lock().iter().filter(|session| session.pty.exit().is_none()).count()
    }

    /// Those that would be out of reach without this thread.
    pub fn only_of(&self, thread: &ThreadRow) -> Result<Vec<Arc<Session>>> {
        let (mut own, others) =
            (self.of(thread), self.db.read(|db| db::threads::neighbours(db, &thread.id, &thread.folder))?);
        own.retain(|session| !others.iter().any(|other| session.is_of(other)));
        Ok(own)
    }

    pub fn close_these(&self, sessions: &[Arc<Session>]) {
        self.close_where(|session| sessions.iter().any(|one| one.shown.id == session.shown.id));
    }

    /// Waits for none of them. Whatever is left when Respool has gone loses its terminal.
    pub fn hang_up_all(&self) {
        self.open.lock().iter().for_each(|session| session.pty.hang_up());
    }

    /// Returns once their programs have gone.
    fn close_where(&self, which: impl Fn(&Session) -> bool) {
        let closed: Vec<_> = self.open.lock().extract_if(.., |session| which(session)).collect();
        thread::scope(|scope| {
            for session in &closed {
                announce(&self.events, session.folder.lock().clone());
                scope.spawn(|| session.pty.end());
            }
        });
    }

    fn get(&self, id: &TerminalId) -> Result<Arc<Session>> {
        let found = self.open.lock().iter().find(|session| session.shown.id == *id).cloned();
        found.ok_or_else(|| ApiError::new(ErrorCode::NotFound, "that terminal has been closed; open another"))
    }

    fn printer(&self, id: &TerminalId, output: &Arc<Mutex<Scrollback>>) -> impl FnMut(&[u8]) + use<> {
        let (id, output, events, runtime) = (id.clone(), output.clone(), self.events.clone(), self.runtime.clone());
        move |bytes| {
            if output.lock().push(bytes) {
                runtime.spawn(tell_of_output(id.clone(), output.clone(), events.clone()));
            }
        }
    }
}

impl Session {
    pub fn id(&self) -> TerminalId {
        self.shown.id.clone()
    }

    /// Whether it was opened for this command of the project's.
    pub fn is_for(&self, kind: TerminalKind, name: &str) -> bool {
        self.shown.kind == kind && self.shown.title == name
    }

    fn is_of(&self, thread: &ThreadRow) -> bool {
        *self.folder.lock() == thread.folder
    }

    pub fn describe(&self, survey: &Survey) -> Terminal {
        let (exit, size) = (self.pty.exit(), *self.size.lock());
        let process = self.pty.process.filter(|_| exit.is_none());
        let job = || survey.command_of(self.pty.foreground().filter(|&leader| Some(leader) != process)?);
        Terminal {
            running: process.and_then(|_| self.shown.command.clone().or_else(job)),
            ports: process.map(|process| survey.ports_under(process)).unwrap_or_default(),
            columns: size.cols,
            rows: size.rows,
            exit,
            folder: self.folder.lock().clone(),
            ..self.shown.clone()
        }
    }
}

pub fn size(cols: u16, rows: u16) -> Result<PtySize> {
    if [cols, rows].iter().any(|cells| !(1..=MOST_CELLS_ACROSS).contains(cells)) {
        return Err(ApiError::invalid(format!("`columns` and `rows` take 1 to {MOST_CELLS_ACROSS}")));
    }
    Ok(PtySize { cols, rows, ..PtySize::default() })
}

fn announce(events: &Events, folder: String) {
    events.send(Notification::TerminalChanged { folder });
    events.send(Event::ProcessesStirred);
}

async fn tell_of_output(id: TerminalId, output: Arc<Mutex<Scrollback>>, events: Events) {
    let news = || output.lock().news();
    while let Some(News { from, next, bytes }) = news() {
        let data = bytes.map(|bytes| BASE64_STANDARD.encode(bytes));
        events.send(Notification::TerminalOutput { terminal_id: id.clone(), from, next, data });
        tokio::time::sleep(FRAME).await;
    }
}
