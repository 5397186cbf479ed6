//! Tells clients when a process has come, gone or begun to listen. No system announces that, so it has to look.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Processes;
use crate::model::*;
use crate::terminals::Terminals;
use crate::turns::survey;

/// After something has stirred it looks this soon, and then half as often each time.
const FIRST_PAUSE: Duration = Duration::from_millis(150);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);

pub struct Watch {
    pub processes: Arc<Processes>,
    pub terminals: Arc<Terminals>,
    pub events: Events,
    pub quitting: Cancel,
}

#[derive(Default)]
struct Seen {
    processes: Vec<Process>,
    terminals: Vec<Terminal>,
}

impl Watch {
    /// While nothing runs, it sleeps until something stirs.
    pub fn start(self) -> std::io::Result<()> {
        let (stir, stirs) = mpsc::sync_channel(1);
        self.events.listen(move |event| {
            if matches!(event, Event::ProcessesStirred | Event::Notification(Notification::TurnEnded { .. })) {
                // If it is full, a look is due already.
                let _ = stir.try_send(());
            }
        });
        thread::Builder::new().name("processes".into()).spawn(move || self.run(&stirs)).map(drop)
    }

    fn run(&self, stirs: &Receiver<()>) {
        // The first look finds what an earlier run left.
        let (mut seen, mut pause) = (Seen::default(), Some(FIRST_PAUSE));
        while !self.quitting.is_cancelled() {
            let next = match stirs.recv_timeout(pause.unwrap_or(Duration::MAX)) {
                Ok(()) => {
                    thread::sleep(FIRST_PAUSE);
                    FIRST_PAUSE
                }
                Err(RecvTimeoutError::Timeout) => pause.map_or(FIRST_PAUSE, |pause| LONGEST_PAUSE.min(pause * 2)),
                Err(RecvTimeoutError::Disconnected) => return,
            };
            match self.look() {
                Ok(now) => self.tell(&std::mem::replace(&mut seen, now), &seen),
                Err(error) => tracing::warn!("what runs is not known: {error}"),
            }
            // A shell at its prompt can have a job in the background that has yet to listen.
            let may_change = |terminal: &Terminal| {
                terminal.exit.is_none()
                    && (terminal.running.is_some() || !terminal.ports.is_empty() || next < LONGEST_PAUSE)
            };
            pause = (!seen.processes.is_empty() || seen.terminals.iter().any(may_change)).then_some(next);
        }
    }

    fn look(&self) -> Result<Seen> {
        let survey = survey()?;
        Ok(Seen { processes: self.processes.all(&survey)?, terminals: self.terminals.all(&survey) })
    }

    fn tell(&self, before: &Seen, now: &Seen) {
        for thread_id in owners_of_differences(&before.processes, &now.processes, |process| &process.thread_id) {
            self.events.send(Notification::ProcessChanged { thread_id });
        }
        for folder in owners_of_differences(&before.terminals, &now.terminals, |terminal| &terminal.folder) {
            self.events.send(Notification::TerminalChanged { folder });
        }
    }
}

fn owners_of_differences<T: PartialEq, O: Clone + Eq + Hash>(a: &[T], b: &[T], owner: fn(&T) -> &O) -> HashSet<O> {
    let differing = a.iter().filter(|one| !b.contains(one)).chain(b.iter().filter(|one| !a.contains(one)));
    differing.map(owner).cloned().collect()
}
