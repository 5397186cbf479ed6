// The list of threads, and which of them is in view.

import { create } from "zustand";
import { call, listen } from "../api/backend";
import { coalesce } from "../api/coalesce";
import { toApiError } from "../api/errors";
import type { ApiError, ThreadId, ThreadSummary } from "../api/generated";
import { keepUnchanged } from "../lib/keepUnchanged";
import { remembered } from "../lib/remembered";

export const useThreads = create<{ threads?: ThreadSummary[]; error?: ApiError }>(() => ({}));

/** `visit` changes with every selection, also of the thread that is already in view. */
export const useSelection = remembered<{ threadId?: ThreadId; visit: number }>("selection", { visit: 0 });

export const refreshThreads = coalesce(async () => {
  try {
    const { threads } = await call("thread/list", {});
    useThreads.setState((known) => ({ threads: keepUnchanged(known.threads ?? [], threads), error: undefined }));
    const { threadId } = useSelection.getState();
    if (!threads.some(({ id }) => id === threadId)) selectThread(threads[0]?.id);
  } catch (thrown) {
    useThreads.setState({ error: toApiError(thrown) });
  }
});

export function followThreads() {
  listen(({ method }) => method === "thread/changed" && refreshThreads());
  refreshThreads();
}

export function selectThread(threadId: ThreadId | undefined) {
  useSelection.setState(({ visit }) => ({ threadId, visit: visit + 1 }));
}

export async function selectNewThread(threadId: ThreadId) {
  await refreshThreads();
  selectThread(threadId);
}

export function useSelectedThread(): ThreadSummary | undefined {
  return useSummary(useSelection().threadId);
}

export function useSummary(threadId: ThreadId | null | undefined): ThreadSummary | undefined {
  return useThreads(({ threads }) => threads?.find(({ id }) => id === threadId));
}
