//! Reading a stored conversation as turns.
//!
//! Its rows form a tree, since a rewind in the terminal leaves a dead branch. A first pass finds the live one, and a
//! second reads it, so that a huge file is never held in memory.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::Path;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::row::{self, Link, Row};
use crate::claude::conversation::{self, Trail};
use crate::claude::transcript::Transcript;
use crate::item::ItemList;
use crate::{Event, Imported, ImportedTurn, Item, ItemId, PastSession};

/// A turn whose rows are being read.
struct Draft {
    prompt: String,
    started_at: Option<i64>,
    transcript: Transcript,
    events: UnboundedReceiver<Event>,
}

/// `None` if the live branch holds no prompt.
pub fn read(file: &Path, session: PastSession, folder: &Path) -> io::Result<Option<Imported>> {
    let mut live = live_rows(file)?;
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
        if let Some(draft) = draft.as_mut().filter(|_| is_live || row.kind == "user") {
            draft.add(id, row);
        }
    }
    let Some(last) = draft else { return Ok(None) };
    turns.push(last.finish(&trail));
    Ok(Some(Imported { title: session.title, turns, position: conversation::copy_of(trail) }))
}

fn live_rows(file: &Path) -> io::Result<HashSet<String>> {
    // For each row, its parent, and the row before it in case the parent was lost.
    let mut links = HashMap::<String, (Option<String>, Option<String>)>::new();
    let mut tip = None;
    for link in row::read::<Link>(&File::open(file)?) {
        let link = link?;
        if let Some(id) = link.uuid.filter(|id| !link.is_sidechain && !links.contains_key(id)) {
            links.insert(id.clone(), (link.parent_uuid.or(link.logical_parent_uuid), tip.replace(id)));
        } else if link.kind == "last-prompt" && link.explicit {
            tip = link.leaf_uuid.filter(|leaf| links.contains_key(leaf));
        }
    }
    let mut live = HashSet::new();
    while let Some(id) = tip.take().filter(|id| !live.contains(id)) {
        if let Some((Some(parent), before)) = links.get(&id) {
            tip = if links.contains_key(parent) { Some(parent.clone()) } else { before.clone() };
        }
        live.insert(id);
    }
    Ok(live)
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
        let mut list = ItemList::default();
        while let Ok(event) = self.events.try_recv() {
            if let Event::Item(id, item) = event {
                list.put(id, item.interrupted_if_running());
            }
        }
        ImportedTurn { prompt: self.prompt, items: list.items, anchor: trail.anchor(), started_at: self.started_at }
    }
}
