// Generated from the Rust types by: RESPOOL_UPDATE_TYPES=1 cargo test --lib typescript

export type Calls = {
  "agent/list": { params: Empty; result: AgentList };
  "agent/inspect": { params: AgentParams; result: AgentHealth };
  "agent/configure": { params: AgentConfigureParams; result: AgentInfo };
  "agent/catalog": { params: CatalogParams; result: Catalog };
  "agent/warm": { params: AgentWarmParams; result: Empty };
  "agent/limits": { params: Empty; result: AgentLimits };
  "environment/read": { params: EnvironmentParams; result: ShellEnvironment };
  "folder/list": { params: FolderListParams; result: FolderList };
  "session/list": { params: SessionListParams; result: SessionList };
  "session/import": { params: SessionImportParams; result: Thread };
  "thread/create": { params: ThreadCreateParams; result: Thread };
  "thread/list": { params: ThreadListParams; result: ThreadList };
  "thread/read": { params: ThreadReadParams; result: Thread };
  "thread/open": { params: ThreadOpenParams; result: Empty };
  "thread/rename": { params: ThreadRenameParams; result: Empty };
  "thread/configure": { params: ThreadConfigureParams; result: Empty };
  "thread/mark": { params: ThreadMarkParams; result: Empty };
  "thread/locate": { params: LocateParams; result: Thread };
  "thread/search": { params: SearchParams; result: SearchResults };
  "thread/export": { params: ThreadParams; result: Export };
  "thread/previewDelete": { params: PreviewDeleteParams; result: DeletePlan };
  "thread/delete": { params: ThreadDeleteParams; result: Empty };
  "worktree/inspect": { params: ThreadParams; result: WorktreeState };
  "worktree/previewBringIn": { params: BringInParams; result: BringInPlan };
  "worktree/bringIn": { params: BringInParams; result: BringInPlan };
  "worktree/bases": { params: FolderParams; result: WorktreeBases };
  "worktree/setUp": { params: SetUpParams; result: TerminalOpened };
  "worktree/skipSetup": { params: ThreadParams; result: Empty };
  "project/read": { params: ThreadParams; result: Project };
  "project/write": { params: ProjectWriteParams; result: Empty };
  "project/run": { params: ProjectRunParams; result: TerminalOpened };
  "terminal/open": { params: TerminalOpenParams; result: TerminalOpened };
  "terminal/list": { params: OfThreadOrAll; result: TerminalList };
  "terminal/read": { params: TerminalReadParams; result: TerminalOutput };
  "terminal/write": { params: TerminalWriteParams; result: Empty };
  "terminal/resize": { params: TerminalResizeParams; result: Empty };
  "terminal/close": { params: TerminalParams; result: Empty };
  "process/list": { params: OfThreadOrAll; result: ProcessList };
  "process/read": { params: ProcessParams; result: ProcessOutput };
  "process/stop": { params: ProcessParams; result: Empty };
  "file/read": { params: FileReadParams; result: FileContent };
  "file/resolve": { params: FileResolveParams; result: ResolvedFiles };
  "thread/fork": { params: ForkParams; result: Thread };
  "thread/summarize": { params: SummarizeParams; result: Summarized };
  "thread/clear": { params: ClearParams; result: Empty };
  "turn/start": { params: TurnStartParams; result: TurnStarted };
  "prompt/find": { params: PromptParams; result: FoundPrompt };
  "turn/stop": { params: TurnStopParams; result: Empty };
  "queue/hold": { params: ThreadParams; result: Empty };
  "queue/resume": { params: QueueResumeParams; result: Empty };
  "queue/pause": { params: QueuePauseParams; result: Empty };
  "queue/remove": { params: QueuedParams; result: Empty };
  "queue/edit": { params: QueueEditParams; result: Empty };
  "queue/steer": { params: QueuedParams; result: Empty };
  "item/read": { params: ItemReadParams; result: TurnItem };
  "item/find": { params: ItemFindParams; result: FoundItems };
  "image/read": { params: ImageReadParams; result: ImageContent };
  "files/search": { params: FileSearchParams; result: FileMatches };
  "request/answer": { params: RequestAnswerParams; result: Empty };
  "rewind/preview": { params: RewindParams; result: Plan };
  "rewind/apply": { params: RewindParams; result: Plan };
  "rewind/previewUndo": { params: UndoParams; result: UndoPlan };
  "rewind/undo": { params: UndoParams; result: UndoPlan };
  "rewind/previewBringBack": { params: BringBackParams; result: BringBackPlan };
  "rewind/bringBack": { params: BringBackParams; result: BringBackPlan };
  "restore/preview": { params: RestoreParams; result: FilePlan };
  "restore/apply": { params: RestoreParams; result: FilePlan };
  "edit/undo": { params: EditUndoParams; result: UndoneEdit };
  "history/read": { params: ThreadParams; result: History };
  "history/steps": { params: TurnParams; result: Steps };
  "history/blame": { params: BlameParams; result: Blame };
  "step/previewTakeBack": { params: TakeBackParams; result: FilePlan };
  "step/takeBack": { params: TakeBackParams; result: FilePlan };
  "history/bisect": { params: TrialParams; result: Bisected };
  "bisect/read": { params: ThreadParams; result: LatestBisect };
  "bisect/stop": { params: ThreadParams; result: Empty };
  "bisect/dismiss": { params: ThreadParams; result: Empty };
  "attempts/start": { params: AttemptsStartParams; result: ThreadList };
  "attempts/compare": { params: ThreadParams; result: Comparison };
  "attempts/diff": { params: AttemptsDiffParams; result: DiffList };
  "attempts/check": { params: TrialParams; result: Empty };
  "attempts/stopCheck": { params: ThreadParams; result: Empty };
  "diff/list": { params: DiffListParams; result: DiffList };
  "diff/file": { params: DiffFileParams; result: FileDiff };
  "changes/read": { params: ChangesParams; result: Changes };
  "changes/file": { params: ChangedFileParams; result: FileDiff };
  "changes/commit": { params: CommitParams; result: Committed };
  "changes/unstage": { params: UnstageParams; result: Empty };
  "changes/discard": { params: DiscardParams; result: Discarded };
  "changes/own": { params: ThreadParams; result: OwnFiles };
  "git/status": { params: ThreadParams; result: GitStatus };
  "git/branch": { params: BranchParams; result: Empty };
  "git/switch": { params: BranchParams; result: Empty };
  "git/renameBranch": { params: BranchParams; result: Empty };
  "git/fetch": { params: GitParams; result: Empty };
  "git/push": { params: GitParams; result: Pushed };
  "git/update": { params: UpdateParams; result: Updated };
  "git/abort": { params: ThreadParams; result: Empty };
  "git/draft": { params: DraftParams; result: Draft };
  "git/answer": { params: GitAnswerParams; result: Empty };
  "git/cancel": { params: ThreadParams; result: Empty };
  "pullRequest/read": { params: ThreadParams; result: PullRequestState };
  "pullRequest/create": { params: PullRequestParams; result: OpenedPullRequest };
  "pullRequest/feedback": { params: FeedbackParams; result: Feedback };
  "checkpoint/create": { params: CheckpointCreateParams; result: KeptState };
  "checkpoint/delete": { params: StateParams; result: Empty };
  "checkpoint/tag": { params: CheckpointTagParams; result: Empty };
  "slate/read": { params: ThreadParams; result: Slate };
  "slate/write": { params: SlateWriteParams; result: Slate };
  "slate/patch": { params: SlatePatchParams; result: Slate };
  "slate/input": { params: SlateInputParams; result: Slate };
  "slate/press": { params: SlatePressParams; result: Pressed };
  "slate/stop": { params: BlockParams; result: Empty };
  "slate/image": { params: BlockParams; result: ImageContent };
  "sample/read": { params: Empty; result: Sample };
  "sample/create": { params: Empty; result: Thread };
  "settings/read": { params: Empty; result: SettingsView };
  "settings/write": { params: SettingsWriteParams; result: SettingsView };
  "grant/list": { params: Empty; result: GrantList };
  "grant/remove": { params: GrantParams; result: Empty };
  "storage/read": { params: Empty; result: Storage };
};

/**
 * How much an agent may do without asking, least first.
 */
export type Access = "plan" | "ask" | "edit" | "reviewed" | "full";

/**
 * What the folder is compared with.
 */
export type Against = "head" | "base";

export type AgentConfigureParams = {
/**
 * Tries the program first, and refuses one that is missing or is not this agent.
 */
check?: boolean, agent: AgentKind,
/**
 * The program's path, or for `acp` a whole command line. Null goes back to searching the PATH.
 */
command: string | null, };

/**
 * What the agent's program says of itself.
 */
export type AgentHealth = { version: string | null,
/**
 * Null if the program does not say.
 */
signedIn: boolean | null,
/**
 * What is wrong, and the way out.
 */
problem: string | null, };

export type AgentInfo = { agent: AgentKind, name: string,
/**
 * The modes that it can keep to.
 */
accessModes: Array<Access>, canSteer: boolean, canImport: boolean, takesImages: boolean,
/**
 * What `agent/configure` set.
 */
command: string | null,
/**
 * Where its program was found.
 */
path: string | null,
/**
 * Why the agent cannot be used, and the way out.
 */
problem: string | null, };

export type AgentKind = "claude" | "codex" | "opencode" | "cursor" | "acp" | "shell";

export type AgentLimit = { agent: AgentKind,
/**
 * Milliseconds since 1970.
 */
heardAt: number,
/**
 * Words that come before "limit", such as "5-hour" or "weekly". They tell an agent's limits apart.
 */
name: string,
/**
 * From 0 to 100. Null if the agent does not say.
 */
usedPercent: number | null,
/**
 * Milliseconds since 1970.
 */
resetsAt: number | null, state: LimitState, };

