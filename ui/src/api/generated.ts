// Generated from the Rust types by: RESPOOL_UPDATE_TYPES=1 cargo test -p respool-engine typescript

export type Calls = {
  "agent/list": { params: Empty; result: AgentList };
  "thread/create": { params: ThreadCreateParams; result: Thread };
  "thread/list": { params: Empty; result: ThreadList };
  "thread/read": { params: ThreadReadParams; result: Thread };
  "thread/open": { params: ThreadParams; result: Empty };
  "thread/rename": { params: ThreadRenameParams; result: Empty };
  "thread/delete": { params: ThreadParams; result: Empty };
  "turn/start": { params: TurnStartParams; result: TurnStarted };
  "turn/stop": { params: ThreadParams; result: Empty };
  "queue/resume": { params: ThreadParams; result: Empty };
  "queue/remove": { params: QueueRemoveParams; result: Empty };
  "request/answer": { params: RequestAnswerParams; result: Empty };
  "rewind/preview": { params: RewindParams; result: Plan };
  "rewind/apply": { params: RewindParams; result: Plan };
  "rewind/previewUndo": { params: ThreadParams; result: UndoPlan };
  "rewind/undo": { params: ThreadParams; result: UndoPlan };
  "slate/read": { params: ThreadParams; result: Slate };
  "slate/write": { params: SlateWriteParams; result: Slate };
  "sample/read": { params: Empty; result: Sample };
  "sample/create": { params: Empty; result: Thread };
  "settings/read": { params: Empty; result: SettingsView };
  "settings/write": { params: SettingsWriteParams; result: SettingsView };
  "storage/read": { params: Empty; result: Storage };
};

/**
 * How much an agent may do without asking.
 */
export type Access = "plan" | "ask" | "edit" | "full";

export type AgentInfo = { agent: AgentKind, name: string, accessModes: Array<Access>,
/**
 * Why the agent cannot be used, and the way out.
 */
problem: string | null, };

export type AgentKind = "claude" | "shell";

export type AgentList = { agents: Array<AgentInfo>, };

export type ApiError = {
/**
 * JSON-RPC's number. Programs branch on `data.code`.
 */
code: number,
/**
 * The cause, then the way out.
 */
message: string, data: ErrorData, };

export type ApprovalState = "pending" | "allowed" | "denied" | "withdrawn";

export type Block = { "type": "markdown", id: string, text: string, };

/**
 * What the dialog asks.
 */
export type Choices = { "type": "whatGoesBack", filesUnavailable: string | null, } | { "type": "filesOnly", reason: string, };

/**
 * The parameters of a call that takes none, and the result of a call that has none.
 */
export type Empty = Record<symbol, never>;

export type ErrorCode = "threadWorking" | "subThreadsWorking" | "latestReply" | "noCheckpoint" | "nothingToUndo" | "sharedFolder" | "folderBusy" | "restoreBlocked" | "stalePreview" | "parseError" | "invalidRequest" | "unknownMethod" | "invalidParams" | "notFound" | "folderUnavailable" | "agentUnavailable" | "diskFull" | "internal";

export type ErrorData = { code: ErrorCode,
/**
 * The threads that are in the way.
 */
threads: Array<NamedThread>, };

export type FileAction = "restore" | "remove" | "bringBack";

export type FileChange = {
/**
 * Relative to the thread's folder.
 */
path: string, action: FileAction,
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
counted: boolean, };

/**
 * One piece of what an agent did in a turn. Adapters cut long texts down, and say so in the text.
 */
export type Item = { "type": "reply", text: string, } | { "type": "output", text: string, } | { "type": "thinking", text: string, } | { "type": "tool", name: string, summary: string, input: string, output: string, state: ToolState, } | { "type": "approval", title: string, detail: string, state: ApprovalState, } | { "type": "notice", text: string, };

/**
 * A thread that a refusal or a warning names.
 */
export type NamedThread = { id: ThreadId, title: string, };

export type Notification = { "method": "thread/changed", "params": { threadId: ThreadId, } } | { "method": "turn/updated", "params": { threadId: ThreadId, turnId: TurnId, items: Array<TurnItem>, } } | { "method": "turn/ended", "params": { threadId: ThreadId, turnId: TurnId, status: TurnStatus, } } | { "method": "request/opened", "params": { threadId: ThreadId, requestId: RequestId, } } | { "method": "slate/changed", "params": { threadId: ThreadId, } } | { "method": "checkpoint/progress", "params": { folder: string, done: number, total: number | null, } } | { "method": "checkpoint/ended", "params": { folder: string, problem: string | null, } } | { "method": "storage/changed", "params": Record<symbol, never> };

/**
 * What a rewind will do, or did.
 */
export type Plan = { previewId: string,
/**
 * What really goes back, which a warning may have narrowed.
 */
scope: Scope, turnsCut: number, files: Array<FileChange>,
/**
 * Folders that are made, removed, or get their mode back.
 */
folders: Array<string>,
/**
 * Paths that stay as they are because a checkpoint could not hold them.
 */
skipped: Array<SkippedPath>, conflicts: Array<string>, warnings: Array<Warning>,
/**
 * The thread's background work that the rewind ends.
 */
ends: Array<string>, choices: Choices,
/**
 * The plan in words: the turns that leave, and what happens to the files and the slate.
 */
note: string, };

