//! Makes a checkpoint from another, with contents that come from elsewhere, such as git.

use bstr::BString;

use crate::diff::State;
use crate::draft::{Draft, Found};
use crate::error::{Obstacle, Result};
use crate::id::CheckpointId;
use crate::lease::Checkpoint;
use crate::limits::Limits;
use crate::store::Store;

const NEW_FILE_MODE: u32 = 0o644;

/// What a path is to hold.
#[derive(Clone, Debug)]
pub enum Edit {
    Absent,
    /// A file that is there keeps the rest of its mode, and with `None` all of it.
    File {
        content: Vec<u8>,
        executable: Option<bool>,
    },
    Link {
        target: Vec<u8>,
    },
}

impl Store {
    /// Also returns the paths that stay as they are, since they were skipped or something is in their way.
    pub fn edited(
        &self,
        base: CheckpointId,
        edits: &[(BString, Edit)],
        limits: &Limits,
    ) -> Result<(Checkpoint, Vec<Obstacle>)> {
        let mut obstacles = Vec::new();
        let checkpoint = self.write_one(limits, |batch, reader| {
            let mut draft = Draft::of(reader, base)?;
            for (path, edit) in edits {
                let found = draft.find(path)?;
                let state = match edit.clone() {
                    Edit::Absent => State::Absent,
                    Edit::Link { target } => State::Link { id: draft.add_content(target) },
                    Edit::File { content, executable } => {
                        let mode =
                            if let Found::State(State::File { mode, .. }) = found { mode } else { NEW_FILE_MODE };
                        State::File { id: draft.add_content(content), mode: with_executable(mode, executable) }
                    }
                };
                if !draft.set(path, state)? {
                    let why = match found {
                        Found::Skipped(reason) => format!("cannot be saved first: {reason}"),
                        _ => "has other files in its way; discard those first".into(),
                    };
                    obstacles.push(Obstacle { path: path.clone(), why });
                }
            }
            draft.write(batch)
        })?;
        Ok((checkpoint, obstacles))
    }
}

fn with_executable(mode: u32, executable: Option<bool>) -> u32 {
    match executable {
        Some(true) if mode & 0o100 == 0 => mode | (mode & 0o444) >> 2,
        Some(false) if mode & 0o100 != 0 => mode & !0o111,
        _ => mode,
    }
}
