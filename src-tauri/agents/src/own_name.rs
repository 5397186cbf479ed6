//! The name for this process in messages about its end or its restart. A host outlives the window, so
//! "until Respool quits" would not be true of it.

use std::sync::OnceLock;

static NAME: OnceLock<&str> = OnceLock::new();

pub fn own_name() -> &'static str {
    NAME.get().unwrap_or(&"Respool")
}

pub fn set_own_name(name: &'static str) {
    NAME.get_or_init(|| name);
}
