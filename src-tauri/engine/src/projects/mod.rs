//! The commands that a project names in its `respool.toml`. None runs before the user has approved its exact text.

pub mod file;
mod setup;
mod suggest;

use std::sync::Arc;

use self::file::{Commands, ProjectFile};
use crate::db::{self, Db, ThreadRow};
use crate::folders::Folders;
use crate::model::*;
use crate::terminals::{self, Launch, Program, Session, Terminals};
use crate::turns::{Jobs, Turns};

const SETUP: &str = "setup";
/// Until a window shows the terminal, and gives it a size.
const SIZE: (u16, u16) = (100, 24);

pub struct Projects {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub jobs: Arc<Jobs>,
    pub turns: Arc<Turns>,
    pub terminals: Arc<Terminals>,
}

impl Projects {
    pub fn read(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Project> {
        let thread = self.db.thread(&thread_id)?;
        self.folders.check(&thread.folder)?;
        let file = ProjectFile::of(&thread.folder);
        let (text, suggested, problem) =
            (file.text(), suggest::text(&file.folder()), file.commands.as_ref().err().cloned());
        let Commands { setup, run } = file.commands.unwrap_or_default();
        let described = |(name, command): (String, String)| {
            Ok(ProjectCommand { approved: self.is_approved(&thread.folder, &command)?, name, command })
        };
        let asks_each_time = thread.worktree.as_ref().is_some_and(|worktree| worktree.doubt.is_some());
        Ok(Project {
            path: file.path.to_string_lossy().into_owned(),
            text,
            suggested,
            problem,
            setup: setup
                .map(|command| described((SETUP.into(), command)))
                .transpose()?
                .map(|setup| ProjectCommand { approved: setup.approved && !asks_each_time, ..setup }),
            run: run.into_iter().map(described).collect::<Result<_>>()?,
        })
    }

    /// If it runs already, that terminal is the answer.
    pub fn run(&self, ProjectRunParams { thread_id, name, approve }: ProjectRunParams) -> Result<TerminalOpened> {
        let thread = self.db.thread(&thread_id)?;
        if let Some(running) = self.running(&thread, TerminalKind::Run, &name) {
            return Ok(running);
        }
        self.folders.check(&thread.folder)?;
        let file = ProjectFile::of(&thread.folder);
        let run = &file.commands.as_ref().map_err(ApiError::invalid)?.run;
        let (_, command) = run.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            ApiError::new(
                ErrorCode::NotFound,
                format!("{} has no command named {name:?} under [run]; add it there", file::NAME),
            )
        })?;
        self.check_approved(&thread, command, approve.as_deref(), true)?;
        Ok(TerminalOpened { terminal_id: self.start(&thread, &file, TerminalKind::Run, &name, command)?.id() })
    }

    fn running(&self, thread: &ThreadRow, kind: TerminalKind, name: &str) -> Option<TerminalOpened> {
        let found =
            self.terminals.of(thread).into_iter().find(|one| one.is_for(kind, name) && one.pty.exit().is_none());
        found.map(|running| TerminalOpened { terminal_id: running.id() })
    }

    /// It takes the place of the terminal of its last run.
    fn start(
        &self,
        thread: &ThreadRow,
        file: &ProjectFile,
        kind: TerminalKind,
        name: &str,
        command: &str,
    ) -> Result<Arc<Session>> {
        let mut earlier = self.terminals.of(thread);
        earlier.retain(|one| one.is_for(kind, name));
        self.terminals.close_these(&earlier);
        let program = Program::Script { kind, name: name.into(), command: command.into(), folder: file.folder() };
        self.terminals.start(thread, Launch { program, size: terminals::size(SIZE.0, SIZE.1)? })
    }

    fn is_approved(&self, folder: &str, command: &str) -> Result<bool> {
        self.db.read(|db| db::grants::is_command_approved(db, folder, command))
    }

    /// `approved` is the text that the user has just seen. With `for_good`, approvals are kept and count.
    fn check_approved(&self, thread: &ThreadRow, command: &str, approved: Option<&str>, for_good: bool) -> Result<()> {
        let message = match approved {
            Some(text) if text == command && for_good => {
                return self.db.write(|tx| Ok(db::grants::approve_command(tx, &thread.folder, command)?));
            }
            Some(text) if text == command => return Ok(()),
            None if for_good && self.is_approved(&thread.folder, command)? => return Ok(()),
            Some(_) => format!("the command in {} is not the one that was approved; look at it again", file::NAME),
            None => "the command has not been approved; read it, then approve it word for word".into(),
        };
        Err(ApiError::new(ErrorCode::NeedsConfirming, message))
    }
}
