//! Git's long steps, one at a time for each thread: what they print, what they ask, and the way to stop them.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use respool_agents::{clip, plain};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::askpass::Askpass;
use crate::db::{Db, ThreadRow};
use crate::folders::git::Onlooker;
use crate::folders::{Folders, Git};
use crate::model::*;
use crate::turns::{Job, JobKind, Jobs};

const PROGRESS_PAUSE: Duration = Duration::from_millis(100);
const PROGRESS_BYTES: usize = 300;

pub struct GitSteps {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub jobs: Arc<Jobs>,
    pub events: Events,
    pub runtime: Handle,
    pub running: Mutex<HashMap<ThreadId, Arc<Shown>>>,
    /// For a client that was away when the step ended.
    pub ended: Mutex<HashMap<ThreadId, EndedStep>>,
}

/// What clients see of a step.
pub struct Shown {
    thread: ThreadId,
    events: Events,
    runtime: Handle,
    state: Mutex<State>,
}

struct State {
    /// `None` once it has ended.
    step: Option<GitStep>,
    answer: Option<oneshot::Sender<String>>,
    /// When the progress was last told of, or is about to be.
    told: Option<Instant>,
}

/// It is under way until this is dropped.
pub struct RunningStep<'a> {
    pub thread: ThreadRow,
    steps: &'a GitSteps,
    shown: Arc<Shown>,
    askpass: Option<Askpass>,
    job: Option<Job>,
    pub cancel: Cancel,
}

/// What is kept of a step that has succeeded.
pub trait StepResult {
    fn outcome(&self) -> StepOutcome {
        StepOutcome::Done
    }
}

impl StepResult for Empty {}

impl StepResult for OpenedPullRequest {}

impl StepResult for Committed {
    fn outcome(&self) -> StepOutcome {
        StepOutcome::Committed { result: self.clone() }
    }
}

impl StepResult for Pushed {
    fn outcome(&self) -> StepOutcome {
        StepOutcome::Pushed { result: self.clone() }
    }
}

impl StepResult for Updated {
    fn outcome(&self) -> StepOutcome {
        StepOutcome::Updated { result: self.clone() }
    }
}

impl GitSteps {
    /// With `attended`, what git asks goes to the clients.
    pub fn run<T: StepResult>(
        &self,
        thread: &ThreadId,
        kind: StepKind,
        attended: Option<bool>,
        work: impl FnOnce(&RunningStep) -> Result<T>,
    ) -> Result<T> {
        let step = self.begin(thread, kind, attended)?;
        let result = work(&step);
        let outcome = result.as_ref().map_or_else(|error| StepOutcome::Refused { error: error.clone() }, T::outcome);
        // While it still runs, so that whoever finds it over also finds how it ended.
        self.ended.lock().insert(thread.clone(), EndedStep { kind, outcome });
        result
    }

