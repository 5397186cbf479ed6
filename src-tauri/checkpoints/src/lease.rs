//! The checkpoints that callers hold.

use std::fmt;
use std::sync::{Arc, Weak};

use crate::format::Skipped;
use crate::id::CheckpointId;
use crate::objects::UnstoredObject;

/// A checkpoint that can be read for as long as this is held. Unless it is a preview, it is safely on disk.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    lease: Arc<Lease>,
    /// Those that the user should be told of.
    pub skipped: Vec<Skipped>,
    /// Whether the watcher made a full walk unnecessary.
    pub watched: bool,
}

struct Lease {
    id: CheckpointId,
    /// A preview's root, which keeps the rest of it in memory.
    _root: Option<Arc<UnstoredObject>>,
}

#[derive(Default)]
pub(crate) struct Leases {
    all: Vec<Weak<Lease>>,
    /// While a pruning runs, every checkpoint that is made or held.
    pub since_pruning_began: Option<Vec<Checkpoint>>,
}

impl Checkpoint {
    pub fn id(&self) -> CheckpointId {
        self.lease.id
    }

    fn of(lease: Arc<Lease>) -> Self {
        Self { lease, skipped: Vec::new(), watched: false }
    }
}

impl fmt::Debug for Lease {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.id, formatter)
    }
}

impl Leases {
    pub fn hold(&mut self, id: CheckpointId, root: Option<Arc<UnstoredObject>>) -> Checkpoint {
        let checkpoint = Checkpoint::of(Arc::new(Lease { id, _root: root }));
        self.all.retain(|lease| lease.strong_count() > 0);
        self.all.push(Arc::downgrade(&checkpoint.lease));
        self.since_pruning_began.iter_mut().for_each(|newer| newer.push(checkpoint.clone()));
        checkpoint
    }

    /// Returns those that are held now, and starts to note newer ones.
    pub fn begin_pruning(&mut self) -> Vec<Checkpoint> {
        self.since_pruning_began = Some(Vec::new());
        self.all.iter().filter_map(Weak::upgrade).map(Checkpoint::of).collect()
    }
}
