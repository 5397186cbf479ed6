//! Work of a thread that is no turn, and the way to stop it.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use respool_agents::Control;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::ids::ThreadId;
use crate::turns::QUIT_PATIENCE;

/// A thread, and the name of its job.
type Key = (ThreadId, String);

#[derive(Clone, Default)]
pub struct Jobs {
    running: Arc<Mutex<HashMap<Key, UnboundedSender<Control>>>>,
    ended: Arc<Condvar>,
}

/// The job counts as running until this is dropped.
pub struct Job {
    jobs: Jobs,
    key: Key,
}

impl Jobs {
    /// `None` if it is running already.
    pub fn begin(&self, thread: &ThreadId, name: &str) -> Option<(Job, UnboundedReceiver<Control>)> {
        let (key, (stop, stops), mut jobs) =
            ((thread.clone(), name.to_owned()), unbounded_channel(), self.running.lock());
        (!jobs.contains_key(&key)).then(|| {
            jobs.insert(key.clone(), stop);
            (Job { jobs: self.clone(), key }, stops)
        })
    }

    pub fn running_in(&self, thread: &ThreadId) -> Vec<String> {
        self.running.lock().keys().filter(|(other, _)| other == thread).map(|(_, name)| name.clone()).collect()
    }

    /// Also one that has yet to start its process.
    pub fn stop(&self, which: impl Fn(&ThreadId, &str) -> bool) {
        let jobs = self.running.lock();
        jobs.iter()
            .filter(|((thread, name), _)| which(thread, name))
            .for_each(|(_, stop)| drop(stop.send(Control::Stop)));
    }

    /// Waits until they have saved what they did.
    pub fn stop_all(&self) {
        self.stop(|_, _| true);
        self.ended.wait_while_for(&mut self.running.lock(), |running| !running.is_empty(), QUIT_PATIENCE);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.jobs.running.lock().remove(&self.key);
        self.jobs.ended.notify_all();
    }
}