export type AgentLimits = {
/**
 * As the agents last gave them, in a turn. One that has been reset since is left out.
 */
limits: Array<AgentLimit>, };

export type AgentList = { agents: Array<AgentInfo>, };

export type AgentParams = { agent: AgentKind, };

export type AgentWarmParams = { folder: string, agent: AgentKind,
/**
 * These two are what it starts with. The thread that takes it over can have others.
 */
access?: Access, model?: string, };

export type AnyFields = Record<string, unknown>;

export type ApiError = {
/**
 * JSON-RPC's number. Programs branch on `data.code`.
 */
code: number,
/**
 * The cause, then the way out.
 */
message: string, data: ErrorData, };

export type ApprovalState = "pending" | "allowed" | "allowedAlways" | "denied" | "withdrawn";

export type Attempt = { thread: ThreadSummary,
/**
 * How many turns it has had since it began. The next three are of the latest.
 */
turns: number, status: TurnStatus | null, reply: string, error: string | null,
/**
 * What its finished turns took, waiting for approvals included.
 */
milliseconds: number,
/**
 * When the turn that runs began, in milliseconds since 1970.
 */
runningSince: number | null, usage: Usage | null,
/**
 * From the files that it began with to those that it has now, as `diff/list` gives them.
 */
span: Span | null, files: Array<FileChange>,
/**
 * Why those are not known.
 */
problem: string | null,
/**
 * Whether `worktree/bringIn` has been applied to it.
 */
applied: boolean, check: AttemptCheck | null, };

/**
 * The latest check command, in one attempt.
 */
export type AttemptCheck = { command: string, phase: CheckPhase,
/**
 * Set once it has `ended`.
 */
trial: Trial | null,
/**
 * Why it `failed` to run, and the way out.
 */
error: string | null,
/**
 * The files that it ran on.
 */
checkpoint: string | null,
/**
 * Whether the attempt's files are others by now.
 */
isStale: boolean, };

/**
 * A thread's place in a group of attempts.
 */
export type AttemptMark = { groupId: string,
/**
 * The group's.
 */
title: string,
/**
 * From 1. It stays when others are deleted.
 */
number: number,
/**
 * The model that it was begun with. Null left that to the agent.
 */
model: string | null, };

export type AttemptsDiffParams = {
/**
 * The attempt that the diff leads to.
 */
threadId: ThreadId,
/**
 * The number of the one that it leads from.
 */
from: number, };

export type AttemptsStartParams = {
/**
 * New threads, from this folder's files as they are now.
 */
folder?: string,
/**
 * In place of `folder`: forks of this thread at `turnId`, from that turn's files.
 */
threadId?: ThreadId, turnId?: TurnId,
/**
 * Two to four.
 */
attempts: Array<NewAttempt>,
/**
 * These four are as for `turn/start`.
 */
text: string, images?: Array<NewImage>, attended?: boolean, title?: string,
/**
 * These two are as for `thread/create`.
 */
setup?: boolean, ask?: boolean, };

export type AuthorKind = "step" | "turn" | "applied" | "user" | "before" | "unknown";

export type AuthorsTurn = { id: TurnId, number: number,
/**
 * The start of the prompt.
 */
preview: string,
/**
 * Whether it is off its thread's present conversation.
 */
cut: boolean, };

export type BaseBranch = { name: string, remote: boolean, };

export type Bisect = { command: string, timeoutSeconds: number, phase: BisectPhase,
/**
 * Oldest first, as they were when it began. The last holds the files of that moment.
 */
states: Array<BisectState>,
/**
 * The place in `states` of the one that is being tried.
 */
trying: number | null,
/**
 * What that run has printed so far.
 */
output: string,
/**
 * How many have ended.
 */
runs: number,
/**
 * The most that are still to end, if none is skipped.
 */
runsLeft: number,
/**
 * Set once it has `ended`.
 */
result: Bisected | null,
/**
 * Why it `failed`, and the way out.
 */
error: string | null, };

export type BisectOutcome = "found" | "passesNow" | "failedBefore" | "among" | "allSkipped";

export type BisectPhase = "copying" | "running" | "ended" | "stopped" | "failed";

/**
 * The files after one change.
 */
export type BisectState = { kind: BisectStateKind,
/**
 * The turn that it lies in. For `start` and `between`, the turn that began with these files.
 */
turnId: TurnId | null, turnNumber: number | null,
/**
 * The start of that turn's prompt.
 */
preview: string,
/**
 * A step's id.
 */
stateId: StateId | null,
/**
 * A step's tool call, in words, and its `index` among the turn's items if that is known.
 */
label: string, callIndex: number | null,
/**
 * From the state before. Null for `start`.
 */
span: Span | null,
/**
 * Null while nothing is known of it.
 */
verdict: Verdict | null,
/**
 * False if the verdict only follows from those of other states.
 */
tried: boolean, };

export type BisectStateKind = "start" | "step" | "turn" | "during" | "between" | "since";

export type Bisected = { outcome: BisectOutcome,
/**
 * The outcome in words.
 */
message: string,
/**
 * The turn that holds the first bad step. Null unless it is `found`, and for edits between turns.
 */
turnId: TurnId | null,
/**
 * The first bad step. Null unless it is `found`, and for edits that no step of this thread made.
 */
stateId: StateId | null, runs: number,
/**
 * Places in the bisect's `states`: the first bad one, or for `among` all that it may be.
 */
suspects: Array<number>,
/**
 * The run that shows the outcome.
 */
trial: Trial | null, };

export type Blame = {
/**
 * One for each line. A line ends after its `\n`.
 */
lines: Array<BlamedLine>, authors: Array<LineAuthor>,
/**
 * Why no line's author is known, as for a file that git ignores.
 */
problem: string | null, };

export type BlameParams = { threadId: ThreadId,
/**
 * From the thread's folder, or absolute.
 */
path: string,
/**
 * One end of a diff's span. Absent: the file as it is now.
 */
checkpoint?: string, };

export type BlamedLine = { threadId?: ThreadId, turnId?: TurnId, stateId?: StateId,
/**
 * Its place in `authors`.
 */
author: number, };

/**
 * Each block has an `id` of your choosing, unique in the slate. All text is shown as text: there is no HTML.
 */
export type Block = { "type": "markdown", id: string, text: string, } | { "type": "checklist", id: string, label?: string, items: Array<ChecklistItem>, } | { "type": "progress", id: string, label?: string, value: number, max?: number, } | { "type": "figures", id: string, items: Array<Figure>, } | { "type": "table", id: string, label?: string, columns: Array<string>, rows: Array<Array<Scalar | null>>, } | { "type": "chart", id: string, label?: string, kind: ChartKind, categories: Array<string>, series: Array<Series>, } | { "type": "image", id: string, label?: string, path: string, } | { "type": "choice", id: string, label: string, options: Array<string>, value?: string, } | { "type": "input", id: string, label: string, multiline?: boolean, value?: string, } | { "type": "toggle", id: string, label: string, value?: boolean, } | { "type": "button", id: string, label: string, action: ButtonAction, } | { "type": "output", id: string, label?: string, text: string, problem?: string, };

export type BlockParams = { threadId: ThreadId, id: string, };

export type BranchParams = { threadId: ThreadId, name: string, };

export type BringBackParams = { threadId: ThreadId,
/**
 * These two are as for a rewind.
 */
keepProcesses?: boolean, endProcesses?: Array<string>, previewId?: string,
/**
 * Reverses the newest rewind that cut turns, along with the rewinds of files alone that came after it.
 */
untilTurns?: boolean, };

/**
 * What Bring back turns will do, or did.
 */
export type BringBackPlan = { turns: number, changesSlate: boolean,
/**
 * True if the thread has moved on, so that the turns open as a fork.
 */
asFork: boolean,
/**
 * The thread that has the turns. For a fork, that is known once it is made.
 */
threadId: ThreadId | null, note: string,
/**
 * Files edited since the rewind, whose edits the undo takes away. Ask first if there are any.
 */
editedSince: Array<string>,
/**
 * What is being undone.
 */
cause: Cause, previewId: string, files: Array<FileChange>,
/**
 * Folders that are made, removed, or get their mode back.
 */
folders: Array<string>,
/**
 * Paths that stay as they are because a checkpoint could not hold them, or a process that goes on writes to them.
 */
skipped: Array<SkippedPath>,
/**
 * Files that collide with other edits and have no pick. They are not in `files`.
 */
conflicts: Array<string>, warnings: Array<Warning>,
/**
 * The thread's background work that is ended first.
 */
ends: Array<string>,
/**
 * With `keepProcesses`: the thread's processes, whether they end or not.
 */
processes?: Array<PlannedProcess>,
/**
 * For `diff/file`: from the folder as it will be to the folder as it is, which shows what is taken back.
 */
span: Span | null, };

/**
 * Brings a worktree thread's changes into the folder that the worktree was made from.
 */
export type BringInParams = { threadId: ThreadId,
/**
 * These two are as for a rewind.
 */
keepProcesses?: boolean, endProcesses?: Array<string>,
/**
 * Also offers what was brought in before, as far as the folder no longer has it.
 */
again?: boolean, paths?: Array<string>, picks?: { [key in string]: Pick }, previewId?: string, };

/**
 * What bringing a worktree's changes in will do, or did. `skipped` has all that it leaves out.
 */
