//! Where a branch is pushed to, and what it is based on. Nothing here uses the network.

use std::fmt;

use crate::folders::Git;
use crate::model::{ApiError, ErrorCode, Result, Worktree};

const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

/// A branch on a remote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Far {
    pub remote: String,
    pub branch: String,
}

impl Far {
    /// The ref that has it as last fetched.
    pub fn tracking(&self) -> String {
        format!("refs/remotes/{self}")
    }

    pub fn is_known(&self, git: Git) -> Result<bool> {
        Ok(git.commit_of(&self.tracking())?.is_some())
    }
}

impl fmt::Display for Far {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.remote, self.branch)
    }
}

pub struct Remotes<'a> {
    git: Git<'a>,
    names: Vec<String>,
}

impl<'a> Remotes<'a> {
    pub fn of(git: Git<'a>) -> Result<Self> {
        Ok(Self {
            git,
            names: git.run(["remote"]).text("git could not list the remotes")?.lines().map(String::from).collect(),
        })
    }

    pub fn upstream(&self, branch: &str) -> Result<Option<Far>> {
        let Some(remote) = self.known(self.git.setting(&format!("branch.{branch}.remote"))?) else { return Ok(None) };
        let merge = self.git.setting(&format!("branch.{branch}.merge"))?;
        Ok(merge.and_then(|merge| Some(Far { remote, branch: merge.strip_prefix("refs/heads/")?.into() })))
    }

    /// As git picks it. The branch keeps its name there, unless the user's settings send it to its upstream.
    pub fn destination(&self, branch: &str) -> Result<Option<Far>> {
        let (upstream, setting) = (self.upstream(branch)?, |name: &str| self.git.setting(name));
        let chosen = self.known(setting(&format!("branch.{branch}.pushRemote"))?.or(setting("remote.pushDefault")?));
        let Some(remote) = chosen.or(upstream.as_ref().map(|far| far.remote.clone())).or(self.usual(&["origin"]))
        else {
            return Ok(None);
        };
        let follows = matches!(setting("push.default")?.as_deref(), Some("upstream" | "tracking"));
        Ok(Some(
            upstream.filter(|far| follows && far.remote == remote).unwrap_or(Far { remote, branch: branch.into() }),
        ))
    }

    /// The one that work is based on. In a fork that is `upstream`.
    pub fn main(&self) -> Option<String> {
        self.usual(&["upstream", "origin"])
    }

    /// A worktree's base as its remote has it, and else the main remote's default branch.
    pub fn base(&self, worktree: Option<&Worktree>) -> Result<Option<Far>> {
        for far in self.places_of_base(worktree)? {
            if far.is_known(self.git)? {
                return Ok(Some(far));
            }
        }
        self.main().map_or(Ok(None), |remote| self.default_branch(&remote))
    }

    /// Where a remote may have the worktree's base, the likeliest first.
    pub fn places_of_base(&self, worktree: Option<&Worktree>) -> Result<Vec<Far>> {
        let Some(base) = worktree.and_then(|worktree| worktree.base.as_deref()) else { return Ok(Vec::new()) };
        let by_name = self.main().map(|remote| Far { remote, branch: base.into() });
        Ok([self.upstream(base)?, self.named(base), by_name].into_iter().flatten().collect())
    }

    /// For a name such as "origin/main".
    pub fn named(&self, name: &str) -> Option<Far> {
        let split = |remote: &String| {
            Some(Far { branch: name.strip_prefix(&**remote)?.strip_prefix('/')?.into(), remote: remote.clone() })
        };
        self.names.iter().filter_map(split).max_by_key(|far| far.remote.len())
    }

