//! Checkpoints between a turn's tool calls, which part its steps from each other and from the user's edits.

use std::path::{Path, PathBuf};

use respool_checkpoints::{Change, Checkpoint, Replay, Scan, os};
use rusqlite::Connection;

use super::progress::Progress;
use super::writers::{Due, Writes};
use super::{Turns, backups};
use crate::db::ThreadRow;
use crate::folders::{Failure, Purpose, Snapshot};
use crate::ledger::entries::Author;
use crate::ledger::{self, TurnPart};
use crate::model::{Cancel, Result, TurnId};

/// A tool call in words, and its place among the turn's items.
type Call<'a> = (&'a str, Option<u32>);

/// Whose the changes since a turn's last checkpoint are.
pub struct Split {
    /// The folder with the agent's changes alone. `None` if it made none.
    agents: Option<Checkpoint>,
    now: Checkpoint,
    tick: i64,
}

impl Split {
    pub fn record(&self, db: &Connection, thread: &ThreadRow, turn: &TurnId, (label, call_index): Call) -> Result<()> {
        let (now, tick) = (self.now.id(), self.tick);
        if let Some(after) = self.agents.as_ref().map(Checkpoint::id) {
            let tick = if after == now { tick } else { tick - 1 };
            ledger::add_part(db, thread, turn, &TurnPart { author: Author::Step, label, call_index, after, tick })?;
        }
        Ok(ledger::add_part(
            db,
            thread,
            turn,
            &TurnPart { author: Author::Nobody, label: "", call_index: None, after: now, tick },
        )?)
    }
}

impl Turns {
    /// What a running turn has changed so far becomes a step, for a tool of Respool's that its agent has called.
    pub fn end_step(&self, thread: &ThreadRow, turn: &TurnId, call: &str, cancel: &Cancel) -> Result<(), Failure> {
        self.checkpoint(thread, turn, (call, None), &Writes::Anything, cancel).map(drop)
    }

    /// The agent goes on once this returns, since its pauses are dropped.
    pub(super) fn take_due_step(&self, progress: &mut Progress, cancel: &Cancel) -> Result<(), Failure> {
        if progress.writers.due() == Due::No {
            return Ok(());
        }
        let (thread, turn) = (&progress.turn.thread, &progress.turn.id);
        // Listing the processes is slow, and a call that is about to run waits for it.
        let matters = progress.earlier_background_work.is_none() || progress.writers.ongoing() != Writes::Anything;
        let in_background = matters && progress.writers.has_command() && {
            let work = self.agents.background_work(thread);
            let earlier = progress.earlier_background_work.get_or_insert_with(|| work.clone());
            work.iter().any(|work| !earlier.contains(work))
        };
        let (stretch, _paused) = progress.writers.end_stretch(in_background);
        let call = (&*stretch.call, progress.transcript.index_of(stretch.item.as_ref()));
        let now = self
            .checkpoint(thread, turn, call, &stretch.writes, cancel)
            .inspect_err(|_| progress.writers.take_back(&stretch))?;
        backups::drop_unnamed_memory(&self.db, thread, turn, progress.writers.named_files())?;
        let (mut files, memory) = (progress.writers.named_files(), progress.memory.as_deref());
        Ok(files.try_for_each(|file| backups::take(&self.db, &self.folders, thread, turn, file, now.id(), memory))?)
    }

    fn checkpoint(
        &self,
        thread: &ThreadRow,
        turn: &TurnId,
        call: Call,
        writes: &Writes,
        cancel: &Cancel,
    ) -> Result<Checkpoint, Failure> {
        let Snapshot { tick, checkpoint } = self.folders.snapshot(&thread.folder, Scan::WhereChanged, cancel);
        let split = self.split(thread, turn, writes, checkpoint?, tick);
        self.db.write_unsynced(|tx| split.record(tx, thread, turn, call))?;
        backups::note_edits(&self.db, &self.folders, thread, turn, writes, Some(split.now.id()), tick)?;
        Ok(split.now)
    }

    pub(super) fn split(
        &self,
        thread: &ThreadRow,
        turn: &TurnId,
        writes: &Writes,
        now: Checkpoint,
        tick: i64,
    ) -> Split {
        let agents = match writes {
            Writes::Anything => Some(now.clone()),
            Writes::Only(files) if files.is_empty() => None,
            Writes::Only(files) => Some(self.with_only(files, thread, turn, &now).unwrap_or_else(|why| {
                tracing::warn!("all that changed during an edit counts as that edit's: {why}");
                now.clone()
            })),
        };
        Split { agents, now, tick }
    }

    /// The folder as it would be if only these files had changed, with the folders that they are in.
    fn with_only(
        &self,
        files: &[PathBuf],
        thread: &ThreadRow,
        turn: &TurnId,
        now: &Checkpoint,
    ) -> Result<Checkpoint, Failure> {
        let Some(before) = self.db.read(|db| ledger::reached(db, thread, turn))? else { return Ok(now.clone()) };
        // An edit tool writes through a link, or replaces or removes the link itself.
        let places = |file: PathBuf| {
            let itself = file.parent().zip(file.file_name()).map(|(above, name)| os::resolve_links(above).join(name));
            itself.into_iter().chain([os::resolve_links(&file)])
        };
        let folder = Path::new(&thread.folder);
        let named: Vec<PathBuf> = files.iter().map(|file| folder.join(file)).flat_map(places).collect();
        let is_named = |change: &Change| {
            let path = folder.join(os::as_path(&change.path));
            named.iter().any(|file| file.starts_with(&path))
        };
        let store = self.folders.store(&thread.folder)?;
        let (own, others): (Vec<_>, Vec<_>) = store.changes(before, now.id())?.into_iter().partition(is_named);
        if others.is_empty() {
            return Ok(now.clone());
        }
        let mut replay = Replay::default();
        replay.add(own);
        Ok(store.replay(before, &replay, &self.folders.limits(Purpose::Restore, &Cancel::new())?)?.checkpoint)
    }
}
