//! Discards a file's change, or some hunks of it, from any diff. Edits that were made since stay, or the call is refused.

use bstr::{BString, ByteSlice};
use respool_checkpoints::{Change, Content, Edit, Replay};

use super::background::{Background, Sparing};
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::changes::Listing;
use crate::db::ThreadRow;
use crate::folders::Git;
use crate::folders::git::unwritten;
use crate::history::{Version, as_edit, versions_in};
use crate::model::*;

impl Back {
    pub fn discard(&self, params: DiscardParams, cancel: &Cancel) -> Result<Discarded> {
        let (thread, path) = (self.db.thread(&params.thread_id)?, &params.path);
        self.folders.check(&thread.folder)?;
        let target = self.discarding(&thread, &params, cancel)?;
        let label = format!(
            "Before discarding {}{path}",
            if params.hunks.is_some() { "a change in " } else { "the changes to " }
        );
        let planned = self.plan(Mode::Apply, None, cancel, || {
            let thread = self.db.thread(&thread.id)?;
            let facts = self.facts(&thread, Asker::User, &thread.folder, None, &Sparing::ALL)?;
            let ((), permit) = decide(Operation::UndoEdit, &facts, Ok(()))?;
            let files = permit.map(|permit| FileMove {
                ends_background_work: false,
                ..FileMove::new(permit, &thread.folder, target.clone(), &label)
            });
            Ok(Intent { thread, subject: String::new(), files, background: Background::default(), details: () })
        });
        let mut planned = planned.map_err(|error| match error.data.code {
            ErrorCode::Conflict => ApiError {
                message: format!("those lines of {path} have been changed again since; discard the later change first"),
                ..error
            },
            _ => error,
        })?;
        if let Some(SkippedPath { reason, .. }) =
            planned.plan.skipped.iter().find(|skipped| std::path::Path::new(path).starts_with(&skipped.path))
        {
            return Err(Refusal::RestoreBlocked(format!(
                "the file {path} cannot be saved first ({reason}); change it by hand"
            ))
            .into());
        }
        let saved = std::cell::Cell::new(None);
        self.carry_out(&mut planned, |_, _, entry| {
            saved.set(entry);
            Ok(())
        })?;
        Ok(Discarded {
            undo: saved.get().map(|entry| Redo { state_id: StateId::of(entry), paths: Some(vec![path.clone()]) }),
        })
    }

    fn discarding(&self, thread: &ThreadRow, params: &DiscardParams, cancel: &Cancel) -> Result<Target> {
        let check = |old: &Option<Version>, new: &Option<Version>| {
            let diff = FileDiff::between(old.clone(), new.clone());
            let is_known = params.hunks.iter().flatten().all(|hunk| diff.hunks.contains(hunk));
            let message = format!(
                "the file {} has changed since its diff was read, so nothing was discarded; look at it again",
                params.path
            );
            let is_current = is_known && params.version.as_ref().is_none_or(|version| *version == diff.version);
            is_current.then_some(()).ok_or_else(|| ApiError::new(ErrorCode::StalePreview, message))
        };
        let (path, old, new): (BString, _, _) = if let Some(span) = &params.span {
            if span.folder != thread.folder {
                return Err(ApiError::invalid("that diff is of another folder; discard it from a thread there"));
            }
            let (Change { path, from, to }, [old, new]) = versions_in(&self.folders, span, &params.path)?;
            check(&old, &new)?;
            if params.hunks.is_none() {
                let mut replay = Replay::default();
                replay.add([Change { path, from: to, to: from }]);
                return Ok(Target::Merge(replay));
            }
            (path, old, new)
        } else {
            let listing = Listing::place(thread, params.against.unwrap_or_default(), cancel)?;
            let (entry, git) = (listing.find(&params.path, cancel)?, Git::new(&listing.repository.top, cancel));
            if entry.is_submodule {
                return Err(ApiError::invalid(format!(
                    "the folder {} is a submodule; take it back with `git submodule update`",
                    params.path
                )));
            }
            let [shown, new] = entry.shown(git, self.folders.scratch().map_err(unwritten)?.path())?;
            check(&shown, &new)?;
            if params.hunks.is_some() && entry.is_shown_as_pointer(git)? {
                return Err(ApiError::invalid(format!(
                    "the file {} is kept by Git LFS, so its diff does not show its real content; discard the whole file",
                    params.path
                )));
            }
            let old = if params.hunks.is_some() { shown } else { entry.before(git, true)? };
            (entry.path[listing.repository.prefix.len()..].into(), old, new)
        };
        let to = match (&params.hunks, text_of(&old), text_of(&new)) {
            (Some(hunks), Some(old), Some(new)) => {
                Some(Edit::File { content: without(hunks, old, new), executable: None })
            }
            // A file that is new or deleted has one hunk, which is all of it.
            _ => as_edit(old),
        };
        let to = to.ok_or_else(|| ApiError::bug("a file was too large to discard"))?;
        let from = as_edit(new).map(|new| match (new, &to) {
            // Where the mode is to stay, it must not count as a change.
            (Edit::File { content, .. }, Edit::File { executable: None, .. }) => {
                Edit::File { content, executable: None }
            }
            (new, _) => new,
        });
        Ok(Target::Edit { path, from, to })
    }
}

fn text_of(version: &Option<Version>) -> Option<&[u8]> {
    if let Some(Version { content: Content::Whole(text), mode: Some(_) }) = version { Some(text) } else { None }
}

/// `new` with these hunks as `old` has them.
fn without(hunks: &[Hunk], old: &[u8], new: &[u8]) -> Vec<u8> {
    let (old, mut lines): (Vec<_>, Vec<_>) =
        (old.lines_with_terminator().collect(), new.lines_with_terminator().collect());
    let mut hunks = hunks.to_vec();
    hunks.sort_by_key(|hunk| std::cmp::Reverse(hunk.new_start));
    hunks.dedup();
    for Hunk { old_start, old_end, new_start, new_end } in hunks {
        lines.splice(new_start as usize..new_end as usize, old[old_start as usize..old_end as usize].iter().copied());
    }
    lines.concat()
}
