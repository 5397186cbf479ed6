//! The user's own git, for the few things that Respool does in a repository on request.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::Result;
use crate::api::{ApiError, ErrorCode};

pub struct Git(pub Command);

impl Git {
    pub fn new(folder: &Path, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut command = respool_checkpoints::os::command("git");
        command.arg("--no-optional-locks").arg("-C").arg(folder).args(arguments).stdin(Stdio::null());
        // Inherited if Respool was started from a hook, and would point git at another repository.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(variable);
        }
        command.env("GIT_TERMINAL_PROMPT", "0");
        Self(command)
    }

    /// `failed` says what could not be done, and is followed by git's own words.
    pub fn bytes(mut self, failed: &str) -> Result<Vec<u8>> {
        let refuse = |why: &str| ApiError::new(ErrorCode::GitFailed, format!("{failed}: {why}"));
        let output = self.0.output().map_err(|error| refuse(&format!("git did not start ({error}); install it")))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(refuse(String::from_utf8_lossy(&output.stderr).trim()))
        }
    }

    /// Without the last line's end.
    pub fn text(self, failed: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(failed)?).trim_end_matches('\n').to_owned())
    }

    pub fn succeeds(self) -> bool {
        self.bytes("").is_ok()
    }
}
