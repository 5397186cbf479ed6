//! The rules of every way back: facts in, a decision or a refusal out. Previews and the real thing both come here.

use crate::model::{NamedThread, Refusal, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Rewind {
        scope: Scope,
        own_changes_only: bool,
    },
    UndoRewind,
    /// The files can no longer return once the folder has been worked in.
    BringBack {
        with_files: bool,
    },
    /// To the latest reply, a step, a named checkpoint or a saved state.
    Restore {
        despite_shared_folder: bool,
    },
    UndoEdit,
    BringIn,
    /// The user's own edit of one file, which is as free as one in their editor.
    Save,
    /// Into a new worktree, or with no file moving.
    Fork {
        with_files: bool,
    },
}

/// Who works, and who has worked since the point that the files would go back to.
#[derive(Clone, Debug)]
pub struct Facts {
    pub thread: NamedThread,
    /// False if it is the thread's own turn that asks.
    pub working: bool,
    pub working_below: Vec<NamedThread>,
    /// The other threads with a turn in a shared folder since that point.
    pub others_since: Vec<NamedThread>,
    /// The other threads that work in a shared folder now, in a turn or in the background.
    pub others_busy: Vec<NamedThread>,
    /// The threads, this one too, whose commit runs in a shared folder.
    pub committing: Vec<NamedThread>,
}

/// The rules' leave for files to move. Only this file makes one, and the restorer moves nothing without one.
#[derive(Debug)]
pub struct Permit(());

/// Nobody works in a worktree that has no thread yet.
pub const IN_NEW_WORKTREE: Permit = Permit(());

/// Applies the rules that need no look at the files, first refusal first. `point` is where the operation leads, or why
/// it leads nowhere. With no permit, the files stay and the rest goes on.
pub fn decide<T>(
    operation: Operation,
    facts: &Facts,
    point: Result<T, Refusal>,
) -> Result<(T, Option<Permit>), Refusal> {
    if operation == Operation::Save {
        return Ok((point?, Some(Permit(()))));
    }
    if facts.working {
        return Err(Refusal::ThreadWorking(facts.thread.clone()));
    }
    if matches!(operation, Operation::Rewind { .. } | Operation::BringBack { .. }) && !facts.working_below.is_empty() {
        return Err(Refusal::SubThreadsWorking(facts.working_below.clone()));
    }
    let (point, is_shared) = (point?, !facts.others_since.is_empty());
    match operation {
        Operation::Rewind { scope: Scope::Conversation, .. }
        | Operation::BringBack { with_files: false }
        | Operation::Fork { with_files: false } => Ok((point, None)),
        Operation::Rewind { scope: Scope::Both, own_changes_only: false } if is_shared => Ok((point, None)),
        Operation::Rewind { own_changes_only: false, .. } if is_shared => {
            Err(Refusal::SharedFolder(facts.others_since.clone()))
        }
        Operation::Restore { despite_shared_folder: false } if is_shared => {
            Err(Refusal::SharedSince(facts.others_since.clone()))
        }
        Operation::Fork { .. } => Ok((point, Some(IN_NEW_WORKTREE))),
        _ if !facts.others_busy.is_empty() => Err(Refusal::FolderBusy(facts.others_busy.clone())),
        _ if !facts.committing.is_empty() => Err(Refusal::Committing(facts.committing.clone())),
        _ => Ok((point, Some(Permit(())))),
    }
}
