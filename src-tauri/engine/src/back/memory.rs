//! Taking back what cut turns wrote to an agent's memory files, which lie outside the folder and which its other
//! sessions write to as well.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::background::{Background, Sparing};
use super::plan::{Operation, decide};
use super::restorer::{FileMove, Intent};
use super::target::Target;
use super::{Asker, Back, Mode};
use crate::db::backups::FileBackup;
use crate::db::{self, ThreadRow};
use crate::model::*;
use crate::turns::read_whole;

/// What some turns wrote to one file.
#[derive(Clone, Debug)]
pub struct Written {
    pub file: MemoryFile,
    backups: Vec<i64>,
    /// From the file as it is to the file without those writes.
    reversal: FileBackup,
}

impl Back {
    /// By the thread's last `turns`. A file that no longer holds any of it is left out.
    pub(super) fn memory_written(&self, thread: &ThreadRow, turns: u32) -> Result<Vec<Written>> {
        let mut files = BTreeMap::<String, Vec<FileBackup>>::new();
        for backup in self.db.read(|db| db::backups::to_memory(db, thread.tip.as_ref(), turns))? {
            files.entry(backup.path.clone()).or_default().push(backup);
        }
        let most_bytes = self.db.settings()?.max_file_bytes();
        let written = |(path, backups): (String, Vec<FileBackup>)| {
            let now = read_whole(Path::new(&path), most_bytes).ok();
            let without = now.clone().and_then(|now| backups.iter().try_fold(now, reverse));
            let file = MemoryFile { path, collides: without.is_none() };
            let is_held = file.collides || without != now;
            let reversal = FileBackup { before: without.flatten(), after: now.flatten(), ..backups.first()?.clone() };
            is_held.then(|| Written { file, backups: backups.iter().map(|backup| backup.id).collect(), reversal })
        };
        Ok(files.into_iter().filter_map(written).collect())
    }

    /// For a rewind that has been made, so what goes wrong here is only a warning.
    pub(super) fn take_back_memory(&self, thread: &ThreadId, written: &[Written]) -> Vec<Warning> {
        let failure = |written: &Written| {
            let error = self.take_back(thread, written).err()?;
            let message = format!(
                "the rewind was made, but {} still holds what the later turns wrote: {error}",
                written.file.path
            );
            Some(Warning::new(ErrorCode::RestoreBlocked, message))
        };
        written.iter().filter(|written| !written.file.collides).filter_map(failure).collect()
    }

    fn take_back(&self, thread: &ThreadId, Written { file, backups, reversal }: &Written) -> Result<()> {
        let mut planned = self.plan(Mode::Apply, None, &Cancel::new(), || {
            let thread = self.db.thread(thread)?;
            let ((), permit) = decide(
                Operation::UndoEdit,
                &self.facts(&thread, Asker::User, &file.path, None, &Sparing::None)?,
                Ok(()),
            )?;
            self.make_way_for(&thread, reversal, &file.path)?;
            let target = Target::Backup { backup: reversal.clone(), name: file.path.clone() };
            let label = format!("Before taking back what was written to {}", file.path);
            let files = permit.map(|permit| FileMove {
                ends_background_work: false,
                ..FileMove::new(permit, &file.path, target, label)
            });
            Ok(Intent { thread, subject: String::new(), files, background: Background::default(), details: () })
        })?;
        self.carry_out(&mut planned, |tx, _, _| {
            Ok(backups.iter().try_for_each(|&id| db::backups::mark_undone(tx, id))?)
        })
    }
}

/// The file as it is `now`, without that write. The outer `None` is a collision, and the inner one no file.
fn reverse(now: Option<Vec<u8>>, FileBackup { before, after, undone, .. }: &FileBackup) -> Option<Option<Vec<u8>>> {
    if now == *after || now == *before {
        return Some(before.clone());
    }
    let Some(now) = now else { return Some(None) };
    // One that was taken back counts only if it has returned, as by the Time Machine.
    if *undone && !holds_added_lines(&now, before.as_deref().unwrap_or_default(), after.as_deref().unwrap_or_default())
    {
        return Some(Some(now));
    }
    let merged = reverse_lines(&now, after.as_deref()?, before.as_deref().unwrap_or_default())?;
    Some(Some(merged).filter(|merged| !merged.is_empty() || before.is_some()))
}

fn holds_added_lines(now: &[u8], before: &[u8], after: &[u8]) -> bool {
    let [now, before, after] = [now, before, after]
        .map(|text| text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect::<HashSet<_>>());
    let added = &after - &before;
    added.iter().any(|line| !line.is_empty()) && added.is_subset(&now)
}

/// Unlike in git's merge, changes that merely touch do not collide, since sessions add to the end of the same list.
fn reverse_lines(now: &[u8], after: &[u8], before: &[u8]) -> Option<Vec<u8>> {
    let [now, after, before] =
        [now, after, before].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    // A last line gets its ending when another is added.
    let [bare_now, bare_after, bare_before] =
        [&now, &after, &before].map(|lines| lines.iter().map(|line| line.trim_ascii_end()).collect::<Vec<_>>());
    // For each line that the write left: where it is now, and whether it is still there, gone, or something else.
    let mut fates = Vec::new();
    for (tag, old, new) in
        capture_diff_slices(Algorithm::Myers, &bare_after, &bare_now).iter().map(|change| change.as_tag_tuple())
    {
        fates.extend((0..old.len()).map(|line| (new.start + if tag == DiffTag::Equal { line } else { 0 }, tag)));
    }
    let (mut dropped, mut returned) = (vec![false; now.len()], BTreeMap::<usize, Vec<&[u8]>>::new());
    for (tag, written, replaced) in
        capture_diff_slices(Algorithm::Myers, &bare_after, &bare_before).iter().map(|change| change.as_tag_tuple())
    {
        if tag == DiffTag::Equal {
            continue;
        }
        for &(place, fate) in &fates[written.clone()] {
            match fate {
                DiffTag::Equal => dropped[place] = true,
                DiffTag::Delete if replaced.is_empty() => {}
                _ => return None,
            }
        }
        let after_the_last = || fates.last().map_or(0, |&(place, fate)| place + usize::from(fate == DiffTag::Equal));
        returned
            .entry(fates.get(written.start).map_or_else(after_the_last, |&(place, _)| place))
            .or_default()
            .extend(&before[replaced]);
    }
    let mut merged = Vec::new();
    let kept = now.iter().zip(dropped).map(|(line, is_dropped)| (!is_dropped).then_some(line));
    for (place, kept) in kept.chain([None]).enumerate() {
        for line in returned.get(&place).into_iter().flatten().chain(kept) {
            merged.extend(merged.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
            merged.extend(*line);
        }
    }
    Some(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_writes_own_lines_go_back() {
        for (before, after, now, expected) in [
            ("a\n", "a\ncut\n", "a\ncut\nother\n", Some("a\nother\n")),
            ("", "cut", "cut\nother", Some("other")),
            ("a\r\nb\r\n", "a\r\ncut\r\n", "other\r\na\r\ncut\r\nmore\r\n", Some("other\r\na\r\nb\r\nmore\r\n")),
            ("a\nb", "a\n", "a\nother\n", Some("a\nb\nother\n")),
            ("a\n", "a\ncut\n", "other\na\n", Some("other\na\n")),
            ("a\n", "a\ncut\n", "a\ncut, reworded\n", None),
        ] {
            let merged = reverse_lines(now.as_bytes(), after.as_bytes(), before.as_bytes());
            assert_eq!(merged.map(|merged| String::from_utf8(merged).unwrap()).as_deref(), expected, "{now:?}");
        }
    }
}
