// A draft outlives its thread until the user discards it, unless they deleted the thread in this window.

import type { ThreadId } from "../../api/generated";
import { remembered } from "../lib/remembered";
import { onThreadDeleted, onThreadsGone, summaryOf } from "../threads/store";
import { useCleared } from "./cleared";
import { forgetKeptOf } from "./kept";
import { forgetReturned } from "./returned";
import { forgetCutPrompts } from "./returnPrompt";
import { attemptsDraftOf, draftOf, forgetDraft, imagesOf } from "./store";

/** The titles of the threads that are gone, or "". Also of those with no draft, since a prompt may yet come back. */
export const useGone = remembered<Record<ThreadId, string | undefined>>("gone-threads", {});

export function followOrphans() {
  const hasDraft = (id: ThreadId) => draftOf(id) || imagesOf(id).length > 0;
  useGone.setState((all) => Object.fromEntries(Object.entries(all).filter(([id]) => hasDraft(id))), true);
  onThreadsGone((threads) => useGone.setState(Object.fromEntries(threads.map(({ id, title }) => [id, title]))));
  onThreadDeleted(discardDraft);
}

/** For a thread that a call did not find. */
export function markGone(threadId: ThreadId) {
  useGone.setState((all) => ({ [threadId]: all[threadId] ?? summaryOf(threadId)?.title ?? "" }));
}

export function discardDraft(threadId: ThreadId) {
  forgetDraft(threadId);
  forgetDraft(attemptsDraftOf(threadId));
  useCleared.setState({ [threadId]: undefined });
  forgetCutPrompts(threadId);
  forgetKeptOf(threadId);
  forgetReturned((prompt) => prompt.threadId === threadId);
}
