//! Copies checkpoints from one folder's store to another's.

use std::sync::Arc;

use bstr::BString;

use crate::error::{Error, Result};
use crate::id::{CheckpointId, IdSet, Kind, ObjectId};
use crate::lease::Checkpoint;
use crate::limits::{Cancel, Limits};
use crate::objects::{Batch, Origin, Reader};
use crate::store::Store;
use crate::tree;

impl Store {
    /// `source` must be another store. A preview holds the checkpoints there too, since it may read from them.
    pub fn adopt(&self, source: &Self, checkpoints: &[CheckpointId], limits: &Limits) -> Result<Vec<Checkpoint>> {
        let held: Vec<Checkpoint> = checkpoints.iter().map(|&id| source.hold(id)).collect();
        let shared = Arc::new((source.objects.clone(), held));
        let origin = |id| {
            let shared = shared.clone();
            let open = move || shared.0.read(&Cancel::default(), |reader| Ok(reader.blob(id))).ok()?;
            Origin { path: None, open: Box::new(open) }
        };
        self.write(limits, |batch, _| {
            source.objects.read(&limits.cancel, |reader| {
                let mut adoption = Adoption { reader, batch, origin: &origin, seen: IdSet::default() };
                checkpoints.iter().try_for_each(|id| adoption.copy(Kind::Tree, id.0))?;
                Ok(checkpoints.to_vec())
            })
        })
    }
}

struct Adoption<'a> {
    reader: &'a Reader<'a>,
    batch: &'a Batch<'a>,
    origin: &'a dyn Fn(ObjectId) -> Origin,
    seen: IdSet,
}

impl Adoption<'_> {
    fn copy(&mut self, kind: Kind, id: ObjectId) -> Result<()> {
        // A tree that is stored already is still entered, since pruning may have left it without its files.
        if !self.seen.insert(id) || (kind == Kind::Blob && self.batch.has(id)) {
            return Ok(());
        }
        self.reader.cancel.check()?;
        if kind == Kind::Blob {
            let added = self.reader.blob(id).map(|blob| self.batch.add_blob(blob, self.origin)).transpose()?;
            return added.flatten().map(drop).ok_or_else(|| self.reader.failure(id, b""));
        }
        let damaged = || Error::Damaged { path: BString::default() };
        let content = self.reader.read(id).ok_or_else(damaged)?;
        tree::children(&content).ok_or_else(damaged)?.try_for_each(|(kind, id)| self.copy(kind, id))?;
        self.batch.add(kind, &content).map(drop)
    }
}
