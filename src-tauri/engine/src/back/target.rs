//! Works out, from the present files, exactly what a way back would leave in the folder.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use bstr::BString;
use respool_checkpoints::{
    Checkpoint, CheckpointId, Edit, Error, Found, Limits, Replay, Restore, Returning, Skipped, State, Store,
};

use super::selection::{Selection, covers};
use crate::db::backups::FileBackup;
use crate::ledger::entries::Effect;
use crate::model::{EntryId, Pick};

/// For a copy that was taken where files have no mode.
const DEFAULT_MODE: u32 = 0o644;

#[derive(Clone)]
pub enum Target {
    /// How the folder stood at that tick. `returning` is what goes back although ignore rules would leave it alone.
    Checkpoint { checkpoint: CheckpointId, tick: i64, returning: Returning },
    /// The present, with what these steps did reversed.
    Reverse { replay: Replay, steps: BTreeSet<EntryId> },
    /// The same for one step, whose edits are followed into the files that have been renamed since `after`.
    TakeBack { replay: Replay, step: EntryId, after: CheckpointId },
    /// The present, with changes that were made elsewhere.
    Merge(Replay),
    /// The present, with a file changed from one version to another. With no `from`, whatever it holds is replaced.
    Edit { path: BString, from: Option<Edit>, to: Edit },
    /// The copy of a file that no checkpoint holds, for that file's own store. `name` is what the user knows it by.
    Backup { backup: FileBackup, name: String },
}

pub struct Prepared {
    pub restore: Restore,
    /// The files that collide with other edits and have no pick.
    pub collisions: Vec<String>,
    pub left_alone: Vec<Skipped>,
    pub effect: Option<Effect>,
}

impl Target {
    pub fn checkpoint(checkpoint: CheckpointId, tick: i64) -> Self {
        Self::Checkpoint { checkpoint, tick, returning: Returning::new() }
    }

    pub fn prepare(&self, selection: &Selection, store: &Arc<Store>, limits: &Limits) -> Result<Prepared, Error> {
        match self {
            Self::Checkpoint { checkpoint, tick, returning } => {
                let (restore, replayed) = to_checkpoint(&store.hold(*checkpoint), returning, selection, store, limits)?;
                Ok(replayed
                    .with(restore, |_, kept| Some(Effect::Jump { tick: *tick, only: selection.paths.clone(), kept })))
            }
            Self::Reverse { replay, steps } => {
                let (restore, replayed) =
                    replaying(|_| Ok(replay.clone()), &Returning::new(), selection, store, limits)?;
                Ok(replayed.with(restore, |paths, kept| Some(Effect::Reverse { steps: steps.clone(), paths, kept })))
            }
            Self::TakeBack { replay, step, after } => {
                let changes = |present| under_new_names(replay, [*after, present], store, limits);
                let (restore, replayed) = replaying(changes, &Returning::new(), selection, store, limits)?;
                Ok(replayed.with(restore, |paths, kept| Some(Effect::Reverse { steps: [*step].into(), paths, kept })))
            }
            Self::Merge(replay) => {
                let (restore, replayed) =
                    replaying(|_| Ok(replay.clone()), &Returning::new(), selection, store, limits)?;
                Ok(replayed.with(restore, |_, _| None))
            }
            Self::Edit { path, from, to } => {
                let held = RefCell::new(Vec::new());
                let changes = |present| {
                    let with = |edit: &Edit| match store.edited(present, &[(path.clone(), edit.clone())], limits)? {
                        (edited, obstacles) if obstacles.is_empty() => {
                            held.borrow_mut().push(edited.clone());
                            Ok(edited.id())
                        }
                        (_, obstacles) => Err(Error::Blocked(obstacles)),
                    };
                    let mut replay = Replay::default();
                    replay.add(store.changes(from.as_ref().map_or(Ok(present), with)?, with(to)?)?);
                    Ok(replay)
                };
                let (restore, replayed) = replaying(changes, &Returning::new(), selection, store, limits)?;
                Ok(replayed.with(restore, |_, _| None))
            }
            Self::Backup { backup, name } => to_backup(backup, name, selection.picks.get(name).copied(), store, limits),
        }
    }
}

/// What came of making changes to the present.
#[derive(Default)]
struct Replayed {
    collisions: Vec<String>,
    left_alone: Vec<Skipped>,
    paths: BTreeSet<String>,
    /// Those that were to change, and stay as they are.
    kept: BTreeSet<String>,
}

impl Replayed {
    fn with(
        self,
        restore: Restore,
        effect: impl FnOnce(BTreeSet<String>, BTreeSet<String>) -> Option<Effect>,
    ) -> Prepared {
        let Self { collisions, left_alone, mut paths, mut kept } = self;
        // Those that the restored rules ignore stay too.
        kept.extend(restore.skipped.iter().map(|skipped| skipped.path.to_string()));
        kept.retain(|path| paths.remove(path));
        Prepared { restore, collisions, left_alone, effect: effect(paths, kept) }
    }
}

