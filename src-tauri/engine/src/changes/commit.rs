//! Commits some files with the user's git, so that their hooks, identity and signing all apply.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::entry::Entry;
use crate::folders::git::unwritten;
use crate::folders::{Git, GitCommand, records};
use crate::model::{ApiError, Cancel, Committed, ErrorCode, Result};

pub const REFUSED: &str = "nothing was committed";
const BEHIND: &str = "the commit is made, but git's index is behind it, which `git reset` on its files puts right";

pub struct Commit<'a> {
    pub ticked: Vec<&'a Entry>,
    /// The other files that git tells of, in the whole repository.
    pub others: Vec<&'a Entry>,
    pub message: &'a str,
    /// Whether all that is staged goes in too, as when it concludes a merge.
    pub is_whole: bool,
    /// The commit whose author it keeps.
    pub in_place_of: Option<&'a str>,
}

/// It works on a copy of the index, so that a refused commit leaves what is staged as it was. `git` is at the top.
pub fn commit(
    git: Git,
    Commit { ticked, others, message, is_whole, in_place_of }: &Commit,
    scratch: &Path,
) -> Result<Committed> {
    let [index, text, list] = ["index", "message", "paths"].map(|name| scratch.join(name));
    let real_index = git.folder.join(git.run(["rev-parse", "--git-path", "index"]).text(REFUSED)?);
    copy_index(&real_index, &index).and_then(|()| fs::write(&text, message)).map_err(unwritten)?;
    let paths =
        |which: fn(&Entry) -> bool| ticked.iter().filter(|file| which(file)).map(|file| &file.path).collect::<Vec<_>>();
    let (head, present, removed) = (git.commit_of("HEAD")?, paths(|file| file.exists), paths(|file| !file.exists));
    let mut commit = git.run(["commit", "--cleanup=whitespace", "--file"]).with_index(&index);
    commit.command.arg(&text);
    if let Some(original) = in_place_of {
        let author = git.run([
            "log",
            "--max-count=1",
            "--no-show-signature",
            "--date=raw",
            "--format=--author=%an <%ae>%n--date=%ad",
            original,
            "--",
        ]);
        commit.command.args(author.answer()?.iter().flat_map(|author| author.lines()));
    }
    // `--only` goes by the disk, and so would put back a file that is to be untracked. Nor does it take a conflict.
    let needs_own_index = ticked.iter().any(|file| !file.exists && file.has_something_at_its_path())
        || ticked.iter().chain(others).any(|file| file.unmerged.is_some());
    if *is_whole || needs_own_index {
        if !is_whole {
            let reset: &[&str] =
                if head.is_some() { &["read-tree", "--reset", "HEAD"] } else { &["read-tree", "--empty"] };
            git.run(reset).with_index(&index).bytes(REFUSED)?;
        }
        // Removals go first, so that a name is free for whatever takes its place.
        update_index(git, "--force-remove", &removed, &index, scratch)?.bytes(REFUSED)?;
        update_index(git, "--add", &present, &index, scratch)?.bytes(REFUSED)?;
        // On top of a newer commit, this index would take that commit back.
        if git.commit_of("HEAD")? != head {
            let message = format!("{REFUSED}, because another commit came first; commit again");
            return Err(ApiError::new(ErrorCode::GitFailed, message));
        }
    } else {
        let new = paths(|file| file.exists && !file.tracked);
        if !new.is_empty() {
            with_paths(git.run(["add", "--intent-to-add"]).with_index(&index), &new, &list)?.bytes(REFUSED)?;
        }
        commit.command.arg("--only");
        commit = with_paths(commit, &paths(|_| true), &list)?;
    }
    let committed = commit.bytes(REFUSED);

    // From here on a stop is too late. One during the last hook finds the commit made.
    let never = Cancel::new();
    let git = Git::new(git.folder, &never);
    if let Err(refusal) = committed
        && (refusal.data.code != ErrorCode::Stopped || git.commit_of("HEAD")? == head)
    {
        return Err(refusal);
    }
    let changed = changed_by_head(git)?;
    let staged: HashSet<_> =
        others.iter().filter(|file| file.staged.is_some() || file.unmerged.is_some()).map(|file| &file.path).collect();
    // A hook can have added more. What the user has staged of such a file stays.
    let (gone, kept): (Vec<_>, Vec<_>) =
        changed.iter().filter(|(path, _)| *is_whole || !staged.contains(path)).partition(|(_, is_gone)| *is_gone);
    let names = |files: &[&(BString, bool)]| files.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>();
    let (gone, kept) = (names(&gone), names(&kept));
    // By their exact names, since a pathspec would also match what is staged in a folder that took a file's place.
    update_index(git, "--force-remove", &[removed, gone.iter().collect()].concat(), &real_index, scratch)?
        .bytes(BEHIND)?;
    let present = [present, kept.iter().collect()].concat();
    if !present.is_empty() {
        with_paths(git.run(["reset", "--quiet"]).with_index(&real_index), &present, &list)?.bytes(BEHIND)?;
    }
    let staged_before =
        others.iter().filter(|file| staged.contains(&file.path) || (file.tracked && file.old.is_none()));
    let known = staged_before.map(|file| &file.path).chain(changed.iter().map(|(path, _)| path)).collect();
    let later = staged_by_hook(git, &index, &known)?;
    if !later.is_empty() {
        git.run(["update-index", "-z", "--index-info"])
            .with_index(&real_index)
            .with_input(&later, scratch)?
            .bytes(BEHIND)?;
    }
    let commit = git.run(["rev-parse", "--short", "HEAD"]).text("could not read the new commit")?;
    Ok(Committed { commit, files: changed.len() as u32 })
}

