//! The parts of a prompt that Respool wrote. Version 1 of the database kept only the text, which is taken apart here.

use rusqlite::Row;

use super::Sql;
use super::columns::{json, word};
use crate::model::{Message, Starter, ThreadId, TurnStatus};

/// For a row of `turns` or `queued_prompts` that has this text.
pub fn read(row: &Row, text: &str) -> Sql<Option<Message>> {
    Ok(match (json(row, "message")?, word(row, "started_by")?, row.get("sender_id")?) {
        (None, Starter::Report, Some(sender)) => old_report(text, &sender),
        (None, Starter::Slate, _) => old_press(text),
        (stored, ..) => stored,
    })
}

fn old_report(text: &str, sender: &ThreadId) -> Option<Message> {
    let (_, said) = text.split_once(&format!("” ({sender}) "))?;
    let (ending, reply) =
        said.split_once(". Its reply:\n\n").or_else(|| Some((said.strip_suffix(". It gave no reply.")?, "")))?;
    let (status, error) = match ending {
        "has finished" => (TurnStatus::Completed, None),
        "was stopped" => (TurnStatus::Stopped, None),
        _ => (TurnStatus::Failed, Some(ending.strip_prefix("failed (")?.strip_suffix(')')?.into())),
    };
    Some(Message::Report { status, error, reply: reply.into() })
}

fn old_press(text: &str) -> Option<Message> {
    let (label, rest) = text.strip_prefix("I pressed “")?.split_once("” on the slate.\n\n")?;
    let with_values = rest.rsplit_once("\n\nThe slate's values: ");
    let with_values = with_values.and_then(|(text, values)| Some((text, serde_json::from_str(values).ok()?)));
    let (text, values) = with_values.unwrap_or((rest, Default::default()));
    Some(Message::Slate { label: label.into(), text: text.into(), values })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_texts_of_version_1_are_taken_apart() {
        let child = ThreadId::random();
        let report = |said: &str| json!(old_report(&format!("The sub-thread “a) b” ({child}) {said}"), &child));
        assert_eq!(
            report("has finished. Its reply:\n\nDone. Its reply:\n\nno"),
            json!({"type": "report", "status": "completed", "error": null, "reply": "Done. Its reply:\n\nno"})
        );
        assert_eq!(
            report("failed (no key (401)). It gave no reply."),
            json!({"type": "report", "status": "failed", "error": "no key (401)", "reply": ""})
        );
        assert_eq!(report("was stopped. It gave no reply.")["status"], "stopped");
        assert_eq!(report("as the user edited it"), json!(null));

        let press = "I pressed “Go” on the slate.\n\nDeploy.\n\nNow.";
        assert_eq!(
            json!(old_press(press)),
            json!({"type": "slate", "label": "Go", "text": "Deploy.\n\nNow.", "values": {}})
        );
        assert_eq!(json!(old_press(&format!("{press}\n\nThe slate's values: {{\"a\":1}}")))["values"], json!({"a": 1}));
    }
}
