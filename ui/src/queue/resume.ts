import { useShallow } from "zustand/react/shallow";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ThreadId, ThreadSummary, TurnId } from "../api/generated";
import { showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { useThreads } from "../parts/threads/store";
import { childrenIn, descendantsOf } from "../parts/threads/tree";
import { isEditing } from "./edits";

export function useHeldUnder(threadId: ThreadId): ThreadSummary[] {
  return useThreads(useShallow(({ threads }) => heldUnder(threadId, threads)));
}

/** Resumes the thread and the held ones under it, but none in which a prompt is being edited: that would run as it was. */
export function resume(threadId: ThreadId) {
  return attempt("Could not resume", async () => {
    const tree = [threadId, ...heldUnder(threadId, useThreads.getState().threads).map(({ id }) => id)];
    if (!tree.some(isEditing)) return void (await call("queue/resume", { threadId, tree: true }));
    await Promise.all(tree.filter((id) => !isEditing(id)).map((id) => call("queue/resume", { threadId: id })));
    const text = isEditing(threadId)
      ? "Save or cancel your edit first, then resume."
      : "A sub-thread whose queued prompt you are editing was not resumed.";
    showToast({ text, plain: true });
  });
}

/** Lets a prompt that waited for an edit run as it is. One that has left the queue needs nothing more. */
export function unpause(threadId: ThreadId, turnId: TurnId) {
  return attempt("Could not let the prompt go on", () =>
    call("queue/pause", { threadId, turnId, paused: false }).catch((thrown) => {
      if (toApiError(thrown).data.code !== "notFound") throw thrown;
    }),
  );
}

function heldUnder(threadId: ThreadId, threads: ThreadSummary[] = []): ThreadSummary[] {
  return descendantsOf(threadId, childrenIn(threads)).filter(({ heldPrompts }) => heldPrompts > 0);
}
