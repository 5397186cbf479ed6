//! Where the project's own repository stands, which no restore changes.

use std::path::Path;

const DETACHED: &str = "a detached HEAD";

/// Its branch and commit in words, such as "main at 1a2b3c4d". `None` if there is no repository.
pub fn head(folder: &Path) -> Option<String> {
    let repository = git2::Repository::discover(folder).ok()?;
    let Ok(head) = repository.head() else {
        let unborn = repository.find_reference("HEAD").ok()?;
        let branch = String::from_utf8_lossy(unborn.symbolic_target_bytes()?);
        return Some(format!("{} with no commit", branch.trim_start_matches("refs/heads/")));
    };
    let branch = if head.is_branch() { String::from_utf8_lossy(head.shorthand_bytes()) } else { DETACHED.into() };
    Some(format!("{branch} at {:.8}", head.target()?.to_string()))
}

/// The branch that [`head`] names, if any.
pub fn branch_of(head: &str) -> Option<&str> {
    // A branch's name has no space.
    head.split(' ').next().filter(|_| !head.starts_with(DETACHED))
}
