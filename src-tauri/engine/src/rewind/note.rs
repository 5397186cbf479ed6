//! A plan in words.

use super::plan::{Facts, SlateChange};
use crate::api::{FileAction, FileChange, Scope};

pub fn write(facts: &Facts, scope: Scope, before: bool, files: &[FileChange], folders: usize) -> String {
    let conversation = match (scope, facts.turns_after) {
        (Scope::Files, _) => "The conversation stays whole.".to_owned(),
        (_, 1) => "1 turn leaves the conversation.".to_owned(),
        (_, turns) => format!("{turns} turns leave the conversation."),
    };
    let retold = if scope != Scope::Files && facts.cutting.retold {
        " The agent starts afresh, and the kept turns are retold to it as text."
    } else {
        ""
    };
    let then = if before { "just before that prompt" } else { "at that reply" };
    let files = match (scope, changes(files, folders)) {
        (Scope::Conversation, _) => "The files stay as they are.".to_owned(),
        (_, None) => format!("No file changes: they all stand as they did {then}."),
        (_, Some(changes)) => format!("The files go back to how they stood {then}: {changes}."),
    };
    let slate = match facts.slate {
        SlateChange::None => "",
        SlateChange::GoesBack => " The slate goes back too.",
        SlateChange::Empties => " The slate is emptied.",
    };
    format!("{conversation}{retold} {files}{slate}")
}

fn changes(files: &[FileChange], folders: usize) -> Option<String> {
    let actions =
        [(FileAction::Restore, "restored"), (FileAction::BringBack, "brought back"), (FileAction::Remove, "removed")];
    let counted = actions.into_iter().filter_map(|(action, word)| {
        let count = files.iter().filter(|file| file.action == action).count();
        (count > 0).then(|| format!("{count} {word}"))
    });
    match (files.len(), folders) {
        (0, 0) => None,
        (0, 1) => Some("only 1 folder changes".to_owned()),
        (0, folders) => Some(format!("only {folders} folders change")),
        _ => Some(counted.collect::<Vec<_>>().join(", ")),
    }
}
