import { call } from "../api/calls";
import type { FilePlan } from "../api/generated";
import { keepingProcesses } from "../parts/processes/store";
import type { AttemptThread } from "../parts/threads/attempts";
import { showBringIn } from "../rewind/BringInDialog";
import { countMoved } from "../rewind/plan";
import { offerToDeleteOthers } from "./DeleteOthersDialog";

/** Brings the attempt's changes in, and then offers to delete the others. `onKept` is called between the two. */
export async function keepAttempt(thread: AttemptThread, onKept: () => void) {
  function goOn(applied: FilePlan) {
    onKept();
    offerToDeleteOthers(thread, countMoved(applied));
  }
  const threadId = thread.id;
  // The dialog asks again, and shows a refusal with its ways out.
  const plan = await call("worktree/previewBringIn", { threadId, ...keepingProcesses(threadId) }).catch(() => {});
  // One that only answered, or was applied before, would leave that dialog nothing to confirm.
  const isEmpty = plan && !countMoved(plan) && plan.conflicts.length + plan.skipped.length === 0;
  if (isEmpty && !thread.working) goOn(plan);
  else showBringIn(thread, goOn);
}