    fn begin(&self, thread: &ThreadId, kind: StepKind, attended: Option<bool>) -> Result<RunningStep<'_>> {
        let (thread, mut running) = (self.thread_with_folder(thread)?, self.running.lock());
        let job = (!running.contains_key(&thread.id)).then(|| {
            self.jobs.begin(&thread.id, if kind == StepKind::Commit { JobKind::Commit } else { JobKind::Git })
        });
        let job = job.flatten().ok_or_else(|| {
            ApiError::new(
                ErrorCode::FolderBusy,
                "a commit or another step of git's is under way in this thread; let it end, or stop it",
            )
        })?;
        let state = State { step: Some(GitStep { kind, progress: None, question: None }), answer: None, told: None };
        let (events, runtime) = (self.events.clone(), self.runtime.clone());
        let shown = Arc::new(Shown { thread: thread.id.clone(), events, runtime, state: Mutex::new(state) });
        let asker = shown.clone();
        let askpass = (attended == Some(true))
            .then(|| Askpass::start(&self.runtime, move |kind, text| asker.clone().ask(kind, text)));
        let askpass = askpass.transpose().map_err(ApiError::bug)?;
        running.insert(thread.id.clone(), shown.clone());
        shown.change(|_| {});
        Ok(RunningStep { thread, steps: self, shown, askpass, cancel: job.cancel.clone(), job: Some(job) })
    }

    /// The step that is under way, and the last one that has ended.
    pub fn of(&self, thread: &ThreadId) -> (Option<GitStep>, Option<EndedStep>) {
        let step = self.running.lock().get(thread).and_then(|shown| shown.state.lock().step.clone());
        (step, self.ended.lock().get(thread).cloned())
    }

    /// It is never stored. One to a question that has gone is dropped.
    pub fn answer(&self, GitAnswerParams { thread_id, question_id, answer }: GitAnswerParams) -> Result<Empty> {
        if let Some(shown) = self.running.lock().get(&thread_id) {
            let State { step, answer: waiting, .. } = &mut *shown.state.lock();
            let is_asked = step.iter().flat_map(|step| &step.question).any(|question| question.id == question_id);
            waiting.take_if(|_| is_asked).map(|waiting| waiting.send(answer));
        }
        Ok(Empty {})
    }

    /// A turn, and what turns have left running, go on.
    pub fn cancel(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        self.jobs.stop(|thread, kind| {
            *thread == thread_id && matches!(kind, JobKind::Commit | JobKind::Git | JobKind::Draft)
        });
        Ok(Empty {})
    }

    /// In the bare mount point of a disk that is away, git would find another repository or none.
    pub fn thread_with_folder(&self, thread: &ThreadId) -> Result<ThreadRow> {
        let thread = self.db.thread(thread)?;
        self.folders.check(&thread.folder).map(|()| thread)
    }
}

impl RunningStep<'_> {
    pub fn git(&self) -> Git<'_> {
        Git::new(&self.thread.folder, &self.cancel).watched_by(self)
    }

    pub fn say(&self, progress: String) {
        self.shown.progress(progress);
    }
}

impl Onlooker for RunningStep<'_> {
    fn hear(&self, bytes: &[u8]) {
        if let Some(line) = plain(bytes).lines().map(str::trim).rfind(|line| !line.is_empty()) {
            self.say(clip(line, PROGRESS_BYTES));
        }
    }

    fn variables(&self) -> Vec<(&'static str, OsString)> {
        self.askpass.iter().flat_map(Askpass::variables).collect()
    }
}

impl Drop for RunningStep<'_> {
    fn drop(&mut self) {
        // First, so that whoever hears of the end can begin the next step.
        self.job.take();
        self.steps.running.lock().remove(&self.thread.id);
        self.shown.change(|state| state.step = None);
        self.steps.events.send(Notification::FolderChanged { folder: self.thread.folder.clone() });
    }
}

impl Shown {
    /// Told under the lock, so that an older state never follows a newer one.
    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        if state.step.is_some() {
            change(&mut state);
            self.events.send(Notification::GitStep { thread_id: self.thread.clone(), step: state.step.clone() });
        }
    }

    fn progress(self: &Arc<Self>, line: String) {
        let (mut state, now) = (self.state.lock(), Instant::now());
        let is_news = state.step.as_mut().is_some_and(|step| step.progress.replace(line.clone()) != Some(line));
        if is_news && state.told.is_none_or(|told| told <= now) {
            let (due, this) = (state.told.map_or(now, |told| now.max(told + PROGRESS_PAUSE)), self.clone());
            state.told = Some(due);
            self.runtime.spawn(async move {
                tokio::time::sleep_until(due.into()).await;
                this.change(|_| {});
            });
        }
    }

    /// The question goes when this is dropped.
    async fn ask(self: Arc<Self>, kind: QuestionKind, text: String) -> Option<String> {
        struct Asking(Arc<Shown>);
        impl Drop for Asking {
            fn drop(&mut self) {
                self.0.change(|state| state.step.iter_mut().for_each(|step| step.question = None));
            }
        }
        let ((sender, answer), id) = (oneshot::channel(), uuid::Uuid::new_v4().to_string());
        self.change(|state| {
            state.answer = Some(sender);
            state
                .step
                .iter_mut()
                .for_each(|step| step.question = Some(GitQuestion { id: id.clone(), kind, text: text.clone() }));
        });
        let _asking = Asking(self);
        answer.await.ok()
    }
}
