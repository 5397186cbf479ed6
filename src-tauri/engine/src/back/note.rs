//! The sentences that tell the user what a plan will do.

use crate::db::SlateId;
use crate::db::rewinds::Returnable;
use crate::model::{Cause, ChangeKind, FilePlan, MemoryFile, RewindParams, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlateChange {
    None,
    GoesBack,
    Empties,
}

/// `retold` says that a cut starts the agent afresh.
pub fn rewind(
    request: &RewindParams,
    scope: Scope,
    turns: u32,
    retold: bool,
    slate: SlateChange,
    plan: &FilePlan,
) -> String {
    let conversation = match (scope, turns) {
        (Scope::Files, _) => "The conversation stays whole.".to_owned(),
        (_, 1) => "1 turn leaves the conversation.".to_owned(),
        (_, turns) => format!("{turns} turns leave the conversation."),
    };
    let retold = if scope != Scope::Files && retold {
        " The agent starts afresh, and the kept turns are retold to it as text."
    } else {
        ""
    };
    let then = if request.before == Some(true) { "just before that prompt" } else { "at that reply" };
    let (own_only, chosen) = (request.own_changes_only == Some(true), request.paths.is_some());
    let files = match (scope, changes(plan)) {
        (Scope::Conversation, _) => "The files stay as they are.".to_owned(),
        (_, None) if own_only || chosen => "No file changes.".to_owned(),
        (_, None) => format!("No file changes: they all stand as they did {then}."),
        (_, Some(changes)) if own_only => {
            format!(
                "Only this thread's later changes go back: {changes}. Other edits stay, except those made while a command of this thread was running."
            )
        }
        (_, Some(changes)) => {
            format!("The {}files go back to how they stood {then}: {changes}.", if chosen { "chosen " } else { "" })
        }
    };
    let slate = match slate {
        SlateChange::None => "",
        SlateChange::GoesBack => " The slate goes back too.",
        SlateChange::Empties => " The slate is emptied.",
    };
    format!("{conversation}{retold} {files}{slate}")
}

/// To follow the rest of a rewind's note.
pub fn memory(files: &[MemoryFile], taken_back: bool) -> String {
    let named = |goes_back: bool| {
        let files = files.iter().filter(|file| (taken_back && !file.collides) == goes_back);
        let names: Vec<_> = files.filter_map(|file| file.path.rsplit(['/', '\\']).next()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let going =
        named(true).map(|names| format!(" What the later turns wrote to the agent's memory is taken back: {names}."));
    let why = if taken_back { "those lines were changed since" } else { "it is outside the folder" };
    let staying = named(false).map(|names| format!(" What the later turns wrote to the agent's memory stays, since {why}, and the model still reads it: {names}."));
    going.into_iter().chain(staying).collect()
}

/// `plan` is given if the files return.
pub fn bring_back(
    rewind: &Returnable,
    slate: Option<SlateId>,
    changes_slate: bool,
    as_fork: bool,
    plan: Option<&FilePlan>,
) -> String {
    let with_slate = if changes_slate { ", with the slate" } else { "" };
    let conversation = match (rewind.cause, rewind.turns) {
        _ if as_fork => {
            return "The thread has moved on, so the turns open as a fork. The files stay as they are.".into();
        }
        (Cause::Summary, _) => "The summary goes, and the model has the turns themselves again.".into(),
        (Cause::Clear, _) => "The previous conversation returns.".into(),
        (_, 0) if changes_slate => "The slate returns.".into(),
        (_, 0) => "No turn had left, so the conversation stays as it is.".into(),
        (_, 1) => format!("1 turn returns{with_slate}."),
        (_, turns) => format!("{turns} turns return{with_slate}."),
    };
    let files = match plan.map(changes) {
        Some(Some(changes)) => format!("The files return to how they stood before the rewind: {changes}."),
        None if rewind.lapsed && rewind.has_saved_state => {
            "The files stay as they are, because the folder has been worked in since. The Time Machine has their saved state.".into()
        }
        None if rewind.lapsed => "The files stay as they are, because their state from before the rewind is no longer kept.".into(),
        _ => "The files stay as they are.".into(),
    };
    let replaces_slate = changes_slate && slate.is_some();
    let slate = if replaces_slate { " What is on the slate now is replaced." } else { "" };
    format!("{conversation}{slate} {files}")
}

fn changes(FilePlan { files, folders, .. }: &FilePlan) -> Option<String> {
    let counted = [ChangeKind::Modified, ChangeKind::Deleted, ChangeKind::Added].into_iter().filter_map(|action| {
        let count = files.iter().filter(|file| file.action == action).count();
        (count > 0).then(|| format!("{count} {}", action.reversal_in_words()))
    });
    match (files.len(), folders.len()) {
        (0, 0) => None,
        (0, 1) => Some("only 1 folder changes".to_owned()),
        (0, folders) => Some(format!("only {folders} folders change")),
        _ => Some(counted.collect::<Vec<_>>().join(", ")),
    }
}
