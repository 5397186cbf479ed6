//! The rules of a rewind: facts in, a plan or a refusal out. Preview and apply both come through here.

use respool_agents::Cutting;
use respool_checkpoints::CheckpointId;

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
    /// The other threads with a turn in a shared folder since that point's checkpoint.
    pub others_since: Vec<NamedThread>,
    /// The other threads that work in a shared folder now, in a turn or in the background.
    pub others_busy: Vec<NamedThread>,
    /// What this thread's turns left running.
    pub background_work: Vec<String>,
    pub slate: SlateChange,
    /// The prompt that the rewind goes to just before, if the user wrote it.
    pub prompt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlateChange {
    None,
    GoesBack,
    Empties,
}

/// What really goes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub scope: Scope,
    /// `None` if the files stay.
    pub files_to: Option<CheckpointId>,
}

/// Applies the rules that need no look at the files, first refusal first.
pub fn decide(facts: &Facts, request: &RewindParams) -> Result<Decision> {
    let refuse = |refusal: Refusal| Err(refusal.into());
    let own_only = request.own_changes_only == Some(true);
    let names_files = own_only || request.paths.is_some() || request.picks.is_some();
    if names_files && request.scope == Some(Scope::Conversation) {
        return Err(ApiError::invalid(
            "`ownChangesOnly`, `paths` and `picks` are for files; give the scope `both` or `files`",
        ));
    }
    if facts.working {
        return refuse(Refusal::ThreadWorking(facts.thread.clone()));
    }
    if !facts.working_below.is_empty() {
        return refuse(Refusal::SubThreadsWorking(facts.working_below.clone()));
    }
    if facts.turns_after == 0 {
        return refuse(Refusal::LatestReply);
    }
    let scope = request.scope.unwrap_or(match facts.cutting.stays_whole {
        Some(_) => Scope::Files,
        None if names_files => Scope::Both,
        None => Scope::Conversation,
    });
    let is_shared = !facts.others_since.is_empty() && !own_only;
    let files_stay = Ok(Decision { scope: Scope::Conversation, files_to: None });
    match (scope, facts.checkpoint) {
        (Scope::Conversation, _) => files_stay,
        (_, None) => refuse(Refusal::NoCheckpoint(facts.checkpoint_problem.clone())),
        (Scope::Both, _) if is_shared => files_stay,
        (Scope::Files, _) if is_shared => refuse(Refusal::SharedFolder(facts.others_since.clone())),
        _ if !facts.others_busy.is_empty() => refuse(Refusal::FolderBusy(facts.others_busy.clone())),
        (scope, files_to) => Ok(Decision { scope, files_to }),
    }
}

/// The whole plan, given what the decision does to the files.
pub fn describe(
    facts: &Facts,
    request: &RewindParams,
    Decision { scope, files_to }: Decision,
    mut files: FilePlan,
) -> Plan {
    if files_to.is_some() || facts.cutting.ends_background_work {
        files.ends.clone_from(&facts.background_work);
    }
    if !facts.others_since.is_empty() && request.own_changes_only != Some(true) {
        let worked = refusal::worked_here(&facts.others_since);
        let message = format!("{worked}, so the files stay as they are and only the conversation goes back");
        files
            .warnings
            .insert(0, Warning { code: ErrorCode::SharedFolder, message, threads: facts.others_since.clone() });
    }
    let choices = match &facts.cutting.stays_whole {
        Some(reason) => Choices::FilesOnly { reason: reason.clone(), retold: facts.cutting.retold },
        None => Choices::WhatGoesBack {
            files_unavailable: facts
                .checkpoint
                .is_none()
                .then(|| refusal::no_checkpoint(facts.checkpoint_problem.as_deref())),
        },
    };
    Plan {
        note: note::write(facts, request, scope, &files),
        files,
        scope,
        turns_cut: if scope == Scope::Files { 0 } else { facts.turns_after },
        choices,
        prompt: facts.prompt.clone(),
    }
}
