//! The one path by which files move: rules, lock, plan, promise, and a commit that goes with the files or not at all.

use std::collections::BTreeSet;
use std::sync::Arc;

use respool_checkpoints::{CheckpointId, Error, Replay, Restore, Returning, Scan, Skipped};
use rusqlite::Connection;

use super::promise::{Mode, seal};
use super::selection::Selection;
use crate::api::*;
use crate::db::ThreadRow;
use crate::db::entries::Effect;
use crate::db::ledger::{EntryId, NewRestore};
use crate::folders::{Failure, FolderLock, describe_skipped};
use crate::history::list_files;
use crate::refusal::Refusal;
use crate::{Engine, Result, db};

/// What a call means to do, once its own rules have let it through.
pub struct Intent<T> {
    pub thread: ThreadRow,
    /// What a preview's id stands for, besides the affected paths.
    pub subject: String,
    /// `None` if the files stay.
    pub motion: Option<Motion>,
    pub rest: T,
}

pub struct Motion {
    pub folder: String,
    pub way: Way,
    pub selection: Selection,
    /// Names the state that is saved first.
    pub label: String,
    /// Whether the thread's background work is ended, so that nothing writes over the files.
    pub silences: bool,
    pub warnings: Vec<Warning>,
}

pub enum Way {
    /// To how the folder stood at that tick.
    To { checkpoint: CheckpointId, tick: i64 },
    /// Reverses what these steps did.
    Reverse { replay: Replay, steps: BTreeSet<EntryId> },
    /// Makes changes that were made elsewhere.
    Merge(Replay),
}

impl Motion {
    pub fn new(thread: &ThreadRow, way: Way, label: impl Into<String>) -> Self {
        let (selection, warnings) = Default::default();
        Self { folder: thread.folder.clone(), way, selection, label: label.into(), silences: true, warnings }
    }
}

/// An intent with its plan checked. To apply it, it holds the folder's lock.
pub struct Ready<'a, T> {
    pub intent: Intent<T>,
    pub plan: FilePlan,
    moving: Option<(FolderLock<'a>, Prepared)>,
}

struct Prepared {
    restore: Restore,
    collisions: Vec<String>,
    left_alone: Vec<Skipped>,
    effect: Option<Effect>,
}

impl<T> Ready<'_, T> {
    pub fn restore(&self) -> Option<&Restore> {
        self.moving.as_ref().map(|(_, prepared)| &prepared.restore)
    }
}

