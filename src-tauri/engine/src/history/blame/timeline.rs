//! Every moment at which the ledger saw a folder, in order.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use respool_checkpoints::CheckpointId;

use crate::ledger::entries::{Author, Entry};

pub struct Timeline {
    pub folder: String,
    /// With those of shared folders.
    pub entries: Vec<Rc<Entry>>,
    pub points: Vec<Point>,
    /// By the tick at which a turn began, which a fork's copy of it has too: when its last kept part ended.
    pub parts_reach: HashMap<i64, i64>,
}

#[derive(Clone)]
pub struct Point {
    pub tick: i64,
    /// The folder that the checkpoint is of.
    pub folder: Rc<str>,
    pub checkpoint: CheckpointId,
    /// The entry that ends here.
    pub end_of: Option<Rc<Entry>>,
}

impl Timeline {
    pub fn new(folder: &str, entries: Vec<Entry>) -> Self {
        let entries: Vec<_> = entries.into_iter().map(Rc::new).collect();
        let (mut points, mut parts_end, mut based) = (Vec::new(), HashMap::new(), HashSet::new());
        for entry in &entries {
            let (began, is_part) = match entry.author {
                // Only a worktree's first base is a state that it has had.
                Author::Base if !based.insert(&entry.folder) => continue,
                Author::Step | Author::Nobody => (None, true),
                Author::Restore => (Some(entry.began - 1), false),
                _ => (Some(entry.began), false),
            };
            if is_part {
                parts_end.insert(&entry.turn, entry.ended);
            }
            let point =
                |tick, checkpoint, end_of| Point { tick, folder: entry.folder.as_str().into(), checkpoint, end_of };
            points.extend(began.zip(entry.before).map(|(tick, before)| (true, point(tick, before, None))));
            points.extend(entry.after.map(|after| (!is_part, point(entry.ended, after, Some(entry.clone())))));
        }
        // A turn's last part ends when the turn does, and says more.
        points.sort_by_key(|(is_whole, point)| (point.tick, *is_whole));
        let turns = entries.iter().filter(|entry| entry.is_turn());
        let parts_reach = turns.filter_map(|turn| Some((turn.began, *parts_end.get(&turn.turn)?))).collect();
        Self {
            folder: folder.into(),
            points: points.into_iter().map(|(_, point)| point).collect(),
            entries,
            parts_reach,
        }
    }

    /// When the folder was last seen as this checkpoint.
    pub fn tick_of(&self, checkpoint: CheckpointId) -> Option<i64> {
        self.points.iter().rev().find(|point| point.checkpoint == checkpoint).map(|point| point.tick)
    }

    /// `last` is the folder as it was at that tick.
    pub fn end_at(&mut self, tick: i64, last: Option<CheckpointId>) {
        self.points.retain(|point| point.tick <= tick);
        let folder = self.folder.as_str().into();
        self.points.extend(last.map(|checkpoint| Point { tick, folder, checkpoint, end_of: None }));
    }
}

impl Entry {
    pub(super) fn is_turn(&self) -> bool {
        matches!(self.author, Author::Turn | Author::Inherited)
    }
}
