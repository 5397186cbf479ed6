//! Finding out how a stored conversation must be loaded, so that the model gets it exactly as it was at an anchor.
//!
//! A terminal can have added turns to it since. And whatever a later compaction kept is loaded behind that
//! compaction's summary, even when it is the place to cut at.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::row::{self, Link};
use super::tree::Tree;
use crate::adapter::Probe;
use crate::claude::conversation::Start;
use crate::claude::{NAME, access, probe};
use crate::{AgentError, json, process};

#[derive(Default)]
pub struct Approach {
    /// Whether going on in the session itself would take more than the anchor's conversation along.
    pub must_copy: bool,
    pub went_on_elsewhere: bool,
    /// The session up to the anchor, to be copied in its place. The program has read it once it greets.
    pub shortened: Option<TempPath>,
}

pub async fn approach(probe: &Probe, start: &Start) -> Result<Approach, AgentError> {
    let Some((session, messages, in_place)) = start.source() else { return Ok(Approach::default()) };
    let mut file = find(access::settings_folder().map(|settings| settings.join("projects")), &session).await;
    if file.is_none() {
        // Asking the program takes a while, and it answers otherwise only if a script wraps it.
        file = find(probe::projects_folder(probe).await.ok(), &session).await;
    }
    let Some(file) = file else { return Ok(Approach::default()) };
    let place = file.display().to_string();
    process::blocking(move || plan(&file, &messages, in_place)).await.map_err(|error| {
        AgentError(format!("could not read or copy {NAME}'s record {place} ({error}); put that right, then send again"))
    })
}

/// A session is filed under the folder that it last ran in.
async fn find(projects: Option<PathBuf>, session: &str) -> Option<PathBuf> {
    let (projects, name) = (projects?, format!("{session}.jsonl"));
    let search =
        move || Ok(super::entries(&projects)?.into_iter().map(|place| place.join(&name)).find(|file| file.is_file()));
    process::blocking(search).await.ok()?
}

/// `messages` are the anchor and those before it, which stand in if it was never saved.
fn plan(file: &Path, messages: &[String], in_place: bool) -> io::Result<Approach> {
    let tree = Tree::read(file)?;
    let Some(anchor) = messages.iter().find(|message| tree.has(message)) else { return Ok(Approach::default()) };
    let kept = tree.branch(Some(anchor.clone()));
    let (mut from_anchor, mut compactions) = (HashSet::new(), HashSet::new());
    let (mut has_later_reply, mut has_later_message, mut leads_away, mut is_in_worktree) = (false, false, false, false);
    for link in row::read::<Link>(&File::open(file)?) {
        let link = link?;
        let is_later = !from_anchor.is_empty();
        match (link.kind.as_str(), &link.uuid) {
            _ if link.is_sidechain => continue,
            ("system", Some(id)) if link.subtype.as_deref() == Some("compact_boundary") && !kept.contains(id) => {
                compactions.insert(id.clone());
            }
            ("assistant", _) if is_later => has_later_reply = true,
            ("user", _) if is_later => has_later_message |= link.prompt_source.is_some(),
            ("last-prompt", _) if is_later => {
                leads_away = link.leaf_uuid.as_ref().is_some_and(|leaf| !from_anchor.contains(leaf))
            }
            ("worktree-state", _) => is_in_worktree = link.worktree_session.is_some(),
            _ => {}
        }
        from_anchor.extend(link.uuid.filter(|id| is_later || id == anchor));
    }
    let has_moved = has_later_reply || has_later_message || !compactions.is_empty();
    Ok(Approach {
        must_copy: has_moved || leads_away || is_in_worktree,
        went_on_elsewhere: in_place && has_later_message && has_later_reply,
        shortened: (!compactions.is_empty()).then(|| shorten(file, anchor, &compactions)).transpose()?,
    })
}

fn shorten(file: &Path, anchor: &str, left_out: &HashSet<String>) -> io::Result<TempPath> {
    let (copy, path) = tempfile::Builder::new().prefix("respool-").suffix(".jsonl").tempfile()?.into_parts();
    let mut copy = BufWriter::new(copy);
    for line in BufReader::new(File::open(file)?).split(b'\n') {
        let line = line?;
        let id = json::parse::<Link>(&line).and_then(|link| link.uuid).unwrap_or_default();
        if !left_out.contains(&id) {
            copy.write_all(&line).and_then(|()| copy.write_all(b"\n"))?;
        }
        if id == anchor {
            break;
        }
    }
    copy.flush().map(|()| path)
}
