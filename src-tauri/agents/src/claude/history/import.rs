//! Reading a stored conversation as turns.
//!
//! A first pass finds the live branch, and a second reads it, so that a huge file is never held in memory.

use std::fs::File;
use std::io;
use std::path::Path;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::row::{self, Row};
use super::tree::Tree;
use crate::claude::conversation::{self, Trail};
use crate::claude::tools::TODOS;
use crate::claude::transcript::Transcript;
use crate::item::ItemList;
use crate::{Event, Format, Imported, ImportedTurn, Item, ItemId, PastSession, Todo, TodoState, ToolState};

/// A turn whose rows are being read.
struct Draft {
    prompt: String,
    started_at: Option<i64>,
    transcript: Transcript,
    events: UnboundedReceiver<Event>,
}

/// `None` if the live branch holds no prompt.
pub fn read(file: &Path, session: PastSession, folder: &Path) -> io::Result<Option<Imported>> {
    let tree = Tree::read(file)?;
    let mut live = tree.branch(tree.tip.clone());
    let mut beside = tree.beside(&live);
    let (mut turns, mut draft, mut trail) = (Vec::new(), None::<Draft>, Trail::default());
    for row in row::read::<Row>(&File::open(file)?) {
        let row = row?;
        let Some(id) = row.uuid.clone() else { continue };
        let is_live = live.remove(&id);
        if is_live && let Some(prompt) = row.prompt() {
            let next = Draft::new(prompt, row.time(), folder);
            turns.extend(draft.replace(next).map(|draft| draft.finish(&trail)));
        }
        if is_live && (row.kind == "user" || row.kind == "assistant") {
            trail.reach(&session.id, &id);
        }
        // Of several calls in one reply, all results but one hang off the branch. They are matched by their call.
        if let Some(draft) = draft.as_mut().filter(|_| is_live || row.kind == "user" || beside.remove(&id)) {
            draft.add(id, row);
        }
    }
    let Some(last) = draft else { return Ok(None) };
    turns.push(last.finish(&trail));
    Ok(Some(Imported { title: session.title, turns, position: conversation::copy_of(trail) }))
}

impl Draft {
    fn new(prompt: String, started_at: Option<i64>, folder: &Path) -> Self {
        let (sender, events) = unbounded_channel();
        Self { prompt, started_at, transcript: Transcript::new(sender, folder.into()), events }
    }

    fn add(&mut self, id: String, row: Row) {
        let transcript = &mut self.transcript;
        if let Some(text) = row.steered() {
            transcript.reporter.put(&ItemId(id), Item::Message { text, images: Vec::new() });
        } else if row.subtype.as_deref() == Some("compact_boundary") {
            transcript.compacted();
        } else {
            match (row.kind == "assistant", row.is_api_error_message, row.into_message()) {
                (true, true, Some(error)) => transcript.reporter.notice(&error.message.content.into_text()),
                (true, false, Some(message)) => transcript.assistant(message),
                (false, _, Some(message)) => transcript.user(message),
                (_, _, None) => {}
            }
        }
    }

    fn finish(mut self, trail: &Trail) -> ImportedTurn {
        let (mut list, mut todos) = (ItemList::default(), None);
        while let Ok(event) = self.events.try_recv() {
            match event {
                Event::Item(id, item) => list.put(id, item.interrupted_if_running()),
                Event::Todos(newer) => list.items.push(todo_call(todos.insert(newer))),
                _ => {}
            }
        }
        ImportedTurn {
            prompt: self.prompt,
            items: list.items,
            anchor: trail.anchor(),
            todos,
            started_at: self.started_at,
        }
    }
}

/// A live turn shows its plan changing beside the transcript. A past one can only list each change.
fn todo_call(todos: &[Todo]) -> Item {
    let line = |todo: &Todo| match todo.state {
        TodoState::Done => format!("[x] {}", todo.text),
        TodoState::Active => format!("[>] {}", todo.text),
        TodoState::Pending => format!("[ ] {}", todo.text),
    };
    let done = todos.iter().filter(|todo| todo.state == TodoState::Done).count();
    Item::Tool {
        name: TODOS.into(),
        summary: format!("{done} of {} done", todos.len()),
        input: todos.iter().map(line).collect::<Vec<_>>().join("\n"),
        format: Format::Text,
        output: String::new(),
        state: ToolState::Done,
        styled: None,
        progress: Vec::new(),
    }
}
