//! Makes the attempts' threads, all or none, and then sends each the prompt.

use respool_agents::Options;

use super::Attempts;
use crate::db::queue::NewPrompt;
use crate::db::{self, NewThread};
use crate::model::*;
use crate::threads::check_options;
use crate::turns::check_not_empty;
use crate::{trials, worktrees};

const AT_ONCE: std::ops::RangeInclusive<usize> = 2..=4;

impl Attempts {
    pub fn start(&self, params: AttemptsStartParams, cancel: &Cancel) -> Result<ThreadList> {
        if !AT_ONCE.contains(&params.attempts.len()) {
            return Err(ApiError::invalid("give two to four attempts"));
        }
        // All that can be refused is, before the first worktree is made.
        let mut prompts = Vec::new();
        for attempt in &params.attempts {
            let images = images::decode(attempt.agent, params.images.as_deref().unwrap_or_default())?;
            check_not_empty(&params.text, images.len())?;
            options_of(attempt, Options::default())?;
            self.agents.wait(cancel, attempt.agent.locate(&self.agents.programs))?;
            let (attended, prompt) =
                (Some(params.attended == Some(true)), NewPrompt::new(params.text.clone(), Starter::User));
            prompts.push(NewPrompt { images, attended, ..prompt });
        }
        let mut made = Vec::new();
        self.make_threads(&params, &mut made, cancel)
            .inspect_err(|_| made.iter().for_each(|thread| self.unmake(thread)))?;
        for (thread, prompt) in made.iter().zip(&prompts) {
            self.turns.send(&thread.id, prompt)?;
        }
        let mut list =
            self.threads.list(ThreadListParams { thread_ids: Some(made.into_iter().map(|made| made.id).collect()) })?;
        list.threads.reverse();
        Ok(list)
    }

    fn make_threads(&self, params: &AttemptsStartParams, made: &mut Vec<ThreadSummary>, cancel: &Cancel) -> Result<()> {
        let title = params.title.as_deref().map(check_title).transpose()?.map(String::from);
        let title = title.or_else(|| title_from(&params.text)).unwrap_or_else(|| "Attempts".into());
        let group_id = uuid::Uuid::new_v4().to_string();
        let marked = |thread: NewThread, attempt: &NewAttempt, number: u32| {
            let model = attempt.model.clone();
            Ok(NewThread {
                title: Some(format!("{title} (attempt {number})")),
                options: options_of(attempt, thread.options.clone())?,
                attempt: Some(AttemptMark { group_id: group_id.clone(), title: title.clone(), number, model }),
                ..thread
            })
        };
        let (attempts, &AttemptsStartParams { setup, ask, .. }) = (params.attempts.iter().zip(1..), params);
        match (&params.folder, params.thread_id.clone().zip(params.turn_id.clone())) {
            (None, Some((thread_id, turn_id))) => {
                for (attempt, number) in attempts {
                    let (thread_id, turn_id, agent) = (thread_id.clone(), turn_id.clone(), Some(attempt.agent));
                    let fork =
                        ForkParams { thread_id, turn_id, worktree: Some(true), agent, setup, ask, shorten: None };
                    let adjust = |fork| marked(fork, attempt, number);
                    made.push(self.back.fork_with(fork, cancel, adjust, |_, _| Ok(()))?);
                }
            }
            (Some(folder), None) if params.thread_id.is_none() && params.turn_id.is_none() => {
                let origin = self.folders.resolve(folder)?;
                if let Some(problem) = self.worktrees.bases(FolderParams { folder: origin.clone() }, cancel)?.problem {
                    return Err(ApiError::new(ErrorCode::GitFailed, problem));
                }
                self.db.write_unsynced(|tx| Ok(db::folders::add(tx, &origin)?))?;
                let files = trials::present(&self.folders, &origin, cancel)?;
                // Someone can be editing the folder while the worktrees are made from it.
                let make_same = |_: &ThreadId, worktree: &str| {
                    let has_changed = trials::present(&self.folders, &origin, cancel)?.id() != files.id();
                    has_changed
                        .then(|| self.back.fill_new_worktree([&origin, worktree], files.id(), cancel))
                        .transpose()
                };
                for (attempt, number) in attempts {
                    let worktree =
                        Some(NewWorktree { base: Base::Uncommitted, branch: None, setup: SetupWish::of(setup, ask) });
                    let thread = marked(
                        NewThread { worktree, ..NewThread::new(origin.clone(), attempt.agent) },
                        attempt,
                        number,
                    )?;
                    made.push(self.threads.create_with(thread, cancel, make_same, |_, _, _| Ok(()))?);
                }
            }
            _ => return Err(ApiError::invalid("give `folder`, or `threadId` and `turnId`")),
        }
        Ok(())
    }

    /// For one that has had no prompt, so that its worktree holds only copies.
    fn unmake(&self, thread: &ThreadSummary) {
        let params = ThreadDeleteParams { thread_id: thread.id.clone(), remove_worktree: None, discard: None };
        match self.threads.delete(params, &Cancel::new()) {
            Ok(_) => thread.worktree.iter().for_each(worktrees::discard_unused),
            Err(error) => tracing::warn!("an attempt is left without its prompt: {error}"),
        }
    }
}

/// `usual` is what the thread would have had.
fn options_of(NewAttempt { agent, access, model, effort }: &NewAttempt, usual: Options) -> Result<Options> {
    let (access, before_plan) = access.map_or((usual.access, usual.before_plan), |access| (access, None));
    check_options(*agent, Options { access, before_plan, model: model.clone(), effort: effort.clone(), ..usual })
}
