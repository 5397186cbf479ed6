//! The tools on the caller's own files. None of them touches a conversation.

use respool_agents::{Access, Format, Item};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Tool};
use crate::back::{Asker, Mode};
use crate::model::*;
use crate::{db, ledger};

const MOST_LISTED: usize = 200;
const REASSURANCE: &str = "The conversation stays, and the Time Machine keeps the files as they are now.";
const EARLIER_CALLS: &str = "Earlier calls";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Create {
    /// A few words, by which you and the user will know it.
    name: String,
}

impl Tool for Create {
    const NAME: &str = "checkpoint_create";
    const ABOUT: &str = "Saves every file in your folder that git does not ignore, as it is now, under a name. Nothing \
        in the folder or in git changes. Use it before something risky, so that checkpoint_restore can go back. It is \
        kept until the user deletes it, and each turn has checkpoints anyway, so do not make one by habit.";

    fn run(self, call: &Call) -> Result<String> {
        // Otherwise a restore would count what came before the checkpoint as taken back.
        if let Some(turn) = call.thread.tip.as_ref().filter(|_| call.thread.has_running_turn()) {
            call.tools.turns.end_step(&call.thread, turn, EARLIER_CALLS, &call.cancel)?;
        }
        let named = call.tools.time_machine.name_checkpoint(
            CheckpointCreateParams { thread_id: call.thread.id.clone(), name: self.name },
            &call.cancel,
        )?;
        Ok(format!("The checkpoint “{}” is saved.", named.label))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    /// As given to checkpoint_create. Of several alike, the newest is taken.
    name: String,
    /// True lets it go on while a server or a watcher runs in the folder, and leaves those running.
    #[serde(default, rename = "keepProcesses")]
    keep_processes: bool,
}

impl Tool for Restore {
    const NAME: &str = "checkpoint_restore";
    const ABOUT: &str = "Takes every file in your folder back to a named checkpoint of this thread: changed ones are \
        restored, later ones removed, deleted ones brought back. Ignored files, git and the conversation stay. The user \
        is asked each time, and the present is saved first. It is refused if another thread has worked in the folder since.";

    fn run(self, call: &Call) -> Result<String> {
        let (tools, thread_id) = (&call.tools, call.thread.id.clone());
        end_step(call)?;
        let mut states = tools.db.read(|db| ledger::entries::kept_states(db, &call.thread.folder))?;
        states.retain(|state| state.named && state.thread.as_ref().is_some_and(|thread| thread.id == thread_id));
        let state = states.iter().rfind(|state| state.label == self.name.trim()).ok_or_else(|| {
            let names: Vec<_> = states.iter().map(|state| &state.label).collect();
            ApiError::new(ErrorCode::NotFound, format!("this thread has no checkpoint of that name; it has {names:?}"))
        })?;
        let state_id = Some(state.id.clone());
        let mut params = RestoreParams {
            keep_processes: Some(self.keep_processes),
            end_processes: None,
            others: None,
            thread_id,
            state_id,
            despite_shared_folder: None,
            paths: None,
            picks: None,
            preview_id: None,
        };
        let plan = tools.back.restore_state(&params, Mode::Preview, Asker::Agent, &call.cancel)?;
        let detail = format!("{}\n\n{REASSURANCE}", list(&plan, "will be"));
        call.ask_user(approval(format!("Take the files back to the checkpoint “{}”?", state.label), detail))?;
        end_step(call)?;
        params.preview_id = Some(plan.preview_id);
        let done = tools.back.restore_state(&params, Mode::Apply, Asker::Agent, &call.cancel)?;
        Ok(format!(
            "The files are back at “{}”. Read any of these again before you edit it.\n{}",
            state.label,
            list(&done, "is")
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UndoLastEdit {
    /// True lets it go on while another thread's server or watcher runs in the folder.
    #[serde(default, rename = "keepProcesses")]
    keep_processes: bool,
}

impl Tool for UndoLastEdit {
    const NAME: &str = "undo_last_edit";
    const ABOUT: &str = "Reverses your newest change to one file, whether an edit tool or a command made it, and names \
        the file. Call it again to go further back. Others' later edits to the file are kept. The user is asked the \
        first time.";

    fn run(self, call: &Call) -> Result<String> {
        let (tools, thread_id) = (&call.tools, call.thread.id.clone());
        end_step(call)?;
        if !call.thread.may_undo {
            let detail = "Each undo reverses the agent's newest change to one file, and saves the present first. You are asked only this once.";
            call.ask_user(approval("Let the agent undo its own edits in this thread?".into(), detail.into()))?;
            tools.db.write(|tx| Ok(db::threads::allow_undo(tx, &thread_id)?))?;
        }
        let params = EditUndoParams { thread_id, keep_processes: Some(self.keep_processes), picks: None, moves: None };
        let UndoneEdit { path, action, .. } = tools.back.undo_last_edit(&params, Asker::Agent, &call.cancel)?;
        Ok(format!("{path} is {}.", action.map_or("unchanged", ChangeKind::reversal_in_words)))
    }
}

/// What the turn has changed so far becomes a step, so that the ledger knows it before files move.
fn end_step(call: &Call) -> Result<()> {
    let thread = call.tools.db.thread(&call.thread.id)?;
    if thread.options.access == Access::Plan {
        return Err(ApiError::invalid("this thread only plans, so it changes no files"));
    }
    let turn = thread.tip.as_ref().filter(|_| thread.has_running_turn());
    let turn = turn.ok_or_else(|| ApiError::invalid("files can be moved only while your turn runs"))?;
    Ok(call.tools.turns.end_step(&thread, turn, EARLIER_CALLS, &call.cancel)?)
}

fn approval(title: String, detail: String) -> Item {
    Item::approval(title, detail, Format::Text, None)
}

fn list(plan: &FilePlan, verb: &str) -> String {
    let line = |file: &FileChange| {
        let outside = if file.outside_turns { ", with an edit that no turn made" } else { "" };
        format!("{} {verb} {}{outside}", file.path, file.action.reversal_in_words())
    };
    let mut lines: Vec<_> = plan.files.iter().take(MOST_LISTED).map(line).collect();
    lines.extend((plan.files.len() > MOST_LISTED).then(|| format!("and {} more", plan.files.len() - MOST_LISTED)));
    lines.extend(plan.files.is_empty().then(|| "No file changes.".into()));
    lines.extend(plan.warnings.iter().map(|warning| warning.message.clone()));
    lines.join("\n")
}
