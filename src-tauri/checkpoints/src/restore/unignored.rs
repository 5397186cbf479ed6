//! Finds the ignored paths that a restore leaves in the folder while it takes their rules away.

use bstr::BString;

use super::target::{list, restored_ignore_file};
use crate::diff::Change;
use crate::error::Result;
use crate::format::{self, Entry, SkipReason};
use crate::id::CheckpointId;
use crate::ignore::{GIT, IGNORE_FILE, Rules, Verdict};
use crate::objects::Reader;
use crate::parallel::in_parallel;
use crate::path;
use crate::store::Store;
use crate::sys::{self, Dir, Type};

pub struct Unignored<'a> {
    pub store: &'a Store,
    pub root: &'a Dir,
    pub reader: &'a Reader<'a>,
}

impl Unignored<'_> {
    /// `changes` lead from `present` to `target`.
    pub fn find(&self, present: CheckpointId, target: CheckpointId, changes: &[Change]) -> Result<Vec<BString>> {
        if self.store.only.is_some() || changes.iter().all(|change| path::split(&change.path).1 != IGNORE_FILE) {
            return Ok(Vec::new());
        }
        let top = |id| format::read_root(self.reader, id).map(|root| root.entry());
        let rules = Rules::around(&self.store.folder, &self.store.repositories, b"", self.reader.cancel)?;
        in_parallel(|| self.find_inside(b"", top(present)?, Some(top(target)?), rules))
    }

    fn find_inside(
        &self,
        path: &[u8],
        present: Entry,
        target: Option<Entry>,
        mut rules: Rules,
    ) -> Result<Vec<BString>> {
        let Self { store, root, reader } = *self;
        let (now, then) = (list(reader, path, Some(present))?, list(reader, path, target)?);
        if now.contains_key(GIT) {
            rules.add_repository(path, store.repositories.at(&store.folder.join(sys::as_path(path)), reader.cancel)?);
        }
        let [from, to] = [&now, &then].map(|listing| listing.get(IGNORE_FILE).copied());
        rules.add_ignore_file(path, restored_ignore_file(root, reader, path, from, to)?);
        let mut found = Vec::new();
        for (name, &entry) in &now {
            let (inner, target) = (path::join(path, name), then.get(name).copied());
            let is_included = |is_folder| rules.judge(path, name, is_folder) == Verdict::Included;
            match entry {
                // No checkpoint has its type, which a rule can depend on.
                Entry::Skipped(SkipReason::Ignored) => {
                    let stat = root.descend(path).and_then(|dir| dir.stat(name));
                    found
                        .extend(stat.is_ok_and(|stat| is_included(stat.stamp.kind() == Type::Folder)).then_some(inner));
                }
                // A folder without notes has nothing skipped below it.
                Entry::Folder { tree, .. } if tree.notes.is_some() && is_included(true) => {
                    // One that the target skips stays as it is, its ignore files too.
                    let target = if let Some(Entry::Skipped(_)) = target { Some(entry) } else { target };
                    found.extend(self.find_inside(&inner, entry, target, rules.clone())?);
                }
                _ => {}
            }
        }
        Ok(found)
    }
}
