//! The only code that restores a project's files. It locks the folder, checks the plan against the preview that the
//! user saw, and saves the present. Then it moves the files and commits to the database: both, or neither.

use respool_checkpoints::{Error, Restore, Scan};

use super::Back;
use super::background::{Background, Ends};
use super::leftovers;
use super::plan::Permit;
use super::promise::{Mode, seal};
use super::selection::Selection;
use super::target::{Prepared, Target};
use crate::db::{self, ThreadRow, Tx};
use crate::folders::{Failure, FolderLock, Purpose};
use crate::history::list_files;
use crate::ledger::{self, NewRestore};
use crate::model::*;

/// What a call means to do, once the rules have let it through.
pub struct Intent<T> {
    pub thread: ThreadRow,
    /// What a preview's id stands for, besides the affected paths.
    pub subject: String,
    /// `None` if the files stay.
    pub files: Option<FileMove>,
    pub background: Background,
    pub details: T,
}

pub struct FileMove {
    pub permit: Permit,
    pub folder: String,
    pub target: Target,
    pub selection: Selection,
    /// Names the state that is saved first.
    pub label: String,
    /// Whether the thread's background work could write over the files, and so is ended unless it is spared.
    pub ends_background_work: bool,
    pub warnings: Vec<Warning>,
    /// The files that stay because a process that is spared writes to them. Planning finds them.
    pub in_use: Vec<SkippedPath>,
}

impl FileMove {
    pub fn new(permit: Permit, folder: &str, target: Target, label: impl Into<String>) -> Self {
        let (selection, warnings, in_use) = Default::default();
        Self {
            permit,
            folder: folder.into(),
            target,
            selection,
            label: label.into(),
            ends_background_work: true,
            warnings,
            in_use,
        }
    }
}

/// An intent with its plan checked. It holds the folder's lock until it is carried out or dropped.
pub struct Planned<'a, T> {
    pub intent: Intent<T>,
    pub plan: FilePlan,
    prepared: Option<Prepared>,
    ends: Option<Ends>,
    lock: Option<FolderLock<'a>>,
}

impl<T> Planned<'_, T> {
    pub fn restore(&self) -> Option<&Restore> {
        self.prepared.as_ref().map(|prepared| &prepared.restore)
    }
}

