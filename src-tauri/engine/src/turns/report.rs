//! What a sub-thread tells its parent when a turn ends.

use respool_agents::Item;
use rusqlite::Connection;

use crate::db;
use crate::db::queue::NewPrompt;
use crate::model::{Message, Result, Starter, ThreadId, Tie, TurnId, TurnStatus};

/// Queues the report in the transaction that ends the turn, which is what makes it happen exactly once.
/// Returns the parent, if it got one.
pub fn queue(
    db: &Connection,
    child: &ThreadId,
    turn: &TurnId,
    status: TurnStatus,
    error: Option<&str>,
) -> Result<Option<ThreadId>> {
    let child = db::threads::get(db, child)?;
    let Some(parent) = child.parent_id.filter(|_| child.tie != Tie::Loose) else { return Ok(None) };
    let replies = db::turns::items(db, turn)?.into_iter().filter_map(|item| match item.content {
        Item::Reply { text } | Item::Output { text, .. } => Some(text),
        _ => None,
    });
    let reply = replies.collect::<Vec<_>>().join("\n\n");
    // An agent that started the child waits to hear of it, whatever there is to hear.
    if reply.trim().is_empty() && child.starting_turn.is_none() {
        return Ok(None);
    }
    let ending = match status {
        TurnStatus::Completed | TurnStatus::Running => "has finished".into(),
        TurnStatus::Stopped => "was stopped".into(),
        TurnStatus::Failed => format!("failed ({})", error.unwrap_or_default().replace('\n', " ")),
    };
    let said = if reply.trim().is_empty() { "It gave no reply.".into() } else { format!("Its reply:\n\n{reply}") };
    let text = format!("The sub-thread “{}” ({}) {ending}. {said}", child.title, child.id);
    let reply = if reply.trim().is_empty() { String::new() } else { reply };
    let message = Some(Message::Report {
        status,
        error: error.filter(|_| status == TurnStatus::Failed).map(String::from),
        reply,
    });
    db::queue::push(
        db,
        &parent,
        &NewPrompt { sender: Some(child.id), message, ..NewPrompt::new(text, Starter::Report) },
    )?;
    Ok(Some(parent))
}
