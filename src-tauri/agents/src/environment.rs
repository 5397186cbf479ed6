//! The variables that the user's programs run with.

use std::env;
use std::ffi::OsString;

/// What a program that is started now would find.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name)
}

pub fn text(name: &str) -> Option<String> {
    variable(name)?.into_string().ok()
}
