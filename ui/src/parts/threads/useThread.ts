import { useEffect, useMemo } from "react";
import { createStore, useStore } from "zustand";
import { call } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { isLinkError, toApiError } from "../../api/errors";
import type { ApiError, Notification, Outlook, Thread, ThreadId, TurnId, TurnItem } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useNotification, useReconnect } from "../../api/useNotification";
import { joins, mergeItems, withNewest, withOlder, withStreamed } from "./merge";

const PAGE_TURNS = 20;
/** A change is to the latest turn, or to the one before, whose files are counted just after it ends. */
const CHANGING_TURNS = 3;
export const THREADS_KEPT = 10;

/** The newest turns of the threads that were last in view, to read while their link is down. */
const lastSeen = new Map<ThreadId, Thread>();

export interface Paging {
  loadOlder: () => Promise<void>;
  /** Reads older turns until this one is there. Its number saves a call. False if it is not in the conversation. */
  loadBackTo: (turnId: TurnId, number?: number) => Promise<boolean>;
}

/** Reads a thread, and keeps it current while the component is shown. */
export function useThread(threadId: ThreadId) {
  const { store, open, refresh, hear, paging } = useMemo(() => liveThread(threadId), [threadId]);
  useNotification(hear);
  useReconnect(computerOf(threadId), open);
  useEffect(() => {
    open();
    return () => keepSeen(store.getState().thread);
  }, [store, open]);
  return { ...useStore(store), refresh, paging };
}

function keepSeen(thread: Thread | undefined) {
  if (!thread) return;
  const hasOlderTurns = thread.hasOlderTurns || thread.turns.length > PAGE_TURNS;
  lastSeen.delete(thread.id);
  lastSeen.set(thread.id, { ...thread, turns: thread.turns.slice(-PAGE_TURNS), hasOlderTurns });
  for (const id of [...lastSeen.keys()].slice(0, -THREADS_KEPT)) lastSeen.delete(id);
}

function liveThread(threadId: ThreadId) {
  const store = createStore<{ thread?: Thread; error?: ApiError }>(() => ({}));
  // Kept apart until a read shows the turn finished: items can come before their turn, or be newer than a read.
  const streamed = new Map<TurnId, TurnItem[]>();
  // One that is heard during a read may be newer than the read's.
  let heardOutlook: Outlook | undefined;
  // Without a link any turn may have changed unheard, and not only the newest.
  let missedChanges = false;

  function update(change: (thread: Thread) => Thread) {
    store.setState(({ thread }) => ({ thread: thread && change(thread) }));
  }

  async function readNewest(): Promise<Thread> {
    const shown = store.getState().thread;
    const few = shown && !missedChanges && (await call("thread/read", { threadId, limit: CHANGING_TURNS }));
    return few && joins(shown, few) ? few : call("thread/read", { threadId, limit: PAGE_TURNS });
  }

  const refresh = coalesce(async () => {
    try {
      heardOutlook = undefined;
      const read = await readNewest();
      missedChanges = false;
      const fresh = { ...read, outlook: heardOutlook ?? read.outlook };
      for (const turn of fresh.turns) if (turn.status !== "running") streamed.delete(turn.id);
      store.setState(({ thread }) => ({ thread: withStreamed(withNewest(thread, fresh), streamed), error: undefined }));
    } catch (thrown) {
      const error = toApiError(thrown);
      if (isLinkError(error))
        store.setState(({ thread }) => ({ thread: thread ?? lastSeen.get(threadId), error: undefined }));
      // The host may be stopping, and the link about to go.
      else if (error.data.code === "stopped")
        store.setState(({ thread }) => ({ thread: thread ?? lastSeen.get(threadId), error }));
      // A deleted thread is about to leave the screen.
      else if (error.data.code !== "notFound") store.setState({ error });
    }
  });

  function open() {
    // A host that has restarted counts revisions afresh, so what was streamed before could hide newer items.
    streamed.clear();
    missedChanges = true;
    refresh();
    // This only warms the checkpoint. Whatever is wrong with the thread or its folder, the read reports.
    call("thread/open", { threadId }).catch(console.warn);
  }

  function hear({ method, params }: Notification) {
    if (method === "thread/changed" && params.threadId === threadId) {
      refresh();
    } else if (method === "turn/updated" && params.threadId === threadId) {
      streamed.set(params.turnId, mergeItems(streamed.get(params.turnId) ?? [], params.items));
      update((thread) => withStreamed(thread, streamed));
    } else if (method === "thread/outlookChanged" && params.threadId === threadId) {
      heardOutlook = params.outlook;
      update((thread) => ({ ...thread, outlook: params.outlook }));
    }
  }

  async function loadOlder(limit = PAGE_TURNS) {
    const beforeTurnId = store.getState().thread?.turns[0]?.id;
    if (!beforeTurnId) return;
    const page = await call("thread/read", { threadId, beforeTurnId, limit });
    update((thread) => withOlder(thread, beforeTurnId, page));
  }

  async function loadBackTo(turnId: TurnId, knownNumber?: number) {
    const number =
      knownNumber ?? (await call("thread/read", { threadId, lastTurnId: turnId, limit: 1 })).turns[0]?.number;
    const missing = () => (store.getState().thread?.turns[0]?.number ?? 0) - (number ?? Infinity);
    while (missing() > 0) await loadOlder(missing() + PAGE_TURNS);
    return Boolean(store.getState().thread?.turns.some(({ id }) => id === turnId));
  }

  return { store, open, refresh, hear, paging: { loadOlder, loadBackTo } satisfies Paging };
}
