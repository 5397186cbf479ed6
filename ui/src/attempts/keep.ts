import { call } from "../api/calls";
import type { Attempt, FilePlan } from "../api/generated";
import { keepingProcesses } from "../parts/processes/store";
import type { AttemptThread } from "../parts/threads/attempts";
import { showBringIn } from "../rewind/BringInDialog";
import { countMoved } from "../rewind/plan";
import { offerToDeleteOthers } from "./DeleteOthersDialog";

/** Brings the attempt's changes in, and then offers to delete the others. `onKept` is called between the two. */
export async function keepAttempt(thread: AttemptThread, all: Attempt[], onKept: () => void) {
  function goOn(applied: FilePlan) {
    onKept();
    offerToDeleteOthers(thread, countMoved(applied));
  }
  const threadId = thread.id;
  // The dialog asks again, and shows a refusal with its ways out.
  const plan = await call("worktree/previewBringIn", { threadId, again: true, ...keepingProcesses(threadId) }).catch(
    () => {},
  );
  // One that only answered, or was applied before, would leave that dialog nothing to confirm.
  const isEmpty = plan && !countMoved(plan) && plan.conflicts.length + plan.skipped.length === 0;
  const remark = describeApplied(all.filter((other) => other.applied && other.thread.id !== threadId));
  if (isEmpty && !thread.working && !remark) goOn(plan);
  else showBringIn(thread, { remark, onApplied: goOn });
}

function describeApplied(others: Attempt[]): string | undefined {
  if (others.length === 0) return undefined;
  const names = others.map(({ thread }) => `attempt ${thread.attempt?.number}`).join(" and ");
  return `You applied ${names} earlier, and that is not taken out. To start afresh, undo that first.`;
}
