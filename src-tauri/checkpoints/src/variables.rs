//! The variables that decide which git is asked, and where it finds the user's settings.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};

use parking_lot::RwLock;

pub type Variables = BTreeMap<OsString, OsString>;

static ADDED: RwLock<Variables> = RwLock::new(Variables::new());

/// Takes the user's variables that this process did not inherit, so that every store ignores what the user's git does.
pub fn add_variables(variables: &Variables) {
    let kept = variables.iter().filter_map(|(name, value)| {
        let value = match name.to_str()? {
            // A relative folder would let a project supply the git that is run.
            "PATH" => env::join_paths(env::split_paths(value).filter(|folder| folder.is_absolute())).ok()?,
            name if name == "XDG_CONFIG_HOME" || name.starts_with("GIT_CONFIG_") => value.clone(),
            _ => return None,
        };
        Some((name.clone(), value))
    });
    *ADDED.write() = kept.collect();
}

pub fn added() -> Variables {
    ADDED.read().clone()
}

pub fn get(name: &str) -> Option<OsString> {
    ADDED.read().get(OsStr::new(name)).cloned().or_else(|| env::var_os(name))
}