export type BringInPlan = {
/**
 * The folder that gets them.
 */
destination: string, previewId: string, files: Array<FileChange>,
/**
 * Folders that are made, removed, or get their mode back.
 */
folders: Array<string>,
/**
 * Paths that stay as they are because a checkpoint could not hold them, or a process that goes on writes to them.
 */
skipped: Array<SkippedPath>,
/**
 * Files that collide with other edits and have no pick. They are not in `files`.
 */
conflicts: Array<string>, warnings: Array<Warning>,
/**
 * The thread's background work that is ended first.
 */
ends: Array<string>,
/**
 * With `keepProcesses`: the thread's processes, whether they end or not.
 */
processes?: Array<PlannedProcess>,
/**
 * For `diff/file`: from the folder as it will be to the folder as it is, which shows what is taken back.
 */
span: Span | null, };

export type ButtonAction = { "type": "message", text: string, } | { "type": "compose", text: string, } | { "type": "command", command: string,
/**
 * The id of the output block to fill. Absent: one is added under the button.
 */
output?: string,
/**
 * From 1 to 3600. Absent: 120.
 */
timeoutSeconds?: number, };

/**
 * What an agent offers in one folder.
 */
export type Catalog = { models: Array<Model>, commands: Array<SlashCommand>,
/**
 * Which model the agent's own terminal would use is not known, so a thread has to name one.
 */
needsModel: boolean,
/**
 * The id of the model that is the default in plan mode, if that is another.
 */
planModel: string | null,
/**
 * Those of the agent's `accessModes` that its version, the account or a company's policy rules out.
 */
unavailableModes: Array<UnavailableMode>, };

export type CatalogParams = { agent: AgentKind, folder: string,
/**
 * Asks the agent again, instead of giving its last answer.
 */
refresh?: boolean, };

export type Cause = "rewind" | "summary" | "clear" | "restore";

export type ChangeCount = { files: number, added: number, removed: number, };

/**
 * What happened to a file. The wire names each kind for what going back does about it.
 */
export type ChangeKind = "restore" | "remove" | "bringBack";

export type ChangedFile = {
/**
 * Whether the index has a change of it. A commit that concludes something needs all of those.
 */
staged: boolean, submodule: boolean, conflict: Conflict | null,
/**
 * For a conflict in which one side deleted it and the other changed it.
 */
deletedBy: ConflictSide | null,
/**
 * Relative to the thread's folder.
 */
path: string, action: ChangeKind,
/**
 * Lines that the changes being taken back added.
 */
added: number,
/**
 * Lines that the changes being taken back removed.
 */
removed: number,
/**
 * False for a binary or very large file, whose lines are not counted.
 */
counted: boolean,
/**
 * Whether an edit that no turn made, such as the user's own, goes back with it.
 */
outsideTurns: boolean, };

export type ChangedFileParams = { threadId: ThreadId, path: string, against?: Against, };

export type Changes = {
/**
 * Null on a detached HEAD.
 */
branch: string | null,
/**
 * As a plan to go back to HEAD would list them, staged or not. A file in conflict is listed even if it is as in HEAD.
 */
files: Array<ChangedFile>,
/**
 * Changes that only the index has: the files in the folder are as in HEAD.
 */
stagedOnly: Array<StagedChange>,
/**
 * What git tells of and no commit here can take, such as edits inside a submodule.
 */
leftOut: Array<SkippedPath>,
/**
 * Set while a commit would conclude a merge, a cherry-pick or a revert.
 */
concludes: Conclusion | null, };

export type ChangesParams = { threadId: ThreadId, against?: Against, };

export type ChartKind = "line" | "bar";

export type Check = { name: string, state: CheckState, url: string | null, };

export type CheckPhase = "waiting" | "running" | "ended" | "stopped" | "failed";

export type CheckState = "pending" | "passed" | "failed" | "skipped";

export type ChecklistItem = { text: string, checked?: boolean, };

export type CheckpointCreateParams = { threadId: ThreadId, name: string, };

export type CheckpointTagParams = { threadId: ThreadId, stateId: StateId, tag: string, };

export type Choice = { label: string, description: string, };

/**
 * What the dialog asks.
 */
export type Choices = { "type": "whatGoesBack", filesUnavailable: string | null, } | { "type": "filesOnly", reason: string, retold: boolean, };

export type ClearParams = { threadId: ThreadId,
/**
 * As for a rewind.
 */
keepProcesses?: boolean, };

export type CommitParams = { threadId: ThreadId,
/**
 * From `changes/read`. Each is committed as it is in the folder, and whatever else is staged stays so.
 */
paths: Array<string>, message: string,
/**
 * A user is there to give a passphrase.
 */
attended?: boolean, };

export type Committed = {
/**
 * Its short id.
 */
commit: string,
/**
 * How many it changes, those that a hook added too.
 */
files: number, };

export type Comparison = {
/**
 * The one that they were all sent.
 */
prompt: string,
/**
 * By their numbers.
 */
attempts: Array<Attempt>, };

export type Conclusion = {
/**
 * The one that git has prepared.
 */
message: string,
/**
 * How many staged files outside the thread's folder go in too.
 */
filesOutside: number,
/**
 * Whether git then waits to be told to continue, as in a rebase or a series with more commits.
 */
goesOn: boolean, };

/**
 * A file that git has as unmerged. Committing it as it is in the folder resolves that.
 */
export type Conflict = "marked" | "unmarked" | "deleted";

export type ConflictSide = "head" | "incoming";

/**
 * How full the model's context is, in tokens.
 */
export type ContextUse = { used: number, limit: number, };

/**
 * The turns that a summary stands for. `thread/read` gives them, with `lastTurnId` and `limit`.
 */
export type Covered = { part: Part, lastTurnId: TurnId, turns: number, };

/**
 * A place where turns left the conversation, and can still be had.
 */
export type Cut = { cause: Cause,
/**
 * Null: before the first turn.
 */
afterTurnId: TurnId | null,
/**
 * The last turn that left, for `thread/read` and `thread/fork`.
 */
lastTurnId: TurnId | null, turns: number,
/**
 * Whether it is the one that `rewind/bringBack` reverses.
 */
isNext: boolean, };

export type DeletePlan = {
/**
 * What goes with the thread and what stays, in words.
 */
note: string, };

export type DiffFileParams = { span: Span, path: string, };

export type DiffList = { span: Span,
/**
 * As a plan to go from `to` back to `from` would list them.
 */
files: Array<FileChange>, };

export type DiffListParams = { folder: string, from: string,
/**
 * Absent: the folder as it is now.
 */
to?: string, };

export type DiscardParams = { threadId: ThreadId, path: string,
/**
 * The diff that shows it. Absent: that of `changes/file`, with this `against`.
 */
span?: Span, against?: Against,
/**
 * Some of that diff's hunks. Absent: the whole file.
 */
hunks?: Array<Hunk>,
/**
 * That of the diff. The call is refused if the file is another by now.
 */
version?: string, };

export type Discarded = {
/**
 * What to give `restore/apply` to have the file as it was. Null if the change was gone already.
 */
undo: Redo | null, };

/**
 * The same command can run other code, as `npm ci` runs that of the files that it finds.
 */
export type Doubt = "agent" | "remoteBase";

export type Draft = {
/**
 * One line.
 */
title: string, body: string, };

export type DraftParams = { threadId: ThreadId,
/**
 * The files of a commit, for its message. Absent: a pull request for the branch.
 */
paths?: Array<string>, };

export type EditUndoParams = { threadId: ThreadId,
/**
 * Other threads' processes do not stand in the way. None is ever ended.
 */
keepProcesses?: boolean,
/**
 * For the file that a `conflict` named. `keep` passes over that edit, so that the next undo takes the one before.
 */
picks?: { [key in string]: Pick },
/**
 * Takes a move back as one edit, and returns a step's deleted files before it removes its new ones.
 */
moves?: boolean, };

/**
 * The parameters of a call that takes none, and the result of a call that has none.
 */
export type Empty = Record<symbol, never>;

export type EndedStep = { kind: StepKind, outcome: StepOutcome, };

export type EnvironmentParams = {
/**
 * True asks the shell again. An agent's program is restarted at its next turn, unless it has work under way.
 */
refresh?: boolean, };

export type ErrorCode = "threadWorking" | "subThreadsWorking" | "latestReply" | "noCheckpoint" | "nothingToUndo" | "sharedFolder" | "folderBusy" | "restoreBlocked" | "conflict" | "stalePreview" | "headMoved" | "noLongerIgnored" | "repositoryLeftBehind" | "repositoryMissing" | "parseError" | "invalidRequest" | "unknownMethod" | "invalidParams" | "notFound" | "folderUnavailable" | "agentUnavailable" | "gitFailed" | "pushRejected" | "unsavedWork" | "terminalFailed" | "notForAgents" | "needsConfirming" | "diskFull" | "stopped" | "hostBusy" | "unreachable" | "linkLost" | "internal";

export type ErrorData = { code: ErrorCode,
/**
 * The threads that are in the way.
 */
threads: Array<NamedThread>,
/**
 * For a `conflict`, the files.
 */
paths: Array<string>, };

export type Export = { markdown: string, };

export type Feedback = {
/**
 * For the user to read and send. Null if no check has failed, or there is no comment.
 */
prompt: string | null, };

export type FeedbackKind = "checks" | "comments";

export type FeedbackParams = { threadId: ThreadId, about: FeedbackKind, };

export type Figure = { label: string, value: Scalar, note?: string, };

export type FileChange = {
/**
 * Relative to the thread's folder.
 */
path: string, action: ChangeKind,
/**
 * Lines that the changes being taken back added.
 */
added: number,
/**
 * Lines that the changes being taken back removed.
 */
removed: number,
/**
 * False for a binary or very large file, whose lines are not counted.
 */
counted: boolean,
/**
 * Whether an edit that no turn made, such as the user's own, goes back with it.
 */
outsideTurns: boolean, };

export type FileContent = {
/**
 * Changes when the file does.
 */
version: string,
/**
 * Null if it is still the `known` version. A symlink is followed, so this is never a link.
 */
content: Side | null, };

