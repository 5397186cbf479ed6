//! The user's own git, and the programs that go with it, for what Respool does in a repository on request.

use std::ffi::{OsStr, OsString};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use respool_agents::{clip, plain};

use super::{process, variables};
use crate::model::{ApiError, Cancel, ErrorCode, Result};

const MOST_SAID_BYTES: usize = 16_000;
pub const NO_REASON: &str = "git gave no reason, as when a hook fails in silence";

/// Git in one folder. It runs hooks and filters, which can take any time, so no lock is held while it runs, unless it
/// moves the folder's files.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub folder: &'a Path,
    cancel: &'a Cancel,
    onlooker: Option<&'a dyn Onlooker>,
}

/// A user who watches git work, and answers what it asks.
pub trait Onlooker {
    /// Gets what git and its hooks tell of their progress.
    fn hear(&self, bytes: &[u8]);
    fn variables(&self) -> Vec<(&'static str, OsString)>;
}

pub struct GitCommand<'a> {
    pub command: Command,
    git: Git<'a>,
}

impl<'a> Git<'a> {
    pub fn new(folder: &'a (impl AsRef<Path> + ?Sized), cancel: &'a Cancel) -> Self {
        Self { folder: folder.as_ref(), cancel, onlooker: None }
    }

    pub fn watched_by(self, onlooker: &'a dyn Onlooker) -> Self {
        Self { onlooker: Some(onlooker), ..self }
    }

    /// The same, in another folder.
    pub fn at(self, folder: &'a (impl AsRef<Path> + ?Sized)) -> Self {
        Self { folder: folder.as_ref(), ..self }
    }

    pub fn run(self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> GitCommand<'a> {
        let mut command = respool_checkpoints::os::command("git");
        command.arg("--no-optional-locks").arg("-C").arg(self.folder).args(arguments);
        self.prepared(command)
    }

    /// A program that goes with git, such as `gh`.
    pub fn run_other(self, program: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> GitCommand<'a> {
        let mut command = respool_checkpoints::os::command(program);
        command.current_dir(self.folder).args(arguments);
        self.prepared(command)
    }

    pub fn is_cancelled(self) -> bool {
        self.cancel.is_cancelled()
    }

    /// The commit that a name stands for, if there is one.
    pub fn commit_of(self, name: &str) -> Result<Option<String>> {
        self.run(["rev-parse", "--quiet", "--verify", name]).answer()
    }

    /// `None` on a detached HEAD.
    pub fn branch(self) -> Result<Option<String>> {
        Ok(self.run(["branch", "--show-current"]).answer()?.filter(|name| !name.is_empty()))
    }

    pub fn setting(self, name: &str) -> Result<Option<String>> {
        self.run(["config", "--get", name]).answer()
    }

    /// The top of the working tree.
    pub fn top(self, failed: &str) -> Result<PathBuf> {
        Ok(self.run(["rev-parse", "--show-toplevel"]).text(failed)?.into())
    }

    /// Refuses a name that a new branch cannot have.
    pub fn check_new_branch(self, name: &str) -> Result<()> {
        let is_fit = !name.starts_with('-') && name != "HEAD" && name != "@" && !name.contains('\0');
        if !is_fit || self.run(["check-ref-format", &format!("refs/heads/{name}")]).answer()?.is_none() {
            return Err(ApiError::invalid(format!(
                "git does not take {name:?} as a branch's name; use letters, digits, dashes and slashes, with no spaces"
            )));
        }
        match self.commit_of(&format!("refs/heads/{name}"))? {
            Some(_) => Err(ApiError::invalid(format!("there is a branch named {name} already; pick another name"))),
            None => Ok(()),
        }
    }

    fn prepared(self, mut command: Command) -> GitCommand<'a> {
        command.stdin(Stdio::null()).envs(&variables::settled(self.cancel).added);
        // Inherited if Respool was started from a hook, and would point git at another repository.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(variable);
        }
        command.env("GIT_TERMINAL_PROMPT", "0").envs(self.onlooker.into_iter().flat_map(Onlooker::variables));
        GitCommand { command, git: self }
    }
}

impl GitCommand<'_> {
    pub fn with_index(mut self, index: &Path) -> Self {
        self.command.env("GIT_INDEX_FILE", index);
        self
    }

    /// Gives it `input` through a file in `scratch`, so that it need not be fed while it runs.
    pub fn with_input(mut self, input: &[u8], scratch: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(scratch)
            .and_then(|mut file| file.write_all(input).and_then(|()| file.rewind()).map(|()| file));
        self.command.stdin(file.map_err(unwritten)?);
        Ok(self)
    }

    /// For a caller that tells failures apart. `failed` says what could not be done.
    pub fn output(self, failed: &str) -> Result<Output> {
        let program = self.command.get_program().to_string_lossy().into_owned();
        let watch = |bytes: &[u8]| self.git.onlooker.into_iter().for_each(|onlooker| onlooker.hear(bytes));
        let unstarted = |error| {
            ApiError::new(ErrorCode::GitFailed, format!("{failed}: {program} did not start ({error}); install it"))
        };
        process::run(self.command, self.git.cancel, watch).map_err(unstarted)?.ok_or_else(ApiError::stopped)
    }

    /// `failed` is followed by git's own words.
    pub fn bytes(self, failed: &str) -> Result<Vec<u8>> {
        let output = self.output(failed)?;
        if output.status.success() { Ok(output.stdout) } else { Err(refusal(failed, &output)) }
    }

    /// Without the last line's end.
    pub fn text(self, failed: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(failed)?).trim_end_matches('\n').to_owned())
    }

    /// For a question that git answers with no by failing. Being stopped is no answer, and so an error.
    pub fn answer(self) -> Result<Option<String>> {
        match self.text("") {
            Err(error) if error.data.code == ErrorCode::Stopped => Err(error),
            text => Ok(text.ok()),
        }
    }
}

/// With git's own words, some of which it prints as its output.
pub fn refusal(failed: &str, Output { stdout, stderr, .. }: &Output) -> ApiError {
    let parts =
        [stderr, stdout].into_iter().filter(|said| !said.contains(&0)).map(|said| plain(said).trim().to_owned());
    let said = parts.filter(|said| !said.is_empty()).collect::<Vec<_>>().join("\n");
    let said = if said.is_empty() { NO_REASON.into() } else { clip(&said, MOST_SAID_BYTES) };
    ApiError::new(ErrorCode::GitFailed, format!("{failed}: {said}"))
}

pub fn unwritten(error: std::io::Error) -> ApiError {
    ApiError::new(
        ErrorCode::GitFailed,
        format!("git could not be given its files ({error}); check that the disk has room"),
    )
}

/// What git lists with `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}
