//! What the attempts have come to, and how any two differ.

use super::Attempts;
use crate::db::{self, ThreadRow};
use crate::folders::{Failure, Purpose};
use crate::ledger::entries;
use crate::model::*;
use crate::turns::JobKind;

/// The thread has the rest of a longer one.
const REPLY_BYTES: usize = 64_000;

impl Attempts {
    pub fn compare(&self, ThreadParams { thread_id }: ThreadParams, cancel: &Cancel) -> Result<Comparison> {
        let group = self.group_of(&thread_id)?;
        let prompts = group.iter().map(|thread| self.first_prompt(thread)).collect::<Result<Vec<_>>>()?;
        let attempts = group.into_iter().map(|thread| self.describe(thread, cancel)).collect::<Result<_>>()?;
        Ok(Comparison { prompt: prompts.into_iter().flatten().next().unwrap_or_default(), attempts })
    }

    pub fn diff(
        &self,
        AttemptsDiffParams { thread_id, from }: AttemptsDiffParams,
        cancel: &Cancel,
    ) -> Result<DiffList> {
        let (group, folder) = (self.group_of(&thread_id)?, self.db.thread(&thread_id)?.folder);
        let is_other = |other: &&ThreadRow| {
            other.id != thread_id && other.attempt.as_ref().is_some_and(|mark| mark.number == from)
        };
        let other = group.iter().find(is_other).ok_or_else(|| {
            ApiError::new(ErrorCode::NotFound, format!("there is no other attempt with the number {from}; pick one"))
        })?;
        let theirs = self.folders.preview(&other.folder, cancel).map_err(Failure::unavailable)?;
        let source = self.folders.store(&other.folder)?;
        let adopted = self.folders.lock_to_capture(&folder, cancel).and_then(|lock| {
            self.folders
                .with_store(&lock, Purpose::Preview, |store, limits| store.adopt(&source, &[theirs.id()], limits))
        });
        self.folders.keep_previews(&folder, adopted.map_err(Failure::unavailable)?);
        self.time_machine.list_diff(DiffListParams { folder, from: theirs.id().to_string(), to: None }, cancel)
    }

    fn first_prompt(&self, thread: &ThreadRow) -> Result<Option<String>> {
        self.db.read(|db| match db::attempts::own_turns(db, &thread.id)?.first() {
            Some(first) => db::turns::get_even_if_cut(db, thread, &first.id).map(|turn| turn.typed),
            None => Ok(db::queue::of(db, thread)?.into_iter().next().map(|queued| queued.text)),
        })
    }

    fn describe(&self, thread: ThreadRow, cancel: &Cancel) -> Result<Attempt> {
        let bases = self.db.read(|db| entries::bases(db, &thread.folder))?;
        let made = bases.first().and_then(|base| base.after).ok_or_else(|| Refusal::NoWorktreeBase.into());
        let changes = made.and_then(|from| {
            let params = DiffListParams { folder: thread.folder.clone(), from: from.to_string(), to: None };
            self.time_machine.list_diff(params, cancel)
        });
        let problem = changes.as_ref().err().map(|error| error.message.clone());
        let (span, files) = changes.ok().map(|DiffList { span, files }| (span, files)).unzip();
        let applied = bases.len() > 1 && self.back.is_brought_in(&thread, bases[0].ended)?;
        // Before the check is read, or one that ends in between would seem to have been cut short.
        let is_checking = self.jobs.is_running(&thread.id, JobKind::Check);
        let check = self.db.read(|db| db::attempts::check(db, &thread.id))?.map(|check| {
            let is_cut_short = matches!(check.phase, CheckPhase::Waiting | CheckPhase::Running)
                && !(is_checking || self.jobs.is_running(&thread.id, JobKind::Check));
            let is_stale = check.checkpoint.as_ref().zip(span.as_ref()).is_some_and(|(then, now)| *then != now.to);
            AttemptCheck { phase: if is_cut_short { CheckPhase::Stopped } else { check.phase }, is_stale, ..check }
        });
        self.db.read(|db| {
            let (own, shown) = (db::attempts::own_turns(db, &thread.id)?, db::turns::shown(db, &thread)?);
            let kept: Vec<_> = own.iter().filter(|turn| shown.contains(&turn.id)).collect();
            let latest = db::turns::page(db, kept.last().map(|turn| &turn.id), 1)?.pop();
            Result::<_>::Ok(Attempt {
                turns: kept.len() as u32,
                status: latest.as_ref().map(|turn| turn.status),
                error: latest.as_ref().and_then(|turn| turn.error.clone()),
                reply: latest.map(|turn| respool_agents::clip(&turn.reply, REPLY_BYTES)).unwrap_or_default(),
                milliseconds: own.iter().filter_map(|turn| Some((turn.ended_at? - turn.started_at).max(0))).sum(),
                running_since: own.last().filter(|turn| turn.ended_at.is_none()).map(|turn| turn.started_at),
                usage: db::usage::of_thread(db, &thread.id)?,
                span,
                files: files.unwrap_or_default(),
                problem,
                applied,
                check,
                thread: thread.into_summary(&db::threads::crowd(db)?),
            })
        })
    }
}
