//! The user's own git, for the few things that Respool does in a repository on request.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{process, variables};
use crate::model::{ApiError, Cancel, ErrorCode, Result};

/// Git in one folder. It runs hooks and filters, which can take any time, so no lock is held while it runs.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub folder: &'a Path,
    cancel: &'a Cancel,
}

pub struct GitCommand<'a> {
    pub command: Command,
    cancel: &'a Cancel,
}

impl<'a> Git<'a> {
    pub fn new(folder: &'a (impl AsRef<Path> + ?Sized), cancel: &'a Cancel) -> Self {
        Self { folder: folder.as_ref(), cancel }
    }

    /// The same, in another folder.
    pub fn at(self, folder: &'a (impl AsRef<Path> + ?Sized)) -> Self {
        Self::new(folder, self.cancel)
    }

    pub fn run(self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> GitCommand<'a> {
        let mut command = respool_checkpoints::os::command("git");
        command.arg("--no-optional-locks").arg("-C").arg(self.folder).args(arguments).stdin(Stdio::null());
        command.envs(&variables::settled(self.cancel).added);
        // Inherited if Respool was started from a hook, and would point git at another repository.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(variable);
        }
        command.env("GIT_TERMINAL_PROMPT", "0");
        GitCommand { command, cancel: self.cancel }
    }

    pub fn is_cancelled(self) -> bool {
        self.cancel.is_cancelled()
    }

    /// The commit that a name stands for, if there is one.
    pub fn commit_of(self, name: &str) -> Result<Option<String>> {
        self.run(["rev-parse", "--quiet", "--verify", name]).answer()
    }
}

impl GitCommand<'_> {
    pub fn with_index(mut self, index: &Path) -> Self {
        self.command.env("GIT_INDEX_FILE", index);
        self
    }

    /// `failed` says what could not be done, and is followed by git's own words.
    pub fn bytes(self, failed: &str) -> Result<Vec<u8>> {
        let refuse = |why: &str| ApiError::new(ErrorCode::GitFailed, format!("{failed}: {why}"));
        match process::run(self.command, self.cancel) {
            Ok(Some(output)) if output.status.success() => Ok(output.stdout),
            Ok(Some(output)) => Err(refuse(String::from_utf8_lossy(&output.stderr).trim())),
            Ok(None) => Err(ApiError::stopped()),
            Err(error) => Err(refuse(&format!("git did not start ({error}); install it"))),
        }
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
