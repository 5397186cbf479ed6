//! What a worktree starts from.

use std::path::PathBuf;

use respool_checkpoints::branch_of;

use super::Worktrees;
use crate::folders::Git;
use crate::model::*;

const MOST_BRANCHES: &str = "--count=500";

pub struct Start {
    pub commit: String,
    /// The branch that it is of.
    pub base: Option<String>,
    pub is_remote: bool,
    /// Why it is not the commit that was wanted.
    pub note: Option<String>,
}

impl Worktrees {
    pub fn bases(&self, FolderParams { folder }: FolderParams, cancel: &Cancel) -> Result<WorktreeBases> {
        let folder = self.folders.resolve(&folder)?;
        let git = Git::new(&folder, cancel);
        let current = match top_of(git).and_then(|_| start(git, &Base::Head)) {
            Ok(head) => head.base,
            Err(error) if error.data.code == ErrorCode::Stopped => return Err(error),
            Err(error) => return Ok(WorktreeBases { problem: Some(error.message), ..WorktreeBases::default() }),
        };
        let format = "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)";
        let listed =
            git.run(["for-each-ref", "--sort=-committerdate", MOST_BRANCHES, format, "refs/heads", "refs/remotes"]);
        let branch = |name: &str| {
            let (kind, name) = name.strip_prefix("refs/")?.split_once('/')?;
            Some(BaseBranch { name: name.into(), remote: kind == "remotes" })
        };
        let status = git.run(["status", "--porcelain", "--untracked-files=normal"]);
        Ok(WorktreeBases {
            problem: None,
            current,
            has_uncommitted: !status.bytes("git could not look over the folder")?.is_empty(),
            branches: listed.text("git could not list the branches")?.lines().filter_map(branch).collect(),
        })
    }
}

pub fn top_of(git: Git) -> Result<PathBuf> {
    git.top("a worktree needs a git repository, which `git init` and a first commit make. Git says")
}

pub fn start(git: Git, base: &Base) -> Result<Start> {
    let at =
        |commit, base: Option<&str>, is_remote| Start { commit, base: base.map(String::from), is_remote, note: None };
    let mut note = None;
    match base {
        Base::Head | Base::Uncommitted => {}
        Base::Branch(name) => {
            for (kind, is_remote) in [("heads", false), ("remotes", true)] {
                let found = git.run(["show-ref", "--verify", "--hash", &format!("refs/{kind}/{name}")]).answer()?;
                if let Some(commit) = found {
                    return Ok(at(commit, Some(name), is_remote));
                }
            }
            return Err(ApiError::new(
                ErrorCode::NotFound,
                format!("there is no branch named {name}; fetch it, or pick another"),
            ));
        }
        Base::Then(head) => {
            let then = head.rsplit_once(" at ").map(|(_, commit)| git.commit_of(&format!("{commit}^{{commit}}")));
            if let Some(commit) = then.transpose()?.flatten() {
                return Ok(at(commit, branch_of(head), false));
            }
            note = Some(format!(
                "At that turn git was on {head}, but no commit can be found for it now. The worktree starts at today's HEAD, so later commits show as changes."
            ));
        }
    }
    let unborn = || ApiError::new(ErrorCode::GitFailed, "a worktree needs a commit to start from; make one first");
    Ok(Start { note, ..at(git.commit_of("HEAD")?.ok_or_else(unborn)?, git.branch()?.as_deref(), false) })
}