impl Back {
    /// `promised` is the id of the preview that the user saw.
    pub(super) fn plan<T>(
        &self,
        mode: Mode,
        promised: Option<&str>,
        cancel: &Cancel,
        intend: impl Fn() -> Result<Intent<T>>,
    ) -> Result<Planned<'_, T>> {
        let (mut intent, mut lock) = (intend()?, None::<FolderLock>);
        while let Some(files) =
            intent.files.as_ref().filter(|files| lock.as_ref().is_none_or(|lock| lock.folder() != files.folder))
        {
            lock.take();
            if mode == Mode::Preview {
                lock = Some(self.folders.lock_to_capture(&files.folder, cancel)?);
            } else {
                lock = Some(self.folders.lock_to_restore(&files.folder, cancel)?);
                // Any turn that starts from here on waits for the lock, and any that started before now meets the rules.
                intent = intend()?;
            }
        }
        let overwrites = intent.files.as_ref().is_some_and(|files| files.ends_background_work);
        let ends = self.foresee(&intent.thread, &intent.background, overwrites)?;
        let Some((files, lock)) = intent.files.as_mut().zip(lock) else {
            let mut plan = seal(FilePlan::default(), None, &intent.subject, promised, mode)?;
            ends.iter().for_each(|ends| ends.describe(&mut plan));
            return Ok(Planned { plan, intent, prepared: None, ends, lock: None });
        };
        let mut prepared = self.prepare(&lock, files, mode)?;
        files.in_use = ends
            .iter()
            .flat_map(|ends| ends.files_in_use(&self.db, &intent.thread.id, &files.folder, &prepared.restore))
            .collect();
        if !files.in_use.is_empty() {
            files.selection.picks.extend(files.in_use.iter().map(|file| (file.path.clone(), Pick::Keep)));
            prepared = self.prepare(&lock, files, mode)?;
        }
        let mut plan = self.describe(files, &prepared, &intent.subject, promised, mode)?;
        ends.iter().for_each(|ends| ends.describe(&mut plan));
        if ends.is_none() && files.ends_background_work {
            plan.ends = self.agents.background_work(&intent.thread);
        }
        if mode == Mode::Preview {
            self.folders
                .keep_previews(&files.folder, [prepared.restore.present.clone(), prepared.restore.target.clone()]);
        }
        Ok(Planned { intent, plan, prepared: Some(prepared), ends, lock: (mode == Mode::Apply).then_some(lock) })
    }

    /// Moves the files and runs `commit`, both or neither, across a crash too. `commit` is given the restore's ledger
    /// entry if a file moved.
    pub(super) fn carry_out<T>(
        &self,
        planned: &mut Planned<T>,
        commit: impl Fn(&Tx, &Intent<T>, Option<EntryId>) -> Result<()>,
    ) -> Result<()> {
        let Planned { intent, plan, prepared, ends, lock } = planned;
        ends.take().map(|ends| self.end(&intent.thread, ends)).transpose()?;
        let commit = |tx: &Tx, entry| commit_unless_overtaken(tx, &intent.thread, || commit(tx, intent, entry));
        let (Some(files), Some(prepared), Some(lock)) = (&intent.files, prepared, lock.take()) else {
            return self.db.write(|tx| commit(tx, None));
        };
        if files.ends_background_work && !intent.background.sparing.spares() {
            self.jobs.stop_commands(&intent.thread.id);
            self.agents.end_background_work(&intent.thread).map_err(|error| Refusal::RestoreBlocked(error.0))?;
        }
        if !plan.ends.is_empty() {
            // The promise was checked above. What the ended work wrote since goes back with the rest.
            *prepared = self.prepare(&lock, files, Mode::Apply)?;
            *plan = FilePlan {
                ends: plan.ends.clone(),
                processes: plan.processes.clone(),
                ..self.describe(files, prepared, &intent.subject, None, Mode::Apply)?
            };
        }
        plan.warnings.extend(self.move_files(&lock, files, prepared, Some(&intent.thread), true, commit)?);
        Ok(())
    }

    /// For a worktree that has no thread yet. What it holds is saved only if asked, since git has a fresh checkout.
    pub(super) fn fill_worktree(&self, files: &FileMove, saves_present: bool, cancel: &Cancel) -> Result<()> {
        let lock = self.folders.lock_to_restore(&files.folder, cancel)?;
        let prepared = self.prepare(&lock, files, Mode::Apply)?;
        let warning = self.move_files(&lock, files, &prepared, None, saves_present, |_, _| Ok(()))?;
        warning.map_or(Ok(()), |warning| Err(Refusal::RestoreBlocked(warning.message).into()))
    }

    /// Returns what went wrong after the files had moved for good.
    fn move_files(
        &self,
        lock: &FolderLock,
        FileMove { permit: _permit, folder, label, .. }: &FileMove,
        Prepared { restore, effect, .. }: &Prepared,
        thread: Option<&ThreadRow>,
        saves_present: bool,
        commit: impl Fn(&Tx, Option<EntryId>) -> Result<()>,
    ) -> Result<Option<Warning>> {
        let (token, moves) = (format!("{:016x}", fastrand::u64(..)), !restore.changes.is_empty());
        let states = (moves && saves_present).then(|| (restore.present.id(), restore.target.id()));
        let entry = NewRestore { folder, thread, token: &token, states, label, effect: effect.as_ref() };
        if !moves {
            // What was to be reversed is gone already, which must still count.
            self.db.write(|tx| {
                ledger::add_restore(tx, &entry, self.clock.tick())?;
                commit(tx, None)
            })?;
            return Ok(None);
        }
        // Unsynced, since after a power cut the journal alone is enough to put the files back.
        self.db.write_unsynced(|tx| Ok(ledger::open_restore(tx, &entry)?))?;
        let committed = restore.apply(&token).map_err(|error| Failure::from(error).into()).and_then(|()| {
            self.db.write(|tx| {
                commit(tx, Some(ledger::add_restore(tx, &entry, self.clock.tick())?))?;
                tx.changed(&db::rewinds::lapse(tx, folder, thread.map(|thread| &thread.id))?);
                tx.send(Event::CheckpointsChanged);
                Ok(())
            })
        });
        // Whichever way it went, the database now says so. A failure here meets the next use of the folder again.
        if committed.is_err() && self.folders.settle_store(&*self.folders.store(folder)?).is_ok() {
            // All is as it was, so there is no state to list. If this fails, it is listed all the same.
            let _ = self.db.write_unsynced(|tx| Ok(ledger::forget_open_restore(tx, &token)?));
        }
        let record = || if committed.is_ok() { self.record_result(lock, restore, &token) } else { Ok(()) };
        let settled = self.folders.settle_and(folder, record);
        committed?;
        Ok(settled.flatten().err().map(|failure| {
            Warning::new(ErrorCode::RestoreBlocked, format!("the files have moved, but then: {failure}"))
        }))
    }

    fn prepare(&self, lock: &FolderLock, files: &FileMove, mode: Mode) -> Result<Prepared, Failure> {
        self.folders
            .with_store(lock, mode.purpose(), |store, limits| files.target.prepare(&files.selection, store, limits))
    }

    fn describe(
        &self,
        moving: &FileMove,
        prepared: &Prepared,
        subject: &str,
        promised: Option<&str>,
        mode: Mode,
    ) -> Result<FilePlan> {
        let Prepared { restore, collisions, left_alone, .. } = prepared;
        let (mut files, folders) = list_files(&restore.changes);
        if let Target::Checkpoint { tick, .. } = moving.target {
            let outside = self.edited_outside_turns(&moving.folder, tick, restore.present.id())?;
            files.iter_mut().for_each(|file| file.outside_turns = outside.contains(&file.path));
        }
        let unnamed = left_alone.iter().filter(|path| !restore.skipped.contains(path));
        let plan = FilePlan {
            files,
            folders,
            skipped: restore
                .skipped
                .iter()
                .chain(unnamed)
                .map(SkippedPath::from)
                .chain(moving.in_use.iter().cloned())
                .collect(),
            conflicts: collisions.clone(),
            warnings: moving.warnings.iter().cloned().chain(leftovers::warnings(restore)).collect(),
            span: Some(Span::new(&moving.folder, restore.target.id(), restore.present.id())),
            ..FilePlan::default()
        };
        let blocked = (!restore.obstacles.is_empty()).then(|| Error::Blocked(restore.obstacles.clone()).to_string());
        seal(plan, blocked, subject, promised, mode)
    }

    /// The checkpoint holds all that moved, ignored or not, so that the ledger knows what there is to return.
    fn record_result(&self, lock: &FolderLock, restore: &Restore, token: &str) -> Result<(), Failure> {
        let moved: Vec<_> = restore.changes.iter().map(|(change, _)| change.path.clone()).collect();
        // The files have moved, so a stop is too late.
        let limits = self.folders.limits(Purpose::Restore, &Cancel::new())?;
        let after = self.folders.store(lock.folder())?.capture_including(Scan::WhereChanged, &limits, &moved)?;
        self.folders.catch_up_soon(lock.folder(), moved);
        Ok(self.db.write_unsynced(|tx| {
            Ok(ledger::set_restore_after(tx, lock.folder(), token, after.id(), self.clock.tick())?)
        })?)
    }
}

/// A report or a parent's message can start a turn at any time. `thread` is as the rules saw it.
pub fn commit_unless_overtaken(tx: &Tx, thread: &ThreadRow, commit: impl FnOnce() -> Result<()>) -> Result<()> {
    let now = db::threads::get(tx, &thread.id)?;
    if now.tip != thread.tip {
        return Err(Refusal::ThreadWorking(now.named()).into());
    }
    commit()?;
    tx.changed([&thread.id]);
    Ok(db::threads::mark_used(tx, &thread.id)?)
}
