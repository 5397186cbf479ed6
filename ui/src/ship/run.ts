// Git's long steps. They hold no dialog open: the notice tells of them, and of a refusal.

import { create } from "zustand";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ApiError, ThreadId, ThreadSummary } from "../api/generated";
import { count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { showToast, type ToastAction } from "../parts/overlays/toast";
import { selectThread, useSelection } from "../parts/threads/store";
import { readPullRequest } from "./pullRequest";
import { readStatus, statusOf } from "./status";
import { standing, updateOutcome } from "./words";

interface Outcome {
  text: string;
  plain?: boolean;
  action?: ToastAction;
}

/** Why each thread's last step was refused. */
export const useFailures = create<Record<ThreadId, ApiError | undefined>>(() => ({}));

export function dismissFailure(threadId: ThreadId) {
  useFailures.setState({ [threadId]: undefined });
}

export function push(thread: ThreadSummary) {
  return runStep(thread, async (threadId) => {
    const { to, commits } = await call("git/push", { threadId, attended: true });
    readStatus(threadId).then(() => readPullRequest(threadId));
    return { text: commits > 0 ? `Pushed ${count(commits, "commit")} to ${to}.` : `${to} has all of this branch.` };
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
  dismissFailure(thread.id);
  try {
    tell(thread, await step(thread.id));
  } catch (thrown) {
    const error = toApiError(thrown);
    // The engine's words say how far a stopped step got.
    const isStopped = error.data.code === "stopped";
    if (!isStopped) useFailures.setState({ [thread.id]: error });
    if (isStopped || !isInView(thread)) tell(thread, { text: sentence(error.message), plain: true });
  }
  readStatus(thread.id);
}

/** The user may be in another thread by now. */
export function tell(thread: ThreadSummary, outcome: Outcome) {
  if (isInView(thread)) return showToast(outcome);
  const action = { label: "Show", run: () => selectThread(thread.id) };
  showToast({ ...outcome, text: `In “${thread.title}”: ${outcome.text}`, action });
}

function isInView({ id }: ThreadSummary): boolean {
  return useSelection.getState().threadId === id;
}
