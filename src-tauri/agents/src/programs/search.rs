//! Searching the inherited PATH, and then that of the user's login shell.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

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
/// How long a search that found nothing is believed, since a login shell can be slow.
const MISS_LIFETIME: Duration = Duration::from_secs(3);

/// When the login shell was last asked, and the PATH that came of it.
static FALLBACK: Mutex<Option<(Instant, OsString)>> = Mutex::const_new(None);

/// Returns the first of `names` that is found, and the PATH that it is to run with.
pub async fn search(names: Vec<PathBuf>) -> Option<(PathBuf, OsString)> {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let found = find_on(&names, inherited.clone()).await;
    // A full path is found on any PATH. If it is not in one of this PATH's folders, nor may its interpreter be.
    if found.as_ref().is_some_and(|(file, path)| env::split_paths(path).any(|folder| file.parent() == Some(&folder))) {
        return found;
    }
    let mut fallback = FALLBACK.lock().await;
    if let Some((asked, path)) = fallback.clone() {
        let program = find_on(&names, path).await;
        if program.is_some() || asked.elapsed() < MISS_LIFETIME {
            return program;
        }
    }
    #[cfg(unix)]
    let login = super::login::path().await;
    // Windows gives every program the user's whole PATH.
    #[cfg(windows)]
    let login = OsString::new();
    let path = merge(&login, &inherited);
    *fallback = Some((Instant::now(), path.clone()));
    find_on(&names, path).await
}

async fn find_on(names: &[PathBuf], path: OsString) -> Option<(PathBuf, OsString)> {
    let names = names.to_vec();
    let find = move || {
        let found = names.iter().filter_map(|name| which::which_in_global(name, Some(&path)).ok());
        let file = found.flatten().find(|file| file.is_absolute() && goes_by(file, &names[0]))?;
        Some((file, path))
    };
    blocking(|| Ok(find())).await.ok().flatten()
}

/// Tells an agent's short name from an unrelated program's, without running it.
fn goes_by(file: &Path, name: &Path) -> bool {
    let without_extension = cfg!(windows) && file.with_extension("").ends_with(name);
    file.ends_with(name)
        || without_extension
        || file.canonicalize().is_ok_and(|real| real.iter().any(|part| part == name))
}

fn merge(login: &OsStr, inherited: &OsStr) -> OsString {
    let installed = env::home_dir()
        .into_iter()
        .flat_map(|home| INSTALL_FOLDERS.iter().chain(PACKAGE_FOLDERS).map(move |folder| home.join(folder)));
    let mut folders = Vec::new();
    for folder in env::split_paths(login).chain(env::split_paths(inherited)).chain(installed) {
        if folder.is_absolute() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    env::join_paths(folders).unwrap_or_else(|_| login.into())
}
