//! Shared by the features that use git: a repository's state, and running git's long commands in it.

mod askpass;
pub mod remotes;
mod steps;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::askpass::{ask_for_git, is_gits_askpass};
pub use self::steps::{GitSteps, RunningStep};
use crate::folders::{Git, records};
use crate::model::{GitOperation, Result};

/// Where a folder is in its repository, and what is under way there.
pub struct Repository {
    pub top: PathBuf,
    /// From the top to the folder. Empty, or with a slash at its end.
    pub prefix: Vec<u8>,
    /// That of this working tree.
    directory: PathBuf,
}

impl Repository {
    /// `failed` says what cannot be done if there is none.
    pub fn of(git: Git, failed: &str) -> Result<Self> {
        // A line each, and one at a time, since a name can hold a line's end.
        let ask = |what| git.run(["rev-parse", what]).bytes(failed).map(|mut line| (line.pop(), line).1);
        let (prefix, directory) = (ask("--show-prefix")?, ask("--absolute-git-dir")?);
        let depth = prefix.iter().filter(|&&byte| byte == b'/').count();
        let top = git.folder.ancestors().nth(depth).unwrap_or(git.folder).into();
        Ok(Self { top, prefix, directory: respool_checkpoints::os::as_path(&directory).into() })
    }

    pub fn operation(&self) -> Option<GitOperation> {
        let signs = [
            ("rebase-merge", GitOperation::Rebase),
            ("rebase-apply/applying", GitOperation::Am),
            ("rebase-apply", GitOperation::Rebase),
            ("MERGE_HEAD", GitOperation::Merge),
            ("CHERRY_PICK_HEAD", GitOperation::CherryPick),
            ("REVERT_HEAD", GitOperation::Revert),
        ];
        // Between two commits of a series.
        let in_a_series = || {
            let left = fs::read(self.directory.join("sequencer/todo")).ok()?;
            Some(if left.starts_with(b"revert") { GitOperation::Revert } else { GitOperation::CherryPick })
        };
        signs.into_iter().find(|(name, _)| self.has(name)).map(|(_, operation)| operation).or_else(in_a_series)
    }

    /// What a commit would conclude. It must then take all that is staged. In a rebase, that is the commit in conflict.
    pub fn concluding(&self) -> Option<GitOperation> {
        let is_at_a_commit =
            ["MERGE_MSG", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].iter().any(|name| self.has(name));
        self.operation().filter(|operation| is_at_a_commit && *operation != GitOperation::Am)
    }

    /// Whether the operation is still under way after the commit that it has stopped at.
    pub fn goes_on(&self) -> bool {
        // A series lists that commit first.
        let left = fs::read_to_string(self.directory.join("sequencer/todo")).unwrap_or_default();
        self.operation() == Some(GitOperation::Rebase) || left.lines().count() > 1
    }

    fn has(&self, name: &str) -> bool {
        self.directory.join(name).exists()
    }

    /// Without its comments.
    pub fn prepared_message(&self, git: Git) -> Result<String> {
        let Ok(file) = fs::File::open(self.directory.join("MERGE_MSG")) else { return Ok(String::new()) };
        let mut strip = git.run(["stripspace", "--strip-comments"]);
        strip.command.stdin(file);
        strip.text("git could not read the merge's message")
    }

    /// From the thread's folder, so those outside it begin with `../`.
    pub fn conflicts(&self, git: Git) -> Result<Vec<String>> {
        let unmerged = git
            .at(&self.top)
            .run(["ls-files", "-z", "--unmerged", "--full-name"])
            .bytes("git could not list the conflicts")?;
        let mut paths: Vec<_> =
            records(&unmerged).filter_map(|record| record.splitn(2, |&byte| byte == b'\t').nth(1)).collect();
        paths.dedup();
        Ok(paths.into_iter().map(|path| self.shown(path)).collect())
    }

    /// A path from the top, as seen from the thread's folder.
    pub fn shown(&self, path: &[u8]) -> String {
        let up = "../".repeat(Path::new(&*String::from_utf8_lossy(&self.prefix)).iter().count());
        path.strip_prefix(&self.prefix[..])
            .map_or_else(|| up + &String::from_utf8_lossy(path), |inside| String::from_utf8_lossy(inside).into())
    }
}
