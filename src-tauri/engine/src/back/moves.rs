//! Which of a step's changes have to be reversed together, so that a moved file always exists under one of its
//! two names.

use respool_checkpoints::Change;

/// `files` reverse a step. The first of the result is the one to name, and is where a move leads back to.
pub fn next_to_go(files: &[Change]) -> Vec<Change> {
    let returning = files.iter().find(|change| !change.from.is_file());
    let mut group = Vec::from_iter(returning.or(files.first()));
    let mut done = 0;
    while let Some(&change) = group.get(done) {
        done += 1;
        let partner = |group: &[&Change], fits: &dyn Fn(&Change) -> bool| {
            files.iter().find(|other| fits(other)).filter(|_| !group.iter().any(|other| fits(other)))
        };
        group.extend(partner(&group, &|other| supplies(other, change)));
        group.extend(partner(&group, &|other| supplies(change, other)));
        // A file cannot return to where a folder is, or into what is a file now.
        let in_the_way =
            |other: &&Change| (is_inside(change, other) || is_inside(other, change)) && !group.contains(other);
        group.extend(files.iter().filter(in_the_way).collect::<Vec<_>>());
    }
    let named = group.iter().position(|change| group.iter().any(|other| supplies(other, change)));
    group.rotate_left(named.unwrap_or(0));
    group.into_iter().cloned().collect()
}

/// Whether `source` holds what `target` is to get back. Empty files are all alike, and say nothing of a move.
pub fn supplies(source: &Change, target: &Change) -> bool {
    source.path != target.path
        && source.from.is_file()
        && source.from.same_content(target.to)
        && !source.from.same_content(source.to)
        && !target.from.same_content(target.to)
        && !target.to.is_empty_file()
}

pub fn is_inside(inner: &Change, outer: &Change) -> bool {
    inner.path.strip_prefix(&outer.path[..]).is_some_and(|rest| rest.starts_with(b"/"))
}
