// The terminals of each thread's folder, as its host lists them.

import { useEffect } from "react";
import { create } from "zustand";
import { call } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { connectionOf, findComputer, hasCall, useConnection } from "../../api/computers";
import { toApiError, unlessLinkError } from "../../api/errors";
import type { ApiError, Terminal, ThreadId, ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useNotification } from "../../api/useNotification";
import { showToast } from "../overlays/toast";

interface List {
  /** Absent until it has been read. It stays while the link is down. */
  terminals?: Terminal[];
  error?: ApiError;
  /** That over which it was read. */
  connection?: number;
}

const NONE: Terminal[] = [];

export const useLists = create<Record<ThreadId, List | undefined>>(() => ({}));
const readers = new Map<ThreadId, () => Promise<void>>();

/** Oldest first. */
export function useTerminals({ id, folder }: ThreadSummary): Terminal[] {
  const computer = computerOf(id);
  const connection = useConnection(computer);
  useEffect(() => {
    if (connection !== undefined && folder) readTerminals(id);
  }, [id, folder, connection]);
  // Whatever its folder: a thread also keeps the terminals from before its folder moved.
  useNotification(({ method }, from) => method === "terminal/changed" && from === computer && readTerminals(id));
  return useLists((lists) => lists[id]?.terminals ?? NONE);
}

export function terminalsOf(threadId: ThreadId): Terminal[] {
  return useLists.getState()[threadId]?.terminals ?? NONE;
}

/** Resolves once the list has all that happened before the call. */
export function readTerminals(threadId: ThreadId): Promise<void> {
  const reader = readers.get(threadId) ?? coalesce(() => read(threadId));
  readers.set(threadId, reader);
  return reader();
}

async function read(threadId: ThreadId) {
  const computer = computerOf(threadId);
  if (!hasCall(findComputer(computer), "terminal/list")) return useLists.setState({ [threadId]: { terminals: NONE } });
  try {
    const { terminals } = await call("terminal/list", { computer, threadId });
    const connection = connectionOf(findComputer(computer));
    if (useLists.getState()[threadId]?.connection !== connection) tellOfLost(terminalsOf(threadId), terminals);
    useLists.setState({ [threadId]: { terminals: terminals.filter((terminal) => !wasLeft(terminal)), connection } });
    for (const { id } of terminals.filter(wasLeft))
      call("terminal/close", { computer, terminalId: id }).catch(console.warn);
  } catch (thrown) {
    useLists.setState((lists) => ({ [threadId]: { ...lists[threadId], error: unlessLinkError(toApiError(thrown)) } }));
  }
}

const told = new Set<Terminal["id"]>();

/** Once, though each thread of their folder had them. */
function tellOfLost(before: Terminal[], now: Terminal[]) {
  const lost = before.filter(({ id, exit }) => !exit && !told.has(id) && !now.some((other) => other.id === id));
  for (const { id } of lost) told.add(id);
  const names = lost.map(({ running, title }) => running ?? title).join(", ");
  if (names)
    showToast({ text: `These terminals ended while the link was down, as they do when the host stops: ${names}.` });
}

/** A shell that the user left has nothing more to show. */
function wasLeft({ kind, exit }: Terminal): boolean {
  return kind === "shell" && exit?.code === 0;
}
