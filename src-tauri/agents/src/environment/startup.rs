//! Telling whether the shell would answer differently now, without running it.

use std::env;
use std::time::SystemTime;

use crate::process::blocking;

/// Those that installers add a line to, from the home folder.
const FILES: [&str; 8] = [
    ".profile",
    ".bash_profile",
    ".bash_login",
    ".bashrc",
    ".zshenv",
    ".zprofile",
    ".zshrc",
    ".config/fish/config.fish",
];

/// The time and size of each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StartupFiles([Option<(SystemTime, u64)>; FILES.len()]);

impl StartupFiles {
    pub async fn now() -> Self {
        let stamp = |file| {
            let found = env::home_dir()?.join(file).metadata().ok()?;
            Some((found.modified().ok()?, found.len()))
        };
        blocking(move || Ok(Self(FILES.map(stamp)))).await.unwrap_or_default()
    }
}
