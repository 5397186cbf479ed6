//! Which files hold a thread's work, for a review of the whole thread and for the files that a commit starts with.

use std::collections::BTreeMap;

use respool_checkpoints::os::as_path;
use respool_checkpoints::{Change, Content};

use super::Back;
use super::authorship::Authorship;
use crate::changes::{Entry, Listing};
use crate::db::{self, ThreadRow};
use crate::folders::Git;
use crate::ledger::entries::{self, Author};
use crate::model::{Against, Cancel, OwnFiles, Result, ThreadParams, TurnId};

/// By path, what would reverse the thread's last change of it, and the turn that made that.
type LastChanges<'a> = BTreeMap<String, (Change, Option<&'a TurnId>)>;

impl Back {
    /// With what its sub-threads did in the same folder.
    pub fn own_files(&self, ThreadParams { thread_id }: ThreadParams, cancel: &Cancel) -> Result<OwnFiles> {
        let thread = self.db.thread(&thread_id)?;
        let first = self.db.read(|db| entries::first_kept_start(db, thread.tip.as_ref()))?;
        let oldest = self.db.read(|db| entries::oldest_step(db, &thread.id))?;
        let below = self.db.read(|db| db::tree::descendants(db, &thread.id, true))?;
        let own: Vec<_> = below.into_iter().map(|child| child.id).chain([thread_id]).collect();
        let since = oldest.into_iter().chain(first.as_ref().map(|(_, _, tick)| *tick)).min();
        let (authorship, mut last) =
            (Authorship::since(self, &thread.folder, since.unwrap_or(i64::MAX))?, LastChanges::new());
        for step in authorship.by(&[Author::Step], Some(&own)) {
            for change in authorship.reversal(step)?.into_iter().filter(Change::is_of_file) {
                last.entry(change.path.to_string()).or_insert((change, step.turn.as_ref()));
            }
        }
        let is_known = (first.is_some() || thread.tip.is_none())
            && authorship
                .by(&[Author::Turn], Some(&own))
                .all(|turn| turn.before.is_some() && (turn.after.is_some() || turn.ended == i64::MAX));
        let (turn, since) = first.map(|(turn, checkpoint, _)| (turn, checkpoint.to_string())).unzip();
        let uncommitted = is_known.then(|| self.uncommitted(&thread, &last, cancel).ok()).flatten();
        Ok(OwnFiles { paths: is_known.then(|| last.into_keys().collect()), uncommitted, since, turn })
    }

    /// A file that has been committed since the thread changed it, and edited again by another, holds only the other's work.
    fn uncommitted(&self, thread: &ThreadRow, last: &LastChanges, cancel: &Cancel) -> Result<Vec<String>> {
        let listing = Listing::place(thread, Against::Head, cancel)?;
        let (git, store) = (Git::new(&listing.repository.top, cancel), self.folders.store(&thread.folder)?);
        let head = git.commit_of("HEAD")?.unwrap_or_default();
        let is_as_left =
            |entry: &Entry, change: &Change| match (store.content(change.from, &change.path), entry.present(git)) {
                (Ok(Some(Content::Whole(left))), Ok(Some(now))) => {
                    matches!(now.content, Content::Whole(now) if now == left)
                }
                (left, now) => matches!((left, now), (Ok(None), Ok(None))),
            };
        let is_uncommitted = |entry: &Entry, (change, turn): &(Change, Option<&TurnId>)| -> Result<bool> {
            let Some(then) = self.db.read(|db| entries::commit_before(db, *turn))? else {
                return Ok(entry.old.is_none() || is_as_left(entry, change));
            };
            if head.starts_with(&then) || (!entry.is_submodule && is_as_left(entry, change)) {
                return Ok(true);
            }
            let mut version_then = git.run(["rev-parse", "--verify", "--quiet"]);
            version_then.command.arg(as_path(&[then.as_bytes(), b":", &entry.path[..]].concat()).as_os_str());
            Ok(version_then.answer()?.as_ref() == entry.old.as_ref().map(|old| &old.id))
        };
        let mut paths = Vec::new();
        for entry in listing.entries(cancel)? {
            let path = listing.repository.shown(&entry.path);
            // Checkpoints hold a submodule's files, and not the commit that it is at.
            let folder = format!("{path}/");
            let inside =
                last.range(folder.clone()..).take_while(|(each, _)| entry.is_submodule && each.starts_with(&folder));
            for change in last.get(&path).into_iter().chain(inside.map(|(_, change)| change)) {
                if is_uncommitted(&entry, change)? {
                    paths.push(path);
                    break;
                }
            }
        }
        Ok(paths)
    }
}