export type FileDiff = { old: Side, new: Side,
/**
 * In octal, for a regular file.
 */
oldMode: string | null, newMode: string | null,
/**
 * The runs of lines that differ, in order, where each side is text or absent. A line ends after its `\n`.
 */
hunks: Array<Hunk>,
/**
 * Stands for both sides.
 */
version: string, };

export type FileMatches = {
/**
 * Relative to the thread's folder, best first. At most 50, and none that git ignores.
 */
paths: Array<string>, };

/**
 * What will happen to the files, or did.
 */
export type FilePlan = { previewId: string, files: Array<FileChange>,
/**
 * Folders that are made, removed, or get their mode back.
 */
folders: Array<string>,
/**
 * Paths that stay as they are because a checkpoint could not hold them, or a process that goes on writes to them.
 */
skipped: Array<SkippedPath>,
/**
 * Files that collide with other edits and have no pick. They are not in `files`.
 */
conflicts: Array<string>, warnings: Array<Warning>,
/**
 * The thread's background work that is ended first.
 */
ends: Array<string>,
/**
 * With `keepProcesses`: the thread's processes, whether they end or not.
 */
processes?: Array<PlannedProcess>,
/**
 * For `diff/file`: from the folder as it will be to the folder as it is, which shows what is taken back.
 */
span: Span | null, };

export type FileReadParams = { threadId: ThreadId,
/**
 * From the thread's folder, or absolute.
 */
path: string,
/**
 * The `version` that the caller has.
 */
known?: string, };

export type FileResolveParams = { threadId: ThreadId,
/**
 * As they stand in some text. At most 200.
 */
paths: Array<string>, };

export type FileSearchParams = { threadId: ThreadId,
/**
 * Letters of a path, in order.
 */
query: string,
/**
 * Looks at the folder first, instead of going by its latest checkpoint.
 */
refresh?: boolean, };

export type FolderAway = {
/**
 * Where a symlink that was left on its path leads.
 */
foundAt: string | null, };

export type FolderList = {
/**
 * Absolute, with symlinks resolved.
 */
path: string, parent: string | null,
/**
 * The names of the first 5,000 folders in it, hidden ones too. One whose name is not UTF-8 is left out.
 */
folders: Array<string>, hasMore: boolean, };

export type FolderListParams = {
/**
 * Absolute, or from the home folder, with or without `~/`. Absent, the home folder.
 */
path?: string, };

export type FolderParams = { folder: string, };

export type ForkParams = { threadId: ThreadId,
/**
 * The last turn that the fork gets. It can be a cut one.
 */
turnId: TurnId,
/**
 * Runs the fork in a new git worktree that holds that turn's files. Otherwise no file moves.
 */
worktree?: boolean,
/**
 * Another agent is told the turns as text.
 */
agent?: AgentKind,
/**
 * These two are as for `thread/create`.
 */
setup?: boolean, ask?: boolean,
/**
 * As for `thread/read`.
 */
shorten?: boolean, };

export type Format = "text" | "diff" | "plan";

export type FoundItems = {
/**
 * In the order of `among`.
 */
found: Array<ItemPlace>, };

export type FoundPrompt = {
/**
 * Null if no prompt with that id has arrived.
 */
turnId: TurnId | null, };

export type GitAnswerParams = { threadId: ThreadId, questionId: string, answer: string, };

export type GitOperation = "merge" | "rebase" | "cherryPick" | "revert" | "am";

export type GitParams = { threadId: ThreadId,
/**
 * A user is there to give a passphrase. Otherwise whatever needs one fails.
 */
attended?: boolean, };

/**
 * What git or ssh asks, in its own words.
 */
export type GitQuestion = { id: string, kind: QuestionKind, text: string, };

/**
 * All of it is as last fetched.
 */
export type GitStatus = {
/**
 * Null on a detached HEAD.
 */
branch: string | null,
/**
 * Such as "origin/main".
 */
upstream: string | null,
/**
 * Commits against the upstream. With none, 0.
 */
ahead: number, behind: number, operation: GitOperation | null,
/**
 * How many files are unmerged.
 */
conflicts: number,
/**
 * The remote that a push goes to.
 */
remote: string | null,
/**
 * How many commits a push would send.
 */
unpushed: number,
/**
 * Whether it is the remote's default branch, or with no remote `main` or `master`.
 */
isDefaultBranch: boolean,
/**
 * What `git/update` merges and a pull request is against, such as "origin/main".
 */
base: string | null, aheadOfBase: number, behindBase: number, next: NextStep | null,
/**
 * What git is doing for this thread just now.
 */
step: GitStep | null,
/**
 * The last step that has ended in this thread since the host started.
 */
lastStep: EndedStep | null,
/**
 * Why there is no remote to fetch from, and the way out.
 */
remoteProblem: string | null, };

export type GitStep = { kind: StepKind,
/**
 * The last line that git or a hook has printed, or what the step waits for.
 */
progress: string | null, question: GitQuestion | null, };

/**
 * What the user has allowed an agent for good in a project and its worktrees.
 */
export type Grant = { id: GrantId, folder: string, agent: AgentKind,
/**
 * In words, such as "edits to README.md".
 */
covers: string,
/**
 * Milliseconds since 1970.
 */
at: number, };

export type GrantId = string;

export type GrantList = {
/**
 * By folder, then oldest first.
 */
grants: Array<Grant>, };

export type GrantParams = { grantId: GrantId, };

export type History = {
/**
 * Every turn that the thread has had, cut ones too, in the order that they ran.
 */
turns: Array<HistoryTurn>,
/**
 * Those of the thread's folder, oldest first.
 */
states: Array<KeptState>, };

export type HistoryTurn = { id: TurnId, parentId: TurnId | null, number: number,
/**
 * The start of the prompt.
 */
preview: string, startedBy: Starter, status: TurnStatus,
/**
 * Milliseconds since 1970.
 */
startedAt: number,
/**
 * Whether it is off the thread's present conversation.
 */
cut: boolean,
/**
 * Checkpoints for `diff/list`, null where none is kept.
 */
before: string | null, after: string | null,
/**
 * What differs between the two. It is counted just after the turn ends.
 */
changes: ChangeCount | null, };

/**
 * Lines count from 0, and each end is past the last.
 */
export type Hunk = { oldStart: number, oldEnd: number, newStart: number, newEnd: number, };

/**
 * What a new prompt does while the queue is held.
 */
export type IfHeld = "resume" | "ahead" | "wait";

export type ImageContent = { mediaType: string,
/**
 * In base64.
 */
data: string, };

export type ImageId = string;

export type ImageReadParams = { imageId: ImageId, };

export type InForce = { access: Access, model: string | null, effort: string | null, };

/**
 * One piece of what an agent did in a turn. Adapters cut long texts down, and say so in the text.
 */
export type Item = { "type": "reply", text: string, } | { "type": "output", text: string,
/**
 * The same with the terminal's codes for its colours, if it has any.
 */
styled?: string, } | { "type": "thinking", text: string,
/**
 * Whether it is a note on the work's progress that is meant for the user, and so not to be folded away.
 */
isNote?: boolean, } | { "type": "tool", name: string, summary: string, input: string, format: Format, output: string,
/**
 * `output` with the terminal's codes for its colours, if it has any.
 */
styled?: string, state: ToolState,
/**
 * For a built-in subagent, the latest of its steps, a line each.
 */
progress?: Array<string>, } | { "type": "approval", title: string, detail: string, format: Format, always: string | null,
/**
 * Set if it can be allowed for the whole project, and says what that covers.
 */
forProject?: string,
/**
 * Why the agent itself holds this to be dangerous, or which of the user's settings make it ask.
 */
warning: string | null, state: ApprovalState, } | { "type": "questions", questions: Array<Question>,
/**
 * For each question, the labels picked or the words typed.
 */
answers: Array<Array<string>>, state: ApprovalState, } | { "type": "message", text: string, images: Array<string>, } | { "type": "notice", text: string, };

export type ItemFindParams = { threadId: ThreadId,
/**
 * Words or parts of words, all of which an item must have, in any case.
 */
query: string,
/**
 * The items to look in.
 */
among: Array<ItemPlace>, };

export type ItemPlace = { turnId: TurnId, index: number, };

export type ItemReadParams = { threadId: ThreadId, turnId: TurnId, index: number, };

/**
 * A state of the folder that no limit removes.
 */
export type KeptState = { id: StateId,
/**
 * False for one that was saved before files moved, which is kept for 30 days.
 */
named: boolean, label: string, checkpoint: string,
/**
 * What the checkpoint is of, for `diff/list`: the thread's folder, or one file that its checkpoints do not hold.
 */
folder: string, thread: NamedThread | null,
/**
 * Milliseconds since 1970.
 */
at: number, };

export type LatestBisect = {
/**
 * Null if there has been none since the host started, or it was dismissed.
 */
bisect: Bisect | null, };

/**
 * Mildest first.
 */
export type LimitState = "fine" | "near" | "overage" | "reached";

export type LineAuthor = { kind: AuthorKind, thread: NamedThread | null, agent: AgentKind | null,
/**
 * Null also if the thread was deleted, so that there is nothing to open.
 */
turn: AuthorsTurn | null, stateId: StateId | null,
/**
 * A step's tool call, in words.
 */
label: string,
/**
 * The `index` of that call among the turn's items, if it is known.
 */
callIndex: number | null,
/**
 * All that the step changed.
 */
span: Span | null,
/**
 * Milliseconds since 1970.
 */
at: number | null,
/**
 * Other work changed this file at the same time, or the call has not ended, so this is the likeliest author.
 */
uncertain: boolean,
/**
 * Whether `step/takeBack` on the asking thread takes its `stateId`. One of another folder needs its own thread.
 */
canTakeBack: boolean, };

