// A host's list is data. One odd row must not take down the sidebar, which every computer shares.

import type { ThreadId, ThreadStatus, ThreadSummary } from "../../api/generated";
import { AGENTS } from "../agents/kinds";

const STATUSES: Record<ThreadStatus, true> = { idle: true, working: true, queued: true, waiting: true, failed: true };
/** Trees are walked by recursion. A longer line of parents, such as a circle, is cut. */
const MAX_DEPTH = 200;

/** The rows that the page can show, each once. */
export function drawable(rows: ThreadSummary[]): ThreadSummary[] {
  const byId = new Map<ThreadId | null, ThreadSummary>(rows.filter(isSummary).map((row) => [row.id, completed(row)]));
  return [...byId.values()].map((row) => {
    let above: ThreadSummary | undefined = row;
    for (let depth = 0; above && depth < MAX_DEPTH; depth++) above = byId.get(above.parentId);
    return above ? { ...row, parentId: null } : row;
  });
}

/** How a thread is shown while it is not known what it is doing. */
export function atRest(thread: ThreadSummary): ThreadSummary {
  if (!thread.working && thread.status === "failed" && !thread.setup) return thread;
  return { ...thread, working: false, status: "idle", setup: undefined };
}

/** An older host, and a list that an older window remembered, lack some fields. */
function completed(row: ThreadSummary): ThreadSummary {
  if (row.lines) return row;
  return { ...row, branch: null, lines: { added: 0, removed: 0 }, heldPrompts: 0, hasCutTurns: row.canBringBack };
}

function isSummary(row: ThreadSummary | null): boolean {
  if (!row) return false;
  const { id, title, folder, agent, status, worktree, usedAt } = row;
  const texts = [
    id,
    title,
    folder,
    agent,
    status,
    row.branch ?? "",
    ...(row.attempt ? [row.attempt.title, row.attempt.model ?? ""] : []),
    ...(worktree ? [worktree.root, worktree.branch, worktree.origin] : []),
  ];
  return (
    texts.every((text) => typeof text === "string") &&
    typeof usedAt === "number" &&
    Object.hasOwn(AGENTS, agent) &&
    Object.hasOwn(STATUSES, status)
  );
}