    pub fn default_branch(&self, remote: &str) -> Result<Option<Far>> {
        let head = self.git.run(["symbolic-ref", "--quiet", &format!("refs/remotes/{remote}/HEAD")]).answer()?;
        let named = head.as_deref().and_then(|head| head.strip_prefix(&format!("refs/remotes/{remote}/")));
        for branch in named.into_iter().chain(USUAL_DEFAULTS) {
            let far = Far { remote: remote.into(), branch: branch.into() };
            if far.is_known(self.git)? {
                return Ok(Some(far));
            }
        }
        Ok(None)
    }

    pub fn is_default(&self, branch: &str) -> Result<bool> {
        let default = self.main().map(|remote| self.default_branch(&remote)).transpose()?.flatten();
        Ok(default.map_or(USUAL_DEFAULTS.contains(&branch), |far| far.branch == branch))
    }

    /// The commit at which HEAD left its base, here or on the remote, whichever is later.
    pub fn branching_point(&self, worktree: Option<&Worktree>) -> Result<String> {
        let (far, own) = (self.base(worktree)?, self.git.branch()?);
        let near = worktree.and_then(|worktree| worktree.base.clone()).or(far.as_ref().map(|far| far.branch.clone()));
        let near = near.map_or_else(|| USUAL_DEFAULTS.map(String::from).into(), |near| vec![near]);
        let near = near.iter().filter(|name| Some(*name) != own.as_ref()).map(|name| format!("refs/heads/{name}"));
        let mut bases = vec!["merge-base".to_owned(), "HEAD".into()];
        for name in
            near.chain(far.map(|far| far.tracking())).chain(worktree.and_then(|worktree| worktree.commit.clone()))
        {
            bases.extend(self.git.commit_of(&name)?);
        }
        self.git.run(bases).answer()?.ok_or_else(|| {
            ApiError::new(
                ErrorCode::GitFailed,
                "this branch has no base to compare with; review what is uncommitted, or the thread",
            )
        })
    }

    /// For when none can be picked.
    pub fn missing(&self) -> ApiError {
        let (cause, way_out) = self.lack();
        ApiError::new(ErrorCode::GitFailed, format!("{cause}, so nothing was changed; {way_out}"))
    }

    /// As [`Self::missing`], for before anything is tried. `None` if there is a main remote.
    pub fn problem(&self) -> Option<String> {
        let (cause, way_out) = self.lack();
        self.main().is_none().then(|| format!("{cause}; {way_out}"))
    }

    fn lack(&self) -> (String, &'static str) {
        match &self.names[..] {
            [] => ("the repository has no remote".into(), "add one with `git remote add origin URL`"),
            names => (
                format!("none of the remotes ({}) is named origin", names.join(", ")),
                "choose one with `git config remote.pushDefault NAME`",
            ),
        }
    }

    fn usual(&self, names: &[&str]) -> Option<String> {
        let only = self.names.first().filter(|_| self.names.len() == 1).cloned();
        let chosen = || self.known(self.git.setting("remote.pushDefault").ok()?);
        names.iter().find_map(|name| self.known(Some((*name).into()))).or(only).or_else(chosen)
    }

    fn known(&self, name: Option<String>) -> Option<String> {
        name.filter(|name| self.names.contains(name))
    }
}

/// How many commits HEAD has that `other` lacks, and the other way round.
pub fn apart(git: Git, other: &str) -> Result<(u32, u32)> {
    let counts = git.run(["rev-list", "--count", "--left-right", &format!("HEAD...{other}"), "--"]).answer()?;
    let pair = counts.as_deref().and_then(|counts| counts.split_once('\t'));
    Ok(pair.and_then(|(ahead, behind)| ahead.parse().ok().zip(behind.parse().ok())).unwrap_or_default())
}

/// How many commits a push would send.
pub fn unpushed(git: Git, to: &Far) -> Result<u32> {
    if to.is_known(git)? {
        return Ok(apart(git, &to.tracking())?.0);
    }
    let count = git.run(["rev-list", "--count", "HEAD", "--not", &format!("--remotes={}", to.remote)]).answer()?;
    Ok(count.and_then(|count| count.parse().ok()).unwrap_or(0))
}