export type Lines = { added: number, removed: number, };

export type LocateParams = { threadId: ThreadId,
/**
 * Where the thread's folder is now.
 */
folder: string,
/**
 * Goes on in spite of what a refusal with `needsConfirming` said.
 */
confirmed?: boolean,
/**
 * As for `thread/read`.
 */
shorten?: boolean, };

export type MemoryFile = {
/**
 * Absolute.
 */
path: string,
/**
 * Whether those same lines were changed since, so that the file stays as it is even with `takeBackMemory`.
 */
collides: boolean, };

/**
 * A prompt that Respool wrote.
 */
export type Message = { "type": "report", status: TurnStatus, error: string | null, reply: string, } | { "type": "slate", label: string, text: string, values: Record<string, unknown>, };

export type Model = { id: string, name: string,
/**
 * Whether a thread that picks no model gets this one.
 */
isDefault: boolean,
/**
 * Least first. Empty if the model has no such setting.
 */
efforts: Array<string>, };

/**
 * A thread that a refusal or a warning names.
 */
export type NamedThread = { id: ThreadId, title: string, };

/**
 * As for `thread/create`.
 */
export type NewAttempt = { agent: AgentKind, access?: Access, model?: string, effort?: string, };

export type NewImage = {
/**
 * A PNG, JPEG, GIF or WebP of at most 10 MB, in base64.
 */
data: string, };

export type NextStep = "commit" | "push" | "pullRequest";

export type Notification = { "method": "thread/changed", "params": { threadId: ThreadId, } } | { "method": "turn/updated", "params": { threadId: ThreadId, turnId: TurnId, items: Array<TurnItem>, } } | { "method": "thread/outlookChanged", "params": { threadId: ThreadId, outlook: Outlook, } } | { "method": "turn/ended", "params": { threadId: ThreadId, turnId: TurnId, status: TurnStatus, } } | { "method": "request/opened", "params": { threadId: ThreadId, requestId: RequestId, } } | { "method": "slate/changed", "params": { threadId: ThreadId, } } | { "method": "checkpoint/progress", "params": { folder: string, done: number, total: number | null, } } | { "method": "checkpoint/ended", "params": { folder: string, problem: string | null, } } | { "method": "folder/changed", "params": { folder: string, } } | { "method": "git/step", "params": { threadId: ThreadId, step: GitStep | null, } } | { "method": "bisect/changed", "params": { threadId: ThreadId, } } | { "method": "process/changed", "params": { threadId: ThreadId, } } | { "method": "terminal/changed", "params": { folder: string, } } | { "method": "terminal/output", "params": { terminalId: TerminalId, from: number, next: number, data: string | null, } } | { "method": "agent/limitsChanged", "params": Record<symbol, never> } | { "method": "storage/changed", "params": Record<symbol, never> };

export type OfThreadOrAll = {
/**
 * Absent: those of all threads.
 */
threadId?: ThreadId, };

export type OpenedPullRequest = {
/**
 * That of the pull request, or of the forge's page for a new one, filled in.
 */
url: string, created: boolean, };

/**
 * What a restore does about the other threads that have worked in the folder since.
 */
export type Others = "ifChanged" | "keep";

/**
 * Where the agent stands as of the thread's latest turn, so it follows a cut.
 */
export type Outlook = {
/**
 * The plan that the agent keeps for itself.
 */
todos: Array<Todo>, context: ContextUse | null, };

export type OutputLines = { text: string,
/**
 * The same with the codes for its colours, those that began in earlier lines too.
 */
styled?: string, };

/**
 * What a thread's turns have changed.
 */
export type OwnFiles = {
/**
 * Those whose changes have not been taken back. Null if that is not known, since a turn has no checkpoint.
 */
paths: Array<string> | null,
/**
 * Those of `changes/read` that hold work of the thread's which no commit has. Null also without git.
 */
uncommitted: Array<string> | null,
/**
 * For `diff/list`: the checkpoint from before its first turn that has one.
 */
since: string | null,
/**
 * That turn's number.
 */
turn: number | null, };

/**
 * Which turns a summary stands for.
 */
export type Part = "fromHere" | "upToHere";

/**
 * A conversation that the agent has stored, such as one held in a terminal.
 */
export type PastSession = { id: string,
/**
 * One line.
 */
title: string,
/**
 * Milliseconds since 1970.
 */
usedAt: number, };

/**
 * A setup that has not succeeded yet. The thread's prompts wait for it.
 */
export type PendingSetup = { state: SetupState,
/**
 * Null if `respool.toml` could not be read.
 */
command: string | null,
/**
 * Set if an earlier approval of the command does not count here, with the reason.
 */
asksEachTime: Doubt | null,
/**
 * Where it runs, or ran.
 */
terminalId: TerminalId | null,
/**
 * Why it failed.
 */
problem: string | null, };

/**
 * What to do about a file where the change collides with other edits.
 */
export type Pick = "keep" | "take";

/**
 * What a rewind will do, or did.
 */
export type Plan = {
/**
 * What really goes back, which a warning may have narrowed.
 */
scope: Scope, turnsCut: number, changesSlate: boolean, choices: Choices,
/**
 * The plan in words: the turns that leave, and what happens to the files and the slate.
 */
note: string,
/**
 * With `before`: the user's prompt that the rewind goes to, for the composer.
 */
prompt: string | null,
/**
 * The agent's memory files, outside the folder, that still hold what the later turns wrote. The model reads them
 * whatever the scope.
 */
memory: Array<MemoryFile>, previewId: string, files: Array<FileChange>,
/**
 * Folders that are made, removed, or get their mode back.
 */
folders: Array<string>,
/**
 * Paths that stay as they are because a checkpoint could not hold them, or a process that goes on writes to them.
 */
skipped: Array<SkippedPath>,
/**
 * Files that collide with other edits and have no pick. They are not in `files`.
 */
conflicts: Array<string>, warnings: Array<Warning>,
/**
 * The thread's background work that is ended first.
 */
ends: Array<string>,
/**
 * With `keepProcesses`: the thread's processes, whether they end or not.
 */
processes?: Array<PlannedProcess>,
/**
 * For `diff/file`: from the folder as it will be to the folder as it is, which shows what is taken back.
 */
span: Span | null, };

/**
 * What a way back does to one of the thread's processes.
 */
export type PlannedProcess = {
/**
 * Whether one of the turns that leave began it.
 */
leaves: boolean,
/**
 * Whether it ends even if it is not among `endProcesses`, since the agent's program does.
 */
mustEnd: boolean,
/**
 * For one that must end: what starts it again in a terminal, if that is known.
 */
restart: string | null, id: string, threadId: ThreadId,
/**
 * One line.
 */
command: string,
/**
 * The TCP ports that it listens on.
 */
ports: Array<number>, };

/**
 * What came of pressing a button.
 */
export type Pressed = { "type": "sent", turnId: TurnId, } | { "type": "compose", text: string, } | { "type": "needsApproval", command: string, } | { "type": "running" };

export type PreviewDeleteParams = { threadId: ThreadId, removeWorktree?: boolean, };

/**
 * A process with all that runs under it.
 */
export type Process = { id: string, threadId: ThreadId,
/**
 * One line.
 */
command: string,
/**
 * The TCP ports that it listens on.
 */
ports: Array<number>, };

export type ProcessList = { processes: Array<Process>, };

export type ProcessOutput = {
/**
 * The last 64 KB. Null if it goes where it cannot be read.
 */
text: string | null,
/**
 * The same with its colours, if it has any.
 */
styled: string | null, };

export type ProcessParams = { threadId: ThreadId, processId: string, };

export type Project = {
/**
 * Absolute. Where the file is, or would be made.
 */
path: string,
/**
 * With plain line ends. Null if there is no file, or it cannot be read.
 */
text: string | null,
/**
 * A first text, from the project's lockfiles.
 */
suggested: string,
/**
 * Why the file gives no commands, with its line, and the way out.
 */
problem: string | null, setup: ProjectCommand | null,
/**
 * In the file's order.
 */
run: Array<ProjectCommand>, };

export type ProjectCommand = { name: string, command: string,
/**
 * Whether the user has approved this very text in this project.
 */
approved: boolean, };

export type ProjectRunParams = { threadId: ThreadId,
/**
 * A key under `[run]`.
 */
name: string,
/**
 * The command word for word, which approves it for good in this project.
 */
approve?: string, };

export type ProjectStorage = { folder: string, bytes: number,
/**
 * Turns that still have checkpoints.
 */
turns: number,
/**
 * Named checkpoints, and the states saved before a restore, which no limit removes.
 */
savedStates: number, };

export type ProjectWriteParams = { threadId: ThreadId, text: string,
/**
 * The `text` that was read. The call is refused if the file is another by now. Absent: there was no file.
 */
was?: string, };

export type PromptParams = { threadId: ThreadId, promptId: string, };

export type PullRequest = { number: number, title: string, url: string, state: PullRequestPhase, review: ReviewDecision | null, checks: Array<Check>, };

export type PullRequestParams = { threadId: ThreadId, title: string, body?: string, draft?: boolean,
/**
 * Makes none, and gives the forge's page for a new one, as without `gh`.
 */
page?: boolean, };

export type PullRequestPhase = "draft" | "open" | "merged" | "closed";

export type PullRequestState = {
/**
 * Whether `gh` answers for this repository. If not, a new one is made on the forge's own page.
 */
hasGh: boolean,
/**
 * Why an installed `gh` does not, in its words.
 */
problem: string | null,
/**
 * Why none can be opened at all, and the way out.
 */
obstacle: string | null,
/**
 * The branch's newest.
 */
pullRequest: PullRequest | null,
/**
 * To start a new one from: the subject of the branch's only commit, or else the thread's title.
 */
title: string,
/**
 * That commit's body, or the subjects of the commits.
 */
body: string, };

