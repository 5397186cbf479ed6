import { call } from "../api/calls";
import type { ThreadId } from "../api/generated";
import { count } from "../parts/lib/format";
import { hideToast, showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { useThreads } from "../parts/threads/store";
import { workingUnder } from "../parts/threads/tree";

/** Stops at once, and only then offers to stop the threads under it. */
export function stopThread(threadId: ThreadId) {
  return attempt("Could not stop the turn", async () => {
    await call("turn/stop", { threadId });
    const left = workingUnder(threadId, useThreads.getState().threads).length;
    if (left === 0) return;
    showToast({
      text: `Stopped. ${count(left, "sub-thread")} still at work.`,
      action: { label: "Stop the whole tree", run: () => stopTree(threadId) },
    });
  });
}

export function stopTree(threadId: ThreadId) {
  hideToast();
  return attempt("Could not stop the threads", () => call("turn/stop", { threadId, tree: true }));
}
