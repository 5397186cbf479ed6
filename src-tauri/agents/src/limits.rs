//! How long stopping and ending may take. The host's own promise, of five seconds for Stop and Quit, rests on these.

use std::time::Duration;

/// From a stop until the turn has returned, with its processes ended.
pub const STOP_LIMIT: Duration = Duration::from_secs(3);
/// For closing an agent, or ending its background work.
pub const END_LIMIT: Duration = Duration::from_millis(1500);

/// How long an agent has to obey a stop before its program is ended.
pub const STOP_PATIENCE: Duration = Duration::from_secs(2);
/// How long a process has to tidy up between TERM and KILL. A busy computer needs the rest of [`END_LIMIT`].
pub const GRACE: Duration = Duration::from_millis(500);
/// As [`GRACE`], for the commands of a turn that is stopped.
pub const COMMAND_GRACE: Duration = Duration::from_secs(1);
/// As [`GRACE`], for a program that has already had [`STOP_PATIENCE`].
pub const OVERDUE_GRACE: Duration = Duration::from_millis(250);
/// What each limit keeps in hand for the caller to be woken.
pub const MARGIN: Duration = Duration::from_millis(50);

const _: () = {
    assert!(GRACE.as_millis() + MARGIN.as_millis() < END_LIMIT.as_millis());
    assert!(STOP_PATIENCE.as_millis() + OVERDUE_GRACE.as_millis() + MARGIN.as_millis() < STOP_LIMIT.as_millis());
    // An agent that obeys at once can give its commands their full grace.
    assert!(COMMAND_GRACE.as_millis() < STOP_PATIENCE.as_millis());
};