export type Pushed = {
/**
 * Such as "origin/fix".
 */
to: string, commits: number, };

export type Question = { text: string, choices: Array<Choice>,
/**
 * Whether several choices can be picked.
 */
multiple: boolean,
/**
 * Whether the user can type an answer instead.
 */
takesText: boolean, };

export type QuestionKind = "secret" | "text" | "yesOrNo" | "notice";

export type QueueEditParams = { threadId: ThreadId, turnId: TurnId, text: string, };

export type QueuePauseParams = { threadId: ThreadId, turnId: TurnId, paused: boolean, };

export type QueueResumeParams = { threadId: ThreadId,
/**
 * Also resumes the threads under it that report to it and are not archived.
 */
tree?: boolean, };

export type QueuedParams = { threadId: ThreadId, turnId: TurnId, };

export type QueuedPrompt = {
/**
 * The id that its turn will have.
 */
turnId: TurnId, text: string, images: Array<ImageId>, startedBy: Starter, sender: NamedThread | null,
/**
 * As a turn's.
 */
message: Message | null,
/**
 * Null if it runs by itself once those before it have.
 */
waitsFor: WaitsFor | null,
/**
 * Whether the hold keeps it, whatever else it waits for.
 */
held: boolean, };

export type Redo = { stateId: StateId,
/**
 * Null for a file that has a saved state of its own.
 */
paths: Array<string> | null, };

export type RequestAnswerParams = { requestId: RequestId, allow: boolean,
/**
 * With `allow`, for an approval whose `always` is set.
 */
always?: boolean,
/**
 * With `always`, for an approval whose `forProject` is set: keeps it for the project, and not for the thread.
 */
project?: boolean,
/**
 * With a denial: what the agent should do instead.
 */
message?: string,
/**
 * With `allow`, for questions: the labels picked or the words typed for each. Without it they are skipped.
 */
answers?: Array<Array<string>>, };

export type RequestId = string;

export type ResolvedFiles = {
/**
 * For each, the file that it names: from the thread's folder, or absolute if it is outside. Null if there is none.
 */
paths: Array<string | null>, };

/**
 * Takes the files alone to another state.
 */
export type RestoreParams = { threadId: ThreadId,
/**
 * These two are as for a rewind.
 */
keepProcesses?: boolean, endProcesses?: Array<string>,
/**
 * A step, a named checkpoint or a saved state. Absent: the latest reply, which discards the changes since.
 */
stateId?: StateId,
/**
 * With a `stateId`: goes on although another thread has worked in the folder since.
 */
despiteSharedFolder?: boolean,
/**
 * Absent: any turn of another thread since then stands in the way.
 */
others?: Others, paths?: Array<string>, picks?: { [key in string]: Pick }, previewId?: string, };

export type ReviewDecision = "approved" | "changesRequested" | "required";

export type RewindParams = { threadId: ThreadId, turnId: TurnId,
/**
 * Absent: the dialog's default, with the files added if `ownChangesOnly` or `paths` is given.
 */
scope?: Scope,
/**
 * Goes back to just before the turn's prompt, instead of to its reply.
 */
before?: boolean,
/**
 * Reverses only what this thread's later turns did, and the sub-threads that they started.
 */
ownChangesOnly?: boolean,
/**
 * The files to take back, relative to the folder. A folder stands for all that is in it. Absent: all.
 */
paths?: Array<string>,
/**
 * What to do about each of the plan's `conflicts`.
 */
picks?: { [key in string]: Pick },
/**
 * Also takes back what the later turns wrote to the plan's `memory` files.
 */
takeBackMemory?: boolean,
/**
 * Mere processes, such as a server, stand in the way of nothing and go on running.
 */
keepProcesses?: boolean,
/**
 * The ids of those that end all the same. It implies `keepProcesses`.
 */
endProcesses?: Array<string>,
/**
 * If given, the call is refused unless the scope and the affected paths are still those of that preview.
 */
previewId?: string, };

export type Sample = {
/**
 * The scripts that `sample/create` runs, a turn each. Show them first: Shell runs only what the user approved.
 */
prompts: Array<string>, };

export type Scalar = string | number | boolean;

export type Scope = "conversation" | "both" | "files";

export type SearchMatch = { thread: NamedThread, turnId: TurnId, turnNumber: number,
/**
 * When the turn began, in milliseconds since 1970.
 */
at: number,
/**
 * Whether its thread has a match that `perThread` or the limit of 50 has left out.
 */
moreInThread: boolean,
/**
 * One line from around the first hit.
 */
snippet: Array<SnippetPart>, };

export type SearchParams = {
/**
 * Words or parts of words, all of which a turn must have. Case and accents do not matter.
 */
query: string,
/**
 * The most matches to give of any one thread.
 */
perThread?: number,
/**
 * Only this thread's turns.
 */
threadId?: ThreadId, };

export type SearchResults = {
/**
 * Whether the search ended at its limit, so that older turns may match too.
 */
hasMore: boolean,
/**
 * Newest first, at most 50, and no turn that is cut or still runs.
 */
matches: Array<SearchMatch>, };

export type Series = { name: string,
/**
 * Null leaves a gap.
 */
values: Array<number | null>, };

export type SessionImportParams = { agent: AgentKind, folder: string, sessionId: string, access?: Access,
/**
 * As for `thread/read`.
 */
shorten?: boolean, };

export type SessionList = {
/**
 * Newest first.
 */
sessions: Array<PastSession>, };

export type SessionListParams = { agent: AgentKind, folder: string, };

export type SetUpParams = { threadId: ThreadId,
/**
 * The command word for word. That approves it for good in this project, unless the setup `asksEachTime`.
 */
approve?: string, };

/**
 * A megabyte is 1,000,000 bytes.
 */
export type Settings = {
/**
 * How many of each thread's latest turns keep their checkpoints.
 */
turnsKept: number,
/**
 * How long after a thread's last use its checkpoints are kept.
 */
daysKept: number,
/**
 * Larger files are left out of checkpoints.
 */
maxFileMb: number,
/**
 * Past this, the oldest checkpoints go first.
 */
maxTotalMb: number,
/**
 * How deep agents may nest sub-threads.
 */
subThreadDepth: number,
/**
 * How many sub-threads that agents started work at once. More wait.
 */
subThreadsAtOnce: number,
/**
 * Patterns for the ignored files and folders that are copied into a new worktree, matched with the name or the whole path.
 */
worktreeCopies: Array<string>, };

export type SettingsView = { settings: Settings, defaults: Settings, };

/**
 * An absent setting stays as it is.
 */
export type SettingsWriteParams = { turnsKept?: number, daysKept?: number, maxFileMb?: number, maxTotalMb?: number, subThreadDepth?: number, subThreadsAtOnce?: number, worktreeCopies?: Array<string>, };

export type SetupState = "asks" | "running" | "failed";

/**
 * What agents, Shell, the slate's commands and git get from the user's login shell.
 */
export type ShellEnvironment = {
/**
 * Null on Windows, where every program has the user's variables.
 */
shell: string | null,
/**
 * The names of those that the shell added. Their values, which can be keys, are never given.
 */
variables: Array<string>,
/**
 * Why some or all may be missing, and the way out.
 */
problem: string | null, };

/**
 * Marks an item whose long texts are left out. An output keeps its first lines. A call's `input` and `output`, and an
 * answered approval's `detail`, are empty.
 */
export type Shortened = {
/**
 * The size of those texts when whole, in UTF-8 and without colour codes.
 */
bytes: number,
/**
 * An output's last lines.
 */
tail?: OutputLines, };

export type Side = { "type": "absent" } | { "type": "text", text: string, } | { "type": "link", target: string, } | { "type": "image", image: ImageContent, bytes: number, } | { "type": "binary", bytes: number, } | { "type": "tooLarge", bytes: number, };

export type SkippedPath = { path: string,
/**
 * In words.
 */
reason: string, };

export type SlashCommand = {
/**
 * Without the slash.
 */
name: string, description: string, };

export type Slate = { blocks: Array<Block>,
/**
 * The ids of the buttons whose commands are running.
 */
running: Array<string>, };

export type SlateInputParams = { threadId: ThreadId, id: string,
/**
 * For a checklist: the text of the item.
 */
item?: string,
/**
 * A text for a choice or an input, and true or false for a toggle or an item.
 */
value: Scalar, };

export type SlatePatchParams = { threadId: ThreadId,
/**
 * Each has an `id` and the fields to change, with null to clear one. A whole block with a new id is added last.
 */
blocks?: Array<AnyFields>,
/**
 * Ids.
 */
remove?: Array<string>, };

export type SlatePressParams = { threadId: ThreadId, id: string,
/**
 * The command that the user has just approved, word for word. The thread remembers it.
 */
approve?: string,
/**
 * For a button that sends a prompt, as in `turn/start`.
 */
ifHeld?: IfHeld, };

export type SlateWriteParams = { threadId: ThreadId,
/**
 * The whole slate. A block that keeps its id and gives no value keeps the user's.
 */
blocks: Array<Block>, };

export type SnippetPart = { text: string, hit: boolean, };

/**
 * Two checkpoints of one folder.
 */
export type Span = { folder: string, from: string, to: string, };

export type StagedChange = { path: string, action: ChangeKind,
/**
 * For a staged rename. That path is then not listed by itself, and is to be unstaged along with this one.
 */
renamedFrom: string | null, };

export type Starter = "user" | "agent" | "parent" | "report" | "slate" | "summary";

export type StateId = string;

export type StateParams = { threadId: ThreadId, stateId: StateId, };

/**
 * What one tool call did to the folder.
 */
