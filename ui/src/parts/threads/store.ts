// The threads of all computers, and which of them is in view.

import { create } from "zustand";
import type { ComputerId } from "../../api/backend";
import { listen } from "../../api/calls";
import { connectionOf, onConnected, perComputer, useComputers } from "../../api/computers";
import type { ApiError, ThreadId, ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { keepUnchanged } from "../lib/keepUnchanged";
import { remembered } from "../lib/remembered";
import { lastListOf, rememberList } from "./lastLists";
import { liveList } from "./list";
import { atRest } from "./summaries";

interface State {
  /** Absent until this computer has listed its own, or has failed to. */
  threads?: ThreadSummary[];
  /** The computers whose threads are as their host now has them. The others' are as last seen, and at rest. */
  current: ComputerId[];
  errors: { computer: ComputerId; error: ApiError }[];
}

export const useThreads = create<State>(() => ({ current: [], errors: [] }));

/** `visit` changes with every selection, also of the thread that is already in view. */
export const useSelection = remembered<{ threadId?: ThreadId; visit: number }>("selection", { visit: 0 });

const deletionListeners = new Set<(threadId: ThreadId) => void>();
const goneListeners = new Set<(threads: ThreadSummary[]) => void>();

const listOf = perComputer((computer) => {
  const list = liveList(computer);
  list.store.subscribe(({ threads, error }, before) => {
    gather();
    if (!threads || threads === before.threads) return;
    const listed = new Set(threads.map(({ id }) => id));
    // With an error, a thread may be missing only because its row cannot be shown.
    const gone = error ? [] : (before.threads ?? lastListOf(computer)).filter(({ id }) => !listed.has(id));
    rememberList(computer, threads);
    if (gone.length > 0) for (const listener of goneListeners) listener(gone);
  });
  return list;
});

export function followThreads() {
  listen(({ method, params }, computer) => {
    if (method === "thread/changed" && params.threadId) listOf(computer).hearChange(params.threadId);
  });
  onConnected(refreshThreads);
  useComputers.subscribe((now, before) => {
    for (const { id } of before.computers.filter(({ id }) => !now.computers.some((kept) => kept.id === id))) {
      listOf(id).store.setState({}, true);
      rememberList(id, undefined);
    }
    gather();
  });
}

/** Puts the computers' lists together, so that none waits for another. */
function gather() {
  const lists = useComputers.getState().computers.map((computer) => {
    const { threads, connection, error } = listOf(computer.id).store.getState();
    const isCurrent = connection !== undefined && connection === connectionOf(computer);
    const shown = threads && isCurrent ? threads : (threads ?? lastListOf(computer.id)).map(atRest);
    const { id, link } = computer;
    const isComing =
      !threads && !error && (link.state === "connected" || (link.state === "connecting" && !link.problem));
    return { computer: id, shown, isCurrent, isComing, error };
  });
  // This computer answers within moments, and its last list would only flash by.
  if (lists[0]?.isComing !== false) return;
  const threads = keepUnchanged(
    useThreads.getState().threads ?? [],
    lists.flatMap(({ shown }) => shown),
  );
  useThreads.setState({
    threads,
    current: lists.flatMap(({ computer, isCurrent }) => (isCurrent ? computer : [])),
    errors: lists.flatMap(({ computer, error }) => (error ? { computer, error } : [])),
  });
  const first = (threads.find(({ archived }) => !archived) ?? threads[0])?.id;
  if (!selectedThread() && first !== useSelection.getState().threadId) selectThread(first);
}

/** Resolves once the list has every change that has been heard of from the computer. */
export function threadsRead(computer: ComputerId): Promise<void> {
  return listOf(computer).read();
}

export function refreshThreads(computer: ComputerId): Promise<void> {
  return listOf(computer).refresh();
}

/** Whether the thread's summary says what it is doing now. */
export function isCurrent(threadId: ThreadId): boolean {
  return useThreads.getState().current.includes(computerOf(threadId));
}

export function useIsCurrent(threadId: ThreadId): boolean {
  return useThreads(({ current }) => current.includes(computerOf(threadId)));
}

/** Hears of threads that their host no longer lists: anyone deleted them, or it has another data directory now. */
export function onThreadsGone(listener: (threads: ThreadSummary[]) => void) {
  goneListeners.add(listener);
}

/** Hears only of what the user deleted in this window. */
export function onThreadDeleted(listener: (threadId: ThreadId) => void) {
  deletionListeners.add(listener);
}

export function announceDeletion(threadId: ThreadId) {
  for (const listener of deletionListeners) listener(threadId);
}

export function selectThread(threadId: ThreadId | undefined) {
  useSelection.setState(({ visit }) => ({ threadId, visit: visit + 1 }));
}

export async function selectNewThread(threadId: ThreadId) {
  await refreshThreads(computerOf(threadId));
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
