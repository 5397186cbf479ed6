//! A plan in words.

use super::plan::SlateChange;
use crate::api::{FileAction, FileChange, Scope};

pub fn write(scope: Scope, turns_cut: u32, files: &[FileChange], folders: usize, slate: SlateChange) -> String {
    let conversation = match turns_cut {
        0 => "The conversation stays whole.".to_owned(),
        1 => "1 turn leaves the conversation.".to_owned(),
        turns => format!("{turns} turns leave the conversation."),
    };
    let files = match (scope, changes(files, folders)) {
        (Scope::Conversation, _) => "The files stay as they are.".to_owned(),
        (_, None) => "No file changes: they all stand as they did at that reply.".to_owned(),
        (_, Some(changes)) => format!("The files go back to how they stood at that reply: {changes}."),
    };
    let slate = match slate {
        SlateChange::None => "",
        SlateChange::GoesBack => " The slate goes back too.",
        SlateChange::Empties => " The slate is emptied.",
    };
    format!("{conversation} {files}{slate}")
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
