//! Copies checkpoints from one folder's store to another's.

use std::io::{Seek, Write};

use bstr::BString;
use parking_lot::Mutex;

use crate::error::{Error, InStore, Result};
use crate::format;
use crate::id::{CheckpointId, IdSet, Kind};
use crate::objects::Blob;
use crate::store::{Checkpoint, Limits, Store};

impl Store {
    /// `source` must be another store.
    pub fn adopt(&self, source: &Self, checkpoints: &[CheckpointId], limits: &Limits) -> Result<Vec<Checkpoint>> {
        // Both stores are locked, so two of these must never run against each other.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _alone = ONE_AT_A_TIME.lock();
        let damaged = || Error::Damaged { path: BString::default() };
        self.write(limits, |batch| {
            source.read(|reader| {
                let (mut pending, mut seen): (Vec<_>, _) =
                    (checkpoints.iter().map(|id| (Kind::Tree, id.0)).collect(), IdSet::default());
                while let Some((kind, id)) = pending.pop() {
                    // A tree that is stored already is still entered, since pruning may have left it without its files.
                    if !seen.insert(id) || (kind == Kind::Blob && batch.has(id)) {
                        continue;
                    }
                    let object = if kind == Kind::Tree { reader.read(id).map(Blob::Small) } else { reader.blob(id) };
                    match object.ok_or_else(damaged)? {
                        Blob::Small(content) => {
                            if kind == Kind::Tree {
                                pending.extend(format::children(&content).ok_or_else(damaged)?);
                            }
                            batch.add(kind, &content)?;
                        }
                        large => {
                            let (mut copy, size) = (self.layout.temporary()?, large.size());
                            large
                                .copy_to(&mut copy)
                                .and_then(|()| copy.flush())
                                .and_then(|()| copy.rewind())
                                .in_store(&self.layout.0)?;
                            batch.add_large(copy.as_file(), size)?.in_store(&self.layout.0)?;
                        }
                    }
                }
                Ok(checkpoints.to_vec())
            })
        })
    }
}
