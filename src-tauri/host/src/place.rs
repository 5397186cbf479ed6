//! Where the host's files and programs are.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, io};

use same_file::Handle;
use semver::Version;
use tokio::process::Command;

/// The host's part of the data directory, which only its owner can enter. It is not under `XDG_RUNTIME_DIR`, which a
/// logout removes, and which a menu and `ssh` need not agree on.
#[derive(Clone)]
pub struct Place(PathBuf);

impl Place {
    pub fn in_data(data: &Path) -> Self {
        Self(data.join("host"))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn socket(&self) -> PathBuf {
        self.file("socket")
    }

    pub fn make(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)
    }

    /// A host holds this from before it listens until it has saved everything. `None` if another has it.
    pub fn lock(&self) -> io::Result<Option<File>> {
        respool_engine::try_lock(&self.file("lock"))
    }

    /// False once the data directory has been moved or deleted under the host that took `lock`.
    pub fn has(&self, lock: &Handle) -> bool {
        match Handle::from_path(self.file("lock")) {
            Ok(found) => found == *lock,
            Err(error) => error.kind() != io::ErrorKind::NotFound,
        }
    }

    /// For a host that no longer answers, and so cannot give it.
    pub fn note_process(&self) {
        let _ = fs::write(self.file("process"), std::process::id().to_string());
    }

    pub fn process(&self) -> Option<u32> {
        fs::read_to_string(self.file("process")).ok()?.parse().ok()
    }
}

/// The running program, and the `respool-host` that may be beside it.
#[derive(Clone)]
pub struct Programs {
    pub own: PathBuf,
}

impl Programs {
    /// Ask at the start, since an upgrade may replace the file.
    pub fn of_this_process() -> io::Result<Self> {
        env::current_exe().map(|own| Self { own })
    }

    /// `None` if there is none, or it was left by an older installation.
    pub(crate) async fn host_alone(&self) -> Option<PathBuf> {
        let beside = self.own.with_file_name(format!("respool-host{}", env::consts::EXE_SUFFIX));
        if beside == self.own {
            return Some(beside);
        }
        let said = without_console(Command::new(&beside)).arg("--version").stdin(Stdio::null()).output().await.ok()?;
        (version_in(&String::from_utf8_lossy(&said.stdout))? >= own_version()).then_some(beside)
    }

    /// `respool` can be the host too, but it then keeps the window's libraries in memory.
    pub(crate) async fn host(&self) -> PathBuf {
        self.host_alone().await.unwrap_or_else(|| self.own.clone())
    }
}

/// `said` is the answer to `--version`.
pub fn version_in(said: &str) -> Option<Version> {
    Version::parse(said.trim().strip_prefix("respool-host ")?).ok()
}

pub fn own_version() -> Version {
    Version::parse(crate::VERSION).expect("cargo takes no other kind of version")
}

/// Windows would open one for the program. With one of its own, it also outlives a terminal.
#[cfg(windows)]
pub fn without_console(mut command: Command) -> Command {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW);
    command
}

#[cfg(unix)]
pub fn without_console(command: Command) -> Command {
    command
}
