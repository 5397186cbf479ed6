// The list of threads, and which of them is in view.

import { create } from "zustand";
import { call, listen } from "../../api/backend";
import { coalesce } from "../../api/coalesce";
import { toApiError } from "../../api/errors";
import type { ApiError, ThreadId, ThreadSummary } from "../../api/generated";
import { keepUnchanged } from "../lib/keepUnchanged";
import { remembered } from "../lib/remembered";

export const useThreads = create<{ threads?: ThreadSummary[]; error?: ApiError }>(() => ({}));

/** `visit` changes with every selection, also of the thread that is already in view. */
export const useSelection = remembered<{ threadId?: ThreadId; visit: number }>("selection", { visit: 0 });

/** The threads that have changed since they were read. Absent: any may have. */
let stale: Set<ThreadId> | undefined;

/** Resolves once the list has every change that has been heard of. */
export const threadsRead = coalesce(async () => {
  const changed = stale;
  if (changed?.size === 0) return;
  stale = new Set();
  try {
    const known = useThreads.getState().threads ?? [];
    const threads = (changed && (await readChanged(known, [...changed]))) ?? (await call("thread/list", {})).threads;
    useThreads.setState({ threads: keepUnchanged(known, threads), error: undefined });
    if (!selectedThread()) selectThread((threads.find(({ archived }) => !archived) ?? threads[0])?.id);
  } catch (thrown) {
    stale = undefined;
    useThreads.setState({ error: toApiError(thrown) });
  }
});

/** Gives nothing if a thread came, went or was archived, which can change the others' order and marks. */
async function readChanged(known: ThreadSummary[], threadIds: ThreadId[]): Promise<ThreadSummary[] | undefined> {
  if (!threadIds.every(summaryOf)) return undefined;
  const { threads } = await call("thread/list", { threadIds });
  const fresh = new Map(threads.map((thread) => [thread.id, thread]));
  if (threadIds.some((id) => fresh.get(id)?.archived !== summaryOf(id)?.archived)) return undefined;
  return known.map((thread) => fresh.get(thread.id) ?? thread);
}

export function refreshThreads(): Promise<void> {
  stale = undefined;
  return threadsRead();
}

export function followThreads() {
  listen(({ method, params }) => {
    if (method !== "thread/changed") return;
    stale?.add(params.threadId);
    threadsRead();
  });
  refreshThreads();
}

export function selectThread(threadId: ThreadId | undefined) {
  useSelection.setState(({ visit }) => ({ threadId, visit: visit + 1 }));
}

export async function selectNewThread(threadId: ThreadId) {
  await refreshThreads();
  selectThread(threadId);
}

export function summaryOf(threadId: ThreadId | null | undefined): ThreadSummary | undefined {
  return useThreads.getState().threads?.find(({ id }) => id === threadId);
}

export function selectedThread(): ThreadSummary | undefined {
  return summaryOf(useSelection.getState().threadId);
}

export function useSummary(threadId: ThreadId | null | undefined): ThreadSummary | undefined {
  return useThreads(({ threads }) => threads?.find(({ id }) => id === threadId));
}

export function useSelectedThread(): ThreadSummary | undefined {
  return useSummary(useSelection().threadId);
}