fn under_new_names(
    replay: &Replay,
    [then, now]: [CheckpointId; 2],
    store: &Store,
    limits: &Limits,
) -> Result<Replay, Error> {
    let (since, mut replay) = (store.changes(then, now)?, replay.clone());
    let gone: BTreeSet<_> = since.iter().filter(|change| !change.to.is_file()).map(|change| &change.path).collect();
    let mut new: Vec<_> =
        since.iter().filter(|change| !change.from.is_file()).map(|change| (change.path.clone(), change.to)).collect();
    for edit in replay.changes().to_vec() {
        if edit.from.is_file()
            && edit.to.is_file()
            && gone.contains(&edit.path)
            && let Some((name, _)) = store.most_alike((&edit.path, edit.from), new.clone(), &limits.cancel)?
        {
            new.retain(|(other, _)| *other != name);
            replay.rename(&edit.path, name);
        }
    }
    Ok(replay)
}

fn to_checkpoint(
    target: &Checkpoint,
    returning: &Returning,
    selection: &Selection,
    store: &Arc<Store>,
    limits: &Limits,
) -> Result<(Restore, Replayed), Error> {
    let whole = |limits: &Limits| store.prepare_restore_to(limits, returning, |_| Ok(target.clone()));
    if selection.paths.is_none() && selection.kept().is_empty() {
        return Ok((whole(limits)?, Replayed::default()));
    }
    // What returns is in no diff against the target, so the part is taken from a plan for the whole.
    let whole = (!returning.is_empty()).then(|| whole(&Limits { preview: true, ..limits.clone() })).transpose()?;
    let changes = |present| {
        let (mut replay, mut rest) = (Replay::default(), store.changes(present, target.id())?);
        if let Some(whole) = &whole {
            let planned = store.changes(present, whole.target.id())?;
            // What the whole would spare may go with a part, which can leave other rules.
            let paths: BTreeSet<_> = planned.iter().map(|change| &change.path).collect();
            rest.retain(|change| !paths.contains(&change.path));
            replay.add(planned);
        }
        replay.add(rest);
        Ok(replay)
    };
    replaying(changes, returning, selection, store, limits)
}

fn replaying(
    changes: impl Fn(CheckpointId) -> Result<Replay, Error>,
    returning: &Returning,
    selection: &Selection,
    store: &Arc<Store>,
    limits: &Limits,
) -> Result<(Restore, Replayed), Error> {
    let mut outcome = Replayed::default();
    let restore = store.prepare_restore_to(limits, returning, |present| {
        let mut replay = changes(present)?;
        selection.narrow(&mut replay);
        selection.add_picks(&mut replay);
        let replayed = store.replay(present, &replay, limits)?;
        let mut paths: BTreeSet<_> = replay.changes().iter().map(|change| change.path.to_string()).collect();
        // Such a folder is still to go, along with the last file in it.
        for folder in &replayed.occupied {
            paths.remove(&folder.to_string());
        }
        let mut kept = selection.kept();
        kept.extend(replayed.skipped.iter().map(|skipped| skipped.path.to_string()));
        let collisions = replayed.collisions.iter().map(ToString::to_string).collect();
        outcome = Replayed { collisions, left_alone: replayed.skipped, paths, kept };
        Ok(replayed.checkpoint)
    })?;
    // A folder that the restored rules ignore is named in place of all that stays in it.
    let mut staying: Vec<_> = restore.skipped.iter().map(|skipped| skipped.path.to_string()).collect();
    staying.sort();
    for path in outcome.paths.iter().filter(|path| covers(&staying, path)) {
        if store.find(restore.present.id(), path.as_bytes())? != Found::State(State::Absent) {
            outcome.kept.insert(path.clone());
        }
    }
    Ok((restore, outcome))
}

/// The file is not merged: any edit since collides.
fn to_backup(
    backup: &FileBackup,
    name: &str,
    pick: Option<Pick>,
    store: &Arc<Store>,
    limits: &Limits,
) -> Result<Prepared, Error> {
    let path =
        respool_checkpoints::os::as_bytes(std::path::Path::new(&backup.path).file_name().unwrap_or_default().as_ref());
    let with = |content: &Option<Vec<u8>>, limits| {
        store.checkpoint_with(content.as_deref(), backup.mode.unwrap_or(DEFAULT_MODE), limits)
    };
    let (before, after) = (with(&backup.before, limits)?, with(&backup.after, limits)?);
    let state = |checkpoint| {
        Ok::<_, Error>(if let Found::State(state) = store.find(checkpoint, &path)? { Some(state) } else { None })
    };
    let mut collisions = Vec::new();
    let restore = store.prepare_restore_to(limits, &Returning::new(), |present| {
        let now = state(present)?;
        let is_as = |other: &Checkpoint| {
            Ok::<_, Error>(now.zip(state(other.id())?).is_some_and(|(now, other)| State::same_content(now, other)))
        };
        if is_as(&before)? || pick == Some(Pick::Keep) {
            return Ok(store.hold(present));
        }
        if now.is_none() {
            let why =
                "is too large, unreadable or no longer a regular file, so it cannot be saved first; fix that".into();
            return Err(Error::Blocked(vec![respool_checkpoints::Obstacle { path: name.into(), why }]));
        }
        collisions = Vec::from_iter((pick.is_none() && !is_as(&after)?).then(|| name.to_owned()));
        Ok(before.clone())
    })?;
    // It reverses no step, and with no effect at all it would count as somebody's edit.
    let (steps, paths, kept) = Default::default();
    let effect = Some(Effect::Reverse { steps, paths, kept });
    Ok(Prepared { restore, collisions, left_alone: Vec::new(), effect })
}
