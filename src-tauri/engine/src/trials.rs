//! Tries a command on checkpoints of a thread's folder, in a scratch copy, so that the thread can go on working.

use std::path::{Path, PathBuf};
use std::time::Instant;

use respool_agents::{AgentKind, Outcome, Setup};
use respool_checkpoints::{Checkpoint, CheckpointId, Limits, Mirror, Scan, os};

use crate::db::ThreadRow;
use crate::folders::{Failure, Folders, Git, Purpose};
use crate::model::*;
use crate::turns::{Agents, Ran};

const DEFAULT_SECONDS: u32 = 600;
const MOST_SECONDS: u32 = 86_400;
/// As for `git bisect run`.
const SKIP_STATUS: i32 = 125;
const NO_GIT: &str = "git could not be set up in the scratch copy";

/// A command that has been checked, with its time limit.
pub struct Command {
    pub script: String,
    pub seconds: u32,
}

impl Command {
    pub fn of(TrialParams { command, timeout_seconds, .. }: &TrialParams) -> Result<Self> {
        if command.trim().is_empty() || command.contains('\0') {
            return Err(ApiError::invalid("the command is empty, or holds a NUL; give one such as `npm test`"));
        }
        match timeout_seconds.unwrap_or(DEFAULT_SECONDS) {
            seconds @ 1..=MOST_SECONDS => Ok(Self { script: command.clone(), seconds }),
            _ => Err(ApiError::invalid(format!("the time limit must be from 1 to {MOST_SECONDS} seconds"))),
        }
    }
}

/// It is removed when this is dropped, and after a crash at the next start.
pub struct ScratchCopy<'a> {
    agents: &'a Agents,
    cancel: &'a Cancel,
    limits: Limits,
    mirror: Mirror,
    variables: Vec<(String, String)>,
    _place: Place,
}

struct Place(PathBuf);

impl Drop for Place {
    fn drop(&mut self) {
        if let Err(error) = os::remove_tree(&self.0) {
            tracing::warn!("{} is left until the next start: {error}", self.0.display());
        }
    }
}

/// The folder as it is, stored, since it can change before the copy is made.
pub fn present(folders: &Folders, folder: &str, cancel: &Cancel) -> Result<Checkpoint> {
    folders.snapshot(folder, Scan::Everywhere, cancel).checkpoint.map_err(Failure::unavailable)
}

impl<'a> ScratchCopy<'a> {
    pub fn new(
        folders: &Folders,
        agents: &'a Agents,
        thread: &ThreadRow,
        present: CheckpointId,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let place = Place(folders.scratch().map_err(crate::folders::git::unwritten)?.keep());
        let (git, limits) = (Git::new(&thread.folder, cancel), folders.limits(Purpose::Checkpoint, cancel)?);
        let top = repository_around(git, folders.data_directory());
        // A package needs the dependencies at the top of its repository, and its neighbours.
        let from = top.as_deref().unwrap_or(thread.folder.as_ref());
        let to = place.0.join(from.file_name().unwrap_or("root".as_ref()));
        if let Some(Err(error)) = top.as_ref().map(|top| clone_head(git.at(&place.0), top, &to)) {
            tracing::warn!("{error}");
        }
        let origin = thread.worktree.as_ref().map(|worktree| Path::new(&worktree.origin));
        let mirror =
            Mirror::new(folders.store(&thread.folder)?, present, [from, &to], origin, &limits).map_err(not_copied)?;
        let mut variables = variables_in(thread.worktree.as_ref());
        // Or git could find a repository of the user's that the data directory lies in.
        variables.push(("GIT_CEILING_DIRECTORIES".into(), folder_text(&place.0)?));
        Ok(Self { agents, cancel, limits, mirror, variables, _place: place })
    }

    /// Also takes back what the last run wrote.
    pub fn go_to(&mut self, state: CheckpointId) -> Result<()> {
        self.mirror.show(state, &self.limits).map_err(not_copied)
    }

    /// `show` is given the output so far. Whatever the command leaves running is ended.
    pub fn run(&self, command: &Command, show: impl Fn(&str) + Sync) -> Result<Trial> {
        // Under an id of its own, so that it is not taken for the thread's background work.
        let setup = self.agents.setup(&ThreadId::random(), &folder_text(&self.mirror.folder())?);
        let (shell, began) =
            (AgentKind::Shell.create(Setup { variables: self.variables.clone(), ..setup }), Instant::now());
        let Ran { outcome, timed_out, mut output } =
            self.agents.run_script(&*shell, &command.script, command.seconds, self.cancel, show);
        let (exit_code, milliseconds) = (shell.exit_code(), began.elapsed().as_millis() as u64);
        self.agents.runtime.block_on(shell.end_background_work())?;
        let verdict = match (outcome, exit_code) {
            _ if self.cancel.is_cancelled() => return Err(ApiError::stopped()),
            (_, Some(0)) => Verdict::Passes,
            (_, Some(SKIP_STATUS)) => Verdict::Skipped,
            (Outcome::Failed(why), None) => {
                output += &format!("\n[{why}]");
                Verdict::Fails
            }
            _ => Verdict::Fails,
        };
        Ok(Trial { verdict, exit_code, timed_out, output, milliseconds })
    }
}

/// The top of the folder's repository, unless that ignores the folder, or is so wide that it holds the home directory
/// or Respool's data.
fn repository_around(git: Git, data: &Path) -> Option<PathBuf> {
    let top = dunce::canonicalize(git.top(NO_GIT).ok()?).ok().filter(|top| git.folder.starts_with(top))?;
    let is_wide = data.starts_with(&top) || dirs::home_dir().is_some_and(|home| home.starts_with(&top));
    let is_ignored = || git.run(["check-ignore", "--quiet", "."]).answer().is_ok_and(|answer| answer.is_some());
    (top == git.folder || !(is_wide || is_ignored())).then_some(top)
}

/// Gives the copy a repository of its own with today's HEAD, for the commands that ask git. It has no remote and no hook.
fn clone_head(git: Git, top: &Path, to: &Path) -> Result<()> {
    let commit = git.at(top).commit_of("HEAD")?;
    let branch = git.at(top).branch()?.unwrap_or_else(|| "main".into());
    git.run(["init".as_ref(), "--quiet".as_ref(), "--template=".as_ref(), to]).bytes(NO_GIT)?;
    let in_copy = |arguments: &[&str]| {
        git.at(to)
            .run([&["-c", "core.hooksPath=/dev/null", "-c", "protocol.file.allow=always"], arguments].concat())
            .bytes(NO_GIT)
    };
    in_copy(&["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")])?;
    if commit.is_some() {
        let fetch = ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-auto-gc", "--no-recurse-submodules"];
        in_copy(&[&fetch[..], &[&folder_text(top)?, "HEAD"]].concat())?;
        in_copy(&["update-ref", "HEAD", "FETCH_HEAD"])?;
        in_copy(&["read-tree", "HEAD"])?;
    }
    Ok(())
}

fn not_copied(error: respool_checkpoints::Error) -> ApiError {
    match error {
        respool_checkpoints::Error::Damaged { .. } => crate::folders::unreadable(error),
        respool_checkpoints::Error::NoRoomForMirror => ApiError::new(ErrorCode::DiskFull, error.to_string()),
        other => Failure::from(other).unavailable(),
    }
}