export type ProjectStorage = { folder: string, bytes: number,
/**
 * Turns whose files can be gone back to.
 */
turns: number,
/**
 * States saved before a restore, which no limit removes for 30 days.
 */
savedStates: number, };

export type QueueRemoveParams = { threadId: ThreadId, turnId: TurnId, };

export type QueuedPrompt = {
/**
 * The id that its turn will have.
 */
turnId: TurnId, text: string, };

export type RequestAnswerParams = { requestId: RequestId, allow: boolean, };

export type RequestId = string;

export type RewindParams = { threadId: ThreadId, turnId: TurnId,
/**
 * Absent: the dialog's default.
 */
scope?: Scope,
/**
 * If given, the call is refused unless the scope and the affected paths are still those of that preview.
 */
previewId?: string, };

export type Sample = {
/**
 * The scripts that `sample/create` runs, a turn each. Show them first: Shell runs only what the user approved.
 */
prompts: Array<string>, };

export type Scope = "conversation" | "both" | "files";

/**
 * The limits on checkpoints. A megabyte is 1,000,000 bytes.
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
maxTotalMb: number, };

export type SettingsView = { settings: Settings, defaults: Settings, };

/**
 * An absent setting stays as it is.
 */
export type SettingsWriteParams = { turnsKept?: number, daysKept?: number, maxFileMb?: number, maxTotalMb?: number, };

export type SkippedPath = { path: string,
/**
 * In words.
 */
reason: string, };

export type Slate = { blocks: Array<Block>, };

export type SlateWriteParams = { threadId: ThreadId,
/**
 * The whole slate.
 */
blocks: Array<Block>, };

export type Starter = "user" | "agent";

export type Storage = { dataDirectory: string, totalBytes: number,
/**
 * Largest first.
 */
projects: Array<ProjectStorage>,
/**
 * Set when checkpoints are paused, or when what must be kept is over the limit.
 */
warning: string | null, };

export type Thread = { access: Access,
/**
 * Oldest first.
 */
turns: Array<Turn>, hasOlderTurns: boolean,
/**
 * Prompts that wait for their turn. If the thread is not working, they are held until a send or `queue/resume`.
 */
queue: Array<QueuedPrompt>,
/**
 * Why no turn can run in the folder just now, and the way out.
 */
folderProblem: string | null, id: ThreadId, title: string,
/**
 * Absolute, with symlinks resolved.
 */
folder: string, agent: AgentKind, parentId: ThreadId | null, status: ThreadStatus, working: boolean, canUndoRewind: boolean,
/**
 * Milliseconds since 1970.
 */
usedAt: number, };

export type ThreadCreateParams = { folder: string, agent: AgentKind,
/**
 * Absent: the first prompt names the thread.
 */
title?: string, parentId?: ThreadId, access?: Access, };

export type ThreadId = string;

export type ThreadList = {
/**
 * Newest first.
 */
threads: Array<ThreadSummary>, };

export type ThreadParams = { threadId: ThreadId, };

export type ThreadReadParams = { threadId: ThreadId,
/**
 * Absent: the page ends with the latest turn.
 */
beforeTurnId?: TurnId,
/**
 * The most turns to return. Absent: 200.
 */
limit?: number, };

export type ThreadRenameParams = { threadId: ThreadId, title: string, };

export type ThreadStatus = "idle" | "working" | "waiting" | "failed";

export type ThreadSummary = { id: ThreadId, title: string,
/**
 * Absolute, with symlinks resolved.
 */
folder: string, agent: AgentKind, parentId: ThreadId | null, status: ThreadStatus, working: boolean, canUndoRewind: boolean,
/**
 * Milliseconds since 1970.
 */
usedAt: number, };

export type ToolState = "running" | "done" | "failed" | "interrupted";

export type Turn = { id: TurnId,
/**
 * Its place in the conversation, from 1.
 */
number: number,
/**
 * For a turn that the agent started, its reason.
 */
prompt: string, startedBy: Starter,
/**
 * The text of the last reply.
 */
reply: string, items: Array<TurnItem>, status: TurnStatus,
/**
 * Why the turn failed or was interrupted, and the way out.
 */
error: string | null,
/**
 * Whether the files can go back to the end of this turn.
 */
hasCheckpoint: boolean,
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
startedAt: number, endedAt: number | null, };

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
 * Set on an approval, for `request/answer`.
 */
requestId: RequestId | null, content: Item, };

export type TurnStartParams = { threadId: ThreadId, text: string, };

export type TurnStarted = { turnId: TurnId, };

export type TurnStatus = "running" | "completed" | "stopped" | "failed";

/**
 * What Undo rewind will do, or did.
 */
export type UndoPlan = { files: Array<FileChange>,
/**
 * Files edited since the rewind, whose edits the undo takes away. Ask first if there are any.
 */
editedSince: Array<string>, skipped: Array<SkippedPath>,
/**
 * The thread's background work that the undo ends.
 */
ends: Array<string>, };

export type Warning = { code: ErrorCode, message: string, threads: Array<NamedThread>, };