export type Step = { id: StateId, label: string, span: Span, changes: ChangeCount, };

export type StepKind = "commit" | "branch" | "switch" | "fetch" | "push" | "update" | "abort" | "pullRequest";

/**
 * What the step's call answered.
 */
export type StepOutcome = { "type": "committed", result: Committed, } | { "type": "pushed", result: Pushed, } | { "type": "updated", result: Updated, } | { "type": "done" } | { "type": "refused", error: ApiError, };

export type Steps = {
/**
 * Oldest first. Only those that changed something.
 */
steps: Array<Step>, };

export type Storage = { dataDirectory: string, totalBytes: number,
/**
 * Largest first.
 */
projects: Array<ProjectStorage>,
/**
 * Set when checkpoints are paused, or when what must be kept is over the limit.
 */
warning: string | null, };

export type SummarizeParams = { threadId: ThreadId, turnId: TurnId, part: Part, instructions?: string,
/**
 * As for a rewind.
 */
keepProcesses?: boolean, };

export type Summarized = {
/**
 * For `fromHere`: the chosen prompt, for the composer.
 */
prompt: string | null, };

/**
 * Reverses one step, three-way. What came after it stays.
 */
export type TakeBackParams = { threadId: ThreadId,
/**
 * A step in the thread's folder, whichever thread made it.
 */
stateId?: StateId,
/**
 * In place of `stateId`: what changed between two checkpoints, such as the edits that a bisect ends at.
 */
span?: Span,
/**
 * The rest is as for a rewind.
 */
keepProcesses?: boolean, endProcesses?: Array<string>, paths?: Array<string>, picks?: { [key in string]: Pick }, previewId?: string, };

export type Terminal = { id: TerminalId, folder: string,
/**
 * The shell's name, the start of the command, or the name that `respool.toml` gives it.
 */
title: string, kind: TerminalKind,
/**
 * What it was opened to run.
 */
command: string | null,
/**
 * What runs in the foreground. Null at a shell's prompt, and once it has ended.
 */
running: string | null,
/**
 * The TCP ports that something in it listens on.
 */
ports: Array<number>, columns: number, rows: number,
/**
 * An ended terminal stays, with its output, until it is closed.
 */
exit: TerminalExit | null, };

export type TerminalExit = {
/**
 * Null if a signal ended it.
 */
code: number | null,
/**
 * In words, such as "Interrupt".
 */
signal: string | null, };

export type TerminalId = string;

export type TerminalKind = "shell" | "command" | "run" | "setup";

export type TerminalList = {
/**
 * Oldest first.
 */
terminals: Array<Terminal>, };

export type TerminalOpenParams = { threadId: ThreadId,
/**
 * For the user's shell. The terminal ends when it does. Absent: the shell itself.
 */
command?: string,
/**
 * A program and its arguments, in place of `command`. No shell reads them.
 */
arguments?: Array<string>,
/**
 * Absent: 80.
 */
columns?: number,
/**
 * Absent: 24.
 */
rows?: number, };

export type TerminalOpened = { terminalId: TerminalId, };

/**
 * Places count the bytes that the terminal has ever printed.
 */
export type TerminalOutput = {
/**
 * In base64.
 */
data: string,
/**
 * Later than was asked for if the bytes between are no longer kept.
 */
from: number, next: number,
/**
 * How far the terminal has got.
 */
end: number, exit: TerminalExit | null, };

export type TerminalParams = { terminalId: TerminalId, };

export type TerminalReadParams = { terminalId: TerminalId,
/**
 * The `next` of an earlier read, which then gives at most 256 KB. Absent: all that is kept.
 */
from?: number, };

export type TerminalResizeParams = { terminalId: TerminalId, columns: number, rows: number, };

export type TerminalWriteParams = { terminalId: TerminalId,
/**
 * In base64.
 */
data: string, };

export type Thread = { access: Access,
/**
 * Null leaves it to the agent's own settings.
 */
model: string | null, effort: string | null,
/**
 * What the running turn goes by. The three above are for the next turn, and can have changed since it began.
 */
running: InForce | null, outlook: Outlook,
/**
 * Of all its turns, cut ones too.
 */
usage: Usage | null,
/**
 * Oldest first.
 */
turns: Array<Turn>, hasOlderTurns: boolean,
/**
 * Newest first.
 */
cuts: Array<Cut>,
/**
 * Prompts that wait for their turn, in the order that they will run.
 */
queue: Array<QueuedPrompt>,
/**
 * Why no turn can run in the folder just now, and the way out.
 */
folderProblem: string | null,
/**
 * Set if that is because the folder was moved or deleted, or its disk is not mounted.
 */
folderAway: FolderAway | null, id: ThreadId, title: string,
/**
 * Absolute, with symlinks resolved.
 */
folder: string, agent: AgentKind, parentId: ThreadId | null, tie: Tie,
/**
 * Set if Respool made the folder as a git worktree.
 */
worktree: Worktree | null,
/**
 * Set until its worktree's setup has succeeded, or is skipped.
 */
setup?: PendingSetup,
/**
 * Set if it is one of several that try the same prompt.
 */
attempt?: AttemptMark, status: ThreadStatus, working: boolean, canUndoRewind: boolean, canBringBack: boolean,
/**
 * Whether turns are among what can be brought back, and not only files or a slate.
 */
hasCutTurns: boolean,
/**
 * How many of its queued prompts wait for the user.
 */
heldPrompts: number,
/**
 * The git branch of its folder, as of its latest turn.
 */
branch: string | null,
/**
 * What its turns changed, added up. Cut turns do not count.
 */
lines: Lines, pinned: boolean, archived: boolean,
/**
 * Set as a turn ends, until `thread/mark` clears it.
 */
unread: boolean,
/**
 * Whether another thread that is not archived has this folder, or one above or in it.
 */
sharesFolder: boolean,
/**
 * Milliseconds since 1970.
 */
usedAt: number, };

/**
 * What is absent stays as it is. A running turn goes on as it began.
 */
export type ThreadConfigureParams = { threadId: ThreadId, access?: Access,
/**
 * Null leaves it to the agent's own settings.
 */
model?: string | null, effort?: string | null, };

export type ThreadCreateParams = { folder: string, agent: AgentKind,
/**
 * Absent: the first prompt names the thread.
 */
title?: string, parentId?: ThreadId, access?: Access,
/**
 * An id from `agent/catalog`.
 */
model?: string, effort?: string,
/**
 * Runs the thread in a new git worktree of the folder, on a branch of its own. The rest is for that.
 */
worktree?: boolean,
/**
 * The local or remote branch to start from. Absent: HEAD.
 */
base?: string,
/**
 * Starts from HEAD with the folder's uncommitted changes, in place of a `base`.
 */
uncommitted?: boolean,
/**
 * The new branch's name. Absent: it is named after the title.
 */
branch?: string,
/**
 * Runs the `setup` of `respool.toml` before the first turn. Without `ask`, this approves the command.
 */
setup?: boolean,
/**
 * A setup that the user has not approved yet waits for `worktree/setUp`.
 */
ask?: boolean, };

export type ThreadDeleteParams = { threadId: ThreadId,
/**
 * Also removes the thread's worktree, and its branch if that is merged.
 */
removeWorktree?: boolean,
/**
 * Those of `worktree/inspect`'s `unsaved` that the user gives up. Any other refuses the call.
 */
discard?: Array<string>, };

export type ThreadId = string;

export type ThreadList = {
/**
 * Newest first.
 */
threads: Array<ThreadSummary>, };

export type ThreadListParams = {
/**
 * Only these, as far as they exist. Absent: all.
 */
threadIds?: Array<ThreadId>, };

/**
 * What is absent stays as it is.
 */
export type ThreadMarkParams = { threadId: ThreadId, pinned?: boolean, archived?: boolean, unread?: boolean,
/**
 * With `archived`: the threads under it too.
 */
tree?: boolean, };

export type ThreadOpenParams = { threadId: ThreadId,
/**
 * Also starts the agent's program, for a prompt that is being typed.
 */
warm?: boolean, };

export type ThreadParams = { threadId: ThreadId, };

export type ThreadReadParams = { threadId: ThreadId,
/**
 * Absent: the page ends with the latest turn.
 */
beforeTurnId?: TurnId,
/**
 * Ends the page with this turn instead, which can be a cut one.
 */
lastTurnId?: TurnId,
/**
 * The most turns to return. Absent: 200.
 */
limit?: number,
/**
 * Long output comes shortened, and the page has fewer turns if they would pass 2 MB, though not fewer than two.
 */
shorten?: boolean, };

export type ThreadRenameParams = { threadId: ThreadId, title: string, };

export type ThreadStatus = "idle" | "working" | "queued" | "waiting" | "failed";

export type ThreadSummary = { id: ThreadId, title: string,
/**
 * Absolute, with symlinks resolved.
 */
folder: string, agent: AgentKind, parentId: ThreadId | null, tie: Tie,
/**
 * Set if Respool made the folder as a git worktree.
 */
worktree: Worktree | null,
/**
 * Set until its worktree's setup has succeeded, or is skipped.
 */
setup?: PendingSetup,
/**
 * Set if it is one of several that try the same prompt.
 */
attempt?: AttemptMark, status: ThreadStatus, working: boolean, canUndoRewind: boolean, canBringBack: boolean,
/**
 * Whether turns are among what can be brought back, and not only files or a slate.
 */
hasCutTurns: boolean,
/**
 * How many of its queued prompts wait for the user.
 */
heldPrompts: number,
/**
 * The git branch of its folder, as of its latest turn.
 */
branch: string | null,
/**
 * What its turns changed, added up. Cut turns do not count.
 */
lines: Lines, pinned: boolean, archived: boolean,
/**
 * Set as a turn ends, until `thread/mark` clears it.
 */
unread: boolean,
/**
 * Whether another thread that is not archived has this folder, or one above or in it.
 */
sharesFolder: boolean,
/**
 * Milliseconds since 1970.
 */
usedAt: number, };

