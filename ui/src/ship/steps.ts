// What git is doing in each thread, whichever is in view.

import { create } from "zustand";
import { call, listen } from "../api/calls";
import { connectionOf, onConnected, useComputers } from "../api/computers";
import { isLinkError, toApiError } from "../api/errors";
import type { GitStatus, GitStep, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { remembered } from "../parts/lib/remembered";
import { attempt } from "../parts/refusals/attempt";

export const useSteps = create<Record<ThreadId, GitStep | undefined>>(() => ({}));

/** The threads to ask about after a restart or a lost link, since a question is announced only once. */
const useUnfinished = remembered<Record<ThreadId, true | undefined>>("git-steps", {});
const timesHeard = new Map<ThreadId, number>();
/** Those whose step began over an earlier link, so that no call of this window will be told how it ends. */
const orphans = new Set<ThreadId>();

export function followSteps(onMissedEnd: (threadId: ThreadId) => void) {
  useUnfinished.subscribe((unfinished) => {
    for (const threadId of orphans) if (!unfinished[threadId] && orphans.delete(threadId)) onMissedEnd(threadId);
  });
  listen(({ method, params }) => {
    if (method !== "git/step") return;
    timesHeard.set(params.threadId, (timesHeard.get(params.threadId) ?? 0) + 1);
    setStep(params.threadId, params.step);
  });
  onConnected((computer) => {
    for (const [threadId, isUnfinished] of Object.entries(useUnfinished.getState())) {
      if (!isUnfinished || computerOf(threadId) !== computer) continue;
      orphans.add(threadId);
      askStatus(threadId).catch((thrown) => isLinkError(toApiError(thrown)) || setStep(threadId, null));
    }
  });
  useComputers.subscribe(({ computers }) => {
    const connected = computers.filter((computer) => connectionOf(computer) !== undefined).map(({ id }) => id);
    const known = Object.entries(useSteps.getState()).filter(([id]) => connected.includes(computerOf(id)));
    useSteps.setState(Object.fromEntries(known), true);
  });
}

/** Notes the status's step too, unless newer word of it came meanwhile. */
export async function askStatus(threadId: ThreadId): Promise<GitStatus> {
  const heard = timesHeard.get(threadId);
  const status = await call("git/status", { threadId });
  if (timesHeard.get(threadId) === heard) setStep(threadId, status.step);
  return status;
}

export function cancelStep(threadId: ThreadId) {
  return attempt("Could not stop it", () => call("git/cancel", { threadId }));
}

function setStep(threadId: ThreadId, step: GitStep | null) {
  if (step || useSteps.getState()[threadId]) useSteps.setState({ [threadId]: step ?? undefined });
  if (Boolean(step) !== Boolean(useUnfinished.getState()[threadId]))
    useUnfinished.setState({ [threadId]: step ? true : undefined });
}
