//! The API that the window and `respool serve` share: the table of its calls, and the order that they run in.

mod dispatch;
#[cfg(test)]
mod manual;
mod order;
#[cfg(test)]
mod typescript;

use serde_json::Value;
use serde_json::value::RawValue;

pub(crate) use self::dispatch::{Api, Handlers};
pub(crate) use self::order::{Effect, Order};
pub use crate::model::{ApiError, Empty, ErrorCode, NamedThread, Notification, ThreadId, TurnStatus, decode};

/// Hands every call to the macro `$each`: its [`Effect`], its name, its handler's owner and name, its parameters and its
/// result. A handler with `cancel` can be stopped, and `if` names a check of the parameters' size.
macro_rules! calls {
    ($each:ident) => {
        $each! {
            Reads "agent/list" agents.list(Empty, cancel) -> AgentList;
            Reads "agent/inspect" agents.inspect(AgentParams, cancel) -> AgentHealth;
            Writes "agent/configure" agents.configure(AgentConfigureParams, cancel) -> AgentInfo;
            Reads "agent/catalog" agents.catalog(CatalogParams, cancel) -> Catalog;
            Writes "agent/warm" threads.warm_spare(AgentWarmParams) -> Empty;
            Reads "agent/limits" agents.limits(Empty) -> AgentLimits;
            Reads "environment/read" agents.environment(EnvironmentParams, cancel) -> ShellEnvironment;
            Reads "folder/list" threads.list_folder(FolderListParams) -> FolderList;
            Reads "session/list" threads.list_sessions(SessionListParams, cancel) -> SessionList;
            Adds "session/import" threads.import_session(SessionImportParams, cancel) -> Thread;
            MayCheckOut "thread/create" threads.create(ThreadCreateParams, cancel) -> Thread;
            Reads "thread/list" threads.list(ThreadListParams) -> ThreadList;
            Reads "thread/read" threads.read(ThreadReadParams) -> Thread;
            Writes "thread/open" threads.open(ThreadOpenParams) -> Empty;
            Writes "thread/rename" threads.rename(ThreadRenameParams) -> Empty;
            Writes "thread/configure" threads.configure(ThreadConfigureParams) -> Empty;
            Writes "thread/mark" threads.mark(ThreadMarkParams) -> Empty;
            Writes "thread/locate" threads.locate(LocateParams, cancel) -> Thread;
            Reads "thread/search" threads.search(SearchParams) -> SearchResults;
            Reads "thread/export" threads.export(ThreadParams) -> Export;
            Reads "thread/previewDelete" threads.preview_delete(PreviewDeleteParams) -> DeletePlan;
            Writes "thread/delete" threads.delete(ThreadDeleteParams, cancel) -> Empty;
            Reads "worktree/inspect" worktrees.inspect(ThreadParams, cancel) -> WorktreeState;
            Reads "worktree/previewBringIn" back.preview_bring_in(BringInParams, cancel) -> BringInPlan;
            Writes "worktree/bringIn" back.bring_in(BringInParams, cancel) -> BringInPlan;
            Reads "worktree/bases" worktrees.bases(FolderParams, cancel) -> WorktreeBases;
            Writes "worktree/setUp" projects.set_up(SetUpParams) -> TerminalOpened;
            Writes "worktree/skipSetup" projects.skip_setup(ThreadParams) -> Empty;
            Reads "project/read" projects.read(ThreadParams) -> Project;
            Writes "project/write" back.write_project(ProjectWriteParams, cancel) -> Empty;
            Writes "project/run" projects.run(ProjectRunParams) -> TerminalOpened;
            Adds "terminal/open" terminals.open(TerminalOpenParams) -> TerminalOpened;
            Reads "terminal/list" terminals.list(OfThreadOrAll) -> TerminalList;
            Reads "terminal/read" terminals.read(TerminalReadParams) -> TerminalOutput;
            Writes "terminal/write" terminals.write(TerminalWriteParams) -> Empty;
            Writes "terminal/resize" terminals.resize(TerminalResizeParams) -> Empty;
            Writes "terminal/close" terminals.close(TerminalParams) -> Empty;
            Reads "process/list" processes.list(OfThreadOrAll) -> ProcessList;
            Reads "process/read" processes.read(ProcessParams) -> ProcessOutput;
            Writes "process/stop" processes.stop(ProcessParams) -> Empty;
            Reads "file/read" viewer.read(FileReadParams) -> FileContent;
            Reads "file/resolve" viewer.resolve(FileResolveParams) -> ResolvedFiles;
            Writes "thread/fork" back.fork(ForkParams, cancel) -> Thread;
            Adds "thread/summarize" back.summarize(SummarizeParams) -> Summarized;
            Writes "thread/clear" back.clear(ClearParams) -> Empty;
            Writes "turn/start" turns.start(TurnStartParams) -> TurnStarted;
            Reads "prompt/find" turns.find_prompt(PromptParams) -> FoundPrompt;
            Stops "turn/stop" turns.stop(TurnStopParams) -> Empty;
            Writes "queue/hold" turns.hold_queue(ThreadParams) -> Empty;
            Writes "queue/resume" turns.resume_queue(QueueResumeParams) -> Empty;
            Writes "queue/pause" turns.pause_queued(QueuePauseParams) -> Empty;
            Writes "queue/remove" turns.remove_queued(QueuedParams) -> Empty;
            Writes "queue/edit" turns.edit_queued(QueueEditParams) -> Empty;
            Writes "queue/steer" turns.steer_queued(QueuedParams) -> Empty;
            Reads "item/read" threads.read_item(ItemReadParams) -> TurnItem;
            Reads "item/find" threads.find_items(ItemFindParams, cancel) -> FoundItems;
            Reads "image/read" threads.read_image(ImageReadParams) -> ImageContent;
            Reads "files/search" time_machine.search_files(FileSearchParams, cancel) -> FileMatches;
            Writes "request/answer" turns.answer_request(RequestAnswerParams) -> Empty;
            Reads "rewind/preview" back.preview_rewind(RewindParams, cancel) -> Plan;
            Writes "rewind/apply" back.rewind(RewindParams, cancel) -> Plan;
            Reads "rewind/previewUndo" back.preview_undo(UndoParams, cancel) -> UndoPlan;
            Writes "rewind/undo" back.undo_rewind(UndoParams, cancel) -> UndoPlan;
            Reads "rewind/previewBringBack" back.preview_bring_back(BringBackParams, cancel) -> BringBackPlan;
            Writes "rewind/bringBack" back.bring_back(BringBackParams, cancel) -> BringBackPlan;
            Reads "restore/preview" back.preview_restore(RestoreParams, cancel) -> FilePlan;
            Writes "restore/apply" back.restore(RestoreParams, cancel) -> FilePlan;
            Writes "edit/undo" back.undo_edit(EditUndoParams, cancel) -> UndoneEdit;
            Reads "history/read" time_machine.read(ThreadParams) -> History;
            Reads "history/steps" time_machine.steps(TurnParams) -> Steps;
            Reads "history/blame" time_machine.blame(BlameParams, cancel) -> Blame;
            Reads "step/previewTakeBack" back.preview_take_back(TakeBackParams, cancel) -> FilePlan;
            Writes "step/takeBack" back.take_step_back(TakeBackParams, cancel) -> FilePlan;
            Adds "history/bisect" bisects.run(TrialParams) -> Bisected;
            Reads "bisect/read" bisects.read(ThreadParams) -> LatestBisect;
            Reads "bisect/stop" bisects.stop(ThreadParams) -> Empty;
            Reads "bisect/dismiss" bisects.dismiss(ThreadParams) -> Empty;
            MayCheckOut "attempts/start" attempts.start(AttemptsStartParams, cancel) -> ThreadList;
            Reads "attempts/compare" attempts.compare(ThreadParams, cancel) -> Comparison;
            Reads "attempts/diff" attempts.diff(AttemptsDiffParams, cancel) -> DiffList;
            Adds "attempts/check" attempts.check(TrialParams) -> Empty;
            Reads "attempts/stopCheck" attempts.stop_check(ThreadParams) -> Empty;
            Reads "diff/list" time_machine.list_diff(DiffListParams, cancel) -> DiffList;
            Reads "diff/file" time_machine.read_diff(DiffFileParams) -> FileDiff;
            Reads "changes/read" commits.read_changes(ChangesParams, cancel) -> Changes;
            Reads "changes/file" commits.read_file(ChangedFileParams, cancel) -> FileDiff;
            Adds "changes/commit" commits.commit(CommitParams) -> Committed;
            Writes "changes/unstage" commits.unstage(UnstageParams, cancel) -> Empty;
            Writes "changes/discard" back.discard(DiscardParams, cancel) -> Discarded;
            Reads "changes/own" back.own_files(ThreadParams, cancel) -> OwnFiles;
            Reads "git/status" ship.status(ThreadParams, cancel) -> GitStatus;
            Adds "git/branch" ship.new_branch(BranchParams) -> Empty;
            Adds "git/switch" ship.switch(BranchParams) -> Empty;
            Writes "git/renameBranch" ship.rename_branch(BranchParams, cancel) -> Empty;
            Adds "git/fetch" ship.fetch(GitParams) -> Empty;
            Adds "git/push" ship.push(GitParams) -> Pushed;
            Adds "git/update" ship.update(UpdateParams) -> Updated;
            Adds "git/abort" ship.abort(ThreadParams) -> Empty;
            Adds "git/draft" back.draft(DraftParams) -> Draft;
            Reads "git/answer" steps.answer(GitAnswerParams) -> Empty;
            Reads "git/cancel" steps.cancel(ThreadParams) -> Empty;
            Reads "pullRequest/read" ship.read_pull_request(ThreadParams, cancel) -> PullRequestState;
            Adds "pullRequest/create" ship.create_pull_request(PullRequestParams) -> OpenedPullRequest;
            Reads "pullRequest/feedback" ship.feedback(FeedbackParams, cancel) -> Feedback;
            Writes "checkpoint/create" time_machine.name_checkpoint(CheckpointCreateParams, cancel) -> KeptState;
            Writes "checkpoint/delete" time_machine.delete_checkpoint(StateParams) -> Empty;
            Writes "checkpoint/tag" time_machine.tag_checkpoint(CheckpointTagParams, cancel) -> Empty;
            Reads "slate/read" slates.read(ThreadParams) -> Slate;
            Writes "slate/write" slates.write(SlateWriteParams) -> Slate, if check_params_size;
            Writes "slate/patch" slates.patch(SlatePatchParams) -> Slate, if check_params_size;
            Writes "slate/input" slates.enter(SlateInputParams) -> Slate, if check_params_size;
            Writes "slate/press" slates.press(SlatePressParams) -> Pressed;
            Writes "slate/stop" slates.stop_command(BlockParams) -> Empty;
            Reads "slate/image" slates.image(BlockParams) -> ImageContent;
            Reads "sample/read" threads.read_sample(Empty) -> Sample;
            Writes "sample/create" threads.create_sample(Empty, cancel) -> Thread;
            Reads "settings/read" preferences.read(Empty) -> SettingsView;
            Writes "settings/write" preferences.write(SettingsWriteParams) -> SettingsView;
            Reads "grant/list" preferences.list_grants(Empty) -> GrantList;
            Writes "grant/remove" preferences.remove_grant(GrantParams) -> Empty;
            Reads "storage/read" housekeeping.read_storage(Empty) -> Storage;
        }
    };
}
use calls;

/// Whether a call reads or types into the user's terminals, or approves a command in the user's name.
pub fn is_the_users_alone(method: &str, params: &RawValue) -> bool {
    let approves_setup = || {
        let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
        params["setup"] == true && params["ask"] != true
    };
    method.starts_with("terminal/")
        || ["project/write", "project/run", "worktree/setUp", "git/answer"].contains(&method)
        || (["thread/create", "thread/fork", "attempts/start"].contains(&method) && approves_setup())
}

/// The name of every call.
pub const CALLS: &[&str] = {
    macro_rules! names {
        ($($effect:ident $name:literal $owner:ident.$handler:ident $params:tt -> $result:ident $(, if $fits:ident)?;)*) => {
            &[$($name),*]
        };
    }
    calls!(names)
};