impl Engine {
    pub(crate) fn get_ready<T>(
        self: &Arc<Self>,
        mode: Mode,
        promised: Option<&str>,
        intend: impl Fn() -> Result<Intent<T>>,
    ) -> Result<Ready<'_, T>> {
        let (mut intent, mut lock) = (intend()?, None::<FolderLock>);
        while let Some(motion) =
            intent.motion.as_ref().filter(|motion| lock.as_ref().is_none_or(|lock| lock.folder() != motion.folder))
        {
            drop(lock);
            lock = Some(if mode == Mode::Apply {
                self.lock_to_restore(&motion.folder)
            } else {
                self.lock_to_capture(&motion.folder)
            });
            // Any turn that starts from here on waits for the lock, and any that started before now meets the rules.
            if mode == Mode::Apply {
                intent = intend()?;
            }
        }
        let Some((motion, lock)) = intent.motion.as_ref().zip(lock) else {
            return Ok(Ready {
                plan: seal(FilePlan::default(), None, &intent.subject, promised, mode)?,
                intent,
                moving: None,
            });
        };
        let prepared = self.prepare(&lock, motion)?;
        let ends = if motion.silences {
            self.runtime.block_on(self.agent(&intent.thread).background_work())
        } else {
            Vec::new()
        };
        let plan = FilePlan { ends, ..self.survey(motion, &prepared, &intent.subject, promised, mode)? };
        if mode == Mode::Preview {
            self.folders.keep_for_a_look([prepared.restore.present.clone(), prepared.restore.target.clone()]);
        }
        Ok(Ready { intent, plan, moving: Some((lock, prepared)) })
    }

    /// Moves the files and runs `commit`, both or neither, across a crash too. `commit` is given the restore's ledger
    /// entry if a file moved.
    pub(crate) fn carry_out<T>(
        self: &Arc<Self>,
        ready: &mut Ready<T>,
        commit: impl Fn(&Connection, &Intent<T>, Option<EntryId>) -> Result<()>,
    ) -> Result<()> {
        let Ready { intent, plan, moving } = ready;
        let commit =
            |db: &Connection, entry| self.commit_unless_overtaken(db, &intent.thread, |db| commit(db, intent, entry));
        let (Some(motion), Some((lock, prepared))) = (&intent.motion, moving) else {
            return self.db.write(|db| commit(db, None));
        };
        if motion.silences {
            self.commands.stop(|other, _| *other == intent.thread.id);
            let ended = self.runtime.block_on(self.agent(&intent.thread).end_background_work());
            ended.map_err(|error| Refusal::RestoreBlocked(error.0))?;
        }
        if !plan.ends.is_empty() {
            // The promise was checked above. What the ended work wrote since goes back with the rest.
            *prepared = self.prepare(lock, motion)?;
            *plan = FilePlan {
                ends: plan.ends.clone(),
                ..self.survey(motion, prepared, &intent.subject, None, Mode::Apply)?
            };
        }
        let (restore, token) = (&prepared.restore, format!("{:016x}", fastrand::u64(..)));
        let mut entry = NewRestore {
            folder: &motion.folder,
            token: &token,
            before: None,
            label: &motion.label,
            effect: prepared.effect.as_ref(),
        };
        if restore.changes.is_empty() {
            // What was to be reversed is gone already, which must still count.
            return self.db.write(|db| {
                db::ledger::add_restore(db, &intent.thread, &entry, self.tick())
                    .map_err(ApiError::from)
                    .and_then(|_| commit(db, None))
            });
        }
        entry.before = Some(restore.present.id());
        let committed = restore.apply(&token).map_err(|error| Failure::from(error).into()).and_then(|()| {
            self.db.write(|db| {
                commit(db, Some(db::ledger::add_restore(db, &intent.thread, &entry, self.tick())?))?;
                Ok(db::rewinds::lapse(db, &motion.folder, Some(&intent.thread.id))?)
            })
        });
        // Whichever way it went, the database now says so. A failure here meets the next use of the folder again.
        let settled = self.settle_restore(&motion.folder);
        self.notify_changed(&committed?);
        if let Err(failure) = settled.and_then(|()| self.record_result(lock, &token)) {
            let message = format!("the files have moved, but then: {failure}");
            plan.warnings.push(Warning { code: ErrorCode::RestoreBlocked, message, threads: Vec::new() });
        }
        self.housekeeping.run_soon();
        Ok(())
    }

    /// A report or a parent's message can start a turn at any time. `thread` is as the rules saw it.
    pub(crate) fn commit_unless_overtaken(
        &self,
        db: &Connection,
        thread: &ThreadRow,
        commit: impl FnOnce(&Connection) -> Result<()>,
    ) -> Result<()> {
        let now = db::threads::get(db, &thread.id)?;
        if now.tip != thread.tip {
            return Err(Refusal::ThreadWorking(now.named()).into());
        }
        commit(db)?;
        db::threads::mark_used(db, &thread.id)?;
        // Whoever reads on this word waits for the transaction.
        self.notify_changed([&thread.id]);
        Ok(())
    }

    fn prepare(&self, lock: &FolderLock, Motion { way, selection, .. }: &Motion) -> Result<Prepared, Failure> {
        let (mut collisions, mut left_alone, mut paths) = (Vec::new(), Vec::new(), BTreeSet::new());
        let mut kept = selection.kept();
        let is_whole = selection.paths.is_none() && kept.is_empty();
        let restore = self.with_store_to_restore(lock, |store, limits| {
            let target = if let Way::To { checkpoint, .. } = way { Some(store.hold(*checkpoint)) } else { None };
            store.prepare_restore_to(limits, &Returning::new(), |present| {
                let mut replay = Replay::default();
                match (way, target.as_ref().filter(|_| is_whole)) {
                    (_, Some(whole)) => return Ok(whole.clone()),
                    (Way::To { checkpoint, .. }, _) => replay.add(store.changes(present, *checkpoint)?),
                    (Way::Reverse { replay: given, .. } | Way::Merge(given), _) => replay.clone_from(given),
                }
                selection.narrow(&mut replay);
                selection.add_picks(&mut replay);
                let replayed = store.replay(present, &replay, limits)?;
                paths = replay.changes().iter().map(|change| change.path.to_string()).collect();
                // Such a folder is still to go, along with the last file in it.
                for folder in &replayed.occupied {
                    paths.remove(&folder.to_string());
                }
                (collisions, left_alone) =
                    (replayed.collisions.iter().map(ToString::to_string).collect(), replayed.skipped);
                Ok(replayed.checkpoint)
            })
        })?;
        kept.extend(left_alone.iter().map(|skipped| skipped.path.to_string()));
        kept.retain(|path| paths.remove(path));
        let effect = match way {
            Way::To { tick, .. } => Some(Effect::Jump { tick: *tick, only: selection.paths.clone(), kept }),
            Way::Reverse { steps, .. } => Some(Effect::Reverse { steps: steps.clone(), paths, kept }),
            Way::Merge(_) => None,
        };
        Ok(Prepared { restore, collisions, left_alone, effect })
    }

    fn survey(
        &self,
        motion: &Motion,
        prepared: &Prepared,
        subject: &str,
        promised: Option<&str>,
        mode: Mode,
    ) -> Result<FilePlan> {
        let Prepared { restore, collisions, left_alone, .. } = prepared;
        let (mut files, folders) = list_files(&restore.changes);
        if let Way::To { tick, .. } = motion.way {
            let outside = self.edited_outside_turns(&motion.folder, tick, restore.present.id())?;
            files.iter_mut().for_each(|file| file.outside_turns = outside.contains(&file.path));
        }
        let unnamed = left_alone.iter().filter(|path| !restore.skipped.contains(path));
        let plan = FilePlan {
            files,
            folders,
            skipped: describe_skipped(&restore.skipped.iter().chain(unnamed).cloned().collect::<Vec<_>>()),
            conflicts: collisions.clone(),
            warnings: motion.warnings.clone(),
            span: Some(Span::new(&motion.folder, restore.target.id(), restore.present.id())),
            ..FilePlan::default()
        };
        let blocked = (!restore.obstacles.is_empty()).then(|| Error::Blocked(restore.obstacles.clone()).to_string());
        seal(plan, blocked, subject, promised, mode)
    }

    fn record_result(&self, lock: &FolderLock, token: &str) -> Result<(), Failure> {
        let (store, limits) = self.ready_store(lock, crate::folders::RESTORE_RESERVE_BYTES)?;
        let after = store.capture(Scan::WhereChanged, &limits, &|_| {})?;
        Ok(self.db.write_unsynced(|db| {
            Ok(db::ledger::set_restore_after(db, lock.folder(), token, after.id(), self.tick())?)
        })?)
    }
}
