use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::system;

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n\
                          [protocol \"file\"]\nallow = always\n";

/// A temporary `root` holding `home`, `project` and, once Respool has run, `data`.
pub struct Scratch {
    pub root: PathBuf,
    pub home: PathBuf,
    pub folder: PathBuf,
    pub data: PathBuf,
    /// The whole environment of what runs here. Only `PATH` comes from the caller's.
    pub env: BTreeMap<String, OsString>,
    _directory: TempDir,
}

impl Default for Scratch {
    fn default() -> Self {
        let directory =
            tempfile::Builder::new().prefix("respool-test-").tempdir_in(system::temporary_folder()).unwrap();
        let root = dunce::canonicalize(directory.path()).unwrap();
        let (home, folder, data) = (root.join("home"), root.join("project"), root.join("data"));
        fs::create_dir(&home).unwrap();
        fs::create_dir(&folder).unwrap();
        fs::write(home.join(".gitconfig"), GIT_CONFIG).unwrap();
        let env = [
            ("PATH", std::env::var_os("PATH").unwrap()),
            ("HOME", home.clone().into()),
            ("LANG", "C.UTF-8".into()),
            ("RESPOOL_HOME", data.clone().into()),
        ];
        let env =
            env.into_iter().chain(system::variables(&home)).map(|(name, value)| (name.to_owned(), value)).collect();
        Self { root, home, folder, data, env, _directory: directory }
    }
}

impl Scratch {
    /// A command with the scratch environment, which file permissions bind even if the tests run as root.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = system::bound_command(program.as_ref());
        command.env_clear().envs(&self.env).current_dir(&self.root);
        command
    }

    /// Runs a script in the project folder, as the user would, and returns what it printed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let mut bash = Command::new(system::bash());
        let output = bash.args(["-ec", script]).env_clear().envs(&self.env).current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "`{script}` failed: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// The text of a file in the project, trimmed, or `None` if it is not there.
    pub fn text(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(path)).ok().map(|text| text.trim().to_owned())
    }

    /// Everything in the project that is outside every `.git`.
    pub fn files(&self) -> Snapshot {
        snapshot(&self.folder).into_iter().filter(|(path, _)| !is_in_git(path)).collect()
    }

    /// Everything in the project that is inside a `.git`.
    pub fn git_files(&self) -> Snapshot {
        snapshot(&self.folder).into_iter().filter(|(path, _)| is_in_git(path)).collect()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        system::stop_host(&self.data);
        // Tests leave read-only folders, which could not be removed otherwise.
        let _ = Command::new("chmod").args(["-R", "u+rwX"]).arg(&self.root).status();
    }
}

fn is_in_git(path: &Path) -> bool {
    path.iter().any(|name| name == ".git")
}

/// The type, mode and content of each path.
pub type Snapshot = BTreeMap<PathBuf, String>;

pub fn snapshot(root: &Path) -> Snapshot {
    let mut found = Snapshot::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(relative) = pending.pop() {
        let path = root.join(&relative);
        let metadata = fs::symlink_metadata(&path).unwrap();
        let mut content = DefaultHasher::new();
        if metadata.is_symlink() {
            fs::read_link(&path).unwrap().as_os_str().hash(&mut content);
        } else if let Some(identity) = system::identity_if_unreadable(&metadata) {
            identity.hash(&mut content);
        } else if metadata.is_file() {
            fs::read(&path).unwrap().hash(&mut content);
        } else if metadata.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| relative.join(entry.unwrap().file_name())));
        }
        found.insert(relative, format!("{:o} {:x}", system::mode(&metadata), content.finish()));
    }
    found
}
