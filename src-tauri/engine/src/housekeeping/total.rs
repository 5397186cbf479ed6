//! The limit on the size of all checkpoints.

use std::cmp::Reverse;
use std::sync::atomic::Ordering;

use respool_checkpoints::Pruning;

use super::Housekeeping;
use crate::db;
use crate::ledger::retention;
use crate::model::Result;

impl Housekeeping {
    /// Returns whether the checkpoints were over the limit. Those of folders that are `away` are left alone.
    pub(super) fn enforce_total(&self, limit: u64, away: &[String]) -> Result<bool> {
        let folders = self.db.read(db::folders::all)?;
        let is_over =
            || Result::<_>::Ok(folders.iter().map(|folder| self.store_bytes(folder)).sum::<Result<u64>>()? > limit);
        let was_over = is_over()?;
        let mut over = was_over;
        if over {
            // Garbage goes first, everywhere, so that no checkpoint is given up for space that garbage holds.
            self.folders.drop_previews();
            self.prune_thoroughly(away, true)?;
            over = is_over()?;
        }
        let giving_up = if over { self.folders_that_give_up(&folders, limit, away)? } else { Vec::new() };
        while over {
            let released = self.db.write(|tx| {
                let released = retention::release_oldest(tx, &giving_up)?;
                tx.changed(&released);
                Ok(!released.is_empty())
            })?;
            if !released {
                break;
            }
            self.prune_thoroughly(away, false)?;
            over = is_over()?;
        }
        self.is_stuck_over_the_limit.store(over, Ordering::SeqCst);
        Ok(was_over)
    }

    /// All that are here, unless what cannot be given up is over the limit by itself. Then nothing that the others give
    /// up would help, and only the fewest folders that account for the excess give up their turns.
    fn folders_that_give_up(&self, folders: &[String], limit: u64, away: &[String]) -> Result<Vec<String>> {
        let pinned_bytes = |folder: &String| {
            if away.contains(folder) {
                return self.store_bytes(folder);
            }
            let pins = self.db.read(|db| retention::pinned_checkpoints(db, folder))?;
            // What cannot be measured counts as pinned, so that no other project pays for it.
            self.folders.store(folder)?.bytes_of(&pins).or_else(|_| self.store_bytes(folder))
        };
        let mut pinned =
            folders.iter().map(|folder| Ok((pinned_bytes(folder)?, folder))).collect::<Result<Vec<_>>>()?;
        let mut rest: u64 = pinned.iter().map(|(bytes, _)| bytes).sum();
        if rest > limit {
            pinned.sort_by_key(|(bytes, _)| Reverse(*bytes));
            pinned.retain(|(bytes, _)| {
                let is_needed = rest > limit;
                rest -= bytes;
                is_needed
            });
        }
        Ok(pinned.into_iter().map(|(_, folder)| folder.clone()).filter(|folder| !away.contains(folder)).collect())
    }

    /// Those with garbage that is known of, or `all`.
    fn prune_thoroughly(&self, away: &[String], all: bool) -> Result<()> {
        let usage = self.db.read(retention::usage)?;
        let last_use = usage.iter().filter_map(|usage| usage.used_at).max();
        for usage in usage.iter().filter(|usage| (all || usage.has_garbage) && !away.contains(&usage.folder)) {
            let keep_latest = usage.turns > 0 || (usage.used_at.is_some() && usage.used_at == last_use);
            self.prune(&usage.folder, Pruning { keep_latest, thorough: true })?;
        }
        Ok(())
    }
}
