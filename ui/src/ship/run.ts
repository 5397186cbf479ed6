// Git's long steps. They hold no dialog open: the notice tells of them, and of a refusal.

import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ThreadId, ThreadSummary } from "../api/generated";
import { sentence } from "../parts/lib/sentence";
import { showToast, type ToastAction } from "../parts/overlays/toast";
import { selectThread, useSelection } from "../parts/threads/store";
import { dismissFailure, type Failure, noteFailure, type Refused } from "./failures";
import { readPullRequest } from "./pullRequest";
import { readStatus, statusOf } from "./status";
import { pushOutcome, standing, updateOutcome } from "./words";

interface Outcome {
  text: string;
  plain?: boolean;
  action?: ToastAction;
}

type Named = Pick<ThreadSummary, "id"> & Partial<ThreadSummary>;

export function push(thread: ThreadSummary) {
  return runStep(thread, async (threadId) => {
    const pushed = await call("git/push", { threadId, attended: true });
    readStatus(threadId).then(() => readPullRequest(threadId));
    return { text: pushOutcome(pushed) };
  });
}

export function fetchRemote(thread: ThreadSummary) {
  return runStep(thread, async (threadId) => {
    await call("git/fetch", { threadId, attended: true });
    await readStatus(threadId);
    const status = statusOf(threadId);
    return { text: status ? `Fetched. ${standing(status, true)}` : "Fetched." };
  });
}

export function update(thread: ThreadSummary, fromUpstream: boolean) {
  return runStep(thread, async (threadId) => {
    const updated = await call("git/update", { threadId, fromUpstream, attended: true });
    return { text: updateOutcome(updated), plain: updated.conflicts.length > 0 };
  });
}

export function switchTo(thread: ThreadSummary, name: string) {
  return runStep(thread, async (threadId) => {
    await call("git/switch", { threadId, name });
    await readStatus(threadId);
    return { text: `Switched to ${statusOf(threadId)?.branch ?? name}.` };
  });
}

export function abort(thread: ThreadSummary, operation: string) {
  return runStep(thread, async (threadId) => {
    await call("git/abort", { threadId });
    return { text: `Aborted the ${operation}. The Time Machine has the folder as it was just before.` };
  });
}

async function runStep(thread: ThreadSummary, step: (threadId: ThreadId) => Promise<Outcome>) {
  dismissFailure(thread.id, "step");
  try {
    tell(thread, await step(thread.id));
    readStatus(thread.id);
  } catch (thrown) {
    tellFailure(thread, "step", { error: toApiError(thrown) });
  }
}

/** The whole of it stays in the thread. From elsewhere, a toast points there. */
export function tellFailure(thread: Named, refused: Refused, facts: Omit<Failure, "obstacles">) {
  const { message, data } = facts.error;
  if (refused === "step" && data.code === "stopped") {
    readStatus(thread.id);
    // The engine's words say how far a stopped step got.
    return tell(thread, { text: sentence(message), plain: true });
  }
  noteFailure(thread.id, refused, facts);
  const [opening, cause] = [refused === "commit" ? "The commit did not finish. " : "", message.split("\n")[0] ?? ""];
  if (!isInView(thread)) tell(thread, { text: opening + sentence(cause), plain: true });
}

/** The user may be in another thread by now. */
export function tell(thread: Named, outcome: Outcome) {
  if (isInView(thread)) return showToast(outcome);
  const action = { label: "Show", run: () => selectThread(thread.id) };
  showToast({
    ...outcome,
    text: `In ${thread.title ? `“${thread.title}”` : "another thread"}: ${outcome.text}`,
    action,
  });
}

function isInView({ id }: Named): boolean {
  return useSelection.getState().threadId === id;
}
