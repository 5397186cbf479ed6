//! Makes a worktree that is as usable as one made and set up by hand.

use std::collections::HashSet;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::Connection;

use super::branches::{self, Start};
use super::{Worktrees, copies, discard_unused, submodules};
use crate::db;
use crate::folders::Git;
use crate::folders::git::NO_REASON;
use crate::model::*;

const NAME_CHARS: usize = 30;
/// Below those that systems give to outgoing connections.
const PORTS: std::ops::Range<u16> = 21_000..31_000;

pub struct Made {
    /// The folder in it that stands for its origin.
    pub folder: String,
    pub worktree: Worktree,
    /// As was wished, unless its base calls for more care.
    pub setup: SetupWish,
}

impl Worktrees {
    /// Makes a worktree of the repository around `origin`, on a new branch.
    pub fn add(&self, origin: &str, title: Option<&str>, wanted: &NewWorktree, cancel: &Cancel) -> Result<Made> {
        let git = Git::new(origin, cancel);
        let top = branches::top_of(git)?;
        let Start { commit, base, is_remote, note } = branches::start(git, &wanted.base)?;
        wanted.branch.iter().try_for_each(|name| git.check_new_branch(name))?;
        let place =
            self.folders.place_for_new(Some(&top)).join("worktrees").join(top.file_name().unwrap_or("root".as_ref()));
        let unwritten = |error: io::Error| {
            ApiError::folder_unavailable(format!("could not write in {} ({error}); make it writable", place.display()))
        };
        let place = fs::create_dir_all(&place).and_then(|()| dunce::canonicalize(&place)).map_err(unwritten)?;
        // Git keeps no branch under the name of another.
        let prefix = if git.commit_of("refs/heads/respool")?.is_some() { "respool-" } else { "respool/" };
        // A name that is taken would have a failure here remove another thread's worktree or branch.
        let (name, branch) = loop {
            let name = format!("{}-{:04x}", slug(title.unwrap_or_default()), fastrand::u16(..));
            let branch = format!("{prefix}{name}");
            if place.join(&name).symlink_metadata().is_err()
                && git.commit_of(&format!("refs/heads/{branch}"))?.is_none()
            {
                break (name, wanted.branch.clone().unwrap_or(branch));
            }
        };
        let root = place.join(&name);
        let others = self.db.read(db::folders::worktrees)?;
        let inherited = others
            .iter()
            .find(|(_, other)| Path::new(origin).starts_with(&other.root))
            .and_then(|(_, other)| other.doubt);
        let wished = if let SetupWish::Ask(doubt) = wanted.setup { Some(doubt) } else { None };
        let mut worktree = Worktree {
            root: folder_text(&root)?,
            branch,
            origin: origin.into(),
            base,
            commit: Some(commit),
            doubt: is_remote.then_some(Doubt::RemoteBase).or(wished).or(inherited),
            name: Some(name),
            notes: note.into_iter().collect(),
            ..Worktree::default()
        };
        let inside = root.join(Path::new(origin).strip_prefix(&top).unwrap_or("".as_ref()));
        let filled = self.fill(git.at(&top), &mut worktree, wanted).and_then(|()| {
            fs::create_dir_all(&inside).map_err(unwritten)?;
            let folder = self.folders.resolve(&inside.to_string_lossy())?;
            let linked =
                "a hook has made the worktree's folder a link to another place; open the whole repository instead";
            Path::new(&folder).starts_with(&root).then_some(folder).ok_or_else(|| ApiError::folder_unavailable(linked))
        });
        let folder = filled.inspect_err(|_| discard_unused(&worktree))?;
        let setup = worktree.doubt.filter(|_| wanted.setup != SetupWish::Skip).map_or(wanted.setup, SetupWish::Ask);
        Ok(Made { folder, worktree, setup })
    }

    /// `git` is at the top of the origin.
    fn fill(&self, git: Git, worktree: &mut Worktree, wanted: &NewWorktree) -> Result<()> {
        let (root, start) = (PathBuf::from(&worktree.root), worktree.commit.as_deref().unwrap_or("HEAD"));
        let added = git.run(["worktree", "add", "--quiet", "-b", &worktree.branch, &worktree.root, start]);
        match added.bytes("git could not make the worktree") {
            // Git removes a worktree that it could not check out, and keeps one whose hook fails.
            Err(error) if error.data.code == ErrorCode::GitFailed && root.join(".git").is_file() => {
                let said = error.message.split_once(": ").map(|(_, said)| said).filter(|said| *said != NO_REASON);
                let said = said.map(|said| format!(" It said: {said}")).unwrap_or_default();
                worktree
                    .notes
                    .push(format!("The post-checkout hook failed, so what it prepares may be missing.{said}"));
            }
            added => drop(added?),
        }
        submodules::check_out(git, &root, Path::new(""), &mut worktree.notes)?;
        if wanted.base == Base::Uncommitted {
            copies::uncommitted(git, &root, &mut worktree.notes)?;
        }
        copies::ignored(git, &root, &self.db.settings()?.worktree_copies, &mut worktree.notes)
    }
}

/// Enters a new worktree with ports of its own. In a transaction, so that no two get the same.
pub fn register(db: &Connection, folder: &str, made: &Worktree) -> db::Sql<()> {
    let others = db::folders::worktrees(db)?;
    let present = others.iter().filter(|(_, other)| Path::new(&other.root).exists());
    let taken: HashSet<_> = present.filter_map(|(_, other)| other.port).collect();
    let is_free = |first: &u16| !taken.contains(first) && (*first..first + PORTS_EACH).all(|port| !is_in_use(port));
    let (port, nested) =
        (PORTS.step_by(PORTS_EACH.into()).find(is_free), others.iter().any(|(path, _)| *path == made.origin));
    db::folders::set_worktree(db, folder, Some(&Worktree { port, nested, ..made.clone() }))
}

fn is_in_use(port: u16) -> bool {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse)
}

/// Fit for a branch and for a folder.
fn slug(title: &str) -> String {
    let start: String = title.to_lowercase().chars().take(NAME_CHARS).collect();
    let words: Vec<_> =
        start.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "thread".into() } else { words.join("-") }
}