/// What a post-commit hook has staged in the copy of the index, as `update-index` takes it.
fn staged_by_hook(git: Git, index: &Path, known: &HashSet<&BString>) -> Result<Vec<u8>> {
    let staged = git
        .run(["diff-index", "--cached", "-z", "--no-renames", "--no-abbrev", "HEAD", "--"])
        .with_index(index)
        .bytes(BEHIND)?;
    let entry = |pair: &[&[u8]]| {
        let [_, mode, _, id, _] = pair[0].split_str(" ").collect::<Vec<_>>()[..] else { return None };
        (!known.contains(&BString::from(pair[1]))).then(|| [mode, b" ", id, b"\t", pair[1], b"\0"].concat())
    };
    Ok(records(&staged).collect::<Vec<_>>().chunks_exact(2).filter_map(entry).flatten().collect())
}

/// What HEAD changes against its first parent, each with whether it is deleted.
fn changed_by_head(git: Git) -> Result<Vec<(BString, bool)>> {
    let parent = git.commit_of("HEAD^")?;
    let commits = [parent.as_deref().unwrap_or("--root"), "HEAD"];
    let list = ["diff-tree", "-r", "-z", "--no-commit-id", "--no-renames", "--name-status", "--ignore-submodules=none"];
    let changes = git.run(list.into_iter().chain(commits)).bytes(BEHIND)?;
    Ok(records(&changes).collect::<Vec<_>>().chunks_exact(2).map(|pair| (pair[1].into(), pair[0] == b"D")).collect())
}

fn update_index<'a>(
    git: Git<'a>,
    action: &str,
    paths: &[&BString],
    index: &Path,
    scratch: &Path,
) -> Result<GitCommand<'a>> {
    let paths: Vec<u8> = paths.iter().flat_map(|path| [&path[..], b"\0"].concat()).collect();
    git.run(["update-index", action, "--replace", "-z", "--stdin"]).with_index(index).with_input(&paths, scratch)
}

/// Literal one by one, and not by git's flag, which hooks would inherit. `list` is a file to write them to.
pub fn with_paths<'a>(mut git: GitCommand<'a>, paths: &[&BString], list: &Path) -> Result<GitCommand<'a>> {
    let pathspecs: Vec<u8> = paths.iter().flat_map(|path| [b":(literal)", &path[..], b"\0"].concat()).collect();
    fs::write(list, pathspecs).map_err(unwritten)?;
    git.command.args(["--pathspec-file-nul", "--pathspec-from-file"]).arg(list);
    Ok(git)
}

/// With its time, by which git knows the entries that it cannot trust. A new repository has none.
fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    let modified = from.metadata()?.modified()?;
    fs::copy(from, to)?;
    File::options().write(true).open(to)?.set_modified(modified)
}
