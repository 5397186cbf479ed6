//! Saves a `respool.toml` that the user has edited. What it replaces goes to the Time Machine, as with any restore.

use respool_checkpoints::os;

use super::background::{Background, Sparing};
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::db;
use crate::db::backups::FileBackup;
use crate::model::*;
use crate::projects::file::{self, NAME, ProjectFile};

impl Back {
    /// The commands that the user has written count as approved, and those that were there already do not.
    pub fn write_project(
        &self,
        ProjectWriteParams { thread_id, text, was }: ProjectWriteParams,
        cancel: &Cancel,
    ) -> Result<Empty> {
        let (thread, text) = (self.db.thread(&thread_id)?, text.replace("\r\n", "\n"));
        let (commands, old) = (file::parse(&text).map_err(ApiError::invalid)?, ProjectFile::of(&thread.folder));
        if old.path.is_symlink() {
            return Err(ApiError::invalid(format!(
                "{NAME} is a symlink; edit the file that it leads to in your editor"
            )));
        }
        if old.text() != was {
            let message =
                format!("{NAME} has changed since it was read; read it again, so that the change is not lost");
            return Err(ApiError::new(ErrorCode::StalePreview, message));
        }
        let has_crlf = old.bytes.as_ref().is_some_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n"));
        let replacement = FileBackup {
            id: 0,
            path: folder_text(&old.path)?,
            before: Some(if has_crlf { text.replace('\n', "\r\n") } else { text }.into_bytes()),
            mode: os::permissions(&old.path),
            after: old.bytes.clone(),
            undone: false,
        };
        self.make_way_for(&thread, &replacement, NAME)?;
        let mut planned = self.plan(Mode::Apply, None, cancel, || {
            let thread = self.db.thread(&thread_id)?;
            let facts = self.facts(&thread, Asker::User, &replacement.path, None, &Sparing::ALL)?;
            let ((), permit) = decide(Operation::Save, &facts, Ok(()))?;
            let target = Target::Backup { backup: replacement.clone(), name: NAME.into() };
            let files = permit.map(|permit| FileMove {
                ends_background_work: false,
                ..FileMove::new(permit, &replacement.path, target, format!("Before saving {NAME}"))
            });
            Ok(Intent { thread, subject: String::new(), files, background: Background::default(), details: () })
        })?;
        // A file that was broken may hold commands that the user only left as they were.
        let is_new = |command: &&String| match &old.commands {
            Ok(earlier) => earlier.all().all(|known| known != *command),
            Err(_) => false,
        };
        self.carry_out(&mut planned, |tx, _, _| {
            Ok(commands
                .all()
                .filter(is_new)
                .try_for_each(|command| db::grants::approve_command(tx, &thread.folder, command))?)
        })?;
        Ok(Empty {})
    }
}
