//! What a worktree starts from, and the name of its branch.

use std::path::PathBuf;

use respool_checkpoints::branch_of;

use super::{Worktrees, of};
use crate::db;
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

    /// Renames the branch that the worktree is on, which need not be the one that it was made with.
    pub fn rename_branch(
        &self,
        BranchRenameParams { thread_id, name }: BranchRenameParams,
        cancel: &Cancel,
    ) -> Result<Empty> {
        let thread = self.db.thread(&thread_id)?;
        let (mut worktree, git, name) = (of(&thread)?, Git::new(&thread.folder, cancel), name.trim());
        self.folders.check(&thread.folder)?;
        let old = current_branch(git)?
            .ok_or_else(|| ApiError::invalid("the worktree is on no branch; switch to one first"))?;
        if old != name {
            check_new(git, name)?;
            git.run(["branch", "--move", "--", &old, name]).bytes("git could not rename the branch")?;
        }
        if old == worktree.branch || git.commit_of(&format!("refs/heads/{}", worktree.branch))?.is_none() {
            (worktree.name, worktree.branch) = (Some(worktree.git_name().into()), name.into());
        }
        let head = respool_checkpoints::head(thread.folder.as_ref());
        self.db.write(|tx| {
            db::folders::set_worktree(tx, &thread.folder, Some(&worktree))?;
            let others = db::threads::neighbours(tx, &thread.id, &worktree.root)?;
            for inside in others
                .iter()
                .chain([&thread])
                .filter(|any| std::path::Path::new(&any.folder).starts_with(&worktree.root))
            {
                db::threads::set_branch(tx, &inside.id, head.as_deref())?;
                tx.changed([&inside.id]);
            }
            Ok(Empty {})
        })
    }
}

pub fn top_of(git: Git) -> Result<PathBuf> {
    Ok(git.run(["rev-parse", "--show-toplevel"]).text("a worktree needs a git repository")?.into())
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
                "Git stood on {head} at that turn, which is not a commit to start from now. The worktree starts at today's HEAD, so later commits show as changes."
            ));
        }
    }
    let unborn = || ApiError::new(ErrorCode::GitFailed, "a worktree needs a commit to start from; make one first");
    Ok(Start { note, ..at(git.commit_of("HEAD")?.ok_or_else(unborn)?, current_branch(git)?.as_deref(), false) })
}

pub fn check_new(git: Git, name: &str) -> Result<()> {
    let is_fit = !name.starts_with('-') && name != "HEAD" && name != "@" && !name.contains('\0');
    if !is_fit || git.run(["check-ref-format", &format!("refs/heads/{name}")]).answer()?.is_none() {
        return Err(ApiError::invalid(format!(
            "git does not take {name:?} as a branch's name; use letters, digits, dashes and slashes, with no spaces"
        )));
    }
    match git.commit_of(&format!("refs/heads/{name}"))? {
        Some(_) => Err(ApiError::invalid(format!("there is a branch named {name} already; pick another name"))),
        None => Ok(()),
    }
}

fn current_branch(git: Git) -> Result<Option<String>> {
    Ok(git.run(["branch", "--show-current"]).answer()?.filter(|name| !name.is_empty()))
}
