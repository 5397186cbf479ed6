//! What the user's git says of a repository. Nothing here writes to it, not even to refresh its index.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use bstr::{BString, ByteSlice};
use respool_checkpoints::os::as_path;
use respool_checkpoints::{Content, Lines, is_binary};

use super::entry::{Entry, FAILED, SUBMODULE_MODE, Stored};
use crate::folders::{Git, records};
use crate::history::Version;
use crate::model::Result;

const DIRTY_SUBMODULE: &str = "this submodule has changes of its own; commit those inside it";
const NOT_CHECKED_OUT: &str = "the branch changes it, but it is outside the sparse checkout";
const INNER_REPOSITORY: &str = "it is a repository of its own; add it with `git submodule add`, or ignore it";

/// Paths are from the top.
#[derive(Default)]
pub struct Status {
    /// By path. Some may be as in HEAD in the folder, which [`count`] tells.
    pub entries: Vec<Entry>,
    /// Each with the reason.
    pub left_out: Vec<(BString, &'static str)>,
}

/// Of what is at or under `within`, or with none of everything. `git` is at the top. With a `base`, the old versions are
/// that commit's, and what differs between it and HEAD is listed too.
pub fn read(git: Git, within: &[u8], base: Option<&str>) -> Result<Status> {
    let narrowed = |arguments: &[&str]| {
        let mut command = git.run(["--literal-pathspecs"].iter().chain(arguments).chain(&["--"]));
        command.command.args((!within.is_empty()).then(|| as_path(within)));
        command.bytes(FAILED)
    };
    let status = narrowed(&["status", "--porcelain=v2", "-z", "-uall", "--no-renames"])?;
    let (mut entries, mut left_out) = (BTreeMap::new(), Vec::new());
    let blank = |path: &[u8]| Entry {
        path: path.into(),
        old: None,
        staged: None,
        unmerged: None,
        tracked: true,
        exists: false,
        is_submodule: false,
        absolute: git.folder.join(as_path(path)),
    };
    for record in records(&status) {
        let count = match record[0] {
            b'1' => 9,
            b'u' => 11,
            b'?' => 2,
            _ => continue,
        };
        let fields: Vec<_> = record.splitn_str(count, " ").collect();
        let Some(&path) = fields.last().filter(|_| fields.len() == count) else { continue };
        if let Some(inner) = path.strip_suffix(b"/") {
            left_out.push((inner.into(), INNER_REPOSITORY));
            continue;
        }
        // If it is out of the index and not ignored, it has a second record, as untracked.
        let entry = entries.entry(BString::from(path)).or_insert_with(|| blank(path));
        match fields[..] {
            [_, states, inside, old_mode, mode, _, old_id, id, _] => {
                entry.old = Stored::of(old_mode, old_id);
                entry.staged = (!states.starts_with(b".")).then(|| Stored::of(mode, id));
                entry.is_submodule = inside.starts_with(b"S");
                entry.exists = !states.contains(&b'D') && is_there(entry);
                left_out.extend(inside.iter().any(|flag| b"MU".contains(flag)).then(|| (path.into(), DIRTY_SUBMODULE)));
            }
            // HEAD's side is the second of three.
            [_, states, inside, _, old_mode, _, _, _, old_id, _, _] => {
                (entry.old, entry.unmerged) = (Stored::of(old_mode, old_id), states.try_into().ok());
                entry.is_submodule = inside.starts_with(b"S");
                entry.exists = is_there(entry);
            }
            _ => (entry.tracked, entry.exists) = (false, is_there(entry)),
        }
    }
    if let Some(base) = base {
        let committed = narrowed(&["diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", base, "HEAD"])?;
        let mut records = records(&committed);
        while let (Some(sides), Some(path)) = (records.next(), records.next()) {
            let [old_mode, mode, old_id, id, _] = sides[1..].split_str(" ").collect::<Vec<_>>()[..] else { continue };
            let now = Stored::of(mode, id);
            let unchanged = Entry {
                is_submodule: now.as_ref().is_some_and(|now| now.mode == SUBMODULE_MODE),
                exists: now.is_some(),
                ..blank(path)
            };
            if unchanged.exists && !entries.contains_key(path.as_bstr()) && !is_there(&unchanged) {
                left_out.push((path.into(), NOT_CHECKED_OUT));
                continue;
            }
            let entry = entries.entry(path.into()).or_insert(unchanged);
            entry.old = Stored::of(old_mode, old_id);
        }
    }
    Ok(Status { entries: entries.into_values().collect(), left_out })
}

fn is_there(entry: &Entry) -> bool {
    entry
        .absolute
        .symlink_metadata()
        .is_ok_and(|found| found.is_file() || found.is_symlink() || (entry.is_submodule && found.is_dir()))
}

/// Those whose version in the folder differs from their old one, with the lines, or `None` for one that is no text.
///
/// Git compares them with an index that has just their old versions, so what is staged plays no part.
pub fn count(git: Git, entries: &[Entry], scratch: &Path) -> Result<HashMap<BString, Option<Lines>>> {
    let (mut known, mut counted) = (Vec::new(), HashMap::new());
    for entry in entries {
        // One that is ignored and out of the index counts as deleted, but git would compare it all the same.
        let is_hidden = !entry.exists && entry.has_something_at_its_path();
        match &entry.old {
            Some(_) if is_hidden => drop(counted.insert(entry.path.clone(), whole(entry.before(git, false), true))),
            Some(Stored { mode, id }) => {
                known.extend([format!("{mode:o} {id}\t").as_bytes(), &entry.path, b"\0"].concat())
            }
            None if entry.exists => drop(counted.insert(entry.path.clone(), whole(entry.present(git), false))),
            None => {}
        }
    }
    for path in without_diff(git, counted.keys(), scratch)? {
        counted.insert(path, None);
    }
    if known.is_empty() {
        return Ok(counted);
    }
    let index = scratch.join("old");
    let apart = |arguments: &[&str]| {
        let settings =
            ["core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null", "diff.autoRefreshIndex=true"];
        git.run(settings.iter().flat_map(|setting| ["-c", setting]).chain(arguments.iter().copied())).with_index(&index)
    };
    apart(&["update-index", "-z", "--index-info"]).with_input(&known, scratch)?.bytes(FAILED)?;
    let diff =
        ["diff", "--numstat", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--ignore-submodules=dirty"];
    let read = |record: &[u8]| {
        let [added, removed, path] = record.splitn_str(3, "\t").collect::<Vec<_>>()[..] else { return None };
        let number = |field: &[u8]| field.to_str().ok()?.parse().ok();
        Some((path.into(), number(added).zip(number(removed)).map(|(added, removed)| Lines { added, removed })))
    };
    counted.extend(records(&apart(&diff).bytes(FAILED)?).filter_map(read));
    Ok(counted)
}

/// The lines of a file that is new or deleted as a whole.
fn whole(version: Result<Option<Version>>, is_deleted: bool) -> Option<Lines> {
    let Content::Whole(content) = version.ok()??.content else { return None };
    let lines = content.lines().count() as u32;
    (!is_binary(&content)).then_some(if is_deleted {
        Lines { added: 0, removed: lines }
    } else {
        Lines { added: lines, removed: 0 }
    })
}

/// Those that the repository's attributes call binary.
fn without_diff<'a>(git: Git, paths: impl Iterator<Item = &'a BString>, scratch: &Path) -> Result<HashSet<BString>> {
    let list: Vec<u8> = paths.flat_map(|path| [&path[..], b"\0"].concat()).collect();
    if list.is_empty() {
        return Ok(HashSet::new());
    }
    let answers = git.run(["check-attr", "-z", "--stdin", "diff"]).with_input(&list, scratch)?.bytes(FAILED)?;
    let answers: Vec<_> = answers.split_str("\0").collect();
    Ok(answers.chunks_exact(3).filter(|answer| answer[2] == b"unset").map(|answer| answer[0].into()).collect())
}
