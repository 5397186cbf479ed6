// Undo takes back the thread's newest move of files, which need not have been a rewind.

import type { ThreadId, UndoPlan } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { isLoneFile } from "../parts/checkpoints/loneFile";
import { summaryOf } from "../parts/threads/store";
import { destinationOf } from "./destination";

export type Move = "rewind" | "restore" | "discard" | "apply" | "takeBack";

const NAMES: Record<Move, string> = {
  rewind: "the rewind",
  restore: "the restore",
  discard: "Discard",
  apply: "Apply",
  takeBack: "Take back",
};

/** `offered` is the move whose toast was pressed. Without it, a Discard passes for the restore that it is. */
export function moveOf(threadId: ThreadId, { span, cause }: UndoPlan, offered?: Move): Move {
  if (span && span.folder === summaryOf(threadId)?.worktree?.origin) return "apply";
  return offered ?? (cause === "restore" ? "restore" : "rewind");
}

export function nameOfMove(move: Move): string {
  return NAMES[move];
}

export function describeUndo(threadId: ThreadId, move: Move, { span }: UndoPlan): string {
  if (span && isLoneFile({ computer: computerOf(threadId), folder: span.folder })) {
    return `Only ${span.folder} returns to how it stood just before it was restored.`;
  }
  const returns = `returns to how it stood just before ${NAMES[move]}.`;
  return move === "apply"
    ? `All of ${destination(threadId)} ${returns} This thread’s worktree stays as it is.`
    : `The whole folder ${returns} The conversation and the slate stay as they are.`;
}

export function describeUndone(threadId: ThreadId, move: Move): string {
  return `The files ${move === "apply" ? `in ${destination(threadId)} ` : ""}are as they were before ${NAMES[move]}.`;
}

function destination(threadId: ThreadId): string {
  const thread = summaryOf(threadId);
  return thread ? destinationOf(thread) : "the folder that was applied to";
}