/**
 * How a thread stands to its parent.
 */
export type Tie = "reports" | "cut" | "loose";

/**
 * A step of the plan that an agent keeps for itself.
 */
export type Todo = { text: string, state: TodoState, };

export type TodoState = "pending" | "active" | "done";

export type ToolState = "running" | "done" | "failed" | "interrupted";

/**
 * One run of a command.
 */
export type Trial = { verdict: Verdict,
/**
 * Null if a signal or the time limit ended it.
 */
exitCode: number | null,
/**
 * It was ended at the time limit, which counts as failing.
 */
timedOut: boolean,
/**
 * Of a long one, the start and the end.
 */
output: string, milliseconds: number, };

export type TrialParams = { threadId: ThreadId,
/**
 * A shell script, as for Shell.
 */
command: string,
/**
 * For each run, from 1 to 86,400. Absent: 600.
 */
timeoutSeconds?: number, };

export type Turn = { id: TurnId,
/**
 * Its place in the conversation, from 1.
 */
number: number,
/**
 * For a turn that the agent started, its reason.
 */
prompt: string, images: Array<ImageId>, startedBy: Starter,
/**
 * The thread that a report or a parent's message came from.
 */
sender: NamedThread | null,
/**
 * For a report or a press on the slate, the parts that `prompt` words for the model.
 */
message: Message | null,
/**
 * The text of the last reply.
 */
reply: string,
/**
 * With `shorten`, a long `reply` is empty, and this is the `index` of the item that has its text.
 */
replyIndex?: number, items: Array<TurnItem>, status: TurnStatus,
/**
 * Why the turn failed or was interrupted, and the way out.
 */
error: string | null,
/**
 * Whether it failed on a limit of the user's plan, credit or rate, so that another agent could go on.
 */
failedOnLimit: boolean,
/**
 * Null if the agent gave none, and for a turn that ran in a terminal or in the thread that this was forked from.
 */
usage: Usage | null,
/**
 * Whether the files can go back to the end of this turn.
 */
hasCheckpoint: boolean,
/**
 * The first 20 of the files that `changes` counts, so that showing a thread takes no `diff/list` for each turn.
 * Absent until they are counted, and in a turn of an earlier version.
 */
firstPaths?: Array<string>,
/**
 * Set on a summary, whose reply stands for these turns.
 */
covered: Covered | null,
/**
 * Why a checkpoint of this turn could not be taken, or is no longer kept.
 */
checkpointProblem: string | null,
/**
 * What the closing checkpoint left out, ignored paths apart. At most the first 100.
 */
skipped: Array<SkippedPath>,
/**
 * Milliseconds since 1970.
 */
startedAt: number, endedAt: number | null,
/**
 * Checkpoints for `diff/list`, null where none is kept.
 */
before: string | null, after: string | null,
/**
 * What differs between the two. It is counted just after the turn ends.
 */
changes: ChangeCount | null, };

export type TurnId = string;

export type TurnItem = {
/**
 * Its place in the turn, from 0.
 */
index: number,
/**
 * Grows with every change, so that of two copies of an item the newer is known.
 */
revision: number,
/**
 * Set on an approval or on questions, for `request/answer`.
 */
requestId: RequestId | null,
/**
 * For an approval, the `index` of the call that it is about, if that is known.
 */
callIndex?: number,
/**
 * Whether an approval was allowed for the whole project.
 */
keptForProject?: boolean,
/**
 * Set if `content` is not whole, which is only so with `shorten`. `item/read` gives all of it.
 */
shortened?: Shortened, content: Item, };

export type TurnParams = { threadId: ThreadId, turnId: TurnId, };

export type TurnStartParams = { threadId: ThreadId, text: string,
/**
 * At most 20.
 */
images?: Array<NewImage>,
/**
 * True says that a user is there to answer. The `full` mode then asks about what the agent guards even in its own
 * freest mode, and otherwise denies that. It holds from this prompt's turn until the next one's, also in the
 * threads that the turn starts.
 */
attended?: boolean,
/**
 * Any text of up to 200 characters. The same id again in this thread gives the same turn, and runs nothing.
 */
promptId?: string,
/**
 * Absent: `resume`.
 */
ifHeld?: IfHeld,
/**
 * True has a turn that fails hold the queue, as Stop does. It lasts until the thread's next `turn/start`.
 */
holdOnFailure?: boolean,
/**
 * Names a thread that has no title yet. Absent: the start of the text.
 */
title?: string, };

export type TurnStarted = { turnId: TurnId, };

export type TurnStatus = "running" | "completed" | "stopped" | "failed";

export type TurnStopParams = { threadId: ThreadId,
/**
 * Also stops the threads under it that work.
 */
tree?: boolean, };

export type UnavailableMode = { access: Access,
/**
 * A sentence.
 */
reason: string, };

export type UndoParams = { threadId: ThreadId,
/**
 * These two are as for a rewind.
 */
keepProcesses?: boolean, endProcesses?: Array<string>, previewId?: string, };

/**
 * What Undo rewind will do, or did.
 */
export type UndoPlan = {
/**
 * Files edited since the rewind, whose edits the undo takes away. Ask first if there are any.
 */
editedSince: Array<string>,
/**
 * What is being undone.
 */
cause: Cause, previewId: string, files: Array<FileChange>,
/**
 * Folders that are made, removed, or get their mode back.
 */
folders: Array<string>,
/**
 * Paths that stay as they are because a checkpoint could not hold them, or a process that goes on writes to them.
 */
skipped: Array<SkippedPath>,
/**
 * Files that collide with other edits and have no pick. They are not in `files`.
 */
conflicts: Array<string>, warnings: Array<Warning>,
/**
 * The thread's background work that is ended first.
 */
ends: Array<string>,
/**
 * With `keepProcesses`: the thread's processes, whether they end or not.
 */
processes?: Array<PlannedProcess>,
/**
 * For `diff/file`: from the folder as it will be to the folder as it is, which shows what is taken back.
 */
span: Span | null, };

export type UndoneEdit = {
/**
 * Relative to the folder, or absolute if it is outside.
 */
path: string,
/**
 * Null if the file was kept.
 */
action: ChangeKind | null,
/**
 * With `moves`: the name that the file had been moved to.
 */
movedFrom?: string,
/**
 * With `moves`, if a file moved: what to give `restore/apply` to have the edit again.
 */
undo?: Redo, };

export type UnstageParams = { threadId: ThreadId, paths: Array<string>, };

export type UpdateParams = { threadId: ThreadId,
/**
 * Merges the branch's own counterpart on the remote, in place of its base.
 */
fromUpstream?: boolean, attended?: boolean, };

export type Updated = {
/**
 * From the thread's folder. With any, the merge is under way.
 */
conflicts: Array<string>,
/**
 * Such as "origin/main".
 */
from: string,
/**
 * How many commits came in.
 */
commits: number, };

/**
 * Tokens and money, over every request to a model, those of built-in subagents too.
 */
export type Usage = {
/**
 * All that was sent, from the cache or not.
 */
inputTokens: number,
/**
 * The part of `inputTokens` that was read from the cache.
 */
cachedTokens: number,
/**
 * Thinking included.
 */
outputTokens: number,
/**
 * The agent's own figure in US dollars, which on a plan is not what the user pays. Null if it gives none.
 */
costUsd: number | null,
/**
 * The models that answered, by the agent's own names.
 */
models: Array<string>, };

export type Verdict = "passes" | "fails" | "skipped";

export type WaitsFor = "resume" | "edit" | "setup";

export type Warning = { code: ErrorCode, message: string, threads: Array<NamedThread>,
/**
 * In a rewind's `sharedFolder`: those threads have left no change in the files.
 */
changedNothing?: boolean, };

export type Worktree = {
/**
 * The top of the worktree. The thread's folder is this, or in it.
 */
root: string, branch: string,
/**
 * The folder that it was made from.
 */
origin: string,
/**
 * Whether that is a worktree too, and not the project's main folder.
 */
nested?: boolean,
/**
 * The local or remote branch that it started from.
 */
base?: string,
/**
 * The commit that it started at.
 */
commit?: string,
/**
 * Why its setup is asked for each time. A worktree that is made from it has that too.
 */
doubt?: Doubt,
/**
 * The first of its ten ports, which its programs get as `RESPOOL_PORT`.
 */
port?: number,
/**
 * Git's own name for it, which no move or rename changes. Absent: the end of its branch's name.
 */
name?: string,
/**
 * What went wrong while it was made, each with the way out. It can be used all the same.
 */
notes?: Array<string>, };

/**
 * What a new worktree of a folder can start from.
 */
export type WorktreeBases = {
/**
 * Why the folder can have none, and the way out.
 */
problem: string | null,
/**
 * Null with a detached HEAD.
 */
current: string | null, hasUncommitted: boolean,
/**
 * The 500 with the newest commits, in that order. Remote ones are as last fetched.
 */
branches: Array<BaseBranch>, };

export type WorktreeState = { worktree: Worktree,
/**
 * It was deleted or moved, so what it holds is not known.
 */
isMissing: boolean,
/**
 * The folder whose Time Machine gets the files that are given up: the first origin that is no such worktree.
 */
savedIn: string,
/**
 * What removing it would lose: changed, untracked and ignored paths, and commits that are on no branch.
 */
unsaved: Array<string>,
/**
 * The uncommitted changes that the folder it was made from has too.
 */
broughtIn: Array<string>,
/**
 * The other threads in it or in a worktree made from it, which keep it from being removed.
 */
others: Array<NamedThread>, };
