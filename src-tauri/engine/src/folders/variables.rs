//! The user's variables, for git and for the checkpoints' ignore rules.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use respool_agents::environment::{self, Environment};

use crate::model::Cancel;

const POLL: Duration = Duration::from_millis(5);

/// Waits for the login shell's first answer, unless it is cancelled, which then ends the caller's work too.
pub fn settled(cancel: &Cancel) -> Arc<Environment> {
    while !environment::is_settled() && !cancel.is_cancelled() {
        thread::sleep(POLL);
    }
    let environment = environment::current();
    respool_checkpoints::add_variables(&environment.added);
    environment
}
