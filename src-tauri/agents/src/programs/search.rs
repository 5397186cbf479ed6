//! Searching the inherited PATH, and then that of the user's login shell.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tokio::sync::Mutex;

use crate::environment::{self, Environment, StartupFiles};
use crate::process::blocking;

/// Where the agents' own installers put them, from the home folder.
const INSTALL_FOLDERS: [&str; 3] = [".local/bin", ".claude/local", ".opencode/bin"];
/// Where the system's package managers put them, for when the PATH is older than they are or cannot be had.
const PACKAGE_FOLDERS: &[&str] = if cfg!(windows) {
    &[r"AppData\Roaming\npm", r"AppData\Local\Microsoft\WinGet\Links", r"scoop\shims"]
} else if cfg!(target_os = "macos") {
    &["/opt/homebrew/bin", "/usr/local/bin"]
} else {
    &[]
};

/// The PATH that the login shell gave after its start-up files had changed, and those files as they were then.
static NEWER: Mutex<Option<(StartupFiles, OsString)>> = Mutex::const_new(None);

/// Returns the first of `names` that is found, and the PATH that it is to run with.
pub async fn search(names: Vec<PathBuf>) -> Option<(PathBuf, OsString)> {
    let environment = environment::settled().await;
    let path = environment.variable("PATH").unwrap_or_default();
    for searched in [env::var_os("PATH").unwrap_or_default(), path.clone()] {
        let found = find_on(&names, searched.clone()).await;
        // A full path is found on any PATH. If it is not in one of this PATH's folders, nor may its interpreter be.
        if let Some(file) = found.filter(|file| env::split_paths(&searched).any(|on| file.parent() == Some(&on))) {
            return Some((file, path));
        }
    }
    let newer = newer_path(&environment).await.unwrap_or_default();
    let installed = env::home_dir()
        .into_iter()
        .flat_map(|home| INSTALL_FOLDERS.iter().chain(PACKAGE_FOLDERS).map(move |folder| home.join(folder)));
    let path = environment::join_path(env::split_paths(&path).chain(env::split_paths(&newer)).chain(installed));
    Some((find_on(&names, path.clone()).await?, path))
}

/// An installer may have added its folder to the shell's PATH since that was read.
async fn newer_path(environment: &Environment) -> Option<OsString> {
    let files = StartupFiles::now().await;
    if environment.startup_files.as_ref() == Some(&files) {
        return None;
    }
    let mut newer = NEWER.lock().await;
    if newer.as_ref().is_none_or(|(then, _)| *then != files) {
        *newer = Some((files, Environment::of_login_shell().await.variable("PATH")?));
    }
    newer.as_ref().map(|(_, path)| path.clone())
}

async fn find_on(names: &[PathBuf], path: OsString) -> Option<PathBuf> {
    let names = names.to_vec();
    let find = move || {
        let found = names.iter().filter_map(|name| which::which_in_global(name, Some(&path)).ok());
        found.flatten().find(|file| file.is_absolute() && goes_by(file, &names[0]))
    };
    blocking(move || Ok(find())).await.ok().flatten()
}

/// Tells an agent's short name from an unrelated program's, without running it.
fn goes_by(file: &Path, name: &Path) -> bool {
    let without_extension = cfg!(windows) && file.with_extension("").ends_with(name);
    file.ends_with(name)
        || without_extension
        || file.canonicalize().is_ok_and(|real| real.iter().any(|part| part == name))
}
