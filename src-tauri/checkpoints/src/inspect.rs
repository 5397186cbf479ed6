//! Reading checkpoints: what differs between two, and what a file holds on each side.

use bstr::BString;

use crate::diff::{Change, Diff, State};
use crate::draft::{Draft, Found};
use crate::error::Result;
use crate::id::CheckpointId;
use crate::lines::{self, Counted};
use crate::objects::Blob;
use crate::store::Store;

/// One side of a changed file.
#[derive(Clone)]
pub enum Content {
    Whole(Vec<u8>),
    TooLarge { bytes: u64 },
}

impl Store {
    /// What differs between two checkpoints, apart from the paths that either skipped.
    pub fn changes(&self, from: CheckpointId, to: CheckpointId) -> Result<Vec<Change>> {
        if from == to {
            return Ok(Vec::new());
        }
        self.read(|reader| Ok(Diff::between(reader, from, to)?.changes))
    }

    /// As [`Self::changes`], with the lines that each takes back, if the file is text and not large.
    pub fn counted_changes(&self, from: CheckpointId, to: CheckpointId) -> Result<Counted> {
        self.read(|reader| Ok(lines::count_all(reader, Diff::between(reader, from, to)?.changes, false)?.0))
    }

    pub fn find(&self, checkpoint: CheckpointId, path: &[u8]) -> Result<Found> {
        self.read(|reader| Draft::of(reader, checkpoint)?.find(path))
    }

    /// `None` unless the state is a file's or a symlink's. `path` is for the error.
    pub fn content(&self, state: State, path: &BString) -> Result<Option<Content>> {
        let read = |id| {
            self.read(|reader| match reader.blob(id) {
                Some(Blob::Small(content)) => Ok(Content::Whole(content)),
                Some(Blob::Large { size, .. }) => Ok(Content::TooLarge { bytes: size }),
                None => Err(reader.failure(id, path)),
            })
        };
        state.content().map(read).transpose()
    }
}
