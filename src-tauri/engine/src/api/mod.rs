//! The API that the window and `respool serve` share: its types, and the table of its calls.

mod agent;
mod changes;
mod error;
mod files;
mod history;
#[cfg(test)]
mod manual;
mod notification;
mod rewind;
mod search;
mod settings;
mod slate;
mod thread;
mod turn;
#[cfg(test)]
mod typescript;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use agent::*;
pub use changes::*;
pub use error::*;
pub use files::*;
pub use history::*;
pub use notification::*;
pub use rewind::*;
pub use search::*;
pub use settings::*;
pub use slate::*;
pub use thread::*;
pub use turn::*;

/// The parameters of a call that takes none, and the result of a call that has none.
#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Empty {}

/// Hands every call to the macro `$each`: whether it reads or writes, its name, handler, parameters and result.
macro_rules! calls {
    ($each:ident) => {
        $each! {
            Reads "agent/list" list_agents(Empty) -> AgentList;
            Reads "agent/inspect" inspect_agent(AgentParams) -> AgentHealth;
            Writes "agent/configure" configure_agent(AgentConfigureParams) -> AgentInfo;
            Reads "agent/catalog" read_catalog(CatalogParams) -> Catalog;
            Reads "session/list" list_sessions(SessionListParams) -> SessionList;
            Adds "session/import" import_session(SessionImportParams) -> Thread;
            Writes "thread/create" create_thread(ThreadCreateParams) -> Thread;
            Reads "thread/list" list_threads(ThreadListParams) -> ThreadList;
            Reads "thread/read" read_thread(ThreadReadParams) -> Thread;
            Reads "thread/open" open_thread(ThreadParams) -> Empty;
            Writes "thread/rename" rename_thread(ThreadRenameParams) -> Empty;
            Writes "thread/configure" configure_thread(ThreadConfigureParams) -> Empty;
            Writes "thread/mark" mark_thread(ThreadMarkParams) -> Empty;
            Reads "thread/search" search_threads(SearchParams) -> SearchResults;
            Reads "thread/export" export_thread(ThreadParams) -> Export;
            Reads "thread/previewDelete" preview_delete(ThreadParams) -> DeletePlan;
            Writes "thread/delete" delete_thread(ThreadDeleteParams) -> Empty;
            Reads "worktree/inspect" inspect_worktree(ThreadParams) -> WorktreeState;
            Reads "worktree/previewBringIn" preview_bring_in(BringInParams) -> FilePlan;
            Writes "worktree/bringIn" apply_bring_in(BringInParams) -> FilePlan;
            Writes "thread/fork" fork_thread(ForkParams) -> Thread;
            Adds "thread/summarize" summarize(SummarizeParams) -> Summarized;
            Writes "thread/clear" clear_thread(ThreadParams) -> Empty;
            Writes "turn/start" start_turn(TurnStartParams) -> TurnStarted;
            Writes "turn/stop" stop_turn(TurnStopParams) -> Empty;
            Writes "queue/hold" hold_queue(ThreadParams) -> Empty;
            Writes "queue/resume" resume_queue(ThreadParams) -> Empty;
            Writes "queue/remove" remove_queued(QueuedParams) -> Empty;
            Writes "queue/edit" edit_queued(QueueEditParams) -> Empty;
            Writes "queue/steer" steer_queued(QueuedParams) -> Empty;
            Reads "image/read" read_image(ImageReadParams) -> ImageContent;
            Reads "files/search" search_files(FileSearchParams) -> FileMatches;
            Writes "request/answer" answer_request(RequestAnswerParams) -> Empty;
            Reads "rewind/preview" preview_rewind(RewindParams) -> Plan;
            Writes "rewind/apply" apply_rewind(RewindParams) -> Plan;
            Reads "rewind/previewUndo" preview_undo(UndoParams) -> UndoPlan;
            Writes "rewind/undo" undo_rewind(UndoParams) -> UndoPlan;
            Reads "rewind/previewBringBack" preview_bring_back(UndoParams) -> BringBackPlan;
            Writes "rewind/bringBack" apply_bring_back(UndoParams) -> BringBackPlan;
            Reads "restore/preview" preview_restore(RestoreParams) -> FilePlan;
            Writes "restore/apply" apply_restore(RestoreParams) -> FilePlan;
            Writes "edit/undo" undo_edit(EditUndoParams) -> UndoneEdit;
            Reads "history/read" read_history(ThreadParams) -> History;
            Reads "history/steps" read_steps(TurnParams) -> Steps;
            Reads "diff/list" list_diff(DiffListParams) -> DiffList;
            Reads "diff/file" read_diff(DiffFileParams) -> FileDiff;
            Reads "changes/read" read_changes(ThreadParams) -> Changes;
            Reads "changes/file" read_changed_file(ChangedFileParams) -> FileDiff;
            Adds "changes/commit" commit_changes(CommitParams) -> Committed;
            Writes "checkpoint/create" name_checkpoint(CheckpointCreateParams) -> KeptState;
            Writes "checkpoint/delete" delete_checkpoint(StateParams) -> Empty;
            Writes "checkpoint/tag" tag_checkpoint(CheckpointTagParams) -> Empty;
            Reads "slate/read" read_slate(ThreadParams) -> Slate;
            Writes "slate/write" write_slate(SlateWriteParams) -> Slate;
            Writes "slate/patch" patch_slate(SlatePatchParams) -> Slate;
            Writes "slate/input" enter_in_slate(SlateInputParams) -> Slate;
            Writes "slate/press" press_button(SlatePressParams) -> Pressed;
            Writes "slate/stop" stop_command(BlockParams) -> Empty;
            Reads "slate/image" read_slate_image(BlockParams) -> ImageContent;
            Reads "sample/read" read_sample(Empty) -> Sample;
            Writes "sample/create" create_sample(Empty) -> Thread;
            Reads "settings/read" read_settings(Empty) -> SettingsView;
            Writes "settings/write" write_settings(SettingsWriteParams) -> SettingsView;
            Reads "storage/read" read_storage(Empty) -> Storage;
        }
    };
}
pub(crate) use calls;
