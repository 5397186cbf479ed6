//! The rules of a rewind: facts in, a plan or a refusal out. Preview and apply both come through here.

use respool_agents::Cutting;
use respool_checkpoints::CheckpointId;
use uuid::Uuid;

use super::note;
use crate::Result;
use crate::api::*;
use crate::refusal::{self, Refusal};

/// All that the rules go by, apart from the files.
#[derive(Clone, Debug)]
pub struct Facts {
    pub thread: NamedThread,
    pub working: bool,
    pub working_below: Vec<NamedThread>,
    /// How many turns follow the chosen point.
    pub turns_after: u32,
    pub checkpoint: Option<CheckpointId>,
    pub checkpoint_problem: Option<String>,
    pub cutting: Cutting,
    /// The other threads with a turn in a shared folder since that reply's checkpoint.
    pub others_since: Vec<NamedThread>,
    /// The other threads that work in a shared folder now, in a turn or in the background.
    pub others_busy: Vec<NamedThread>,
    /// What this thread's turns left running.
    pub background_work: Vec<String>,
    pub slate: SlateChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlateChange {
    None,
    GoesBack,
    Empties,
}

/// What taking the folder back to a checkpoint would do.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub files: Vec<FileChange>,
    pub folders: Vec<String>,
    pub skipped: Vec<SkippedPath>,
    /// Each path that cannot be restored, and why.
    pub blocked: Option<String>,
}

/// What really goes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub scope: Scope,
    /// `None` if the files stay.
    pub files_to: Option<CheckpointId>,
}

/// Applies the rules that need no look at the files, first refusal first.
pub fn decide(facts: &Facts, asked: Option<Scope>) -> Result<Decision> {
    let refuse = |refusal: Refusal| Err(refusal.into());
    if facts.working {
        return refuse(Refusal::ThreadWorking(facts.thread.clone()));
    }
    if !facts.working_below.is_empty() {
        return refuse(Refusal::SubThreadsWorking(facts.working_below.clone()));
    }
    if facts.turns_after == 0 {
        return refuse(Refusal::LatestReply);
    }
    let scope = asked.unwrap_or(if facts.cutting.stays_whole.is_some() { Scope::Files } else { Scope::Conversation });
    let files_stay = Ok(Decision { scope: Scope::Conversation, files_to: None });
    match (scope, facts.checkpoint) {
        (Scope::Conversation, _) => files_stay,
        (_, None) => refuse(Refusal::NoCheckpoint(facts.checkpoint_problem.clone())),
        (Scope::Both, _) if !facts.others_since.is_empty() => files_stay,
        (Scope::Files, _) if !facts.others_since.is_empty() => {
            refuse(Refusal::SharedFolder(facts.others_since.clone()))
        }
        _ if !facts.others_busy.is_empty() => refuse(Refusal::FolderBusy(facts.others_busy.clone())),
        (scope, files_to) => Ok(Decision { scope, files_to }),
    }
}

/// `survey` is asked only if files would move.
pub fn plan(
    facts: &Facts,
    request: &RewindParams,
    survey: impl FnOnce(CheckpointId) -> Result<Survey>,
) -> Result<Plan> {
    let Decision { scope, files_to } = decide(facts, request.scope)?;
    let Survey { files, folders, skipped, blocked } = files_to.map(survey).transpose()?.unwrap_or_default();
    let preview_id = preview_id(request, scope, files.iter().map(|file| &file.path).chain(&folders));
    if request.preview_id.as_ref().is_some_and(|promised| *promised != preview_id) {
        return Err(Refusal::StalePreview.into());
    }
    if let Some(why) = blocked {
        return Err(Refusal::RestoreBlocked(why).into());
    }

    let turns_cut = if scope == Scope::Files { 0 } else { facts.turns_after };
    let ends_background_work = files_to.is_some() || facts.cutting.ends_background_work;
    let shared_folder = (!facts.others_since.is_empty()).then(|| Warning {
        code: ErrorCode::SharedFolder,
        message: format!(
            "{}, so the files stay as they are and only the conversation goes back",
            refusal::worked_here(&facts.others_since)
        ),
        threads: facts.others_since.clone(),
    });
    let choices = match &facts.cutting.stays_whole {
        Some(reason) => Choices::FilesOnly { reason: reason.clone(), retold: facts.cutting.retold },
        None => Choices::WhatGoesBack {
            files_unavailable: facts
                .checkpoint
                .is_none()
                .then(|| refusal::no_checkpoint(facts.checkpoint_problem.as_deref())),
        },
    };
    Ok(Plan {
        note: note::write(facts, scope, request.before == Some(true), &files, folders.len()),
        preview_id,
        scope,
        turns_cut,
        files,
        folders,
        skipped,
        conflicts: Vec::new(),
        warnings: shared_folder.into_iter().collect(),
        ends: if ends_background_work { facts.background_work.clone() } else { Vec::new() },
        choices,
    })
}

/// Stands for the scope and the affected paths and nothing else, so that another edit to the same file keeps it.
fn preview_id<'a>(request: &RewindParams, scope: Scope, paths: impl Iterator<Item = &'a String>) -> String {
    let mut paths: Vec<&str> = paths.map(String::as_str).collect();
    paths.sort_unstable();
    let promise = format!("{} {} {scope:?} {}", request.turn_id, request.before == Some(true), paths.join("\0"));
    Uuid::new_v5(&Uuid::NAMESPACE_OID, promise.as_bytes()).to_string()
}
