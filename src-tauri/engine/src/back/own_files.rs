//! Which files hold a thread's work, for a review of the whole thread and for the files that a commit starts with.

use std::collections::BTreeSet;

use super::Back;
use super::authorship::Authorship;
use crate::db;
use crate::ledger::entries::{self, Author};
use crate::model::{OwnFiles, Result, ThreadParams};

impl Back {
    /// With what its sub-threads did in the same folder.
    pub fn own_files(&self, ThreadParams { thread_id }: ThreadParams) -> Result<OwnFiles> {
        let thread = self.db.thread(&thread_id)?;
        let first = self.db.read(|db| entries::first_kept_start(db, thread.tip.as_ref()))?;
        let oldest = self.db.read(|db| entries::oldest_step(db, &thread.id))?;
        let below = self.db.read(|db| db::tree::descendants(db, &thread.id, true))?;
        let own: Vec<_> = below.into_iter().map(|child| child.id).chain([thread_id]).collect();
        let since = oldest.into_iter().chain(first.as_ref().map(|(_, _, tick)| *tick)).min();
        let (authorship, mut paths) =
            (Authorship::since(self, &thread.folder, since.unwrap_or(i64::MAX))?, BTreeSet::new());
        for step in authorship.by(&[Author::Step], Some(&own)) {
            paths.extend(
                authorship
                    .reversal(step)?
                    .iter()
                    .filter(|change| change.is_of_file())
                    .map(|change| change.path.to_string()),
            );
        }
        let is_known = (first.is_some() || thread.tip.is_none())
            && authorship
                .by(&[Author::Turn], Some(&own))
                .all(|turn| turn.before.is_some() && (turn.after.is_some() || turn.ended == i64::MAX));
        let (turn, since) = first.map(|(turn, checkpoint, _)| (turn, checkpoint.to_string())).unzip();
        Ok(OwnFiles { paths: is_known.then(|| paths.into_iter().collect()), since, turn })
    }
}
