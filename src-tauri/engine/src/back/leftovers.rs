//! Warns of what no checkpoint holds, where it will not fit the files once they have moved.

use bstr::BString;
use respool_checkpoints::Restore;

use crate::model::{ErrorCode, Warning, name_a_few};

pub fn warnings(Restore { unignored, parted, .. }: &Restore) -> impl Iterator<Item = Warning> {
    [no_longer_ignored(unignored), left_behind(&parted.left_behind), missing(&parted.missing)].into_iter().flatten()
}

/// Such a path may be a secret, which the next commit of everything would take in.
fn no_longer_ignored(paths: &[BString]) -> Option<Warning> {
    let (they_stay, them) = if paths.len() == 1 { ("it stays", "it") } else { ("they stay", "them") };
    let names = names(paths)?;
    let message = format!(
        "git will no longer ignore {names}; {they_stay} in the folder, so move {them} or ignore {them} again before you commit"
    );
    Some(Warning::new(ErrorCode::NoLongerIgnored, message))
}

fn left_behind(paths: &[BString]) -> Option<Warning> {
    let message = format!(
        "a .git never moves, so {} will stay behind without its files; before you remove it, check that you need none of its commits",
        names(paths)?
    );
    Some(Warning::new(ErrorCode::RepositoryLeftBehind, message))
}

fn missing(paths: &[BString]) -> Option<Warning> {
    let message = format!(
        "no checkpoint holds a .git, so the files come back without {}; afterwards, move it back, or have git set up the clone, submodule or worktree again",
        names(paths)?
    );
    Some(Warning::new(ErrorCode::RepositoryMissing, message))
}

fn names(paths: &[BString]) -> Option<String> {
    (!paths.is_empty()).then(|| name_a_few(&paths.iter().map(ToString::to_string).collect::<Vec<_>>()))
}
