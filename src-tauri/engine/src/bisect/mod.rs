//! Which step broke it: tries a command on a thread's states, halving them until the first bad one is left.

mod search;
mod states;

use std::collections::hash_map::{Entry, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;

use self::search::{Next, Search};
use crate::db::{Db, ThreadRow};
use crate::folders::{Failure, Folders, Snapshot};
use crate::model::*;
use crate::trials::{Command, ScratchCopy};
use crate::turns::{Agents, JobKind, Jobs};

pub struct Bisects {
    pub db: Arc<Db>,
    pub folders: Arc<Folders>,
    pub agents: Arc<Agents>,
    pub jobs: Arc<Jobs>,
    pub events: Events,
    /// Each thread's latest, for every client to follow.
    pub latest: Mutex<HashMap<ThreadId, Bisect>>,
}

impl Bisects {
    pub fn read(&self, ThreadParams { thread_id }: ThreadParams) -> Result<LatestBisect> {
        self.db.thread(&thread_id)?;
        Ok(LatestBisect { bisect: self.latest.lock().get(&thread_id).cloned() })
    }

    pub fn stop(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        self.db.thread(&thread_id)?;
        self.jobs.stop(|thread, kind| *thread == thread_id && *kind == JobKind::Bisect);
        Ok(Empty {})
    }

    /// Does nothing to one that still runs.
    pub fn dismiss(&self, ThreadParams { thread_id }: ThreadParams) -> Result<Empty> {
        let is_running = |bisect: &Bisect| matches!(bisect.phase, BisectPhase::Copying | BisectPhase::Running);
        self.latest.lock().retain(|thread, bisect| *thread != thread_id || is_running(bisect));
        self.events.send(Notification::BisectChanged { thread_id });
        Ok(Empty {})
    }

    pub fn run(&self, params: TrialParams) -> Result<Bisected> {
        let (thread, command) = (self.db.thread(&params.thread_id)?, Command::of(&params)?);
        self.folders.check(&thread.folder)?;
        let job = self.jobs.begin(&thread.id, JobKind::Bisect).ok_or_else(|| {
            ApiError::new(ErrorCode::ThreadWorking, "this thread's steps are being searched already; stop that first")
        })?;
        let (states, trying, output, runs, runs_left, result, error) = Default::default();
        let begun = Bisect {
            command: command.script.clone(),
            timeout_seconds: command.seconds,
            phase: BisectPhase::Copying,
            states,
            trying,
            output,
            runs,
            runs_left,
            result,
            error,
        };
        self.latest.lock().insert(thread.id.clone(), begun);
        self.change(&thread.id, |_| {});
        let result = self.search(&thread, &command, &job.cancel);
        self.change(&thread.id, |bisect| {
            (bisect.trying, bisect.output, bisect.runs_left) = Default::default();
            (bisect.phase, bisect.result, bisect.error) = match &result {
                Ok(result) => (BisectPhase::Ended, Some(result.clone()), None),
                Err(_) if job.cancel.is_cancelled() => (BisectPhase::Stopped, None, None),
                Err(error) => (BisectPhase::Failed, None, Some(error.message.clone())),
            };
            // Before anyone hears of the end, so that another can begin at once.
            drop(job);
        });
        result
    }

    fn search(&self, thread: &ThreadRow, command: &Command, cancel: &Cancel) -> Result<Bisected> {
        let Snapshot { tick, checkpoint } =
            self.folders.snapshot(&thread.folder, respool_checkpoints::Scan::Everywhere, cancel);
        let (present, store) = (checkpoint.map_err(Failure::unavailable)?, self.folders.store(&thread.folder)?);
        let candidates = self.db.read(|db| states::candidates(db, thread, present.id(), tick))?;
        let (files, states) = states::distinct(&store, &thread.folder, candidates);
        // The thread goes on, and its oldest turns could lose their checkpoints meanwhile.
        let _held: Vec<_> = files.iter().map(|id| store.hold(*id)).collect();
        let (mut search, mut trials) = (Search(vec![None; files.len()]), HashMap::<_, Trial>::new());
        self.change(&thread.id, |bisect| (bisect.states, bisect.runs_left) = (states.clone(), search.runs_left()));
        let mut copy = ScratchCopy::new(&self.folders, &self.agents, thread, present.id(), cancel)?;
        let (outcome, about) = loop {
            let state = match search.next() {
                Next::Try(state) => state,
                Next::End(outcome, about) => break (outcome, about),
            };
            // A step that was taken back leads to files that were there before.
            if let Entry::Vacant(untried) = trials.entry(files[state]) {
                self.change(&thread.id, |bisect| {
                    (bisect.phase, bisect.trying, bisect.output) =
                        (BisectPhase::Copying, Some(state as u32), String::new());
                });
                copy.go_to(files[state])?;
                self.change(&thread.id, |bisect| bisect.phase = BisectPhase::Running);
                let trial =
                    copy.run(command, |output| self.change(&thread.id, |bisect| bisect.output = output.into()))?;
                untried.insert(trial);
            }
            search.0[state] = Some(trials[&files[state]].verdict);
            self.change(&thread.id, |bisect| {
                (bisect.trying, bisect.runs, bisect.runs_left) = (None, trials.len() as u32, search.runs_left());
                for ((state, verdict), tried) in bisect.states.iter_mut().zip(search.verdicts()).zip(&search.0) {
                    (state.verdict, state.tried) = (verdict, tried.is_some());
                }
            });
        };
        self.folders.keep_previews(&thread.folder, [present]);
        let found = Some(&states[*about.end()]).filter(|_| outcome == BisectOutcome::Found);
        let in_turn = found.filter(|state| !matches!(state.kind, BisectStateKind::Between | BisectStateKind::Since));
        let has_suspects = matches!(outcome, BisectOutcome::Found | BisectOutcome::Among);
        Ok(Bisected {
            outcome,
            message: in_words(outcome, &about, &states),
            turn_id: in_turn.and_then(|state| state.turn_id.clone()),
            state_id: found.and_then(|state| state.state_id.clone()),
            runs: trials.len() as u32,
            trial: trials.remove(&files[*about.end()]),
            suspects: about.filter(|_| has_suspects).map(|state| state as u32).collect(),
        })
    }

    fn change(&self, thread: &ThreadId, change: impl FnOnce(&mut Bisect)) {
        self.latest.lock().get_mut(thread).map(change);
        self.events.send(Notification::BisectChanged { thread_id: thread.clone() });
    }
}

fn in_words(outcome: BisectOutcome, about: &RangeInclusive<usize>, states: &[BisectState]) -> String {
    let state = &states[*about.end()];
    let turn = state.turn_number.unwrap_or(1);
    match outcome {
        BisectOutcome::Found => match state.kind {
            BisectStateKind::Step => format!("the command first fails after “{}” in turn {turn}", state.label),
            BisectStateKind::During => {
                format!("the command first fails after edits that were made during turn {turn}, but not by its agent")
            }
            BisectStateKind::Between => {
                format!("the command first fails after changes that were made just before turn {turn}")
            }
            BisectStateKind::Since => "the command first fails after the changes since the latest turn".into(),
            BisectStateKind::Start | BisectStateKind::Turn => format!("the command first fails in turn {turn}"),
        },
        BisectOutcome::PassesNow if about.end() + 1 == states.len() => {
            "the command passes now, in a copy of the folder, so there is no bad step to find".into()
        }
        BisectOutcome::PassesNow => {
            "the command skipped the newest files, and passes on the last that it could judge".into()
        }
        BisectOutcome::FailedBefore if state.turn_id.is_none() => {
            "the command fails now, and the thread has no earlier checkpoint to try it on".into()
        }
        BisectOutcome::FailedBefore => format!(
            "the command already fails on the files from before {}; it ran in a copy with no git history, where all that \
             is ignored or outside the folder is as it is today, so the cause can also lie there",
            if turn == 1 {
                "the first turn".into()
            } else {
                format!("turn {turn}, which are the oldest that are kept")
            }
        ),
        BisectOutcome::Among => format!(
            "the first bad state is one of {}, which cannot be told apart, since the command skipped all but the last",
            about.clone().count()
        ),
        BisectOutcome::AllSkipped => "the command skipped every state, by exiting with 125".into(),
    }
}
