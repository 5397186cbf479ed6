//! When housekeeping runs next.

use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::model::Event;

/// A run waits for a lull, so as not to compete with the next prompt, but not for ever.
const LULL: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Schedule {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// When the next run is due, and the latest that it can be put off to.
    due: Option<(Instant, Instant)>,
    stopped: bool,
}

impl Schedule {
    pub fn hear(&self, event: &Event) {
        match event {
            Event::CheckpointsChanged => self.run_within(LULL, LONGEST_WAIT),
            Event::SpaceWanted => self.run_within(Duration::ZERO, Duration::ZERO),
            Event::Notification(_) | Event::AgentWantsTurn(_) | Event::LateProgress(..) | Event::ProcessesStirred => {}
        }
    }

    pub fn stop(&self) {
        self.state.lock().stopped = true;
        self.changed.notify_all();
    }

    /// Waits until a run is due, and at most until `latest`. Returns `None` once stopped, and else whether one is due.
    pub fn wait(&self, latest: Instant) -> Option<bool> {
        let mut state = self.state.lock();
        while !state.stopped {
            let (now, due) = (Instant::now(), state.due.map(|(due, _)| due));
            if due.is_some_and(|due| due <= now) {
                state.due = None;
                return Some(true);
            } else if latest <= now {
                return Some(false);
            }
            self.changed.wait_until(&mut state, due.map_or(latest, |due| due.min(latest)));
        }
        None
    }

    fn run_within(&self, soonest: Duration, latest: Duration) {
        let (mut state, now) = (self.state.lock(), Instant::now());
        let latest = state.due.map_or(now + latest, |(_, promised)| promised.min(now + latest));
        state.due = Some((latest.min(now + soonest), latest));
        self.changed.notify_all();
    }
}
