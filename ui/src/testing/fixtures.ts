import type { AgentInfo, FileChange, GitStatus, Item, Plan, Thread, Turn, TurnItem } from "../api/generated";

import type { Computer, Link } from "../api/generated-link";
import { EFFECTS } from "../api/methods";

export function aTurn(number: number, changes: Partial<Turn> = {}): Turn {
  return {
    id: `turn-${number}`,
    number,
    prompt: `prompt ${number}`,
    images: [],
    startedBy: "user",
    sender: null,
    message: null,
    reply: "",
    items: [],
    status: "completed",
    error: null,
    failedOnLimit: false,
    usage: null,
    hasCheckpoint: true,
    checkpointProblem: null,
    skipped: [],
    startedAt: 0,
    endedAt: 0,
    ...changes,
  };
}

export function aThread(changes: Partial<Thread> = {}): Thread {
  return {
    id: "thread",
    title: "A thread",
    folder: "/project",
    agent: "claude",
    parentId: null,
    status: "idle",
    working: false,
    canUndoRewind: false,
    hasCutTurns: false,
    heldPrompts: 0,
    branch: null,
    lines: { added: 0, removed: 0 },
    running: null,
    archived: false,
    usedAt: 0,
    access: "edit",
    model: null,
    effort: null,
    outlook: { todos: [], context: null },
    usage: null,
    turns: [aTurn(1), aTurn(2), aTurn(3)],
    hasOlderTurns: false,
    cuts: [],
    queue: [],
    folderProblem: null,
    folderAway: null,
    ...changes,
  };
}

export function anItem(content: Item, changes: Partial<TurnItem> = {}): TurnItem {
  return { index: 0, revision: 0, requestId: null, content, ...changes };
}

export function aFile(path: string, changes: Partial<FileChange> = {}): FileChange {
  return { path, action: "restore", added: 1, removed: 1, counted: true, ...changes };
}

export function aPlan(changes: Partial<Plan> = {}): Plan {
  return {
    previewId: "first",
    scope: "conversation",
    turnsCut: 2,
    changesSlate: false,
    memory: [],
    files: [],
    folders: [],
    skipped: [],
    conflicts: [],
    warnings: [],
    ends: [],
    choices: { type: "whatGoesBack", filesUnavailable: null },
    note: "2 turns leave. The files stay.",
    ...changes,
  };
}

export function anAgent(changes: Partial<AgentInfo> = {}): AgentInfo {
  return {
    agent: "claude",
    name: "Claude Code",
    accessModes: ["plan", "ask", "edit", "full"],
    canSteer: true,
    canImport: true,
    takesImages: true,
    command: null,
    path: "/bin/claude",
    problem: null,
    ...changes,
  };
}

export function aComputer(id: string, link: Link, changes: Partial<Computer> = {}): Computer {
  return { id, name: id.replace("ssh:", ""), link, question: null, ...changes };
}

export function connected(id: string, connection = 1, calls = Object.keys(EFFECTS)): Computer {
  return aComputer(id, { state: "connected", connection, version: "1.0.0", age: "same", notice: null, calls });
}

export function down(id: string): Computer {
  return aComputer(id, {
    state: "down",
    problem: { message: "The link dropped.", details: null, command: null },
    retryAt: null,
  });
}

export function aStatus(changes: Partial<GitStatus> = {}): GitStatus {
  return {
    branch: "main",
    upstream: "origin/main",
    ahead: 0,
    behind: 0,
    operation: null,
    conflicts: 0,
    remote: "origin",
    unpushed: 0,
    isDefaultBranch: true,
    base: "origin/main",
    aheadOfBase: 0,
    behindBase: 0,
    next: null,
    step: null,
    lastStep: null,
    remoteProblem: null,
    ...changes,
  };
}
