//! A worktree's setup, which its thread's prompts wait for.

use std::sync::Arc;
use std::time::Duration;

use super::file::{self, ProjectFile};
use super::{Projects, SETUP};
use crate::db::{self, ThreadRow};
use crate::model::*;
use crate::terminals::Session;
use crate::turns::JobKind;

const POLL: Duration = Duration::from_millis(50);

impl Projects {
    /// What a thread in the new worktree `folder` has to wait for. A setup that may run is then for [`Self::begin_setup`].
    pub fn setup_for(&self, folder: &str, origin: &str, wish: SetupWish) -> Result<Option<PendingSetup>> {
        let asks_each_time = match wish {
            SetupWish::Skip => return Ok(None),
            SetupWish::Ask(doubt) => Some(doubt),
            SetupWish::Run | SetupWish::IfApproved => None,
        };
        let pending =
            |state, command, problem| Some(PendingSetup { state, command, asks_each_time, terminal_id: None, problem });
        Ok(match ProjectFile::of(folder).commands.map(|commands| commands.setup) {
            Err(problem) => pending(SetupState::Failed, None, Some(problem)),
            Ok(None) => None,
            Ok(Some(command)) => {
                let may_run =
                    wish == SetupWish::Run || (wish == SetupWish::IfApproved && self.is_approved(origin, &command)?);
                pending(if may_run { SetupState::Running } else { SetupState::Asks }, Some(command), None)
            }
        })
    }

    /// For a worktree whose base lacks the file that its origin has.
    pub fn note_on_missing_file(&self, folder: &str, origin: &str) -> Option<String> {
        let note = format!(
            "{} is not committed in this worktree's base, so it has no setup and no Run buttons. Commit the file first, or start from your uncommitted changes.",
            file::NAME
        );
        (!ProjectFile::of(folder).path.exists() && ProjectFile::of(origin).path.exists()).then_some(note)
    }

    /// For a thread that has just been made. A failure is told in the thread, which exists either way.
    pub fn begin_setup(self: &Arc<Self>, id: &ThreadId) -> Result<()> {
        let thread = self.db.thread(id)?;
        let Some(PendingSetup { state: SetupState::Running, command: Some(command), .. }) = &thread.setup else {
            return Ok(());
        };
        let started = self.start_setup(&thread, &ProjectFile::of(&thread.folder), command);
        started.map(drop).or_else(|error| self.fail_setup(id, &error.message))
    }

    /// Runs it, or runs it again. Prompts wait for it only in a thread that has a setup pending.
    pub fn set_up(self: &Arc<Self>, SetUpParams { thread_id, approve }: SetUpParams) -> Result<TerminalOpened> {
        let thread = self.db.thread(&thread_id)?;
        if let Some(running) = self.running(&thread, TerminalKind::Setup, SETUP) {
            return Ok(running);
        }
        self.folders.check(&thread.folder)?;
        let file = ProjectFile::of(&thread.folder);
        let command = file.commands.as_ref().map_err(ApiError::invalid)?.setup.as_ref();
        let command = command.ok_or_else(|| {
            ApiError::new(
                ErrorCode::NotFound,
                format!("{} names no `setup` command; add one, or go on without", file::NAME),
            )
        })?;
        let for_good = thread.worktree.as_ref().is_none_or(|worktree| worktree.doubt.is_none());
        self.check_approved(&thread, command, approve.as_deref(), for_good)?;
        self.lift_hold(&thread)?;
        Ok(TerminalOpened { terminal_id: self.start_setup(&thread, &file, command)? })
    }

    /// The prompts go on without it. One that runs goes on too, in its terminal.
    pub fn skip_setup(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        self.lift_hold(&self.db.thread(&thread_id)?)?;
        self.turns.end_setup(&thread_id).map(|()| Empty {})
    }

    /// A terminal does not outlast Respool.
    pub fn recover(&self) -> Result<()> {
        let problem = format!("{} closed while the setup was running", respool_agents::own_name());
        self.db.read(db::threads::being_set_up)?.iter().try_for_each(|thread| self.fail_setup(&thread.id, &problem))
    }

    /// Stop or a restart holds the prompts that wait for a setup. Whoever runs or skips it then wants them to go on.
    fn lift_hold(&self, thread: &ThreadRow) -> Result<()> {
        if thread.setup.is_none() || !thread.held {
            return Ok(());
        }
        self.db.write(|tx| Ok(db::tree::lift_hold(tx, &thread.id).map(|()| tx.changed([&thread.id]))?))
    }

    fn start_setup(self: &Arc<Self>, thread: &ThreadRow, file: &ProjectFile, command: &str) -> Result<TerminalId> {
        let ending = || ApiError::invalid("the last setup is just ending; try again in a moment");
        let job = self.jobs.begin(&thread.id, JobKind::Setup).ok_or_else(ending)?;
        let session = self.start(thread, file, TerminalKind::Setup, SETUP, command)?;
        let (projects, id, terminal_id) = (self.clone(), thread.id.clone(), session.id());
        let noted = self.change_setup(&id, |setup| PendingSetup {
            state: SetupState::Running,
            command: Some(command.into()),
            terminal_id: Some(terminal_id.clone()),
            problem: None,
            ..setup
        });
        noted.inspect_err(|_| session.pty.end())?;
        std::thread::spawn(move || {
            let problem = wait_for(&session, &job.cancel);
            // First, so that whoever hears of a failure can run it again at once.
            drop(job);
            let saved = match problem {
                None => projects.turns.end_setup(&id),
                Some(problem) => projects.fail_setup(&id, &problem),
            };
            saved.unwrap_or_else(|error| tracing::warn!("the end of a setup was not saved: {error}"));
        });
        Ok(terminal_id)
    }

    fn fail_setup(&self, thread: &ThreadId, problem: &str) -> Result<()> {
        self.change_setup(thread, |setup| PendingSetup {
            state: SetupState::Failed,
            problem: Some(problem.into()),
            ..setup
        })
    }

    /// Does nothing if none is pending.
    fn change_setup(&self, thread: &ThreadId, change: impl Fn(PendingSetup) -> PendingSetup) -> Result<()> {
        self.db.write(|tx| {
            let Some(setup) = db::threads::get(tx, thread)?.setup else { return Ok(()) };
            tx.changed([thread]);
            Ok(db::threads::set_setup(tx, thread, Some(&change(setup)))?)
        })
    }
}

/// Returns why it failed, if it did.
fn wait_for(Session { pty, .. }: &Session, cancel: &Cancel) -> Option<String> {
    while !cancel.is_cancelled() {
        match pty.wait(POLL) {
            Some(TerminalExit { code: Some(0), .. }) => return None,
            Some(TerminalExit { code: Some(code), .. }) => return Some(format!("the setup exited with status {code}")),
            Some(_) => break,
            None => {}
        }
    }
    pty.end();
    Some("the setup was stopped".into())
}
