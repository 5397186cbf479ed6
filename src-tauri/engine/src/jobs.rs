//! Work of a thread that is no turn, and the way to stop it.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use respool_agents::Control;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::ids::ThreadId;

/// A thread, and the name of its job.
type Key = (ThreadId, String);

#[derive(Clone, Default)]
pub struct Jobs(Arc<Mutex<HashMap<Key, UnboundedSender<Control>>>>);

/// The job counts as running until this is dropped.
pub struct Job {
    jobs: Jobs,
    key: Key,
}

impl Jobs {
    /// `None` if it is running already.
    pub fn begin(&self, thread: &ThreadId, name: &str) -> Option<(Job, UnboundedReceiver<Control>)> {
        let (key, (stop, stops), mut jobs) = ((thread.clone(), name.to_owned()), unbounded_channel(), self.0.lock());
        (!jobs.contains_key(&key)).then(|| {
            jobs.insert(key.clone(), stop);
            (Job { jobs: self.clone(), key }, stops)
        })
    }

    pub fn running_in(&self, thread: &ThreadId) -> Vec<String> {
        self.0.lock().keys().filter(|(other, _)| other == thread).map(|(_, name)| name.clone()).collect()
    }

    /// Also one that has yet to start its process.
    pub fn stop(&self, which: impl Fn(&ThreadId, &str) -> bool) {
        let jobs = self.0.lock();
        jobs.iter()
            .filter(|((thread, name), _)| which(thread, name))
            .for_each(|(_, stop)| drop(stop.send(Control::Stop)));
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.jobs.0.lock().remove(&self.key);
    }
}
