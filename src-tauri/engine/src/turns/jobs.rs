//! Work of a thread that is no turn, and the way to stop it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use crate::model::{Cancel, ThreadId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum JobKind {
    /// That of the slate's button with this id.
    Command(String),
    Summary,
    Commit,
    /// Any other step of git's, such as a push.
    Git,
    /// The text of a commit or a pull request.
    Draft,
    Bisect,
    /// The command that attempts are compared by.
    Check,
    /// That of its worktree.
    Setup,
    /// A call of the thread's agent to one of Respool's tools. Several can run at once.
    Tool(uuid::Uuid),
}

pub struct Jobs {
    running: Mutex<HashMap<(ThreadId, JobKind), Cancel>>,
    ended: Condvar,
    quitting: Cancel,
}

/// The job counts as running until this is dropped, by a panic too.
pub struct Job {
    jobs: Arc<Jobs>,
    key: (ThreadId, JobKind),
    pub cancel: Cancel,
}

impl Jobs {
    pub fn new(quitting: Cancel) -> Self {
        Self { running: Mutex::default(), ended: Condvar::new(), quitting }
    }

    /// `None` if it is running already.
    pub fn begin(self: &Arc<Self>, thread: &ThreadId, kind: JobKind) -> Option<Job> {
        let (key, cancel, mut running) = ((thread.clone(), kind), self.quitting.child_token(), self.running.lock());
        (!running.contains_key(&key)).then(|| {
            running.insert(key.clone(), cancel.clone());
            Job { jobs: self.clone(), key, cancel }
        })
    }

    pub fn is_running(&self, thread: &ThreadId, kind: JobKind) -> bool {
        self.running.lock().contains_key(&(thread.clone(), kind))
    }

    pub fn has_any(&self, thread: &ThreadId) -> bool {
        self.running.lock().keys().any(|(other, _)| other == thread)
    }

    /// The ids of the buttons whose commands run.
    pub fn commands(&self, thread: &ThreadId) -> Vec<String> {
        let button = |(other, kind): &(ThreadId, JobKind)| match kind {
            JobKind::Command(button) if other == thread => Some(button.clone()),
            _ => None,
        };
        self.running.lock().keys().filter_map(button).collect()
    }

    pub fn stop(&self, which: impl Fn(&ThreadId, &JobKind) -> bool) {
        self.running.lock().iter().filter(|((thread, kind), _)| which(thread, kind)).for_each(|(_, job)| job.cancel());
    }

    pub fn stop_commands(&self, thread: &ThreadId) {
        self.stop(|other, kind| other == thread && matches!(kind, JobKind::Command(_)));
    }

    /// Waits until all have ended and saved what they did.
    pub fn wait(&self, deadline: Instant) {
        self.ended.wait_while_until(&mut self.running.lock(), |running| !running.is_empty(), deadline);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.jobs.running.lock().remove(&self.key);
        self.jobs.ended.notify_all();
    }
}
